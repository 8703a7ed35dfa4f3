/* The table that says what a scene holds. */
#pragma once

#include "scene/reader.h"

/*
 * Reads the scene through, and writes tab-separated rows to the path, or to standard output.
 * `clips` holds an importer's rows for its animations; if it is empty, the scene's own is listed.
 */
bool inventory_write(const struct scene_reader_params *source, struct buffer *clips,
                     const char *path, struct error *err);
