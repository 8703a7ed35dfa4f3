#include "network/grains.h"

#include "base/parallel.h"
#include "math/mat3.h"

/* How far a point may stray from where its neighbours were found. */
#define STRAY 0.3f

/* A thread is started for each step, which only pays for so many blocks. */
enum { BLOCKS_A_TASK = 256 };

struct grains *
grains_create(size_t count, struct error *err)
{
	struct grains *grains = memory_new(1, sizeof *grains, err);

	if (!grains)
		return NULL;
	grains->count = count;
	grains->block_count = (count + GRAIN_BLOCK - 1) / GRAIN_BLOCK;
	const size_t room = grains->block_count * GRAIN_BLOCK;

	grains->places = memory_new(room, sizeof(struct grain), err);
	grains->velocities = memory_new(room, sizeof(struct grain), err);
	grains->listed = memory_new(room, sizeof(struct grain), err);
	for (int axis = 0; axis < 3; axis++)
		grains->forces[axis] = memory_new(room, sizeof(float), err);
	grains->pressures = memory_new(room, sizeof(float), err);
	grains->crowdings = memory_new(room, sizeof(float), err);
	grains->pieces = memory_new(room, sizeof *grains->pieces, err);
	grains->sums = memory_new(room, sizeof *grains->sums, err);
	if (!error_failed(err))
		return grains;
	grains_destroy(grains);
	return NULL;
}

/*
 * The factors turn stresses into the forces of pairs in a close packing. The limits keep its
 * highest mode, at some eight times the stiffness and the damping of a pair, within what a step can
 * bear.
 */
void
grains_tune(struct grains *grains, const struct stuff *stuff, double seconds)
{
	const bool is_loose = stuff->type == MATTER_AGGLOMERATE;
	const double speed = stuff->spacing / seconds, stress = stuff->density * speed * speed;
	const double stiffness = clamp(stuff->stiffness / stress, 1e-12, is_loose ? 0.15 : 0.2);
	const double damping = 2.5 * stuff->viscosity / (stress * seconds);

	grains->spacing = stuff->spacing;
	grains->seconds = seconds;
	grains->damping = stuff->damping;
	grains->law = (struct grain_law){
		.type = stuff->type,
		.stiffness = (float)stiffness,
		.damping = (float)fmin(damping, is_loose ? 0.12 : 0.05),
		.yield = (float)fmin(0.43 * stuff->yield / (stress * stiffness), 0.25),
		.cohesion = (float)fmin(stuff->cohesion / stress, 0.1 * stiffness),
		.friction = (float)stuff->friction,
		.bulk = (float)(0.1 * stiffness),
	};
}

double
grains_sound(const struct grains *grains)
{
	return sqrt((double)grains->law.stiffness) * grains->spacing / grains->seconds;
}

static void
store(struct grain *grain, struct vec3 v)
{
	grain->x = (float)v.x;
	grain->y = (float)v.y;
	grain->z = (float)v.z;
}

/* Returns whether any has strayed. */
static bool
load(struct grains *grains, const struct mote *motes)
{
	const double fineness = 1 / grains->spacing, slowness = grains->seconds * fineness;
	const struct vec3 origin = grains->origin;
	struct vec3 sum = {0};
	bool any = false;

	for (size_t i = 0; i < grains->count; i++) {
		struct grain *place = &grains->places[i];
		const struct grain *listed = &grains->listed[i];

		store(place, vec3_scale(vec3_sub(motes[i].place, origin), fineness));
		store(&grains->velocities[i], vec3_scale(motes[i].velocity, slowness));
		sum = vec3_add(sum, motes[i].velocity);
		const float x = place->x - listed->x, y = place->y - listed->y,
			    z = place->z - listed->z;

		any |= x * x + y * y + z * z > STRAY * STRAY;
	}
	grains->origin = vec3_step(origin, sum, grains->seconds / (double)grains->count);
	return any;
}

/* The grid and the floats are at their best about the middle of the points. */
static bool
relist(struct grains *grains, const struct mote *motes, struct error *err)
{
	struct vec3 sum = {0};

	for (size_t i = 0; i < grains->count; i++)
		sum = vec3_add(sum, motes[i].place);
	grains->origin = vec3_scale(sum, 1 / (double)grains->count);
	load(grains, motes);
	return grains_find_neighbours(grains, err);
}

struct pass {
	struct grains *grains;
	void (*run)(struct grains *grains, size_t first, size_t end);
	size_t task_count;
};

