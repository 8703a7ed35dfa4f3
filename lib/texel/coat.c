#include "texel/coat.h"

enum { MOST_REPEATS = 4096 };

/* Not quite a half, or a count that lies just between two would flicker as its shape turned. */
#define ROUNDING 0.5037

/* The least that an edge rises, as the tangent of its angle; and its least share of the height. */
#define LOWEST 0.15
#define SHORTEST 1e-3

/* A cell whose edges all rise less than this is left bare, as on the rim of a thin slab. */
#define FLATTEST 0.04

struct standing {
	struct texel_coat *coat;
	const float *heights, *offsets; /* each may be NULL */
	struct vec3 comb;
	double variety;
};

/* Leaning does not change its length. */
static struct vec3
edge_at(const struct standing *job, uint32_t vertex)
{
	const struct vec3 normal =
		vec3_load_floats(job->coat->ground.normals.items + 3 * (size_t)vertex);
	const struct vec3 lean = vec3_reject(
		job->offsets
			? vec3_add(job->comb, vec3_load_floats(job->offsets + 3 * (size_t)vertex))
			: job->comb,
		normal);
	const double rise = fmax(1, LOWEST * vec3_length(lean)),
		     share = (job->heights ? job->heights[vertex] : 1) *
	                     (1 - job->variety *
	                                  (double)LUCK_STIR(LUCK_STIR(job->coat->seed +
	                                                              vertex * 0x9e3779b1u)) *
	                                  0x1p-32);

	return vec3_scale(vec3_unit(vec3_step(lean, normal, rise), normal),
	                  job->coat->height * greater(share, SHORTEST));
}

static void
set_terms(float terms[4][3], const struct vec3 corners[4], bool is_half)
{
	vec3_store_floats(terms[0], corners[0]);
	vec3_store_floats(terms[1], vec3_sub(corners[1], corners[0]));
	vec3_store_floats(terms[2], vec3_sub(corners[3], corners[0]));
	vec3_store_floats(terms[3], is_half ? vec3(0, 0, 0)
	                                    : vec3_sub(vec3_add(corners[0], corners[2]),
	                                               vec3_add(corners[1], corners[3])));
}

/* Whether straight edges would cross. Those that only lean across each other soon part again. */
static bool
folds(const struct texel_coat *coat, const float *heights, const struct quilt_patch *patch,
      const struct vec3 roots[4])
{
	struct vec3 tips[4];

	for (int i = 0; i < 4; i++)
		tips[i] = i == 2 ? roots[i]
		                 : vec3_step(roots[i],
		                             vec3_load_floats(coat->ground.normals.items +
		                                              3 * (size_t)patch->corners[i]),
		                             coat->height *
		                                     (heights ? heights[patch->corners[i]] : 1));
	return vec3_dot(vec3_normal(roots[0], roots[1], roots[3]),
	                vec3_normal(tips[0], tips[1], tips[3])) < 0;
}

/* A cell turns from bilinear to its two triangles as they part from it, so that nothing jumps. */
static void
crease(struct texel_cell *cell, struct vec3 normal, double height)
{
	const struct vec3 twist = cell_term(cell, 3);
	const double share = clamp(4 * fabs(vec3_dot(twist, normal)) / height - 0.5, 0, 1);

	vec3_store_floats(cell->crease, vec3_scale(twist, share));
	vec3_store_floats(cell->terms[3], vec3_scale(twist, 1 - share));
}

static void
stand_cell(const struct standing *job, const struct quilt_patch *patch, struct texel_cell *cell)
{
	struct texel_coat *coat = job->coat;
	struct vec3 roots[4] = {0}, edges[4] = {0};

	for (int i = 0; i < 4; i++)
		if (patch->corners[i] != QUILT_NOTHING) {
			roots[i] = vec3_load_floats(coat->ground.roots.items +
			                            3 * (size_t)patch->corners[i]);
			edges[i] = edge_at(job, patch->corners[i]);
		}
	set_terms(cell->terms, roots, patch_is_half(patch));
	set_terms(cell->terms + 4, edges, patch_is_half(patch));
	const struct vec3 normal =
		vec3_unit(vec3_cross(cell_term(cell, 1), cell_term(cell, 2)), vec3(0, 0, 0));
	double rise = 0;

	crease(cell, normal, coat->height);
	for (int i = 0; i < 4; i++)
		rise = fmax(rise, fabs(vec3_dot(vec3_unit(edges[i], vec3(0, 0, 0)), normal)));
	if (rise < FLATTEST)
		cell->repeats[0] = cell->repeats[1] = 0;
	if (!coat->is_folded && folds(coat, job->heights, patch, roots)) {
		coat->is_folded = true;
		coat->tightest = cell_point(cell, vec3(0.4, 0.4, 0));
	}
}

static bool
count_repeats(struct texel_coat *coat, double size, struct error *err)
{
	const size_t count = coat->ground.quilt.patches.count;
	double area = 0, texels = 1e-30;

	if (!list_reserve(&coat->cells, count, err))
		return false;
	coat->cells.count = count;
	for (size_t i = 0; i < count; i++) {
		float *repeats = coat->cells.items[i].repeats;
		double lengths[2];

		for (int axis = 0; axis < 2; axis++) {
			lengths[axis] = vec3_length(affine_vector(
				&coat->shape->world,
				vec3_load_floats(coat->ground.quilt.patches.items[i].sides[axis])));
			repeats[axis] = (float)clamp(floor(lengths[axis] / size + ROUNDING), 1,
			                             MOST_REPEATS);
		}
		area += lengths[0] * lengths[1];
		texels += repeats[0] * repeats[1];
	}
	coat->width = sqrt(area / texels);
	return true;
}

static const float *
array_for(const struct thing *texels, enum key key, size_t width, size_t first, size_t total)
{
	return thing_array(texels, key)->count == width * total && total > 0
	               ? thing_reals(texels, key) + width * first
	               : NULL;
}

bool
texel_coat_stand(struct texel_coat *coat, size_t first, size_t total, struct error *err)
{
	const struct thing *texels = coat->texels->node;
	const struct affine *world = &coat->texels->world;
	const double scale = ground_scale_of(coat->texels);
	const struct standing job = {
		coat, array_for(texels, KEY_HEIGHTS, 1, first, total),
		array_for(texels, KEY_OFFSETS, 3, first, total),
		vec3_scale(affine_vector(world, thing_vector(texels, KEY_COMB)),
	                   scale > 0 ? 1 / scale : 0),
		thing_real(texels, KEY_VARY_HEIGHT)};

	if (!count_repeats(coat, scale * thing_real_or(texels, KEY_SIZE, INFINITY), err))
		return false;
	coat->height = thing_find(texels, KEY_HEIGHT) ? scale * thing_real(texels, KEY_HEIGHT)
	                                              : coat->width;
	coat->is_folded = false;
	for (size_t i = 0; i < coat->cells.count; i++)
		stand_cell(&job, &coat->ground.quilt.patches.items[i], &coat->cells.items[i]);
	return true;
}

void
texel_coat_free(struct texel_coat *coat)
{
	ground_free(&coat->ground);
	list_free(&coat->cells);
	mesh_buffer_free(&coat->hull);
	list_free(&coat->hull_faces);
}
