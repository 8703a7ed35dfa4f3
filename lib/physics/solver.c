#include "physics/solver.h"

#include "math/least.h"
#include "physics/impact.h"
#include "physics/meeting.h"

enum {
	MOST_SUBSTEPS = 4096,
	MOST_IMPACT_SWEEPS = 100,
	MOST_HEAVINESS = 64,
	HEAVINESS_BUDGET = 2000
};
enum { JOLT_BUDGET = 600, BOND_COST = 10 }; /* in pairs that are solved */
enum { CACHE_LINE = 64, MOST_FETCHED = 16 };

/* The ratio of two touching masses that the longest substep can hold apart. */
#define EASY_RATIO 3.0

/* Anything thinner, in metres, would sink too far for its size in the longest substep. */
#define THIN 0.01

struct step {
	struct world *world;
	const struct island *island;
	struct softness softness;
	double substep;
	bool has_bounce;
};

static struct body *
body_at(const struct step *step, size_t i)
{
	return &step->world->bodies
	                .items[step->world->islands.bodies.items[step->island->first_body + i]];
}

static struct pair *
pair_at(const struct step *step, size_t i)
{
	return &step->world->pairs
	                .items[step->world->islands.pairs.items[step->island->first_pair + i]];
}

static struct bond *
bond_at(const struct step *step, size_t i)
{
	return &step->world->bonds
	                .items[step->world->islands.bonds.items[step->island->first_bond + i]];
}

#define FOR_TOUCHES(touch, step)                                               \
	for (size_t pair_ = 0; pair_ < (step)->island->pair_count; pair_++)    \
		for (struct touch *touch = pair_at(step, pair_)->touches,      \
		                  *end_ = touch + pair_at(step, pair_)->count; \
		     touch < end_; touch++)

/* Returns the longest substep that the island can do with. */
static double
prepare(struct step *step)
{
	struct world *world = step->world;
	double lightest = INFINITY, heaviest = 0, thinnest = INFINITY, pace = LONGEST_SUBSTEP;

	for (size_t i = 0; i < step->island->body_count; i++) {
		struct body *body = body_at(step, i);

		body->state.shift = body->state.twirl = vec3(0, 0, 0);
		thinnest = lesser(body->thickness, thinnest);
		lightest = lesser(body->mass, lightest);
		heaviest = greater(body->mass, heaviest);
	}
	for (size_t i = 0; i < step->island->pair_count; i++) {
		const struct pair *pair = pair_at(step, i);

		for (int j = 0; j < pair->count; j++)
			touch_prepare(&pair->touches[j], &world->bodies.items[pair->bodies[0]],
			              &world->bodies.items[pair->bodies[1]]);
		step->has_bounce |= pair->touches->surface.bounce > 0;
	}
	const double affordable = fmax(
		HEAVINESS_BUDGET / (double)(step->island->body_count + step->island->pair_count),
		4);

	pace /= clamp(sqrt(heaviest / lightest / EASY_RATIO), 1, fmin(affordable, MOST_HEAVINESS));
	if (step->island->pair_count > 0)
		pace = fmin(pace, fmax(sqrt(thinnest / THIN), 0.1) * LONGEST_SUBSTEP);
	for (size_t i = 0; i < step->island->bond_count; i++) {
		bond_prepare(bond_at(step, i), world->bodies.items);
		pace = fmin(pace, bond_pace(bond_at(step, i)));
	}
	return pace / world->params.quality;
}

/* From the middle of the last substep to the middle of this one. Returns how long that is. */
static double
kick(const struct step *step, double time)
{
	double sum = 0;

	for (size_t i = 0; i < step->island->body_count; i++) {
		struct body *body = body_at(step, i);
		const double seconds = body->lag + step->substep / 2;

		body_kick(body, step->world->parts.items, &step->world->air, time, seconds);
		body->lag = step->substep / 2;
		sum += seconds;
	}
	return sum / (double)step->island->body_count;
}

static void
bounce(const struct step *step)
{
	bool any = step->has_bounce;

	for (int sweep = 0; sweep < MOST_IMPACT_SWEEPS && any; sweep++) {
		any = false;
		FOR_TOUCHES (touch, step)
			any |= touch->surface.bounce > 0 && impact_resolve(touch, step->substep);
	}
}

static void
drift(const struct step *step)
{
	for (size_t i = 0; i < step->island->body_count; i++)
		body_drift(body_at(step, i), step->substep);
	FOR_TOUCHES (touch, step)
		if (touch->a == &touch->stand_in || touch->b == &touch->stand_in)
			state_coast(&touch->stand_in, step->substep);
	for (size_t i = 0; i < step->island->bond_count; i++)
		for (struct bond_end *end = bond_at(step, i)->ends;
		     end < bond_at(step, i)->ends + 2; end++)
			if (end->state == &end->stand_in)
				state_coast(end->state, step->substep);
}

/*
 * A blow that was left to travel down a stack one substep at a time would come back as from a
 * spring. So after a jolt the island goes round again, as often as its size allows.
 */
static void
solve(const struct step *step, bool relaxes)
{
	const size_t most = 1 + JOLT_BUDGET / (1 + step->island->pair_count +
	                                       BOND_COST * step->island->bond_count);
	bool is_jolted = true;

	for (size_t round = 0; round < most && is_jolted; round++) {
		is_jolted = false;
		for (size_t i = 0; i < step->island->bond_count; i++)
			bond_solve(bond_at(step, i), &step->softness, !relaxes);
		FOR_TOUCHES (touch, step)
			is_jolted |= touch_solve(touch, &step->softness, relaxes);
	}
}

static void
substep(const struct step *step, double time)
{
	const double seconds = kick(step, time);

	bounce(step);
	for (size_t i = 0; i < step->island->bond_count; i++)
		bond_repeat(bond_at(step, i), seconds);
	FOR_TOUCHES (touch, step)
		touch_repeat(touch, seconds);
	solve(step, false);
	drift(step);
	for (size_t i = 0; i < step->island->bond_count; i++)
		bond_note_slip(bond_at(step, i), step->substep);
	solve(step, true);
}

void
island_step(struct world *world, const struct island *island, double seconds)
{
	struct step step = {.world = world, .island = island};
	const int count = (int)clamp(ceil(seconds / prepare(&step) - 1e-6), 1, MOST_SUBSTEPS);

	step.substep = seconds / count;
	step.softness = softness_of(step.substep);
	for (int i = 0; i < count; i++)
		substep(&step, world->time + i * step.substep);
	for (size_t i = 0; i < island->pair_count; i++)
		pair_finish(world, pair_at(&step, i), seconds);
}

static void
fetch(const void *start, size_t size)
{
	for (size_t at = 0; at < size; at += CACHE_LINE)
		__builtin_prefetch((const char *)start + at);
}

void
island_fetch(struct world *world, const struct island *island)
{
	const struct step step = {.world = world, .island = island};

	for (size_t i = 0; i < island->body_count && i < MOST_FETCHED; i++)
		fetch(body_at(&step, i), sizeof(struct body));
	for (size_t i = 0; i < island->pair_count && i < MOST_FETCHED; i++)
		fetch(pair_at(&step, i)->touches, offsetof(struct touch, stand_in));
}
