/* The first stage of a drape: a rough surface of catenaries. */
#include "base/memory.h"
#include "geom/drape_parts.h"

enum { MOST_CORDS = DRAPE_MOST_LEADS * (DRAPE_MOST_LEADS - 1) / 2 };

/* How far from plumb the free cloth is first hung, so that it knows which side is which. */
#define FLARE 0.35

/* The stage at which a point was placed. A later one leaves it alone. */
enum stage { STAGE_PIN, STAGE_CORD, STAGE_THREAD, STAGE_LOOSE };

/* A catenary between two pins, with a point for each row or column that it passes. */
struct cord {
	struct vec3 from, to; /* in the flat cloth */
	struct vec3 *points;
	size_t links;
};

struct loom {
	const struct drape *drape;
	struct vec3 *points;
	struct vec3 right, forward, normal; /* the directions of the cloth as it lay */
	enum stage *stages;
	uint32_t *nearest;
	struct vec3 *lines; /* room for all the cords, or for a thread */
	struct cord cords[MOST_CORDS];
	size_t cord_count;
};

static struct drape_leads
choose_leads(const struct drape *drape)
{
	struct drape_leads leads = {{drape->pins[0]}, 1};

	while (leads.count < DRAPE_MOST_LEADS) {
		double farthest = 0;

		for (size_t i = 0; i < drape->pin_count; i++) {
			double apart = INFINITY;

			for (size_t k = 0; k < leads.count; k++)
				apart = fmin(apart,
				             drape_apart(drape, drape->pins[i], leads.pins[k]));
			if (apart > farthest) {
				farthest = apart;
				leads.pins[leads.count] = drape->pins[i];
			}
		}
		if (farthest == 0)
			break;
		leads.count++;
	}
	return leads;
}

/* The mean direction of the threads between loose points so many apart. */
static struct vec3
grain(const struct loom *loom, size_t right, size_t forward)
{
	const size_t columns = loom->drape->columns;
	struct vec3 sum = {0};

	for (size_t row = forward; row < loom->drape->rows; row++)
		for (size_t column = right; column < columns; column++) {
			const size_t to = row * columns + column,
				     from = to - forward * columns - right;

			if (loom->stages[from] == STAGE_LOOSE && loom->stages[to] == STAGE_LOOSE)
				sum = vec3_add(sum, vec3_sub(loom->points[to], loom->points[from]));
		}
	return sum;
}

/* Of two catenaries through one point, the higher bears the cloth. */
static void
place(struct loom *loom, size_t point, struct vec3 at, enum stage stage)
{
	const bool is_higher = vec3_dot(vec3_sub(at, loom->points[point]), loom->drape->down) < 0;

	if (stage < loom->stages[point] || (stage == loom->stages[point] && is_higher)) {
		loom->points[point] = at;
		loom->stages[point] = stage;
	}
}

static void
add_cord(struct loom *loom, uint32_t from, uint32_t to)
{
	const struct drape *drape = loom->drape;
	struct cord *cord = &loom->cords[loom->cord_count];

	cord->from = drape_flat(drape, from);
	cord->to = drape_flat(drape, to);
	cord->points = loom->lines + loom->cord_count++ * (drape->columns + drape->rows);

	const struct vec3 way = vec3_sub(cord->to, cord->from);

	cord->links = (size_t)lround(fmax(fabs(way.x) / drape->across, fabs(way.y) / drape->along));
	cord->points[0] = loom->points[from];
	cord->points[cord->links] = loom->points[to];
	drape_line(cord->points, cord->links + 1, vec3_length(way) / (double)cord->links,
	           drape->down);
}

static struct vec3
cord_at(const struct cord *cord, double share)
{
	const double at = share * (double)cord->links;

	return vec3_mix(cord->points[(size_t)at], cord->points[(size_t)at + 1], at - floor(at));
}

static bool
passes_under(const struct cord *a, const struct cord *b, struct vec3 down)
{
	const struct vec3 u = vec3_sub(a->to, a->from), v = vec3_sub(b->to, b->from);
	const struct vec3 gap = vec3_sub(b->from, a->from);
	const double turn = vec3_cross(u, v).z;

	if (fabs(turn) < 1e-9 * vec3_length(u) * vec3_length(v))
		return false;

	const double s = vec3_cross(gap, v).z / turn, t = vec3_cross(gap, u).z / turn;

	return fabs(s - 0.5) < 0.499 && fabs(t - 0.5) < 0.499 &&
	       vec3_dot(vec3_sub(cord_at(a, s), cord_at(b, t)), down) > 1e-6 * vec3_length(u);
}

static void
lay_cord(struct loom *loom, const struct cord *cord)
{
	const struct drape *drape = loom->drape;

	for (size_t i = 0; i < loom->cord_count; i++)
		if (passes_under(cord, &loom->cords[i], drape->down))
			return;
	for (size_t i = 1; i < cord->links; i++) {
		const struct vec3 flat =
			vec3_mix(cord->from, cord->to, (double)i / (double)cord->links);
		const size_t column = (size_t)lround(flat.x / drape->across);
		const size_t row = (size_t)lround(flat.y / drape->along);

		place(loom, row * drape->columns + column, cord->points[i], STAGE_CORD);
	}
}

