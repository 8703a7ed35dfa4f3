/* From models and scenes to one clean scene stream. */
#pragma once

#include "formats/import.h"

/*
 * Writes the operands, merged, and leaves the writer to be closed. `from` is the format of a
 * single operand, or MODEL_UNKNOWN to tell by looking.
 */
bool convert_to_scene(const char *const *paths, enum model_format from,
                      const struct import_params *params, struct scene_writer *writer,
                      struct error *err);
