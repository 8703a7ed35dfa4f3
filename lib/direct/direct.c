#include "direct/direct.h"

void
direct_open(struct direct *direct, int bounces, int threads)
{
	*direct = (struct direct){.bounces = bounces,
	                          .tiling = {TILE_STRIDE, threads, SIMD_PICK(tile_room)(), NULL}};
	pattern_make_scouts(&direct->scouts);
}

bool
direct_draw(struct direct *direct, const struct shot *shot, bool *saw_shape, struct error *err)
{
	direct->shot = shot;
	return dome_update(&direct->dome, &shot->lighting.sky.panorama, direct->tiling.threads,
	                   err) &&
	       (shot->repeats || beacons_gather(&direct->beacons, shot, &direct->dome, err)) &&
	       tiling_draw(&direct->tiling, shot, SIMD_PICK(tile_draw), direct, saw_shape, err);
}

void
direct_close(struct direct *direct)
{
	tiling_free(&direct->tiling);
	dome_free(&direct->dome);
	list_free(&direct->beacons);
}
