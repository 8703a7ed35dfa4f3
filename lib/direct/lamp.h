/* The light of one beacon, and its shadows. For files named *_simd.c. */
#pragma once

#include "direct/surface.h"

/* The light as it arrives, before any shadow. */
struct arrival {
	struct lanes3 toward_lamp;
	floats distance;
	floats strength; /* 0 where the spot is inactive, faces away or lies outside a cone */
};

#define lamp_arrival SIMD(lamp_arrival)
void lamp_arrival(struct arrival *arrival, const struct beacon *beacon, const struct spots *spots);

/* A point on a lamp's disc or square, which reach from -1 to 1, and where in the pixel to start. */
struct shadow_ray {
	floats u, v;
	float across, down;
};

/* One that starts at the spot. */
static inline struct shadow_ray
shadow_ray_to(const struct beacon *beacon, struct lattice_point point)
{
	const floats radius = lanes_sqrt(point.even);

	return beacon->lamp.type == LIGHT_AREA
	               ? (struct shadow_ray){.u = 2 * point.even - 1, .v = 2 * point.golden - 1}
	               : (struct shadow_ray){.u = radius * lanes_cos(point.golden),
	                                     .v = radius * lanes_sin(point.golden)};
}

static inline bool
beacon_is_soft(const struct beacon *beacon)
{
	return beacon->lamp.radius > 0 || beacon->lamp.type == LIGHT_AREA;
}

enum obstacle { OBSTACLE_SHAPES, OBSTACLE_TEXELS };

/* The share of the arriving light that gets through, as these rays find it. */
#define lamp_share_past SIMD(lamp_share_past)
floats lamp_share_past(enum obstacle obstacle, const struct shot *shot, const struct beacon *beacon,
                       const struct spots *spots, const struct arrival *arrival,
                       const struct shadow_ray *rays, int count);

static inline floats
lamp_share(const struct shot *shot, const struct beacon *beacon, const struct spots *spots,
           const struct arrival *arrival, const struct shadow_ray *rays, int count)
{
	return lamp_share_past(OBSTACLE_SHAPES, shot, beacon, spots, arrival, rays, count);
}

/* The same for spots that have no neighbours to learn from. It chooses its own rays. */
#define lamp_scout SIMD(lamp_scout)
floats lamp_scout(enum obstacle obstacle, const struct shot *shot, const struct beacon *beacon,
                  const struct spots *spots, const struct arrival *arrival);

/* The share that fogs and texels let by. */
#define lamp_clarity SIMD(lamp_clarity)
floats lamp_clarity(const struct shot *shot, const struct beacon *beacon, const struct spots *spots,
                    const struct arrival *arrival);

/* Adds to `color` what this share of a beacon gives. */
#define shade_lamp SIMD(shade_lamp)
void shade_lamp(struct lanes3 *color, const struct surfaces *surfaces, const struct beacon *beacon,
                const struct arrival *arrival, const floats *share);

/*
 * The share of a cosine lobe that an area covers from `origin`. The lobe is about the z of a space
 * whose axes are given, and is narrow along those that are long.
 */
#define area_cover SIMD(area_cover)
floats area_cover(const struct lamp *lamp, const struct lanes3 *origin, const struct basis *axes);

/* Where the rays go through the lit side of an area within this distance. */
#define area_crossed SIMD(area_crossed)
ints area_crossed(const struct lamp *lamp, const struct rays *rays, const floats *distance);
