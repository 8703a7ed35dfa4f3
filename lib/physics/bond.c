/* All the rows of a joint are solved at once, since a long lever couples them too tightly to take
 * in turn. */
#include "physics/bond.h"

#include "math/dense.h"
#include "physics/bond_rows.h"

/* In metres or radians a second. */
#define FASTEST_MENDING 4.0

/* In metres or radians. A motor that is stalled does not store up more than this. */
#define MOST_BEHIND 0.1

/* Keeps rows that say the same thing from making the system singular. */
#define SLACK 1e-9

/* The longest substep for a joint, and the most radians of a spring's cycle in one. */
#define JOINT_PACE (1.0 / 960)
#define SPRING_PACE 0.1

void
bond_prepare(struct bond *bond, struct body *bodies)
{
	for (struct bond_end *end = bond->ends; end < bond->ends + 2; end++) {
		struct body *body = &bodies[end->body];

		if (!body->is_dynamic)
			end->stand_in = body->state;
		end->state = body->is_dynamic ? &body->state : &end->stand_in;
	}
}

static void
push(const struct bond *bond, const struct row *row, double impulse)
{
	state_push(bond->ends[0].state, row->linear, row->moments[0], -impulse);
	state_push(bond->ends[1].state, row->linear, row->moments[1], impulse);
}

/* The speed along a row from a unit impulse along it. */
static double
give_along(const struct bond *bond, const struct row *row)
{
	const struct motion_state *a = bond->ends[0].state, *b = bond->ends[1].state;

	return (a->lightness + b->lightness) * vec3_dot(row->linear, row->linear) +
	       vec3_dot(row->moments[0], mat3_apply(a->agility, row->moments[0])) +
	       vec3_dot(row->moments[1], mat3_apply(b->agility, row->moments[1]));
}

/* The damper acts on the mean of the speeds before and after, which the pace keeps from
 * overshooting. */
static void
pull_spring(const struct bond *bond, const struct row *row, double seconds)
{
	const double give = give_along(bond, row), damping = bond->damping * seconds;
	const double stretch = -bond->stiffness * (row->error - bond->min) * seconds;
	const double lead = fmax(0.5, 1 - 1 / fmax(damping * give, 1));

	push(bond, row, (stretch - damping * row_speed(bond, row)) / (1 + lead * damping * give));
}

void
bond_repeat(struct bond *bond, double seconds)
{
	struct row rows[ROW_COUNT];
	const int count = bond_list_rows(bond, rows);

	if (bond->type == BOND_SPRING) {
		pull_spring(bond, rows, seconds);
		return;
	}
	for (int i = 0; i < count; i++) {
		bond->impulses[rows[i].slot] *= bond->seconds > 0 ? seconds / bond->seconds : 0;
		push(bond, &rows[i], bond->impulses[rows[i].slot]);
	}
	bond->seconds = seconds;
}

/* How readily the bodies give way along a row, if they turn about the joint and not their own
 * centres. */
static double
lightness_along(const struct bond *bond, const struct row *row)
{
	double sum = 0;

	for (const struct bond_end *end = bond->ends; end < bond->ends + 2; end++) {
		const double lightness = end->state->lightness;

		if (lightness > 0)
			sum += vec3_dot(row->linear, row->linear) > 0
			               ? lightness
			               : 1 / (vec3_dot(end->arm, end->arm) / lightness +
			                      3 / mat3_trace(end->state->agility));
	}
	return sum;
}

/* Aiming at where the anchors will have curved to, as SHAKE does, keeps a pendulum's energy. */
static double
wanted_speed(const struct bond *bond, const struct row *row, const struct softness *softness,
             bool mends)
{
	const double curving = mends ? row->curving / softness->inverse_step / 2 : 0;

	if (row->role == ROW_DRIVES)
		return row->speed +
		       (mends && row->slot == ROW_MOTOR ? bond->behind * softness->rate : 0);
	if (row->role == ROW_LIMITS && row->error > 0)
		return -row->error * softness->inverse_step - curving;
	if (!mends)
		return 0;
	return clamp(-row->error * softness->rate, -FASTEST_MENDING, FASTEST_MENDING) - curving -
	       softness->give * lightness_along(bond, row) * bond->impulses[row->slot];
}

/* A bond's rows, with what is wanted of each and how each moves the others. */
struct system {
	struct row rows[ROW_COUNT];
	double wanted[ROW_COUNT];
	double couplings[ROW_COUNT][ROW_COUNT]; /* the upper triangle */
	int count;
};

