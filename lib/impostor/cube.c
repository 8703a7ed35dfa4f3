#include "impostor/cube.h"

#include "math/noise.h"

/* The faces stand where things at both ends of their depths are equally far out of place. */
double
cube_error(const struct cache *cache, const struct cube *cube)
{
	const double moved = vec3_distance(cache->eye, cube->eye);

	if (cube->pixel == 0)
		return INFINITY;
	return fmax(moved > 0 ? moved * (1 / cube->near - 1 / cube->far) / 2 / cache->view.pixel
	                      : 0,
	            fmax(fabs(log(cube->pixel / cache->view.pixel)),
	                 moved > 0 ? moved / cube->near : 0) /
	                    CACHE_STRETCH);
}

bool
cube_paste_live(struct cache *cache, const struct cube *cube, struct error *err)
{
	const uint64_t key = noise_seed(cube->key, CUBE_FACES);
	struct plate *plate = rack_find(&cache->rack, key);

	if (!plate || plate->born < cache->still_since || plate->born < cube->born) {
		if (!(plate = cache_make(cache, key, &cache->view, cube->outer, cube->stock, err)))
			return false;
		plate->inner = cube->inner;
	}
	return cache_paste(cache, plate, cache_map(cache, plate, cache->eye, vec3(0, 0, 0)),
	                   (struct outline){0, 0, cache->view.width, cache->view.height, true}, 0,
	                   err);
}

/* A face that is out of view is kept too, for when the head turns. */
static bool
paste_face(struct cache *cache, const struct cube *cube, int index, int side, struct error *err)
{
	const struct cube_face *face = &cube_faces[index];
	const uint64_t key = noise_seed(cube->key, (uint64_t)index);
	const double radius = cube->near > 0 ? 2 / (1 / cube->near + 1 / cube->far) : 1;
	const struct vec3 middle = vec3_step(cube->eye, face->ahead, radius),
			  half = vec3_scale(vec3_add(face->across, face->down), radius);
	const struct outline outline = outline_widen(
		outline_of(&cache->view,
	                   bounds_add(bounds_add(BOUNDS_EMPTY, vec3_sub(middle, half)),
	                              vec3_add(middle, half))),
		1);
	struct plate *plate = rack_find(&cache->rack, key);

	if (!plate || plate->born < cube->born) {
		const struct projector window = projector_make(
			&(struct camera){.position = cube->eye,
		                         .rotation = quat_from_axes(face->across,
		                                                    vec3_negate(face->down),
		                                                    vec3_negate(face->ahead)),
		                         .fov = 90},
			side, side);

		if (outline_area(outline_crop(outline, &cache->view, 0)) == 0 &&
		    !cache->params->draws_ahead)
			return true;
		if (!(plate = cache_make(cache, key, &window, cube->outer, cube->stock, err)))
			return false;
		plate->inner = cube->inner;
	}
	return cache_paste(cache, plate, cache_map(cache, plate, middle, face->ahead), outline,
	                   cube_error(cache, cube), err);
}

/* Through a long lens a cube would be too large to keep. */
bool
cube_paste(struct cache *cache, const struct cube *cube, struct error *err)
{
	const double side = ceil(2 / cube->pixel);

	if (side > PLATE_MOST_SIDE - 2 * PLATE_RIM)
		return cube_paste_live(cache, cube, err);
	for (int i = 0; i < CUBE_FACES; i++)
		if (!paste_face(cache, cube, i, (int)side, err))
			return false;
	return true;
}
