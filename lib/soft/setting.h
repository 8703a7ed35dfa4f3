/* The one world that all solvers share. All is in SI units and the world's axes. */
#pragma once

#include "scene/scene.h"
#include "soft/surroundings.h"

#define NO_ANCHOR SIZE_MAX

/* In m/s^2: for defaults and scales that must not follow the scene's own gravity. */
#define USUAL_GRAVITY 9.81

/* A node, followed through a frame. */
struct anchor {
	struct thing *node;
	struct affine from, to; /* at the two ends of the frame, or of the slice if it is `live` */
	bool is_live;           /* it is at or under a mass, which is posed after every slice */
	size_t body;            /* the dynamic body that carries it, or NO_BODY */
	struct affine local;    /* in that body's space */
};

struct setting {
	struct scene
		*scene; /* posed, and already with all that the input says of the frame's end */
	double unit;    /* the metres in one of its lengths */
	const struct air *air;
	struct surroundings surroundings;

	int threads;
	int quality; /* so many times the usual number of steps */
	uint64_t seed;

	double time;     /* at the start of the slice; in publish and heed, that of the frame */
	double seconds;  /* that a slice lasts, which is the same throughout; known in heed too */
	double from, to; /* the slice's ends, as shares of the frame */

	LIST(struct anchor) anchors;
};

void setting_free(struct setting *setting);

/* From a posed node's own space to the world in metres. */
struct affine setting_pose(const struct setting *setting, const struct thing *node);

/* The metres in one length of that space: the geometric mean, if it is stretched unevenly. */
double setting_scale(const struct setting *setting, const struct thing *node);

/* A new seed from a thing's name, so that declaring something else changes nothing. */
uint64_t setting_seed_by_name(uint64_t seed, const struct thing *thing);

/*
 * In heed: has a node followed through the next frame, whatever moves it; at a cut it leaps before
 * the first slice. Returns its anchor, which lasts until the next heed, or NO_ANCHOR on error.
 */
size_t setting_anchor(struct setting *setting, struct thing *node, struct error *err);

/* In step: the pose of an anchor's node at a share of the slice. */
struct affine setting_anchor_pose(const struct setting *setting, size_t anchor, double share);

/* In step: the dynamic body that carries it, for surroundings_push, or NO_BODY. */
size_t setting_anchor_body(const struct setting *setting, size_t anchor);

/*
 * Sets one of a node's arrays from points in the world, or from directions, which it takes into the
 * node's own space. Item i is x[i × stride], and so on. NaN or a huge number is an error that says
 * that the simulation has blown up.
 */
struct scatter {
	const float *x, *y, *z;
	size_t stride, count;
	bool are_directions;
};

bool setting_publish(const struct setting *setting, struct thing *node, enum key key,
                     const struct scatter *scatter, struct error *err);

/* The same for points that are measured from an origin. */
bool setting_publish_from(const struct setting *setting, struct thing *node, enum key key,
                          const struct scatter *scatter, struct vec3 origin, struct error *err);

/* An error that names a thing, and the frame. */
#define setting_refuse(setting, thing, err, format, ...)                                \
	error_at(err, (thing)->where, "\"%.60s\" in frame %ld: " format, (thing)->name, \
	         (setting)->scene->frame, __VA_ARGS__)

/* The one for a thing that has gone out of all bounds. */
#define setting_refuse_runaway(setting, thing, err) \
	setting_refuse(setting, thing, err, "%s",   \
	               "the simulation has blown up; look for a huge force or speed")
