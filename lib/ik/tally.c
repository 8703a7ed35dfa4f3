#include "ik/tally.h"

#include <stdio.h>

#include "stream/cell.h"

void
frame_count_add(struct frame_count *count, long frame)
{
	if (count->count == 0)
		count->first = frame;
	count->count += count->count == 0 || count->last != frame;
	count->last = frame;
}

static double
size_of(struct residual left)
{
	return left.metres + left.radians;
}

void
tally_miss(struct tally *tally, const struct rig *rig, struct residual left, long frame)
{
	const struct goal *worst = rig->goals.items;

	frame_count_add(&tally->misses, frame);
	if (size_of(left) <= size_of(tally->worst))
		return;
	for (const struct goal *goal = worst + 1; goal < rig->goals.items + rig->goals.count;
	     goal++)
		if (size_of(goal_residual(rig, goal)) > size_of(goal_residual(rig, worst)))
			worst = goal;
	tally->worst = left;
	tally->worst_frame = frame;
	snprintf(tally->worst_goal, sizeof tally->worst_goal, "%.60s", worst->node->name);
}

bool
tally_header(struct tally *tally, struct error *err)
{
	buffer_add_text(&tally->text, "frame\ttime\tgoal\tweight\tmetres\tdegrees\tsteps\n");
	return !tally->table || spool_send(tally->table, &tally->text, err);
}

bool
tally_rows(struct tally *tally, const struct rig *rig, const struct scene *scene, long steps,
           struct error *err)
{
	struct buffer *text = &tally->text;

	if (!tally->table)
		return true;
	for (const struct goal *goal = rig->goals.items; goal < rig->goals.items + rig->goals.count;
	     goal++) {
		const struct residual left = goal_residual(rig, goal);
		const double numbers[] = {goal->weight, left.metres, in_degrees(left.radians),
		                          (double)steps};

		buffer_print(text, "%ld\t", scene->frame);
		buffer_add_number(text, scene_time(scene));
		cell_add_name(text, goal->node->name);
		for (size_t i = 0; i < COUNT_OF(numbers); i++)
			cell_add_number(text, numbers[i]);
		buffer_add_char(text, '\n');
	}
	return spool_send(tally->table, text, err);
}

bool
tally_report(const struct tally *tally, bool is_strict, struct error *err)
{
	char message[ERROR_LENGTH];

	if (tally->flips.count > 0)
		error_warn(err, NOWHERE,
		           "joints leapt to another solution in %ld of %ld frames, first in frame "
		           "%ld, as limits barred the way; --restarts 0 may avoid it",
		           tally->flips.count, tally->frames.count, tally->flips.first);
	if (tally->misses.count == 0)
		return true;
	snprintf(message, sizeof message,
	         "a goal is out of reach in %ld of %ld frames; the worst is \"%s\" in frame %ld, "
	         "by %.3g m and %.3g degrees",
	         tally->misses.count, tally->frames.count, tally->worst_goal, tally->worst_frame,
	         tally->worst.metres, in_degrees(tally->worst.radians));
	if (is_strict)
		return error_set(err, "%s", message);
	error_warn(err, NOWHERE, "%s", message);
	return true;
}

void
tally_free(struct tally *tally)
{
	buffer_free(&tally->text);
}
