#include "analogy/features.h"

#include <math.h>

#include "math/dense.h"
#include "math/noise.h"

enum { SAMPLES = 6000, TAPS = ANALOGY_MOST_TAPS, MIDDLE = ANALOGY_LUMA_TAPS + 12 };

/* A descriptor's steps to a unit of luma. */
static const double STEPS = 8192;

struct moments {
	double covariance[TAPS][TAPS];
	double axes[ANALOGY_AXES][TAPS];
};

/* A square of taps under a Gaussian, whose squared weights add up to `total`. */
static void
add_window(struct analogy_features *features, int plane, int reach, int spacing, float total)
{
	const int first = features->count;
	float sum = 0;

	for (int y = -reach; y <= reach; y++)
		for (int x = -reach; x <= reach; x++) {
			const float weight = expf(-(float)(x * x + y * y) / ((float)reach + 0.5f));

			features->taps[features->count++] =
				(struct analogy_tap){plane, x * spacing, y * spacing, weight};
			sum += weight;
		}
	for (int i = first; i < features->count; i++)
		features->taps[i].weight = sqrtf(features->taps[i].weight * total / sum);
}

static void
lay_taps(struct analogy_features *features, const struct analogy_weights *weights)
{
	const float chroma = 0.5f * weights->chroma;

	features->count = 0;
	add_window(features, ANALOGY_GUIDE, 2, 1, 0.7f * weights->guide);
	add_window(features, ANALOGY_BROAD_GUIDE, 1, 3, 0.3f * weights->guide);
	add_window(features, ANALOGY_RESULT, 2, 1, 0.6f * weights->result);
	add_window(features, ANALOGY_BROAD_RESULT, 1, 3, 0.4f * weights->result);
	for (int c = 1; c < 3; c++) {
		if (weights->guide_has_color)
			add_window(features, ANALOGY_GUIDE + c, 1, 1, chroma * weights->guide);
		if (weights->result_has_color)
			add_window(features, ANALOGY_RESULT + c, 1, 2, chroma * weights->result);
	}
}

static void
measure(struct moments *moments, struct analogy_features *features, const struct plane *planes)
{
	const int count = features->count;
	double means[TAPS] = {0}, values[TAPS] = {0};

	for (int sample = 0; sample < SAMPLES; sample++) {
		const int x = (int)(noise_random(1, sample) * planes->width),
			  y = (int)(noise_random(2, sample) * planes->height);

		for (int i = 0; i < count; i++) {
			values[i] = *analogy_tap_at(&features->taps[i], planes, x, y);
			means[i] += values[i] / SAMPLES;
			for (int j = 0; j <= i; j++)
				moments->covariance[i][j] += values[i] * values[j];
		}
	}
	for (int i = 0; i < count; i++) {
		features->means[i] = (float)means[i];
		for (int j = 0; j <= i; j++)
			moments->covariance[j][i] = moments->covariance[i][j] =
				moments->covariance[i][j] / SAMPLES - means[i] * means[j];
	}
}

/* Least squares, damped by the noise of 8-bit rounding so that flat examples have an answer. */
static void
fit_filter(struct analogy_features *features, const struct moments *moments)
{
	enum { N = ANALOGY_LUMA_TAPS };
	double matrix[N * N], filter[N];

	for (int i = 0; i < N; i++) {
		for (int j = 0; j < N; j++)
			matrix[i * N + j] = moments->covariance[i][j] + (i == j ? 1e-6 : 0);
		filter[i] = moments->covariance[i][MIDDLE];
	}
	dense_solve(matrix, filter, N);
	features->flat_gain = 0;
	for (int i = 0; i < N; i++) {
		features->filter[i] = (float)filter[i];
		features->flat_gain += features->filter[i];
	}
}

/* A tap's share in the mean of the guide around a pixel: the binomial kernel, 5 by 5. */
static double
mean_share(const struct analogy_tap *tap)
{
	static const double binomial[] = {6.0 / 16, 4.0 / 16, 1.0 / 16};

	return tap->plane == ANALOGY_GUIDE ? binomial[abs(tap->right)] * binomial[abs(tap->down)]
	                                   : 0;
}

