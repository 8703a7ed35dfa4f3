/* Foreign models, going out. */
#pragma once

#include "formats/conversion.h"
#include "scene/reader.h"

/* In the order of export_format_names. */
enum export_format {
	EXPORT_BY_SUFFIX = -1,
	EXPORT_SCENE,
	EXPORT_BVH,
	EXPORT_GLTF,
	EXPORT_GLB,
	EXPORT_OBJ,
	EXPORT_PLY,
};

extern const char *const export_format_names[];

struct export_params {
	const char *path; /* the value of -o, or NULL */
	enum export_format format;
	struct range range;
	struct conversion conversion;
	bool plain; /* numbers are to be text, where the format has the choice */
};

/*
 * The format that a path's suffix names, or else a scene; EXPORT_BY_SUFFIX if it names a model that
 * cannot be written. The path may be NULL.
 */
enum export_format export_format_of(const char *path);

/* Fails, as misuse, if the format cannot do what the rest asks. */
bool export_check(const struct export_params *params, struct error *err);

/* Reads a scene, runs any keys and tracks, and writes it in a format other than EXPORT_SCENE. */
bool export_model(const struct scene_reader_params *source, const struct export_params *params,
                  struct error *err);
