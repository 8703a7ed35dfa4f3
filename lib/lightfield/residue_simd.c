#include "lightfield/residue.h"

#include "base/limits.h"
#include <string.h>

#include "base/simd.h"

/* A tile has four blocks of brightness, and one of each colour difference. */
enum { TILE = 16, AREA = TILE * TILE, SMALL = 8, BANDS = 5, CROWDS = 6, LARGEST = 65535 };

/* The squared error that a bit is worth, in squared steps, and what things cost in bits. */
#define PRICE 0.13f
#define BLOCK_BITS 4.0f
#define ZERO_BITS 0.55f
#define ONE_BITS 4.5f
#define ROUNDING 0.38f

/* 1024 cos(i π / 32). */
static const int16_t cosines[17] = {1024, 1019, 1004, 980, 946, 903, 851, 792, 724,
                                    650,  569,  483,  392, 297, 200, 100, 0};

struct transform {
	int32_t basis[AREA];             /* by frequency, then place */
	float rows[AREA], columns[AREA]; /* the same at unit length, and its transpose */
	uint8_t scan[AREA];              /* 16 × the frequency down + that across */
};

struct channel {
	struct lf_odds any[3][2];
	struct lf_count_odds last[3], size[BANDS][CROWDS], final;
	int mean, step;
	uint8_t left[TILE / SMALL], above[LIMIT_IMAGE_SIDE / SMALL]; /* whether blocks had any */
};

struct job {
	struct lf_coder coder;
	bool is_predicted;
	struct transform small, large;
	struct channel channels[3];
	float wanted[3][AREA];
	int32_t found[3][AREA]; /* in 16ths of a code */
	bool has_any;           /* of the tile so far */
};

/* Quantized, with room on the right and below for contexts. */
struct spectrum {
	int32_t values[TILE + 2][TILE + 2];
	int count; /* along the scan, up to the last that is not 0 */
};

static int
cosine_of(int angle)
{
	const int folded = abs((angle + 32) % 64 - 32);

	return folded > 16 ? -cosines[32 - folded] : cosines[folded];
}

static void
prepare(struct transform *transform, int side)
{
	int count = 0;

	for (int k = 0; k < side; k++)
		for (int i = 0; i < side; i++) {
			const int value =
				k == 0 ? cosines[8] : cosine_of((2 * i + 1) * k * TILE / side);

			transform->basis[k * side + i] = value;
			transform->rows[k * side + i] = transform->columns[i * side + k] =
				(float)value * sqrtf(2.0f / (float)side) / 1024;
		}
	for (int sum = 0; sum < 2 * side - 1; sum++)
		for (int y = greater_int(0, sum - side + 1); y <= lesser_int(sum, side - 1); y++)
			transform->scan[count++] = (uint8_t)(TILE * y + sum - y);
}

ALWAYS_INLINE void
multiply(float *restrict to, const float *a, ptrdiff_t a_stride, const float *b, ptrdiff_t side)
{
	for (ptrdiff_t y = 0; y < side; y++) {
		float row[TILE] = {0};

#pragma GCC unroll 16
		for (ptrdiff_t k = 0; k < side; k++)
#pragma GCC unroll 2
			for (ptrdiff_t x = 0; x < side; x++)
				row[x] += a[y * a_stride + k] * b[k * side + x];
		memcpy(to + y * side, row, (size_t)side * sizeof *row);
	}
}

