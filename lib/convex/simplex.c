#include "convex/simplex.h"

enum { MOST_STEPS = 128 };

/* A point of a simplex, with a weight for each of its corners. */
struct blend {
	struct vec3 point;
	double square, weights[4];
};

static struct blend
on_edge(const struct difference *corners, int i, int j)
{
	const struct vec3 a = corners[i].point, b = corners[j].point, along = vec3_sub(b, a);
	const double before = -vec3_dot(a, along), after = vec3_dot(b, along);
	struct blend blend = {0};

	if (before <= 0 || after <= 0) {
		blend.point = before <= 0 ? a : b;
		blend.weights[before <= 0 ? i : j] = 1;
	} else {
		const double factor = 1 / (before + after);

		blend.weights[i] = after * factor;
		blend.weights[j] = before * factor;
		/* Unlike a weighted sum, this is square to the edge however short it is. */
		blend.point = vec3_scale(vec3_cross(along, vec3_cross(a, along)), factor);
	}
	blend.square = vec3_dot(blend.point, blend.point);
	return blend;
}

static void
keep_nearer(struct blend *best, struct blend other)
{
	if (other.square < best->square)
		*best = other;
}

static struct blend
on_triangle(const struct difference *corners, int i, int j, int k)
{
	const struct vec3 a = corners[i].point, b = corners[j].point, c = corners[k].point;
	const struct vec3 ab = vec3_sub(b, a), bc = vec3_sub(c, b), ca = vec3_sub(a, c);
	/* The two shorter sides give the truest normal of a needle. */
	const struct vec3 normal =
		vec3_dot(ab, ab) < vec3_dot(bc, bc) ? vec3_cross(ca, ab) : vec3_cross(bc, ca);
	const double u = vec3_dot(normal, vec3_cross(b, bc));
	const double v = vec3_dot(normal, vec3_cross(c, ca));
	const double w = vec3_dot(normal, vec3_cross(a, ab));
	const double square = vec3_dot(normal, normal);
	const bool is_line = square <= 1e-28 * vec3_dot(ab, ab) * vec3_dot(bc, bc);
	struct blend best = {.square = INFINITY};

	if (u > 0 && v > 0 && w > 0 && !is_line) {
		const double factor = 1 / (u + v + w);

		best.weights[i] = u * factor;
		best.weights[j] = v * factor;
		best.weights[k] = w * factor;
		best.point = vec3_scale(normal, vec3_dot(normal, a) / square);
		best.square = vec3_dot(best.point, best.point);
		return best;
	}
	if (u <= 0 || is_line)
		best = on_edge(corners, j, k);
	if (v <= 0 || is_line)
		keep_nearer(&best, on_edge(corners, k, i));
	if (w <= 0 || is_line)
		keep_nearer(&best, on_edge(corners, i, j));
	return best;
}

static struct blend
in_tetrahedron(const struct difference *corners)
{
	static const int faces[4][3] = {{1, 2, 3}, {0, 3, 2}, {0, 1, 3}, {0, 2, 1}};
	struct blend inside = {0}, best = {.square = INFINITY};
	struct vec3 miss = {0, 0, 0};
	double volume = 0, extent = 0;
	bool is_inside = true;

	for (int i = 0; i < 4; i++) {
		const struct vec3 a = corners[faces[i][0]].point;
		const struct vec3 normal =
			vec3_normal(a, corners[faces[i][1]].point, corners[faces[i][2]].point);

		inside.weights[i] = vec3_dot(a, normal);
		volume += inside.weights[i];
		extent += vec3_dot(a, a);
	}
	for (int i = 0; i < 4; i++) {
		inside.weights[i] = volume != 0 ? inside.weights[i] / volume : 0;
		miss = vec3_step(miss, corners[i].point, inside.weights[i]);
		is_inside = is_inside && inside.weights[i] > 0;
	}

	/* The weights of one that is all but flat are noise, and then a face is as good. */
	const bool is_sound = volume != 0 && vec3_dot(miss, miss) <= 1e-24 * extent;

	if (is_sound && is_inside)
		return inside;
	for (int i = 0; i < 4; i++)
		if (!is_sound || inside.weights[i] <= 0)
			keep_nearer(&best,
			            on_triangle(corners, faces[i][0], faces[i][1], faces[i][2]));
	return is_inside && vec3_dot(miss, miss) < best.square ? inside : best;
}

void
simplex_solve(struct simplex *simplex)
{
	const struct difference *corners = simplex->corners;
	const int count = simplex->count;
	const struct blend blend = count <= 2   ? on_edge(corners, 0, count - 1)
	                           : count == 3 ? on_triangle(corners, 0, 1, 2)
	                                        : in_tetrahedron(corners);

	simplex->nearest = blend.point;
	simplex->count = 0;
	for (int i = 0; i < count; i++)
		if (blend.weights[i] > 0) {
			simplex->corners[simplex->count] = corners[i];
			simplex->weights[simplex->count++] = blend.weights[i];
		}
}

struct vec3
simplex_on_a(const struct simplex *simplex)
{
	struct vec3 sum = {0, 0, 0};

	for (int i = 0; i < simplex->count; i++)
		sum = vec3_step(sum, simplex->corners[i].on_a, simplex->weights[i]);
	return sum;
}

static bool
holds(const struct simplex *simplex, struct vec3 point)
{
	for (int i = 0; i < simplex->count; i++)
		if (vec3_equal(simplex->corners[i].point, point))
			return true;
	return false;
}

enum cores
simplex_search(struct simplex *simplex, const struct solid *a, const struct solid *b, double limit,
               struct vec3 *axis)
{
	const double tolerance = difference_tolerance(a, b);
	struct vec3 direction = vec3_dot(*axis, *axis) > 0 ? *axis : vec3_sub(b->centre, a->centre);
	double lower = -INFINITY, upper = INFINITY;

	direction = vec3_unit(direction, vec3_axis(1));
	*simplex = (struct simplex){0};
	for (int step = 0, stalls = 0; step < MOST_STEPS && stalls < 4; step++) {
		const struct difference next = difference_toward(a, b, vec3_negate(direction));
		const double apart = vec3_dot(next.point, direction);

		if (apart > lower) {
			lower = apart;
			*axis = direction;
		}
		if (lower > limit)
			return CORES_FAR;
		if (upper - lower <= tolerance || holds(simplex, next.point))
			break;
		simplex->corners[simplex->count++] = next;
		simplex_solve(simplex);

		const double distance = vec3_length(simplex->nearest);

		if (distance <= tolerance || simplex->count == 4)
			return CORES_MEET;
		stalls += distance >= upper;
		upper = distance;
		direction = vec3_scale(simplex->nearest, 1 / distance);
	}
	return lower > 0 ? CORES_APART : CORES_MEET;
}
