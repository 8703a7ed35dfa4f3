#include "plane/sample.h"
#include "warp/canvas.h"

/* The share of its weight that a reference keeps where another shows something in front. */
#define HIDDEN 1e-4f

/* In pixels: so near to a row's middle is on it. */
#define ON_ROW 1e-3f

/* Catmull and Rom's, for the pixels from one before to two after. */
static inline void
cubic_weights(floats weights[4], floats part)
{
	const floats rest = 1 - part, both = -0.5f * part * rest;

	weights[0] = both * rest;
	weights[3] = both * part;
	weights[1] = rest - 2 * weights[0] + weights[3];
	weights[2] = part - 2 * weights[3] + weights[0];
}

/* The same count of rows for every lane, from `first` on. */
static inline __attribute__((always_inline)) void
add_rows(quartet sums[LANES], const quartet *first, ptrdiff_t stride, ints offset,
         const floats across[4], const floats *down, int rows, ints lanes)
{
	for (unsigned bits = lanes_bits(lanes); bits; bits &= bits - 1) {
		const int lane = __builtin_ctz(bits);
		const quartet *row = first + offset[lane];
		octet left = *(const octet *)row * down[0][lane],
		      right = *(const octet *)(row + 2) * down[0][lane];

#pragma GCC unroll 3
		for (int i = 1; i < rows; i++) {
			left += *(const octet *)(row + i * stride) * down[i][lane];
			right += *(const octet *)(row + i * stride + 2) * down[i][lane];
		}
		sums[lane] +=
			OCTET_LOW(left) * across[0][lane] + OCTET_HIGH(left) * across[1][lane] +
			OCTET_LOW(right) * across[2][lane] + OCTET_HIGH(right) * across[3][lane];
	}
}

/* Adds so much of what has landed on these pixels. Between stereo pictures, rows stay rows. */
static inline void
fetch(quartet sums[LANES], const struct volley *job, int x, int y, floats share)
{
	const struct reference *reference = job->reference;
	const floats from_x = lanes_clamp(plane_load(&job->landed[LANDED_X], x, y), 0,
	                                  (float)reference->projector.width) +
	                      0.5f,
		     from_y = lanes_clamp(
				      plane_load(&job->landed[LANDED_Y], x, y), 0,
				      (float)(reference->layers * reference_layer_rows(reference) -
	                                      2 * REFERENCE_BORDER)) +
	                      0.5f;
	const ints column = lanes_to_int(from_x), row = lanes_to_int(from_y + ON_ROW);
	const ptrdiff_t stride = reference->stride;
	const ints offset = row * (int32_t)stride + column;
	const quartet *corner = reference_row(reference, -2) - 2;
	const floats below = from_y - lanes_to_float(row);
	floats across[4], down[4];

	cubic_weights(across, from_x - lanes_to_float(column));
	if (!lanes_any((share > 0) & (below > ON_ROW))) {
		add_rows(sums, corner + stride, stride, offset, across, &share, 1, share > 0);
		return;
	}
	cubic_weights(down, below);
#pragma GCC unroll 4
	for (int i = 0; i < 4; i++)
		down[i] *= share;
	add_rows(sums, corner, stride, offset, across, down, 4, share > 0);
}

static void
blend_row(const void *context, int y)
{
	const struct canvas *canvas = context;
	const int count = canvas->throw_count, width = canvas->nearness.width;

	for (int x = 0; x < width; x += LANES) {
		floats front = lanes_of(NEARNESS_NONE), shares[CANVAS_MOST_THROWS],
		       total = lanes_of(1e-30f);
		quartet sums[LANES];

#pragma GCC unroll 16
		for (int lane = 0; lane < LANES; lane++)
			sums[lane] = (quartet){0};
		for (int i = 0; i < count; i++)
			front = lanes_max(front, plane_load(canvas->throws[i].landed, x, y));
		for (int i = 0; i < count; i++) {
			const floats own = plane_load(canvas->throws[i].landed, x, y);

			shares[i] = lanes_keep(
				(own > NEARNESS_NONE) & (lanes_index() < width - x),
				(float)(canvas->throws[i].weight / canvas->throws->weight) *
					lanes_select(own >= front - canvas->step, lanes_of(1),
			                             lanes_of(HIDDEN)));
			total += shares[i];
		}
		for (int i = 0; i < count; i++) {
			fetch(sums, &canvas->throws[i], x, y,
			      lanes_keep(shares[i] > 1e-3f * total, shares[i] / total));

			/* One that is all but here is believed, though others put something in
			 * front. */
			front = lanes_select(shares[i] > 0.9f * total,
			                     plane_load(canvas->throws[i].landed, x, y), front);
		}
		plane_store(&canvas->nearness, x, y, front);
		for (int lane = 0; lane < LANES && x + lane < width; lane++)
			canvas_row(canvas, y)[x + lane] = sums[lane];
	}
}

void
SIMD(canvas_blend)(const struct canvas *canvas)
{
	each_row(canvas->threads, canvas->nearness.height, blend_row, canvas);
}
