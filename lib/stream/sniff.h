/* Tells what a file holds, by its first bytes and then by its suffix. */
#pragma once

#include "base/input.h"

/* In the order of model_format_names. */
enum model_format {
	MODEL_UNKNOWN = -1,
	MODEL_SCENE,
	MODEL_BVH,
	MODEL_GLTF,
	MODEL_NPY,
	MODEL_CSV,
};

extern const char *const model_format_names[];

/* Consumes nothing. Text of no other format is a scene; pictures and films are errors. */
bool sniff_model(struct input *input, enum model_format *format, struct error *err);
