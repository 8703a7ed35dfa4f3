/* Clouds: particles, flocks and matter, whose points are drawn in one of a few ways. */
#pragma once

#include "scene/thing.h"

enum cloud_drawing { DRAW_POINTS, DRAW_BILLBOARDS, DRAW_SPHERES, DRAW_METABALLS, DRAW_INSTANCES };

/* Its draw=, or else the way that its kind and other keys suggest. */
enum cloud_drawing cloud_drawing(const struct thing *cloud);

/* Its radius=, or else the usual one, in its own space. */
double cloud_radius(const struct thing *cloud);

/* Whether a solver should write its `velocities`, and its `ages`: it has them, or is drawn by them.
 */
bool cloud_wants_velocities(const struct thing *cloud);
bool cloud_wants_ages(const struct thing *cloud);
