/* Surfaces of revolution, and the solids. Profiles lie in the plane of x, the radius, and y. */
#include "geom/surfaces.h"

enum { SOLID_STEPS = 48, SUPPLE_STEPS = 32 };

/* One piece of a profile: a cubic between two points with tangents, or else an arc. */
struct span {
	struct vec3 from, to, leaving, arriving;
	double radius, first, last; /* of an arc about `from`; its angles rise from the equator */
	double v_from, v_to;
	int rows;
};

struct turning {
	struct span span;
	double angle;
	int columns;
};

static void
follow_span(const struct span *span, double t, struct vec3 *place, struct vec3 *way)
{
	if (span->radius > 0) {
		const double angle = span->first + t * (span->last - span->first);
		const double out = fabs(angle) < M_PI_2 - 1e-9 ? cos(angle) : 0;

		*place = vec3_step(span->from, vec3(out, sin(angle), 0), span->radius);
		*way = vec3(-sin(angle), out, 0);
		return;
	}
	const struct vec3 chord = vec3_sub(span->to, span->from);
	const struct vec3 early = vec3_sub(span->leaving, chord),
			  late = vec3_sub(span->arriving, chord);
	const double s = 1 - t;

	*place = vec3_step(
		vec3_step(vec3_step(vec3_scale(span->from, s), span->to, t), early, t * s * s),
		late, -t * t * s);
	*way = vec3_step(vec3_step(chord, early, s * (s - 2 * t)), late, t * (t - 2 * s));
}

static struct surface_point
sample_turning(const void *context, int column, int row)
{
	const struct turning *turning = context;
	const double u = (double)column / turning->columns, t = (double)row / turning->span.rows;
	const double angle = radians(fmod(u * turning->angle, 360)), x = sin(angle), z = cos(angle);
	struct vec3 place, way;

	follow_span(&turning->span, t, &place, &way);
	return (struct surface_point){
		vec3(place.x * x, place.y, place.x * z),
		vec3_unit(vec3(way.y * x, -way.x, way.y * z), vec3(0, 0, 0)), u,
		turning->span.v_from + t * (turning->span.v_to - turning->span.v_from)};
}

static int
columns_of(double angle, int steps)
{
	return (int)fmax(ceil(steps * angle / 360), 1);
}

static bool
turn_span(struct mesh_buffer *buffer, struct span span, double angle, int steps, struct error *err)
{
	const struct turning turning = {span, angle, columns_of(angle, steps)};

	return mesh_buffer_add_grid(buffer, turning.columns, span.rows, sample_turning, &turning,
	                            err);
}

static struct span
straight(struct vec3 from, struct vec3 to, double v_from, double v_to, int rows)
{
	return (struct span){
		from,         to,          vec3_sub(to, from), vec3_sub(to, from), .v_from = v_from,
		.v_to = v_to, .rows = rows};
}

static struct vec3
point_of(const struct lathe *lathe, size_t index)
{
	return vec3(lathe->points[2 * index], lathe->points[2 * index + 1], 0);
}

/*
 * The spline's direction at a point, for the span between it and `other`. A point given twice is a
 * corner, and a profile that ends where it began is smooth there too.
 */
static struct vec3
heading_at(const struct lathe *lathe, size_t index, size_t other)
{
	const size_t last = lathe->count - 1;
	const bool is_closed = vec3_distance(point_of(lathe, 0), point_of(lathe, last)) == 0;
	const size_t before = index > 0 ? index - 1 : is_closed ? last - 1 : 0;
	const size_t after = index < last ? index + 1 : is_closed ? 1 : last;
	const struct vec3 here = point_of(lathe, index), none = {0};
	const struct vec3 in = vec3_unit(vec3_sub(here, point_of(lathe, before)), none);
	const struct vec3 out = vec3_unit(vec3_sub(point_of(lathe, after), here), none);

	return vec3_unit(vec3_add(in, out), other > index ? out : in);
}

/* For so much of the outline's length. */
static int
rows_of(const struct lathe *lathe, double length, double total)
{
	return (int)fmax(ceil(lathe->steps * length / total),
	                 lathe->smooth ? ceil(lathe->steps / 12.0) : 1);
}

static double
count_vertices(const struct lathe *lathe, double total)
{
	double rings = 0;

	for (size_t i = 0; i + 1 < lathe->count; i++) {
		const double length = vec3_distance(point_of(lathe, i), point_of(lathe, i + 1));

		rings += length > 0 ? rows_of(lathe, length, total) + 1 : 0;
	}
	return rings * (columns_of(lathe->angle, lathe->steps) + 1);
}

