/*
 * The second stage of a drape. Large folds settle on a coarse net, where that is cheap, and each
 * finer net starts from the last. Tethers to the pins hold up the nets that have no knot at a pin.
 */
#include "base/memory.h"
#include "geom/drape_parts.h"
#include "math/noise.h"

enum {
	COARSEST = 20,   /* the most cells along a side of the first net */
	FAR_TETHERS = 4, /* to the first leads, besides the one to the nearest pin */
	FIRST_STEPS = 500,
	LEAST_STEPS = 60,
	CLOSING_STEPS = 16, /* without weight, to take out the stretch that it leaves */
};

/* Each is for one step. */
#define WEIGHT 0.03 /* the stretch that a thread's own weight gives it at the top */
#define SHEARING 0.015
#define BENDING 0.0025
#define RIPPLE 0.25 /* in cells */

struct knot {
	struct vec3 at, was;
	double give; /* 0 at a pin, and else 1 */
	uint32_t pin;
	float tethers[1 + FAR_TETHERS]; /* the squares of their lengths */
};

struct net {
	size_t columns, rows;
	double across, along;
	struct knot *knots;
};

struct relaxation {
	const struct drape *drape;
	const struct drape_leads *leads;
	const struct vec3 *points;
	struct vec3 normal;
	uint32_t *nearest; /* each point's pin */
	size_t far_count;
	double strain; /* above 1 if pins are further apart than the cloth between them */
};

static double
strain_of(const struct relaxation *job)
{
	const uint32_t *pins = job->leads->pins;
	double strain = 1;

	for (size_t i = 0; i < job->leads->count; i++)
		for (size_t k = 0; k < i; k++)
			strain = fmax(strain,
			              vec3_distance(job->points[pins[i]], job->points[pins[k]]) /
			                      drape_apart(job->drape, pins[i], pins[k]));
	return strain;
}

static size_t
knots_along(size_t points, double chord, double cell)
{
	const double cells = (double)points - 1;

	return 1 + (size_t)fmin(cells, fmax(ceil(cells * chord / cell - 1e-6), 4));
}

/* How many cells of one net there are to a cell of another. */
static double
ratio(size_t knots, size_t others)
{
	return others > 1 ? (double)(knots - 1) / (double)(others - 1) : 1;
}

/* Catmull and Rom's curve through a line of knots, which runs straight on at its ends. */
static struct vec3
curve_through(const struct vec3 p[4], size_t cell, size_t count, double t)
{
	const struct vec3 way = vec3_sub(p[2], p[1]);
	const struct vec3 in = cell > 0 ? vec3_sub(p[1], p[0]) : way;
	const struct vec3 out = cell + 2 < count ? vec3_sub(p[3], p[2]) : way;
	const struct vec3 bow = vec3_mix(vec3_sub(in, way), vec3_sub(way, out), t);

	return vec3_step(vec3_step(p[1], way, t), bow, t * (1 - t) / 2);
}

static size_t
beside(size_t cell, size_t i, size_t count)
{
	return cell + i == 0 ? 0 : cell + i > count ? count - 1 : cell + i - 1;
}

static struct vec3
net_at(const struct net *net, double x, double y)
{
	const size_t column = (size_t)x, row = (size_t)y;
	struct vec3 lines[4], line[4];

	for (size_t k = 0; k < 4; k++) {
		const struct knot *knots = net->knots + beside(row, k, net->rows) * net->columns;

		for (size_t i = 0; i < 4; i++)
			line[i] = knots[beside(column, i, net->columns)].at;
		lines[k] = curve_through(line, column, net->columns, x - floor(x));
	}
	return curve_through(lines, row, net->rows, y - floor(y));
}

