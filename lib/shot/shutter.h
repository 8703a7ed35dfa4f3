/* The frame before this one, and the instants between the two: for motion blur and for motion. */
#pragma once

#include "scene/form.h"
#include "shot/past.h"
#include "shot/throng.h"
#include "shot/view.h"

/* All that can be seen at one instant. The placements are formed. */
struct moment {
	const placements *placed;
	struct eye eye;
	double time;     /* of the frame, in seconds */
	throngs *clouds; /* as they are in the frame, */
	double ago;      /* which is this share of a frame later */
};

/* A mesh of the frame before, beside what it has become. */
struct flex {
	bool is_compared, has_changed;
	const struct mesh_buffer *before;
	struct form now, between;
	struct mesh_buffer blend; /* the vertices and normals of `between` */
};

/* What has happened to a placement since the frame before. */
struct change {
	const struct past_place *before; /* NULL if it is new, and then it counts as still */
	const struct flex *flex;         /* NULL unless its vertices have moved */
	bool has_moved;                  /* or changed its size */
	struct vec3 growth;              /* a solid's size then, over its size now */
	struct affine world_before;      /* with that folded in */
};

/* Empty when zeroed. */
struct shutter {
	/* Of the frame that was remembered. */
	long frame;
	uint64_t tick;
	struct eye eye;
	struct past past;

	/* Of the frame that was compared with it. */
	bool follows; /* it is the next of the same shot; if not, the rest is not set */
	bool eye_has_moved;
	LIST(struct change) changes; /* one for each placement */
	LIST(struct flex) flexes;    /* one for each of the past's meshes */

	placements between;
	uint64_t rewind_count;
};

/* Keeps what is needed of this frame for the next. */
bool shutter_remember(struct shutter *shutter, const struct scene *scene, const struct moment *now,
                      struct error *err);

/* Finds what has changed since the frame that was remembered. All that is below needs this. */
bool shutter_compare(struct shutter *shutter, const struct scene *scene, const struct moment *now,
                     struct error *err);

/*
 * How many instants, from 1 to `most`, blur this frame without visible steps. It is 1 if the
 * shutter is shut, nothing has moved, or the frame before was not remembered or is another shot.
 */
int shutter_count_moments(const struct shutter *shutter, const struct moment *now, int width,
                          int height, int most);

/*
 * The scene as it was this share of a frame ago. That lasts until the next call. Whatever has
 * moved gets stamps that nothing has had before.
 */
bool shutter_rewind(struct shutter *shutter, const struct moment *now, double ago,
                    struct moment *then, struct error *err);

void shutter_free(struct shutter *shutter);
