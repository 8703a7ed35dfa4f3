#include "spacetime/jumps.h"

bool
jumps_adopt(struct jumps *jumps, struct scene *scene, struct error *err)
{
	(void)jumps, (void)scene;
	return !error_failed(err);
}

bool
jumps_apply(struct jumps *jumps, struct scene *scene, struct error *err)
{
	(void)jumps, (void)scene;
	return !error_failed(err);
}

void
jumps_free(struct jumps *jumps)
{
	list_free(&jumps->plans);
}
