/* How well goals were met: as a table, and in a warning at the end. */
#pragma once

#include "base/spool.h"
#include "ik/stepper.h"

/* The frames in which something happened. */
struct frame_count {
	long count, first, last;
};

/* Start with the table. */
struct tally {
	struct spool *table; /* or NULL */
	struct buffer text;

	struct frame_count frames, misses, flips;
	struct residual worst;
	long worst_frame;
	char worst_goal[64];
};

/* Counts a frame once, however often it is given. */
void frame_count_add(struct frame_count *count, long frame);

/* Takes note of a miss, by so much, and blames the posed rig's furthest goal. */
void tally_miss(struct tally *tally, const struct rig *rig, struct residual left, long frame);

/* Adds the header to the table, and a row for each goal of a posed rig. */
bool tally_header(struct tally *tally, struct error *err);
bool tally_rows(struct tally *tally, const struct rig *rig, const struct scene *scene, long steps,
                struct error *err);

/* Tells of misses by a warning, or if `is_strict` by an error. */
bool tally_report(const struct tally *tally, bool is_strict, struct error *err);

void tally_free(struct tally *tally);
