/* Points against obstacles and bodies, and the law of any contact. */
#pragma once

#include "network/moment.h"

/* A point as it nears a surface. */
struct approach {
	struct vec3 normal, velocity; /* toward the point; and of it, less that of the surface */
	double gap;
	struct surface surfaces[2];
	bool may_bounce;

	double lightness; /* the sum of those of the points that give way */
	size_t body;      /* that gives way too, or NO_BODY */
	struct vec3 point;
};

/* Whether they would overlap by the end of the step. */
static inline bool
contact_is_due(const struct approach *approach, double seconds)
{
	return approach->gap + seconds * vec3_dot(approach->velocity, approach->normal) < 0;
}

/* The impulse on the point, with friction, that keeps it from going any further in. */
struct vec3 contact_impulse(const struct approach *approach, const struct moment *moment);

/* How far things that overlap are moved apart in a step. They gain no speed by it. */
double contact_parting(double gap, double seconds);

/* Stops the points of a free lump at the obstacles, and pushes the bodies among them. */
bool contact_meet_obstacles(struct lump *lump, struct moment *moment, struct error *err);
