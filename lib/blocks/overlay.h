/* A solution's edges, and the marks, drawn over each photograph. */
#pragma once

#include "blocks/solution.h"
#include "scene/scene.h"

/* A frame for each. The scene is that of solution_erect. */
bool solution_write_overlays(const struct solution *solution, const struct scene *scene,
                             const char *path, int threads, struct error *err);
