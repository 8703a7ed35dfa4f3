#include "render/survey.h"

bool
survey_frame(struct image *picture, const struct shot *shot, const struct scenery *scenery,
             const struct scene *scene, const struct moment *now, const struct shutter *shutter,
             int threads, struct error *err)
{
	(void)picture, (void)shot, (void)scenery, (void)scene, (void)now, (void)shutter,
		(void)threads, (void)err;
	return true;
}

void
survey_tag(struct image *picture, const struct eye *eye)
{
	(void)picture, (void)eye;
}
