/* Shadows on texels, and those of texels and fogs. */
#include "direct/lamp.h"
#include "shot/mist.h"
#include "texel/cast.h"

/* Rays toward a soft lamp: to learn whether its edge is near, and then across that. */
enum { SCOUT_RAYS = 3, PENUMBRA_RAYS = 21 };

/* Scouts that differ by less than this are enough. */
#define ALIKE 0.02f

/* Within so many of its heights, a coat blurs its shadow more than a lamp does. */
#define CLOSE 5

static struct shadow_ray
ray_of(const struct beacon *beacon, float even, int turn)
{
	return shadow_ray_to(
		beacon,
		(struct lattice_point){.even = lanes_of(even),
	                               .golden = lanes_of(fmodf(0.381966f * (float)turn, 1))});
}

floats
lamp_scout(enum obstacle obstacle, const struct shot *shot, const struct beacon *beacon,
           const struct spots *spots, const struct arrival *arrival)
{
	struct shadow_ray rays[PENUMBRA_RAYS] = {{.across = 0}};
	floats least = lanes_of(1), most = {0};

	if (!beacon_is_soft(beacon))
		return lamp_share_past(obstacle, shot, beacon, spots, arrival, rays, 1);
	for (int i = 0; i < SCOUT_RAYS; i++) {
		rays[0] = beacon->lamp.type == LIGHT_AREA
		                  ? (struct shadow_ray){.u = lanes_of((float)i - 1),
		                                        .v = lanes_of(i % 2 ? 1 : -1)}
		                  : ray_of(beacon, 1, i);
		const floats share =
			lamp_share_past(obstacle, shot, beacon, spots, arrival, rays, 1);

		least = lanes_min(least, share);
		most = lanes_max(most, share);
	}
	const struct arrival edge = {arrival->toward_lamp, arrival->distance,
	                             lanes_keep(most - least > ALIKE, arrival->strength)};

	if (!lanes_any(edge.strength > 0))
		return (least + most) / 2;
	for (int i = 0; i < PENUMBRA_RAYS; i++)
		rays[i] = ray_of(beacon, ((float)i + 0.5f) / PENUMBRA_RAYS, i);
	return lanes_select(
		edge.strength > 0,
		lamp_share_past(obstacle, shot, beacon, spots, &edge, rays, PENUMBRA_RAYS),
		(least + most) / 2);
}

static floats
share_past_texels(const struct shot *shot, const struct beacon *beacon, const struct spots *spots,
                  const struct arrival *arrival, struct rays rays)
{
	struct hits hits;

	if (!beacon_is_soft(beacon))
		return pile_clarity(&shot->pile, &rays);
	ray_nearest(shot->pile.hulls, &rays, &hits);
	for (int lane = 0; lane < LANES; lane++)
		if (rays.active[lane])
			rays.active[lane] =
				-(hits.item[lane] != RAY_NOTHING &&
			          hits.distance[lane] <
			                  CLOSE * shot->pile.coats.items[hits.item[lane]]->height);
	const struct arrival far = {arrival->toward_lamp, arrival->distance,
	                            lanes_keep(~rays.active, arrival->strength)};
	const floats share = pile_clarity(&shot->pile, &rays);

	return lanes_any(far.strength > 0)
	               ? lanes_select(rays.active, share,
	                              lamp_scout(OBSTACLE_TEXELS, shot, beacon, spots, &far))
	               : share;
}

/* Fog is soft enough for one ray to tell. */
floats
lamp_clarity(const struct shot *shot, const struct beacon *beacon, const struct spots *spots,
             const struct arrival *arrival)
{
	const struct rays rays = {spots->origin, arrival->toward_lamp, arrival->distance,
	                          arrival->strength > 0};
	const floats clarity = beacon->is_ember || shot->fog_count == 0
	                               ? lanes_of(1)
	                               : mist_clarity(mist_depth(shot, &rays));

	return pile_is_deep(&shot->pile)
	               ? clarity * share_past_texels(shot, beacon, spots, arrival, rays)
	               : clarity;
}
