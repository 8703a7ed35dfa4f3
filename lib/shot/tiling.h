/* Shares a picture among threads, a square at a time. */
#pragma once

#include "shot/shot.h"

/* Start with all but the last member. */
struct tiling {
	int side; /* in pixels */
	int threads;
	size_t room_size; /* of the scratch space that each thread needs; it starts zeroed */
	void **rooms;
};

/* Draws the square whose top left pixel this is, and says whether a shape is in it. */
typedef bool tiling_task(const void *context, void *room, int left, int top);

/* Sets *saw_shape if any square has one. */
bool tiling_draw(struct tiling *tiling, const struct shot *shot, tiling_task *task,
                 const void *context, bool *saw_shape, struct error *err);

/* How many of a square's pixels are in the picture, along a side that starts here. */
static inline int
tiling_extent(const struct tiling *tiling, int start, int size)
{
	return size - start < tiling->side ? size - start : tiling->side;
}

/* Safe on a zeroed struct. */
void tiling_free(struct tiling *tiling);
