#include "render/survey_parts.h"

#include "shot/sight.h"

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
find_depth(const struct view *view, const struct rays *rays, const struct hits *hits)
{
	const floats slant =
		projection_is_panoramic(view->projection)
			? lanes_of(1)
			: lanes_abs(lanes3_dot(rays->direction, lanes3_of(view->axes[2])));

	return lanes_select(hits->item != RAY_NOTHING, hits->distance * slant, lanes_of(INFINITY));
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
		const struct lanes3 normal = find_normal(shot, &sight, &hits);
		lanes_store_int(run->items + i, hits.item);
		lanes_store_int(run->faces + i, hits.face);
		lanes_store(run->u + i, hits.u);
		lanes_store(run->v + i, hits.v);
		lanes_store(run->depths + i, find_depth(view, &sight.rays, &hits));
		lanes_store(run->normals[0] + i, normal.x);
		lanes_store(run->normals[1] + i, normal.y);
		lanes_store(run->normals[2] + i, normal.z);
	}
}
