#include "plane/resample.h"
#include "plane/sample.h"

struct resizing {
	const struct plane *to, *from;
	const struct resizer *resizer;
};

static void
blend_rows(const struct resizing *job, float *line, int y)
{
	const struct resampling *down = &job->resizer->down;
	const ptrdiff_t stride = job->from->stride, padded = down->padded;
	const int width = job->from->width;

	for (int tap = 0; tap < down->taps; tap += 4) {
		const float *weights = down->weights.items + tap * padded + y,
			    *rows = plane_row(job->from, down->firsts.items[y] + tap);
		const float a = weights[0], b = weights[padded], c = weights[2 * padded],
			    d = weights[3 * padded];

		for (int x = 0; x < width; x += LANES)
			lanes_store(line + x, (tap > 0 ? lanes_load(line + x) : lanes_of(0)) +
			                              a * lanes_load(rows + x) +
			                              b * lanes_load(rows + stride + x) +
			                              c * lanes_load(rows + 2 * stride + x) +
			                              d * lanes_load(rows + 3 * stride + x));
	}
}

/* A band's rows all pass through its first row of `between`, which so stays in the cache. */
static void
resize_band(const void *context, int top, int bottom)
{
	const struct resizing *job = context;
	float *line = plane_row(&job->resizer->between, top);

	for (int y = top; y < bottom; y++) {
		const struct resampling across = job->resizer->across[y % job->resizer->period];

		blend_rows(job, line, y);
		for (int x = 0; x < across.count; x += LANES) {
			const float *rows[LANES];
			floats sum = {0}, old[4];

#pragma GCC unroll 16
			for (int i = 0; i < LANES; i++)
				rows[i] = line + across.firsts.items[x + i];
			for (ptrdiff_t tap = 0; tap < across.taps; tap += 4) {
				lanes_gather_rows(old, rows, (size_t)tap);
#pragma GCC unroll 4
				for (int i = 0; i < 4; i++)
					sum += old[i] * lanes_load(across.weights.items +
					                           (tap + i) * across.padded + x);
			}
			plane_store(job->to, x, y, sum);
		}
	}
}

bool
SIMD(plane_resample)(struct plane *to, const struct plane *from, struct resizer *resizer,
                     int threads, struct error *err)
{
	if (!planes_resize(to, 1, resizer->across->count, resizer->down.count, err) ||
	    !planes_resize(&resizer->between, 1, from->width, to->height, err))
		return false;
	each_band(threads, to->height, resize_band, &(struct resizing){to, from, resizer});
	return true;
}
