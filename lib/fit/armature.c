#include "fit/armature.h"

/* The radians by which joints are usually turned from their rest. */
static const double usual_swing = 0.6, usual_twist = 0.3;
static const double limb_swing = 1.5, limb_twist = 0.5; /* of a hip or a shoulder */
static const double hinge_bend = 2, hinge_play = 0.08;
static const double saddle_twist = 1e-4;

/* As a share of the size: a bone shorter than this has no direction. */
#define NO_BONE_LENGTH 1e-4

bool
armature_add(struct armature *armature, int parent, int point, struct error *err)
{
	const struct strut strut = {.parent = parent,
	                            .point = point,
	                            .named_after = point,
	                            .type = JOINT_BALL,
	                            .roams = parent == NO_STRUT,
	                            .rest = QUAT_IDENTITY};

	return list_push(&armature->struts, strut, err);
}

static int
sort_under(const struct armature *armature, int parent, struct strut *sorted, int count)
{
	const int above = count - 1;

	for (int i = 0; i < (int)armature->struts.count; i++) {
		if (armature->struts.items[i].parent != parent)
			continue;
		const int own = count;
		sorted[own] = armature->struts.items[i];
		sorted[own].parent = above;
		sorted[own].end = count = sort_under(armature, i, sorted, own + 1);
	}
	return count;
}

bool
armature_sort(struct armature *armature, struct error *err)
{
	struct strut *sorted = memory_new(armature->struts.capacity, sizeof *sorted, err);

	if (!sorted)
		return false;
	armature->struts.count = (size_t)sort_under(armature, NO_STRUT, sorted, 0);
	free(armature->struts.items);
	armature->struts.items = sorted;
	return true;
}

/* The state of a search for witnesses. */
struct summons {
	const struct armature *armature;
	const struct sighting *row;
	struct witness *found;
	int count, most;
};

static void
summon(struct summons *summons, int parent, struct vec3 place, struct quat turn)
{
	const struct strut *struts = summons->armature->struts.items;

	for (int i = parent + 1; i < struts[parent].end && summons->count < summons->most;
	     i = struts[i].end) {
		const struct vec3 offset = vec3_add(place, quat_rotate(turn, struts[i].offset));
		const int point = struts[i].point;

		if (struts[i].roams)
			continue;
		if (point != NO_POINT &&
		    (!summons->row || summons->row[point].sight != SIGHT_MISSING) &&
		    vec3_length(offset) > NO_BONE_LENGTH * summons->armature->size)
			summons->found[summons->count++] = (struct witness){i, offset};
		else
			summon(summons, i, offset, quat_mul(turn, struts[i].rest));
	}
}

int
armature_witnesses(const struct armature *armature, int strut, const struct sighting *row,
                   struct witness *found, int most)
{
	struct summons summons = {armature, row, found, 0, most};

	summon(&summons, strut, vec3(0, 0, 0), QUAT_IDENTITY);
	return summons.count;
}

static void
set_axes(struct strut *strut, struct vec3 first, double twist, double bend, double play)
{
	const double usual[] = {twist, bend, play};

	strut->axes[0] = vec3_unit(first, vec3_axis(0));
	strut->axes[1] = vec3_across(strut->axes[0], strut->hinge);
	strut->axes[2] = vec3_cross(strut->axes[0], strut->axes[1]);
	for (int i = 0; i < 3; i++)
		strut->stiffness[i] = 1 / (usual[i] * usual[i]);
}

static void
prepare_strut(struct armature *armature, int index)
{
	struct strut *struts = armature->struts.items, *strut = &struts[index];
	struct witness found[2];
	const int count = armature_witnesses(armature, index, NULL, found, 2);

	/* A robot's base leaves the turning to its first joint, as far as that can do it. */
	const bool is_base = index + 1 < strut->end && struts[index + 1].type == JOINT_HINGE;

	strut->lead = count == 1 ? found[0].offset : vec3(0, 0, 0);
	if (count == 0 && (strut->type == JOINT_BALL || strut->type == JOINT_SADDLE))
		strut->type = JOINT_FIXED;
	if (strut->type == JOINT_SADDLE)
		set_axes(strut, strut->axis, saddle_twist, usual_swing, usual_swing);
	else if (strut->roams && !is_base)
		set_axes(strut, strut->lead, INFINITY, INFINITY, INFINITY);
	else if (count != 1)
		set_axes(strut, strut->lead, usual_swing, usual_swing, usual_swing);
	else if (vec3_length(strut->hinge) > 0)
		set_axes(strut, strut->lead, usual_twist, hinge_bend, hinge_play);
	else if (vec3_length(struts[found[0].strut].hinge) > 0)
		set_axes(strut, strut->lead, limb_twist, limb_swing, limb_swing);
	else
		set_axes(strut, strut->lead, usual_twist, usual_swing, usual_swing);
}

void
armature_prepare(struct armature *armature)
{
	for (int i = 0; i < (int)armature->struts.count; i++)
		prepare_strut(armature, i);
}

void
armature_free(struct armature *armature)
{
	list_free(&armature->struts);
}
