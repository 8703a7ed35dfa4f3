#include "network/contact.h"

/* In metres a second: the slowest blow that bounces, and how fast an overlap is undone. */
#define LEAST_BOUNCE 0.1
#define PARTING 0.5

/* In metres: the least that a point may travel before it looks for obstacles again. */
#define LEAST_LEEWAY 1e-3

enum { MOST_BRUSHES = 4, BATCH = 32 };

static double
give_along(const struct approach *approach, struct vec3 direction, const struct moment *moment)
{
	return approach->lightness + surroundings_give(&moment->setting->surroundings,
	                                               approach->body, approach->point, direction);
}

struct vec3
contact_impulse(const struct approach *approach, const struct moment *moment)
{
	const struct surface *a = &approach->surfaces[0], *b = &approach->surfaces[1];
	const double speed = -vec3_dot(approach->velocity, approach->normal);
	const double bounce =
		approach->may_bounce && speed > LEAST_BOUNCE ? fmax(a->bounce, b->bounce) : 0;
	const double change = bounce > 0 ? speed * (1 + bounce)
	                                 : speed - fmax(approach->gap, 0) / moment->seconds;

	if (change <= 0)
		return vec3(0, 0, 0);
	const double push = change / give_along(approach, approach->normal, moment);
	const struct vec3 slide = vec3_reject(approach->velocity, approach->normal);
	const struct vec3 along = vec3_unit(slide, vec3(0, 0, 0));
	const double grip = fmin(sqrt(a->friction * b->friction) * push,
	                         vec3_dot(slide, along) / give_along(approach, along, moment));

	return vec3_step(vec3_scale(approach->normal, push), along, -grip);
}

double
contact_parting(double gap, double seconds)
{
	return clamp(-gap, 0, PARTING * seconds);
}

static double
leeway_of(const struct lump *lump)
{
	return fmax(lump->grains ? lump->radius : lump->radius / 4, LEAST_LEEWAY);
}

static double
fastest_obstacle(const struct surroundings *surroundings)
{
	double most = 0;

	for (size_t i = 0; i < surroundings->obstacles.count; i++)
		if (isfinite(surroundings->obstacles.items[i].speed))
			most = fmax(most, surroundings->obstacles.items[i].speed);
	return most;
}

/* The nearest comes last, so that it has the last word. */
static bool
brush_batch(struct lump *lump, size_t first, double reach, const struct surroundings *surroundings,
            struct error *err)
{
	const size_t end = first + BATCH < lump->motes.count ? first + BATCH : lump->motes.count;
	struct bounds box = BOUNDS_EMPTY;

	for (size_t i = first; i < end; i++)
		box = bounds_add(box, lump->motes.items[i].place);
	if (!surroundings_reach_into(surroundings, bounds_widen(box, reach)))
		return true;
	for (size_t i = first; i < end; i++) {
		struct brush brushes[MOST_BRUSHES];
		int count = surroundings_near(surroundings, lump->motes.items[i].place, reach,
		                              brushes, MOST_BRUSHES);

		while (count-- > 0)
			if (!list_push(&lump->brushings, ((struct brushing){i, brushes[count]}),
			               err))
				return false;
	}
	return true;
}

static bool
find_brushings(struct lump *lump, double way, struct moment *moment, struct error *err)
{
	const struct surroundings *surroundings = &moment->setting->surroundings;

	if (!moment_seek(moment, err))
		return false;
	const double reach = lump->radius + fmax(leeway_of(lump), way) +
	                     fastest_obstacle(surroundings) * moment->horizon;

	lump->brushings.count = 0;
	lump->travel = way;
	for (size_t first = 0; first < lump->motes.count; first += BATCH)
		if (!brush_batch(lump, first, reach, surroundings, err))
			return false;
	return true;
}

/* Only the lowest layer pushes bodies, for the object beneath may be tied to them. */
static void
meet(const struct lump *lump, const struct brushing *brushing, const struct moment *moment)
{
	const struct brush *brush = &brushing->brush;
	struct mote *mote = &lump->motes.items[brushing->mote];
	const double height = vec3_dot(vec3_sub(mote->place, brush->point), brush->normal);
	const struct approach approach = {
		.normal = brush->normal,
		.velocity = vec3_sub(mote->velocity, brush->velocity),
		.gap = height - lump->radius,
		.surfaces = {lump->surface, brush->surface},
		.may_bounce = !lump->grains,
		.lightness = lump->lightness,
		.body = lump->layer == 0 ? brush->body : NO_BODY,
		.point = vec3_step(mote->place, brush->normal, -height),
	};

	if (!contact_is_due(&approach, moment->seconds))
		return;
	const struct vec3 impulse = contact_impulse(&approach, moment);

	mote->velocity = vec3_step(mote->velocity, impulse, lump->lightness);
	mote->place = vec3_step(mote->place, brush->normal,
	                        contact_parting(approach.gap, moment->seconds));
	surroundings_push(&moment->setting->surroundings, approach.body, approach.point,
	                  vec3_negate(impulse));
}

/* Takes each surface on through the last step, at the velocity that it came to have. */
static bool
advance_brushings(struct lump *lump, struct moment *moment, struct error *err)
{
	for (size_t i = 0; i < lump->brushings.count; i++) {
		struct brush *brush = &lump->brushings.items[i].brush;

		if (brush->body != NO_BODY) {
			if (!moment_seek(moment, err))
				return false;
			brush->velocity = moment_body_velocity(moment, brush->body, brush->point);
		}
		brush->point = vec3_step(brush->point, brush->velocity, moment->seconds);
	}
	return true;
}

bool
contact_meet_obstacles(struct lump *lump, struct moment *moment, struct error *err)
{
	const double way = lump_speed(lump) * moment->seconds;

	lump->travel += way;
	if (!(moment->looks_ahead || lump->travel > leeway_of(lump)
	              ? find_brushings(lump, way, moment, err)
	              : advance_brushings(lump, moment, err)))
		return false;
	for (size_t i = 0; i < lump->brushings.count; i++) {
		struct brush *brush = &lump->brushings.items[i].brush;

		if (brush->body != NO_BODY)
			brush->velocity = moment_body_velocity(moment, brush->body, brush->point);
		meet(lump, &lump->brushings.items[i], moment);
	}
	return true;
}
