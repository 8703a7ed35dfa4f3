/* The work on a painting's whole canvas. */
#include "npr/painting.h"
#include "plane/channels.h"
#include "plane/sample.h"

static const float primer[] = {0.98f, 0.965f, 0.92f};

struct sitting {
	const struct painting *painting;
	const struct coat *coat;
	const struct subject *subject;
};

static void
prime_row(const void *context, int y)
{
	const struct sitting *job = context;
	const floats priming = lanes_of(job->painting->work.priming);

	plane_clear_band(&job->painting->body, y, y + 1);
	for (int c = 0; c < 3; c++) {
		const struct plane reference = job->coat->reference[c],
				   canvas = job->subject->canvas[c];
		const int halvings = job->coat->halvings;

		for (int x = 0; x < canvas.width; x += LANES)
			plane_store(&canvas, x, y,
			            lanes_mix(plane_magnify(&reference, halvings, x, y),
			                      lanes_of(primer[c]), priming));
	}
}

void
SIMD(painting_prime)(const struct painting *painting, const struct subject *subject)
{
	each_row(subject->threads, subject->height, prime_row,
	         &(struct sitting){painting, painting->coats, subject});
}

static void
compare_row(const void *context, int y)
{
	const struct sitting *job = context;
	const struct subject *subject = job->subject;
	const int halvings = job->coat->halvings;

	for (int x = 0; x < subject->width; x += LANES) {
		floats square = {0};

#pragma GCC unroll 3
		for (int c = 0; c < 3; c++) {
			const floats off = plane_load(&subject->canvas[c], x, y) -
			                   plane_magnify(&job->coat->reference[c], halvings, x, y);

			square += off * off;
		}
		plane_store(subject->scratch, x, y, lanes_sqrt(square));
	}
}

void
SIMD(painting_compare)(const struct coat *coat, const struct subject *subject)
{
	each_row(subject->threads, subject->height, compare_row,
	         &(struct sitting){NULL, coat, subject});
	plane_pad(subject->scratch);
}

/* Oil is lit from the upper left (Hertzmann 2002); water colour deepens (Bousseau and others 2006).
 */
static void
finish_row(const void *context, int y)
{
	const struct sitting *job = context;
	const struct painting *painting = job->painting;
	const struct subject *subject = job->subject;
	const struct brushwork work = painting->work;
	const struct plane *body = &painting->body;
	const float steepness = 0.2f * work.relief * greater(subject->scale, 1);

	for (int x = 0; x < subject->width; x += LANES) {
		const floats tooth =
			painting->grain_amount > 0
				? painting->grain_amount * plane_load(&painting->grain.tooth, x, y)
				: lanes_of(0);
		const floats slope =
			steepness *
			(0.6f * (plane_load(body, x + 1, y) - plane_load(body, x - 1, y)) +
		         0.8f * (plane_load(body, x, y + 1) - plane_load(body, x, y - 1)));
		const floats glint = lanes_max(slope, lanes_of(0)),
			     gathered = work.wetness * plane_load(body, x, y) + 0.06f * tooth;
		const floats line =
			painting->line_amount > 0
				? lanes_min(painting->line_amount *
		                                    lanes_ease(plane_load(&painting->lines.strength,
		                                                          x, y),
		                                               0.15f, 0.55f),
		                            lanes_of(1))
				: lanes_of(0);
		const floats paint[] = {plane_load(&subject->canvas[0], x, y),
		                        plane_load(&subject->canvas[1], x, y),
		                        plane_load(&subject->canvas[2], x, y)};
		const floats luma = lanes_clamp(LUMA_OF(paint[0], paint[1], paint[2]), 0, 1),
			     lifted = luma + work.lift * luma * (1 - luma);

#pragma GCC unroll 3
		for (int c = 0; c < 3; c++) {
			const floats color =
				lanes_clamp(lifted + work.saturation * (paint[c] - luma), 0, 1);

			plane_store(&subject->canvas[c], x, y,
			            (color - color * (1 - color) * gathered) *
			                            (1 + slope - 0.006f * tooth) *
			                            (1 - 0.8f * line) +
			                    0.35f * glint);
		}
	}
}

void
SIMD(painting_finish)(const struct painting *painting, const struct subject *subject)
{
	each_row(subject->threads, subject->height, finish_row,
	         &(struct sitting){painting, NULL, subject});
}
