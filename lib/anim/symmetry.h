/* Left, right and forward in a measured skeleton. */
#pragma once

#include "anim/skeleton.h"

/*
 * In each tree whose names tell no sides, takes matching branches for pairs of limbs, and tells
 * left from right by the way that the toes point and the body goes. A lone hand is told by its
 * thumb and the curl of its fingers.
 */
void symmetry_find_sides(struct skeleton *skeleton, struct vec3 up);

/* 1, or -1 if the body is a mirror image, whose toes would otherwise point backwards. */
double symmetry_handedness(const struct skeleton *skeleton, int top);

/*
 * The mean of the level unit vectors along which the first body with two sides faces. It is short
 * if the body turns about, and zero if there is none.
 */
struct vec3 symmetry_facing(const struct skeleton *skeleton, struct vec3 up);
