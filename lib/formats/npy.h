/* NumPy's .npy files, holding the places of joints. */
#pragma once

#include "formats/import.h"

/* Fills a new scene from an array of frames x joints x 3. */
bool npy_read(struct scene *scene, struct input *input, const struct import_params *params,
              struct error *err);
