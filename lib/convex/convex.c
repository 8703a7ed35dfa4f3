#include "convex/convex.h"

#include "convex/hull.h"
#include "convex/solid.h"

enum { MERIDIANS = 64, PARALLELS = 32, MOST_SAMPLES = 2 * MERIDIANS * (PARALLELS + 1) };

/* Beyond this, products of several lengths would overflow. */
static const double LARGEST = 1e30;

static bool
is_alike(double a, double b)
{
	return fabs(fabs(a) - fabs(b)) <= 1e-6 * fabs(a);
}

/* Whether it only scales and mirrors along the axes, but for rounding. */
static bool
is_diagonal(const struct affine *map)
{
	const struct vec3 x = map->x, y = map->y, z = map->z;

	return fabs(x.y) + fabs(x.z) <= 1e-5 * fabs(x.x) &&
	       fabs(y.x) + fabs(y.z) <= 1e-5 * fabs(y.y) &&
	       fabs(z.x) + fabs(z.y) <= 1e-5 * fabs(z.z);
}

static struct rod
stretch_rod(struct rod rod, const struct affine *stretch)
{
	const double girth = fabs(stretch->x.x);
	const bool is_flipped = stretch->y.y < 0;

	return (struct rod){fabs(rod.half_length * stretch->y.y),
	                    girth * (is_flipped ? rod.top : rod.bottom),
	                    girth * (is_flipped ? rod.bottom : rod.top)};
}

/* Makes the wider end at least this wide. */
static struct rod
widen_rod(struct rod rod, double least)
{
	if (fmax(rod.bottom, rod.top) < least)
		rod.bottom = rod.top = least;
	return rod;
}

static struct convex
make_capsule(struct rod rod)
{
	rod = widen_rod(rod, convex_least_width(rod.half_length));

	const double radius = fmax(rod.bottom, rod.top);

	if (rod.half_length == 0)
		rod.bottom = rod.top = radius;
	return (struct convex){rod.half_length == 0 ? CONVEX_SPHERE : CONVEX_CAPSULE, rod,
	                       .thickness = radius, .reach = rod.half_length + radius};
}

static struct convex
make_cylinder(struct rod rod)
{
	rod = widen_rod(rod, convex_least_width(rod.half_length));

	const double radius = fmax(rod.bottom, rod.top);
	const double half = rod.half_length = fmax(rod.half_length, convex_least_width(radius));
	const double slant = hypot(2 * half, rod.top - rod.bottom);
	const double in_corner = 2 * half * radius / (slant + fabs(rod.top - rod.bottom));

	return (struct convex){CONVEX_CYLINDER, rod, .thickness = fmin(half, in_corner),
	                       .reach = hypot(half, radius)};
}

static struct convex
make_box(struct vec3 half, const struct affine *stretch)
{
	half = vec3(fabs(half.x * stretch->x.x), fabs(half.y * stretch->y.y),
	            fabs(half.z * stretch->z.z));

	const double least = convex_least_width(vec3_length(half));

	half = vec3(fmax(half.x, least), fmax(half.y, least), fmax(half.z, least));
	return (struct convex){CONVEX_BOX, .half_size = half,
	                       .thickness = fmin(half.x, fmin(half.y, half.z)),
	                       .reach = vec3_length(half)};
}

/* False if the shape needs a hull. */
static bool
make_plain(struct convex *convex, const struct shape *shape, const struct affine *stretch)
{
	const bool is_round = is_alike(stretch->x.x, stretch->z.z);

	if (shape->type == SHAPE_MESH || !is_diagonal(stretch))
		return false;
	if (shape->type == SHAPE_BOX)
		*convex = make_box(shape->half_size, stretch);
	else if (shape->type == SHAPE_CYLINDER && is_round)
		*convex = make_cylinder(stretch_rod(shape->rod, stretch));
	else if (is_round && is_alike(stretch->x.x, stretch->y.y))
		*convex = make_capsule(stretch_rod(shape->rod, stretch));
	else
		return false;
	return convex->reach < LARGEST;
}

