#include "fit/cluster.h"

#include "math/order.h"

/* As shares of the size. */
#define RIGID 1e-4
#define WIDEST 0.5
#define THINNEST 0.006

struct pair {
	double cost;
	int a, b;
};

typedef LIST(struct pair) pairs;

static bool
is_rigid(const struct spacing *spacing, int a, int b)
{
	const struct span *span = spacing_span(spacing, a, b);

	return span->count > 2 && span->mean < WIDEST * spacing->size &&
	       span->drift <= RIGID * spacing->size + 2.5 * (spacing->spread - spacing->noise);
}

static int
compare_pairs(const void *first, const void *second)
{
	const struct pair *a = first, *b = second;

	return order_then(ORDER(a->cost, b->cost),
	                  order_then(ORDER(a->a, b->a), ORDER(a->b, b->b)));
}

/* The steadiest and nearest come first. */
static bool
list_pairs(pairs *list, const struct spacing *spacing, struct error *err)
{
	for (int a = 0; a < spacing->count; a++)
		for (int b = 0; b < a; b++) {
			const struct span *span = spacing_span(spacing, a, b);
			const struct pair pair = {span->drift + 3 * spacing->spread * span->mean /
			                                                spacing->size,
			                          a, b};

			if (is_rigid(spacing, a, b) && !list_push(list, pair, err))
				return false;
		}
	if (list->count > 0)
		qsort(list->items, list->count, sizeof *list->items, compare_pairs);
	return true;
}

/* Each group is kept under the number of one of its points, which `homes` gives for all of them. */
static void
merge_if_rigid(struct cluster *groups, int *homes, const struct spacing *spacing, struct pair pair)
{
	const int home = homes[pair.b];
	struct cluster *into = &groups[home], *from = &groups[homes[pair.a]];

	if (into == from || into->count + from->count > ALIGN_MOST)
		return;
	for (int i = 0; i < into->count; i++)
		for (int j = 0; j < from->count; j++)
			if (!is_rigid(spacing, into->points[i], from->points[j]))
				return;
	while (from->count > 0) {
		into->points[into->count] = from->points[--from->count];
		homes[into->points[into->count++]] = home;
	}
}

/* False unless every point is seen. */
static bool
take_shape(struct cluster *cluster, const struct sighting *row)
{
	struct vec3 centroid = {0};

	for (int i = 0; i < cluster->count; i++) {
		if (row[cluster->points[i]].sight != SIGHT_SEEN)
			return false;
		centroid = vec3_mix(centroid, row[cluster->points[i]].place, 1.0 / (i + 1));
	}
	for (int i = 0; i < cluster->count; i++)
		cluster->shape[i] = vec3_sub(row[cluster->points[i]].place, centroid);
	return true;
}

/* How far its points lie from the line through the farthest. */
static double
thickness(const struct cluster *cluster)
{
	struct vec3 farthest = {0};
	double most = 0;

	for (int i = 0; i < cluster->count; i++)
		if (vec3_length(cluster->shape[i]) > vec3_length(farthest))
			farthest = cluster->shape[i];
	for (int i = 0; i < cluster->count; i++)
		most = fmax(most, vec3_length(vec3_reject(cluster->shape[i],
		                                          vec3_unit(farthest, farthest))));
	return most;
}

static bool
is_solid(struct cluster *cluster, const struct spacing *spacing, const struct sighting *rows,
         long row_count)
{
	for (long at = 0; cluster->count >= 3 && at < row_count; at++)
		if (take_shape(cluster, rows + at * spacing->count))
			return thickness(cluster) > THINNEST * spacing->size + 3 * spacing->noise;
	return false;
}

bool
cluster_find(clusters *found, const struct spacing *spacing, const struct sighting *rows,
             long row_count, struct error *err)
{
	struct cluster *groups = memory_new((size_t)spacing->count, sizeof *groups, err);
	int *homes = memory_new((size_t)spacing->count, sizeof *homes, err);
	pairs list = {0};

	if (groups && homes && list_pairs(&list, spacing, err)) {
		for (int i = 0; i < spacing->count; i++) {
			groups[i].points[groups[i].count++] = i;
			homes[i] = i;
		}
		for (size_t i = 0; i < list.count; i++)
			merge_if_rigid(groups, homes, spacing, list.items[i]);
		for (int i = 0; i < spacing->count; i++)
			if (is_solid(&groups[i], spacing, rows, row_count) &&
			    !list_push(found, groups[i], err))
				break;
	}
	list_free(&list);
	free(homes);
	free(groups);
	return !error_failed(err);
}

struct cluster_pose
cluster_locate(const struct cluster *cluster, const struct sighting *row)
{
	struct alignment seen = {0};
	struct vec3 from = {0}, to = {0};

	for (int i = 0; i < cluster->count; i++) {
		if (row[cluster->points[i]].sight != SIGHT_SEEN)
			continue;
		seen.from[seen.count] = cluster->shape[i];
		seen.to[seen.count++] = row[cluster->points[i]].place;
		from = vec3_mix(from, cluster->shape[i], 1.0 / seen.count);
		to = vec3_mix(to, row[cluster->points[i]].place, 1.0 / seen.count);
	}
	if (seen.count < 3)
		return (struct cluster_pose){.turn = QUAT_IDENTITY};
	for (int i = 0; i < seen.count; i++) {
		seen.from[i] = vec3_sub(seen.from[i], from);
		seen.to[i] = vec3_sub(seen.to[i], to);
	}
	const struct quat turn = align_turn(&seen, QUAT_IDENTITY);
	return (struct cluster_pose){vec3_sub(to, quat_rotate(turn, from)), turn, true};
}
