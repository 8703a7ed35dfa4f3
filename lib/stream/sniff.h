/* Tells what a file holds, by its first bytes and then by its suffix. */
#pragma once

#include "base/input.h"

/* In the order of model_format_names. */
enum model_format {
	MODEL_UNKNOWN = -1,
	MODEL_SCENE,
	MODEL_BVH,
	MODEL_GLTF,
	MODEL_OBJ,
	MODEL_PLY,
	MODEL_STL,
	MODEL_FBX,
	MODEL_COLLADA,
	MODEL_URDF,
	MODEL_NPY,
	MODEL_CSV,
};

extern const char *const model_format_names[];

static inline bool
sniff_holds_meshes(enum model_format format)
{
	return format >= MODEL_GLTF && format <= MODEL_COLLADA;
}

/*
 * As input_open, but a path such as f/%04d.obj that is no file stands for a sequence of numbered
 * models. That gives an input with only a name, whose format is its suffix's.
 */
bool sniff_open(struct input *input, const char *path, struct error *err);
bool sniff_is_sequence(const struct input *input);

/* Consumes nothing. Text of no other format is a scene; pictures and films are errors. */
bool sniff_model(struct input *input, enum model_format *format, struct error *err);
