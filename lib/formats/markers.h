/* Tables of the places of markers or joints: CSV, TSV and TRC. */
#pragma once

#include "formats/import.h"

/* Fills a new scene with a node for each marker. */
bool markers_read(struct scene *scene, struct input *input, const struct import_params *params,
                  struct error *err);
