#include "formats/points.h"

#include "base/limits.h"
#include "formats/layout.h"
#include "formats/recorder.h"
#include "scene/settle.h"

enum { USUAL_RATE = 30, HUMANML_RATE = 20, HUMANML_JOINTS = 22 };
enum { SAMPLED_ROWS = 256, FEWEST_STRETCHING = 3 };

struct sighting {
	double stamp;
	struct vec3 place;
};

/* One point, as the rows are played. */
struct follower {
	struct thing *node, *stand_in;
	struct vec3 place;
	struct sighting last, next; /* on either side of a gap; NaN stamps where there is none */
	long gap_end;
	bool was_seen;
};

struct playback {
	const struct points *points;
	struct layout layout;
	struct follower *followers;
	double *row;
	long filled;

	double period; /* seconds for each unit of the stamps */
	struct recorder recorder;

	/* Loose points need a centre to be measured from, which the real scene must not have. */
	struct scene study;
	struct thing *centre;
	struct skeleton skeleton;
};

bool
points_add_row(struct points *points, double stamp, const double *places, struct error *err)
{
	const double step = stamp - points->last_stamp;

	for (size_t i = 0; i < 3 * points->count; i++)
		if (fabs(places[i]) > SCHEMA_LARGEST / 2)
			return error_set(err, "%g is too large to be a place", places[i]);
	if (points->row_count == LIMIT_FRAMES)
		return error_set(err, "there are over %d frames, which is the limit", LIMIT_FRAMES);
	if (points->row_count > 0 && !(step > 0))
		return error_set(err, "%s must rise, but %.9g follows %.9g",
		                 points->in_seconds ? "times" : "frames", stamp,
		                 points->last_stamp);
	if (points->row_count++ == 0) {
		points->first_stamp = stamp;
		points->shortest_step = INFINITY;
	} else {
		points->shortest_step = fmin(points->shortest_step, step);
		points->longest_step = fmax(points->longest_step, step);
	}
	points->last_stamp = stamp;
	return spool_add(&points->rows, &stamp, sizeof stamp, err) &&
	       spool_add(&points->rows, places, 3 * points->count * sizeof *places, err);
}

static bool
read_numbers(const struct points *points, long row, size_t first, double *numbers, size_t count,
             struct error *err)
{
	const size_t start = (size_t)row * (1 + 3 * points->count) + first;

	return spool_read(&points->rows, start * sizeof *numbers, numbers, count * sizeof *numbers,
	                  err);
}

/* Rounding makes even times differ a little; a row that is left out doubles a step. */
static bool
is_even(const struct points *points)
{
	return points->in_seconds ? points->longest_step <= 1.4 * points->shortest_step
	                          : points->row_count == 1 || (points->shortest_step == 1 &&
	                                                       points->longest_step == 1);
}

static struct rate
rate_from_times(const struct points *points)
{
	const double span = points->last_stamp - points->first_stamp;
	const double steps = (double)points->row_count - 1, period = span / steps;
	const double rounding = points->longest_step - points->shortest_step;

	if (is_even(points))
		return rate_snap(period, fmax(rounding, fmin(5e-4, period / 50)) / steps);
	return rate_snap(1 / ceil(1 / fmax(points->shortest_step, period / 2) - 0.5 + 1e-9), 0);
}

static struct rate
choose_rate(const struct playback *playback, const struct import_params *params, struct error *err)
{
	const struct points *points = playback->points;
	struct rate own = points->rate;
	char text[RATE_LENGTH];

	if (!rate_known(own) && points->in_seconds && points->row_count > 1)
		own = rate_from_times(points);
	if (rate_known(own) && rate_known(params->fps) && !rate_equal(own, params->fps))
		error_warn(err, (struct location){.file = points->file},
		           "keeping its own rate of %s; animate --fps resamples",
		           rate_format(text, own));
	if (rate_known(own) || rate_known(params->fps))
		return rate_known(own) ? own : params->fps;
	const bool is_humanml = playback->layout.names && points->count == HUMANML_JOINTS;
	return (struct rate){is_humanml ? HUMANML_RATE : USUAL_RATE, 1};
}

static bool
set_clip(struct playback *playback, struct scene *scene, const struct import_params *params,
         struct error *err)
{
	const struct points *points = playback->points;
	const struct rate rate = choose_rate(playback, params, err);

	playback->period = points->in_seconds ? 1 : rate_time(rate, 1);
	const double seconds = (points->last_stamp - points->first_stamp) * playback->period;
	const double frames = rint(seconds * rate_value(rate)) + 1;
	if (frames > LIMIT_FRAMES)
		return error_set(err, "it would last %g frames; the limit is %d", frames,
		                 LIMIT_FRAMES);
	if (is_even(points) && frames == (double)points->row_count)
		playback->recorder.rate = rate;
	if (points->row_count == 1)
		return true;
	import_list_clip(params, 0, "", seconds);
	return scene_set_rate(scene, rate, err) &&
	       scene_set_real(scene, &scene->clip, KEY_FRAMES, frames, err);
}