static void
run_task(void *context, size_t index, int worker)
{
	const struct pass *pass = context;
	const size_t count = pass->grains->block_count;

	(void)worker;
	pass->run(pass->grains, count * index / pass->task_count,
	          count * (index + 1) / pass->task_count);
}

bool
grains_kick(struct grains *grains, struct mote *motes, int threads, struct error *err)
{
	const double speed = grains->spacing / grains->seconds;
	const size_t tasks = 1 + grains->block_count / BLOCKS_A_TASK;

	if ((!grains->is_begun || load(grains, motes)) && !relist(grains, motes, err))
		return false;
	if (grains->law.type != MATTER_AGGLOMERATE) {
		parallel_for(threads, tasks, run_task,
		             &(struct pass){grains, SIMD_PICK(grains_press), tasks});
		for (size_t i = 0; i < grains->count; i++)
			grains->places[i].more = grains->pressures[i];
	}
	parallel_for(threads, tasks, run_task,
	             &(struct pass){grains, SIMD_PICK(grains_pull), tasks});
	grains->is_begun = true;
	for (size_t i = 0; i < grains->count; i++)
		motes[i].velocity = vec3_step(
			motes[i].velocity,
			vec3(grains->forces[0][i], grains->forces[1][i], grains->forces[2][i]),
			speed);
	return true;
}

static void
sum_motion(struct grains *grains, const struct mote *motes)
{
	for (size_t i = 0; i < grains->count; i++) {
		struct piece *piece = &grains->sums[grains->pieces[i]];

		if (grains->pieces[i] == i)
			*piece = (struct piece){0};
		piece->count++;
		piece->centre = vec3_mix(piece->centre, motes[i].place, 1 / piece->count);
		piece->velocity = vec3_mix(piece->velocity, motes[i].velocity, 1 / piece->count);
	}
	for (size_t i = 0; i < grains->count; i++) {
		struct piece *piece = &grains->sums[grains->pieces[i]];
		const struct vec3 a = vec3_sub(motes[i].place, piece->centre);

		piece->spin = vec3_add(piece->spin, vec3_cross(a, motes[i].velocity));
		piece->squares = vec3_add(piece->squares, vec3_mul(a, a));
		piece->products = vec3_add(piece->products, vec3(a.y * a.z, a.z * a.x, a.x * a.y));
	}
}

/* From its angular momentum. A trace of inertia is added, for points that are all in a line. */
static struct vec3
spin_of(const struct piece *piece, double spacing)
{
	const struct vec3 s = piece->squares, p = piece->products;
	const double trace = 1e-6 * spacing * spacing;
	const struct mat3 inertia = {{{s.y + s.z + trace, -p.z, -p.y},
	                              {-p.z, s.z + s.x + trace, -p.x},
	                              {-p.y, -p.x, s.x + s.y + trace}}};

	return mat3_apply(mat3_inverse(inertia), piece->spin);
}

/* As in Müller, Heidelberger, Hennix and Ratcliff 2007. */
void
grains_calm(struct grains *grains, struct mote *motes, double seconds)
{
	const double share = -expm1(-grains->damping * seconds);

	if (share == 0 || !grains->is_begun)
		return;
	sum_motion(grains, motes);
	for (size_t i = 0; i < grains->count; i++) {
		struct piece *piece = &grains->sums[grains->pieces[i]];

		if (grains->pieces[i] == i)
			piece->spin = spin_of(piece, grains->spacing);
		const struct vec3 rigid =
			vec3_add(piece->velocity,
		                 vec3_cross(piece->spin, vec3_sub(motes[i].place, piece->centre)));

		motes[i].velocity = vec3_mix(motes[i].velocity, rigid, share);
	}
}

void
grains_destroy(struct grains *grains)
{
	if (!grains)
		return;
	free(grains->places);
	free(grains->velocities);
	free(grains->listed);
	for (int axis = 0; axis < 3; axis++)
		free(grains->forces[axis]);
	free(grains->pressures);
	free(grains->crowdings);
	free(grains->pieces);
	free(grains->sums);
	list_free(&grains->near.rows);
	list_free(&grains->near.slips);
	list_free(&grains->near.starts);
	list_free(&grains->spare.rows);
	list_free(&grains->spare.slips);
	list_free(&grains->spare.starts);
	point_grid_free(&grains->grid);
	free(grains);
}
