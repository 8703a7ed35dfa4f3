/* The cluster with most variance is split until there are enough; then Lloyd's method refines. */
#include "filter/cluster.h"

#include <math.h>

#include "math/noise.h"

enum { ROUNDS = 10, BINS_A_SIDE = 4 };

/* A cut moves this share of the histogram, or multiplies the squared distance by this much. */
#define CUT_SHARE 0.35f
#define CUT_GROWTH 2.5

/* A squared distance that can just be seen. */
#define VISIBLE 1e-4

/* In a film a colour ignores this much of the way to its pixels' mean, and goes a share of the
 * rest. */
#define SLACK (1.5 / 255)
#define PACE 0.3

/* A fade changes the mean value by this share; following it leaves this share of the error. */
#define FADE_STEP 0.005
#define FADE_BENEFIT 0.97

/* One pixel from each of equal runs, the same in every frame of a size. */
static void
take_samples(struct palette_samples *samples, const struct layers *layers)
{
	const uint64_t width = (uint64_t)layers->planes[0].width,
		       pixels = width * (uint64_t)layers->planes[0].height,
		       runs = pixels < PALETTE_SAMPLES ? pixels : PALETTE_SAMPLES;

	samples->count = 0;
	for (uint64_t i = 0; i < runs; i++) {
		const uint64_t first = i * pixels / runs, length = (i + 1) * pixels / runs - first,
			       at = first + ((noise_seed(0, i) >> 32) * length >> 32);
		const int x = (int)(at % width), y = (int)(at / width);

		if (layers_opacity(layers, x, y) <= 0)
			continue;
		for (int c = 0; c < 3; c++)
			samples->rgb[c][samples->count] =
				clampf(plane_row(layers_color(layers, c), y)[x], 0, 1);
		samples->count++;
	}
	palette_to_lab((float *)samples->lab, (const float *)samples->rgb, PALETTE_SAMPLES,
	               samples->count);
}

/* Replaces the histogram, and returns the share of it that has moved. */
static float
update_shares(struct cluster *cluster)
{
	const struct palette_samples *samples = &cluster->samples;
	int counts[CLUSTER_BINS] = {0};
	float moved = 0;

	for (int i = 0; i < samples->count; i++) {
		int bin = 0;

		for (int c = 0; c < 3; c++)
			bin = bin * BINS_A_SIDE +
			      (int)(samples->rgb[c][i] * (BINS_A_SIDE - 0.001f));
		counts[bin]++;
	}
	for (int bin = 0; bin < CLUSTER_BINS; bin++) {
		const float share = counts[bin] ? (float)counts[bin] / (float)samples->count : 0;

		moved += fabsf(share - cluster->shares[bin]) / 2;
		cluster->shares[bin] = share;
	}
	return moved;
}

/* A cluster along its widest axis. */
struct spread {
	int axis;
	double mean, squares;
};

static struct spread
spread_of(const struct palette_samples *samples, int color)
{
	double sums[3] = {0}, squares[3] = {0}, count = 0;
	struct spread widest = {0};

	for (int i = 0; i < samples->count; i++) {
		if (samples->nearest[i] != color)
			continue;
		count++;
		for (int c = 0; c < 3; c++) {
			sums[c] += samples->lab[c][i];
			squares[c] += (double)samples->lab[c][i] * samples->lab[c][i];
		}
	}
	for (int c = 0; c < 3 && count > 0; c++) {
		const struct spread spread = {c, sums[c] / count,
		                              squares[c] - sums[c] * sums[c] / count};

		if (spread.squares > widest.squares)
			widest = spread;
	}
	return widest;
}

/* Shares the samples among clusters, and returns how many: fewer, if the colours run out. */
static int
split(struct palette_samples *samples, int most)
{
	const double rounding = 1e-7;
	struct spread spreads[FILTER_MOST_COLORS];
	int count = 1;

	for (int i = 0; i < samples->count; i++)
		samples->nearest[i] = 0;
	spreads[0] = spread_of(samples, 0);
	for (; count < most; count++) {
		int worst = 0;

		for (int k = 1; k < count; k++)
			if (spreads[k].squares > spreads[worst].squares)
				worst = k;
		if (spreads[worst].squares < rounding)
			break;
		for (int i = 0; i < samples->count; i++)
			if (samples->nearest[i] == worst &&
			    samples->lab[spreads[worst].axis][i] > spreads[worst].mean)
				samples->nearest[i] = count;
		spreads[worst] = spread_of(samples, worst);
		spreads[count] = spread_of(samples, count);
	}
	return count;
}

