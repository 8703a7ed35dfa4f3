/* Hair and fur on the surface of another shape. */
#include "geom/hair.h"
#include "scene/form_parts.h"
#include "volume/point_grid.h"

struct coat {
	struct hair_skin skin;
	float *rest_normals, *normals; /* of a smooth mesh that has none of its own */
	struct hair_style style;
	struct roots roots;

	/* Each clump gathers about a hair that is not drawn. */
	struct roots leaders;
	struct vec3 *leads; /* their points */
	float *places;      /* of their roots, at rest */
	struct point_grid grid;
	double clump, reach;
};

static bool
smooth(struct mesh *mesh, float **normals, struct error *err)
{
	if (mesh->normals || !mesh->smooth)
		return true;
	mesh->normals = *normals = memory_new(mesh->vertex_count, 3 * sizeof **normals, err);
	if (*normals)
		mesh_smooth_normals(mesh, *normals);
	return *normals != NULL;
}

static bool
find_skin(struct coat *coat, struct thing *parent, enum form_pose pose, struct error *err)
{
	const struct mesh *rest = form_rest_mesh(parent, err);
	const struct form *form = rest && pose == FORM_NOW ? form_evaluate(parent, err) : NULL;

	if (!rest || error_failed(err))
		return false;
	coat->skin = (struct hair_skin){*rest, form ? form->mesh : *rest};
	return smooth(&coat->skin.rest, &coat->rest_normals, err) &&
	       smooth(&coat->skin.now, &coat->normals, err);
}

static bool
strew(struct roots *roots, const struct coat *coat, const struct thing *strands, size_t count,
      uint64_t seed, struct error *err)
{
	const struct vec3 far = vec3(INFINITY, INFINITY, INFINITY);
	const struct bounds box = {thing_vector_or(strands, KEY_MIN, vec3_negate(far)),
	                           thing_vector_or(strands, KEY_MAX, far)};

	return roots_strew(roots, &coat->skin.rest, box, count, seed, err);
}

/* Unless it is given, the radius is one at which the hairs hide the skin. */
static struct hair_style
style_of(const struct thing *strands, double area)
{
	const double length = thing_real_or(strands, KEY_LENGTH, sqrt(area) / 16);
	const double covering = 1.5 * area / (thing_real(strands, KEY_COUNT) * length);
	const double curl = thing_real(strands, KEY_CURL);
	const struct vec3 down =
		vec3_unit(thing_vector_or(strands, KEY_DOWN, vec3(0, -1, 0)), vec3(0, -1, 0));

	return (struct hair_style){
		.length = length,
		.radius = thing_real_or(strands, KEY_RADIUS, fmin(covering, length / 40)),
		.taper = thing_real(strands, KEY_TAPER),
		.vary = thing_real(strands, KEY_VARY),
		.spread = thing_real(strands, KEY_SPREAD),
		.comb = thing_vector(strands, KEY_COMB),
		.droop = vec3_scale(down, thing_real(strands, KEY_DROOP)),
		.curl = curl,
		.steps = (size_t)thing_real_or(strands, KEY_STEPS, 4 + ceil(6 * curl)),
	};
}

static bool
grow_leaders(struct coat *coat, const struct thing *strands, uint64_t seed, struct error *err)
{
	const double area = coat->roots.area;
	const double spacing = thing_real_or(strands, KEY_SPACING,
	                                     fmin(0.4 * coat->style.length, sqrt(area) / 20));
	const double wanted = clamp(area / (spacing * spacing), 1, (double)coat->roots.list.count);
	const size_t width = coat->style.steps + 1;

	if (!strew(&coat->leaders, coat, strands, (size_t)wanted, seed, err))
		return false;
	const size_t count = coat->leaders.list.count;
	coat->leads = memory_new(count, width * sizeof *coat->leads, err);
	float *places = coat->places = memory_new(count, 3 * sizeof *places, err);
	if (!coat->leads || !places)
		return false;
	for (size_t i = 0; i < count; i++) {
		const struct root *root = &coat->leaders.list.items[i];
		const struct mesh *rest = &coat->skin.rest;

		hair_grow(coat->leads + i * width, &coat->style, &coat->skin, root);
		vec3_store_floats(places + 3 * i, root_blend(root, rest, rest->vertices, 3));
	}
	coat->reach = 1.2 * sqrt(area / wanted);
	return point_grid_build(&coat->grid, places, places + 1, places + 2, 3, count,
	                        (float)coat->reach, err);
}