static void
tie(const struct relaxation *job, struct knot *knot, struct vec3 flat)
{
	const struct drape *drape = job->drape;
	const size_t column = (size_t)lround(flat.x / drape->across);
	const size_t row = (size_t)lround(flat.y / drape->along);

	knot->pin = job->nearest[row * drape->columns + column];
	for (size_t i = 0; i <= job->far_count; i++) {
		const uint32_t pin = i == 0 ? knot->pin : job->leads->pins[i - 1];
		const double length = job->strain * vec3_distance(flat, drape_flat(drape, pin));

		knot->tethers[i] = (float)(length * length);
	}
	knot->give = vec3_distance(flat, drape_flat(drape, knot->pin)) >
	             1e-6 * fmin(drape->across, drape->along);
	if (knot->give == 0)
		knot->at = job->points[knot->pin];
	knot->was = knot->at;
}

/* Puts a net of cells of about this size in the place of another. */
static bool
recast(const struct relaxation *job, struct net *net, double cell, double ripple, struct error *err)
{
	const struct drape *drape = job->drape;
	struct net next = {.columns = knots_along(drape->columns, drape->across, cell),
	                   .rows = knots_along(drape->rows, drape->along, cell)};

	next.across = drape->across * ratio(drape->columns, next.columns);
	next.along = drape->along * ratio(drape->rows, next.rows);
	next.knots = memory_new(next.columns * next.rows, sizeof *next.knots, err);
	if (!next.knots)
		return false;
	for (size_t i = 0; i < next.columns * next.rows; i++) {
		const size_t row = i / next.columns;
		const double x = (double)(i % next.columns), y = (double)row;
		const struct vec3 at = net_at(net, x * ratio(net->columns, next.columns),
		                              y * ratio(net->rows, next.rows));
		const double wave = sin(1.5 * x + noise_smooth(1, x / 3));

		next.knots[i].at = vec3_step(at, job->normal, ripple * cell * wave);
		tie(job, &next.knots[i], vec3(x * next.across, y * next.along, 0));
	}
	free(net->knots);
	*net = next;
	return true;
}

/* Jakobsen's form (2001), which needs no square root. */
static inline void
draw_together(struct knot *a, struct knot *b, double square, double firmness)
{
	const struct vec3 way = vec3_sub(b->at, a->at);
	const double pull = firmness * (0.5 - square / (square + vec3_dot(way, way)));

	a->at = vec3_step(a->at, way, pull * a->give * (2 - b->give));
	b->at = vec3_step(b->at, way, -pull * b->give * (2 - a->give));
}

static inline void
straighten(struct knot *middle, size_t stride)
{
	struct knot *a = middle - stride, *b = middle + stride;
	const struct vec3 bow = vec3_sub(vec3_mix(a->at, b->at, 0.5), middle->at);

	middle->at = vec3_step(middle->at, bow, 2 * BENDING * middle->give);
	a->at = vec3_step(a->at, bow, -BENDING * a->give);
	b->at = vec3_step(b->at, bow, -BENDING * b->give);
}

static void
stiffen(const struct net *net)
{
	const size_t columns = net->columns;
	const double square = net->across * net->across + net->along * net->along;

	for (size_t row = 0; row < net->rows; row++) {
		struct knot *line = net->knots + row * columns;

		for (size_t first = 1; first < 4; first++)
			for (size_t i = first; i + 1 < columns; i += 3)
				straighten(&line[i], 1);
		if (row + 1 == net->rows)
			break;
		for (size_t i = 0; i < columns && row > 0; i++)
			straighten(&line[i], columns);
		for (size_t i = 0; i + 1 < columns; i++)
			draw_together(&line[i], &line[i + 1 + columns], square, SHEARING);
		for (size_t i = 0; i + 1 < columns; i++)
			draw_together(&line[i + 1], &line[i + columns], square, SHEARING);
	}
}

static void
tighten(const struct net *net)
{
	const size_t columns = net->columns;

	for (size_t row = 0; row < net->rows; row++) {
		struct knot *line = net->knots + row * columns;

		for (size_t first = 0; first < 2; first++)
			for (size_t i = first; i + 1 < columns; i += 2)
				draw_together(&line[i], &line[i + 1], net->across * net->across, 1);
		for (size_t i = 0; i < columns && row + 1 < net->rows; i++)
			draw_together(&line[i], &line[i + columns], net->along * net->along, 1);
	}
}

