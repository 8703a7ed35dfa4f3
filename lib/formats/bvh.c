/* The motion of a BVH file, and the reader as a whole. */
#include "formats/bvh.h"

#include <string.h>

#include "anim/skeleton.h"
#include "base/limits.h"
#include "formats/bvh_parts.h"

/* Tracks are cut into blocks of about this many rows, so that no reader holds the whole clip. */
enum { BLOCK_ROWS = 1024 };

struct playback {
	struct bvh *bvh;
	struct scene *scene;
	bool plain;

	struct rate rate;
	LIST(double) block; /* the rows from `first` up to `count` */
	long first, count;
	struct skeleton skeleton;
	struct buffer line;
};

/* The key that each type of channel moves. */
static const enum key keys[] = {
	[BVH_POSITION] = KEY_POS, [BVH_ROTATION] = KEY_QUAT, [BVH_SCALE] = KEY_SCALE};

/* A joint's keys in one frame, by type of channel. */
struct placing {
	double numbers[COUNT_OF(keys)][4];
	bool moves[COUNT_OF(keys)];
};

/* A position channel replaces that part of the offset. */
static struct placing
place(const struct bvh_joint *joint, const double *values)
{
	struct placing placing = {.numbers[BVH_SCALE] = {1, 1, 1}};
	struct quat turn = QUAT_IDENTITY;

	memcpy(placing.numbers[BVH_POSITION], joint->offset, sizeof joint->offset);
	for (int i = 0; i < joint->channel_count; i++) {
		const struct bvh_channel channel = joint->channels[i];

		placing.moves[channel.type] = true;
		if (channel.type == BVH_ROTATION)
			turn = quat_mul(turn, quat_about(vec3_axis(channel.axis), values[i]));
		else
			placing.numbers[channel.type][channel.axis] = values[i];
	}
	quat_store(placing.numbers[BVH_ROTATION], turn);
	return placing;
}

static void
add_samples(struct playback *playback, const struct placing *placings, size_t type,
            struct error *err)
{
	const struct key_spec *spec = schema_key(KIND_JOINT, keys[type]);
	const size_t width = schema_width(spec->type),
		     rows = (size_t)(playback->count - playback->first);
	struct array samples;

	if (!array_create(&samples, ARRAY_REALS, rows * width, err))
		return;
	for (size_t i = 0; i < samples.count; i++)
		samples.reals[i] = (float)placings[i / width].numbers[type][i % width];
	record_add_key(&playback->line, spec->name);
	array_format(&samples, playback->plain, &playback->line);
	array_free(&samples);
}

static void
write_track(struct playback *playback, const struct bvh_joint *joint,
            const struct placing *placings, struct error *err)
{
	const double start = rate_time(playback->rate, playback->first);
	char rate[RATE_LENGTH];

	buffer_truncate(&playback->line, 0);
	record_begin(&playback->line, schema_kinds[KIND_TRACK].name, joint->node->name);
	record_add_field(&playback->line, "fps", rate_format(rate, playback->rate));
	if (start > 0)
		record_add_numbers(&playback->line, "start", &start, 1);
	for (size_t type = 0; type < COUNT_OF(keys); type++)
		if (placings[0].moves[type])
			add_samples(playback, placings, type, err);
	notes_add(&playback->scene->notes, KIND_TRACK, joint->where, NULL, &playback->line, err);
}

/* The last row stays, to open the next block: the span between the two must be in one of them. */
static bool
write_block(struct playback *playback, struct error *err)
{
	const struct bvh *bvh = playback->bvh;
	const size_t rows = (size_t)(playback->count - playback->first), width = bvh->channel_count;
	struct placing *placings = memory_new(rows, sizeof *placings, err);
	const double *values = playback->block.items;

	for (size_t i = 0; i < bvh->joints.count && !error_failed(err); i++) {
		const struct bvh_joint *joint = &bvh->joints.items[i];

		for (size_t row = 0; row < rows; row++)
			placings[row] = place(joint, values + row * width);
		if (joint->channel_count > 0)
			write_track(playback, joint, placings, err);
		values += joint->channel_count;
	}
	free(placings);
	memmove(playback->block.items, playback->block.items + (rows - 1) * width,
	        width * sizeof(double));
	playback->first = playback->count - 1;
	return !error_failed(err);
}

/* Strikes the pose of one row, to learn how the skeleton stands. */
static bool
watch_row(struct playback *playback, const double *values, struct error *err)
{
	for (size_t i = 0;
	     i < playback->bvh->joints.count && skeleton_wants_pose(&playback->skeleton); i++) {
		const struct bvh_joint *joint = &playback->bvh->joints.items[i];
		const struct placing placing = place(joint, values);

		for (size_t type = 0; type < COUNT_OF(keys); type++)
			if (placing.moves[type])
				scene_set_numbers(playback->scene, joint->node, keys[type],
				                  placing.numbers[type], err);
		values += joint->channel_count;
	}
	return !error_failed(err) && skeleton_watch(&playback->skeleton, playback->scene, err);
}

/* A row starts on a new line. Some writers wrap it, so it may run on, but must end with a line. */
static bool
read_row(struct bvh *bvh, double *values, struct error *err)
{
	const struct location start = bvh->text.where;
	size_t count = 0, on_first_line = 0;
	double extra;

	while (count < bvh->channel_count && bvh_find_text(bvh, err))
		while (bvh_line_has_text(bvh)) {
			if (!bvh_number(bvh, count < bvh->channel_count ? &values[count] : &extra,
			                err))
				return false;
			count++;
			on_first_line += bvh->text.where.line == start.line;
		}
	return count == bvh->channel_count ||
	       error_at(err, start,
	                "this row holds %zu numbers, but the joints have %zu channels%s",
	                on_first_line, bvh->channel_count,
	                bvh->rest ? "" : "; is the file cut off?");
}

