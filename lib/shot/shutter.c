#include "shot/shutter.h"

bool
shutter_remember(struct shutter *shutter, const struct scene *scene, const struct moment *now,
                 struct error *err)
{
	(void)now, (void)err;
	shutter->frame = scene->frame;
	return true;
}

int
shutter_count_moments(const struct shutter *shutter, const struct scene *scene,
                      const struct moment *now, int width, int height, int most)
{
	(void)shutter, (void)scene, (void)now, (void)width, (void)height, (void)most;
	return 1;
}

bool
shutter_rewind(struct shutter *shutter, const struct moment *now, double ago, struct moment *then,
               struct error *err)
{
	(void)shutter, (void)ago, (void)err;
	*then = *now;
	return true;
}

void
shutter_free(struct shutter *shutter)
{
	(void)shutter;
}