/* Hangs the stretches of one row or column that lie between cords. */
static void
lay_thread(struct loom *loom, size_t first, size_t stride, size_t count, double chord)
{
	size_t last = SIZE_MAX;

	for (size_t i = 0; i < count; i++) {
		if (loom->stages[first + i * stride] > STAGE_CORD)
			continue;
		loom->lines[i] = loom->points[first + i * stride];
		if (last != SIZE_MAX) {
			drape_line(loom->lines + last, i - last + 1, chord, loom->drape->down);
			for (size_t k = last + 1; k < i; k++)
				place(loom, first + k * stride, loom->lines[k], STAGE_THREAD);
		}
		last = i;
	}
}

static void
offer(const struct drape *drape, uint32_t *nearest, size_t point, size_t neighbour)
{
	const uint32_t own = nearest[point], other = nearest[neighbour];

	if (other != DRAPE_NO_POINT && other != own &&
	    (own == DRAPE_NO_POINT ||
	     drape_apart(drape, point, other) < drape_apart(drape, point, own)))
		nearest[point] = other;
}

/* Danielsson's sweeps (1980). */
void
drape_find_nearest(const struct drape *drape, uint32_t *nearest)
{
	const size_t columns = drape->columns, rows = drape->rows;

	for (size_t pass = 0; pass < 2 * rows; pass++) {
		const size_t first = (pass < rows ? pass : 2 * rows - 1 - pass) * columns;

		for (size_t i = first; i < first + columns && pass % rows > 0; i++)
			offer(drape, nearest, i, pass < rows ? i - columns : i + columns);
		for (size_t i = first + 1; i < first + columns; i++)
			offer(drape, nearest, i, i - 1);
		for (size_t i = first + columns - 1; i > first; i--)
			offer(drape, nearest, i - 1, i);
	}
}

/*
 * What is left hangs from the nearest point that is placed. Upright cloth is tipped level for it.
 */
static void
hang_rest(struct loom *loom)
{
	const struct drape *drape = loom->drape;
	const size_t count = drape->columns * drape->rows;
	const struct vec3 facing = vec3_reject(loom->normal, drape->down);

	for (size_t i = 0; i < count; i++)
		loom->nearest[i] = loom->stages[i] == STAGE_LOOSE ? DRAPE_NO_POINT : (uint32_t)i;
	drape_find_nearest(drape, loom->nearest);
	for (size_t i = 0; i < count; i++) {
		const uint32_t hook = loom->nearest[i];
		const struct vec3 flat = vec3_sub(drape_flat(drape, i), drape_flat(drape, hook));
		const struct vec3 way =
			vec3_step(vec3_scale(loom->right, flat.x), loom->forward, flat.y);
		const struct vec3 out =
			vec3_step(vec3_reject(way, drape->down), facing,
		                  (vec3_length(flat) - vec3_dot(way, drape->down)) / 2);
		const struct vec3 fall =
			vec3_step(vec3_scale(out, FLARE), drape->down, vec3_length(flat));

		loom->points[i] = vec3_step(loom->points[hook], vec3_unit(fall, drape->down),
		                            vec3_length(flat));
	}
}

static void
weave(struct loom *loom, const struct drape_leads *leads)
{
	const struct drape *drape = loom->drape;

	for (size_t i = 0; i < drape->columns * drape->rows; i++)
		loom->stages[i] = STAGE_LOOSE;
	for (size_t i = 0; i < drape->pin_count; i++)
		loom->stages[drape->pins[i]] = STAGE_PIN;
	loom->right = vec3_unit(grain(loom, 1, 0), vec3_across(drape->down, vec3(1, 0, 0)));
	loom->forward = vec3_across(loom->right, vec3_unit(grain(loom, 0, 1), drape->down));
	loom->normal = vec3_cross(loom->right, loom->forward);

	for (size_t i = 0; i < leads->count; i++)
		for (size_t k = 0; k < i; k++)
			add_cord(loom, leads->pins[k], leads->pins[i]);
	for (size_t i = 0; i < loom->cord_count; i++)
		lay_cord(loom, &loom->cords[i]);
	for (size_t row = 0; row < drape->rows; row++)
		lay_thread(loom, row * drape->columns, 1, drape->columns, drape->across);
	for (size_t column = 0; column < drape->columns; column++)
		lay_thread(loom, column, drape->columns, drape->rows, drape->along);
	hang_rest(loom);
}

bool
drape_cloth(const struct drape *drape, struct vec3 *points, struct error *err)
{
	const size_t count = drape->columns * drape->rows;
	const struct drape_leads leads = choose_leads(drape);
	struct loom loom = {
		.drape = drape,
		.points = points,
		.stages = memory_new(count, sizeof *loom.stages, err),
		.nearest = memory_new(count, sizeof *loom.nearest, err),
		.lines = memory_new(MOST_CORDS * (drape->columns + drape->rows), sizeof *loom.lines,
	                            err),
	};
	const bool has_room = loom.stages && loom.nearest && loom.lines;

	if (has_room)
		weave(&loom, &leads);
	free(loom.stages);
	free(loom.nearest);
	free(loom.lines);
	return has_room && drape_relax(drape, &leads, loom.normal, points, err);
}
