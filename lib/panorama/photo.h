/*
 * What stitching keeps of a photograph while the picture itself is set aside. It is aligned in
 * working pixels, each a square of its own, and its colours are compared in yet larger cells.
 */
#pragma once

#include "panorama/lens.h"
#include "plane/plane.h"
#include "plane/rgba.h"

enum { PHOTO_LOOK = 64, PHOTO_PATCH = 16 };

/* The same for all the photographs of a set. */
struct photo_scale {
	int reduction; /* pixels across a working pixel */
	int halvings;  /* from those to cells */
};

struct corner {
	int x, y;               /* the working pixel */
	float look[PHOTO_LOOK]; /* its surroundings, with a mean of 0 and a length of 1 */
};

/* Empty when zeroed. */
struct photo {
	const char *file; /* borrowed */
	long place;       /* among the pictures of that file, from 1 */
	double width, height;
	float cells_per_pixel;
	float white; /* from which a value may have been clipped */
	struct plane grey;
	struct plane cells[4]; /* as rgba */
	LIST(struct corner) corners;
};

struct photo_scale photo_scale_for(const struct image *image);

/* Fills all but the file and the place. */
bool photo_study(struct photo *photo, const struct image *image, struct photo_scale scale,
                 int threads, struct error *err);

/* Spread over the picture, wherever there is more to see than noise. The grey is not yet blurred.
 */
bool photo_find_corners(struct photo *photo, const struct plane *sharp, int threads,
                        struct error *err);

void photo_free(struct photo *photo);

/* Given the products of a patch's slopes, the square of its slope the way in which that is least.
 */
static inline float
photo_firmness(float xx, float xy, float yy)
{
	const float half = (xx - yy) / 2;

	return yy + half - sqrtf(half * half + xy * xy);
}

static inline struct spot
photo_corner_spot(const struct photo *photo, const struct corner *corner)
{
	return (struct spot){corner->x + 0.5 - photo->width / 2,
	                     corner->y + 0.5 - photo->height / 2};
}

/* The middle of a cell, in a grid of so many columns and rows over the whole photograph. */
static inline struct spot
photo_grid_spot(const struct photo *photo, int column, int row, int columns, int rows)
{
	return (struct spot){((column + 0.5) / columns - 0.5) * photo->width,
	                     ((row + 0.5) / rows - 0.5) * photo->height};
}

/* How far a spot is inside the nearest edge. */
static inline double
photo_margin(const struct photo *photo, struct spot spot)
{
	return lesser(photo->width / 2 - fabs(spot.x), photo->height / 2 - fabs(spot.y));
}

/* The colour of the cells there, not times alpha. */
static inline rgba
photo_color(const struct photo *photo, struct spot spot)
{
	const struct plane *cells = photo->cells;
	const struct tap tap =
		plane_tap(cells, (float)(spot.x + photo->width / 2) * photo->cells_per_pixel,
	                  (float)(spot.y + photo->height / 2) * photo->cells_per_pixel);
	const float alpha = plane_read(&cells[RGBA_ALPHA], tap), scale = 1 / greater(alpha, 1e-3f);

	return (rgba){plane_read(&cells[0], tap) * scale, plane_read(&cells[1], tap) * scale,
	              plane_read(&cells[2], tap) * scale, alpha};
}
