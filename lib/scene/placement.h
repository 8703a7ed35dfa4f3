/* The visible nodes of a scene as a flat list, with instances spelled out. */
#pragma once

#include "geom/shape.h"
#include "scene/dye.h"
#include "scene/scene.h"

#define PLACEMENT_NONE SIZE_MAX

struct placement {
	struct thing *node;
	const struct thing *owner;    /* the outermost instance that made this copy, or the node */
	const struct thing *material; /* its own or the nearest above it; NULL if there is none */
	struct affine world;
	uint64_t stamp;          /* the latest change to anything that placed or shaped it */
	uint64_t shape_stamp;    /* to anything that shaped it */
	const struct form *form; /* of a shape that is generated, deformed or textured; else NULL */
	size_t serial;           /* its place in the list as collected */
	size_t above;            /* that of its parent, or PLACEMENT_NONE */

	/*
	 * The same in every frame, and never 0. It is the node's id, or for a copy a hash of that
	 * and of the instances that made it.
	 */
	uint64_t identity;

	struct dye dye; /* of the point of a cloud that it stands at or under, if `is_dyed` */
	bool is_dyed;
	bool has_colors; /* it is a cloud with `colors`, or is drawn for one */
	bool is_member;  /* it is the original of the cloud above it, at one of its points */

	bool is_in_crowd; /* it is such a member, or under one */

	bool is_copy;
	bool is_original; /* it is what the instance above it names, and stands where that does */
	bool material_is_imposed; /* by the node itself, so it outranks that of its original */
};

/* Empty when zeroed; release with list_free. */
typedef LIST(struct placement) placements;

/* Poses a settled scene and lists it, parents first. */
bool placements_list(placements *list, struct scene *scene, struct error *err);

/* The same, with the instances that clouds are drawn as. They are for the eye, and not to touch. */
bool placements_list_drawn(placements *list, struct scene *scene, struct error *err);

/* Then evaluates the forms, which may take long. That of a cloud is its motes_outline. */
bool placements_form(placements *list, struct error *err);

/* placements_list, and then placements_form. */
bool placements_collect(placements *list, struct scene *scene, struct error *err);

/* The identity in 32 bits. A copy's has the highest set, which keeps it from any node's. */
uint32_t placement_short_identity(const struct placement *placement);

/* The same for the point of a cloud that has this id. */
uint32_t placement_point_identity(const struct placement *cloud, uint32_t id);

/* The geometry of a shape or a plane, once formed; false for other nodes. */
bool placement_shape(const struct placement *placement, struct shape *shape);
