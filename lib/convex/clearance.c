#include "convex/clearance.h"

#include "convex/hull.h"
#include "geom/segment.h"

static struct clearance
from_ball(struct vec3 offset, double radius, struct vec3 fallback)
{
	const double length = vec3_length(offset);

	return (struct clearance){length - radius,
	                          length > 0 ? vec3_scale(offset, 1 / length) : fallback};
}

/* The nearest of the balls that it is the hull of. */
static struct clearance
from_capsule(const struct rod *rod, struct vec3 point)
{
	const double length = 2 * rod->half_length, growth = rod->top - rod->bottom;
	double share = growth > 0;

	if (length > fabs(growth)) {
		const double lean = growth / sqrt(length * length - growth * growth);

		share = clamp((point.y + lean * sqrt(point.x * point.x + point.z * point.z)) /
		                              length +
		                      0.5,
		              0, 1);
	}
	return from_ball(vec3(point.x, point.y - (share - 0.5) * length, point.z),
	                 rod->bottom + share * growth, length > 0 ? vec3(1, 0, 0) : vec3(0, 1, 0));
}

/* In the half plane through its axis, where x is the distance from that. */
static struct clearance
from_profile(const struct rod *rod, struct vec3 point)
{
	const struct vec3 foot = vec3(rod->bottom, -rod->half_length, 0);
	const struct vec3 side = vec3(rod->top - rod->bottom, 2 * rod->half_length, 0);
	const struct vec3 outward = vec3_unit(vec3(side.y, -side.x, 0), vec3(1, 0, 0));
	const struct clearance wall = {vec3_dot(vec3_sub(point, foot), outward), outward};
	const struct clearance lid = {fabs(point.y) - rod->half_length,
	                              vec3(0, copysign(1, point.y), 0)};

	if (wall.gap <= 0 && lid.gap <= 0)
		return wall.gap > lid.gap ? wall : lid;
	if (lid.gap > 0 && point.x <= (point.y > 0 ? rod->top : rod->bottom))
		return lid;
	const double share = segment_share(side, vec3_sub(point, foot));

	return from_ball(vec3_sub(point, vec3_step(foot, side, share)), 0, outward);
}

static struct clearance
from_cylinder(const struct rod *rod, struct vec3 point)
{
	const struct clearance axis = from_ball(vec3(point.x, 0, point.z), 0, vec3(1, 0, 0));
	const struct clearance flat = from_profile(rod, vec3(axis.gap, point.y, 0));

	return (struct clearance){flat.gap,
	                          vec3_step(vec3(0, flat.normal.y, 0), axis.normal, flat.normal.x)};
}

static struct clearance
from_box(struct vec3 half, struct vec3 point)
{
	const struct vec3 over =
		vec3(fabs(point.x) - half.x, fabs(point.y) - half.y, fabs(point.z) - half.z);

	if (over.x > 0 || over.y > 0 || over.z > 0)
		return from_ball(vec3(over.x > 0 ? copysign(over.x, point.x) : 0,
		                      over.y > 0 ? copysign(over.y, point.y) : 0,
		                      over.z > 0 ? copysign(over.z, point.z) : 0),
		                 0, vec3(0, 1, 0));
	if (over.y >= over.x && over.y >= over.z)
		return (struct clearance){over.y, vec3(0, copysign(1, point.y), 0)};
	return over.x >= over.z ? (struct clearance){over.x, vec3(copysign(1, point.x), 0, 0)}
	                        : (struct clearance){over.z, vec3(0, 0, copysign(1, point.z))};
}

static struct clearance
from_hull(const struct hull *hull, struct vec3 point)
{
	struct clearance widest = {-INFINITY, {0, 1, 0}};

	for (size_t i = 0; i < hull->faces.count; i++) {
		const struct hull_face *face = &hull->faces.items[i];
		const double gap =
			vec3_dot(face->normal,
		                 vec3_sub(point, hull->vertices[hull->corners.items[face->first]]));

		if (gap > widest.gap)
			widest = (struct clearance){gap, face->normal};
	}
	return widest;
}

struct clearance
convex_clearance(const struct convex *convex, struct vec3 point)
{
	switch (convex->type) {
	case CONVEX_SPHERE:
		return from_ball(point, convex->rod.top, vec3(0, 1, 0));
	case CONVEX_CAPSULE:
		return from_capsule(&convex->rod, point);
	case CONVEX_CYLINDER:
		return from_cylinder(&convex->rod, point);
	case CONVEX_BOX:
		return from_box(convex->half_size, point);
	case CONVEX_HULL:
		return from_hull(convex->hull, point);
	default:
		return (struct clearance){point.y, {0, 1, 0}};
	}
}

static struct clearance
from_rim(const struct vec3 corners[3], struct vec3 point, struct vec3 fallback, double weights[3])
{
	struct vec3 best = {0};
	double least = INFINITY;

	for (int i = 0; i < 3; i++) {
		const struct vec3 edge = vec3_sub(corners[(i + 1) % 3], corners[i]),
				  offset = vec3_sub(point, corners[i]);
		const double share = segment_share(edge, offset);
		const struct vec3 across = vec3_step(offset, edge, -share);

		if (i == 0 || vec3_dot(across, across) < least) {
			least = vec3_dot(across, across);
			best = across;
			weights[i] = 1 - share;
			weights[(i + 1) % 3] = share;
			weights[(i + 2) % 3] = 0;
		}
	}
	return from_ball(best, 0, vec3_unit(fallback, vec3(0, 1, 0)));
}

struct clearance
triangle_clearance(const struct vec3 corners[3], struct vec3 point, double weights[3])
{
	const struct vec3 u = vec3_sub(corners[1], corners[0]),
			  v = vec3_sub(corners[2], corners[0]);
	const struct vec3 offset = vec3_sub(point, corners[0]), span = vec3_cross(u, v);
	const double square = vec3_dot(span, span);
	const double along_u = vec3_dot(vec3_cross(offset, v), span),
		     along_v = vec3_dot(vec3_cross(u, offset), span);

	if (!(along_u >= 0 && along_v >= 0 && along_u + along_v <= square &&
	      square > 1e-20 * vec3_dot(u, u) * vec3_dot(v, v)))
		return from_rim(corners, point, span, weights);
	const double height = vec3_dot(offset, span), shrink = 1 / sqrt(square);

	weights[1] = along_u / square;
	weights[2] = along_v / square;
	weights[0] = 1 - weights[1] - weights[2];
	return (struct clearance){fabs(height) * shrink,
	                          vec3_scale(span, copysign(shrink, height))};
}
