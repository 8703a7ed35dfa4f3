#include "ray/solid.h"

/* A capsule's side touches its two spheres, and so leans past their equators. */
static struct ray_rod
make_rod(const struct rod *rod, bool round_ends)
{
	const double length = 2 * rod->half_length, narrowing = rod->bottom - rod->top;
	const bool has_side = length > (round_ends ? fabs(narrowing) * 1.0001 : 0);
	const double slope = has_side ? narrowing / length : 0;
	const double lean = round_ends ? slope : 0, upright = sqrt(1 - lean * lean);

	return (struct ray_rod){
		.half_length = (float)rod->half_length,
		.bottom = (float)rod->bottom,
		.top = (float)rod->top,
		.waist = (float)((rod->bottom + rod->top) / 2 / upright),
		.flare = (float)(-slope / upright),
		.from = has_side ? (float)(rod->bottom * lean - rod->half_length) : INFINITY,
		.to = has_side ? (float)(rod->top * lean + rod->half_length) : -INFINITY,
	};
}

struct ray_box
ray_box_around(struct bounds box)
{
	const struct bounds wide =
		bounds_widen(box, 1e-6 * (vec3_length(box.low) + vec3_length(box.high)));
	struct ray_box rounded;

	vec3_store_floats(rounded.low, wide.low);
	vec3_store_floats(rounded.high, wide.high);
	return rounded;
}

/* Squashing a solid in any direction leaves a sheet, which a very thin solid stands in for. */
static struct affine
thicken(struct affine map)
{
	struct vec3 *const axes[] = {&map.x, &map.y, &map.z};
	struct vec3 normal = {0};
	int lost = 0;

	for (int i = 0; i < 3; i++) {
		const struct vec3 face = vec3_cross(*axes[(i + 1) % 3], *axes[(i + 2) % 3]);

		if (vec3_length(face) > vec3_length(normal)) {
			normal = face;
			lost = i;
		}
	}
	const double area = vec3_length(normal), width = sqrt(area);
	if (fabs(vec3_dot(*axes[lost], normal)) < 1e-9 * area * width)
		*axes[lost] = vec3_step(*axes[lost], normal, 1e-4 / width);
	return map;
}

bool
ray_solid_make(struct ray_solid *solid, const struct shape *shape, const struct affine *world)
{
	const struct affine map = thicken(*world);
	struct affine inverse;

	*solid = (struct ray_solid){.type = shape->type};
	if (!affine_invert(&map, &inverse) ||
	    vec3_length(inverse.x) + vec3_length(inverse.y) + vec3_length(inverse.z) > 1e15)
		return false;
	affine_store_floats((float *)solid->to_local, &inverse);
	affine_store_floats((float *)solid->to_world, &map);
	if (shape->type == SHAPE_PLANE || shape->type == SHAPE_MESH)
		return true;

	solid->box = ray_box_around(shape_bounds(shape, &map));
	if (shape->type == SHAPE_BOX) {
		vec3_store_floats(solid->half_size, shape->half_size);
		return vec3_length(shape->half_size) > 0;
	}
	solid->rod = make_rod(&shape->rod, shape->type == SHAPE_CAPSULE);
	return shape->rod.bottom + shape->rod.top > 0;
}
