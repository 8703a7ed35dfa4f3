/* From the records to the holds. */
#include "cloth/holds.h"

#include "math/order.h"

struct reading {
	struct piece *piece;
	const struct thing *thing;
	struct setting *setting;
	LIST(struct hold) fresh;
};

static int
by_knot(const void *first, const void *second)
{
	const struct hold *a = first, *b = second;

	return ORDER(a->knot, b->knot);
}

static int
by_knot_and_holder(const void *first, const void *second)
{
	const struct hold *a = first, *b = second;

	return order_then(ORDER(a->knot, b->knot), ORDER(a->anchor, b->anchor));
}

/* One that goes on keeps its place; a new one takes the knot where it is. */
static bool
add_hold(struct reading *reading, const struct thing *holder, size_t anchor, uint32_t knot,
         const float *place, struct error *err)
{
	const struct piece *piece = reading->piece;
	struct hold hold = {holder->id, knot, .anchor = anchor};
	const struct hold *old = piece->holds.count > 0
	                                 ? bsearch(&hold, piece->holds.items, piece->holds.count,
	                                           sizeof hold, by_knot)
	                                 : NULL;
	struct affine inward;

	if (old && old->holder == holder->id)
		hold.was = old->local;
	else if (affine_invert(&reading->setting->anchors.items[anchor].from, &inward))
		hold.was = affine_point(&inward, piece_place(piece, knot));
	hold.gives = old && old->gives;
	hold.local = place ? vec3_load_floats(place) : hold.was;
	return list_push(&reading->fresh, hold, err);
}

static bool
add_listed(struct reading *reading, const struct thing *holder, size_t anchor, enum key key,
           struct error *err)
{
	const struct array *indices = thing_array(holder, key);
	const struct weave *weave = &reading->piece->weave;
	const float *places = thing_reals(holder, KEY_PLACES);

	for (size_t i = 0; i < indices->count; i++) {
		if (indices->indices[i] >= weave->welds.count)
			return error_at(err, holder->where,
			                "%s \"%.60s\": %s names vertex %u, but \"%.60s\" has only "
			                "%zu, counted from 0",
			                schema_kinds[holder->kind].name, holder->name,
			                schema_key(holder->kind, key)->name, indices->indices[i],
			                reading->thing->name, weave->welds.count);
		if (!add_hold(reading, holder, anchor, weave->welds.items[indices->indices[i]],
		              places ? places + 3 * i : NULL, err))
			return false;
	}
	return true;
}

/* Those within its radius, or with none the nearest. */
static bool
add_near(struct reading *reading, const struct thing *pin, size_t anchor, struct error *err)
{
	const struct piece *piece = reading->piece;
	const struct affine pose = reading->setting->anchors.items[anchor].from;
	const double radius = thing_real_or(pin, KEY_RADIUS, -1) * vec3_length(pose.x);
	const size_t before = reading->fresh.count;
	double least = INFINITY;
	uint32_t nearest = 0;

	for (uint32_t i = 0; i < piece->weave.knots.count; i++) {
		const double distance = vec3_distance(piece_place(piece, i), pose.origin);

		nearest = distance < least ? i : nearest;
		least = fmin(distance, least);
		if (distance <= radius && !add_hold(reading, pin, anchor, i, NULL, err))
			return false;
	}
	if (!thing_find(pin, KEY_RADIUS))
		return add_hold(reading, pin, anchor, nearest, NULL, err);
	return reading->fresh.count > before ||
	       setting_refuse(reading->setting, pin, err,
	                      "it holds nothing, for the nearest vertex of \"%.60s\" is %.3g away; "
	                      "give it a larger radius",
	                      reading->thing->name, least / fmax(vec3_length(pose.x), 1e-300));
}

static bool
add_pin(struct reading *reading, struct thing *pin, struct error *err)
{
	const struct piece *piece = reading->piece;
	const struct value *radius = thing_find(pin, KEY_RADIUS);
	const size_t anchor = setting_anchor(reading->setting, pin, err),
		     before = reading->fresh.count;

	if (anchor == NO_ANCHOR)
		return false;
	if (thing_find(pin, KEY_INDICES))
		return add_listed(reading, pin, anchor, KEY_INDICES, err);
	for (size_t i = 0; i < piece->holds.count && !(radius && radius->stamp > piece->heeded);
	     i++)
		if (piece->holds.items[i].holder == pin->id &&
		    !add_hold(reading, pin, anchor, piece->holds.items[i].knot, NULL, err))
			return false;
	return reading->fresh.count > before || add_near(reading, pin, anchor, err);
}

/* Where several hold one knot, the last has it. */
static void
take_over(struct piece *piece, struct reading *reading)
{
	struct hold *holds = reading->fresh.items;
	size_t count = 0;

	if (reading->fresh.count > 0)
		qsort(holds, reading->fresh.count, sizeof *holds, by_knot_and_holder);
	for (size_t i = 0; i < reading->fresh.count; i++)
		if (i + 1 == reading->fresh.count || holds[i + 1].knot != holds[i].knot)
			holds[count++] = holds[i];
	piece->is_tethered &= count == piece->holds.count;
	for (size_t i = 0; i < count && piece->is_tethered; i++)
		piece->is_tethered = holds[i].knot == piece->holds.items[i].knot &&
		                     holds[i].holder == piece->holds.items[i].holder;
	list_free(&piece->holds);
	piece->holds.items = holds;
	piece->holds.count = count;
	piece->holds.capacity = reading->fresh.capacity;
	if (count > 0)
		piece->held_at = reading->setting->anchors.items[holds->anchor].from;
}

bool
holds_heed(struct piece *piece, struct thing *thing, struct setting *setting, bool *have_moved,
           struct error *err)
{
	const struct scene *scene = setting->scene;
	struct reading reading = {piece, thing, .setting = setting};
	const size_t anchor = setting_anchor(setting, thing, err);
	bool is_read = anchor != NO_ANCHOR && add_listed(&reading, thing, anchor, KEY_PIN, err);

	*have_moved = thing->pose.stamp > piece->heeded;
	for (size_t i = 0; i < scene->things.count && is_read; i++) {
		struct thing *pin = scene->things.items[i];

		if (pin->kind != KIND_PIN || thing_target(pin, KEY_TO) != thing)
			continue;
		*have_moved |= pin->pose.stamp > piece->heeded;
		is_read = !thing_int(pin, KEY_VISIBLE) || add_pin(&reading, pin, err);
	}
	take_over(piece, &reading);
	return is_read;
}

void
holds_seize(struct piece *piece, const struct setting *setting)
{
	for (size_t i = 0; i < piece->holds.count; i++) {
		struct hold *hold = &piece->holds.items[i];

		hold->was = hold->local;
		piece_put(piece, hold->knot,
		          affine_point(&setting->anchors.items[hold->anchor].from, hold->local));
	}
}
