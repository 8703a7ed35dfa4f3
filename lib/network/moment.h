/* One step of a slice. */
#pragma once

#include "network/lump.h"

struct moment {
	struct setting *setting;
	double seconds;   /* that it lasts */
	double share;     /* of the slice, at its start */
	bool looks_ahead; /* it is one of those at which all look for what they may meet */
	double horizon;   /* the seconds until the next of those */
	bool is_sought;
};

/* Brings the obstacles and bodies to it, which is too dear to do at steps that have no need. */
static inline bool
moment_seek(struct moment *moment, struct error *err)
{
	if (!moment->is_sought &&
	    !surroundings_seek(&moment->setting->surroundings, moment->share, err))
		return false;
	moment->is_sought = true;
	return true;
}

/* Of a point of a dynamic body, once that has been done. */
static inline struct vec3
moment_body_velocity(const struct moment *moment, size_t body, struct vec3 point)
{
	const struct motion_state *now = &moment->setting->surroundings.passages.items[body].now;

	return state_velocity_at(now, vec3_sub(point, now->centre));
}
