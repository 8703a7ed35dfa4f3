#include "ray/panel.h"

struct triangle {
	struct vec3 corners[3];
};

static struct triangle
triangle_of(const struct mesh *mesh, const struct affine *map, size_t face)
{
	struct triangle triangle;

	mesh_place_face(mesh, face, map, triangle.corners);
	return triangle;
}

/* A linear function that is 0 at its origin. */
struct slope {
	struct vec3 gradient, origin;
};

static double
slope_at(struct slope slope, struct vec3 point)
{
	return vec3_dot(slope.gradient, vec3_sub(point, slope.origin));
}

static void
store_slope(float row[4], struct slope slope, double shift)
{
	vec3_store_floats(row, slope.gradient);
	row[3] = (float)(shift - vec3_dot(vec3_load_floats(row), slope.origin));
}

/* The weight of one corner: 1 there, and 0 along the opposite edge. */
static struct slope
weight_of(const struct triangle *triangle, int corner)
{
	const struct vec3 from = triangle->corners[(corner + 1) % 3];
	const struct vec3 edge = vec3_sub(triangle->corners[(corner + 2) % 3], from);
	const struct vec3 area = vec3_cross(edge, vec3_sub(triangle->corners[corner], from));

	return (struct slope){vec3_scale(vec3_cross(area, edge), 1 / vec3_dot(area, area)), from};
}

static bool
is_corner(const struct triangle *triangle, struct vec3 point, double tolerance)
{
	for (int i = 0; i < 3; i++)
		if (vec3_distance(triangle->corners[i], point) <= tolerance)
			return true;
	return false;
}

/* The corner of the first that lies across a parallelogram from one of the second's; or -1. */
static int
find_pairing(const struct triangle *first, const struct triangle *second)
{
	const bool has_area = isfinite(vec3_length(weight_of(first, 0).gradient));

	for (int i = 0; i < 3; i++) {
		const struct vec3 a = first->corners[(i + 1) % 3], b = first->corners[(i + 2) % 3];
		const struct vec3 across = vec3_sub(vec3_add(a, b), first->corners[i]);

		if (has_area && is_corner(second, a, 0) && is_corner(second, b, 0) &&
		    is_corner(second, across, 2e-7 * vec3_distance(a, b)))
			return i;
	}
	return -1;
}

static struct ray_panel
make_panel(const struct triangle halves[2], int corner, bool is_pair)
{
	const struct vec3 start = halves[0].corners[corner];
	const struct vec3 along_u = vec3_sub(halves[0].corners[(corner + 1) % 3], start);
	const struct vec3 along_v = vec3_sub(halves[0].corners[(corner + 2) % 3], start);
	const struct vec3 middle = vec3_step(start, vec3_add(along_u, along_v), 0.5);
	const struct slope u = weight_of(halves, (corner + 1) % 3),
			   v = weight_of(halves, (corner + 2) % 3);
	struct ray_panel panel = {
		.steepness = (float)fmax(vec3_length(u.gradient), vec3_length(v.gradient)),
		.is_pair = is_pair};

	store_slope(panel.height,
	            (struct slope){vec3_unit(vec3_cross(along_u, along_v), vec3_axis(1)), start},
	            0);
	store_slope(panel.u, u, -0.5);
	store_slope(panel.v, v, -0.5);
	for (int half = 0; half <= is_pair; half++)
		for (int i = 0; i < 2; i++) {
			const struct slope weight = weight_of(&halves[half], i + 1);

			vec3_store_floats(panel.weights[half][i],
			                  vec3(vec3_dot(weight.gradient, along_u),
			                       vec3_dot(weight.gradient, along_v),
			                       slope_at(weight, middle)));
		}
	return panel;
}

static void
add_faces(struct ray_panels *panels, const struct mesh *mesh, const struct affine *map, int item)
{
	for (size_t face = 0; face < mesh->face_count; face++) {
		const bool is_last = face + 1 == mesh->face_count;
		const struct triangle halves[] = {triangle_of(mesh, map, face),
		                                  triangle_of(mesh, map, face + !is_last)};
		const int corner = is_last ? -1 : find_pairing(&halves[0], &halves[1]);
		struct ray_panel panel = make_panel(halves, corner < 0 ? 0 : corner, corner >= 0);

		panel.item = item;
		panel.faces[0] = (int32_t)face;
		face += panel.is_pair;
		panel.faces[1] = (int32_t)face;

		/* A triangle with no area has no slopes. */
		if (isfinite(panel.steepness) && panel.steepness > 0)
			panels->items[panels->count++] = panel;
	}
}

const float *
ray_panels_add(struct ray_panels *panels, const struct shape *mesh, const struct affine *map,
               int item)
{
	const double handedness = affine_determinant(map) < 0 ? -1 : 1;
	const size_t first = panels->face_count;

	panels->bounds =
		bounds_join(first > 0 ? panels->bounds : BOUNDS_EMPTY, shape_bounds(mesh, map));
	panels->box = ray_box_around(panels->bounds);
	panels->extent =
		(float)fmax(vec3_length(panels->bounds.low), vec3_length(panels->bounds.high));
	add_faces(panels, &mesh->mesh, map, item);
	for (size_t face = 0; face < mesh->mesh.face_count; face++) {
		const struct triangle triangle = triangle_of(&mesh->mesh, map, face);
		const struct vec3 *corners = triangle.corners;
		const struct vec3 area = vec3_normal(corners[0], corners[1], corners[2]);

		vec3_store_floats(panels->normals[panels->face_count++],
		                  vec3_unit(vec3_scale(area, handedness), vec3_axis(1)));
	}
	return (const float *)panels->normals + 4 * first;
}
