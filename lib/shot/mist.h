/* What billboards and points do to rays. For files named *_simd.c. */
#pragma once

#include "ray/cast.h"
#include "shot/shot.h"

/* All that lies along a ray. What is behind shows as light + clarity × its own colour. */
struct mist {
	struct lanes3 light; /* in the palette's channels */
	floats clarity;
	floats cover; /* for alpha: as much as it hides, or more where it glows */
};

/* For camera rays of these pixels, as far as a distance. The shot must have an overlay. */
#define mist_seen SIMD(mist_seen)
struct mist mist_seen(const struct shot *shot, const ints *x, const ints *y,
                      const floats *distance);

/*
 * For any other rays, by the shot's fogs. If they were picked with a `density`, by solid angle,
 * they leave out the share of a glow that falls to aiming at its ember; otherwise that is NULL.
 */
#define mist_along SIMD(mist_along)
struct mist mist_along(const struct shot *shot, const struct rays *rays, const floats *distance,
                       const floats *density);

/* The solid angle of an ember, over pi. It has no edge, so this rises smoothly to 1 at its middle.
 */
static inline floats
mist_ember_size(const struct lamp *ember, struct lanes3 origin)
{
	const struct lanes3 way = lanes3_sub(lanes3_of(ember->position), origin);

	return 1 / (1 + lanes3_dot(way, way) / (ember->radius * ember->radius));
}

/*
 * The solid angle by which aiming at an ember is weighed against scattering. Within a few radii a
 * ball is a poor likeness of its fog, so this soars there, and leaves the light to rays that meet
 * the fog itself.
 */
static inline floats
mist_ember_spread(const struct lamp *ember, struct lanes3 origin)
{
	const floats size = mist_ember_size(ember, origin),
		     near = size / lanes_max(1 - size, lanes_of(0.01f));

	return (float)M_PI * near * (1 + 16 * near * near);
}

/* The optical depth of the shot's fogs within the rays' reach. */
#define mist_depth SIMD(mist_depth)
floats mist_depth(const struct shot *shot, const struct rays *rays);

/* The share of light that gets through such a depth: its exp(-x), to a thousandth. */
static inline floats
mist_clarity(floats depth)
{
	const floats x = lanes_min(depth, lanes_of(60)) * (1.0f / 16),
		     root = 1 / (1 + x + 0.5f * x * x);
	const floats fourth = root * root * root * root;

	return fourth * fourth * fourth * fourth;
}
