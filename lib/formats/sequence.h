/* Numbered models, such as a simulation writes, as the frames of one clip. */
#pragma once

#include "formats/import.h"

/*
 * Writes the file numbered n as frame n, with only what has changed, and leaves the writer to be
 * closed. The format must be one that holds meshes.
 */
bool sequence_import(const char *pattern, enum model_format format,
                     const struct import_params *params, struct scene_writer *writer,
                     struct error *err);
