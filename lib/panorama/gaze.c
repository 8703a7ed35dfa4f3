#include "panorama/gaze.h"

#include <string.h>

#include "plane/plane.h"

struct planning {
	const struct gaze *gaze;
	const struct atlas *atlas;
};

static void
plan_band(const void *context, int top, int bottom)
{
	const struct planning *job = context;

	SIMD_PICK(gaze_plan_rows)(job->gaze, job->atlas, top, bottom);
}

bool
gaze_plan(struct gaze *gaze, const struct gaze_aim *aim, const struct atlas *atlas, int threads,
          struct error *err)
{
	gaze->aim = *aim;
	gaze->stride = (size_t)(aim->width + GAZE_STEP - 1) / GAZE_STEP * GAZE_STEP;
	const size_t count = gaze->stride * (size_t)aim->height;

	if (!list_reserve(&gaze->x, count, err) || !list_reserve(&gaze->y, count, err) ||
	    !list_reserve(&gaze->codes, count, err) ||
	    !list_reserve(&gaze->trust, aim->parallax.depths ? count : 1, err) ||
	    !list_reserve(&gaze->tiles, atlas_tile_count(atlas), err))
		return false;
	memset((void *)gaze->tiles.items, 0, atlas_tile_count(atlas));
	each_band(threads, aim->height, plan_band, &(struct planning){gaze, atlas});
	return true;
}

void
gaze_free(struct gaze *gaze)
{
	list_free(&gaze->x);
	list_free(&gaze->y);
	list_free(&gaze->codes);
	list_free(&gaze->trust);
	list_free(&gaze->tiles);
}
