/*
 * One node of a rig, and the ways in which it may move. Steps of its freedoms are in radians, or in
 * its `stride`, and then eased by its stiffness.
 */
#pragma once

#include "math/socket.h"
#include "scene/override.h"

enum { NO_LINK = -1, LINK_MOST_FREEDOMS = 6 };

/* What a solver may change about a link. */
struct setting {
	double value;         /* a hinge's degrees, or a slider's slide */
	struct quat turn;     /* within the parent, but for a hinge's angle */
	struct vec3 position; /* within the parent, but for a slider's slide */
};

struct link {
	struct setting setting;
	struct affine world;
	struct quat turn;

	struct thing *node;
	int parent;           /* or NO_LINK, if all above it stands still */
	enum joint_type type; /* fixed unless it is posed from its setting */
	struct vec3 scale, axis;
	bool is_rigid; /* nothing scales or mirrors it */

	int freedom;      /* the first of its own, or its leader's */
	int own_freedoms; /* those of its type */
	bool travels;     /* which gives it three more */
	bool is_carried;  /* it is the top of a re-rooted rig */
	double stride;
	double ease; /* 1 without stiffness, and 0 when it is held still */

	double min, max;
	bool has_socket;
	struct socket socket;
	int leader; /* the link that it mimics, or NO_LINK */
	double ratio, offset;

	struct setting given, preferred;
	double prefer;       /* how strongly */
	bool is_firm;        /* a goal of full weight moves it */
	double part_weight;  /* the most that any other goal has that moves it */
	struct vec3 blended; /* the spin that such a weight takes a share of */
};

/* Of a node that is only carried along. It must be posed. Its parent's link may be NULL. */
void link_fix(struct link *link, struct thing *node, const struct link *parent);

/* Lets such a link be posed from its setting. `rest` is what limits are measured from. */
void link_loosen(struct link *link, struct quat rest, double metre);

/* The axes of its own freedoms, in its own space. */
void link_axes(const struct link *link, struct vec3 axes[3]);

/* A point of the world as the posed link sees it, without its own scale. */
struct vec3 link_inward(const struct link *link, struct vec3 point);

/* Moves it as far as its limits allow. */
void link_move(struct link *link, const double *steps);

/* The steps that would bring it to another setting. */
void link_steps(const struct link *link, const struct setting *to, double *steps);

/* Gives it the legal setting that is nearest to this one. */
void link_set(struct link *link, const struct setting *setting);

/* Gives the node its setting. */
bool link_store(const struct link *link, struct scene *scene, struct overrides *overrides,
                struct error *err);

struct setting setting_mix(const struct setting *a, const struct setting *b, double share);
bool setting_equal(const struct setting *a, const struct setting *b);

/* What the node's keys say. */
struct setting setting_of(const struct thing *node);

/* Those that are its to change: a mimic has none. */
static inline int
link_freedoms(const struct link *link)
{
	return link->leader != NO_LINK ? 0 : link->own_freedoms + 3 * link->travels;
}

/* What a step of 1 adds to a hinge's or a slider's value. */
static inline double
link_value_unit(const struct link *link)
{
	return link->type == JOINT_SLIDER ? link->stride : in_degrees(1);
}

/* Whether a limit stops one of its own freedoms from taking this step. */
static inline bool
link_is_stopped(const struct link *link, int freedom, double step)
{
	if (link->own_freedoms == 1)
		return step < 0 ? link->setting.value <= link->min
		                : link->setting.value >= link->max;
	return link->has_socket &&
	       socket_is_stopped(&link->socket, link->setting.turn, freedom, step);
}
