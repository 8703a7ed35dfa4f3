#include "anim/creature.h"

enum build { BUILD_LIMB, BUILD_TRUNK, BUILD_NECK, BUILD_SKULL };

/* The link above a bone. */
struct girth {
	enum build build;
	double load;       /* the length of bone under the bone, of which fingers count little */
	double start, end; /* its radii */
	int limbs;         /* how many sizeable left or right limbs start under the bone */
	bool has_digits, has_head; /* of a top bone: whether its tree has them, or names one */
	bool is_head;
};

static bool
is_limb(const struct bone *bones, size_t index)
{
	const struct bone *bone = &bones[index];

	return bone->is_linked && bone->side != SIDE_MIDDLE &&
	       bones[bone->parent].side == SIDE_MIDDLE &&
	       bone->length + bone->reach > 0.2 * bones[bone->top].reach;
}

static void
take_census(struct girth *girths, const struct skeleton *skeleton)
{
	const struct bone *bones = skeleton->bones.items;

	for (size_t i = skeleton->bones.count; i-- > 0;) {
		struct girth *whole = &girths[bones[i].top];

		if (bones[i].is_linked)
			girths[bones[i].parent].limbs += girths[i].limbs + is_limb(bones, i);
		if (bones[i].is_linked)
			girths[bones[i].parent].load +=
				(girths[i].load + bones[i].length) *
				(bones[bones[i].parent].part == PART_HAND ? 0.2 : 1);
		whole->has_head |= bones[i].part == PART_HEAD;
		whole->has_digits |= (bones[i].child_count >= 4 || bones[i].part == PART_FINGER) &&
		                     bones[i].reach > 0.3 * bones[bones[i].top].reach;
	}
}

/* With no names to go by, the neck is what goes on from the last pair of several. */
static enum build
build_of(const struct girth *girths, const struct bone *bones, size_t index)
{
	const struct bone *bone = &bones[index];
	const struct girth *whole = &girths[bone->top], *above = &girths[bone->parent];

	if (bone->side != SIDE_MIDDLE || bone->part == PART_TAIL)
		return BUILD_LIMB;
	if (girths[index].limbs > 0)
		return BUILD_TRUNK;
	if (above->is_head || above->build == BUILD_SKULL)
		return BUILD_SKULL;
	if (above->build == BUILD_NECK || bone->part == PART_NECK || bone->part == PART_HEAD ||
	    (above->build == BUILD_TRUNK && above->limbs == 2 && whole->limbs > 2))
		return BUILD_NECK;
	return BUILD_LIMB;
}

/*
 * The cross-section grows with the length of bone that a link carries, as in Leonardo's rule for
 * trees.
 */
static double
radius_carrying(double load, double whole_load, const struct bone *top)
{
	const double scale =
		fmin(whole_load, 4 * top->reach); /* or many legs would each be stouter */

	return fmin(0.029 * sqrt((load + 0.05 * scale) * scale), 0.11 * top->reach);
}

/* Fingers are far stouter than that, and hardly taper. */
static double
radius_of_finger(double carried, const struct bone *top)
{
	return top->reach * (0.04 + 0.03 * fmin(carried / top->reach, 1.2));
}

static void
fit_link(struct girth *girths, const struct bone *bones, size_t index)
{
	const struct bone *bone = &bones[index], *top = &bones[bone->top];
	const struct girth *whole = &girths[bone->top], *above = &girths[bone->parent];
	const bool is_hand = whole->has_digits && whole->limbs == 0;
	const double stoutest = radius_carrying(whole->load, whole->load, top);
	struct girth *girth = &girths[index];

	girth->build = build_of(girths, bones, index);
	girth->start = is_hand ? radius_of_finger(bone->carried + bone->length, top)
	                       : radius_carrying(girth->load + bone->length, whole->load, top);
	girth->end = is_hand ? radius_of_finger(bone->carried, top)
	                     : radius_carrying(girth->load, whole->load, top);
	if (!is_hand && (bone->part == PART_FINGER || bone->part == PART_THUMB)) {
		girth->start = girth->end = 0.1 * stoutest;
		return;
	}
	if (girth->build == BUILD_TRUNK) {
		girth->start = girth->end = stoutest;
	} else if (girth->build == BUILD_NECK) {
		girth->start = above->build == BUILD_NECK ? above->end : 0.85 * stoutest;
		girth->end = (girth->start + 0.4 * stoutest) / 2;
		girth->is_head = whole->has_head
		                         ? bone->part == PART_HEAD
		                         : bone->heir != NO_BONE && bones[bone->heir].reach == 0;
	} else if (is_hand && bones[bone->parent].child_count > 1) {
		girth->start *= 1.6; /* so that the bones of the palm run together */
		girth->end *= 1.15;
	} else if (above->build == BUILD_LIMB && bones[bone->parent].child_count == 1 &&
	           above->end > 0) {
		girth->start = above->end;
	} else if (above->build == BUILD_TRUNK && bone->side != SIDE_MIDDLE) {
		girth->end *= 1.35; /* a haunch */
	}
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
		else if (creature->girths[i].limbs > 0)
			creature->girths[i].build = BUILD_TRUNK;
	}
	return true;
}

/* A skull at the joint, drawn out into a muzzle along the link that follows. */
static void
sketch_head(const struct creature *creature, const struct skeleton *skeleton, int index,
            const struct affine *pose, sketch *pieces)
{
	const struct bone *bones = skeleton->bones.items, *top = &bones[bones[index].top];
	const int tip = bones[index].heir == NO_BONE ? index : bones[index].heir;
	const double load = creature->girths[bones[index].top].load;
	const double radius = 0.68 * radius_carrying(load, load, top);

	sketch_add(pieces, (struct piece){index, "head", SIDE_MIDDLE,
	                                  vec3_mix(pose[index].origin, pose[tip].origin, 0.15),
	                                  pose[tip].origin, radius, 0.45 * radius, .wide = 1});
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
	if (girth->is_head)
		sketch_head(creature, skeleton, bone, pose, pieces);
}

void
creature_free(struct creature *creature)
{
	free(creature->girths);
	creature->girths = NULL;
}
