#include "direct/facets.h"

#include "paint/look.h"

/* Looks at the middle of each, as if a ray as wide as the facet had landed there. */
static void
light_packet(struct facet *first, int count, const struct shot *shot, int item)
{
	struct rays rays = {.active = lanes_of_int(-1)};
	struct hits hits = {
		.item = lanes_of_int(item), .u = lanes_of(1.0f / 3), .v = lanes_of(1.0f / 3)};
	struct patch patch = {0};
	struct landing landing;
	struct look look;

	for (int lane = 0; lane < LANES; lane++) {
		const struct facet *facet = &first[lane < count ? lane : 0];

		lanes3_set_vector(&rays.origin, lane, facet->middle);
		lanes3_set_vector(&rays.direction, lane, vec3_negate(facet->normal));
		lanes3_set_vector(&patch.across, lane,
		                  vec3_sub(facet->corners[1], facet->corners[0]));
		lanes3_set_vector(&patch.down, lane,
		                  vec3_sub(facet->corners[2], facet->corners[0]));
		hits.face[lane] = facet->face;
	}
	ray_land(shot->world, &rays, &hits, &landing);
	look_at(&look, &shot->paintwork, &hits, &landing, &patch);
	for (int lane = 0; lane < count; lane++)
		first[lane].radiance =
			vec3_scale(vec3(look.emit.x[lane], look.emit.y[lane], look.emit.z[lane]),
		                   look.opacity[lane]);
}

void
SIMD(facets_light)(facets *all, const struct shot *shot, int item)
{
	for (size_t i = 0; i < all->count; i += LANES)
		light_packet(all->items + i, all->count - i < LANES ? (int)(all->count - i) : LANES,
		             shot, item);
}
