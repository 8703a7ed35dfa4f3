/*
 * A camera operator who has seen the whole clip: aims and distances that keep a subject in view
 * and change smoothly. Notes on each frame go to spools, so memory does not follow the clip.
 */
#pragma once

#include "base/spool.h"
#include "geom/framing.h"

#define FOLLOW_FOV 30.0          /* degrees, vertical */
#define FOLLOW_ASPECT (16.0 / 9) /* of the picture that the subject is fitted into */

/* Where the subject was in one frame. */
struct sighting {
	struct bounds box;
	double reaches[4]; /* along each of the sides of `follow_framing` */
};

#define SIGHTING_NONE \
	((struct sighting){BOUNDS_EMPTY, {-INFINITY, -INFINITY, -INFINITY, -INFINITY}})

struct follow_params {
	struct vec3 up;
	double fps;
	long opening;   /* frames at the start that have no say in the rest */
	bool is_figure; /* which is followed closely, and cannot leap far in one frame */
	bool fixed;
};

/* Start with {.params = ...}. */
struct follow {
	struct follow_params params;
	double fov, aspect; /* of a camera record that just holds the subject; known once planned */

	struct spool entries;
	long count, shot; /* the opening is shot 0 */
	struct bounds swept, centres;
	struct vec3 last_place, last_step;
	double size, usual_distance;
};

struct aim {
	struct vec3 position, target;
};

/* The view from a bearing, whose sides a sighting measures the subject against. */
struct framing follow_framing(const struct follow *follow, struct vec3 back);

/* Adds the next frame. The box must not be empty. */
bool follow_add(struct follow *follow, const struct sighting *sighting, struct vec3 back, bool cut,
                struct error *err);

bool follow_plan(struct follow *follow, struct error *err);

/* The camera of one frame, counted from the first that was added. */
bool follow_aim(const struct follow *follow, long index, struct aim *aim, struct error *err);

void follow_free(struct follow *follow);
