#include "stage/creature.h"

/* How thick the link above a bone is, at its two ends. */
struct girth {
	double start, end;
	int limbs;       /* how many pairs' worth of sizeable left or right limbs start under it */
	bool has_digits; /* of a top bone: fingers are named under it, and no other limbs */
	bool is_trunk;
};

static bool
is_limb(const struct bone *bones, size_t index)
{
	const struct bone *bone = &bones[index];

	return bone->is_linked && bone->side != SIDE_MIDDLE &&
	       bones[bone->parent].side == SIDE_MIDDLE &&
	       bone->length + bone->reach > 0.2 * bones[bone->top].reach;
}

/* A hand fans out into four or more chains, and has no pairs of limbs. */
static void
take_census(struct girth *girths, const struct skeleton *skeleton)
{
	const struct bone *bones = skeleton->bones.items;

	for (size_t i = skeleton->bones.count; i-- > 0;) {
		if (bones[i].is_linked)
			girths[bones[i].parent].limbs += girths[i].limbs + is_limb(bones, i);
		girths[bones[i].top].has_digits |=
			(bones[i].child_count >= 4 || bones[i].part == PART_FINGER) &&
			bones[i].reach > 0.3 * bones[bones[i].top].reach;
	}
}

/*
 * The cross-section grows with the length of bone that a link carries, as in Leonardo's rule for
 * trees. Fingers are far stouter than that, and hardly taper.
 */
static double
radius_carrying(double carried, const struct bone *top, bool is_hand)
{
	if (is_hand)
		return top->reach * (0.038 + 0.034 * fmin(carried / top->reach, 1.2));
	return fmin(0.029 * sqrt((carried + 0.05 * top->carried) * top->carried),
	            0.11 * top->reach);
}

static void
fit_link(struct girth *girths, const struct bone *bones, size_t index)
{
	const struct bone *bone = &bones[index], *top = &bones[bone->top];
	const struct girth *whole = &girths[bone->top], *above = &girths[bone->parent];
	const bool is_hand = whole->has_digits && whole->limbs == 0;
	struct girth *girth = &girths[index];

	girth->is_trunk = bone->side == SIDE_MIDDLE && girth->limbs > 0;
	if (girth->is_trunk) {
		girth->start = girth->end = 1.25 * radius_carrying(top->carried, top, false);
		return;
	}
	girth->start = radius_carrying(bone->carried + bone->length, top, is_hand);
	girth->end = radius_carrying(bone->carried, top, is_hand);
	if (above->is_trunk && bone->part != PART_TAIL)
		girth->start *= 1.35;
}

bool
creature_fit(struct creature *creature, const struct skeleton *skeleton, double marker_radius,
             struct error *err)
{
	const struct bone *bones = skeleton->bones.items;

	creature->girths = memory_new(skeleton->bones.count, sizeof *creature->girths, err);
	if (!creature->girths)
		return false;
	take_census(creature->girths, skeleton);
	for (size_t i = 0; i < skeleton->bones.count; i++) {
		if (bones[i].is_linked)
			fit_link(creature->girths, bones, i);
		else if (bones[i].reach == 0)
			creature->girths[i].end = marker_radius;
		else
			creature->girths[i].is_trunk = creature->girths[i].limbs > 0;
	}
	return true;
}

/* A skull at the joint, drawn out into a muzzle along the link that follows. */
static void
sketch_head(const struct skeleton *skeleton, int index, const struct affine *pose, sketch *pieces)
{
	const struct bone *bones = skeleton->bones.items, *top = &bones[bones[index].top];
	const int tip = bones[index].heir == NO_BONE ? index : bones[index].heir;
	const double radius = 0.85 * radius_carrying(top->carried, top, false);

	sketch_add(pieces, (struct piece){index, "head", SIDE_MIDDLE,
	                                  vec3_mix(pose[index].origin, pose[tip].origin, 0.15),
	                                  vec3_mix(pose[index].origin, pose[tip].origin, 0.9),
	                                  radius, 0.45 * radius, .wide = 1});
}

void
creature_sketch(const struct creature *creature, const struct skeleton *skeleton, int bone,
                const struct affine *pose, sketch *pieces)
{
	const struct bone *own = &skeleton->bones.items[bone];
	const struct girth *girth = &creature->girths[bone];
	const struct vec3 at = pose[bone].origin;

	if (!own->is_linked) {
		if (own->reach == 0)
			sketch_add(pieces, (struct piece){bone, "marker", own->side, at, at,
			                                  girth->end, girth->end, .wide = 1});
		return;
	}
	if (own->length > 0)
		sketch_add(pieces, (struct piece){own->parent, own->name, own->side,
		                                  pose[own->parent].origin, at, girth->start,
		                                  girth->end, .wide = 1});
	if (own->part == PART_HEAD && skeleton->bones.items[own->parent].part != PART_HEAD)
		sketch_head(skeleton, bone, pose, pieces);
}

void
creature_free(struct creature *creature)
{
	free(creature->girths);
	creature->girths = NULL;
}