static bool
declare_nodes(struct playback *playback, struct scene *scene, struct error *err)
{
	const struct points *points = playback->points;
	const char *const *names = points->names ? points->names : playback->layout.names;
	char numbered[32];

	for (size_t i = 0; i < points->count && !error_failed(err); i++) {
		struct follower *follower = &playback->followers[i];

		snprintf(numbered, sizeof numbered, "joint%zu", i);
		const char *name = names && *names[i] ? names[i] : numbered;
		follower->node = scene_declare_unique(scene, KIND_NODE, name, err);
		follower->stand_in = scene_declare_unique(&playback->study, KIND_NODE, name, err);
		follower->last.stamp = NAN;
		recorder_add_channel(&playback->recorder, follower->node, KEY_POS, err);
	}
	if (!playback->layout.is_joined)
		playback->centre = scene_declare_unique(&playback->study, KIND_NODE, "centre", err);
	return !error_failed(err);
}

static bool
join_nodes(struct playback *playback, struct scene *scene, struct error *err)
{
	const struct follower *followers = playback->followers;

	for (size_t i = 0; i < playback->points->count; i++) {
		const int parent = playback->layout.parents[i];
		const struct thing *above =
			parent == NO_PARENT ? playback->centre : followers[parent].stand_in;

		if (parent != NO_PARENT)
			scene_set_target(scene, followers[i].node, KEY_PARENT,
			                 followers[parent].node, err);
		if (above)
			scene_set_target(&playback->study, followers[i].stand_in, KEY_PARENT, above,
			                 err);
	}
	return !error_failed(err) && scene_settle(&playback->study, err) &&
	       skeleton_find(&playback->skeleton, &playback->study, err);
}

static bool
is_missing(const double place[3])
{
	return isnan(place[0] + place[1] + place[2]);
}

/* The mean length of the bone above a point, and its standard deviation, in a sample of rows. */
static void
measure_bone(const struct playback *playback, size_t point, double *mean, double *spread,
             struct error *err)
{
	const struct points *points = playback->points;
	const size_t parent = (size_t)playback->layout.parents[point];
	double own[3], above[3], count = 0, sum = 0, squares = 0;

	for (long row = 0; row < points->row_count; row += 1 + points->row_count / SAMPLED_ROWS) {
		if (!read_numbers(points, row, 1 + 3 * point, own, 3, err) ||
		    !read_numbers(points, row, 1 + 3 * parent, above, 3, err) || is_missing(own) ||
		    is_missing(above))
			continue;
		const double length = vec3_distance(vec3_load(own), vec3_load(above));
		count++;
		sum += length;
		squares += length * length;
	}
	*mean = sum / fmax(count, 1);
	*spread = sqrt(fmax(squares / fmax(count, 1) - *mean * *mean, 0));
}

/* Other skeletons have as many joints as SMPL's. They show by bones that stretch beyond noise. */
static bool
check_layout(struct playback *playback, struct error *err)
{
	const size_t count = playback->points->count;
	double usual = 0, steadiest = INFINITY, mean, spread;
	int stretching = 0;

	if (!playback->layout.is_assumed)
		return true;
	for (size_t i = 1; i < count; i++) {
		measure_bone(playback, i, &mean, &spread, err);
		usual += mean / (double)(count - 1);
		steadiest = fmin(steadiest, spread);
	}
	for (size_t i = 1; i < count; i++) {
		measure_bone(playback, i, &mean, &spread, err);
		stretching += spread > 0.1 * usual + 4 * steadiest;
	}
	if (stretching < FEWEST_STRETCHING)
		return !error_failed(err);
	free(playback->layout.parents);
	return layout_choose(&playback->layout, "none", count, false, err);
}

static void
find_gap_end(const struct points *points, size_t point, long row, struct follower *follower,
             struct error *err)
{
	double place[3] = {NAN, NAN, NAN};

	while (is_missing(place) && ++row < points->row_count &&
	       read_numbers(points, row, 1 + 3 * point, place, 3, err))
		continue;
	follower->gap_end = row;
	follower->next = (struct sighting){NAN, vec3_load(place)};
	if (!is_missing(place))
		read_numbers(points, row, 0, &follower->next.stamp, 1, err);
}

/* A gap is crossed in a straight line. At either end of the clip the point waits. */
static void
follow(struct playback *playback, size_t point, long row, struct error *err)
{
	struct follower *follower = &playback->followers[point];
	const struct sighting *last = &follower->last, *next = &follower->next;
	const double stamp = playback->row[0], *place = playback->row + 1 + 3 * point;

	if (!is_missing(place))
		follower->last = (struct sighting){stamp, vec3_load(place)};
	else if (row >= follower->gap_end)
		find_gap_end(playback->points, point, row, follower, err);
	follower->was_seen = !isnan(last->stamp) || !isnan(next->stamp);
	playback->filled += is_missing(place);
	if (!is_missing(place) || isnan(next->stamp))
		follower->place = last->place;
	else if (isnan(last->stamp))
		follower->place = next->place;
	else
		follower->place = vec3_mix(last->place, next->place,
		                           (stamp - last->stamp) / (next->stamp - last->stamp));
}

