/* Finds the blocks of the lattice that balls reach, has each one cut, and joins the pieces. */
#include "geom/metaballs.h"

#include <stdatomic.h>
#include <string.h>

#include "base/parallel.h"
#include "geom/metaballs_block.h"

enum { STEPS_A_RADIUS = 2, MOST_BLOCKS = 1 << 22, MOST_VISITS = 1 << 27, BLOCKS_A_TASK = 16 };

#define FARTHEST (1e8 * STEPS_A_RADIUS)

/* Centres are rounded to this part of a step, so that every block finds the very same offsets. */
#define GRAIN 0x1p-12

struct block {
	int32_t at[3];
	uint32_t first_ball, ball_count;
	uint32_t worker, first_edge, edge_count, first_corner, corner_count; /* in its cuttings */
	uint32_t vertex_base, corner_base;                                   /* in the mesh */
};

struct worker {
	struct block_field field;
	struct cuttings cuttings;
	uint32_t vertex_of[BLOCK_EDGES];
	struct error err;
};

struct lattice {
	const struct metaballs *balls;
	double step;
	LIST(struct block) blocks;
	uint32_t *slots, mask; /* a hash table of blocks, counted from 1 */
	LIST(uint32_t) visits; /* the blocks that each ball reaches, and then a 0 */
	uint32_t *visitors;    /* the balls that reach each block */
	struct cube_cases cases;
	struct worker *workers;
	int worker_count;
	atomic_size_t vertex_count;
	struct mesh_buffer *mesh;
};

/* In steps of the lattice. */
struct ball {
	double at[3], radius;
};

static bool
refuse_size(struct error *err)
{
	return error_set(err,
	                 "its metaballs are too many or too scattered for a mesh of %d vertices, "
	                 "which is the limit; use fewer, or draw spheres",
	                 METABALLS_MOST_VERTICES);
}

static struct ball
ball_at(const struct lattice *lattice, size_t index)
{
	const struct metaballs *balls = lattice->balls;
	struct ball ball = {.radius = balls->radii ? balls->radii[index] / lattice->step
	                                           : STEPS_A_RADIUS};

	for (size_t axis = 0; axis < 3; axis++)
		ball.at[axis] =
			rint(balls->centres[3 * index + axis] / (lattice->step * GRAIN)) * GRAIN;
	return ball;
}

static uint32_t *
slot_of(const struct lattice *lattice, const int32_t at[3])
{
	const uint64_t hash = (uint64_t)at[0] * 0x9e3779b97f4a7c15u +
	                      (uint64_t)at[1] * 0xc2b2ae3d27d4eb4fu +
	                      (uint64_t)at[2] * 0xd1b54a32d192ed03u;

	for (uint32_t i = (uint32_t)(hash >> 40);; i++) {
		uint32_t *slot = &lattice->slots[i & lattice->mask];

		if (!*slot || !memcmp(lattice->blocks.items[*slot - 1].at, at, 3 * sizeof *at))
			return slot;
	}
}

static bool
grow_table(struct lattice *lattice, struct error *err)
{
	if (lattice->blocks.count >= MOST_BLOCKS)
		return refuse_size(err);
	free(lattice->slots);
	lattice->mask = 2 * lattice->mask + 1;
	lattice->slots = memory_new((size_t)lattice->mask + 1, sizeof *lattice->slots, err);
	for (uint32_t i = 0; lattice->slots && i < lattice->blocks.count; i++)
		*slot_of(lattice, lattice->blocks.items[i].at) = i + 1;
	return lattice->slots != NULL;
}

static bool
visit_block(struct lattice *lattice, int32_t x, int32_t y, int32_t z, struct error *err)
{
	const struct block fresh = {.at = {x, y, z}};

	if (lattice->visits.count >= MOST_VISITS)
		return refuse_size(err);
	if (2 * lattice->blocks.count >= lattice->mask && !grow_table(lattice, err))
		return false;
	uint32_t *slot = slot_of(lattice, fresh.at);

	if (!*slot) {
		if (!list_push(&lattice->blocks, fresh, err))
			return false;
		*slot = (uint32_t)lattice->blocks.count;
	}
	lattice->blocks.items[*slot - 1].ball_count++;
	return list_push(&lattice->visits, *slot, err);
}

