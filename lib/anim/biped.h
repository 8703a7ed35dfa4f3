/* Recognises the human form in a measured skeleton, by its branching and its proportions. */
#pragma once

#include "anim/skeleton.h"

/* Hip, knee and ankle, or shoulder, elbow and wrist. */
struct limb {
	int upper, middle, end;
	int hub; /* where it leaves the spine */
	double upper_length, lower_length;
};

struct biped {
	struct limb legs[2], arms[2]; /* left, then right */
	int pelvis, chest;            /* where the legs and the arms leave the spine */
	int head;                     /* the joint that turns it, or else the chest */
	double stature;               /* the height of a person with such legs */
};

/* False if the tree under this top bone is anything else. Its sides must be known. */
bool biped_find(const struct skeleton *skeleton, int top, struct vec3 up, struct biped *biped);

/* The same for any tree with two pairs of limbs, whatever its proportions and its posture. */
bool biped_find_limbs(const struct skeleton *skeleton, int top, struct vec3 up,
                      struct biped *biped);

static inline double
limb_length(const struct limb *limb)
{
	return limb->upper_length + limb->lower_length;
}

/* Midway between the two hips, or the two shoulders. */
static inline struct vec3
limbs_middle(const struct limb pair[2], const struct affine *pose)
{
	return vec3_mix(pose[pair[0].upper].origin, pose[pair[1].upper].origin, 0.5);
}

/* From the right one to the left. */
static inline struct vec3
limbs_apart(const struct limb pair[2], const struct affine *pose)
{
	return vec3_sub(pose[pair[0].upper].origin, pose[pair[1].upper].origin);
}

/* The rotation that takes y to the unit vector `up`, and x as near to `left` as can be. */
static inline struct quat
biped_bearing(struct vec3 up, struct vec3 left)
{
	left = vec3_across(up, left);
	return quat_from_axes(left, up, vec3_cross(left, up));
}
