/* OBJ, PLY, STL, FBX and COLLADA, by way of assimp. */
#pragma once

#include "formats/import.h"

/* Fills a new scene, with one animation as tracks. */
bool assimp_read(struct scene *scene, struct input *input, enum model_format format,
                 const struct import_params *params, struct error *err);
