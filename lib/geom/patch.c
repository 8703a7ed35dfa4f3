#include "geom/surfaces.h"

struct patch {
	const struct vec3 *points;
	int steps;
};

/* The cubic Bernstein polynomials, and their slopes. */
struct basis {
	double value[4], slope[4];
};

static struct basis
basis_at(double t)
{
	const double s = 1 - t;

	return (struct basis){{s * s * s, 3 * s * s * t, 3 * s * t * t, t * t * t},
	                      {-3 * s * s, 3 * s * (s - 2 * t), 3 * t * (2 * s - t), 3 * t * t}};
}

static struct vec3
blend(const struct vec3 points[16], const double across[4], const double upward[4])
{
	struct vec3 sum = {0};

	for (int i = 0; i < 16; i++)
		sum = vec3_step(sum, points[i], across[i % 4] * upward[i / 4]);
	return sum;
}

/* An edge may shrink to a point, as on a teapot's lid, so normals are taken a hair inside. */
static struct surface_point
sample_patch(const void *context, int column, int row)
{
	const struct patch *patch = context;
	const double u = (double)column / patch->steps, v = (double)row / patch->steps, hair = 1e-5;
	const struct basis a = basis_at(clamp(u, hair, 1 - hair)),
			   b = basis_at(clamp(v, hair, 1 - hair));
	const struct basis exact_a = basis_at(u), exact_b = basis_at(v);
	const struct vec3 normal = vec3_cross(blend(patch->points, a.slope, b.value),
	                                      blend(patch->points, a.value, b.slope));

	return (struct surface_point){blend(patch->points, exact_a.value, exact_b.value),
	                              vec3_unit(normal, vec3(0, 0, 0)), u, v};
}

bool
surface_patch(struct mesh_buffer *buffer, const struct vec3 points[16], int steps,
              struct error *err)
{
	return mesh_buffer_add_grid(buffer, steps, steps, sample_patch,
	                            &(struct patch){points, steps}, err);
}
