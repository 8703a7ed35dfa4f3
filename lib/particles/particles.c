/* The solver of particles: which emitters feed which swarms, and in what order all take turns. */
#include "particles/emitter.h"
#include "particles/flight.h"
#include "soft/solver.h"

#define PREROLL_SLICE (1.0 / 60)

struct emitters {
	LIST(struct emitter) all; /* as declared */
	LIST(struct emitter) old;
};

static struct swarm *
swarm_of(const struct troupe *troupe, const struct thing *thing)
{
	for (size_t i = 0; i < troupe->members.count; i++)
		if (troupe->members.items[i].thing == thing)
			return troupe->members.items[i].state;
	return NULL;
}

static bool
heed_member(struct member *member, struct setting *setting, struct error *err)
{
	struct swarm *swarm = member->state;

	if (!swarm) {
		swarm = member->state = memory_new(1, sizeof *swarm, err);
		if (!swarm)
			return false;
		swarm->thing = member->thing;
		swarm->preroll = thing_real(member->thing, KEY_PREROLL);
	}
	swarm->is_source = false;
	return swarm_heed(swarm, setting, err);
}

/*
 * Things keep their order, so one pass through the old list finds each emitter that is still there.
 */
static struct emitter
take_over(struct emitters *emitters, size_t *next, uint64_t id)
{
	for (; *next < emitters->old.count && emitters->old.items[*next].id <= id; ++*next) {
		struct emitter *old = &emitters->old.items[*next];

		if (old->id == id) {
			const struct emitter found = *old;

			old->source = (struct source){0};
			return found;
		}
	}
	return (struct emitter){.id = id};
}

static void
free_old(struct emitters *emitters)
{
	for (size_t i = 0; i < emitters->old.count; i++)
		emitter_free(&emitters->old.items[i]);
	list_free(&emitters->old);
}

static bool
heed_emitters(struct troupe *troupe, struct setting *setting, struct error *err)
{
	struct emitters *emitters = troupe->shared;
	size_t next = 0;

	*emitters = (struct emitters){
		.old = {emitters->all.items, emitters->all.count, emitters->all.capacity}};
	for (size_t i = 0; i < setting->scene->things.count && !error_failed(err); i++) {
		struct thing *node = setting->scene->things.items[i];
		struct swarm *swarm = node->kind == KIND_EMITTER
		                              ? swarm_of(troupe, thing_target(node, KEY_TO))
		                              : NULL;

		if (!swarm || !list_push(&emitters->all, take_over(emitters, &next, node->id), err))
			continue;
		struct swarm *parent = swarm_of(troupe, thing_target(node, KEY_FROM));

		if (parent && node->pose.visible)
			parent->is_source = true;
		emitter_heed(&emitters->all.items[emitters->all.count - 1], node, swarm, parent,
		             setting, err);
	}
	free_old(emitters);
	return !error_failed(err);
}

struct turn {
	const struct emitters *emitters;
	struct setting *setting;
	double seconds;
	bool is_still;
};

/* A swarm that emits into this one goes first. Around a loop, its last slice has to serve. */
static bool
take_turn(const struct turn *turn, struct swarm *swarm, struct error *err)
{
	const struct emitters *emitters = turn->emitters;

	if (!swarm || !swarm->is_due)
		return true;
	swarm->is_due = false;
	swarm->first_newborn = swarm->count;
	for (size_t i = 0; i < emitters->all.count; i++) {
		struct emitter *emitter = &emitters->all.items[i];

		if (emitter->swarm == swarm &&
		    !(take_turn(turn, emitter->parent, err) &&
		      emitter_run(emitter, turn->seconds, turn->is_still, turn->setting, err)))
			return false;
	}
	return turn->seconds == 0 ||
	       flight_run(swarm, turn->seconds, turn->is_still, turn->setting, err);
}

/* Of the swarms that have at least so long to pre-roll. */
static bool
take_turns(const struct troupe *troupe, const struct turn *turn, double preroll, struct error *err)
{
	for (size_t i = 0; i < troupe->members.count; i++) {
		struct swarm *swarm = troupe->members.items[i].state;

		swarm->is_due = swarm->preroll >= preroll;
	}
	for (size_t i = 0; i < troupe->members.count; i++)
		if (!take_turn(turn, troupe->members.items[i].state, err))
			return false;
	return true;
}

static bool
preroll(const struct troupe *troupe, struct setting *setting, struct error *err)
{
	const struct turn turn = {troupe->shared, setting, PREROLL_SLICE, true};
	double longest = 0;

	for (size_t i = 0; i < troupe->members.count; i++)
		longest = fmax(longest, ((struct swarm *)troupe->members.items[i].state)->preroll);
	for (long left = lround(longest / PREROLL_SLICE); left > 0; left--)
		if (!take_turns(troupe, &turn, ((double)left - 0.5) * PREROLL_SLICE, err))
			return false;
	for (size_t i = 0; i < troupe->members.count; i++)
		((struct swarm *)troupe->members.items[i].state)->preroll = 0;
	return true;
}

/* A burst that is due in this frame shows in it, so all is written here and not before. */
static bool
heed(struct troupe *troupe, struct setting *setting, struct error *err)
{
	if (!troupe->shared && !(troupe->shared = memory_new(1, sizeof(struct emitters), err)))
		return false;
	const struct turn now = {troupe->shared, setting, 0, true};

	for (size_t i = 0; i < troupe->members.count; i++)
		if (!heed_member(&troupe->members.items[i], setting, err))
			return false;
	if (!heed_emitters(troupe, setting, err) || !preroll(troupe, setting, err) ||
	    !take_turns(troupe, &now, 0, err))
		return false;
	for (size_t i = 0; i < troupe->members.count; i++)
		if (!swarm_publish(troupe->members.items[i].state, setting, err))
			return false;
	return true;
}

static bool
step(struct troupe *troupe, struct setting *setting, struct error *err)
{
	const struct turn turn = {troupe->shared, setting, setting->seconds, false};

	return take_turns(troupe, &turn, 0, err);
}

static void
free_state(void *swarm)
{
	if (swarm)
		swarm_free(swarm);
	free(swarm);
}

static void
free_shared(void *shared)
{
	struct emitters *emitters = shared;

	if (!emitters)
		return;
	for (size_t i = 0; i < emitters->all.count; i++)
		emitter_free(&emitters->all.items[i]);
	list_free(&emitters->all);
	free(emitters);
}

const struct solver particle_solver = {.kinds = {KIND_PARTICLES, KIND_PARTICLES},
                                       .heed = heed,
                                       .step = step,
                                       .publish = solver_idle,
                                       .free_state = free_state,
                                       .free_shared = free_shared};
