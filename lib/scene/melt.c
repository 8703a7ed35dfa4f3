#include "scene/melt.h"

#include "base/parallel.h"
#include "geom/metaballs.h"

/* A point has a say in the vertices within so many of its radii. */
#define REACH 3.0f

enum { BATCH = 1024, ROW = 4 };

/* Numbers on their way from the points to the vertices. */
struct blend {
	const struct melt *melt;
	const float (*values)[ROW];
	float (*means)[ROW];
};

static void
blend_vertex(const struct blend *blend, size_t vertex)
{
	const struct melt *melt = blend->melt;
	const struct point_grid *grid = &melt->grid;
	const float *at = melt->form.mesh.vertices + 3 * vertex;
	struct point_run runs[POINT_GRID_MOST_RUNS];
	float sums[ROW] = {0}, total = 1e-30f;

	for (int run = point_grid_near(grid, at[0], at[1], at[2], runs); run-- > 0;)
		for (uint32_t i = runs[run].first; i < runs[run].end; i++) {
			const uint32_t point = grid->order.items[i];
			const float x = grid->x.items[i] - at[0], y = grid->y.items[i] - at[1],
				    z = grid->z.items[i] - at[2],
				    reach = REACH * melt->radii.items[point];
			const float square = x * x + y * y + z * z;

			if (!(square < reach * reach))
				continue;
			const float rest = 1 - square / (reach * reach),
				    weight = rest * rest * rest * rest;
			for (int k = 0; k < ROW; k++)
				sums[k] += weight * blend->values[point][k];
			total += weight;
		}
	for (int k = 0; k < ROW; k++)
		blend->means[vertex][k] = sums[k] / total;
}

static void
blend_batch(void *context, size_t batch, int worker)
{
	const struct blend *blend = context;

	(void)worker;
	for (size_t i = batch * BATCH;
	     i < (batch + 1) * BATCH && i < blend->melt->form.mesh.vertex_count; i++)
		blend_vertex(blend, i);
}

static bool
require_grid(struct melt *melt, const struct motes *motes, struct error *err)
{
	float largest = 0;

	for (size_t i = 0; i < motes->count && !melt->has_grid; i++)
		largest = fmaxf(largest, melt->radii.items[i]);
	return melt->has_grid ||
	       (melt->has_grid =
	                point_grid_build(&melt->grid, motes->points, motes->points + 1,
	                                 motes->points + 2, 3, motes->count, REACH * largest, err));
}

/* Room for a row for each point, and then one for each vertex; NULL on error. */
static void *
make_rows(struct melt *melt, const struct motes *motes, struct error *err)
{
	return require_grid(melt, motes, err)
	               ? memory_new(motes->count + melt->form.mesh.vertex_count,
	                            ROW * sizeof(float), err)
	               : NULL;
}

/* Fills in the vertices' rows from the points'. */
static void
blend_rows(const struct melt *melt, float (*rows)[ROW], size_t point_count)
{
	struct blend blend = {melt, (const float(*)[ROW])rows, rows + point_count};

	parallel_for(melt->threads, (melt->form.mesh.vertex_count + BATCH - 1) / BATCH, blend_batch,
	             &blend);
}

static bool
dye_surface(struct melt *melt, const struct motes *motes, struct error *err)
{
	const size_t count = melt->form.mesh.vertex_count;
	float(*rows)[ROW];

	if (!list_reserve(&melt->colors, 3 * count, err) ||
	    !list_reserve(&melt->glows, count, err) || !(rows = make_rows(melt, motes, err)))
		return false;
	for (size_t i = 0; i < motes->count; i++) {
		const struct dye dye = motes_dye(motes, i);

		vec3_store_floats(rows[i], vec3_load_floats(dye.color));
		rows[i][3] = dye.glow;
	}
	blend_rows(melt, rows, motes->count);
	for (size_t i = 0; i < count; i++) {
		vec3_store_floats(melt->colors.items + 3 * i,
		                  vec3_load_floats(rows[motes->count + i]));
		melt->glows.items[i] = rows[motes->count + i][3];
	}
	melt->glows.count = motes->glows.count > 0 ? count : 0;
	melt->form.mesh.colors = melt->form.rest.colors = melt->colors.items;
	free(rows);
	return true;
}

/* The ramp's mean, which unlike that of the points is the same in every frame. */
static double
usual_size(struct ramp sizes)
{
	double sum = 0;

	for (size_t i = 0; i < sizes.count; i++)
		sum += sizes.values[i];
	return sum > 0 ? sum / (double)sizes.count : 1;
}

bool
melt_make(struct melt *melt, const struct motes *motes, int threads, struct error *err)
{
	if (!list_reserve(&melt->radii, motes->count, err))
		return false;
	for (size_t i = 0; i < motes->count; i++)
		melt->radii.items[i] = motes->radius * motes_size(motes, i);
	const struct metaballs balls = {motes->points, melt->radii.items, motes->count,
	                                motes->radius * usual_size(motes->sizes), threads};
	if (!metaballs_mesh(&melt->surface, &balls, err))
		return false;
	melt->form.mesh = melt->form.rest = mesh_buffer_view(&melt->surface);
	melt->glows.count = 0;
	melt->has_grid = false;
	melt->threads = threads;
	return melt->form.mesh.vertex_count == 0 || !motes_are_dyed(motes) ||
	       dye_surface(melt, motes, err);
}

bool
melt_rewind(struct melt *melt, const struct motes *motes, const float *points, struct error *err)
{
	const struct mesh *mesh = &melt->form.mesh;
	float(*rows)[ROW];

	melt->before.vertices.count = 0;
	if (mesh->vertex_count == 0)
		return true;
	if (!list_reserve(&melt->before.vertices, 3 * mesh->vertex_count, err) ||
	    !(rows = make_rows(melt, motes, err)))
		return false;
	for (size_t i = 0; i < 3 * motes->count; i++)
		rows[i / 3][i % 3] = points[i] - motes->points[i];
	blend_rows(melt, rows, motes->count);
	melt->before.vertices.count = 3 * mesh->vertex_count;
	for (size_t i = 0; i < 3 * mesh->vertex_count; i++)
		melt->before.vertices.items[i] =
			mesh->vertices[i] + rows[motes->count + i / 3][i % 3];
	free(rows);
	return true;
}

void
melt_free(struct melt *melt)
{
	mesh_buffer_free(&melt->surface);
	mesh_buffer_free(&melt->before);
	list_free(&melt->glows);
	list_free(&melt->radii);
	list_free(&melt->colors);
	point_grid_free(&melt->grid);
}
