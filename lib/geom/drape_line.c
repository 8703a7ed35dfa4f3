/*
 * The discrete catenary. Every link bears the same sideways pull, and each lifts one point's weight
 * more than the link before, so two numbers give the whole shape.
 */
#include "geom/drape.h"

enum { MOST_TRIES = 100 };

/* Lengths are in chords, and forces in weights of a point. */
struct chain {
	size_t links;
	double span, rise;
	double pull, lift; /* sideways, and upward in the first link */
};

/* How far a chain's end is from its start, and how that changes with the forces. */
struct reach {
	double span, rise;
	double span_by_pull, span_by_lift, rise_by_lift;
};

static struct reach
reach_of(const struct chain *chain)
{
	struct reach reach = {0};

	for (size_t i = 0; i < chain->links; i++) {
		const double lift = chain->lift + (double)i;
		const double ease = 1 / sqrt(chain->pull * chain->pull + lift * lift);
		const double x = chain->pull * ease, y = lift * ease;

		reach.span += x;
		reach.rise += y;
		reach.span_by_pull += y * y * ease;
		reach.span_by_lift -= x * y * ease;
		reach.rise_by_lift += x * x * ease;
	}
	return reach;
}

/* A step of Newton's on a rising function, which narrows the bracket and stays inside it. */
static double
next_try(double x, double miss, double slope, double bracket[2])
{
	const double next = x - miss / slope;

	bracket[miss > 0] = x;
	return next > bracket[0] && next < bracket[1] ? next : (bracket[0] + bracket[1]) / 2;
}

static struct reach
find_lift(struct chain *chain)
{
	const double links = (double)chain->links;
	const double even =
		chain->pull * chain->rise / sqrt(links * links - chain->rise * chain->rise);
	double bracket[2] = {even - links, even + 1};

	chain->lift = clamp(chain->lift, bracket[0], bracket[1]);
	for (int i = 0;; i++) {
		const struct reach reach = reach_of(chain);
		const double miss = reach.rise - chain->rise;

		if (fabs(miss) < 1e-12 * links || i == MOST_TRIES)
			return reach;
		chain->lift = next_try(chain->lift, miss, reach.rise_by_lift, bracket);
	}
}

/* Searches by the logarithm of the pull. */
static void
find_forces(struct chain *chain)
{
	const double links = (double)chain->links;
	double bracket[2] = {-40, 40}, power = log(chain->span / 2);

	chain->lift = (chain->rise - links) / 2;
	for (int i = 0; i < MOST_TRIES; i++) {
		chain->pull = exp(power);

		const struct reach reach = find_lift(chain);
		const double miss = reach.span - chain->span;
		const double slope = reach.span_by_pull -
		                     reach.span_by_lift * reach.span_by_lift / reach.rise_by_lift;

		if (fabs(miss) < 1e-11 * links)
			return;
		power = next_try(power, miss, slope * chain->pull, bracket);
	}
}

/* With no room to curve, both sides hang plumb and an elbow of two links joins them. */
static bool
hang_plumb(struct vec3 *points, const struct chain *chain, double chord, struct vec3 down,
           struct vec3 side)
{
	const double links = (double)chain->links, turn = (links - 1 - chain->rise) / 2;

	if (hypot(chain->span, 2 * (turn - clamp(round(turn), 0, links - 1))) > 1 + 1e-9)
		return false;

	const size_t elbow = (size_t)clamp(ceil(turn), 1, links - 1);

	for (size_t i = 1; i < elbow; i++)
		points[i] = vec3_step(points[i - 1], down, chord);
	for (size_t i = chain->links - 1; i > elbow; i--)
		points[i] = vec3_step(points[i + 1], down, chord);

	const struct vec3 gap = vec3_sub(points[elbow + 1], points[elbow - 1]);
	const struct vec3 out = vec3_across(vec3_unit(gap, side), vec3_step(down, side, 1e-3));
	const double depth = sqrt(fmax(chord * chord - vec3_dot(gap, gap) / 4, 0));

	points[elbow] = vec3_step(vec3_step(points[elbow - 1], gap, 0.5), out, depth);
	return true;
}

void
drape_line(struct vec3 *points, size_t count, double chord, struct vec3 down)
{
	if (count < 3)
		return;

	const size_t links = count - 1;
	const struct vec3 gap = vec3_sub(points[links], points[0]), level = vec3_reject(gap, down);
	const struct vec3 side = vec3_unit(level, vec3_across(down, vec3(1, 0, 0)));

	if (vec3_length(gap) >= chord * (double)links * (1 - 1e-10)) {
		for (size_t i = 1; i < links; i++)
			points[i] = vec3_step(points[0], gap, (double)i / (double)links);
		return;
	}

	struct chain chain = {.links = links,
	                      .span = vec3_length(level) / chord,
	                      .rise = -vec3_dot(gap, down) / chord};

	if (hang_plumb(points, &chain, chord, down, side))
		return;
	find_forces(&chain);
	for (size_t i = 1; i < links; i++) {
		const double lift = chain.lift + (double)(i - 1);
		const struct vec3 way = vec3_step(vec3_scale(side, chain.pull), down, -lift);

		points[i] = vec3_step(points[i - 1], vec3_unit(way, side), chord);
	}
}
