/* Rectangles in a picture that is in perspective. */
#pragma once

#include "geom/camera.h"
#include "math/bounds.h"

/* In pixels from the top left corner. */
struct outline {
	double left, top, right, bottom;
	bool is_whole; /* all that it stands for is ahead of the camera */
};

/* Around what the camera could see of a box, if its picture had no end. */
struct outline outline_of(const struct projector *projector, struct bounds box);

/* The part of that which is within so many pixels of the picture. */
struct outline outline_crop(struct outline outline, const struct projector *projector,
                            double margin);

/* The same camera with a picture of just this part, in pixels that are so many times finer. */
struct projector outline_window(struct outline outline, const struct projector *projector,
                                double fineness);

static inline struct outline
outline_widen(struct outline outline, double margin)
{
	return (struct outline){outline.left - margin, outline.top - margin, outline.right + margin,
	                        outline.bottom + margin, outline.is_whole};
}

/* As much of a box's outline, widened by so many pixels, as is in the picture. */
static inline struct outline
outline_seen(const struct projector *projector, struct bounds box, double margin)
{
	return outline_crop(outline_widen(outline_of(projector, box), margin), projector, 0);
}

static inline double
outline_area(struct outline outline)
{
	return outline.right > outline.left && outline.bottom > outline.top
	               ? (outline.right - outline.left) * (outline.bottom - outline.top)
	               : 0;
}

static inline bool
outlines_overlap(struct outline a, struct outline b)
{
	return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}