static bool
visit_blocks(struct lattice *lattice, struct ball ball, struct error *err)
{
	int32_t low[3], high[3];

	if (ball.radius > METABALLS_MOST_GROWTH * STEPS_A_RADIUS)
		return error_set(err, "one of its metaballs has over %d times the usual radius",
		                 METABALLS_MOST_GROWTH);
	for (int axis = 0; axis < 3; axis++) {
		if (!(ball.radius > GRAIN && fabs(ball.at[axis]) < FARTHEST))
			return true;
		low[axis] =
			(int32_t)floor((ball.at[axis] - BALL_REACH * ball.radius) / BLOCK_CELLS);
		high[axis] =
			(int32_t)floor((ball.at[axis] + BALL_REACH * ball.radius) / BLOCK_CELLS);
	}
	for (int32_t z = low[2]; z <= high[2]; z++)
		for (int32_t y = low[1]; y <= high[1]; y++)
			for (int32_t x = low[0]; x <= high[0]; x++)
				if (!visit_block(lattice, x, y, z, err))
					return false;
	return true;
}

/* Each block gets its balls in their given order, so shared samples are summed alike. */
static bool
sort_balls(struct lattice *lattice, struct error *err)
{
	for (size_t i = 0; i < lattice->balls->count; i++)
		if (!visit_blocks(lattice, ball_at(lattice, i), err) ||
		    !list_push(&lattice->visits, 0, err))
			return false;
	uint32_t total = 0, ball = 0;

	for (size_t i = 0; i < lattice->blocks.count; i++) {
		struct block *block = &lattice->blocks.items[i];

		block->first_ball = total;
		total += block->ball_count;
		block->ball_count = 0;
	}
	lattice->visitors = memory_new(total, sizeof *lattice->visitors, err);
	for (size_t i = 0; lattice->visitors && i < lattice->visits.count; i++)
		if (lattice->visits.items[i]) {
			struct block *block = &lattice->blocks.items[lattice->visits.items[i] - 1];

			lattice->visitors[block->first_ball + block->ball_count++] = ball;
		} else {
			ball++;
		}
	return lattice->visitors != NULL;
}

/* Returns a bound on the sum of their weights anywhere in the block. */
static double
gather_balls(const struct lattice *lattice, const struct block *block, struct block_field *field)
{
	double most = 0;

	field->balls.count = 0;
	for (uint32_t i = 0; i < block->ball_count; i++) {
		struct ball ball = ball_at(lattice, lattice->visitors[block->first_ball + i]);
		const double falloff = 1 / (BALL_REACH * ball.radius * BALL_REACH * ball.radius);
		double near = 1;

		for (int axis = 0; axis < 3; axis++) {
			ball.at[axis] -= (double)block->at[axis] * BLOCK_CELLS;
			const double gap = ball.at[axis] - clamp(ball.at[axis], 0, BLOCK_CELLS);

			near -= gap * gap * falloff;
		}
		if (near <= 0)
			continue;
		most += near * near * near;
		field->balls.items[field->balls.count++] =
			(struct block_ball){(float)ball.at[0], (float)ball.at[1], (float)ball.at[2],
		                            (float)ball.radius, (float)falloff};
	}
	return most;
}

static void
cut_block(struct lattice *lattice, struct block *block, int index)
{
	struct worker *worker = &lattice->workers[index];
	struct cuttings *cuttings = &worker->cuttings;

	block->worker = (uint32_t)index;
	block->first_edge = (uint32_t)cuttings->edges.count;
	block->first_corner = (uint32_t)cuttings->corners.count;
	if (lattice->vertex_count > METABALLS_MOST_VERTICES ||
	    !list_reserve(&worker->field.balls, block->ball_count, &worker->err) ||
	    gather_balls(lattice, block, &worker->field) < 0.99 * LEAST_WEIGHT ||
	    !metaballs_cut(cuttings, &worker->field, &lattice->cases, &worker->err))
		return;
	block->edge_count = (uint32_t)cuttings->edges.count - block->first_edge;
	block->corner_count = (uint32_t)cuttings->corners.count - block->first_corner;
	lattice->vertex_count += block->edge_count;
}

/* The vertex on an edge that lies in a block's far faces, and so belongs to one of the next. */
static uint32_t
borrowed_vertex(const struct lattice *lattice, const struct block *block, int edge)
{
	int start[3];
	int32_t at[3];

	block_edge_start(edge, start);
	for (int axis = 0; axis < 3; axis++) {
		at[axis] = block->at[axis] + start[axis] / BLOCK_CELLS;
		start[axis] %= BLOCK_CELLS;
	}
	const struct block *owner = &lattice->blocks.items[*slot_of(lattice, at) - 1];
	const uint16_t *edges = lattice->workers[owner->worker].cuttings.edges.items;
	const uint16_t wanted = block_edge(start[0], start[1], start[2], edge % 3);
	uint32_t found = 0;

	for (uint32_t left = owner->edge_count; left > 1; left -= left / 2)
		found += edges[owner->first_edge + found + left / 2] <= wanted ? left / 2 : 0;
	return owner->vertex_base + found;
}

