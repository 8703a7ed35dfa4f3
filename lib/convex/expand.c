/* The least overlap of two cores, found by growing a polytope inside their difference. */
#include "convex/separation.h"

enum { MOST_CORNERS = 128, MOST_FACES = 2 * MOST_CORNERS };

struct face {
	int corners[3];
	struct vec3 normal;
	double height; /* above the origin */
};

struct polytope {
	struct difference corners[MOST_CORNERS];
	struct face faces[MOST_FACES];
	int corner_count, face_count;
	double tolerance;
};

/* The edges around a hole. */
struct rim {
	int edges[3 * MOST_FACES][2];
	int count;
};

static struct face
face_through(const struct polytope *polytope, int i, int j, int k)
{
	const struct vec3 a = polytope->corners[i].point, b = polytope->corners[j].point;
	const struct vec3 span = vec3_normal(a, b, polytope->corners[k].point);
	const struct vec3 normal = vec3_unit(span, vec3_axis(1));

	return (struct face){{i, j, k}, normal, vec3_dot(normal, a)};
}

static void
add_face(struct polytope *polytope, int i, int j, int k)
{
	polytope->faces[polytope->face_count++] = face_through(polytope, i, j, k);
}

/* A unit vector square to all the corners so far, of which there are three at most. */
static struct vec3
way_out(const struct polytope *polytope)
{
	const struct vec3 skew = {0.48, 0.8, 0.36};
	const struct difference *corners = polytope->corners;

	if (polytope->corner_count == 1)
		return skew;
	if (polytope->corner_count == 2)
		return vec3_across(vec3_unit(vec3_sub(corners[1].point, corners[0].point), skew),
		                   skew);
	return face_through(polytope, 0, 1, 2).normal;
}

/* Adds corners until there are four. False if the difference is flat, and then along `normal`. */
static bool
inflate(struct polytope *polytope, const struct solid *a, const struct solid *b,
        struct vec3 *normal)
{
	while (polytope->corner_count < 4) {
		*normal = way_out(polytope);

		const struct difference up = difference_toward(a, b, *normal);
		const struct difference down = difference_toward(a, b, vec3_negate(*normal));
		const double level = vec3_dot(polytope->corners[0].point, *normal);
		const double rise = vec3_dot(up.point, *normal) - level;
		const double fall = level - vec3_dot(down.point, *normal);

		if (fmax(rise, fall) <= 10 * polytope->tolerance)
			return false;
		polytope->corners[polytope->corner_count++] = rise > fall ? up : down;
	}

	const struct face base = face_through(polytope, 0, 1, 2);
	const int i = vec3_dot(base.normal, polytope->corners[3].point) > base.height, j = !i;

	add_face(polytope, i, j, 2);
	add_face(polytope, j, i, 3);
	add_face(polytope, 2, j, 3);
	add_face(polytope, i, 2, 3);
	return true;
}

/* An edge that two faces of the hole share is no part of its rim. */
static void
toggle_edge(struct rim *rim, int from, int to)
{
	for (int i = 0; i < rim->count; i++)
		if (rim->edges[i][0] == to && rim->edges[i][1] == from) {
			rim->count--;
			rim->edges[i][0] = rim->edges[rim->count][0];
			rim->edges[i][1] = rim->edges[rim->count][1];
			return;
		}
	rim->edges[rim->count][0] = from;
	rim->edges[rim->count++][1] = to;
}

static bool
is_lit(const struct polytope *polytope, const struct face *face, struct vec3 point)
{
	return vec3_dot(face->normal, point) - face->height > 0.1 * polytope->tolerance;
}

/* False, with nothing changed, if there is no room or rounding has made more than one hole. */
static bool
add_corner(struct polytope *polytope, struct difference corner)
{
	struct rim rim;
	int lit = 0;

	rim.count = 0;
	for (int i = 0; i < polytope->face_count; i++) {
		const struct face *face = &polytope->faces[i];

		if (!is_lit(polytope, face, corner.point))
			continue;
		lit++;
		for (int k = 0; k < 3; k++)
			toggle_edge(&rim, face->corners[k], face->corners[(k + 1) % 3]);
	}
	if (polytope->corner_count == MOST_CORNERS || rim.count < 3 || rim.count > lit + 2)
		return false;
	for (int i = polytope->face_count - 1; i >= 0; i--)
		if (is_lit(polytope, &polytope->faces[i], corner.point))
			polytope->faces[i] = polytope->faces[--polytope->face_count];
	for (int i = 0, apex = polytope->corner_count++; i < rim.count; i++) {
		polytope->corners[apex] = corner;
		add_face(polytope, rim.edges[i][0], rim.edges[i][1], apex);
	}
	return true;
}

static const struct face *
lowest_face(const struct polytope *polytope)
{
	const struct face *lowest = polytope->faces;

	for (int i = 1; i < polytope->face_count; i++)
		if (polytope->faces[i].height < lowest->height)
			lowest = &polytope->faces[i];
	return lowest;
}

/* The point of the first core behind the place on the polytope that is nearest to `exit`. */
static struct vec3
witness(const struct polytope *polytope, struct vec3 exit, double slack)
{
	struct vec3 best = polytope->corners[0].on_a;
	double least = INFINITY;

	for (int i = 0; i < polytope->face_count; i++) {
		const struct face *face = &polytope->faces[i];

		if (face->height - vec3_dot(face->normal, exit) > slack)
			continue;

		struct simplex simplex = {.count = 3};

		for (int k = 0; k < 3; k++) {
			simplex.corners[k] = polytope->corners[face->corners[k]];
			simplex.corners[k].point = vec3_sub(simplex.corners[k].point, exit);
		}
		simplex_solve(&simplex);
		if (vec3_dot(simplex.nearest, simplex.nearest) < least) {
			least = vec3_dot(simplex.nearest, simplex.nearest);
			best = simplex_on_a(&simplex);
		}
	}
	return best;
}

struct separation
separation_expand(const struct simplex *simplex, const struct solid *a, const struct solid *b)
{
	struct polytope polytope;
	struct vec3 out = vec3_axis(1);
	double depth = INFINITY;

	polytope.tolerance = difference_tolerance(a, b);
	polytope.face_count = 0;
	polytope.corner_count = simplex->count;
	for (int i = 0; i < 4; i++)
		polytope.corners[i] = simplex->corners[i];
	if (!inflate(&polytope, a, b, &out))
		return (struct separation){out, 0, simplex_on_a(simplex)};

	const double enough = polytope.tolerance + 1e-8 * fmin(a->size, b->size);

	for (;;) {
		const struct face *face = lowest_face(&polytope);
		const struct difference next = difference_toward(a, b, face->normal);
		const double height = vec3_dot(next.point, face->normal);

		if (height < depth) {
			depth = height;
			out = face->normal;
		}
		if (depth - face->height <= enough || !add_corner(&polytope, next))
			break;
	}
	return (struct separation){vec3_negate(out), -depth,
	                           witness(&polytope, vec3_scale(out, depth), enough)};
}
