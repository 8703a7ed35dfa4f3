/* glTF 2, as JSON or in its binary container. */
#pragma once

#include "base/input.h"
#include "formats/import.h"

/* Adds the file's default scene to an empty one, with one animation as tracks. */
bool gltf_read(struct scene *scene, struct input *input, const struct import_params *params,
               struct error *err);
