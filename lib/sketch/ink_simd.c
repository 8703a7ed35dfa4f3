/* A line is the union of round dots, one at each break, on a grid far finer than the pixels. */
#include "math/least.h"
#include "shot/deposit.h"
#include "sketch/sketch.h"

/* A pixel is a byte across and as many rows down. */
enum { FINE = 8, FINE_SIDE = SKETCH_SIDE * FINE, FINE_STEP = FINE / SKETCH_STEPS };

struct stencil {
	uint8_t rows[FINE_SIDE][SKETCH_SIDE];
};

static void
fill_span(uint8_t row[SKETCH_SIDE], int from, int to)
{
	for (int byte = from / FINE; byte * FINE < to; byte++)
		row[byte] |= (uint8_t)((1U << clamp_int(to - byte * FINE, 0, FINE)) -
		                       (1U << clamp_int(from - byte * FINE, 0, FINE)));
}

static void
dot(struct stencil *stencil, int x, int y, float radius)
{
	const int reach = (int)(radius + 0.5f);

	for (int row = clamp_int(y - reach, 0, FINE_SIDE); row < clamp_int(y + reach, 0, FINE_SIDE);
	     row++) {
		const float rise = (float)(row - y) + 0.5f;
		const int half = (int)(sqrtf(fmaxf(radius * radius - rise * rise, 0)) + 0.5f);

		fill_span(stencil->rows[row], clamp_int(x - half, 0, FINE_SIDE),
		          clamp_int(x + half, 0, FINE_SIDE));
	}
}

/* The pixel's corner is at (x, y) on the stencil. */
static void
dot_breaks(struct stencil *stencil, const struct sketch_pixel *pixel, int x, int y, float radius)
{
	for (int down = 0; down < 2; down++)
		for (uint32_t bits = pixel->breaks[down]; bits; bits &= bits - 1) {
			const int point = __builtin_ctz(bits);

			dot(stencil, x + point % SKETCH_STRIDE * FINE_STEP + !down * FINE_STEP / 2,
			    y + point / SKETCH_STRIDE * FINE_STEP + down * FINE_STEP / 2, radius);
		}
}

static void
cut_stencil(struct stencil *stencil, const struct sketch *sketch, int left, int top)
{
	const int width = sketch->shot.width, height = sketch->shot.height,
		  margin = (int)(sketch->line_width / 2) + 1;
	const float radius = fmaxf(sketch->line_width * FINE / 2 - 0.25f, 1);

	for (int y = clamp_int(top - margin, 0, height);
	     y < clamp_int(top + SKETCH_SIDE + margin, 0, height); y++)
		for (int x = clamp_int(left - margin, 0, width);
		     x < clamp_int(left + SKETCH_SIDE + margin, 0, width); x++)
			dot_breaks(stencil, &sketch->pixels[(size_t)y * (size_t)width + (size_t)x],
			           (x - left) * FINE, (y - top) * FINE, radius);
}

static float
share_inked(const struct stencil *stencil, int x, int y)
{
	uint64_t bits = 0;

	for (int row = 0; row < FINE; row++)
		bits = bits << FINE | stencil->rows[y * FINE + row][x];
	return (float)__builtin_popcountll(bits) / (FINE * FINE);
}

bool
SIMD(sketch_ink)(const void *context, void *room, int left, int top)
{
	const struct sketch *sketch = context;
	const struct shot *shot = &sketch->shot;
	const int width = tiling_extent(&sketch->tiling, left, shot->width);
	struct stencil stencil = {0};

	(void)room;
	if (sketch->line_width > 0)
		cut_stencil(&stencil, sketch, left, top);
	for (int y = 0; y < tiling_extent(&sketch->tiling, top, shot->height); y++)
		for (int x = 0; x < width; x += LANES) {
			const struct sketch_pixel *pixel = sketch->pixels +
			                                   (size_t)(top + y) * (size_t)shot->width +
			                                   (size_t)(left + x);
			const int count = clamp_int(width - x, 0, LANES);
			struct haul haul = {0};

			for (int lane = 0; lane < count; lane++, pixel++) {
				const float ink = share_inked(&stencil, x + lane, y),
					    paper = 1 - ink;

				lanes3_set(&haul.color, lane, paper * pixel->color[0],
				           paper * pixel->color[1], paper * pixel->color[2]);
				haul.coverage[lane] = ink + paper * pixel->color[3];
			}
			deposit(shot, &haul, left + x, top + y, 0, count);
		}
	return false;
}
