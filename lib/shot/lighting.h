/* The lights of one frame, in world space, with positions taken from the eye's anchor. */
#pragma once

#include "paint/palette.h"
#include "shot/environment.h"
#include "shot/view.h"

/* A sun, a point, a spot or an area. Colours here are in the palette's channels. */
struct lamp {
	enum light_type type;

	/* What a white surface shows from one unit away; for an area, its radiance. */
	float color[3];
	float position[3];
	float back[3];     /* the unit vector against the way it shines */
	float radius;      /* for a sun, at a distance of one unit */
	float rim, core;   /* the cosines between which a spot fades in */
	float sides[2][3]; /* from an area's middle to two of its edges */
	float softness;    /* as on its record */
	float brightness;  /* the size of `color`, and the same in every palette */
};

static inline float
lamp_area(const struct lamp *lamp)
{
	return 4 * (float)(vec3_length(vec3_load_floats(lamp->sides[0])) *
	                   vec3_length(vec3_load_floats(lamp->sides[1])));
}

/* The sum of all skies; black if there is none. */
struct sky {
	float zenith[3], horizon[3], ground[3];
	float up[3];
	float reach; /* of contact shading; 0 for none */

	/* One of them may add a panorama. */
	struct environment panorama;
	float to_panorama[3][3];    /* from the world's directions to its own */
	float panorama_color[3][3]; /* from its RGB to the channels, with the light's colour */
	float haze[3];              /* what a plane fades into */
};

/* Empty when zeroed. */
struct lighting {
	LIST(struct lamp) lamps;
	struct sky sky;
};

/* The light of a scene that has none of its own. Colours are linear. */
struct studio {
	struct vec3 zenith, horizon, ground;
	struct vec3 sun, sun_direction;
	double softness;
};

/* `back` points from the subject to the camera; the sun stands `azimuth` degrees round from it. */
struct studio lighting_studio(struct vec3 back, struct vec3 up, double azimuth);

/* Whether this is a light, or a shape or a cloud that glows. */
bool lighting_is_source(const struct placement *placement);

/* Gathers the scene's lights, or if it has no source at all, the studio's. */
bool lighting_collect(struct lighting *lighting, const struct scene *scene,
                      const placements *placed, const struct eye *eye,
                      const struct palette *palette, struct error *err);

void lighting_free(struct lighting *lighting);