static size_t
sample_rod(struct rod rod, bool is_capsule, struct vec3 *points)
{
	const int rings = is_capsule ? PARALLELS + 1 : 1;
	size_t count = 0;

	for (int ring = 0; ring < rings; ring++)
		for (int i = 0; i < MERIDIANS; i++) {
			const double up = is_capsule ? M_PI * ring / PARALLELS - M_PI / 2 : 0;
			const double round = 2 * M_PI * i / MERIDIANS;
			const struct vec3 out = {cos(up) * cos(round), sin(up),
			                         cos(up) * sin(round)};

			points[count++] = vec3_step(vec3(0, -rod.half_length, 0), out, rod.bottom);
			points[count++] = vec3_step(vec3(0, rod.half_length, 0), out, rod.top);
		}
	return count;
}

static size_t
sample_shape(const struct shape *shape, struct vec3 *points)
{
	switch (shape->type) {
	case SHAPE_MESH:
		for (size_t i = 0; i < shape->mesh.vertex_count; i++)
			points[i] = vec3_load_floats(shape->mesh.vertices + 3 * i);
		return shape->mesh.vertex_count;
	case SHAPE_BOX:
		for (int i = 0; i < 8; i++)
			points[i] =
				bounds_corner(bounds_around(vec3(0, 0, 0), shape->half_size), i);
		return 8;
	default:
		return sample_rod(shape->rod, shape->type == SHAPE_CAPSULE, points);
	}
}

static bool
make_hull(struct convex *convex, struct vec3 *points, size_t count, const struct affine *stretch,
          struct error *err)
{
	if (count == 0)
		return error_set(err, "the mesh is empty, so it has no solid shape");
	for (size_t i = 0; i < count; i++) {
		points[i] = affine_vector(stretch, points[i]);
		if (!(vec3_length(points[i]) < LARGEST))
			return error_set(err, "the shape is too large to collide with");
	}

	struct hull *hull = hull_create(points, count, err);

	if (!hull)
		return false;
	*convex = (struct convex){CONVEX_HULL, .hull = hull, .thickness = hull->inner_radius};
	for (int i = 0; i < hull->vertex_count; i++)
		convex->reach = fmax(convex->reach, vec3_length(hull->vertices[i]));
	return true;
}

bool
convex_make(struct convex *convex, const struct shape *shape, const struct affine *stretch,
            struct error *err)
{
	if (shape->type == SHAPE_PLANE) {
		*convex = (struct convex){CONVEX_PLANE, .thickness = INFINITY, .reach = INFINITY};
		return true;
	}
	if (make_plain(convex, shape, stretch))
		return true;
	*convex = (struct convex){0};

	const size_t room = shape->type == SHAPE_MESH ? shape->mesh.vertex_count : MOST_SAMPLES;
	struct vec3 *points = memory_new(room, sizeof *points, err);
	const bool ok =
		points && make_hull(convex, points, sample_shape(shape, points), stretch, err);

	free(points);
	return ok;
}

static double
box_reach(struct vec3 half, double x, double y, double z)
{
	return half.x * fabs(x) + half.y * fabs(y) + half.z * fabs(z);
}

struct bounds
convex_bounds(const struct convex *convex, const struct affine *pose)
{
	const struct vec3 half = convex->half_size, x = pose->x, y = pose->y, z = pose->z;

	if (convex->type == CONVEX_PLANE)
		return bounds_around(vec3(0, 0, 0), vec3(INFINITY, INFINITY, INFINITY));
	if (convex->type == CONVEX_SPHERE)
		return bounds_around(pose->origin,
		                     vec3(convex->reach, convex->reach, convex->reach));
	if (convex->type == CONVEX_BOX)
		return bounds_around(pose->origin, vec3(box_reach(half, x.x, y.x, z.x),
		                                        box_reach(half, x.y, y.y, z.y),
		                                        box_reach(half, x.z, y.z, z.z)));

	const struct solid solid = solid_of(convex, pose, vec3(0, 0, 0));
	double low[3], high[3];

	for (int axis = 0; axis < 3; axis++) {
		low[axis] = -solid_reach(&solid, vec3_negate(vec3_axis(axis)));
		high[axis] = solid_reach(&solid, vec3_axis(axis));
	}
	return (struct bounds){vec3_load(low), vec3_load(high)};
}

void
convex_free(struct convex *convex)
{
	hull_destroy(convex->hull);
	*convex = (struct convex){0};
}
