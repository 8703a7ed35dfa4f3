#include "ik/chain.h"

#include <assert.h>
#include <string.h>

#include "math/order.h"

/* Teams that carry each other would otherwise wait for ever. */
enum { MOST_TURNS = 32 };

#define refuse(chain, err, format, ...)                                                     \
	error_at(err, (chain)->goal->where, "goal \"%.60s\": " format, (chain)->goal->name, \
	         __VA_ARGS__)

bool
goal_turns(const struct thing *goal)
{
	return !thing_find(goal, KEY_AIM) &&
	       (thing_find(goal, KEY_QUAT) || thing_find(goal, KEY_ROT));
}

/* The highest joint above a node, or else the node. */
static struct thing *
top_joint(struct thing *node)
{
	struct thing *top = node;

	for (; node; node = node->parent)
		if (node->kind == KIND_JOINT)
			top = node;
	return top;
}

/* The joints from a node up to another, which is left out. */
static bool
add_joints(struct chains *chains, const struct chain *chain, struct thing *node,
           const struct thing *stop, struct error *err)
{
	const bool end_turns =
		chain->is_rerooted || goal_turns(chain->goal) || thing_find(chain->goal, KEY_AIM);

	for (; node != stop; node = node->parent) {
		const int type = node->kind == KIND_JOINT ? thing_int(node, KEY_TYPE) : JOINT_FIXED;
		const bool turn_matters = node != chain->end || end_turns;

		if (thing_target(node, KEY_FOLLOW) && node != chain->top)
			return refuse(chain, err,
			              "\"%.60s\" follows another node, so no joint can move it",
			              node->name);
		if (turn_matters &&
		    (thing_target(node, KEY_WATCH) || thing_real_or(node, KEY_UPRIGHT, 0) != 0))
			return refuse(chain, err,
			              "\"%.60s\" has watch or upright, so no joint can turn it; "
			              "use a goal with aim instead",
			              node->name);
		if (type != JOINT_FIXED && (turn_matters || type == JOINT_SLIDER) &&
		    !list_push(&chains->joints, node, err))
			return false;
	}
	return true;
}

/* Up from the base and up from the end, to where the two meet. */
static bool
add_rerooted(struct chains *chains, struct chain *chain, struct error *err)
{
	struct thing *fork = chain->base;

	assert(fork);
	while (fork && !thing_is_within(chain->end, fork))
		fork = fork->parent;
	if (!fork)
		return refuse(chain, err,
		              "its end \"%.60s\" and its base \"%.60s\" are not in one skeleton",
		              chain->end->name, chain->base->name);
	chain->top = top_joint(fork);
	return add_joints(chains, chain, chain->end, fork, err) &&
	       add_joints(chains, chain, chain->base, fork, err);
}

static bool
add_rooted(struct chains *chains, struct chain *chain, struct error *err)
{
	chain->top = chain->base = chain->base ? chain->base : top_joint(chain->end);
	if (!thing_is_within(chain->end, chain->base))
		return refuse(chain, err,
		              "its end \"%.60s\" is not below its base \"%.60s\"; reroot=1 would "
		              "plant the base",
		              chain->end->name, chain->base->name);
	const struct thing *leader = thing_target(chain->base, KEY_MIMIC);

	if (leader && thing_is_within(chain->base, leader) && !thing_int(chain->goal, KEY_FREE))
		return refuse(chain, err, "its base only mimics \"%.60s\"; make that the base",
		              leader->name);
	return add_joints(chains, chain, chain->end, chain->base->parent, err);
}

/* One that is above the end is either in the chain already, or above its base and so not to move.
 */
static bool
add_leaders(struct chains *chains, struct chain *chain, struct error *err)
{
	for (size_t i = 0; i < chain->count; i++) {
		struct thing *leader =
			thing_target(chains->joints.items[chain->first + i], KEY_MIMIC);

		if (leader && !thing_is_within(chain->end, leader) &&
		    !list_push(&chains->joints, leader, err))
			return false;
	}
	chain->leader_count = chains->joints.count - chain->first - chain->count;
	return true;
}

void
chains_clear(struct chains *chains)
{
	chains->list.count = chains->joints.count = 0;
}

bool
chains_add(struct chains *chains, const struct thing *goal, struct error *err)
{
	struct chain chain = {.goal = goal,
	                      .end = thing_target(goal, KEY_END),
	                      .base = thing_target(goal, KEY_BASE),
	                      .is_rerooted = thing_int(goal, KEY_REROOT),
	                      .first = chains->joints.count,
	                      .weight = thing_real(goal, KEY_WEIGHT),
	                      .team = chains->list.count};

	assert(chain.end);
	chain.is_free = thing_int(goal, KEY_FREE) && !chain.is_rerooted;
	if (!(chain.is_rerooted ? add_rerooted : add_rooted)(chains, &chain, err))
		return false;
	chain.count = chains->joints.count - chain.first;
	if (chain.count == 0 && !chain.is_free)
		return refuse(&chain, err, "there is no joint that can move its end \"%.60s\"",
		              chain.end->name);
	return add_leaders(chains, &chain, err) && list_push(&chains->list, chain, err);
}