bool
surface_lathe(struct mesh_buffer *buffer, const struct lathe *lathe, struct error *err)
{
	double total = 0, done = 0;

	for (size_t i = 0; i + 1 < lathe->count; i++)
		total += vec3_distance(point_of(lathe, i), point_of(lathe, i + 1));
	if (!mesh_buffer_check_size(count_vertices(lathe, total), err))
		return false;
	for (size_t i = 0; i + 1 < lathe->count; i++) {
		const struct vec3 from = point_of(lathe, i), to = point_of(lathe, i + 1);
		const double length = vec3_distance(from, to);

		if (length == 0)
			continue;
		struct span span = straight(from, to, done / total, (done + length) / total,
		                            rows_of(lathe, length, total));
		if (lathe->smooth) {
			span.leaving = vec3_scale(heading_at(lathe, i, i + 1), length);
			span.arriving = vec3_scale(heading_at(lathe, i + 1, i), length);
		}
		if (!turn_span(buffer, span, lathe->angle, lathe->steps, err))
			return false;
		done += length;
	}
	return true;
}

static bool
add_cap(struct mesh_buffer *buffer, double height, double radius, double first, double last,
        const double v[2], struct error *err)
{
	const struct span arc = {
		.from = {0, height, 0},
		.radius = radius,
		.first = first,
		.last = last,
		.v_from = v[0],
		.v_to = v[1],
		.rows = (int)ceil(SOLID_STEPS * (last - first) / (2 * M_PI) - 1e-9)};

	return radius == 0 || arc.rows < 1 || turn_span(buffer, arc, 360, SOLID_STEPS, err);
}

/* The side of a tapered capsule meets its spheres off their equators, at the angle `lean`. */
static bool
add_capsule(struct mesh_buffer *buffer, const struct rod *rod, int rows, struct error *err)
{
	const double length = 2 * rod->half_length, narrowing = rod->bottom - rod->top;
	const double lean = length > fabs(narrowing) ? asin(narrowing / length)
	                    : narrowing >= 0         ? M_PI_2
	                                             : -M_PI_2;
	const struct vec3 out = vec3(cos(lean), sin(lean), 0);
	const double low = rod->bottom * (M_PI_2 + lean), side = length * out.x;
	const double total = fmax(low + side + rod->top * (M_PI_2 - lean), 1e-100);
	const double v[] = {0, low / total, (low + side) / total, 1};
	const struct span wall =
		straight(vec3_step(vec3(0, -rod->half_length, 0), out, rod->bottom),
	                 vec3_step(vec3(0, rod->half_length, 0), out, rod->top), v[1], v[2], rows);

	return add_cap(buffer, -rod->half_length, rod->bottom, -M_PI_2, lean, v, err) &&
	       (fabs(lean) == M_PI_2 || turn_span(buffer, wall, 360, SOLID_STEPS, err)) &&
	       add_cap(buffer, rod->half_length, rod->top, lean, M_PI_2, v + 2, err);
}

static bool
add_cylinder(struct mesh_buffer *buffer, const struct rod *rod, int rows, struct error *err)
{
	const double half = rod->half_length;
	const struct vec3 corners[] = {
		{0, -half, 0}, {rod->bottom, -half, 0}, {rod->top, half, 0}, {0, half, 0}};

	for (int i = 0; i < 3; i++)
		if (vec3_distance(corners[i], corners[i + 1]) > 0 &&
		    !turn_span(buffer,
		               straight(corners[i], corners[i + 1], i == 2, i > 0,
		                        i == 1 ? rows : (rows + 3) / 4),
		               360, SOLID_STEPS, err))
			return false;
	return true;
}

struct box_face {
	struct vec3 normal, right, half_size;
	int steps;
};

static struct surface_point
sample_box_face(const void *context, int column, int row)
{
	const struct box_face *face = context;
	const double u = (double)column / face->steps, v = (double)row / face->steps;
	const struct vec3 corner = vec3_step(vec3_step(face->normal, face->right, 2 * u - 1),
	                                     vec3_cross(face->normal, face->right), 2 * v - 1);
	const struct vec3 half = face->half_size;

	return (struct surface_point){vec3_mul(corner, half), face->normal, u, v};
}

static bool
add_box(struct mesh_buffer *buffer, struct vec3 half_size, int steps, struct error *err)
{
	static const struct vec3 faces[6][2] = {
		{{0, 0, 1}, {1, 0, 0}},  {{1, 0, 0}, {0, 0, -1}}, {{0, 0, -1}, {-1, 0, 0}},
		{{-1, 0, 0}, {0, 0, 1}}, {{0, 1, 0}, {1, 0, 0}},  {{0, -1, 0}, {1, 0, 0}},
	};

	for (int i = 0; i < 6; i++)
		if (!mesh_buffer_add_grid(
			    buffer, steps, steps, sample_box_face,
			    &(struct box_face){faces[i][0], faces[i][1], half_size, steps}, err))
			return false;
	return true;
}

bool
surface_solid(struct mesh_buffer *buffer, const struct shape *solid, bool supple, struct error *err)
{
	const int rows = supple ? SUPPLE_STEPS : 1;

	if (solid->type == SHAPE_BOX)
		return add_box(buffer, solid->half_size, rows, err);
	return (solid->type == SHAPE_CAPSULE ? add_capsule : add_cylinder)(buffer, &solid->rod,
	                                                                   rows, err);
}
