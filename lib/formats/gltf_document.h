/*
 * A glTF file under construction: its JSON in memory, and its one buffer in a spool. Functions that
 * are given a JSON value take it over, even on failure, and take NULL to mean that memory ran out.
 */
#pragma once

#include <jansson.h>
#include <stdint.h>

#include "base/output.h"
#include "base/spool.h"
#include "formats/gltf_codes.h"

/* Empty when zeroed. */
struct gltf_document {
	json_t *root;
	struct spool binary;
	struct buffer pending; /* of the view being written */
	size_t view_start;
};

/* What the numbers of a view are. */
struct gltf_layout {
	enum gltf_component component;
	size_t width;
	int target; /* GLTF_VERTEX_BUFFER, GLTF_INDEX_BUFFER or 0 */
};

bool gltf_document_open(struct gltf_document *document, struct error *err);

/* Sets a member of an object. */
void gltf_put(json_t *object, const char *key, json_t *value, struct error *err);

/* Adds to an array in an object, making it if need be, and returns the item's index. */
int gltf_append(json_t *object, const char *key, json_t *item, struct error *err);

/* The object that holds an extension's part of another; it is made, and declared, if need be. */
json_t *gltf_extend(struct gltf_document *document, json_t *object, const char *name,
                    struct error *err);

json_t *gltf_numbers(const double *numbers, size_t count);

/* These add to the view being written, and gltf_end_view or gltf_end_accessor returns its index. */
void gltf_add_bytes(struct gltf_document *document, const void *bytes, size_t count,
                    struct error *err);
void gltf_add_floats(struct gltf_document *document, const float *numbers, size_t count,
                     struct error *err);
void gltf_add_whole(struct gltf_document *document, uint32_t number, size_t size,
                    struct error *err);
int gltf_end_view(struct gltf_document *document, int target, struct error *err);
int gltf_end_accessor(struct gltf_document *document, struct gltf_layout layout, struct error *err);

/* States the least and greatest of each of an accessor's numbers. */
void gltf_bound(struct gltf_document *document, int accessor, const double *low, const double *high,
                size_t width, struct error *err);

/* Writes it as a GLB, or as JSON with the buffer in a data URI. */
bool gltf_document_write(struct gltf_document *document, struct output *output, bool is_binary,
                         struct error *err);

void gltf_document_free(struct gltf_document *document);