/* The first chain of a team stands for it. */
static struct chain *
captain_of(const struct chains *chains, size_t chain)
{
	while (chains->list.items[chain].team != chain)
		chain = chains->list.items[chain].team;
	return &chains->list.items[chain];
}

static void
claim(struct chains *chains, size_t chain, const struct thing *node)
{
	size_t *owner = &chains->owners.items[node->index];

	if (*owner > 0) {
		struct chain *a = captain_of(chains, chain), *b = captain_of(chains, *owner - 1);

		a->team = b->team = a->team < b->team ? a->team : b->team;
	}
	*owner = chain + 1;
}

static void
claim_all(struct chains *chains, size_t which)
{
	const struct chain *chain = &chains->list.items[which];

	for (size_t i = 0; i < chain->count + chain->leader_count; i++)
		claim(chains, which, chains->joints.items[chain->first + i]);
	if (chain->is_free || chain->is_rerooted)
		claim(chains, which, chain->top);
}

/* Puts a team after those that move this node. True if that is a change. */
static bool
wait_for(const struct chains *chains, struct chain *captain, const struct thing *node)
{
	const int before = captain->turn;

	while (node) {
		const struct thing *leader = thing_target(node, KEY_MIMIC);
		const size_t owner = chains->owners.items[(leader ? leader : node)->index];
		const struct chain *other = owner > 0 ? captain_of(chains, owner - 1) : captain;
		const struct thing *followed = thing_target(node, KEY_FOLLOW);

		if (other != captain && other->turn >= captain->turn)
			captain->turn = other->turn + 1;
		node = followed ? followed : node->parent;
	}
	return captain->turn != before;
}

/* Whether a chain moves this node's origin by the node's own position. To turn it does not. */
static bool
is_shifted(const struct chains *chains, const struct thing *node)
{
	const size_t owner = chains->owners.items[node->index];
	const struct chain *chain = owner > 0 ? &chains->list.items[owner - 1] : NULL;

	return chain && chain->top == node && (chain->is_free || chain->is_rerooted);
}

static void
take_turns(struct chains *chains)
{
	bool has_changed = true;

	for (int round = 0; round < MOST_TURNS && has_changed; round++) {
		has_changed = false;
		for (size_t i = 0; i < chains->list.count; i++) {
			const struct chain *chain = &chains->list.items[i];
			struct chain *captain = captain_of(chains, i);

			has_changed |= wait_for(
				chains, captain,
				is_shifted(chains, chain->end) ? chain->end : chain->end->parent);
			has_changed |= wait_for(chains, captain, chain->goal);
			has_changed |=
				wait_for(chains, captain, thing_target(chain->goal, KEY_POLE));
		}
	}
	for (size_t i = 0; i < chains->list.count; i++) {
		const struct chain *captain = captain_of(chains, i);

		chains->list.items[i].team = captain->team;
		chains->list.items[i].turn = captain->turn;
	}
}

static int
compare_chains(const void *first, const void *second)
{
	const struct chain *a = first, *b = second;
	const bool a_is_firm = a->weight == 1, b_is_firm = b->weight == 1;

	if (a->turn != b->turn)
		return a->turn - b->turn;
	if (a->team != b->team)
		return a->team < b->team ? -1 : 1;
	if (a_is_firm != b_is_firm)
		return a_is_firm ? -1 : 1;
	return ORDER(a->goal->id, b->goal->id);
}

bool
chains_are_rivals(const struct chain *a, const struct chain *b)
{
	return a != b && a->end == b->end &&
	       !thing_find(a->goal, KEY_AIM) == !thing_find(b->goal, KEY_AIM) &&
	       fmin(thing_real(a->goal, KEY_WEIGHT), thing_real(b->goal, KEY_WEIGHT)) < 1;
}

/* So that a cross-fade holds its end at full weight throughout. Teams must be together in the list.
 */
static void
pool_weights(struct chains *chains)
{
	struct chain *const end = chains->list.items + chains->list.count;

	for (struct chain *chain = chains->list.items; chain < end; chain++) {
		for (struct chain *other = chain + 1; other < end && other->team == chain->team;
		     other++)
			if (chains_are_rivals(chain, other)) {
				chain->weight += thing_real(other->goal, KEY_WEIGHT);
				other->weight += thing_real(chain->goal, KEY_WEIGHT);
			}
		chain->weight = chain->weight > 1 - 1e-6 ? 1 : chain->weight;
	}
}

bool
chains_arrange(struct chains *chains, const struct scene *scene, struct error *err)
{
	if (chains->list.count < 2)
		return true;
	if (!list_reserve(&chains->owners, scene->things.count, err))
		return false;
	memset(chains->owners.items, 0, scene->things.count * sizeof *chains->owners.items);
	for (size_t i = 0; i < chains->list.count; i++)
		claim_all(chains, i);
	take_turns(chains);
	qsort(chains->list.items, chains->list.count, sizeof *chains->list.items, compare_chains);
	pool_weights(chains);
	qsort(chains->list.items, chains->list.count, sizeof *chains->list.items, compare_chains);
	return true;
}

void
chains_free(struct chains *chains)
{
	list_free(&chains->list);
	list_free(&chains->joints);
	list_free(&chains->owners);
}
