/* The pose of an armature that best fits a row of points. */
#pragma once

#include "fit/linkage.h"

struct posture_joint {
	struct quat bend;   /* from the rest, in its own axes */
	double value;       /* a hinge's radians or a slider's length, from the rest */
	struct vec3 offset; /* in its parent's axes */
	bool is_stopped;    /* at a limit, for the rest of this frame */

	struct quat turn; /* these two follow from those above, and are in the world */
	struct vec3 place;
};

/* Empty when zeroed. */
struct posture {
	const struct armature *armature;
	struct posture_joint *joints, *before; /* now and in the last frame */
	struct linkage_link *links;
	bool has_past; /* clear it to start a new shot */
	bool holds;    /* joints near a missing point stay as they were, and do not relax */
	double fps;
};

/* The armature must be prepared, and outlive this. */
bool posture_open(struct posture *posture, const struct armature *armature, double fps,
                  struct error *err);

/* A rough pose from this row alone: each joint in turn aims at the points under it. */
void posture_guess(struct posture *posture, const struct sighting *row);

/* The least-squares pose of the whole body, which carries on from the last unless it jumps. */
void posture_fit(struct posture *posture, const struct sighting *row);

/* The rotation that a joint has in the world when it is not bent. */
struct quat posture_base(const struct posture *posture, int strut);

/* Brings a joint's turn and place up to date, once its parent's are. */
void posture_place(struct posture *posture, int strut);

void posture_free(struct posture *posture);
