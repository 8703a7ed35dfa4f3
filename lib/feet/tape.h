/* What is known of one foot in every frame of a clip. All but the frames in use are in a file. */
#pragma once

#include "base/error.h"
#include "math/vec3.h"

/* The points of a foot, which is a chain: the ankle stands for the heel, and the toe is its ball.
 */
enum point { POINT_ANKLE, POINT_TOE, POINT_TIP, POINT_COUNT };

/* One foot in one frame. Places are in the world, but move with the belt of a treadmill. */
struct footprint {
	struct vec3 hip, points[POINT_COUNT];
	double longest;   /* the most that the leg can span */
	bool starts_shot; /* nothing carries over from the frame before */
	bool is_idle;     /* the figure is absent, or in a rest pose that comes before the motion */

	struct vec3 belt;          /* how far the ground moves in a frame */
	bool is_held[POINT_COUNT]; /* in contact */

	/* Added to the ankle's place, and for another point to the link that leads to it. */
	struct vec3 changes[POINT_COUNT];
	bool is_fixed[POINT_COUNT]; /* a contact decides that change */
	double freedom;             /* 0 in a contact, rising to 1 away from any */

	double need, peak; /* room for the work of clearance.c */
	double crouch;     /* how far the body comes down; kept by a figure's first foot */
};

enum { TAPE_PAGES = 16, TAPE_PAGE_LENGTH = 64 };

/* Start with {.err = ...}. */
struct tape {
	struct error *err; /* takes any failure, after which footprints hold nothing of use */
	struct footprint *pages[TAPE_PAGES], spare;
	long page_numbers[TAPE_PAGES];
	int fd;
	bool has_file;
};

/* A footprint to read or change, zeroed at first. It is valid until the next call on this tape. */
struct footprint *tape_at(struct tape *tape, long frame);

void tape_free(struct tape *tape);

/* The frames from `first` up to but not including `end`. */
struct span {
	long first, end;
};

static inline long
span_length(struct span span)
{
	return span.end - span.first;
}

/* The frames of a span that are no further than `reach` from one of them. */
static inline struct span
span_around(struct span span, long frame, long reach)
{
	return (struct span){frame - reach > span.first ? frame - reach : span.first,
	                     frame + reach < span.end ? frame + reach + 1 : span.end};
}

/* Something that may be true of a point in a frame. */
typedef bool footprint_test(const struct footprint *print, enum point point);

bool footprint_holds(const struct footprint *print, enum point point);

/* Whether both ends of the link that leads to the point are held. */
bool footprint_holds_link(const struct footprint *print, enum point point);

/* Whether the foot is on the ground, whatever the point. */
bool footprint_stands(const struct footprint *print, enum point point);

/* The link that leads to a point, with its change. Its length is kept. */
struct vec3 footprint_link(const struct footprint *print, enum point point);

/* Where a point is, with all changes. */
struct vec3 footprint_place(const struct footprint *print, enum point point);

/* Moves `run`, which starts zeroed, to the next run of frames in `within` that pass the test. */
bool tape_next_run(struct tape *tape, struct span within, footprint_test *test, enum point point,
                   struct span *run);
