#include "fit/cloud.h"

#include <string.h>

#include "anim/animator.h"
#include "scene/pose.h"

static bool
is_point(const struct thing *thing)
{
	return thing && (thing->kind == KIND_NODE || thing->kind == KIND_JOINT);
}

static int
point_named(const struct cloud *cloud, const char *name)
{
	for (size_t i = 0; i < cloud->points.count; i++)
		if (strcmp(cloud->points.items[i].name, name) == 0)
			return (int)i;
	return NO_POINT;
}

static bool
add_point(struct cloud *cloud, const char *name, struct error *err)
{
	if (cloud->points.count == CLOUD_MOST_POINTS)
		return error_set(err, "there are over %d points, which is the limit for fitting",
		                 CLOUD_MOST_POINTS);
	if (!list_push(&cloud->points, ((struct cloud_point){.parent = NO_POINT}), err))
		return false;
	cloud->points.items[cloud->points.count - 1].name = memory_copy_text(name, err);
	return !error_failed(err);
}

static bool
list_points(struct cloud *cloud, const struct scene *scene, struct error *err)
{
	const struct thing *other = NULL;

	for (size_t i = 0; i < scene->things.count; i++) {
		const struct thing *thing = scene->things.items[i];

		if (!is_point(thing))
			other = other ? other : thing;
		else if (!add_point(cloud, thing->name, err))
			return false;
	}
	if (cloud->points.count == 0)
		return error_set(err, "there are no points to fit: it needs empty nodes or joints");
	for (size_t i = 0; i < cloud->points.count; i++) {
		const struct thing *above = scene_find(scene, cloud->points.items[i].name)->parent;

		if (above)
			cloud->points.items[i].parent = point_named(cloud, above->name);
	}
	if (other)
		error_warn(err, other->where, "leaving out \"%.60s\" and all else that is no point",
		           other->name);
	return true;
}

static bool
record_row(struct cloud *cloud, struct scene *scene, struct sighting *row, struct error *err)
{
	scene_pose(scene);
	for (size_t i = 0; i < cloud->points.count; i++) {
		const struct thing *node = scene_find(scene, cloud->points.items[i].name);
		const bool is_seen = is_point(node) && thing_int(node, KEY_VISIBLE);

		row[i].sight = is_seen ? SIGHT_SEEN : SIGHT_MISSING;
		if (is_seen)
			row[i].place = node->pose.world.origin;
		if (!(vec3_length(row[i].place) <= SCHEMA_LARGEST))
			return error_set(err, "the scales above \"%.60s\" put it too far away",
			                 cloud->points.items[i].name);
	}
	cloud->row_count++;
	return cloud_add_row(cloud, &cloud->rows, row, err);
}

static bool
end_shot(struct cloud *cloud, struct cloud_shot *shot, struct error *err)
{
	shot->end = cloud->row_count;
	cloud->shot_count++;
	spool_add(&cloud->shots, shot, sizeof *shot, err);
	*shot = (struct cloud_shot){.first = cloud->row_count, .is_cut = true};
	return !error_failed(err);
}

static bool
next_frame(struct timeline *timeline, struct animator *animator, struct error *err)
{
	return timeline_next(timeline, err) && animator_apply(animator, timeline->scene, err);
}

/* The timeline is at its first frame. */
static void
record(struct cloud *cloud, struct timeline *timeline, struct animator *animator, struct error *err)
{
	struct scene *scene = timeline->scene;
	struct sighting *row = cloud_new_rows(cloud, 1, err);
	struct cloud_shot shot = {.is_cut = scene->cut};

	cloud->first_frame = scene->frame;
	cloud->is_framed = scene->framed;
	cloud->rate = scene_rate(scene);
	cloud->unit = thing_real(&scene->world, KEY_UNIT);
	cloud->up = (enum up_axis)thing_int(&scene->world, KEY_UP);
	while (row && record_row(cloud, scene, row, err) && next_frame(timeline, animator, err))
		if (scene->cut && !end_shot(cloud, &shot, err))
			break;
	end_shot(cloud, &shot, err);
	free(row);
}

/* Once the animator has taken the motion, only the user's own records are left. */
static bool
warn_of_notes(const struct scene *scene, const struct error *err)
{
	if (spool_size(&scene->notes.spool) > 0)
		error_warn(err, NOWHERE, "leaving out the x- records");
	return true;
}

