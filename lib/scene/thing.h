/* One declared thing: a node, a material, the world or the clip. */
#pragma once

#include "math/affine.h"
#include "scene/value.h"

/* Where a node stands, as of the last scene_pose. */
struct pose {
	struct affine local, world;
	struct quat turn; /* the world rotation, without scale */
	uint64_t stamp;   /* the latest change to this node or any above it */
	bool visible;     /* it and every node above it */
};

struct thing {
	enum kind kind;
	char *name; /* NULL for the world and the clip */
	struct location where;
	LIST(struct value) values; /* only the keys that were given */

	uint64_t id;          /* from 1, and never reused */
	uint64_t born, stamp; /* the scene's ticks at its declaration and its last change */
	bool dropped;

	/* Nodes only, kept by scene_settle. */
	struct thing *parent, *first_child, *next_sibling;
	size_t index; /* its place in the scene's things */
	struct pose pose;
	bool pose_stale;

	/* Nodes only, kept by binding_link. */
	struct thing *first_deformer,
		*next_deformer;    /* among its children, and among its siblings */
	struct thing *deformed_at; /* the nearest node, at or above it, that has any */
	uint64_t deformer_set,
		deformer_set_stamp; /* a sum that tells all those, and its last change */

	bool warned_of_fit; /* of a skin: that its joints are far from a shape */
	struct form *form;  /* kept by scene/form.h; NULL until it is needed */
};

/* NULL if the key was never given. */
const struct value *thing_find(const struct thing *thing, enum key key);

/* The value that one like this would replace, or NULL. */
const struct value *thing_find_like(const struct thing *thing, const struct value *like);

/* Copies that value, or else the key's default. With neither, the copy is zeroed. */
bool thing_copy_like(const struct thing *thing, const struct value *like, struct value *copy,
                     struct error *err);

/* These fall back on the schema's default. The thing's kind must have the key. */
const double *thing_numbers(const struct thing *thing, enum key key);
double thing_real(const struct thing *thing, enum key key);
int thing_int(const struct thing *thing, enum key key);
struct vec3 thing_vector(const struct thing *thing, enum key key);

/* For keys without a default of their own. */
double thing_real_or(const struct thing *thing, enum key key, double fallback);
struct vec3 thing_vector_or(const struct thing *thing, enum key key, struct vec3 fallback);

/* The tick at which a key last changed; 0 if it was never given. */
uint64_t thing_stamp(const struct thing *thing, enum key key);

/* Empty if the key was never given. */
const struct array *thing_array(const struct thing *thing, enum key key);

/* The numbers of such an array, or NULL if it has none. */
const float *thing_reals(const struct thing *thing, enum key key);

/* The thing that a key names, or NULL. Valid once the scene has settled. */
struct thing *thing_target(const struct thing *thing, enum key key);

/* The same for a list of names. */
struct thing *const *thing_targets(const struct thing *thing, enum key key, size_t *count);

/* The rotation given by quat= or rot=, before any hinge or aim. */
struct quat thing_rotation(const struct thing *thing);

/* Whether it has any key of a body record. */
bool thing_is_body(const struct thing *thing);

/* Whether it is a body that forces have yet to move. A plane never is. */
bool thing_is_dynamic(const struct thing *thing);

/* The same for cloth, a cloud and their like. Texels that stand still are as good as any. */
bool thing_awaits_solver(const struct thing *thing);

/* A light's type=, or else the one that its other keys suggest. */
enum light_type thing_light_type(const struct thing *light);

static inline uint64_t
stamp_later(uint64_t a, uint64_t b)
{
	return a > b ? a : b;
}

static inline bool
thing_is_node(const struct thing *thing)
{
	return schema_kinds[thing->kind].is_node;
}

/* Whether a node is this other one, or anywhere under it. */
static inline bool
thing_is_within(const struct thing *node, const struct thing *top)
{
	while (node && node != top)
		node = node->parent;
	return node != NULL;
}

/* The next node in a walk through `top` and all under it, parents first; NULL after the last. */
static inline struct thing *
thing_next_under(const struct thing *top, const struct thing *node)
{
	if (node->first_child)
		return node->first_child;
	while (node != top && !node->next_sibling)
		node = node->parent;
	return node == top ? NULL : node->next_sibling;
}

/* Puts a thing's place, kind and name before the error that has been recorded. It is false. */
static inline bool
thing_blame(const struct thing *thing, struct error *err)
{
	return error_prefix(err, thing->where, "%s \"%.60s\": ", schema_kinds[thing->kind].name,
	                    thing->name);
}

/* A key that the thing has already, or a second orientation, is an error. It is not located. */
bool thing_accepts(const struct thing *thing, const struct value *value, struct error *err);

/* Parses every field of a record into a thing's values, which must be empty. */
bool thing_parse(struct thing *thing, const struct record *record,
                 const struct value_options *options, struct error *err);

/* Gives one of its values an earlier stamp, and the thing too if nothing else has changed since. */
void thing_backdate(struct thing *thing, const struct value *value, uint64_t stamp);

/* Frees the values and keeps the list's memory. */
void thing_clear(struct thing *thing);
void thing_free(struct thing *thing);