static void
join_block(struct lattice *lattice, struct block *block, int index)
{
	const struct cuttings *cuttings = &lattice->workers[block->worker].cuttings;
	uint32_t *vertex_of = lattice->workers[index].vertex_of;
	struct mesh_buffer *mesh = lattice->mesh;

	for (uint32_t i = 0; i < block->corner_count; i++)
		vertex_of[cuttings->corners.items[block->first_corner + i]] = UINT32_MAX;
	for (uint32_t i = 0; i < block->edge_count; i++) {
		const struct block_vertex *vertex =
			&cuttings->vertices.items[block->first_edge + i];
		const size_t to = 3 * (size_t)(block->vertex_base + i);

		vertex_of[cuttings->edges.items[block->first_edge + i]] = block->vertex_base + i;
		memcpy(mesh->normals.items + to, vertex->normal, sizeof vertex->normal);
		for (size_t axis = 0; axis < 3; axis++)
			mesh->vertices.items[to + axis] =
				(float)(((double)block->at[axis] * BLOCK_CELLS +
			                 vertex->place[axis]) *
			                lattice->step);
	}
	for (uint32_t i = 0; i < block->corner_count; i++) {
		const uint16_t edge = cuttings->corners.items[block->first_corner + i];

		if (vertex_of[edge] == UINT32_MAX)
			vertex_of[edge] = borrowed_vertex(lattice, block, edge);
		mesh->faces.items[block->corner_base + i] = vertex_of[edge];
	}
}

struct pass {
	struct lattice *lattice;
	void (*work)(struct lattice *lattice, struct block *block, int worker);
};

static void
work_on_blocks(void *context, size_t task, int worker)
{
	const struct pass *pass = context;
	struct lattice *lattice = pass->lattice;

	for (size_t i = task * BLOCKS_A_TASK;
	     i < (task + 1) * BLOCKS_A_TASK && i < lattice->blocks.count; i++)
		pass->work(lattice, &lattice->blocks.items[i], worker);
}

static void
run_pass(struct pass pass)
{
	parallel_for(pass.lattice->worker_count,
	             (pass.lattice->blocks.count + BLOCKS_A_TASK - 1) / BLOCKS_A_TASK,
	             work_on_blocks, &pass);
}

static bool
cut_blocks(struct lattice *lattice, struct error *err)
{
	const int threads = lattice->balls->threads > 1 ? lattice->balls->threads : 1;

	lattice->workers = memory_new((size_t)threads, sizeof *lattice->workers, err);
	if (!lattice->workers)
		return false;
	lattice->worker_count = threads;
	metaballs_list_cases(&lattice->cases);
	run_pass((struct pass){lattice, cut_block});
	for (int i = 0; i < threads; i++)
		if (error_failed(&lattice->workers[i].err))
			return error_set(err, "%s", lattice->workers[i].err.message);
	return lattice->vertex_count <= METABALLS_MOST_VERTICES || refuse_size(err);
}

static bool
join_blocks(struct lattice *lattice, struct error *err)
{
	struct mesh_buffer *mesh = lattice->mesh;
	size_t vertices = 0, corners = 0;

	for (size_t i = 0; i < lattice->blocks.count; i++) {
		struct block *block = &lattice->blocks.items[i];

		block->vertex_base = (uint32_t)vertices;
		block->corner_base = (uint32_t)corners;
		vertices += block->edge_count;
		corners += block->corner_count;
	}
	if (!list_reserve(&mesh->vertices, 3 * vertices + 1, err) ||
	    !list_reserve(&mesh->normals, 3 * vertices + 1, err) ||
	    !list_reserve(&mesh->faces, corners, err))
		return false;
	mesh->vertices.count = mesh->normals.count = 3 * vertices;
	mesh->vertices.items[3 * vertices] = mesh->normals.items[3 * vertices] = 0;
	mesh->faces.count = corners;
	run_pass((struct pass){lattice, join_block});
	return true;
}

static void
free_lattice(struct lattice *lattice)
{
	for (int i = 0; i < lattice->worker_count; i++) {
		struct worker *worker = &lattice->workers[i];

		list_free(&worker->field.balls);
		list_free(&worker->cuttings.edges);
		list_free(&worker->cuttings.vertices);
		list_free(&worker->cuttings.corners);
	}
	free(lattice->workers);
	free(lattice->visitors);
	free(lattice->slots);
	list_free(&lattice->visits);
	list_free(&lattice->blocks);
}

bool
metaballs_mesh(struct mesh_buffer *buffer, const struct metaballs *balls, struct error *err)
{
	struct lattice lattice = {
		.balls = balls, .step = balls->radius / STEPS_A_RADIUS, .mesh = buffer};

	mesh_buffer_clear(buffer);
	const bool ok = (!(balls->radius > 0) || sort_balls(&lattice, err)) &&
	                cut_blocks(&lattice, err) && join_blocks(&lattice, err);

	free_lattice(&lattice);
	return ok;
}
