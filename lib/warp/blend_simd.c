#include "plane/colors.h"
#include "plane/sample.h"
#include "warp/canvas.h"

/* The share of its weight that a reference keeps where another shows something in front. */
#define HIDDEN 1e-4f

/* Adds so much of what has landed on these pixels. */
static inline void
fetch(quartet sums[LANES], const struct volley *job, int x, int y, floats share)
{
	const struct reference *reference = job->reference;
	const int rows = reference->layers * reference_layer_rows(reference) - 2 * REFERENCE_BORDER;

	colors_add(sums, reference_row(reference, 0), reference->stride,
	           lanes_clamp(plane_load(&job->landed[LANDED_X], x, y), 0,
	                       (float)reference->projector.width),
	           lanes_clamp(plane_load(&job->landed[LANDED_Y], x, y), 0, (float)rows), share);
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
SIMD(canvas_blend_throws)(const struct canvas *canvas)
{
	each_row(canvas->threads, canvas->nearness.height, blend_row, canvas);
}
