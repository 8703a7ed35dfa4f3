#include "fit/posture.h"

#include "math/align.h"

struct quat
posture_base(const struct posture *posture, int strut)
{
	const struct strut *own = &posture->armature->struts.items[strut];

	return own->parent == NO_STRUT ? own->rest
	                               : quat_mul(posture->joints[own->parent].turn, own->rest);
}

void
posture_place(struct posture *posture, int strut)
{
	const struct strut *own = &posture->armature->struts.items[strut];
	struct posture_joint *joint = &posture->joints[strut];
	const struct quat base = posture_base(posture, strut);

	if (own->type == JOINT_HINGE)
		joint->bend = quat_about(own->axis, in_degrees(joint->value));
	joint->turn = quat_mul(base, joint->bend);
	joint->place = joint->offset;
	if (own->parent != NO_STRUT)
		joint->place =
			vec3_add(posture->joints[own->parent].place,
		                 quat_rotate(posture->joints[own->parent].turn, joint->offset));
	if (own->type == JOINT_SLIDER)
		joint->place = vec3_step(joint->place, quat_rotate(base, own->axis), joint->value);
}

static bool
find_place(const struct posture *posture, int strut, const struct sighting *row, struct vec3 *place)
{
	const int point = posture->armature->struts.items[strut].point;

	if (point == NO_POINT || row[point].sight == SIGHT_MISSING)
		return false;
	*place = row[point].place;
	return true;
}

/* Twists a thigh so that its knee is a hinge, if that is bent enough to tell. */
static struct quat
twist_limb(const struct posture *posture, struct witness knee, const struct sighting *row,
           struct quat turn)
{
	const struct strut *struts = posture->armature->struts.items, *own = &struts[knee.strut];
	const struct vec3 axis = vec3_unit(knee.offset, vec3_axis(0));
	struct witness ankle;

	if (vec3_length(own->hinge) == 0 ||
	    armature_witnesses(posture->armature, knee.strut, row, &ankle, 1) == 0)
		return turn;
	const struct vec3 shin =
		vec3_sub(row[struts[ankle.strut].point].place, row[own->point].place);
	const struct vec3 normal = vec3_cross(quat_rotate(turn, axis), vec3_unit(shin, shin));
	const struct alignment match = {{quat_rotate(own->rest, own->hinge)}, {normal}, 1};

	if (vec3_length(normal) < 0.3)
		return turn;
	return quat_mul(turn, quat_about(axis, align_about(&match, turn, axis)));
}

static void
aim_joint(struct posture *posture, int strut, const struct sighting *row)
{
	const struct strut *struts = posture->armature->struts.items, *own = &struts[strut];
	struct posture_joint *joint = &posture->joints[strut];
	const struct quat base = posture_base(posture, strut);
	struct witness found[ALIGN_MOST];
	struct alignment match;
	struct vec3 origin = joint->place;

	find_place(posture, strut, row, &origin);
	match.count = armature_witnesses(posture->armature, strut, row, found, ALIGN_MOST);
	for (int i = 0; i < match.count; i++) {
		match.from[i] = found[i].offset;
		match.to[i] = vec3_sub(row[struts[found[i].strut].point].place, origin);
	}
	if (own->type == JOINT_HINGE)
		joint->value =
			clamp(radians(align_about(&match, base, own->axis)), own->least, own->most);
	if (match.count == 0 || (own->type != JOINT_BALL && own->type != JOINT_SADDLE))
		return;
	struct quat turn = align_turn(&match, base);
	if (match.count == 1 && own->type == JOINT_BALL)
		turn = twist_limb(posture, found[0], row, turn);
	joint->bend = quat_unit(quat_mul(quat_inverse(base), turn));
}

/* A root goes to its point, or else to the first that is seen under it. */
static void
move_joint(struct posture *posture, int strut, const struct sighting *row)
{
	const struct strut *own = &posture->armature->struts.items[strut];
	struct vec3 *offset = &posture->joints[strut].offset;

	for (int i = strut; i < own->end; i++) {
		if (!find_place(posture, i, row, offset))
			continue;
		if (own->parent != NO_STRUT)
			*offset =
				quat_rotate(quat_inverse(posture->joints[own->parent].turn),
			                    vec3_sub(*offset, posture->joints[own->parent].place));
		return;
	}
}

void
posture_guess(struct posture *posture, const struct sighting *row)
{
	for (int i = 0; i < (int)posture->armature->struts.count; i++) {
		const struct strut *strut = &posture->armature->struts.items[i];

		posture->joints[i] =
			(struct posture_joint){.bend = QUAT_IDENTITY, .offset = strut->offset};
		if (strut->roams)
			move_joint(posture, i, row);
		posture_place(posture, i);
		aim_joint(posture, i, row);
		posture_place(posture, i);
	}
}
