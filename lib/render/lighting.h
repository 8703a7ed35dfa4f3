/* The lights of one frame, in world space, with positions taken from the eye's anchor. */
#pragma once

#include "render/view.h"

/* A sun, a point or a spot. */
struct lamp {
	enum light_type type;
	float color[3]; /* times its power, and for a point or spot at a distance of one unit */
	float position[3];
	float back[3];   /* the unit vector against the way it shines */
	float radius;    /* for a sun, at a distance of one unit */
	float rim, core; /* the cosines between which a spot fades in */
	int grade;       /* of the pattern for its penumbras: see render/pattern.h */
};

/* The sum of all skies; black if there is none. */
struct sky {
	float zenith[3], horizon[3], ground[3];
	float up[3];
	float reach; /* of contact shading; 0 for none */
};

/* Empty when zeroed; release with list_free(&lighting->lamps). */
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

/* Gathers the scene's lights, or if it has no source at all, the studio's. */
bool lighting_collect(struct lighting *lighting, const struct scene *scene,
                      const placements *placed, const struct eye *eye, struct error *err);
