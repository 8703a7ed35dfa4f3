/*
 * A tree of rigid links, hinged in one upright plane, and its inverse dynamics. Units are such that
 * its mass and gravity are 1, and its size is about 1. Angles are in radians from the pose at rest.
 */
#pragma once

#include "spacetime/vec2.h"

enum { MOST_LINKS = 13, OUTLINE_CORNERS = 32 };

/* The share of the sole and of the friction that is counted on. */
#define SOLE_MARGIN 0.95

/* Its points are measured from its pivot, at rest. The foot's pivot is the middle of its sole. */
struct link {
	int parent;        /* an earlier link; the foot, which is link 0, has none */
	struct vec2 pivot; /* from its parent's */
	struct vec2 centre;
	double mass, inertia; /* about that centre */
	double low, high;     /* the limits of its hinge */
	double strength;      /* the most torque there, which may be infinite */

	int corner_count;
	struct vec2 corners[OUTLINE_CORNERS]; /* of a polygon around it */
};

struct linkage {
	int count;
	struct link links[MOST_LINKS];
	double sole; /* half of its length */
	double friction;
};

/* Each link's angle to its parent, or the foot's to the ground, and two derivatives in time. */
struct posture {
	double angles[MOST_LINKS], rates[MOST_LINKS], accelerations[MOST_LINKS];
};

struct point_motion {
	struct vec2 place, velocity, acceleration;
};

struct link_motion {
	struct point_motion pivot, centre;
	struct vec2 turn; /* the cosine and sine of its angle to the ground */
	double angle, rate, acceleration;
};

/* All of it is as seen from the foot's pivot. */
struct movement {
	struct link_motion links[MOST_LINKS];
	struct point_motion centre; /* of mass */
	double momentum;            /* angular, about that centre */
};

/* What a movement needs. The force and the first torque are the ground's, at the foot's pivot. */
struct loads {
	struct vec2 force;
	double torques[MOST_LINKS];
};

void linkage_move(const struct linkage *linkage, const struct posture *posture,
                  struct movement *movement);

/* `felt` is the acceleration of the foot's pivot, less that of gravity. */
void linkage_loads(const struct linkage *linkage, const struct movement *movement, struct vec2 felt,
                   struct loads *loads);

/* The impulses that change one movement into another, as they stop a foot of this velocity. */
void linkage_blow(const struct linkage *linkage, const struct movement *before,
                  struct vec2 velocity, const struct movement *after, struct loads *impulses);
