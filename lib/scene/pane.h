/* What the drawing and the breaking of a pane agree on. */
#pragma once

#include "scene/thing.h"

/* Its width, height and thickness, in its own space. */
struct vec3 pane_size(const struct thing *pane);