bool
cloud_load(struct cloud *cloud, const struct timeline_params *input, struct error *err)
{
	struct animator animator = {0};
	struct timeline timeline;

	if (timeline_open(&timeline, input, err) && animator_open(&animator, &timeline, err) &&
	    warn_of_notes(timeline.scene, err) && next_frame(&timeline, &animator, err) &&
	    list_points(cloud, timeline.scene, err))
		record(cloud, &timeline, &animator, err);
	if (!error_failed(err) && timeline_finish(&timeline, err) && cloud->row_count == 0)
		error_set(err, "there are no frames to fit");
	animator_free(&animator);
	timeline_close(&timeline);
	return !error_failed(err);
}

bool
cloud_has_parents(const struct cloud *cloud)
{
	for (size_t i = 0; i < cloud->points.count; i++)
		if (cloud->points.items[i].parent != NO_POINT)
			return true;
	return false;
}

static size_t
row_size(const struct cloud *cloud)
{
	return cloud->points.count * sizeof(struct sighting);
}

struct sighting *
cloud_new_rows(const struct cloud *cloud, long count, struct error *err)
{
	return memory_new((size_t)count, row_size(cloud), err);
}

bool
cloud_read(const struct cloud *cloud, long first, long count, struct sighting *rows,
           struct error *err)
{
	return !error_failed(err) && spool_read(&cloud->rows, (size_t)first * row_size(cloud), rows,
	                                        (size_t)count * row_size(cloud), err);
}

bool
cloud_shot(const struct cloud *cloud, long index, struct cloud_shot *shot, struct error *err)
{
	return !error_failed(err) && index < cloud->shot_count &&
	       spool_read(&cloud->shots, (size_t)index * sizeof *shot, shot, sizeof *shot, err);
}

bool
cloud_add_row(const struct cloud *cloud, struct spool *rows, const struct sighting *row,
              struct error *err)
{
	return spool_add(rows, row, row_size(cloud), err);
}

bool
cloud_replace_rows(struct cloud *cloud, struct spool *rows, struct error *err)
{
	spool_free(&cloud->rows);
	cloud->rows = *rows;
	*rows = (struct spool){0};
	return !error_failed(err);
}

bool
cloud_transform(struct cloud *cloud, struct quat turn, double scale, struct error *err)
{
	struct sighting *row = cloud_new_rows(cloud, 1, err);
	struct spool rows = {0};

	for (long at = 0; row && at < cloud->row_count && cloud_read(cloud, at, 1, row, err);
	     at++) {
		for (size_t i = 0; i < cloud->points.count; i++)
			row[i].place = vec3_scale(quat_rotate(turn, row[i].place), scale);
		cloud_add_row(cloud, &rows, row, err);
	}
	free(row);
	return cloud_replace_rows(cloud, &rows, err);
}

static size_t
count_seen(const struct cloud *cloud, const struct sighting *row)
{
	size_t seen = 0;

	for (size_t i = 0; i < cloud->points.count; i++)
		seen += row[i].sight == SIGHT_SEEN;
	return seen;
}

struct sighting *
cloud_sample(const struct cloud *cloud, long most, long *count, struct error *err)
{
	const long stride = (cloud->row_count + most - 1) / most;
	const size_t width = cloud->points.count;
	struct sighting *rows = cloud_new_rows(cloud, most, err);
	size_t fullest = 0;
	long full = 0, kept = 0;

	*count = 0;
	for (long at = 0; rows && at < cloud->row_count; at += stride) {
		struct sighting *row = rows + (size_t)(*count)++ * width;
		const size_t seen = cloud_read(cloud, at, 1, row, err) ? count_seen(cloud, row) : 0;

		full = seen > fullest ? 1 : full + (seen == fullest);
		fullest = seen > fullest ? seen : fullest;
	}
	for (size_t i = 0; i < (size_t)*count; i++)
		if (4 * full < *count || count_seen(cloud, rows + i * width) == fullest)
			memmove(rows + (size_t)kept++ * width, rows + i * width, row_size(cloud));
	*count = kept;
	return rows;
}

void
cloud_close(struct cloud *cloud)
{
	for (size_t i = 0; i < cloud->points.count; i++)
		free(cloud->points.items[i].name);
	list_free(&cloud->points);
	spool_free(&cloud->rows);
	spool_free(&cloud->shots);
}
