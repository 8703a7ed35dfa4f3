/* The solver of cloth and ropes. */
#include "base/sets.h"
#include "cloth/holds.h"
#include "cloth/steps.h"
#include "soft/solver.h"

/* A piece in this slice. */
struct player {
	struct piece *piece;
	struct bounds reach;
};

struct scratch {
	LIST(struct player) players;
	LIST(uint32_t) firsts; /* for each, the first of those that it may meet */
	LIST(struct piece *) company;
	struct folds folds;
};

static bool
has_changed(const struct thing *thing, const enum key *keys, size_t count, uint64_t since)
{
	for (size_t i = 0; i < count; i++)
		if (thing_find(thing, keys[i]) && thing_find(thing, keys[i])->stamp > since)
			return true;
	return false;
}

static bool
must_be_cut(const struct piece *piece, const struct thing *thing)
{
	static const enum key keys[] = {KEY_SIZE,   KEY_GRID,   KEY_FROM,
	                                KEY_POINTS, KEY_LENGTH, KEY_LINKS};

	return !piece->places || has_changed(thing, keys, COUNT_OF(keys), piece->cut_at);
}

static void
read_stuff(struct piece *piece, const struct thing *thing)
{
	static const enum key keys[] = {KEY_FABRIC,  KEY_TYPE,      KEY_DENSITY,
	                                KEY_STRETCH, KEY_SHEAR,     KEY_BEND,
	                                KEY_LIMIT,   KEY_THICKNESS, KEY_RADIUS};

	piece->stuff = stuff_read(thing, piece->scale);
	if (piece->heeded > 0 && !has_changed(thing, keys, COUNT_OF(keys), piece->heeded))
		return;
	piece->is_tethered = false;
	folds_measure(piece);
}

/* A slack rope has no other way to lie. */
static bool
wants_drape(const struct piece *piece, const struct thing *thing)
{
	return piece->holds.count > 0 &&
	       thing_real_or(thing, KEY_DRAPE,
	                     thing->kind == KIND_ROPE && thing_find(thing, KEY_LENGTH) &&
	                             piece->holds.count > 1) != 0;
}

static bool
is_displaced(const struct piece *piece)
{
	for (size_t i = 0; i < piece->holds.count; i++)
		if (vec3_distance(piece->holds.items[i].was, piece->holds.items[i].local) > 0)
			return true;
	return false;
}

static bool
take_shape(struct piece *piece, struct thing *thing, struct setting *setting, struct error *err)
{
	const bool drapes = wants_drape(piece, thing);
	const bool settles =
		is_displaced(piece) || (thing->kind == KIND_ROPE && thing_find(thing, KEY_LENGTH) &&
	                                thing_find(thing, KEY_POINTS));

	holds_seize(piece, setting);
	if (!drapes && !settles)
		return true;
	return (drapes ? piece_drape(piece, setting, err) : steps_settle(piece, setting, err)) &&
	       piece_publish(piece, thing, setting, err);
}

/* Its vertices are those of the old cut, unless they came with the new one. */
static bool
cut_again(struct piece *piece, struct thing *thing, struct setting *setting, struct error *err)
{
	const bool was_cut = piece->places != NULL;

	piece_free(piece);
	return (!was_cut || scene_set_reals(setting->scene, thing, KEY_VERTICES, NULL, 0, err)) &&
	       piece_cut(piece, thing, setting, err);
}

static bool
heed_piece(struct piece *piece, struct thing *thing, struct setting *setting, struct error *err)
{
	const bool is_new = must_be_cut(piece, thing),
		   is_still = !thing_int(thing, KEY_DYNAMIC) || !thing->pose.visible;
	bool have_moved;

	if (is_new ? !cut_again(piece, thing, setting, err)
	           : piece->is_still && !piece_lay(piece, thing, setting, err))
		return false;
	read_stuff(piece, thing);
	if (!holds_heed(piece, thing, setting, &have_moved, err))
		return false;
	piece->heeded = setting->scene->tick;
	piece->is_still = is_still;
	if (is_new)
		return thing_reals(thing, KEY_VERTICES) || take_shape(piece, thing, setting, err);
	return !(is_still && have_moved && wants_drape(piece, thing)) ||
	       take_shape(piece, thing, setting, err);
}

static bool
heed(struct troupe *troupe, struct setting *setting, struct error *err)
{
	if (!troupe->shared && !(troupe->shared = memory_new(1, sizeof(struct scratch), err)))
		return false;
	for (size_t i = 0; i < troupe->members.count; i++) {
		struct member *member = &troupe->members.items[i];

		if (!member->state && !(member->state = memory_new(1, sizeof(struct piece), err)))
			return false;
		if (!heed_piece(member->state, member->thing, setting, err))
			return false;
	}
	return true;
}

static bool
form_companies(struct scratch *scratch, const struct troupe *troupe, const struct setting *setting,
               struct error *err)
{
	if (!list_reserve(&scratch->firsts, troupe->members.count, err))
		return false;
	sets_begin(scratch->firsts.items, troupe->members.count);
	scratch->players.count = 0;
	for (size_t i = 0; i < troupe->members.count; i++) {
		struct piece *piece = troupe->members.items[i].state;
		const size_t place = scratch->players.count;

		if (piece->is_still)
			continue;
		if (setting->from == 0)
			holds_begin(piece, setting);
		const struct player player = {piece, steps_reach(piece, setting->seconds)};

		if (!list_push(&scratch->players, player, err))
			return false;
		struct player *players = scratch->players.items;

		for (size_t k = 0; k < place && piece->stuff.meets_itself; k++)
			if (players[k].piece->stuff.meets_itself &&
			    bounds_touch(players[k].reach, player.reach))
				sets_join(scratch->firsts.items, (uint32_t)k, (uint32_t)place);
	}
	sets_settle(scratch->firsts.items, scratch->players.count);
	return true;
}

static bool
step(struct troupe *troupe, struct setting *setting, struct error *err)
{
	struct scratch *scratch = troupe->shared;

	if (!form_companies(scratch, troupe, setting, err))
		return false;
	const struct player *players = scratch->players.items;

	for (size_t first = 0; first < scratch->players.count; first++) {
		if (scratch->firsts.items[first] != first)
			continue;
		scratch->company.count = 0;
		for (size_t i = first; i < scratch->players.count; i++)
			if (scratch->firsts.items[i] == first &&
			    !list_push(&scratch->company, players[i].piece, err))
				return false;
		if (!steps_take(scratch->company.items, scratch->company.count, &scratch->folds,
		                setting, err))
			return false;
	}
	return true;
}

static bool
publish(struct troupe *troupe, struct setting *setting, struct error *err)
{
	for (size_t i = 0; i < troupe->members.count; i++) {
		const struct member *member = &troupe->members.items[i];
		const struct piece *piece = member->state;

		if (!piece->is_still && !member->thing->dropped &&
		    !piece_publish(piece, member->thing, setting, err))
			return false;
	}
	return true;
}

static void
free_state(void *state)
{
	if (state)
		piece_free(state);
	free(state);
}

static void
free_shared(void *shared)
{
	struct scratch *scratch = shared;

	if (!scratch)
		return;
	list_free(&scratch->players);
	list_free(&scratch->firsts);
	list_free(&scratch->company);
	folds_free(&scratch->folds);
	free(scratch);
}

const struct solver cloth_solver = {
	{KIND_CLOTH, KIND_ROPE}, heed, step, publish, free_state, free_shared};
