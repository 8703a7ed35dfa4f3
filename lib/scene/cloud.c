#include "scene/cloud.h"

enum cloud_drawing
cloud_drawing(const struct thing *cloud)
{
	const enum cloud_drawing usual = thing_target(cloud, KEY_OF)  ? DRAW_INSTANCES
	                                 : cloud->kind == KIND_MATTER ? DRAW_METABALLS
	                                                              : DRAW_SPHERES;

	return (enum cloud_drawing)thing_real_or(cloud, KEY_DRAW, usual);
}

double
cloud_radius(const struct thing *cloud)
{
	return thing_real_or(cloud, KEY_RADIUS, 0.02);
}

bool
cloud_wants_velocities(const struct thing *cloud)
{
	return thing_find(cloud, KEY_VELOCITIES) || thing_real(cloud, KEY_STREAK) > 0 ||
	       (cloud_drawing(cloud) == DRAW_INSTANCES && cloud->kind == KIND_PARTICLES);
}

bool
cloud_wants_ages(const struct thing *cloud)
{
	return thing_find(cloud, KEY_AGES) || thing_find(cloud, KEY_SIZES) ||
	       thing_find(cloud, KEY_COLORS) || thing_find(cloud, KEY_OPACITIES) ||
	       thing_find(cloud, KEY_GLOWS);
}