static void
couple(const struct bond *bond, struct system *system)
{
	const struct motion_state *a = bond->ends[0].state, *b = bond->ends[1].state;

	for (int i = 0; i < system->count; i++) {
		const struct row *row = &system->rows[i];
		const struct vec3 shift = vec3_scale(row->linear, a->lightness + b->lightness);
		const struct vec3 spins[] = {mat3_apply(a->agility, row->moments[0]),
		                             mat3_apply(b->agility, row->moments[1])};

		for (int j = i; j < system->count; j++)
			system->couplings[i][j] = vec3_dot(shift, system->rows[j].linear) +
			                          vec3_dot(spins[0], system->rows[j].moments[0]) +
			                          vec3_dot(spins[1], system->rows[j].moments[1]);
		system->couplings[i][i] *= 1 + SLACK;
	}
}

/* Solves for the chosen rows, and returns the place of the one that goes furthest out of bounds, or
 * -1. */
static int
solve_rows(const struct bond *bond, const struct system *system, const int *chosen, int count,
           double *impulses)
{
	double matrix[ROW_COUNT * ROW_COUNT], worst = 0;
	const double most = bond->torque * bond->seconds;
	int bound = -1;

	for (int i = 0; i < count; i++) {
		for (int j = i; j < count; j++)
			matrix[i * count + j] = system->couplings[chosen[i]][chosen[j]];
		impulses[i] = system->wanted[chosen[i]] - row_speed(bond, &system->rows[chosen[i]]);
	}
	dense_solve(matrix, impulses, count);
	for (int i = 0; i < count; i++) {
		const struct row *row = &system->rows[chosen[i]];
		const double sum = bond->impulses[row->slot] + impulses[i];
		const double legal = row->role == ROW_DRIVES              ? clamp(sum, -most, most)
		                     : row->role == ROW_LIMITS && sum < 0 ? 0
		                                                          : sum;

		impulses[i] += legal - sum;
		bound = fabs(legal - sum) > worst ? i : bound;
		worst = fabs(legal - sum) > worst ? fabs(legal - sum) : worst;
	}
	return bound;
}

static void
add_impulse(struct bond *bond, const struct row *row, double impulse)
{
	bond->impulses[row->slot] += impulse;
	push(bond, row, impulse);
}

/* Solves all rows but those of one role. A row that meets its bound stays there, and leaves the
 * rest to the others. */
static void
solve_without(struct bond *bond, const struct system *system, enum row_role role)
{
	double impulses[ROW_COUNT];
	int chosen[ROW_COUNT], count = 0, bound;

	for (int i = 0; i < system->count; i++)
		if (system->rows[i].role != role)
			chosen[count++] = i;
	while ((bound = solve_rows(bond, system, chosen, count, impulses)) >= 0) {
		add_impulse(bond, &system->rows[chosen[bound]], impulses[bound]);
		for (count--; bound < count; bound++)
			chosen[bound] = chosen[bound + 1];
	}
	for (int i = 0; i < count; i++)
		add_impulse(bond, &system->rows[chosen[i]], impulses[i]);
}

/* A motor and a limit may act about one axis, so they take turns, and the limit has the last word.
 */
void
bond_solve(struct bond *bond, const struct softness *softness, bool mends)
{
	struct system system;
	const int listed = bond->type == BOND_SPRING ? 0 : bond_list_rows(bond, system.rows);
	bool has_limit = false;

	system.count = 0;
	for (const struct row *row = system.rows; row < system.rows + listed; row++) {
		if (row->role == ROW_LIMITS && bond->impulses[row->slot] == 0 &&
		    row->error > 1e-3 + 4 * fabs(row_speed(bond, row)) / softness->inverse_step)
			continue;
		has_limit |= row->role == ROW_LIMITS;
		system.wanted[system.count] = wanted_speed(bond, row, softness, mends);
		system.rows[system.count++] = *row;
	}
	couple(bond, &system);
	if (bond->torque > 0 || !has_limit)
		solve_without(bond, &system, ROW_LIMITS);
	if (has_limit)
		solve_without(bond, &system, ROW_DRIVES);
}

void
bond_note_slip(struct bond *bond, double substep)
{
	struct row rows[ROW_COUNT];

	for (int i = 0, count = isinf(bond->torque) ? bond_list_rows(bond, rows) : 0; i < count;
	     i++)
		if (rows[i].slot == ROW_MOTOR)
			bond->behind =
				clamp(bond->behind +
			                      (rows[i].speed - row_speed(bond, &rows[i])) * substep,
			              -MOST_BEHIND, MOST_BEHIND);
}

double
bond_pace(const struct bond *bond)
{
	double give = 0;

	if (bond->type != BOND_SPRING)
		return JOINT_PACE;
	for (const struct bond_end *end = bond->ends; end < bond->ends + 2; end++)
		give += end->state->lightness +
		        mat3_trace(end->state->agility) * vec3_dot(end->arm, end->arm);
	return SPRING_PACE / sqrt(bond->stiffness * give);
}
