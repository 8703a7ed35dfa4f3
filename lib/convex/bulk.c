/* Volumes, centres, inertia and shadows. */
#include "convex/bulk.h"

#include "convex/hull.h"

/* Adds weight × v vᵀ. */
static void
add_square(struct mat3 *sum, struct vec3 v, double weight)
{
	*sum = mat3_step(*sum, mat3_outer(vec3_scale(v, weight), v), 1);
}

void
moments_add_triangle(struct moments *moments, struct vec3 a, struct vec3 b, struct vec3 c)
{
	const struct mat3 edges = {{vec3_sub(a, moments->origin), vec3_sub(b, moments->origin),
	                            vec3_sub(c, moments->origin)}};
	const struct vec3 sum = vec3_add(vec3_add(edges.rows[0], edges.rows[1]), edges.rows[2]);
	const double volume = mat3_determinant(edges) / 6;

	moments->volume += volume;
	moments->first = vec3_step(moments->first, sum, volume / 4);
	add_square(&moments->second, sum, volume / 20);
	for (int i = 0; i < 3; i++)
		add_square(&moments->second, edges.rows[i], volume / 20);
}

struct bulk
moments_bulk(const struct moments *moments)
{
	const struct vec3 centre =
		vec3_scale(moments->first, moments->volume > 0 ? 1 / moments->volume : 0);
	struct mat3 spread = moments->second;

	add_square(&spread, centre, -moments->volume);

	const struct vec3 x = spread.rows[0], y = spread.rows[1], z = spread.rows[2];

	return (struct bulk){
		moments->volume,
		vec3_add(moments->origin, centre),
		{{{y.y + z.z, -x.y, -x.z}, {-x.y, x.x + z.z, -y.z}, {-x.z, -y.z, x.x + y.y}}},
	};
}

/*
 * Adds what is turned about y between two heights and radii: part of a cone, or with a bulge of 1
 * part of a ball. The integrands are of degree 4, so Gauss's rule of three points is exact.
 */
static void
add_turned(struct moments *moments, double low, double low_radius, double high, double high_radius,
           double bulge)
{
	const double shares[] = {0.5 - sqrt(0.15), 0.5, 0.5 + sqrt(0.15)}, weights[] = {5, 8, 5};
	const double height = high - low, flare = high_radius - low_radius;

	for (int i = 0; i < 3; i++) {
		const double t = shares[i], y = low + t * height, straight = low_radius + t * flare;
		const double square = straight * straight +
		                      bulge * t * (1 - t) * (height * height + flare * flare);
		const double volume = M_PI * square * height * weights[i] / 18;

		moments->volume += volume;
		moments->first.y += volume * y;
		moments->second.rows[0].x += volume * square / 4;
		moments->second.rows[1].y += volume * y * y;
		moments->second.rows[2].z += volume * square / 4;
	}
}

static struct bulk
capsule_bulk(struct rod rod)
{
	const double h = rod.half_length, flare = rod.top - rod.bottom;
	struct moments moments = {0};

	if (fabs(flare) >= 2 * h) {
		const double radius = fmax(rod.top, rod.bottom), y = copysign(h, flare);

		add_turned(&moments, y - radius, 0, y + radius, 0, 1);
		return moments_bulk(&moments);
	}

	const double sine = flare / (2 * h), cosine = sqrt(1 - sine * sine);
	const double low = -h - rod.bottom * sine, high = h - rod.top * sine;

	add_turned(&moments, -h - rod.bottom, 0, low, rod.bottom * cosine, 1);
	add_turned(&moments, low, rod.bottom * cosine, high, rod.top * cosine, 0);
	add_turned(&moments, high, rod.top * cosine, h + rod.top, 0, 1);
	return moments_bulk(&moments);
}

static struct bulk
box_bulk(struct vec3 half)
{
	const double volume = 8 * half.x * half.y * half.z;
	const struct vec3 squares = {half.x * half.x, half.y * half.y, half.z * half.z};
	const struct moments moments = {.volume = volume,
	                                .second = mat3_diagonal(vec3_scale(squares, volume / 3))};

	return moments_bulk(&moments);
}

struct bulk
convex_bulk(const struct convex *convex)
{
	const struct rod rod = convex->rod;
	struct moments moments = {0};

	switch (convex->type) {
	case CONVEX_SPHERE:
	case CONVEX_CAPSULE:
		return capsule_bulk(rod);
	case CONVEX_CYLINDER:
		add_turned(&moments, -rod.half_length, rod.bottom, rod.half_length, rod.top, 0);
		return moments_bulk(&moments);
	case CONVEX_BOX:
		return box_bulk(convex->half_size);
	case CONVEX_HULL:
		return convex->hull->bulk;
	default:
		return (struct bulk){0};
	}
}

/* The area of the hull of two discs that are `apart`, all of it times `squash`. */
static double
discs_area(struct rod rod, double apart, double squash)
{
	const double large = fmax(rod.bottom, rod.top), small = fmin(rod.bottom, rod.top);
	const double flare = (large - small) * squash;

	if (apart <= flare)
		return M_PI * large * large * squash;

	const double angle = acos(flare / apart);

	return squash * (large * large * (M_PI - angle) + small * small * angle) +
	       (large + small) * apart * sin(angle);
}

static double
hull_shadow(const struct hull *hull, struct vec3 direction)
{
	double sum = 0;

	for (size_t i = 0; i < hull->faces.count; i++)
		sum += hull->faces.items[i].area *
		       fabs(vec3_dot(hull->faces.items[i].normal, direction));
	return sum / 2;
}

double
convex_shadow(const struct convex *convex, struct vec3 direction)
{
	const struct vec3 half = convex->half_size, d = direction;
	const double apart = 2 * convex->rod.half_length * sqrt(d.x * d.x + d.z * d.z);

	switch (convex->type) {
	case CONVEX_SPHERE:
	case CONVEX_CAPSULE:
		return discs_area(convex->rod, apart, 1);
	case CONVEX_CYLINDER:
		return discs_area(convex->rod, apart, fabs(d.y));
	case CONVEX_BOX:
		return 4 * (fabs(d.x) * half.y * half.z + fabs(d.y) * half.x * half.z +
		            fabs(d.z) * half.x * half.y);
	case CONVEX_HULL:
		return hull_shadow(convex->hull, direction);
	default:
		return 0;
	}
}
