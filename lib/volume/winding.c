#include "volume/winding.h"

#include <stdlib.h>

struct skewer {
	const struct mesh *mesh;
	const struct affine *map;
	struct vec3 from;
	int way, winding;
};

static bool
count_crossing(void *context, uint32_t face)
{
	struct skewer *skewer = context;
	struct vec3 corners[3];
	double ahead = 0;
	int sides = 0;

	mesh_place_face(skewer->mesh, face, skewer->map, corners);
	for (int i = 0; i < 3; i++)
		corners[i] = vec3_sub(corners[i], skewer->from);
	for (int i = 0; i < 3; i++) {
		const double weight = vec3_cross(corners[(i + 1) % 3], corners[(i + 2) % 3]).x;

		sides += (weight > 0) - (weight < 0);
		ahead += weight * corners[i].x;
	}
	if (abs(sides) == 3 && ahead * sides * skewer->way > 0)
		skewer->winding += skewer->way * sides / 3;
	return true;
}

int
winding_count(const struct box_tree *tree, const struct mesh *mesh, const struct affine *map,
              struct vec3 from, int way)
{
	struct skewer skewer = {mesh, map, from, way, 0};
	struct bounds ray = {from, from};

	if (way > 0)
		ray.high.x = INFINITY;
	else
		ray.low.x = -INFINITY;
	box_tree_near(tree, ray, count_crossing, &skewer);
	return skewer.winding;
}
