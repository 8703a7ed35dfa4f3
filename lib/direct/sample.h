/* How the samples of a pixel divide a pattern of rays among them. For files named *_simd.c. */
#pragma once

#include "direct/pattern.h"
#include "math/lanes3.h"
#include "math/lanes_angle.h"

/* In each lane, one of `total` samples, by its rank for each use. */
struct sample {
	ints lamp, sky, lobe, hue, branch;
	int total;
};

static inline void
sample_set_lane(struct sample *sample, int lane, int index)
{
	sample->lamp[lane] = pattern_rank(index, sample->total, FOR_LAMP);
	sample->sky[lane] = pattern_rank(index, sample->total, FOR_SKY);
	sample->lobe[lane] = pattern_rank(index, sample->total, FOR_LOBE);
	sample->hue[lane] = pattern_rank(index, sample->total, FOR_HUE);
	sample->branch[lane] = pattern_rank(index, sample->total, FOR_BRANCH);
}

/* The same sample in every lane. */
static inline struct sample
sample_of(int index, int total)
{
	return (struct sample){lanes_of_int(pattern_rank(index, total, FOR_LAMP)),
	                       lanes_of_int(pattern_rank(index, total, FOR_SKY)),
	                       lanes_of_int(pattern_rank(index, total, FOR_LOBE)),
	                       lanes_of_int(pattern_rank(index, total, FOR_HUE)),
	                       lanes_of_int(pattern_rank(index, total, FOR_BRANCH)),
	                       total};
}

/* One of the `count` samples that this one is split into. */
static inline struct sample
sample_part(const struct sample *whole, int index, int count)
{
	const struct sample part = sample_of(index, count);

	return (struct sample){
		whole->lamp + whole->total * part.lamp,     whole->sky + whole->total * part.sky,
		whole->lobe + whole->total * part.lobe,     whole->hue + whole->total * part.hue,
		whole->branch + whole->total * part.branch, whole->total * count};
}

/*
 * How many rays each sample sends for a job that takes a lone one so many. Together they send
 * more than it would, but far from that many each.
 */
static inline int
sample_quota(const struct sample *sample, int rays)
{
	return sample->total > 1 ? (int)ceilf((float)rays / powf((float)sample->total, 0.7f))
	                         : rays;
}

/* A point of a lattice over the unit square. */
struct lattice_point {
	floats even, golden;
};

/* The point for ray number `ray` of the `quota` that the samples of these ranks send. */
static inline struct lattice_point
sample_point(const struct sample *sample, ints rank, ints ray, int quota)
{
	const ints index = rank + sample->total * ray;
	const float step = 1 / ((float)sample->total * (float)quota);
	const floats turns =
		lanes_to_float((ints)((uints)index * 2654435769U >> 8)) * 0x1p-24f + 0.5f * step;

	return (struct lattice_point){(lanes_to_float(index) + 0.5f) * step,
	                              turns - lanes_floor(turns)};
}

/* Its place on the unit sphere, whose poles are on y. */
static inline struct lanes3
lattice_on_sphere(struct lattice_point point)
{
	const floats height = 1 - 2 * point.even, ring = lanes_sqrt(lanes_abs(1 - height * height));

	return (struct lanes3){ring * lanes_cos(point.golden), height,
	                       ring * lanes_sin(point.golden)};
}

/* A basis whose z is this unit vector. It turns smoothly but near one unlikely direction. */
static inline struct basis
basis_combed(struct lanes3 z)
{
	const struct lanes3 skew = lanes3_of((const float[]){0.8017f, -0.0931f, -0.5904f});
	const struct lanes3 x = lanes3_unit(lanes3_cross(z, skew));

	return (struct basis){x, lanes3_cross(z, x), z};
}