/* The points of the nearest leader, or NULL if that is far or on the other side of the skin. */
static const struct vec3 *
find_lead(const struct coat *coat, const struct root *root)
{
	const struct mesh *rest = &coat->skin.rest;
	const struct vec3 at = root_blend(root, rest, rest->vertices, 3);
	struct point_run runs[POINT_GRID_MOST_RUNS];
	const int run_count =
		point_grid_near(&coat->grid, (float)at.x, (float)at.y, (float)at.z, runs);
	double least = coat->reach * coat->reach;
	size_t nearest = SIZE_MAX;

	for (int run = 0; run < run_count; run++)
		for (uint32_t i = runs[run].first; i < runs[run].end; i++) {
			const size_t leader = coat->grid.order.items[i];
			const struct vec3 gap =
				vec3_sub(vec3_load_floats(coat->places + 3 * leader), at);

			if (vec3_dot(gap, gap) < least) {
				least = vec3_dot(gap, gap);
				nearest = leader;
			}
		}
	if (nearest == SIZE_MAX || vec3_dot(hair_normal(rest, &coat->leaders.list.items[nearest]),
	                                    hair_normal(rest, root)) < 0)
		return NULL;
	return coat->leads + nearest * (coat->style.steps + 1);
}

/* A hair in a clump takes its leader's shape early, and closes in on it toward the tip. */
static void
gather(struct vec3 *points, const struct vec3 *lead, size_t steps, double clump)
{
	const struct vec3 apart = vec3_sub(points[0], lead[0]);

	for (size_t i = 1; i <= steps; i++)
		points[i] = vec3_mix(
			points[i], vec3_step(lead[i], apart, 1 - (double)i / (double)steps), clump);
}

static bool
add_hairs(struct mesh_buffer *buffer, const struct coat *coat, struct error *err)
{
	for (size_t i = 0; i < coat->roots.list.count; i++) {
		const struct root *root = &coat->roots.list.items[i];
		const struct vec3 *lead = coat->leads ? find_lead(coat, root) : NULL;
		struct vec3 points[HAIR_MOST_STEPS + 1];

		hair_grow(points, &coat->style, &coat->skin, root);
		if (lead)
			gather(points, lead, coat->style.steps, coat->clump);
		if (!hair_add(buffer, points, &coat->style, &coat->skin, root, err))
			return false;
	}
	return true;
}

static bool
grow(struct mesh_buffer *buffer, struct coat *coat, const struct thing *strands, struct error *err)
{
	const uint64_t seed = 2 * (uint64_t)thing_int(strands, KEY_SEED);

	if (!strew(&coat->roots, coat, strands, (size_t)thing_int(strands, KEY_COUNT), seed, err))
		return false;
	if (coat->roots.list.count == 0)
		return true;
	coat->style = style_of(strands, coat->roots.area);
	coat->clump = thing_real(strands, KEY_CLUMP);
	return tube_check_size((double)(coat->roots.list.count * hair_vertex_count(&coat->style)),
	                       err) &&
	       (coat->clump == 0 || grow_leaders(coat, strands, seed + 1, err)) &&
	       add_hairs(buffer, coat, err);
}

bool
form_strands(struct mesh_buffer *buffer, const struct thing *strands, enum form_pose pose,
             struct error *err)
{
	struct thing *parent = form_base(strands);
	struct coat coat = {0};

	if (parent && find_skin(&coat, parent, pose, err))
		grow(buffer, &coat, strands, err);
	free(coat.rest_normals);
	free(coat.normals);
	list_free(&coat.roots.list);
	list_free(&coat.leaders.list);
	free(coat.leads);
	free(coat.places);
	point_grid_free(&coat.grid);
	return !error_failed(err);
}
