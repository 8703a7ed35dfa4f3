#include "facade/survey.h"

#include "facade/sight.h"

void
site_cast(const struct site *site, const struct lens *lens, floats x, float y, struct spots *spots)
{
	const struct lanes3 step = lens_step(lens, x, y);
	const floats shortening = 1 / lanes3_length(step);
	const struct rays rays = {lens->origin, lanes3_scale(step, shortening), lanes_of(1e30f),
	                          lanes_of_int(-1)};
	struct hits hits;

	ray_nearest(site->world, &rays, &hits);
	const ints is_solid = hits.item != RAY_NOTHING;
	const floats distance = lanes_select(is_solid, hits.distance, lanes_of(1)),
		     depth = distance * shortening;

	spots->facet = lanes_select_int(
		is_solid,
		lanes_gather_int((const int32_t *)site->facet_numbers.items, hits.face & is_solid),
		lanes_of_int(RAY_NOTHING));
	const float *rows[LANES];

	for (int i = 0; i < LANES; i++)
		rows[i] = site->mesh.normals.items + (is_solid[i] ? 9 * (size_t)hits.face[i] : 0);
	const struct lanes3 normal =
		lanes3_select(is_solid, lanes3_gather_rows(rows, 0), rays.direction);
	const floats facing = -lanes3_dot(normal, rays.direction);

	spots->point = lanes3_step(rays.origin, rays.direction, lanes_keep(is_solid, distance));
	spots->normal = lanes3_flip(normal, facing);
	spots->way = rays.direction;
	spots->nearness = lanes_keep(is_solid, 1 / depth);
	spots->area = lens->pixel * lens->pixel * depth * depth * shortening /
	              lanes_max(lanes_abs(facing), lanes_of(0.01f));
}

struct surveying {
	const struct site *site;
	struct lens lens;
	const struct plane *nearness, *normals;
};

static void
survey_row(const void *context, int y)
{
	const struct surveying *job = context;

	for (int x = 0; x < job->nearness->width; x += LANES) {
		struct spots spots;

		site_cast(job->site, &job->lens, lanes_centres(x), (float)y + 0.5f, &spots);
		plane_store(job->nearness, x, y, spots.nearness);
		if (job->normals)
			planes_store3(job->normals, x, y, spots.normal);
	}
}

bool
SIMD(site_survey)(const struct site *site, const struct projector *projector,
                  struct plane *nearness, struct plane *normals, struct error *err)
{
	if (!planes_resize(nearness, 1, projector->width, projector->height, err) ||
	    (normals && !planes_resize(normals, 3, projector->width, projector->height, err)))
		return false;
	each_row(site->threads, projector->height, survey_row,
	         &(struct surveying){site, lens_of(projector), nearness, normals});
	plane_pad(nearness);
	return true;
}
