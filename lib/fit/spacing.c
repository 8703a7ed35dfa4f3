#include "fit/spacing.h"

#include "math/bounds.h"
#include "math/least.h"
#include "math/order.h"

/* As a share of the size: less than this is rounding. */
#define NO_LENGTH 1e-4

/* Sums for one pair. They are taken from its first distance, so that little cancels. */
struct tally {
	double first, sum, squares;
	double last, changes; /* the squares of the steps from one frame to the next */
	long last_row, change_count;
};

static size_t
pair_index(int a, int b)
{
	const size_t low = (size_t)(a < b ? a : b), high = (size_t)(a < b ? b : a);

	return high * (high + 1) / 2 + low;
}

const struct span *
spacing_span(const struct spacing *spacing, int a, int b)
{
	return &spacing->spans[pair_index(a, b)];
}

bool
spacing_coincide(const struct spacing *spacing, int a, int b)
{
	const struct span *span = spacing_span(spacing, a, b);

	return a == b || (span->count > 0 && span->length == 0);
}

double
spacing_quantile(double *numbers, size_t count, double share)
{
	qsort(numbers, count, sizeof *numbers, order_doubles);
	return count > 0 ? numbers[(size_t)(share * (double)(count - 1))] : 0;
}

static void
tally_add(struct tally *tally, struct span *span, double distance, long row)
{
	if (span->count++ == 0) {
		tally->first = span->least = distance;
	} else if (tally->last_row == row - 1) {
		tally->changes += (distance - tally->last) * (distance - tally->last);
		tally->change_count++;
	}
	tally->sum += distance - tally->first;
	tally->squares += (distance - tally->first) * (distance - tally->first);
	tally->last = distance;
	tally->last_row = row;
	span->least = lesser(distance, span->least);
	span->most = greater(distance, span->most);
}

/* Noise that is new in each frame adds twice its variance to that of the steps. */
static void
tally_close(const struct tally *tally, struct span *span)
{
	const double count = fmax((double)span->count, 1), shift = tally->sum / count;
	const double variance = fmax(tally->squares / count - shift * shift, 0);
	const double jitter = tally->changes / fmax(2 * (double)tally->change_count, 1);

	span->mean = tally->first + shift;
	span->spread = sqrt(variance);
	span->drift = sqrt(fmax(variance - jitter, 0));
}

static void
watch_row(struct spacing *spacing, struct tally *tallies, struct bounds *boxes,
          const struct sighting *row, long at)
{
	for (int a = 0; a < spacing->count; a++) {
		const size_t first = pair_index(a, 0);

		if (row[a].sight != SIGHT_SEEN)
			continue;
		boxes[a] = bounds_add(spacing->points[a].seen++ ? boxes[a] : BOUNDS_EMPTY,
		                      row[a].place);
		for (size_t b = 0; b < (size_t)a; b++)
			if (row[b].sight == SIGHT_SEEN)
				tally_add(&tallies[first + b], &spacing->spans[first + b],
				          vec3_distance(row[a].place, row[b].place), at);
	}
}

static bool
watch(struct spacing *spacing, const struct cloud *cloud, size_t pairs, struct error *err)
{
	struct tally *tallies = memory_new(pairs, sizeof *tallies, err);
	struct bounds *boxes = memory_new(cloud->points.count, sizeof *boxes, err);
	struct sighting *row = cloud_new_rows(cloud, 1, err);

	if (tallies && boxes && row) {
		for (long at = 0; at < cloud->row_count && cloud_read(cloud, at, 1, row, err); at++)
			watch_row(spacing, tallies, boxes, row, at);
		for (size_t i = 0; i < pairs; i++)
			tally_close(&tallies[i], &spacing->spans[i]);
		for (int i = 0; i < spacing->count; i++)
			spacing->points[i].travel = vec3_length(bounds_size(boxes[i]));
	}
	free(tallies);
	free(boxes);
	free(row);
	return !error_failed(err);
}

/* A low quantile is hardly moved by a second figure, or by a mark far away. */
static double
find_size(const struct spacing *spacing, size_t pairs, double *scratch)
{
	size_t count = 0;
	double most = 0;

	for (size_t i = 0; i < pairs; i++)
		most = fmax(most, spacing->spans[i].mean);
	for (size_t i = 0; i < pairs; i++)
		if (spacing->spans[i].mean > NO_LENGTH * most)
			scratch[count++] = spacing->spans[i].mean;
	return count > 0 ? fmin(4 * spacing_quantile(scratch, count, 0.25), 2 * most) : 1;
}

/* Points that are seldom seen together may seem steady by chance. NULL if there is none. */
static const struct span *
steadiest_span(const struct spacing *spacing, int point)
{
	const struct span *best = NULL;

	for (int other = 0; other < spacing->count; other++) {
		const struct span *span = spacing_span(spacing, point, other);

		if (span->mean > NO_LENGTH * spacing->size &&
		    8 * span->count >= spacing->points[point].seen &&
		    (!best || span->spread < best->spread))
			best = span;
	}
	return best;
}

static void
find_noise(struct spacing *spacing, double *scratch)
{
	double *spreads = scratch, *jitters = scratch + spacing->count;
	size_t count = 0;

	for (int i = 0; i < spacing->count; i++) {
		const struct span *span = steadiest_span(spacing, i);

		if (!span)
			continue;
		spreads[count] = spacing->points[i].spread = span->spread;
		jitters[count++] = span->spread * span->spread - span->drift * span->drift;
	}
	spacing->spread = spacing_quantile(spreads, count, 0.5);
	spacing->noise = sqrt(fmax(spacing_quantile(jitters, count, 0.5), 0) / 2);
}

/* Noise in six coordinates adds to the square of every distance. */
static void
find_length(const struct spacing *spacing, struct span *span)
{
	const double noise = spacing->noise * spacing->noise;
	const double square = span->mean * span->mean + span->spread * span->spread;

	if (span->mean > NO_LENGTH * spacing->size && square > 9 * noise)
		span->length = sqrt(fmax(span->mean * span->mean - 4 * noise, noise));
}

bool
spacing_measure(struct spacing *spacing, const struct cloud *cloud, struct error *err)
{
	const size_t count = cloud->points.count, pairs = pair_index((int)count, 0);
	double *scratch = memory_new(pairs + count, sizeof *scratch, err);

	spacing_free(spacing);
	spacing->cloud = cloud;
	spacing->count = (int)count;
	spacing->points = memory_new(count, sizeof *spacing->points, err);
	spacing->spans = memory_new(pairs, sizeof *spacing->spans, err);
	if (scratch && spacing->points && spacing->spans && watch(spacing, cloud, pairs, err)) {
		spacing->size = find_size(spacing, pairs, scratch);
		find_noise(spacing, scratch);
		for (size_t i = 0; i < pairs; i++)
			find_length(spacing, &spacing->spans[i]);
	}
	free(scratch);
	return !error_failed(err);
}

void
spacing_free(struct spacing *spacing)
{
	free(spacing->points);
	free(spacing->spans);
	*spacing = (struct spacing){0};
}
