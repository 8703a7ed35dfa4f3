/* The one lens of a set of photographs. Lengths are in working pixels: see photo.h. */
#pragma once

#include "math/least.h"
#include "math/mat3.h"
#include "math/quat.h"
#include "panorama/vista.h"

/* Right and down from the middle of a photograph. */
struct spot {
	double x, y;
};

struct lens {
	double focal;
	double distortion; /* as a vista's, */
	double corner;     /* with this for the square of half the diagonal */
};

static inline double
spot_distance(struct spot a, struct spot b)
{
	return sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
}

static inline double
lens_swelling(const struct lens *lens, double square)
{
	const double share = square / lens->corner;

	return 1 + lens->distortion * lesser(share, VISTA_FIELD);
}

/* Where a direction in the camera's space falls. What is behind falls far outside. */
static inline struct spot
lens_spot(const struct lens *lens, struct vec3 way)
{
	if (way.z > -1e-6)
		return (struct spot){1e6, 1e6};
	const double near = -lens->focal / way.z, x = way.x * near, y = -way.y * near;
	const double swelling = lens_swelling(lens, x * x + y * y);

	return (struct spot){x * swelling, y * swelling};
}

/* The reverse, of any length. */
static inline struct vec3
lens_way(const struct lens *lens, struct spot spot)
{
	const double square = spot.x * spot.x + spot.y * spot.y;
	double swelling = 1;

	for (int i = 0; i < 4 && lens->distortion != 0; i++)
		swelling = lens_swelling(lens, square / (swelling * swelling));
	return vec3(spot.x, -spot.y, -lens->focal * swelling);
}

/* Where one photograph's spot is in another, given the turn from its space to the other's. */
static inline struct spot
lens_carry(const struct lens *lens, struct mat3 turn, struct spot spot)
{
	return lens_spot(lens, mat3_apply(turn, lens_way(lens, spot)));
}

/* That turn, from the rotations of the two cameras. */
static inline struct mat3
lens_turn(struct quat from, struct quat to)
{
	const struct quat turn = quat_mul(quat_inverse(to), from);

	return mat3_from_columns(quat_rotate(turn, vec3_axis(0)), quat_rotate(turn, vec3_axis(1)),
	                         quat_rotate(turn, vec3_axis(2)));
}