/* Rounds toward zero a little, and ends the block where the rest is not worth its bits. */
ALWAYS_INLINE void
quantize(struct spectrum *spectrum, const float *block, const struct transform *transform,
         const struct channel *channel, int side)
{
	const float scale = 16 / (float)channel->step;
	float half[AREA], exact[AREA], gain = -PRICE * BLOCK_BITS, best = 0;
	int large = 0;

	multiply(half, block, TILE, transform->columns, side);
	multiply(exact, transform->rows, side, half, side);
	exact[0] -= (float)channel->mean / scale;
	for (int i = 0; i < side * side; i++)
		large += fabsf(exact[i]) * scale >= 1 - ROUNDING;
	for (int i = 0; large > 0 && i < side * side; i++) {
		const int x = transform->scan[i] % TILE, y = transform->scan[i] / TILE;
		const float size = fabsf(exact[y * side + x]) * scale;

		if (size < 1 - ROUNDING) {
			gain -= PRICE * ZERO_BITS;
			continue;
		}
		const int level = greater_int((int)(size + ROUNDING), 1);

		large--;
		spectrum->values[y][x] = exact[y * side + x] < 0 ? -level : level;
		gain += (float)level * (2 * size - (float)level) -
		        PRICE * (ONE_BITS + (level > 1 ? 2.0f : 0));
		if (gain > best) {
			best = gain;
			spectrum->count = i + 1;
		}
	}
	for (int i = spectrum->count; spectrum->count > 0 && i < side * side; i++)
		spectrum->values[transform->scan[i] / TILE][transform->scan[i] % TILE] = 0;
}

/* From the last to the first, each in the light of the five beyond it. */
static void
code_values(struct lf_coder *coder, struct channel *channel, struct spectrum *spectrum,
            const uint8_t *scan)
{
	for (int i = spectrum->count - 1; i >= 0; i--) {
		const int x = scan[i] % TILE, y = scan[i] / TILE, sum = x + y;
		int32_t *at = &spectrum->values[y][x];
		const int32_t *below = &spectrum->values[y + 1][x];
		const int near = abs(at[1]) + abs(at[2]) + abs(below[0]) + abs(below[1]) +
		                 abs(spectrum->values[y + 2][x]);
		const int band = (sum > 0) + (sum > 2) + (sum > 5) + (sum > 9),
			  crowd = lesser_int(near, 3) + (near > 4) + (near > 9);

		if (i == spectrum->count - 1)
			*at = lf_code_sign(coder,
			                   1 + lf_code_count(coder, &channel->final,
			                                     greater_int(abs(*at) - 1, 0)),
			                   *at);
		else
			*at = lf_code_signed(coder, &channel->size[band][crowd], *at);
	}
}

ALWAYS_INLINE void
add_cosines(int32_t *restrict block, const struct spectrum *spectrum, const int32_t *restrict basis,
            int step, ptrdiff_t side)
{
	const int shift = side == SMALL ? 11 : 12;

	for (ptrdiff_t v = 0; v < side; v++) {
		int32_t row[TILE] = {0};
		bool has_any = false;

		for (ptrdiff_t u = 0; u < side; u++) {
			if (spectrum->values[v][u] == 0)
				continue;
			const int32_t value = (int32_t)clamp((double)spectrum->values[v][u] * step,
			                                     -LARGEST, LARGEST);

			has_any = true;
			for (ptrdiff_t x = 0; x < side; x++)
				row[x] += value * basis[u * side + x];
		}
		for (ptrdiff_t x = 0; has_any && x < side; x++)
			row[x] = clamp_int((row[x] + 1024) >> 11, -LARGEST, LARGEST);
		for (ptrdiff_t y = 0; has_any && y < side; y++)
			for (ptrdiff_t x = 0; x < side; x++)
				block[y * TILE + x] += row[x] * basis[v * side + y];
	}
	for (ptrdiff_t y = 0; y < side; y++)
		for (ptrdiff_t x = 0; x < side; x++)
			block[y * TILE + x] = (block[y * TILE + x] + (1 << (shift - 1))) >> shift;
}

/* `x` is from the view's left, and `y` from the tile's top. */
ALWAYS_INLINE void
code_block(struct job *job, int which, int x, int y, int side)
{
	const struct transform *transform = side == SMALL ? &job->small : &job->large;
	struct channel *channel = &job->channels[which];
	uint8_t *left = &channel->left[y / side], *above = &channel->above[x / side];
	const int busy = (x > 0 && *left) + *above, offset = y * TILE + x % TILE;
	const bool writes = job->coder.written != NULL;
	struct spectrum spectrum;

	spectrum.count = 0;
	if (writes) {
		spectrum = (struct spectrum){0};
		quantize(&spectrum, job->wanted[which] + offset, transform, channel, side);
	}
	*left = *above =
		lf_code_bit(&job->coder, &channel->any[busy][job->has_any], spectrum.count > 0);
	if (!*left && channel->mean == 0)
		return;
	if (!writes || !*left)
		spectrum = (struct spectrum){0};
	if (*left) {
		spectrum.count = lesser_int(1 + lf_code_count(&job->coder, &channel->last[busy],
		                                              greater_int(spectrum.count - 1, 0)),
		                            side * side);
		code_values(&job->coder, channel, &spectrum, transform->scan);
	}
	if (!job->is_predicted)
		spectrum.values[0][0] = channel->mean =
			clamp_int(channel->mean + spectrum.values[0][0], -LARGEST, LARGEST);
	if (!job->has_any)
		memset(job->found, 0, sizeof job->found);
	job->has_any = true;
	add_cosines(job->found[which] + offset, &spectrum, transform->basis, channel->step, side);
}