static bool
read_rows(struct playback *playback, struct error *err)
{
	struct bvh *bvh = playback->bvh;
	const size_t width = bvh->channel_count;

	/* Whole seconds make a block's start exact in few digits. */
	const long second = playback->rate.frames <= 4 * BLOCK_ROWS ? playback->rate.frames : 1;
	const long block_rows = (BLOCK_ROWS + second - 1) / second * second;

	while (bvh_find_text(bvh, err)) {
		if (width == 0)
			return bvh_expected(bvh, "no rows, since no joint has channels", err);
		if (playback->count == LIMIT_FRAMES)
			return error_at(err, bvh->text.where,
			                "there are over %d rows, which is the limit", LIMIT_FRAMES);
		if (playback->count - playback->first > block_rows && !write_block(playback, err))
			return false;
		const size_t used = (size_t)(playback->count++ - playback->first) * width;
		if (!list_reserve(&playback->block, used + width, err) ||
		    !read_row(bvh, playback->block.items + used, err) ||
		    !watch_row(playback, playback->block.items + used, err))
			return false;
	}
	return !error_failed(err) && (playback->count == 0 || write_block(playback, err));
}

/* A usual rate may have been cut or rounded to a few digits: 0.0083 and 0.016666. */
static bool
read_frame_time(struct bvh *bvh, struct rate *rate, struct error *err)
{
	const char *text = bvh->rest;
	double period;

	if (!bvh_number(bvh, &period, err))
		return false;
	const char *point = memchr(text, '.', (size_t)(bvh->rest - text));
	const double digits = point ? (double)strspn(point + 1, "0123456789") : 0;
	const double whole = rint(1 / period);
	const bool is_usual = digits >= 3 && (fmod(whole, 6) == 0 || fmod(whole, 5) == 0);

	*rate = rate_snap(period, is_usual ? fmin(pow(10, -digits), period / 50) : 0);
	return rate_known(*rate) ||
	       error_at(err, bvh->text.where,
	                "the frame time must be from 0.000001 to 1000 seconds, not %g", period);
}

static bool
read_motion(struct playback *playback, struct error *err)
{
	struct bvh *bvh = playback->bvh;
	struct location claim = NOWHERE;
	double claimed = 0;

	while (!error_failed(err)) {
		if (!claim.line && bvh_accept(bvh, "Frames", err)) {
			claim = bvh->text.where;
			bvh_number(bvh, &claimed, err);
		} else if (!rate_known(playback->rate) &&
		           (bvh_accept(bvh, "FrameTime", err) ||
		            (bvh_accept(bvh, "Frame", err) && bvh_accept(bvh, "Time", err)))) {
			read_frame_time(bvh, &playback->rate, err);
		} else {
			break;
		}
	}
	if (!rate_known(playback->rate))
		return bvh_expected(bvh, "\"Frame Time:\"", err);
	if (!read_rows(playback, err))
		return false;
	if (playback->count == 0 && claimed > 0 && bvh->channel_count > 0)
		return error_at(
			err, claim,
			"the header promises %.0f frames, but no rows follow; is the file cut off?",
			claimed);
	if (claim.line && claimed != (double)playback->count && bvh->channel_count > 0)
		error_warn(err, claim,
		           "the header says %.0f frames, but %ld rows follow; using the rows",
		           claimed, playback->count);
	return scene_set_rate(playback->scene, playback->rate, err) &&
	       (playback->count == 0 || scene_set_real(playback->scene, &playback->scene->clip,
	                                               KEY_FRAMES, (double)playback->count, err));
}

static bool
return_to_rest(const struct bvh *bvh, struct scene *scene, struct error *err)
{
	for (size_t i = 0; i < bvh->joints.count; i++) {
		const struct bvh_joint *joint = &bvh->joints.items[i];

		scene_unset(joint->node, KEY_QUAT);
		scene_unset(joint->node, KEY_SCALE);
		scene_set_numbers(scene, joint->node, KEY_POS, joint->offset, err);
		joint->node->pose_stale = true;
	}
	return !error_failed(err);
}

static bool
guess_world(struct skeleton *skeleton, struct scene *scene, struct error *err)
{
	if (skeleton->pose_count == 0 && !skeleton_watch(skeleton, scene, err))
		return false;
	skeleton_measure(skeleton);
	scene_set_real(scene, &scene->world, KEY_UNIT, skeleton_guess_unit(skeleton), err);
	return scene_set_real(scene, &scene->world, KEY_UP, skeleton_guess_up(skeleton), err);
}

bool
bvh_read(struct scene *scene, struct input *input, bool plain, struct error *err)
{
	struct bvh bvh = {.text.input = input};
	struct playback playback = {.bvh = &bvh, .scene = scene, .plain = plain};
	bool has_motion = false;

	if (bvh_read_hierarchy(&bvh, scene, &has_motion, err) &&
	    skeleton_find(&playback.skeleton, scene, err) &&
	    (!has_motion || read_motion(&playback, err)) && return_to_rest(&bvh, scene, err))
		guess_world(&playback.skeleton, scene, err);

	for (size_t i = 0; i < bvh.joints.count; i++)
		free(bvh.joints.items[i].name);
	list_free(&bvh.joints);
	buffer_free(&bvh.line);
	list_free(&playback.block);
	skeleton_free(&playback.skeleton);
	buffer_free(&playback.line);
	return !error_failed(err);
}
