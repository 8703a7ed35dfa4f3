#include "simulation/cast.h"

#include "math/order.h"

static int
compare_entries(const void *first, const void *second)
{
	const struct entry *a = first, *b = second;

	return ORDER(a->identity, b->identity);
}

static void
sort_roll(roll *entries)
{
	if (entries->count > 0)
		qsort(entries->items, entries->count, sizeof *entries->items, compare_entries);
}

bool
cast_index(struct cast *cast, struct error *err)
{
	for (size_t i = 0; i < cast->bodies.count; i++)
		if (!list_push(&cast->body_roll,
		               ((struct entry){cast->bodies.items[i].identity, i}), err))
			return false;
	for (size_t i = 0; i < cast->parts.count; i++)
		if (!list_push(&cast->part_roll, ((struct entry){cast->parts.items[i].identity, i}),
		               err))
			return false;
	for (size_t i = 0; i < cast->bonds.count; i++)
		if (!list_push(&cast->bond_roll, ((struct entry){cast->bonds.items[i].id, i}), err))
			return false;
	sort_roll(&cast->body_roll);
	sort_roll(&cast->part_roll);
	sort_roll(&cast->bond_roll);
	return true;
}

size_t
roll_find(const roll *entries, uint64_t identity)
{
	const struct entry key = {.identity = identity};
	const struct entry *found =
		entries->count > 0
			? bsearch(&key, entries->items, entries->count, sizeof key, compare_entries)
			: NULL;

	return found ? found->place : SIZE_MAX;
}

void
cast_free(struct cast *cast)
{
	list_free(&cast->bodies);
	list_free(&cast->parts);
	list_free(&cast->bonds);
	list_free(&cast->body_roll);
	list_free(&cast->part_roll);
	list_free(&cast->bond_roll);
}
