/*
 * A joint is the place that two parts best keep in common, and the parts are joined by the tree of
 * the best such places (Kirk, O'Brien and Forsyth 2005).
 */
#include "fit/centres.h"

#include "fit/cluster.h"
#include "math/mat3.h"

enum { SAMPLED_ROWS = 128 };

#define LEAST_CLUSTERED 0.6 /* the share of the points that are on parts, if they are markers */

/* As shares of the size. */
#define EXACT 1e-4
#define USUAL_ARM 0.1 /* from a part's centroid to a joint */
#define MOST_PLAY 0.01

struct centre {
	int parts[2];
	struct vec3 arms[2]; /* from the centroid of each, in the axes of its shape */
	double play;         /* how far apart the two usually put it */
	double cost;
	bool is_joined;
};

struct body {
	const struct spacing *spacing;
	clusters parts;
	struct cluster_pose *poses; /* of every part, in one sampled row after another */
	long row_count;
	LIST(struct centre) centres;
};

/* False if either part is not seen. */
static bool
get_poses(const struct body *body, const struct centre *centre, long row,
          struct cluster_pose poses[2])
{
	for (int i = 0; i < 2; i++)
		poses[i] = body->poses[(size_t)row * body->parts.count + (size_t)centre->parts[i]];
	return poses[0].is_known && poses[1].is_known;
}

static struct vec3
end_of_arm(struct cluster_pose pose, struct vec3 arm)
{
	return vec3_add(pose.place, quat_rotate(pose.turn, arm));
}

/*
 * With M the mean turn from the second part's axes to the first's, and s and t the mean ways from
 * each to the other, the arms are given by k u - M v = s and k v - M' u = t. A k that is a little
 * over 1 keeps them short, which settles the place along a hinge.
 */
static void
find_arms(const struct body *body, struct centre *centre)
{
	const double doubt = body->spacing->spread / (USUAL_ARM * body->spacing->size);
	const double k = 1 + 1e-6 + doubt * doubt;
	struct vec3 columns[3] = {0}, s = {0}, t = {0};
	struct cluster_pose poses[2];
	double count = 0;

	for (long row = 0; row < body->row_count; row++) {
		if (!get_poses(body, centre, row, poses))
			continue;
		const struct quat back = quat_inverse(poses[0].turn);
		const struct quat turn = quat_mul(back, poses[1].turn);
		const struct vec3 way = quat_rotate(back, vec3_sub(poses[1].place, poses[0].place));

		count++;
		s = vec3_mix(s, way, 1 / count);
		t = vec3_mix(t, vec3_scale(quat_rotate(quat_inverse(turn), way), -1), 1 / count);
		for (int i = 0; i < 3; i++)
			columns[i] =
				vec3_mix(columns[i], quat_rotate(turn, vec3_axis(i)), 1 / count);
	}
	const struct mat3 m = mat3_from_columns(columns[0], columns[1], columns[2]);
	const struct mat3 transposed = {{columns[0], columns[1], columns[2]}};
	struct mat3 system = mat3_mul(m, transposed);

	for (int i = 0; i < 3; i++)
		system.rows[i] = vec3_sub(vec3_scale(vec3_axis(i), k * k), system.rows[i]);
	centre->arms[0] = mat3_apply(mat3_inverse(system), vec3_step(mat3_apply(m, t), s, k));
	centre->arms[1] = vec3_scale(vec3_add(t, mat3_apply(transposed, centre->arms[0])), 1 / k);
}

static struct centre
centre_between(const struct body *body, int a, int b)
{
	const struct spacing *spacing = body->spacing;
	struct centre centre = {.parts = {a, b}};
	struct cluster_pose poses[2];
	double sum = 0, count = 0;

	find_arms(body, &centre);
	for (long row = 0; row < body->row_count; row++)
		if (get_poses(body, &centre, row, poses)) {
			sum += vec3_distance(end_of_arm(poses[0], centre.arms[0]),
			                     end_of_arm(poses[1], centre.arms[1]));
			count++;
		}
	centre.play = count > 2 ? sum / count : INFINITY;
	centre.cost =
		centre.play + 20 * (spacing->spread / spacing->size + EXACT) *
				      (vec3_length(centre.arms[0]) + vec3_length(centre.arms[1]));
	return centre;
}

/* Prim's method, with the best centre so far for each part. Those with much play are no joints. */
static bool
join_parts(struct body *body, struct error *err)
{
	const int count = (int)body->parts.count;
	const double most_play = MOST_PLAY * body->spacing->size + 4 * body->spacing->spread;
	struct centre *best = memory_new(body->parts.count, sizeof *best, err);

	for (int last = 0; best && last >= 0;) {
		int next = -1;

		best[last].is_joined = true;
		if (last > 0 && best[last].play < most_play &&
		    !list_push(&body->centres, best[last], err))
			break;
		for (int i = 0; i < count; i++) {
			if (best[i].is_joined)
				continue;
			const struct centre centre = centre_between(body, last, i);
			if (last == 0 || centre.cost < best[i].cost)
				best[i] = centre;
			if (next < 0 || best[i].cost < best[next].cost)
				next = i;
		}
		last = next;
	}
	free(best);
	return !error_failed(err);
}

