/* What a network is made of: a mass, a matter, or any other node that a link ends on. */
#pragma once

#include "network/grains.h"
#include "soft/setting.h"

/* An obstacle near a point, taken as flat until they are next looked for. */
struct brushing {
	size_t mote;
	struct brush brush;
};

struct lump {
	struct thing *thing;
	mote_list motes;
	size_t number; /* its place among the network's lumps */

	bool is_free; /* forces move it; or else its motion is given */
	bool is_solid;
	int layer; /* one-way links from the object; it moves nothing in a lower layer */
	double radius,
		lightness; /* of each point; the second is 1 over the mass, or 0 if not free */
	struct surface surface;
	double drag, damping; /* the air slows each point by so much a metre, and a second */
	double load; /* the stiffness of the links that act on it, in the units of a step */

	/* While its motion is given. */
	size_t anchor;
	size_t body;          /* that carries it in this slice, or NO_BODY */
	struct affine heeded; /* its pose at the last frame */
	LIST(float) points;   /* of matter then, in its own space */

	/* Matter that is run. */
	struct grains *grains;
	double spacing, share, extent; /* the share is the volume of a point */
	bool has_own_radius;           /* which the input gave */

	bool is_placed; /* this frame's input has said where it is, and that is not to be lost */
	struct vec3 wind;
	LIST(float) airs; /* scratch */

	LIST(struct brushing) brushings;
	double travel; /* the most that any point has gone since those were found */
};

/* The steps into which a slice is cut. They depend on nothing that is in the network. */
int lump_step_count(const struct setting *setting);

/* Takes in the keys of a mass or a matter that is run, which is new if it has no points. */
bool lump_heed(struct lump *lump, struct setting *setting, struct error *err);

/* Has a lump go where the input takes its node. */
bool lump_heed_given(struct lump *lump, struct setting *setting, struct error *err);

/* At the start of a slice: sets a lump whose motion is given on its way. */
void lump_follow(struct lump *lump, const struct setting *setting);

/* So many seconds of the air's drag. `is_fresh` has the wind at a mass looked up again. */
bool lump_blow(struct lump *lump, const struct setting *setting, double time, double seconds,
               bool is_fresh, struct error *err);

double lump_speed(const struct lump *lump); /* of its fastest point */
struct bounds lump_bounds(const struct lump *lump);

/* Writes where a free lump is. A mass is posed too, with all under it. */
bool lump_publish(struct lump *lump, const struct setting *setting, struct error *err);

/* Frees what it holds, and not itself. */
void lump_free(struct lump *lump);

/* Whether the frame that is being run gave a thing this key anew. */
static inline bool
lump_has_news(const struct thing *thing, enum key key, const struct setting *setting)
{
	const struct value *value = thing_find(thing, key);

	return value && value->stamp == setting->scene->tick;
}
