/*
 * A human skeleton in terms that any other shares. Each bone has a bearing: a rotation that means
 * the same on every person, whatever the rig's own axes and rest pose. For the trunk, head and feet
 * it has x to the left, y up and z forward when the person stands. For a limb it has y back along
 * the bone, and x along the hinge of the knee or elbow.
 */
#pragma once

#include "anim/biped.h"
#include "anim/puppet.h"

/* Empty when zeroed. */
struct person {
	bool found; /* otherwise only the skeleton is known */
	struct skeleton skeleton;
	struct biped biped;
	struct vec3 up;
	double leg;          /* from hip to ankle */
	double ankle_height; /* when the foot is flat on the ground in its motion */
	double rest_height;  /* the same, for a person who is to stand where it was declared */

	struct affine *rest, *pose; /* the bones as declared, and room for the caller */
	bool stands;                /* the declared pose is upright, as a T or an A is */
	bool only_points;           /* its joints move but never turn */
};

/* Studies a puppet, which must be at rest, and its motion. It need not be a person. */
bool person_study(struct person *person, struct puppet *puppet, struct error *err);

/* A bone's world rotation in a pose. For mere points it is made up from their places. */
struct quat person_turn(const struct person *person, const struct affine *pose, int bone);

/* What person_turn is multiplied by, on the right, to give the bone's bearing. */
struct quat person_trim(const struct person *person, int bone);

/* The same for the rotation that the bone's node really has, as when it is to be posed. */
struct quat person_node_trim(const struct person *person, int bone);

/* The point between the hips. */
struct vec3 person_centre(const struct person *person, const struct affine *pose);

void person_free(struct person *person);