/* Whether no two points of its parts keep their distance as the ends of a bone would. */
static bool
is_hidden(const struct body *body, const struct centre *centre)
{
	const struct spacing *spacing = body->spacing;
	const struct cluster *a = &body->parts.items[centre->parts[0]];
	const struct cluster *b = &body->parts.items[centre->parts[1]];

	for (int i = 0; i < a->count; i++)
		for (int j = 0; j < b->count; j++)
			if (spacing_span(spacing, a->points[i], b->points[j])->drift <=
			    spacing->spread - spacing->noise + EXACT * spacing->size / 10)
				return false;
	return centre->play < 6 * spacing->spread + 10 * EXACT * spacing->size;
}

static bool
is_mostly_clustered(const struct body *body)
{
	int count = 0;

	for (size_t i = 0; i < body->parts.count; i++)
		count += body->parts.items[i].count;
	return body->parts.count > 1 && count >= LEAST_CLUSTERED * body->spacing->count;
}

static bool
are_markers(struct body *body, const struct sighting *rows, struct error *err)
{
	const size_t count = body->parts.count;
	size_t hidden = 0;

	if (!is_mostly_clustered(body))
		return false;
	body->poses = memory_new((size_t)body->row_count * count, sizeof *body->poses, err);
	for (size_t i = 0; body->poses && i < (size_t)body->row_count * count; i++)
		body->poses[i] = cluster_locate(&body->parts.items[i % count],
		                                rows + i / count * (size_t)body->spacing->count);
	if (!body->poses || !join_parts(body, err))
		return false;
	for (size_t i = 0; i < body->centres.count; i++)
		hidden += is_hidden(body, &body->centres.items[i]);
	return 3 * hidden >= count - 1;
}

static struct sighting
sight_centre(const struct centre *centre, const struct cluster_pose *poses)
{
	struct sighting sighting = {.sight = SIGHT_MISSING};

	for (int i = 0; i < 2; i++) {
		const struct cluster_pose pose = poses[centre->parts[i]];

		if (!pose.is_known)
			continue;
		sighting.place = vec3_mix(sighting.place, end_of_arm(pose, centre->arms[i]),
		                          sighting.sight == SIGHT_SEEN ? 0.5 : 1);
		sighting.sight = SIGHT_SEEN;
	}
	return sighting;
}

static bool
widen_rows(const struct body *body, struct cloud *cloud, struct error *err)
{
	const size_t width = cloud->points.count + body->centres.count;
	struct sighting *row = memory_new(width, sizeof *row, err);
	struct spool rows = {0};

	for (long at = 0; row && at < cloud->row_count && cloud_read(cloud, at, 1, row, err);
	     at++) {
		for (size_t i = 0; i < body->parts.count; i++)
			body->poses[i] = cluster_locate(&body->parts.items[i], row);
		for (size_t i = 0; i < body->centres.count; i++)
			row[cloud->points.count + i] =
				sight_centre(&body->centres.items[i], body->poses);
		spool_add(&rows, row, width * sizeof *row, err);
	}
	free(row);
	return cloud_replace_rows(cloud, &rows, err);
}

static bool
add_points(const struct body *body, struct cloud *cloud, struct error *err)
{
	for (size_t i = 0; i < body->parts.count; i++)
		for (int j = 0; j < body->parts.items[i].count; j++)
			cloud->points.items[body->parts.items[i].points[j]].parts[0] = (int)i + 1;
	for (size_t i = 0; i < body->centres.count; i++) {
		const int *parts = body->centres.items[i].parts;
		const struct cloud_point point = {NULL, NO_POINT, {parts[0] + 1, parts[1] + 1}};

		if (!list_push(&cloud->points, point, err))
			return false;
	}
	return true;
}

bool
centres_add(struct cloud *cloud, struct spacing *spacing, struct error *err)
{
	struct body body = {.spacing = spacing};

	if (cloud_has_parents(cloud))
		return true;
	struct sighting *rows = cloud_sample(cloud, SAMPLED_ROWS, &body.row_count, err);
	if (rows && cluster_find(&body.parts, spacing, rows, body.row_count, err) &&
	    are_markers(&body, rows, err) && widen_rows(&body, cloud, err) &&
	    add_points(&body, cloud, err))
		spacing_measure(spacing, cloud, err);
	free(rows);
	free(body.poses);
	list_free(&body.parts);
	list_free(&body.centres);
	return !error_failed(err);
}
