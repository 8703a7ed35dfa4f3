/* What camera rays see, and how it answers light. For files named *_simd.c. */
#pragma once

#include "direct/direct.h"
#include "shot/sight.h"
#include "shot/sky.h"

/* What further rays need to know of a point. */
struct spots {
	struct lanes3 origin; /* just clear of the surface */
	struct lanes3 normal;
	struct lanes3 across, down; /* how far it moves from one pixel to the next */
	ints active;
};

struct surfaces {
	struct spots spots;
	ints item;
	floats distance;
	struct lanes3 toward_eye;
	struct lanes3 diffuse, gloss; /* the matte colour, and the reflectance head on */
	floats roughness;
	struct lanes3 glow; /* all that needs no light: emission, haze, or the background */
	floats clarity;     /* the share of its own look that a fading plane keeps */
	floats coverage;
};

/* The light of one lamp as it arrives, before any shadow. */
struct arrival {
	struct lanes3 toward_lamp;
	floats distance;
	floats strength; /* 0 where the spot is inactive, faces away or lies outside a cone */
};

/* Looks through these points of the picture. Patterns are blurred over `blur` pixels. */
#define surfaces_see SIMD(surfaces_see)
void surfaces_see(struct surfaces *surfaces, const struct shot *shot, const struct aim *aim,
                  float blur);

#define lamp_arrival SIMD(lamp_arrival)
void lamp_arrival(struct arrival *arrival, const struct lamp *lamp, const struct spots *spots);

/* Where the point (u, v) of a lamp's unit disc is in sight from `origin`, at or near the spot. */
#define lamp_reaches SIMD(lamp_reaches)
ints lamp_reaches(const struct shot *shot, const struct lamp *lamp, const struct arrival *arrival,
                  const struct lanes3 *origin, const floats *u, const floats *v);

/* Adds to `color` what this share of a lamp gives. */
#define shade_lamp SIMD(shade_lamp)
void shade_lamp(struct lanes3 *color, const struct surfaces *surfaces, const struct lamp *lamp,
                const struct arrival *arrival, const floats *share);

/* The glow, and what this share of the sky gives. */
#define shade_sky SIMD(shade_sky)
struct lanes3 shade_sky(const struct surfaces *surfaces, const struct sky *sky,
                        const floats *share);
