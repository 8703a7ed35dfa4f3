/*
 * The state of a scene in one frame, and what has changed.
 *
 * Time moves in ticks: the declarations are tick 1, and each frame is one more. Every value and
 * thing is stamped with the tick of its last change, so a writer or a renderer remembers one
 * number and can tell what is new. Setting a key to the value that it has is no change.
 */
#pragma once

#include "base/names.h"
#include "scene/notes.h"
#include "scene/thing.h"

enum { TICK_DECLARATIONS = 1, TICK_FIRST_FRAME = 2 };

struct scene {
	struct thing world, clip;
	LIST(struct thing *) things; /* the named ones, as declared */
	LIST(struct thing *) nodes;  /* each after its parent; valid once settled */
	struct names names;

	bool framed; /* false for a still, which counts as frame 0 */
	long frame;
	bool cut;
	uint64_t tick;

	/* Of this tick only. */
	LIST(struct thing *) dropped;
	struct notes notes;
	struct thing frame_keys; /* the x- keys of the frame record */

	struct notes trailer; /* the x- records after the last frame, once a reader has ended */

	uint64_t last_id;
	bool has_skipped; /* ids, which a writer must then pass on */
	bool links_stale;
};

void scene_init(struct scene *scene);

/* Starts the next tick. */
void scene_begin_frame(struct scene *scene, long frame, bool cut);

/* NULL if there is none. */
struct thing *scene_find(const struct scene *scene, const char *name);

/* The same, but absence is an error that suggests the nearest name. */
struct thing *scene_require(const struct scene *scene, const char *name, struct error *err);

/* A name that is taken is an error. */
struct thing *scene_declare(struct scene *scene, enum kind kind, const char *name,
                            struct location where, struct error *err);

/* Declares under the name or, if that is taken, under the name with a number after it. */
struct thing *scene_declare_unique(struct scene *scene, enum kind kind, const char *name,
                                   struct error *err);

/* The same, under a name that is put together as by printf. */
struct thing *scene_declare_print(struct scene *scene, enum kind kind, struct error *err,
                                  const char *format, ...) PRINTF_LIKE(4, 5);

/* Its children go with it when the scene settles, unless they have found another parent. */
bool scene_drop(struct scene *scene, struct thing *thing, struct error *err);

/* Takes dropped things out of `things`. They live on in `dropped` until the tick ends. */
void scene_sweep(struct scene *scene);

/* Takes the value over, leaving it zeroed, even on failure. */
bool scene_set(struct scene *scene, struct thing *thing, struct value *value, struct error *err);

/*
 * Shorthands for scene_set. They do nothing once err holds an error, so a run of them, even on a
 * thing that could not be declared, needs one check at its end.
 */
bool scene_set_copy(struct scene *scene, struct thing *thing, const struct value *value,
                    struct error *err);
bool scene_set_numbers(struct scene *scene, struct thing *thing, enum key key,
                       const double *numbers, struct error *err);
bool scene_set_real(struct scene *scene, struct thing *thing, enum key key, double number,
                    struct error *err);
bool scene_set_vector(struct scene *scene, struct thing *thing, enum key key, struct vec3 vector,
                      struct error *err);
bool scene_set_quat(struct scene *scene, struct thing *thing, struct quat rotation,
                    struct error *err);
bool scene_set_rate(struct scene *scene, struct rate rate, struct error *err);
bool scene_set_target(struct scene *scene, struct thing *thing, enum key key,
                      const struct thing *target, struct error *err);
bool scene_set_targets(struct scene *scene, struct thing *thing, enum key key,
                       const struct thing *const *targets, size_t count, struct error *err);

/* Takes the array over, leaving it zeroed, even on failure. */
bool scene_set_array(struct scene *scene, struct thing *thing, enum key key, struct array *array,
                     struct error *err);

/* These copy `count` items. Bytes are for a texture's `data`. */
bool scene_set_reals(struct scene *scene, struct thing *thing, enum key key, const float *items,
                     size_t count, struct error *err);
bool scene_set_indices(struct scene *scene, struct thing *thing, enum key key,
                       const uint32_t *items, size_t count, struct error *err);
bool scene_set_bytes(struct scene *scene, struct thing *thing, enum key key, const void *bytes,
                     size_t count, struct error *err);

/* Forgets a key. No record says that, so it is for the declarations only. */
void scene_unset(struct thing *thing, enum key key);

struct rate scene_rate(const struct scene *scene);
double scene_time(const struct scene *scene);

/* The number of the stream's last frame, or -1 if it is not known. */
long scene_last_frame(const struct scene *scene);

/* The unit vector that points up. */
struct vec3 scene_up(const struct scene *scene);

/* One metre, in the scene's unit. */
double scene_metre(const struct scene *scene);

/* Safe on a zeroed struct. */
void scene_free(struct scene *scene);
