#include "fit/gaps.h"

/* What storing places as floats may do to them, as a share of the largest. */
#define ROUNDING 6e-7

/* As shares of the size. A bone may change by the first; a spread over the second is noise. */
#define SLACK 2e-5
#define NOISY 2e-3

/* A point's present stretch of doubtful sightings. */
struct run {
	long end;
	bool is_gap;
};

struct judge {
	const struct cloud *cloud;
	const struct spacing *spacing; /* of the sightings that are not in doubt */
	struct sighting *row, *ahead;
	struct run *runs;
};

static long
doubt_row(const struct cloud *cloud, const struct sighting *before, struct sighting *row,
          const struct sighting *after)
{
	double largest = 0;
	long doubts = 0;

	for (size_t i = 0; i < cloud->points.count; i++)
		largest = fmax(largest, vec3_dot(row[i].place, row[i].place));
	for (size_t i = 0; i < cloud->points.count; i++) {
		const struct vec3 off =
			vec3_sub(vec3_mix(before[i].place, after[i].place, 0.5), row[i].place);

		if (row[i].sight == SIGHT_SEEN &&
		    (vec3_dot(off, off) <= ROUNDING * ROUNDING * largest / 4 ||
		     vec3_length(row[i].place) == 0)) {
			row[i].sight = SIGHT_DOUBTFUL;
			doubts++;
		}
	}
	return doubts;
}

/* Casts doubt on each sighting that lies half way between its neighbours in time, or at 0,0,0. */
static long
doubt(struct cloud *cloud, struct error *err)
{
	const size_t width = cloud->points.count;
	struct sighting *window = cloud_new_rows(cloud, 3, err);
	struct spool rows = {0};
	struct cloud_shot shot;
	long doubts = 0;

	for (long index = 0; window && cloud_shot(cloud, index, &shot, err); index++)
		for (long at = shot.first; at < shot.end; at++) {
			const long before = at > shot.first, after = at + 1 < shot.end;
			struct sighting *row = window + (before ? width : 0);

			if (!cloud_read(cloud, at - before, 1 + before + after, window, err))
				break;
			if (before || after)
				doubts += doubt_row(cloud, window, row, after ? row + width : row);
			cloud_add_row(cloud, &rows, row, err);
		}
	free(window);
	cloud_replace_rows(cloud, &rows, err);
	return doubts;
}

/* Whether the second point is one that keeps its distance from the first as well as any does. */
static bool
is_partner(const struct spacing *spacing, int point, int other)
{
	const struct span *span = spacing_span(spacing, point, other);

	return span->count > 2 &&
	       span->spread <= 1.5 * spacing->points[point].spread + SLACK * spacing->size;
}

/* How far a point is off its distances from its partners, beyond so many of their spreads. */
static double
stray(const struct spacing *spacing, const struct sighting *row, int point, double spreads)
{
	double most = 0;

	for (int other = 0; other < spacing->count; other++) {
		const struct span *span = spacing_span(spacing, point, other);

		if (row[other].sight != SIGHT_MISSING && is_partner(spacing, point, other))
			most = fmax(most, fabs(vec3_distance(row[point].place, row[other].place) -
			                       span->mean) -
			                          spreads * span->spread);
	}
	return most;
}

/*
 * A planted foot waits too, and rounded places line up by chance, but they keep their bones. Among
 * noisy points, and over a longer way, nothing goes so straight by chance.
 */
static struct run
judge_run(const struct judge *judge, int point, long first, long end, struct error *err)
{
	const struct spacing *spacing = judge->spacing;
	const double slack = SLACK * spacing->size;
	bool strays = false, strays_far = false, moves = false;
	long at = first;

	if (spacing->points[point].seen == 0)
		return (struct run){end, false};

	for (; at < end && cloud_read(judge->cloud, at, 1, judge->ahead, err) &&
	       judge->ahead[point].sight == SIGHT_DOUBTFUL;
	     at++) {
		strays = strays || stray(spacing, judge->ahead, point, 0) > slack;
		strays_far = strays_far || stray(spacing, judge->ahead, point, 5) > slack;
		moves |= vec3_distance(judge->ahead[point].place, judge->row[point].place) > slack;
	}
	const bool is_no_chance =
		(moves && at - first >= 3) || spacing->points[point].spread > NOISY * spacing->size;
	return (struct run){at, strays_far || (strays && is_no_chance)};
}

/* Points that wait together keep the bones between them, so one that is caught gives all away. */
static void
implicate(const struct judge *judge, int point, long at)
{
	for (int other = 0; other < judge->spacing->count; other++) {
		struct run *run = &judge->runs[other];

		if (run->end > at && !run->is_gap && run->end == judge->runs[point].end &&
		    (is_partner(judge->spacing, other, point) ||
		     spacing_coincide(judge->spacing, other, point))) {
			run->is_gap = true;
			implicate(judge, other, at);
		}
	}
}

static void
judge_row(const struct judge *judge, long at, long end, struct error *err)
{
	bool is_new = false;

	for (int i = 0; i < judge->spacing->count; i++)
		if (judge->row[i].sight == SIGHT_DOUBTFUL && judge->runs[i].end <= at) {
			judge->runs[i] = judge_run(judge, i, at, end, err);
			is_new = true;
		}
	for (int i = 0; is_new && i < judge->spacing->count; i++)
		if (judge->runs[i].end > at && judge->runs[i].is_gap)
			implicate(judge, i, at);
	for (int i = 0; i < judge->spacing->count; i++)
		if (judge->row[i].sight == SIGHT_DOUBTFUL)
			judge->row[i].sight = judge->runs[i].is_gap ? SIGHT_MISSING : SIGHT_SEEN;
}

static bool
settle_doubts(struct cloud *cloud, const struct spacing *spacing, struct error *err)
{
	const struct judge judge = {cloud, spacing, cloud_new_rows(cloud, 1, err),
	                            cloud_new_rows(cloud, 1, err),
	                            memory_new(cloud->points.count, sizeof *judge.runs, err)};
	struct spool rows = {0};
	struct cloud_shot shot;

	for (long index = 0; cloud_shot(cloud, index, &shot, err); index++)
		for (long at = shot.first;
		     at < shot.end && cloud_read(cloud, at, 1, judge.row, err); at++) {
			judge_row(&judge, at, shot.end, err);
			cloud_add_row(cloud, &rows, judge.row, err);
		}
	free(judge.row);
	free(judge.ahead);
	free(judge.runs);
	return cloud_replace_rows(cloud, &rows, err);
}

bool
gaps_find(struct cloud *cloud, struct spacing *spacing, struct error *err)
{
	const long doubts = doubt(cloud, err);

	return !error_failed(err) && spacing_measure(spacing, cloud, err) &&
	       (doubts == 0 ||
	        (settle_doubts(cloud, spacing, err) && spacing_measure(spacing, cloud, err)));
}
