/* The motion of a BVH file, and the reader as a whole. */
#include "formats/bvh.h"

#include <string.h>

#include "base/limits.h"
#include "formats/bvh_parts.h"
#include "formats/recorder.h"

struct playback {
	struct bvh *bvh;
	struct scene *scene;
	struct recorder recorder;
	struct skeleton skeleton;
	LIST(double) values; /* of one row of the file */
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

static bool
add_channels(struct playback *playback, struct error *err)
{
	const double values[BVH_MOST_CHANNELS] = {0};

	for (size_t i = 0; i < playback->bvh->joints.count; i++) {
		const struct bvh_joint *joint = &playback->bvh->joints.items[i];
		const struct placing placing = place(joint, values);

		for (size_t type = 0; type < COUNT_OF(keys); type++)
			if (placing.moves[type])
				recorder_add_channel(&playback->recorder, joint->node, keys[type],
				                     err);
	}
	return !error_failed(err);
}

static bool
record_row(struct playback *playback, const double *values, struct error *err)
{
	float *samples = recorder_add_row(&playback->recorder, 0, err);

	for (size_t i = 0; samples && i < playback->bvh->joints.count; i++) {
		const struct bvh_joint *joint = &playback->bvh->joints.items[i];
		const struct placing placing = place(joint, values);

		for (size_t type = 0; type < COUNT_OF(keys); type++)
			for (int j = 0; placing.moves[type] && j < 3 + (type == BVH_ROTATION); j++)
				*samples++ = (float)placing.numbers[type][j];
		values += joint->channel_count;
	}
	return samples != NULL;
}

/* Strikes the pose of the latest row, to learn how the skeleton stands. */
static bool
watch_row(struct playback *playback, struct error *err)
{
	return (!skeleton_wants_pose(&playback->skeleton) ||
	        recorder_strike_pose(&playback->recorder, err)) &&
	       skeleton_watch(&playback->skeleton, playback->scene, err);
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

/* With rows still to come, a line that breaks off may have lost digits of its last number. */
static bool
read_rows(struct playback *playback, double claimed, struct error *err)
{
	struct bvh *bvh = playback->bvh;

	if (!add_channels(playback, err) ||
	    !list_reserve(&playback->values, bvh->channel_count, err))
		return false;
	while (bvh_find_text(bvh, err)) {
		if (bvh->channel_count == 0)
			return bvh_expected(bvh, "no rows, since no joint has channels", err);
		if (playback->recorder.count == LIMIT_FRAMES)
			return error_at(err, bvh->text.where,
			                "there are over %d rows, which is the limit", LIMIT_FRAMES);
		if (!read_row(bvh, playback->values.items, err))
			return false;
		if (bvh->text.unterminated && (double)playback->recorder.count + 1 < claimed)
			break;
		if (!record_row(playback, playback->values.items, err) || !watch_row(playback, err))
			return false;
	}
	return recorder_finish(&playback->recorder, err);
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
	struct rate *rate = &playback->recorder.rate;
	struct location claim = NOWHERE;
	double claimed = 0;

	while (!error_failed(err)) {
		if (!claim.line && bvh_accept(bvh, "Frames", err)) {
			claim = bvh->text.where;
			bvh_number(bvh, &claimed, err);
		} else if (!rate_known(*rate) &&
		           (bvh_accept(bvh, "FrameTime", err) ||
		            (bvh_accept(bvh, "Frame", err) && bvh_accept(bvh, "Time", err)))) {
			read_frame_time(bvh, rate, err);
		} else {
			break;
		}
	}
	if (!rate_known(*rate))
		return bvh_expected(bvh, "\"Frame Time:\"", err);
	if (!read_rows(playback, claimed, err))
		return false;
	const long count = playback->recorder.count;
	if (count == 0 && claimed > 0 && bvh->channel_count > 0)
		return error_at(
			err, claim,
			"the header promises %.0f frames, but no rows follow; is the file cut off?",
			claimed);
	if (claim.line && claimed != (double)count && bvh->channel_count > 0)
		error_warn(err, claim,
		           "the header says %.0f frames, but %ld rows follow; using the rows",
		           claimed, count);
	return scene_set_rate(playback->scene, *rate, err) &&
	       (count == 0 || scene_set_real(playback->scene, &playback->scene->clip, KEY_FRAMES,
	                                     (double)count, err));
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
	return (skeleton->pose_count > 0 || skeleton_watch(skeleton, scene, err)) &&
	       recorder_guess_world(scene, skeleton, err);
}

bool
bvh_read(struct scene *scene, struct input *input, bool plain, struct error *err)
{
	struct bvh bvh = {.text.input = input};
	struct playback playback = {
		.bvh = &bvh, .scene = scene, .recorder = {scene, .plain = plain}};
	bool has_motion = false;

	if (bvh_read_hierarchy(&bvh, scene, &has_motion, err) &&
	    skeleton_find(&playback.skeleton, scene, err) &&
	    (!has_motion || read_motion(&playback, err)) && return_to_rest(&bvh, scene, err))
		guess_world(&playback.skeleton, scene, err);

	for (size_t i = 0; i < bvh.joints.count; i++)
		free(bvh.joints.items[i].name);
	list_free(&bvh.joints);
	buffer_free(&bvh.line);
	list_free(&playback.values);
	skeleton_free(&playback.skeleton);
	recorder_free(&playback.recorder);
	return !error_failed(err);
}
