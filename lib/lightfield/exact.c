#include "base/memory.h"
#include "lightfield/residue.h"

enum { CONTEXTS = 16 };

/* Of green, and of red and blue less green. */
struct trace {
	int16_t residue[3];
	uint8_t surprise[3]; /* the size of what was coded */
};

struct models {
	struct lf_count_odds odds[3][CONTEXTS];
};

static inline int
wrapped(int number)
{
	return ((number + 128) & 255) - 128;
}

/* Two contexts to an octave. */
static inline int
context_of(int busy)
{
	const int octave = 31 - __builtin_clz((unsigned)busy + 2);

	return lesser_int(2 * octave - 2 + ((busy + 2) >> (octave - 1) & 1), CONTEXTS - 1);
}

static inline void
code_pixel(struct lf_coder *coder, struct models *models, struct trace *here,
           const struct trace *above, struct lf_pixel *pixel, const struct lf_pixel *source)
{
	static const int channels[3] = {1, 0, 2};

	for (int i = 0; i < 3; i++) {
		const int left = here[-1].residue[i], up = above->residue[i],
			  green = i > 0 ? here->residue[0] : 0;
		const int guess = clamp_int(left + up - above[-1].residue[i], lesser_int(left, up),
		                            greater_int(left, up));
		const int busy = 2 * (here[-1].surprise[i] + above->surprise[i]) +
		                 above[-1].surprise[i] + above[1].surprise[i] +
		                 (i > 0 ? 2 * here->surprise[i - 1] : 0);
		uint8_t *code = &pixel->color[channels[i]];
		const int expected = *code + green + guess;
		const int miss = wrapped(lf_code_signed(
			coder, &models->odds[i][context_of(busy)],
			source ? wrapped(source->color[channels[i]] - expected) : 0));
		const uint8_t found = (uint8_t)(expected + miss);

		here->residue[i] = (int16_t)(found - *code - green);
		here->surprise[i] = (uint8_t)abs(miss);
		*code = found;
	}
}

bool
lf_exact_code(struct lf_coder *coder, const struct lf_view *view, const struct lf_view *source,
              struct error *err)
{
	const size_t length = (size_t)view->width + 2;
	struct trace *traces = memory_new(2 * length, sizeof *traces, err);
	struct lf_coder local = *coder;
	struct models models = {0};

	if (!traces)
		return false;
	for (int y = 0; y < view->height; y++) {
		struct trace *here = traces + (y % 2 ? length : 0) + 1,
			     *above = traces + (y % 2 ? 0 : length) + 1;
		struct lf_pixel *row = lf_pixel_row(view, y);
		const struct lf_pixel *wanted = source ? lf_pixel_row(source, y) : NULL;

		for (int x = 0; x < view->width; x++)
			code_pixel(&local, &models, here + x, above + x, row + x,
			           wanted ? wanted + x : NULL);
	}
	*coder = local;
	free(traces);
	return true;
}
