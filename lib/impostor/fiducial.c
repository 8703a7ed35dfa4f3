#include "impostor/fiducial.h"

#include "impostor/shadow.h"

/* The lamps whose shadows are followed. */
enum { MOST_LAMPS = 3 };

/* What has come between a mark and a lamp, or the eye. */
enum { MARK_SHADED = 1, MARK_HIDDEN = 2, MARK_ADRIFT = 4 };

/* Radians that the light may turn on a matte thing, for each pixel of tolerance. */
#define TURN 0.06

/* The share of its slide that counts against a layer, if nothing is known to shade or hide it. */
#define UNSEEN_SLIDE 0.02

/* Corners are drawn in by this share, so that those of a thing at rest are not in the floor. */
#define INSET 0.03

static double
cast(const struct cache *cache, struct vec3 from, struct vec3 way, double reach)
{
	return SIMD_PICK(fiducial_cast)(cache->darkroom.scenery.world,
	                                vec3_sub(from, cache->renderer->now.eye.anchor), way,
	                                reach);
}

/* Moves it to where its shadow falls, if it does. */
static void
drop(struct mark *mark, const struct cache *cache, struct vec3 to_lamp)
{
	const double fall = cast(cache, mark->world, vec3_negate(to_lamp), INFINITY);

	if (isinf(fall)) {
		mark->state |= MARK_ADRIFT;
		return;
	}
	mark->world = vec3_step(mark->world, to_lamp, -fall);
	const double reach = 0.999 * vec3_distance(mark->world, cache->eye);

	if (cast(cache, cache->eye, vec3_unit(vec3_sub(mark->world, cache->eye), to_lamp), reach) <
	    reach)
		mark->state |= MARK_HIDDEN;
}

/* Without a lamp, it is lit from above. */
static struct mark
mark_at(const struct cache *cache, const struct affine *map, const struct affine *inverse,
        struct vec3 local, const struct lamp *lamp, bool is_shadow)
{
	struct mark mark = {.local = local, .world = affine_point(map, local)};
	double distance = 0;
	const struct vec3 up = cache->inventory.up,
			  to_lamp = lamp ? shadow_way_to(lamp, cache->renderer->now.eye.anchor,
	                                                 mark.world, &distance)
	                                 : up;

	mark.light = vec3_unit(affine_vector(inverse, to_lamp), up);
	mark.eye = vec3_unit(affine_vector(inverse, vec3_sub(cache->eye, mark.world)), up);
	mark.state = cast(cache, mark.world, to_lamp, distance) < distance ? MARK_SHADED : 0;
	if (is_shadow)
		drop(&mark, cache, to_lamp);
	const struct projected place = projector_place(&cache->view, mark.world);

	mark.x = place.depth > 0 ? place.x : NAN;
	mark.y = place.y;
	return mark;
}

bool
marks_find(marks *found, const struct cache *cache, const struct troop *troop, bool are_shadows,
           const marks *old, struct error *err)
{
	const struct shot *shot = &cache->renderer->shot;
	const size_t lamps = (size_t)clamp((double)shot->lighting.lamps.count, 1, MOST_LAMPS);

	found->count = 0;
	if (!list_reserve(found, troop->count * 8 * lamps, err))
		return false;
	for (size_t i = 0; i < troop->count; i++) {
		const struct affine *map = &shot->items[troop->pieces[i]].world;
		const struct bounds box = cache->inventory.pieces.items[troop->pieces[i]].box;
		struct affine inverse = *map;

		affine_invert(map, &inverse);
		for (size_t k = 0; k < 8 * lamps; k++, found->count++)
			found->items[found->count] =
				mark_at(cache, map, &inverse,
			                old ? old->items[found->count].local
			                    : affine_point(&inverse,
			                                   vec3_mix(bounds_corner(box, (int)k % 8),
			                                            bounds_centre(box), INSET)),
			                k / 8 < shot->lighting.lamps.count
			                        ? &shot->lighting.lamps.items[k / 8]
			                        : NULL,
			                are_shadows);
	}
	return true;
}

/* By least squares about the middle. Where the marks are in a line, it keeps the scale across that.
 */
static struct mat3
fit(const marks *now, const marks *then, double size)
{
	struct mat3 spread = mat3_diagonal(vec3(1e-3, 1e-3, 0)),
		    shared = mat3_diagonal(vec3(1e-3 * size, 1e-3 * size, 0));
	struct vec3 middle = {0};

	for (size_t i = 0; i < now->count; i++)
		middle = vec3_step(middle, vec3(now->items[i].x, now->items[i].y, 0),
		                   1 / (double)now->count);
	for (size_t i = 0; i < now->count; i++) {
		const struct vec3 from =
			vec3_sub(vec3(now->items[i].x, now->items[i].y, 1), middle);

		spread = mat3_step(spread, mat3_outer(from, from), 1);
		shared = mat3_step(
			shared, mat3_outer(vec3(then->items[i].x, then->items[i].y, 1), from), 1);
	}
	return mat3_mul(mat3_mul(shared, mat3_inverse(spread)),
	                (struct mat3){{{1, 0, -middle.x}, {0, 1, -middle.y}, {0, 0, 1}}});
}

/* The logarithm of the most that a map stretches or squeezes, in any direction. */
static double
strain(struct mat3 map, double size)
{
	const double turning = hypot(map.rows[0].x + map.rows[1].y, map.rows[0].y - map.rows[1].x) /
	                       (2 * size),
		     shearing =
			     hypot(map.rows[0].x - map.rows[1].y, map.rows[0].y + map.rows[1].x) /
			     (2 * size);

	return turning > shearing ? fmax(log(turning + shearing), -log(turning - shearing))
	                          : INFINITY;
}

/* Shadows that fall on a thing, and things that hide a shadow, do not move with it. */
struct fiducials
fiducials_measure(struct mat3 *map, const struct cache *cache, const struct plate *plate,
                  const marks *now, double shine)
{
	const double size = plate->card.pixel / plate->projector.pixel;
	struct fiducials worst = {0};
	bool is_plain = true;
	double slide = 0;

	*map = fit(now, &plate->marks, size);
	for (size_t i = 0; i < now->count; i++) {
		const struct mark *mark = &now->items[i], *old = &plate->marks.items[i];
		const double miss = vec3_distance(mat3_apply(*map, vec3(mark->x, mark->y, 1)),
		                                  vec3(old->x, old->y, 1)) /
		                    size;

		worst.geometry = miss < INFINITY ? fmax(worst.geometry, miss) : INFINITY;
		worst.lighting =
			fmax(worst.lighting, vec3_distance(mark->light, old->light) / TURN);
		worst.highlights =
			fmax(worst.highlights, vec3_distance(vec3_add(mark->light, mark->eye),
		                                             vec3_add(old->light, old->eye)) /
		                                       fmax(shine / 2, cache->view.pixel));
		slide = fmax(slide,
		             vec3_distance(mark->world, old->world) /
		                     (vec3_distance(mark->world, cache->eye) * cache->view.pixel +
		                      1e-30));
		is_plain &= mark->state == old->state &&
		            (mark->state == 0 || mark->state == now->items[i - i % 8].state);
		is_plain &= (mark->state != 0) == (now->items[i - i % 8].state != 0);
	}
	worst.lighting = fmax(worst.lighting, slide * (is_plain ? UNSEEN_SLIDE : 1));
	worst.sampling =
		fmax(strain(*map, size), fabs(log(plate->card.pixel / cache->view.pixel))) /
		CACHE_STRETCH;
	return worst;
}
