#include "impostor/priority.h"

/* The share by which a cube reaches into the next. */
#define OVERLAP 0.02

/* It starts as near as it can without going wrong in its time, if the eye keeps its speed. */
static void
renew(struct cube *cube, const struct cube *next, int level, const struct cache *cache)
{
	const double lead = ((1 << level) - 1) / 2.0,
		     moved = 1.02 * lead * vec3_length(cache->velocity),
		     tolerance = cache->params->tolerance;
	const double far = next ? next->near : INFINITY,
		     near = moved > 0 && far > 0
	                            ? fmax(1 / (1 / far +
	                                        2 * tolerance * cache->view.pixel / moved),
	                                   moved / (tolerance * CACHE_STRETCH))
	                            : 0;

	*cube = (struct cube){.key = (uint64_t)level,
	                      .eye = vec3_step(cache->eye, cache->velocity, lead),
	                      .outer = next ? bounds_widen(next->inner, OVERLAP * far)
	                                    : cube_box(cache->eye, INFINITY),
	                      .stock = next ? STOCK_SCENERY : STOCK_BACKDROP,
	                      .near = fmin(near, far),
	                      .far = far,
	                      .pixel = cache->view.pixel,
	                      .born = cache->frame};
	cube->inner = cube_box(cube->eye, cube->near);
}

/* When one is renewed so are those inside it, and so there is never a gap. */
bool
priority_paste(struct priority *priority, struct cache *cache, struct error *err)
{
	const bool moves = vec3_length(cache->velocity) > 0;
	bool is_due = false;

	for (int level = PRIORITY_LEVELS - 1; level >= 0; level--) {
		struct cube *cube = &priority->cubes[level];

		is_due |= (cache->frame - cube->born >= 1 << level &&
		           vec3_distance(cube->eye, cache->eye) > 0) ||
		          cube_error(cache, cube) > cache->params->tolerance;
		if (is_due)
			renew(cube, level + 1 < PRIORITY_LEVELS ? cube + 1 : NULL, level, cache);
	}
	for (const struct cube *cube = priority->cubes; cube < priority->cubes + PRIORITY_LEVELS;
	     cube++)
		if (cube->near < cube->far &&
		    !(cube == priority->cubes && moves ? cube_paste_live(cache, cube, err)
		                                       : cube_paste(cache, cube, err)))
			return false;
	return true;
}
