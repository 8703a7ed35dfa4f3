/* The kinds that have their keys and checks in files of their own, and what those files share. */
#pragma once

#include <math.h>

#include "scene/thing.h"

#define ANY -SCHEMA_LARGEST, SCHEMA_LARGEST
#define FROM(low) low, SCHEMA_LARGEST
#define NONE NAN

/* Lengths are in the scene's unit. */
#define LENGTH "length"
#define SPEED "length a second"

extern const struct key_spec cloth_keys[], rope_keys[], pin_keys[];
extern const struct key_spec curve_keys[], surface_keys[], strands_keys[];
extern const struct key_spec particles_keys[], emitter_keys[], vortex_keys[], attractor_keys[];
extern const struct key_spec flock_keys[];
extern const struct key_spec mass_keys[], link_keys[], matter_keys[];
extern const struct key_spec pane_keys[], texels_keys[];

/* Each passes every kind but those of its file. Errors here are not located. */
bool check_cloth(const struct thing *thing, struct error *err);
bool check_cloud(const struct thing *thing, struct error *err);
bool check_texels(const struct thing *thing, struct error *err);
bool check_curve(const struct thing *thing, struct error *err);
bool check_flock(const struct thing *thing, struct error *err);
bool check_network(const struct thing *thing, struct error *err);
bool check_pane(const struct thing *thing, struct error *err);
bool check_particles(const struct thing *thing, struct error *err);

/* An array's length is a multiple of `size`. `each` completes "holds 5 numbers, not ...". */
bool check_groups(const struct thing *thing, enum key key, size_t size, const char *each,
                  struct error *err);

/* It is empty, or has so many numbers for each of `count` things. */
bool check_matches(const struct thing *thing, enum key key, size_t width, size_t count,
                   const char *things, struct error *err);

/* Each of its indices is below the limit. */
bool check_below(const struct thing *thing, enum key key, size_t limit, const char *what,
                 struct error *err);

/* Its `min` is nowhere above its `max`, if it has both. */
bool check_corners(const struct thing *thing, struct error *err);
