/* A solution as tables with tabs and a heading: see pegbar-photomodel(1). */
#pragma once

#include "blocks/solution.h"

/* A row for each mark. */
bool solution_write_errors(const struct solution *solution, const char *path, struct error *err);

/* A row for each named length, each measure of a block, and each lens. */
bool solution_write_dimensions(const struct solution *solution, const char *path,
                               struct error *err);
