#include "convex/boxes.h"

/* The second box as the first sees it. */
struct pair {
	const struct solid *solids[2];
	double thickness; /* of the thinner */
	struct vec3 axes[2][3];
	double halves[2][3];
	double offsets[2][3]; /* from the first to the second, along the axes of each */
	double turn[3][3],
		spread[3][3]; /* the dot products of their axes, and the sizes of those */
};

/* The normal of a face, which is axis j of box i; or square to axis i of one and j of the other. */
struct axis {
	double gap;
	int i, j;
};

/* The cosine of the angle within which boxes are square to each other. */
static const double SQUARE = 0.9998;

static const int next[] = {1, 2, 0}, last[] = {2, 0, 1};

static void
pair_up(struct pair *pair, const struct solid *a, const struct solid *b)
{
	const struct vec3 offset = vec3_sub(b->centre, a->centre);

	pair->thickness = a->convex->thickness < b->convex->thickness ? a->convex->thickness
	                                                              : b->convex->thickness;
	for (int box = 0; box < 2; box++) {
		const struct solid *solid = pair->solids[box] = box ? b : a;

		pair->axes[box][0] = solid->pose.x;
		pair->axes[box][1] = solid->pose.y;
		pair->axes[box][2] = solid->pose.z;
		pair->halves[box][0] = solid->convex->half_size.x;
		pair->halves[box][1] = solid->convex->half_size.y;
		pair->halves[box][2] = solid->convex->half_size.z;
		for (int i = 0; i < 3; i++)
			pair->offsets[box][i] = vec3_dot(offset, pair->axes[box][i]);
	}
	for (int i = 0; i < 3; i++)
		for (int j = 0; j < 3; j++) {
			pair->turn[i][j] = vec3_dot(pair->axes[0][i], pair->axes[1][j]);
			pair->spread[i][j] = fabs(pair->turn[i][j]);
		}
}

/* Adds the squares of the gaps, whose sum is no more than the square of the distance. */
static struct axis
best_face(const struct pair *pair, int box, double *squares)
{
	struct axis best = {-INFINITY, box, 0};

	for (int j = 0; j < 3; j++) {
		double gap = fabs(pair->offsets[box][j]) - pair->halves[box][j];

		for (int k = 0; k < 3; k++)
			gap -= pair->halves[!box][k] *
			       (box ? pair->spread[k][j] : pair->spread[j][k]);
		*squares += gap > 0 ? gap * gap : 0;
		if (gap > best.gap)
			best = (struct axis){gap, box, j};
	}
	return best;
}

/* Its gap is `least`, and its i is below 0, if no pair of edges does better than that. */
static struct axis
best_edges(const struct pair *pair, double least)
{
	const double *a = pair->halves[0], *b = pair->halves[1], *offset = pair->offsets[0];
	struct axis best = {least, -1, -1};

	for (int i = 0; i < 3; i++)
		for (int j = 0; j < 3; j++) {
			const int p = next[i], q = last[i], r = next[j], s = last[j];
			const double u = pair->turn[p][j], v = pair->turn[q][j];
			const double square = u * u + v * v;
			const double gap = fabs(offset[q] * u - offset[p] * v) - a[p] * fabs(v) -
			                   a[q] * fabs(u) - b[r] * pair->spread[i][s] -
			                   b[s] * pair->spread[i][r];

			if (gap * fabs(gap) > best.gap * fabs(best.gap) * square && square > 1e-10)
				best = (struct axis){gap / sqrt(square), i, j};
		}
	return best;
}

static struct vec3
face_normal(const struct pair *pair, struct axis face)
{
	return vec3_scale(pair->axes[face.i][face.j], copysign(1, pair->offsets[face.i][face.j]));
}

/* The edge along an axis that is furthest in a direction. */
static struct segment
edge_toward(const struct pair *pair, int box, int axis, struct vec3 centre, struct vec3 direction)
{
	for (int i = next[axis]; i != axis; i = next[i])
		centre = vec3_step(
			centre, pair->axes[box][i],
			copysign(pair->halves[box][i], vec3_dot(pair->axes[box][i], direction)));
	return (struct segment){centre, pair->axes[box][axis], pair->halves[box][axis]};
}

/* False if the edges do not pass each other. */
static bool
cross_edges(struct separation *separation, const struct pair *pair, struct axis edges)
{
	const struct solid *a = pair->solids[0], *b = pair->solids[1];
	const struct vec3 across = vec3_cross(pair->axes[0][edges.i], pair->axes[1][edges.j]);
	const double side = vec3_dot(across, vec3_sub(b->centre, a->centre));
	const struct vec3 normal = vec3_scale(across, copysign(1 / vec3_length(across), side));
	struct vec3 on_a, on_b;

	segments_nearest(edge_toward(pair, 0, edges.i, a->centre, normal),
	                 edge_toward(pair, 1, edges.j, b->centre, vec3_negate(normal)), &on_a,
	                 &on_b);
	*separation = (struct separation){normal, edges.gap, on_a};
	return vec3_distance(vec3_step(on_a, normal, edges.gap), on_b) < 1e-9 * (a->size + b->size);
}