/* A point that is never seen stays with its parent. */
static struct vec3
offset_of(const struct playback *playback, size_t point, struct vec3 origin)
{
	int parent = playback->layout.parents[point];

	while (parent != NO_PARENT && !playback->followers[parent].was_seen)
		parent = playback->layout.parents[parent];
	if (!playback->followers[point].was_seen)
		return vec3(0, 0, 0);
	return vec3_sub(playback->followers[point].place,
	                parent == NO_PARENT ? origin : playback->followers[parent].place);
}

static bool
watch_row(struct playback *playback, struct error *err)
{
	const size_t count = skeleton_wants_pose(&playback->skeleton) ? playback->points->count : 0;
	struct vec3 centre = {0};
	double seen = 0;

	for (size_t i = 0; playback->centre && i < count; i++)
		if (playback->followers[i].was_seen)
			centre = vec3_mix(centre, playback->followers[i].place, 1 / ++seen);
	if (playback->centre)
		scene_set_vector(&playback->study, playback->centre, KEY_POS, centre, err);
	for (size_t i = 0; i < count; i++)
		scene_set_vector(&playback->study, playback->followers[i].stand_in, KEY_POS,
		                 offset_of(playback, i, centre), err);
	return !error_failed(err) && skeleton_watch(&playback->skeleton, &playback->study, err);
}

static bool
play_row(struct playback *playback, long row, struct error *err)
{
	const struct points *points = playback->points;

	if (!read_numbers(points, row, 0, playback->row, 1 + 3 * points->count, err))
		return false;
	const double time = (playback->row[0] - points->first_stamp) * playback->period;
	float *samples = recorder_add_row(&playback->recorder, time, err);
	if (!samples)
		return false;
	for (size_t i = 0; i < points->count; i++)
		follow(playback, i, row, err);
	for (size_t i = 0; i < points->count; i++)
		vec3_store_floats(samples + 3 * i, offset_of(playback, i, vec3(0, 0, 0)));
	return (row > 0 || recorder_strike_pose(&playback->recorder, err)) &&
	       watch_row(playback, err);
}

static bool
report_gaps(const struct playback *playback, struct scene *scene, struct error *err)
{
	const struct points *points = playback->points;
	const long all = points->row_count * (long)points->count;

	if (playback->filled == all)
		return error_set(err, "every place in it is missing");
	if (playback->filled > 0)
		error_warn(err, (struct location){.file = points->file},
		           "%ld of its %ld places are missing; filling the gaps", playback->filled,
		           all);
	for (size_t i = 0; playback->centre && i < points->count; i++)
		if (!playback->followers[i].was_seen)
			scene_set_real(scene, playback->followers[i].node, KEY_VISIBLE, 0, err);
	return !error_failed(err);
}

static bool
play(struct playback *playback, struct scene *scene, struct error *err)
{
	const struct points *points = playback->points;

	for (long row = 0; row < points->row_count; row++)
		if (!play_row(playback, row, err))
			return false;
	return report_gaps(playback, scene, err) &&
	       (points->row_count == 1 || recorder_finish(&playback->recorder, err)) &&
	       recorder_guess_world(scene, &playback->skeleton, err) &&
	       (points->unit == 0 ||
	        scene_set_real(scene, &scene->world, KEY_UNIT, points->unit, err));
}

bool
points_make_scene(const struct points *points, struct scene *scene,
                  const struct import_params *params, struct error *err)
{
	struct playback playback = {
		.points = points,
		.followers = memory_new(points->count, sizeof *playback.followers, err),
		.row = memory_new(1 + 3 * points->count, sizeof *playback.row, err),
		.recorder = {scene, .plain = params->plain},
	};

	scene_init(&playback.study);
	const bool made = playback.followers && playback.row &&
	                  layout_choose(&playback.layout, params->parents, points->count,
	                                points->names, err) &&
	                  check_layout(&playback, err) && set_clip(&playback, scene, params, err) &&
	                  declare_nodes(&playback, scene, err) &&
	                  join_nodes(&playback, scene, err) && play(&playback, scene, err);
	free(playback.layout.parents);
	free(playback.followers);
	free(playback.row);
	recorder_free(&playback.recorder);
	skeleton_free(&playback.skeleton);
	scene_free(&playback.study);
	return made || error_locate(err, (struct location){.file = points->file});
}

void
points_free(struct points *points)
{
	spool_free(&points->rows);
}
