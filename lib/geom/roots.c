#include "geom/roots.h"

#include "geom/polygon.h"
#include "math/noise.h"

/* Each side of a box can add one plot to a face, and rounding another. */
enum { SEEDS_A_FACE = 16, BISECTIONS = 64 };

/* A triangle in a face. Its corners are shares of the face's own. */
struct plot {
	size_t face;
	struct vec3 corners[3];
	uint64_t seed;
};

/* It gets the whole part of area × density + luck, which is right on average. */
struct claim {
	double area, luck;
};

struct land {
	LIST(struct plot) plots;
	LIST(struct claim) claims; /* one for each plot */
};

/* Its corners are such shares too. */
static struct polygon
part_inside(const struct vec3 face[3], struct bounds box)
{
	struct polygon part = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, 3};

	for (int side = 0; side < 6; side++) {
		const struct vec3 inward = vec3_scale(vec3_axis(side / 2), side % 2 ? -1 : 1);
		const double level = vec3_dot(side % 2 ? box.high : box.low, inward);
		const struct vec3 heights =
			vec3(vec3_dot(face[0], inward) - level, vec3_dot(face[1], inward) - level,
		             vec3_dot(face[2], inward) - level);

		if (heights.x < 0 || heights.y < 0 || heights.z < 0)
			polygon_clip(&part, vec3_negate(heights), 0);
	}
	return part;
}

static bool
add_plots(struct land *land, const struct mesh *mesh, size_t face, struct bounds box, uint64_t seed,
          struct error *err)
{
	struct vec3 at[3];

	mesh_place_face(mesh, face, &AFFINE_IDENTITY, at);
	const double area = vec3_length(vec3_normal(at[0], at[1], at[2])) / 2;
	const struct polygon part = part_inside(at, box);
	for (int i = 2; i < part.count; i++) {
		const struct vec3 a = part.corners[0], b = part.corners[i - 1], c = part.corners[i];
		const struct plot plot = {
			face, {a, b, c}, noise_seed(seed, face * SEEDS_A_FACE + (size_t)i)};
		const struct claim claim = {area * fabs(vec3_dot(a, vec3_cross(b, c))),
		                            noise_random(plot.seed, -1)};

		if (!list_push(&land->plots, plot, err) || !list_push(&land->claims, claim, err))
			return false;
	}
	return true;
}

static size_t
roots_due(struct claim claim, double density)
{
	return (size_t)(claim.area * density + claim.luck);
}

/* The least at which there are enough roots. */
static double
find_density(const struct land *land, size_t count, double area)
{
	double low = 0, high = (double)(count + land->claims.count) / area;

	for (int round = 0; round < BISECTIONS; round++) {
		const double density = (low + high) / 2;
		size_t total = 0;

		for (size_t i = 0; i < land->claims.count; i++)
			total += roots_due(land->claims.items[i], density);
		if (total == count)
			return density;
		*(total > count ? &high : &low) = density;
	}
	return high;
}

static struct root
root_in(const struct plot *plot, size_t number)
{
	const uint64_t seed = noise_seed(plot->seed, number);
	const double out = sqrt(noise_random(seed, -1)), over = noise_random(seed, -2);
	const struct vec3 edge = vec3_mix(plot->corners[1], plot->corners[2], over);

	return (struct root){plot->face, vec3_mix(plot->corners[0], edge, out), seed};
}

static void
plant(struct roots *roots, const struct land *land, size_t count)
{
	const double density = find_density(land, count, roots->area);

	for (size_t i = 0; i < land->plots.count; i++) {
		const size_t due = roots_due(land->claims.items[i], density);

		for (size_t number = 0; number < due && roots->list.count < count; number++)
			roots->list.items[roots->list.count++] =
				root_in(&land->plots.items[i], number);
	}
}

bool
roots_strew(struct roots *roots, const struct mesh *mesh, struct bounds box, size_t count,
            uint64_t seed, struct error *err)
{
	struct land land = {0};

	roots->list.count = 0;
	roots->area = 0;
	for (size_t face = 0; face < mesh->face_count && !error_failed(err); face++)
		add_plots(&land, mesh, face, box, seed, err);
	for (size_t i = 0; i < land.claims.count; i++)
		roots->area += land.claims.items[i].area;
	if (!error_failed(err) && roots->area > 0 && list_reserve(&roots->list, count, err))
		plant(roots, &land, count);
	list_free(&land.plots);
	list_free(&land.claims);
	return !error_failed(err);
}

struct vec3
root_blend(const struct root *root, const struct mesh *mesh, const float *values, size_t width)
{
	const uint32_t *face = mesh->faces + 3 * root->face;
	double sums[3] = {0};

	for (size_t i = 0; i < width; i++)
		sums[i] = vec3_dot(root->shares,
		                   vec3(values[width * face[0] + i], values[width * face[1] + i],
		                        values[width * face[2] + i]));
	return vec3_load(sums);
}