/*
 * Moves each colour towards the mean of its samples. That is of stored values, so it stays in the
 * gamut and a flat colour stays exact. Returns a colour that has no samples, or the count.
 */
static int
move_colors(struct palette *palette, const struct palette_samples *samples, double slack,
            double pace)
{
	double sums[FILTER_MOST_COLORS][3] = {0};
	int counts[FILTER_MOST_COLORS] = {0}, idle = palette->count;

	for (int i = 0; i < samples->count; i++) {
		counts[samples->nearest[i]]++;
		for (int c = 0; c < 3; c++)
			sums[samples->nearest[i]][c] += samples->rgb[c][i];
	}
	for (int k = 0; k < palette->count; k++) {
		if (counts[k] == 0)
			idle = k;
		for (int c = 0; c < 3 && counts[k] > 0; c++) {
			const double way = sums[k][c] / counts[k] - palette->rgb[c][k];

			palette->rgb[c][k] =
				(float)(palette->rgb[c][k] +
			                pace * copysign(fmax(fabs(way) - slack, 0), way));
		}
	}
	palette_update(palette);
	return idle;
}

/* Gives a colour that is idle or not yet in use to the sample that is worst served. */
static void
employ(struct palette *palette, const struct palette_samples *samples, int color)
{
	int worst = 0;

	for (int i = 1; i < samples->count; i++)
		if (samples->miss[i] > samples->miss[worst])
			worst = i;
	if (samples->count == 0 || samples->miss[worst] < VISIBLE)
		return;
	for (int c = 0; c < 3; c++)
		palette->rgb[c][color] = samples->rgb[c][worst];
	palette->count += color == palette->count;
	palette_update(palette);
}

/* Matches the samples, and returns their mean squared distance. */
static double
measure(struct palette_samples *samples, const struct palette *palette)
{
	double sum = 0;

	palette_match(samples, palette);
	for (int i = 0; i < samples->count; i++)
		sum += samples->miss[i];
	return samples->count ? sum / samples->count : 0;
}

static double
mean_tone(const struct palette_samples *samples)
{
	double sum = 0;

	for (int i = 0; i < samples->count; i++)
		sum += samples->rgb[0][i] + samples->rgb[1][i] + samples->rgb[2][i];
	return samples->count ? sum / (3 * samples->count) : 0;
}

/* Lloyd's method lags far behind a fade, so the whole palette is scaled where that clearly helps.
 */
static void
follow_fade(struct cluster *cluster, double gain)
{
	struct palette scaled = cluster->palette;

	for (int c = 0; c < 3; c++)
		for (int k = 0; k < scaled.count; k++)
			scaled.rgb[c][k] = clampf((float)(scaled.rgb[c][k] * gain), 0, 1);
	palette_update(&scaled);
	if (measure(&cluster->samples, &scaled) <
	    FADE_BENEFIT * measure(&cluster->samples, &cluster->palette))
		cluster->palette = scaled;
}

static void
start_afresh(struct cluster *cluster, int most)
{
	cluster->palette = (struct palette){.count = split(&cluster->samples, most)};
	for (int round = 0; round < ROUNDS; round++) {
		move_colors(&cluster->palette, &cluster->samples, 0, 1);
		cluster->miss = measure(&cluster->samples, &cluster->palette);
	}
}

bool
cluster_follow(struct cluster *cluster, const struct layers *layers, int most)
{
	struct palette *palette = &cluster->palette;
	struct palette_samples *samples = &cluster->samples;
	const double tolerable = CUT_GROWTH * cluster->miss + VISIBLE, last_tone = cluster->tone;

	take_samples(samples, layers);
	cluster->tone = mean_tone(samples);
	if (update_shares(cluster) < CUT_SHARE && palette->count > 0) {
		if (last_tone > 0 && fabs(cluster->tone / last_tone - 1) > FADE_STEP)
			follow_fade(cluster, cluster->tone / last_tone);
		cluster->miss = measure(samples, palette);
		if (cluster->miss < tolerable) {
			const int idle = move_colors(palette, samples, SLACK, PACE);

			if (idle < most)
				employ(palette, samples, idle);
			return false;
		}
	}
	start_afresh(cluster, most);
	return true;
}
