#include "render/estimate.h"

/* One pixel's halves may agree by luck, so its neighbours this far off have a say. */
enum { NEIGHBOURHOOD = 2 };

static size_t
size_of(const struct estimate *estimate)
{
	return (size_t)estimate->width * (size_t)estimate->height;
}

bool
estimate_open(struct estimate *estimate, int width, int height, bool with_guides, struct error *err)
{
	*estimate = (struct estimate){.width = width, .height = height};
	for (int i = 0; i < 2; i++)
		estimate->halves[i] =
			memory_new(size_of(estimate), sizeof *estimate->halves[i], err);
	estimate->counts = memory_new(size_of(estimate), sizeof *estimate->counts, err);
	estimate->wanted = memory_new(size_of(estimate), 1, err);
	for (int i = 0; i < 2 && with_guides; i++)
		estimate->guides[i] =
			memory_new(size_of(estimate), sizeof *estimate->guides[i], err);
	for (size_t i = 0; !error_failed(err) && i < size_of(estimate); i++)
		estimate->wanted[i] = true;
	return !error_failed(err);
}

void
estimate_count(struct estimate *estimate, int samples)
{
	for (size_t i = 0; i < size_of(estimate); i++)
		estimate->counts[i] += estimate->wanted[i] ? samples : 0;
}

/* What is brighter than white cannot be seen to be noisy. */
static float
variance_of(const struct estimate *estimate, size_t pixel)
{
	const float scale = 2 / (float)estimate->counts[pixel];
	float sum = 0;

	for (int channel = 0; channel < 3; channel++) {
		float roots[2];

		for (int half = 0; half < 2; half++)
			roots[half] = sqrtf(
				fminf(fmaxf(scale * estimate->halves[half][pixel][channel], 0), 2));
		sum += (roots[0] - roots[1]) * (roots[0] - roots[1]);
	}
	return sum / (3 * 4);
}

static float
mean_around(const float *values, int width, int height, int x, int y)
{
	float sum = 0, count = 0;

	for (int row = y - NEIGHBOURHOOD; row <= y + NEIGHBOURHOOD; row++)
		for (int column = x - NEIGHBOURHOOD; column <= x + NEIGHBOURHOOD; column++)
			if (row >= 0 && row < height && column >= 0 && column < width) {
				sum += values[(size_t)row * (size_t)width + (size_t)column];
				count++;
			}
	return sum / count;
}

bool
estimate_narrow(struct estimate *estimate, double level, struct error *err)
{
	float *variances = memory_new(size_of(estimate), sizeof *variances, err);
	uint8_t *wanted = estimate->wanted;
	bool any = false;

	if (!variances)
		return false;
	for (size_t i = 0; i < size_of(estimate); i++)
		variances[i] = variance_of(estimate, i);
	for (int y = 0; y < estimate->height; y++)
		for (int x = 0; x < estimate->width; x++, wanted++) {
			*wanted = *wanted && mean_around(variances, estimate->width,
			                                 estimate->height, x, y) > level * level;
			any |= *wanted;
		}
	free(variances);
	return any;
}

static void
scale_guide(struct guide *guide, float factor)
{
	for (int i = 0; i < 3; i++) {
		guide->albedo[i] *= factor;
		guide->normal[i] *= factor;
		guide->glow[i] *= factor;
	}
	guide->relayed *= factor;
	guide->depth *= factor;
}

void
estimate_finish(struct estimate *estimate, float *pixels, int channels)
{
	for (size_t i = 0; i < size_of(estimate); i++) {
		const int count = estimate->counts[i], in_second = count / 2;
		float *first = estimate->halves[0][i], *second = estimate->halves[1][i];

		for (int channel = 0; channel < 4; channel++) {
			if (channel < channels)
				*pixels++ = (first[channel] + second[channel]) / (float)count;
			first[channel] /= (float)(count - in_second);
			second[channel] =
				in_second > 0 ? second[channel] / (float)in_second : first[channel];
		}
		if (!estimate->guides[0])
			continue;
		scale_guide(&estimate->guides[0][i], 1 / (float)(count - in_second));
		if (in_second > 0)
			scale_guide(&estimate->guides[1][i], 1 / (float)in_second);
		else
			estimate->guides[1][i] = estimate->guides[0][i];
	}
}

void
estimate_free(struct estimate *estimate)
{
	free(estimate->halves[0]);
	free(estimate->halves[1]);
	free(estimate->counts);
	free(estimate->guides[0]);
	free(estimate->guides[1]);
	free(estimate->wanted);
}
