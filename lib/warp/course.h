/* The views that are asked for, frame after frame. */
#pragma once

#include "shot/tour.h"
#include "warp/canvas.h"

/* Start with the first member. */
struct course {
	const struct warp_params *params;
	struct tour tour;
	long count; /* of its frames; 0 if it has one for each of the pictures', or a path of its
	               own */

	/* From the first pictures, so that a move does not waver with a film's depths. */
	struct relief_range range;
	int width, height;
};

bool course_open(struct course *course, const struct reference *first, struct error *err);

/* Whether it sets the clip's length, rather than the pictures. */
static inline bool
course_leads(const struct course *course)
{
	return course->count > 0 || course->tour.reader.has_frames;
}

/* Moves to the next frame, and if it leads, sets the tag's number and length. False at its end. */
bool course_advance(struct course *course, long index, struct image_tag *tag, struct error *err);

bool course_outlook(const struct course *course, long index, const struct reference *references,
                    size_t count, struct outlook *outlook, struct error *err);

void course_close(struct course *course);
