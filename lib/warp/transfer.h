/* Where the pixels of one perspective picture fall in another (McMillan 1995). */
#pragma once

#include "geom/camera.h"
#include "math/mat3.h"

/*
 * The place x, y with some nearness goes to turn × (x, y, 1) + nearness × slide. That is its new
 * place and 1, times its new depth over its old.
 */
struct transfer {
	struct mat3 turn;
	struct vec3 slide;
};

static inline struct transfer
transfer_between(const struct projector *from, const struct projector *to)
{
	const struct mat3 inward = mat3_inverse(projector_rays(to));

	return (struct transfer){
		mat3_mul(inward, projector_rays(from)),
		mat3_apply(inward, vec3_sub(from->camera.position, to->camera.position))};
}

static inline struct vec3
transfer_apply(const struct transfer *transfer, double x, double y, double nearness)
{
	return vec3_step(mat3_apply(transfer->turn, vec3(x, y, 1)), transfer->slide, nearness);
}

/* The order in which to take the pixels along one axis, so that the near cover the far. */
struct scan {
	int count, split; /* those before the split go one way, and the rest the other */
	bool is_inward;
};

/* Toward where the old picture sees the new eye, if that is in front of it; else away. */
static inline struct scan
transfer_scan(const struct transfer *transfer, int axis, int count)
{
	const struct vec3 eye =
		mat3_apply(mat3_inverse(transfer->turn), vec3_scale(transfer->slide, -1));
	const double along = axis ? eye.y : eye.x, place = eye.z != 0  ? along / eye.z
	                                                   : along < 0 ? 0
	                                                               : count;

	return (struct scan){count, (int)fmin(fmax(round(place), 0), count), eye.z >= 0};
}

/* The pixel whose turn it is. */
static inline int
scan_pixel(struct scan scan, int turn)
{
	if (scan.is_inward)
		return turn < scan.split ? turn : scan.count - 1 - (turn - scan.split);
	const int after = scan.count - scan.split;

	return turn < after ? scan.split + turn : scan.split - 1 - (turn - after);
}
