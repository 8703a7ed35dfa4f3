/*
 * The geometry of a shape once it has been generated and deformed. Every reader works this out for
 * itself, so a stream carries only joints and weights. Results are kept with the node until
 * something that they depend on changes. The scene must be posed, and its arrays unpacked.
 */
#pragma once

#include "geom/skinning.h"
#include "scene/thing.h"

struct form {
	struct mesh rest; /* before any deformer, and before it has moved by itself */
	struct mesh mesh; /* after all of them, in the node's own space */

	struct thing *skin;           /* the one that moves it, or NULL */
	struct influences influences; /* of that skin's joints: the mesh's own, or automatic ones */

	struct mesh_buffer generated, deformed;
	struct weights automatic;
	uint64_t stamp, rest_stamp, weights_stamp;
};

/* Any shape, as triangles; NULL on error. What it points to lasts until the scene changes. */
const struct form *form_evaluate(struct thing *shape, struct error *err);

/* The latest change to anything that a shape's geometry, in its own space, depends on. */
uint64_t form_stamp(const struct thing *shape);

/* Whether a node is a shape that has to be evaluated, being no plain solid or plain mesh. */
bool form_is_needed(const struct thing *node);

/* Whether it leaves its rest without a deformer, as it is simulated or follows other nodes. */
bool form_moves_itself(const struct thing *shape);

/* The shape that a cloth is cut from or that strands grow on; NULL for others. */
struct thing *form_base(const struct thing *shape);

/* Fails if a shape's bases go round in a loop, or are too many. */
bool form_check_bases(const struct thing *shape, struct error *err);

/* A solid, a plane or a mesh, as its own keys give it; false for other nodes. */
bool form_plain_shape(const struct thing *node, struct shape *shape);

/* Any shape before it is deformed. */
bool form_rest_shape(struct thing *node, struct shape *shape, struct error *err);

/* The same, always as triangles; NULL on error. */
const struct mesh *form_rest_mesh(struct thing *shape, struct error *err);

/* The deformer, hidden or not, that acts on a shape after `previous`. Start with NULL. */
struct thing *form_next_deformer(const struct thing *shape, const struct thing *previous);

/* The map from a shape's space to that of one of its deformers; false if there is none. */
bool form_map_into(const struct thing *shape, const struct thing *deformer, struct affine *into);

/* Safe on NULL. */
void form_destroy(struct form *form);
