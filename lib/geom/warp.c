#include "geom/warp.h"

static double
share_within(double x, double low, double high)
{
	return high > low ? clamp((x - low) / (high - low), 0, 1) : x > low;
}

static struct vec3
twist(struct vec3 point, double angle)
{
	const double c = cos(angle), s = sin(angle);

	return vec3(c * point.x + s * point.z, point.y, c * point.z - s * point.x);
}

/* The y axis becomes an arc of the same length. */
static struct vec3
bend(struct vec3 point, double low, double high, double angle)
{
	const double along = clamp(point.y, low, high) - low, beyond = point.y - low - along;
	const double c = cos(angle), s = sin(angle), half = angle / 2;
	const double chord = fabs(half) > 1e-9 ? along * sin(half) / half : along;

	return vec3(chord * sin(half) + c * point.x + s * beyond,
	            low + chord * cos(half) - s * point.x + c * beyond, point.z);
}

static void
bernstein(double weights[WARP_LARGEST_GRID], int count, double t)
{
	weights[0] = 1;
	for (int degree = 1; degree < count; degree++) {
		weights[degree] = 0;
		for (int i = degree; i > 0; i--)
			weights[i] = (1 - t) * weights[i] + t * weights[i - 1];
		weights[0] *= 1 - t;
	}
}

static struct vec3
lattice(const struct warp *warp, struct vec3 point)
{
	const struct vec3 low = warp->range.low, high = warp->range.high;
	const float *offset = warp->offsets;
	double x[WARP_LARGEST_GRID], y[WARP_LARGEST_GRID], z[WARP_LARGEST_GRID];

	bernstein(x, warp->grid[0], share_within(point.x, low.x, high.x));
	bernstein(y, warp->grid[1], share_within(point.y, low.y, high.y));
	bernstein(z, warp->grid[2], share_within(point.z, low.z, high.z));
	for (int k = 0; k < warp->grid[2]; k++)
		for (int j = 0; j < warp->grid[1]; j++)
			for (int i = 0; i < warp->grid[0]; i++, offset += 3)
				point = vec3_step(point, vec3_load_floats(offset),
				                  x[i] * y[j] * z[k]);
	return point;
}

struct vec3
warp_point(const struct warp *warp, struct vec3 point)
{
	const double low = warp->range.low.y, high = warp->range.high.y;
	const double share = share_within(point.y, low, high),
		     factor = 1 + share * (warp->amount - 1);

	switch (warp->type) {
	case WARP_TWIST:
		return twist(point, radians(warp->amount) * share);
	case WARP_TAPER:
		return vec3(point.x * factor, point.y, point.z * factor);
	case WARP_BEND:
		return bend(point, low, high, radians(warp->amount) * share);
	default:
		return warp->offsets ? lattice(warp, point) : point;
	}
}

/* Steps lead towards the middle of the range, since the warp has a crease at its ends. */
static struct vec3
warp_tangent(const struct warp *warp, struct vec3 point, struct vec3 moved, struct vec3 tangent)
{
	const struct vec3 inward = vec3_sub(bounds_centre(warp->range), point);
	const double way =
		warp->type == WARP_LATTICE ? vec3_dot(inward, tangent) : inward.y * tangent.y;
	const double size = vec3_length(bounds_size(warp->range)) + vec3_length(inward);
	const double step = copysign(1e-5 * size / vec3_length(tangent), way);

	return vec3_scale(vec3_sub(warp_point(warp, vec3_step(point, tangent, step)), moved),
	                  1 / step);
}

void
warp_mesh(const struct warp *warp, const struct affine *into, const struct affine *back,
          struct mesh_buffer *buffer)
{
	for (size_t i = 0; i < buffer->vertices.count; i += 3) {
		const struct vec3 point =
			affine_point(into, vec3_load_floats(buffer->vertices.items + i));
		const struct vec3 moved = warp_point(warp, point);

		vec3_store_floats(buffer->vertices.items + i, affine_point(back, moved));
		if (buffer->normals.count == 0)
			continue;
		const struct vec3 normal =
			vec3_unit(vec3_load_floats(buffer->normals.items + i), vec3_axis(1));
		const struct vec3 first = vec3_across(normal, vec3_axis(0)),
				  second = vec3_cross(normal, first);
		const struct vec3 a = warp_tangent(warp, point, moved, affine_vector(into, first));
		const struct vec3 b = warp_tangent(warp, point, moved, affine_vector(into, second));
		vec3_store_floats(
			buffer->normals.items + i,
			vec3_unit(vec3_cross(affine_vector(back, a), affine_vector(back, b)),
		                  normal));
	}
}
