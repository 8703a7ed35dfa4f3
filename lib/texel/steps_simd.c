#include "texel/steps.h"

#include "base/simd.h"
#include "math/lanes_shuffle.h"

/* A voxel's terms before this hold its ellipsoid. */
enum { REST = 8 };

struct reading {
	struct steps *steps;
	struct lanes3 own; /* the places in the content */
	union voxel sums[LANES];
};

/* Leaves the place within that cell. */
static inline ints
split(floats *place, int cells)
{
	const floats scaled = *place * (float)cells;
	const ints whole = lanes_to_int(lanes_min(scaled, lanes_of((float)cells - 0.5f)));

	*place = scaled - lanes_to_float(whole);
	return whole;
}

/* The floors are read as the first row of a brick. Returns the paths to the bricks. */
static inline uints
locate(struct lanes3 *part, ints *first, int level)
{
	uints path = {0};

	if (level < 0) {
		*first = split(&part->z, VOLUME_FLOORS);
		*part = (struct lanes3){.x = part->z};
		return path;
	}
	const ints x = split(&part->x, BRICK_CELLS << level),
		   y = split(&part->y, BRICK_CELLS << level),
		   z = split(&part->z, BRICK_CELLS << level);

	*first = BRICK_INDEX(x & (BRICK_CELLS - 1), y & (BRICK_CELLS - 1), z & (BRICK_CELLS - 1));
	for (int bit = 2; bit < level + 2; bit++)
		path = path << 3 |
		       (uints)((x >> bit & 1) | (y >> bit & 1) << 1 | (z >> bit & 1) << 2);
	return path;
}

ALWAYS_INLINE void
add_level(struct reading *job, int level, float share, bool adds, bool is_whole)
{
	struct steps *steps = job->steps;
	const struct texel_volume *volumes = steps->coat->reel->volumes.items, *volume = volumes;
	struct lanes3 part = job->own;
	ints first;
	const uints path = locate(&part, &first, level);
	floats weights[8];

#pragma GCC unroll 8
	for (int i = 0; i < 8; i++)
		weights[i] = share * (i & 4 ? part.z : 1 - part.z) * (i & 2 ? part.y : 1 - part.y) *
		             (i & 1 ? part.x : 1 - part.x);
	for (int lane = 0; lane < steps->count; lane++) {
		volume = volumes + coat_stage(steps->coat, steps->luck[lane]);
		const union voxel *near =
			texel_volume_brick(volume, level, path[lane])->voxels + first[lane];
		union voxel *sum = &job->sums[lane];
		octet shape = adds ? *(octet *)sum : (octet){0};
		quartet rest = adds ? sum->quartets[REST / 4] : (quartet){0};

#pragma GCC unroll 8
		for (int i = 0; i < 8; i++) {
			const union voxel *corner = near + BRICK_INDEX(i & 1, i >> 1 & 1, i >> 2);

			shape += *(const octet *)corner * weights[i][lane];
			if (is_whole)
				rest += corner->quartets[REST / 4] * weights[i][lane];
		}
		*(octet *)sum = shape;
		sum->quartets[REST / 4] = rest;
	}
	steps->void_depth =
		level > 1 ? texel_volume_void(volume, level, path[steps->count - 1]) : 0;
}

ALWAYS_INLINE void
add_levels(struct reading *job, bool is_whole)
{
	const struct steps *steps = job->steps;

	add_level(job, steps->level, 1 - steps->coarser, false, is_whole);
	if (steps->coarser > 0)
		add_level(job, steps->level - 1, steps->coarser, true, is_whole);
}

static inline ints
has_luck(const struct steps *steps, uint32_t bit)
{
	return (steps->luck & bit) != 0;
}

/* Finds each step's texel, and its place in the content. */
static inline struct lanes3
enter_texels(struct steps *steps)
{
	const float *repeats = steps->coat->cells.items[steps->cell].repeats;
	const floats column = lanes_clamp(lanes_floor(steps->at.x), 0, repeats[0] - 1),
		     row = lanes_clamp(lanes_floor(steps->at.y), 0, repeats[1] - 1);
	floats u = lanes_clamp(steps->at.x - column, 0, 1),
	       v = lanes_clamp(steps->at.y - row, 0, 1);
	const floats w = lanes_clamp(steps->at.z, 0, 1);

	steps->luck = LUCK_OF(steps->coat, steps->cell, (uints)lanes_to_int(column),
	                      (uints)lanes_to_int(row));
	steps->last[0] = u[steps->count - 1];
	steps->last[1] = v[steps->count - 1];
	steps->last[2] = w[steps->count - 1];
	u = lanes_select(has_luck(steps, LUCK_FLIPS_U), 1 - u, u);
	v = lanes_select(has_luck(steps, LUCK_FLIPS_V), 1 - v, v);
	return (struct lanes3){lanes_select(has_luck(steps, LUCK_SWAPS), v, u),
	                       lanes_select(has_luck(steps, LUCK_SWAPS), u, v), w};
}

/* From the content's axes back to the cell's. */
static inline void
turn_back(struct steps *steps)
{
	floats *terms = steps->terms;
	const ints swaps = has_luck(steps, LUCK_SWAPS);
	const floats u_sign = (floats)has_luck(steps, LUCK_FLIPS_U),
		     v_sign = (floats)has_luck(steps, LUCK_FLIPS_V);
	const floats xx = terms[VOXEL_XX], yy = terms[VOXEL_YY], xz = terms[VOXEL_XZ],
		     yz = terms[VOXEL_YZ], x = terms[VOXEL_FRONT], y = terms[VOXEL_FRONT + 1];

	terms[VOXEL_XX] = lanes_select(swaps, yy, xx);
	terms[VOXEL_YY] = lanes_select(swaps, xx, yy);
	terms[VOXEL_XY] = lanes_flip(lanes_flip(terms[VOXEL_XY], u_sign), v_sign);
	terms[VOXEL_XZ] = lanes_flip(lanes_select(swaps, yz, xz), u_sign);
	terms[VOXEL_YZ] = lanes_flip(lanes_select(swaps, xz, yz), v_sign);
	terms[VOXEL_FRONT] = lanes_flip(lanes_select(swaps, y, x), u_sign);
	terms[VOXEL_FRONT + 1] = lanes_flip(lanes_select(swaps, x, y), v_sign);
}

void
steps_read(struct steps *steps)
{
	struct reading job;
	const float *rows[LANES];

	job.steps = steps;
	job.own = enter_texels(steps);
#pragma GCC unroll 16
	for (int lane = 0; lane < LANES; lane++) {
		*(octet *)&job.sums[lane] = (octet){0};
		job.sums[lane].quartets[REST / 4] = (quartet){0};
		rows[lane] = job.sums[lane].terms;
	}
	if (steps->is_whole) {
		add_levels(&job, true);
		lanes_gather_rows(steps->terms + REST, rows, REST);
	} else {
		add_levels(&job, false);
	}
	lanes_gather_rows(steps->terms, rows, 0);
	lanes_gather_rows(steps->terms + 4, rows, 4);
	turn_back(steps);
}
