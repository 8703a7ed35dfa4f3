#include "render/survey_parts.h"

#include "shot/sight.h"
#include "texel/cast.h"

static struct lanes3
find_normal(const struct shot *shot, const struct sight *sight, const struct hits *hits)
{
	struct landing landing;
	struct look look;

	if (!lanes_any(hits->item != RAY_NOTHING))
		return (struct lanes3){0};
	ray_land(shot->world, &sight->rays, hits, &landing);
	const struct patch patch = sight_patch(sight, hits->distance, landing.face_normal);
	look_at(&look, &shot->paintwork, hits, &landing, &patch);
	return lanes3_keep(hits->item != RAY_NOTHING, look.normal);
}

static floats
find_depth(const struct view *view, const struct sight *sight, const struct hits *hits)
{
	const floats slant =
		projection_is_panoramic(view->projection)
			? lanes_of(1)
			: lanes_abs(lanes3_dot(sight->rays.direction, lanes3_of(view->axes[2])));

	return lanes_select(hits->item != RAY_NOTHING, (sight->skipped + hits->distance) * slant,
	                    lanes_of(INFINITY));
}

/* Texels count where they have stopped half of a ray, and move with the face that they stand on. */
static void
meet_texels(const struct pile *pile, const struct rays *rays, struct hits *hits,
            struct lanes3 *normal)
{
	const floats half = lanes_of(0.5f);
	struct glimpse glimpses[LANES];

	for (unsigned bits = lanes_bits(pile_stop(
		     pile,
		     &(struct rays){rays->origin, rays->direction, hits->distance, rays->active},
		     &half, glimpses));
	     bits; bits &= bits - 1) {
		const int lane = __builtin_ctz(bits);
		const struct glimpse *glimpse = &glimpses[lane];
		const struct vec3 to_eye = vec3_negate(lanes3_vector(&rays->direction, lane));

		lanes3_set_vector(normal, lane, vec3_unit(glimpse_normal(glimpse, to_eye), to_eye));
		hits->item[lane] = glimpse->coat->item;
		hits->distance[lane] = (float)glimpse->distance;
		hits->face[lane] =
			(int32_t)glimpse->coat->ground.quilt.patches.items[glimpse->cell].face;
		hits->u[lane] = hits->v[lane] = 1.0f / 3;
	}
}

void
SIMD(survey_cast)(struct survey_run *run, const struct shot *shot, const struct view *view,
                  int left, int y, int count)
{
	const floats half = lanes_of(0.5f);

	for (int i = 0; i < count; i += LANES) {
		const struct aim aim = {lanes_to_float(lanes_index() + left + i) + half,
		                        (float)y + half, .active = lanes_index() + i < count};
		struct sight sight;
		struct hits hits;

		sight_take(&sight, view, &aim);
		look_nearest(&shot->paintwork, &sight.rays, &half, &hits);
		struct lanes3 normal = find_normal(shot, &sight, &hits);

		if (pile_is_deep(&shot->pile))
			meet_texels(&shot->pile, &sight.rays, &hits, &normal);
		lanes_store_int(run->items + i, hits.item);
		lanes_store_int(run->faces + i, hits.face);
		lanes_store(run->u + i, hits.u);
		lanes_store(run->v + i, hits.v);
		lanes_store(run->depths + i, find_depth(view, &sight, &hits));
		lanes3_store(run->normals, i, normal);
	}
}