/* Each knot keeps a share of its last move, falls, and is stopped by its tethers. */
static void
drop(const struct relaxation *job, const struct net *net, double keep, struct vec3 fall)
{
	for (struct knot *knot = net->knots; knot < net->knots + net->columns * net->rows; knot++) {
		if (knot->give == 0)
			continue;

		struct vec3 at = vec3_add(vec3_mix(knot->at, knot->was, -keep), fall);

		for (size_t i = job->far_count + 1; i-- > 0;) {
			const struct vec3 pin =
				job->points[i == 0 ? knot->pin : job->leads->pins[i - 1]];
			const struct vec3 way = vec3_sub(at, pin);
			const double square = vec3_dot(way, way);

			if (square > knot->tethers[i])
				at = vec3_step(pin, way, sqrt(knot->tethers[i] / square));
		}
		knot->was = knot->at;
		knot->at = at;
	}
}

static void
settle(const struct relaxation *job, const struct net *net, int steps)
{
	const double cells = (double)(net->columns > net->rows ? net->columns : net->rows);
	const struct vec3 fall =
		vec3_scale(job->drape->down, WEIGHT * fmin(net->across, net->along) / cells);

	for (int i = 0; i < steps; i++) {
		/* Momentum comes slowly, or the first corrections would fling the cloth about. */
		drop(job, net, 1 - 8.0 / fmin(8 + 2 * i, steps), fall);
		stiffen(net);
		tighten(net);
	}
}

static bool
refine(const struct relaxation *job, struct net *net, struct error *err)
{
	const struct drape *drape = job->drape;
	const struct vec3 size = drape_flat(drape, drape->columns * drape->rows - 1);
	double cell = fmin(drape->across, drape->along);

	while (fmax(size.x, size.y) > COARSEST * cell)
		cell *= 2;
	for (int steps = FIRST_STEPS;; steps = steps / 3 > LEAST_STEPS ? steps / 3 : LEAST_STEPS) {
		if (!recast(job, net, cell, steps == FIRST_STEPS ? RIPPLE : 0, err))
			return false;
		settle(job, net, steps);
		if (net->columns == drape->columns && net->rows == drape->rows)
			break;
		cell /= 2;
	}
	for (int i = 0; i < CLOSING_STEPS; i++) {
		drop(job, net, 0.5, vec3(0, 0, 0));
		tighten(net);
	}
	return true;
}

bool
drape_relax(const struct drape *drape, const struct drape_leads *leads, struct vec3 normal,
            struct vec3 *points, struct error *err)
{
	const size_t count = drape->columns * drape->rows;
	struct relaxation job = {drape,
	                         leads,
	                         points,
	                         normal,
	                         .nearest = memory_new(count, sizeof *job.nearest, err),
	                         .far_count =
	                                 leads->count < FAR_TETHERS ? leads->count : FAR_TETHERS};
	struct net net = {drape->columns, drape->rows, drape->across, drape->along,
	                  memory_new(count, sizeof *net.knots, err)};
	bool ok = job.nearest && net.knots;

	if (ok) {
		job.strain = strain_of(&job);
		for (size_t i = 0; i < count; i++) {
			net.knots[i].at = points[i];
			job.nearest[i] = DRAPE_NO_POINT;
		}
		for (size_t i = 0; i < drape->pin_count; i++)
			job.nearest[drape->pins[i]] = drape->pins[i];
		drape_find_nearest(drape, job.nearest);
		ok = refine(&job, &net, err);
	}
	for (size_t i = 0; ok && i < count; i++)
		points[i] = net.knots[i].at;
	free(job.nearest);
	free(net.knots);
	return ok;
}
