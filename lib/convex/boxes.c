#include "convex/boxes.h"

/* The second box as the first sees it. */
struct pair {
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

static const int next[] = {1, 2, 0}, last[] = {2, 0, 1};

static void
pair_up(struct pair *pair, const struct solid *a, const struct solid *b)
{
	const struct vec3 offset = vec3_sub(b->centre, a->centre);

	for (int box = 0; box < 2; box++) {
		const struct solid *solid = box ? b : a;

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

static struct axis
best_face(const struct pair *pair, int box)
{
	struct axis best = {-INFINITY, box, 0};

	for (int j = 0; j < 3; j++) {
		double gap = fabs(pair->offsets[box][j]) - pair->halves[box][j];

		for (int k = 0; k < 3; k++)
			gap -= pair->halves[!box][k] *
			       (box ? pair->spread[k][j] : pair->spread[j][k]);
		if (gap > best.gap)
			best = (struct axis){gap, box, j};
	}
	return best;
}

/* Its gap is the floor, and its i is below 0, if no pair of edges does better than that. */
static struct axis
best_edges(const struct pair *pair, double floor)
{
	const double *a = pair->halves[0], *b = pair->halves[1], *offset = pair->offsets[0];
	struct axis best = {floor, -1, -1};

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
cross_edges(struct separation *separation, const struct pair *pair, struct axis edges,
            const struct solid *a, const struct solid *b)
{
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

bool
boxes_meet(struct points *points, struct vec3 *normal, const struct solid *a, const struct solid *b,
           double margin)
{
	struct pair pair;

	pair_up(&pair, a, b);

	/* Near ties go to the first box, and to faces, so that the choice holds from step to step.
	 */
	const double thickness = a->convex->thickness < b->convex->thickness ? a->convex->thickness
	                                                                     : b->convex->thickness;
	const struct axis first = best_face(&pair, 0), second = best_face(&pair, 1);
	const struct axis face = second.gap > first.gap + 1e-4 * thickness ? second : first;
	const struct axis edges =
		best_edges(&pair, second.gap > first.gap ? second.gap : first.gap);
	const double bias = 1e-3 * thickness - (edges.gap < 0 ? 0.02 * edges.gap : 0);
	struct separation separation;

	points->count = 0;
	*normal = face_normal(&pair, face);
	if (edges.gap > margin)
		return true;
	if (face.gap >= edges.gap - bias) {
		points_along(points, a, b, *normal);
		if (points_least_gap(points) <=
		    edges.gap + (edges.gap < 0 ? bias : 1e-5 * thickness))
			return true;
	}
	if (edges.i < 0 || !cross_edges(&separation, &pair, edges, a, b))
		return false;
	*normal = points_around(points, a, b, &separation);
	return true;
}
