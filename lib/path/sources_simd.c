#include "path/sources.h"

#include "math/lanes_angle.h"
#include "math/lanes_search.h"
#include "shot/mist.h"
#include "shot/sky.h"

/* What the points that were picked give off, as if rays had landed there. */
static struct lanes3
painted_radiance(const struct paintwork *paintwork, const struct rays *rays,
                 const struct hits *hits)
{
	static const struct patch point;
	struct landing landing;
	struct look look;

	ray_land(paintwork->world, rays, hits, &landing);
	look_at(&look, paintwork, hits, &landing, &point);
	return lanes3_scale(look.emit, look.opacity);
}

void
offer_emitter(struct offer *offer, const struct emitters *emitters,
              const struct paintwork *paintwork, const struct lanes3 *origin, const struct pair *at)
{
	floats along = at->u, corner[4], first[4], second[4];
	const ints index = lanes_search(emitters->sums.items, (ints){0},
	                                (int)emitters->triangles.count, &along);
	const float *rows[LANES];

	for (int lane = 0; lane < LANES; lane++)
		rows[lane] = (const float *)&emitters->triangles.items[index[lane]];
	lanes_gather_rows(corner, rows, 0);
	lanes_gather_rows(first, rows, 4);
	lanes_gather_rows(second, rows, 8);

	/* Shearing each half of the square into the triangle keeps its strata compact (Heitz 2019).
	 */
	const floats half = lanes_min(along, at->v) / 2, u = along - half, v = at->v - half;
	const struct lanes3 edges[] = {{first[0], first[1], first[2]},
	                               {second[0], second[1], second[2]}};
	const struct lanes3 point = lanes3_step(
		lanes3_step((struct lanes3){corner[0], corner[1], corner[2]}, edges[0], u),
		edges[1], v);
	const struct lanes3 way = lanes3_sub(point, *origin), direction = lanes3_unit(way);
	const floats distance = lanes3_dot(way, direction);
	const floats cosine =
		lanes_abs(lanes3_dot(direction, lanes3_unit(lanes3_cross(edges[0], edges[1]))));
	const struct lanes3 radiance =
		!emitters->any_varied
			? lanes3_gather_rows(rows, 12)
			: painted_radiance(
				  paintwork,
				  &(struct rays){*origin, direction, distance, lanes_of_int(-1)},
				  &(struct hits){(ints)first[3], distance, .face = (ints)second[3],
	                                         u, v});

	offer->direction = direction;
	offer->distance = 0.9999f * distance -
	                  2e-6f * lanes3_largest(point) / lanes_max(cosine, lanes_of(0.01f));
	offer->spread = cosine / (distance * distance * corner[3] + 1e-30f);
	offer->light = lanes3_scale(radiance, offer->spread);
}

void
offer_ember(struct offer *offer, const struct lamp *ember, const struct paintwork *paintwork,
            const struct lanes3 *origin, const struct pair *at)
{
	const floats height = 1 - 2 * at->v, ring = lanes_sqrt(lanes_abs(1 - height * height));
	const struct lanes3 aside = {ring * lanes_cos(at->u), height, ring * lanes_sin(at->u)};
	const struct lanes3 way = lanes3_step(lanes3_sub(lanes3_of(ember->position), *origin),
	                                      aside, lanes_of(0.7f * ember->radius));

	offer->direction = lanes3_unit(way);
	offer->distance = lanes3_dot(way, offer->direction) - ember->radius;
	offer->spread = mist_ember_spread(ember, *origin);
	offer->light = lanes3_scale(lanes3_transform(paintwork->from_rgb, lanes3_of(ember->color)),
	                            PI_FLOAT * mist_ember_size(ember, *origin));
}

void
offer_panorama(struct offer *offer, const struct sky *sky, const struct pair *at)
{
	floats density;

	offer->direction = sky_pick(sky, &at->u, &at->v);
	const struct lanes3 radiance = sky_panorama(sky, &offer->direction, &density);
	offer->distance = lanes_of(FAR);
	offer->spread = lanes_keep(density > 0, 1 / density);
	offer->light = lanes3_scale(radiance, offer->spread);
}