/* A point or a vector along the two sides of a face, and out of it. */
static struct vec3
on_face(const struct pair *pair, struct axis face, struct vec3 v)
{
	const struct vec3 *axes = pair->axes[face.i];

	return vec3(vec3_dot(v, axes[next[face.j]]), vec3_dot(v, axes[last[face.j]]),
	            vec3_dot(v, axes[face.j]));
}

/* Of the other box, the axis that runs most along axis j of this one, and its half size. */
static struct vec3
matching_axis(const struct pair *pair, struct axis face, int j, double *half)
{
	const double x = face.i ? pair->spread[0][j] : pair->spread[j][0];
	const double y = face.i ? pair->spread[1][j] : pair->spread[j][1];
	const int k = x > 0.8 ? 0 : y > 0.8 ? 1 : 2;
	const double sign = copysign(1, face.i ? pair->turn[k][j] : pair->turn[j][k]);

	*half = pair->halves[!face.i][k];
	return vec3_scale(on_face(pair, face, pair->axes[!face.i][k]), sign);
}

static double
excess(double x, double half)
{
	return x - clamp(x, -half, half);
}

/*
 * Where boxes are all but square to each other, as in a stack, they overlap in what is all but a
 * rectangle. Its corners are found by sliding those of one face along its edges until they are over
 * the other. False if the boxes are askew or the overlap is narrow.
 */
static bool
meet_squarely(struct points *points, const struct pair *pair, struct axis face)
{
	const int p = next[face.j], q = last[face.j];
	const double *own = pair->halves[face.i], *offsets = pair->offsets[face.i];
	const double toward = face.i ? -1 : 1, side = copysign(1, toward * offsets[face.j]);
	struct vec3 half;
	const struct vec3 u = matching_axis(pair, face, p, &half.x);
	const struct vec3 v = matching_axis(pair, face, q, &half.y);
	const struct vec3 w = matching_axis(pair, face, face.j, &half.z);
	const struct vec3 offset =
		vec3_scale(vec3(offsets[p], offsets[q], offsets[face.j]), toward);
	const struct vec3 middle = vec3_step(offset, w, -side * half.z);
	const double narrow = 0.02 * fabs(face.gap) + 1e-3 * (own[p] < own[q] ? own[p] : own[q]);

	if (u.x < SQUARE || v.y < SQUARE ||
	    own[p] + half.x - fabs(middle.x) <
	            narrow + 2 * (fabs(v.x) + 1 - u.x) * (half.x + half.y) ||
	    own[q] + half.y - fabs(middle.y) <
	            narrow + 2 * (fabs(u.y) + 1 - v.y) * (half.x + half.y))
		return false;

	const struct affine back = {pair->axes[face.i][p], pair->axes[face.i][q],
	                            pair->axes[face.i][face.j], pair->solids[face.i]->centre};

	for (int i = 0; i < 4; i++) {
		struct vec3 at = vec3_step(vec3_step(middle, u, i & 1 ? half.x : -half.x), v,
		                           i & 2 ? half.y : -half.y);

		at = vec3_step(at, u, -excess(at.x, own[p]));
		at = vec3_step(at, v, -excess(at.y, own[q]));
		at = vec3_step(at, u, -excess(at.x, own[p]));

		const double gap = side * at.z - own[face.j];

		at.z -= side * gap / 2;
		points->items[i] = (struct contact_point){affine_point(&back, at), gap};
	}
	points->count = 4;
	return true;
}

/* `least` is the widest gap along the normal of any face. */
static enum boxes
meet_askew(struct points *points, struct vec3 *normal, const struct pair *pair, struct axis face,
           double least, double margin)
{
	const struct solid *a = pair->solids[0], *b = pair->solids[1];
	const struct axis edges = best_edges(pair, least);
	const double bias = 1e-3 * pair->thickness - (edges.gap < 0 ? 0.02 * edges.gap : 0);
	const double slack = edges.gap < 0 ? bias : 1e-5 * pair->thickness;
	struct separation separation;

	points->count = 0;
	if (edges.gap > margin)
		return BOXES_FEW;
	if (face.gap >= edges.gap - bias) {
		points_along(points, a, b, *normal);
		if (points_least_gap(points) <= edges.gap + slack)
			return BOXES_MANY;
	}
	if (edges.i < 0 || !cross_edges(&separation, pair, edges))
		return BOXES_UNKNOWN;
	*normal = points_around(points, a, b, &separation);
	return BOXES_MANY;
}

enum boxes
boxes_meet(struct points *points, struct vec3 *normal, const struct solid *a, const struct solid *b,
           double margin)
{
	struct pair pair;
	double squares[2] = {0, 0};

	pair_up(&pair, a, b);

	/* Near ties go to the first box, and to faces, so that the choice holds between steps. */
	const struct axis first = best_face(&pair, 0, &squares[0]),
			  second = best_face(&pair, 1, &squares[1]);
	const struct axis face = second.gap > first.gap + 1e-4 * pair.thickness ? second : first;
	const double least = second.gap > first.gap ? second.gap : first.gap;

	points->count = 0;
	*normal = face_normal(&pair, face);
	if (least > margin || squares[0] > margin * margin || squares[1] > margin * margin)
		return BOXES_FEW;
	if (meet_squarely(points, &pair, face) &&
	    points_least_gap(points) <= face.gap + 2e-3 * pair.thickness)
		return BOXES_FEW;
	return meet_askew(points, normal, &pair, face, least, margin);
}