/* Beyond the view's edges, the last row and column repeat. */
static void
subtract_tile(struct job *job, const struct lf_view *view, const struct lf_view *source, int left,
              int top)
{
	const int width = lesser_int(TILE, view->width - left);

	for (int y = 0; y < TILE; y++) {
		const int row = lesser_int(top + y, view->height - 1);
		uint8_t a[4 * TILE], b[4 * TILE];

		memcpy(a, lf_pixel_row(source, row) + left, sizeof a);
		memcpy(b, lf_pixel_row(view, row) + left, sizeof b);
		for (ptrdiff_t x = 0; x < TILE; x++) {
			const int red = a[4 * x] - b[4 * x], green = a[4 * x + 1] - b[4 * x + 1],
				  blue = a[4 * x + 2] - b[4 * x + 2];
			const ptrdiff_t at = (ptrdiff_t)y * TILE + x;

			job->wanted[0][at] = (float)(red + green + blue) * (1.0f / 3);
			job->wanted[1][at] = (float)(red - blue) * 0.5f;
			job->wanted[2][at] = (float)(red - 2 * green + blue) * (1.0f / 6);
		}
		for (int x = width; x < TILE; x++)
			for (int i = 0; i < 3; i++)
				job->wanted[i][y * TILE + x] = job->wanted[i][y * TILE + width - 1];
	}
}

static void
add_tile(const struct job *job, const struct lf_view *view, int left, int top)
{
	for (int y = 0; y < lesser_int(TILE, view->height - top); y++) {
		uint8_t codes[4 * TILE];

		memcpy(codes, lf_pixel_row(view, top + y) + left, sizeof codes);
		for (ptrdiff_t x = 0; x < TILE; x++) {
			const ptrdiff_t at = (ptrdiff_t)y * TILE + x;
			const int grey = job->found[0][at] + 8, orange = job->found[1][at],
				  purple = job->found[2][at];
			uint8_t *color = codes + 4 * x;

			color[0] = (uint8_t)clamp_int(color[0] + ((grey + orange + purple) >> 4), 0,
			                              255);
			color[1] =
				(uint8_t)clamp_int(color[1] + ((grey - 2 * purple) >> 4), 0, 255);
			color[2] = (uint8_t)clamp_int(color[2] + ((grey - orange + purple) >> 4), 0,
			                              255);
			color[3] = 255;
		}
		memcpy(lf_pixel_row(view, top + y) + left, codes, sizeof codes);
	}
}

void
SIMD(lf_residue_code)(struct lf_coder *coder, const struct lf_view *view,
                      const struct lf_view *source, const struct lf_steps *steps, bool is_predicted)
{
	struct job job = {.coder = *coder, .is_predicted = is_predicted};

	prepare(&job.small, SMALL);
	prepare(&job.large, TILE);
	for (int i = 0; i < 3; i++)
		job.channels[i].step = steps->of[i];
	for (int top = 0; top < view->height; top += TILE)
		for (int left = 0; left < view->width; left += TILE) {
			job.has_any = false;
			if (source)
				subtract_tile(&job, view, source, left, top);
			for (int i = 0; i < 4; i++)
				code_block(&job, 0, left + i % 2 * SMALL, i / 2 * SMALL, SMALL);
			for (int i = 1; i < 3; i++)
				code_block(&job, i, left, 0, TILE);
			if (job.has_any)
				add_tile(&job, view, left, top);
		}
	*coder = job.coder;
}
