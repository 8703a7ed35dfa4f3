/* What holds do to their knots, and those to the bodies that hold them. */
#include "cloth/holds.h"

static void
carry_across(struct piece *piece, const struct affine *leap)
{
	for (size_t i = 0; i < piece->weave.knots.count; i++) {
		const struct vec3 place = bead_vector(piece->places[i]),
				  velocity = bead_vector(piece->velocities[i]);

		bead_move(&piece->places[i], vec3_sub(affine_vector(leap, place), place), 1);
		bead_move(&piece->velocities[i], vec3_sub(affine_vector(leap, velocity), velocity),
		          1);
	}
	piece->origin = affine_point(leap, piece->origin);
}

void
holds_begin(struct piece *piece, const struct setting *setting)
{
	struct affine back;

	for (size_t i = 0; i < piece->holds.count; i++) {
		struct hold *hold = &piece->holds.items[i];
		const bool gives = setting_anchor_body(setting, hold->anchor) != NO_BODY;

		piece->is_tethered &= gives == hold->gives;
		hold->gives = gives;
	}
	if (setting->scene->cut && piece->holds.count > 0 &&
	    affine_invert(&piece->held_at, &back)) {
		const struct affine pose =
			setting_anchor_pose(setting, piece->holds.items->anchor, 0);
		const struct affine leap = affine_mul(&pose, &back);

		carry_across(piece, &leap);
	}
}

static void
find_places(struct piece *piece, const struct setting *setting, double share, bool is_end)
{
	const double of_frame = setting->from + (setting->to - setting->from) * share;
	size_t anchor = NO_ANCHOR;
	struct affine pose = AFFINE_IDENTITY;

	for (size_t i = 0; i < piece->holds.count; i++) {
		struct hold *hold = &piece->holds.items[i];

		if (hold->anchor != anchor)
			pose = setting_anchor_pose(setting, anchor = hold->anchor, share);
		const struct vec3 place =
			affine_point(&pose, vec3_mix(hold->was, hold->local, of_frame));

		*(is_end ? &hold->to : &hold->from) = place;
	}
}

static struct vec3
departure_of(const struct hold *hold, const struct setting *setting, double share)
{
	return surroundings_departure(&setting->surroundings,
	                              setting_anchor_body(setting, hold->anchor), hold->grip,
	                              share);
}

void
holds_aim(struct piece *piece, const struct setting *setting, double from, double to)
{
	find_places(piece, setting, from, false);
	find_places(piece, setting, to, true);
	for (size_t i = 0; i < piece->holds.count; i++) {
		struct hold *hold = &piece->holds.items[i];

		hold->grip = hold->from;
		hold->from = vec3_sub(hold->from, departure_of(hold, setting, from));
		hold->to = vec3_sub(hold->to, departure_of(hold, setting, to));
	}
}

void
holds_lead(struct piece *piece, struct instant instant)
{
	for (size_t i = 0; i < piece->holds.count; i++) {
		const struct hold *hold = &piece->holds.items[i];

		if (!hold->gives)
			piece_put(piece, hold->knot,
			          vec3_mix(hold->from, hold->to, instant.of_round));
	}
}

static struct vec3
place_of(const struct hold *hold, const struct setting *setting, struct instant instant)
{
	return vec3_add(vec3_mix(hold->from, hold->to, instant.of_round),
	                departure_of(hold, setting, instant.of_slice));
}

static double
give_of(const struct hold *hold, const struct setting *setting, struct vec3 direction)
{
	return surroundings_give(&setting->surroundings, setting_anchor_body(setting, hold->anchor),
	                         hold->grip, direction);
}

/* A tug is a mass times a distance: an impulse at the step's start, times the step. */
static void
tug(const struct hold *hold, struct setting *setting, struct vec3 amount, double step,
    struct instant instant)
{
	surroundings_push_at(&setting->surroundings, setting_anchor_body(setting, hold->anchor),
	                     hold->grip, vec3_scale(amount, 1 / step),
	                     instant.of_slice - step / setting->seconds);
}

/*
 * Light threads could not hold a heavy body in one pass, so it is also held straight by the next
 * hold.
 */
static void
pull_stay(const struct piece *piece, const struct stay *stay, struct setting *setting,
          struct instant instant)
{
	const struct hold *a = &piece->holds.items[stay->holds[0]],
			  *b = &piece->holds.items[stay->holds[1]];

	if (setting_anchor_body(setting, a->anchor) == setting_anchor_body(setting, b->anchor))
		return;
	const struct vec3 apart =
		vec3_sub(place_of(b, setting, instant), place_of(a, setting, instant));
	const struct vec3 along = vec3_unit(apart, vec3(0, 1, 0));
	const double excess = vec3_length(apart) - stay->reach;
	const double give = give_of(a, setting, along) + give_of(b, setting, along);

	if (excess <= 0 || give <= 0)
		return;
	tug(a, setting, vec3_scale(along, excess / give), piece->step, instant);
	tug(b, setting, vec3_scale(along, -excess / give), piece->step, instant);
}

void
holds_pull(struct piece *piece, struct setting *setting, struct instant instant)
{
	for (size_t i = 0; i < piece->stays.count; i++)
		pull_stay(piece, &piece->stays.items[i], setting, instant);
	for (size_t i = 0; i < piece->holds.count; i++) {
		const struct hold *hold = &piece->holds.items[i];
		struct bead *knot = &piece->places[hold->knot];

		if (!hold->gives)
			continue;
		const struct vec3 gap =
			vec3_sub(place_of(hold, setting, instant), piece_place(piece, hold->knot));
		const double mass = 1 / (knot->lightness +
		                         give_of(hold, setting, vec3_unit(gap, vec3(0, 1, 0))));

		bead_move(knot, gap, mass * knot->lightness);
		tug(hold, setting, vec3_scale(gap, -mass), piece->step, instant);
	}
}
