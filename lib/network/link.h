/*
 * The law of one link.
 *
 * Its force is taken at a blend of the lengths before and after a step. A link that the steps can
 * follow takes the first, which loses no energy; a stiffer one takes the second, which is stable at
 * any stiffness and is XPBD (Macklin, Müller and Chentanez 2016).
 */
#pragma once

#include "network/moment.h"

struct link_end {
	struct lump *lump;
	size_t mote;
	struct vec3 offset; /* of a node that is under a mass */
	bool gives;         /* it is not the `from` of a one-way link */
	uint64_t target;    /* the id of the node that was named */
};

struct link {
	uint64_t id; /* of its record */
	struct link_end ends[2];
	enum link_type type;
	double stiffness, damping, yield, reach;
	double length; /* at rest */
	double blend;  /* from 0 to 1 */

	/* Of this step. */
	struct vec3 places[2], impulse; /* the impulse is on the first end */
	double span, parting;           /* as it began */
};

static inline struct vec3
link_end_place(const struct link_end *end)
{
	return vec3_add(end->lump->motes.items[end->mote].place, end->offset);
}

/* At the start of a slice, over all links: the first adds to the loads, which the second reads. */
void link_load(const struct link *link, double seconds);
void link_choose_blend(struct link *link, const struct setting *setting);

/* Before any force of a step has acted. */
bool link_begin(struct link *link, struct moment *moment, struct error *err);

/* May be repeated, to settle stiff links that share an end. */
void link_solve(struct link *link, const struct moment *moment);

/* When all the forces of the step have acted: a plastic link keeps what it has yielded. */
void link_finish(struct link *link, const struct moment *moment);