static void
fit_response(struct analogy_features *features, const struct moments *moments)
{
	double shared = 0, variance = 1e-6;

	for (int i = 0; i < ANALOGY_LUMA_TAPS; i++) {
		const double share = mean_share(&features->taps[i]);

		shared += share * moments->covariance[i][MIDDLE];
		for (int j = 0; j < ANALOGY_LUMA_TAPS; j++)
			variance +=
				share * mean_share(&features->taps[j]) * moments->covariance[i][j];
	}
	features->response = (float)(shared / variance);
}

void
analogy_features_temper(struct analogy_features *features, float share, float tone_share)
{
	for (int i = 0; i < ANALOGY_LUMA_TAPS; i++)
		features->filter[i] = share * features->filter[i] +
		                      (1 - share) * tone_share * features->response *
		                              (float)mean_share(&features->taps[i]);
}

/* One step of the power method, square to the axes before. The shift keeps it from vanishing. */
static void
refine_axis(struct moments *moments, int axis, int count)
{
	double next[TAPS], *vector = moments->axes[axis];

	for (int i = 0; i < count; i++)
		next[i] = dense_dot(moments->covariance[i], vector, count) + 1e-9 * vector[i];
	for (int other = 0; other < axis; other++) {
		const double along = dense_dot(next, moments->axes[other], count);

		for (int i = 0; i < count; i++)
			next[i] -= along * moments->axes[other][i];
	}
	const double length = sqrt(dense_dot(next, next, count));

	for (int i = 0; i < count; i++)
		vector[i] = next[i] / length;
}

/* Scales the part of a weighted vector that is an even rise in the guide's luma, or the result's.
 */
static void
scale_tones(double *vector, const struct analogy_features *features, float tone)
{
	for (int first = 0; first <= ANALOGY_LUMA_TAPS; first += ANALOGY_LUMA_TAPS) {
		double along = 0, total = 1e-30;

		for (int i = first; i < first + ANALOGY_LUMA_TAPS; i++) {
			along += vector[i] * features->taps[i].weight;
			total += features->taps[i].weight * features->taps[i].weight;
		}
		for (int i = first; i < first + ANALOGY_LUMA_TAPS; i++)
			vector[i] -= (1 - tone) * along / total * features->taps[i].weight;
	}
}

/* The covariance is symmetric, so its columns are done as the rows of its transpose. */
static void
weigh(struct moments *moments, const struct analogy_features *features, float tone)
{
	for (int side = 0; side < 2; side++) {
		for (int i = 0; i < features->count; i++) {
			for (int j = 0; j < features->count; j++)
				moments->covariance[i][j] *= features->taps[j].weight;
			scale_tones(moments->covariance[i], features, tone);
		}
		for (int i = 0; i < features->count; i++)
			for (int j = 0; j < i; j++) {
				const double kept = moments->covariance[i][j];

				moments->covariance[i][j] = moments->covariance[j][i];
				moments->covariance[j][i] = kept;
			}
	}
}

static void
find_axes(struct analogy_features *features, struct moments *moments, float tone)
{
	const int count = features->count;

	weigh(moments, features, tone);
	for (int axis = 0; axis < ANALOGY_AXES; axis++) {
		for (int i = 0; i < count; i++)
			moments->axes[axis][i] = noise_random(3, axis * TAPS + i) - 0.5;
		for (int step = 0; step < 12; step++)
			refine_axis(moments, axis, count);
	}
	for (int axis = 0; axis < ANALOGY_AXES; axis++) {
		scale_tones(moments->axes[axis], features, tone);
		for (int i = 0; i < count; i++)
			features->axes[i][axis] =
				(float)(STEPS * moments->axes[axis][i] * features->taps[i].weight);
	}
}

bool
analogy_features_learn(struct analogy_features *features, const struct plane *planes,
                       const struct analogy_weights *weights, struct error *err)
{
	struct moments *moments = memory_new(1, sizeof *moments, err);

	if (!moments)
		return false;
	lay_taps(features, weights);
	measure(moments, features, planes);
	fit_filter(features, moments);
	fit_response(features, moments);
	find_axes(features, moments, weights->tone);
	free(moments);
	return true;
}
