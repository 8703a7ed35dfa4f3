/*
 * Checked walks through the JSON of a glTF file. A value remembers the way to it, so that an error
 * can say `meshes[2].primitives[0].mode`. What is absent or wrong yields the fallback, so a run of
 * calls needs one check of err before anything is trusted.
 */
#pragma once

#include <jansson.h>

#include "base/error.h"

struct gltf_value {
	json_t *json; /* borrowed; NULL if absent */
	size_t index; /* its place, if it is an item of an array */
	char path[112];
};

/* A member of an object. */
struct gltf_value gltf_get(struct gltf_value object, const char *key, struct error *err);

/* The same, but absence is an error. */
struct gltf_value gltf_require(struct gltf_value object, const char *key, struct error *err);

/* An object's member in its `extensions`. */
struct gltf_value gltf_extension(struct gltf_value object, const char *name, struct error *err);

/* How many items an array has; 0 once err holds an error, which ends the loops over it. */
size_t gltf_count(struct gltf_value array, struct error *err);
struct gltf_value gltf_at(struct gltf_value array, size_t index);

/* The item of a table that an index refers to; absent if the index is. */
struct gltf_value gltf_follow(struct gltf_value index, struct gltf_value table, struct error *err);

/* Numbers are at most SCHEMA_LARGEST, and sizes are whole and fit 32 bits. */
double gltf_real(struct gltf_value value, double fallback, struct error *err);
size_t gltf_size(struct gltf_value value, size_t fallback, struct error *err);
const char *gltf_text(struct gltf_value value, const char *fallback, struct error *err);

/* Reads an array of exactly `count` numbers. False, with the numbers untouched, if it is absent. */
bool gltf_reals(struct gltf_value array, double *numbers, size_t count, struct error *err);

/* The place of a string in a list that ends with NULL; 0 if it is absent. */
int gltf_word(struct gltf_value value, const char *const *words, struct error *err);
