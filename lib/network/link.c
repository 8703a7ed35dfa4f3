#include "network/link.h"

/* The loads on its ends, in the units of a step, between which a link turns implicit. */
#define SOFT 0.08
#define HARD 0.8

/* The point of a body that gives most is about so many times as light as the body. */
#define LEVERAGE 4

/* A link pulls along its later line if it would stretch by its length over this. */
#define LEAN 50

void
link_load(const struct link *link, double seconds)
{
	for (int i = 0; i < 2; i++)
		if (link->ends[i].gives)
			link->ends[i].lump->load +=
				seconds * (seconds * link->stiffness + link->damping / 4);
}

/* The points of matter are already as stiff as a step can bear. */
void
link_choose_blend(struct link *link, const struct setting *setting)
{
	const struct passage *passages = setting->surroundings.passages.items;
	double load = 0;

	for (int i = 0; i < 2; i++) {
		const struct lump *lump = link->ends[i].lump;

		if (!link->ends[i].gives)
			continue;
		if (lump->body != NO_BODY)
			load += lump->load * LEVERAGE * passages[lump->body].now.lightness;
		else
			load += lump->is_free && lump->grains ? HARD : lump->load * lump->lightness;
	}
	link->blend = clamp((load - SOFT) / (HARD - SOFT), 0, 1);
}

static inline struct vec3
end_velocity(const struct link *link, int which, const struct moment *moment)
{
	const struct link_end *end = &link->ends[which];

	return end->lump->body == NO_BODY
	               ? end->lump->motes.items[end->mote].velocity
	               : moment_body_velocity(moment, end->lump->body, link->places[which]);
}

static inline struct vec3
relative_velocity(const struct link *link, const struct moment *moment)
{
	return vec3_sub(end_velocity(link, 1, moment), end_velocity(link, 0, moment));
}

bool
link_begin(struct link *link, struct moment *moment, struct error *err)
{
	for (int i = 0; i < 2; i++) {
		const struct lump *lump = link->ends[i].lump;

		if (lump->body != NO_BODY && !moment_seek(moment, err))
			return false;
		link->places[i] =
			lump->body == NO_BODY
				? link_end_place(&link->ends[i])
				: setting_anchor_pose(moment->setting, lump->anchor, moment->share)
					  .origin;
	}
	const struct vec3 way = vec3_sub(link->places[1], link->places[0]);

	link->span = vec3_length(way);
	link->parting =
		link->span > 0 ? vec3_dot(way, relative_velocity(link, moment)) / link->span : 0;
	link->impulse = vec3(0, 0, 0);
	return true;
}

static inline void
push_ends(const struct link *link, struct vec3 impulse, const struct moment *moment)
{
	for (int i = 0; i < 2; i++) {
		const struct link_end *end = &link->ends[i];
		const struct vec3 own = i == 0 ? impulse : vec3_negate(impulse);
		struct mote *mote = &end->lump->motes.items[end->mote];

		if (end->gives && end->lump->is_free)
			mote->velocity = vec3_step(mote->velocity, own, end->lump->lightness);
		else if (end->gives && vec3_dot(own, own) > 0)
			surroundings_push(&moment->setting->surroundings, end->lump->body,
			                  link->places[i], own);
	}
}

static inline double
give_along(const struct link *link, struct vec3 along, const struct moment *moment)
{
	double sum = 0;

	for (int i = 0; i < 2; i++) {
		const struct lump *lump = link->ends[i].lump;

		if (link->ends[i].gives)
			sum += lump->is_free
			               ? lump->lightness
			               : surroundings_give(&moment->setting->surroundings,
			                                   lump->body, link->places[i], along);
	}
	return sum;
}

/*
 * The stretch and its rate if the link did nothing, and how much a unit of tension takes off each.
 */
struct strain {
	double stretch, rate;
	double stretch_give, rate_give;
};

/* The spring's part of the tension stays between the limits, and the damper's is added. */
static double
limited_tension(const struct link *link, const struct strain *strain, double low, double high)
{
	const double viscous = link->damping * strain->rate,
		     viscous_give = link->damping * strain->rate_give;
	const double tension = (link->stiffness * strain->stretch + viscous) /
	                       (1 + link->stiffness * strain->stretch_give + viscous_give);
	const double elastic = link->stiffness * (strain->stretch - strain->stretch_give * tension);

	return elastic >= low && elastic <= high
	               ? tension
	               : (clamp(elastic, low, high) + viscous) / (1 + viscous_give);
}

static double
tension_of(const struct link *link, const struct strain *strain)
{
	const double left = link->reach - link->span;

	switch (link->type) {
	case LINK_PLASTIC:
		return limited_tension(link, strain, -link->yield, link->yield);
	case LINK_BUFFER:
		return strain->stretch < 0 ? fmin(limited_tension(link, strain, -INFINITY, 0), 0)
		                           : 0;
	case LINK_THREAD:
		return strain->stretch > 0 ? fmax(limited_tension(link, strain, 0, INFINITY), 0)
		                           : 0;
	case LINK_COHESIVE:
		return left > 0 ? limited_tension(link, strain, -INFINITY, link->stiffness * left)
		                : 0;
	default:
		return limited_tension(link, strain, -INFINITY, INFINITY);
	}
}

/*
 * Pulling along the line that the step begins with keeps the energy of a swing. That is unstable
 * under a tension that would move the ends by much of the length, so then it leans toward the
 * later.
 */
static inline struct vec3
line_of_pull(const struct link *link, struct vec3 first, struct vec3 later, double stretch)
{
	const double lean =
		link->span > LEAN * fabs(stretch) ? LEAN * fabs(stretch) / link->span : 1;

	return vec3_unit(vec3_mix(first, later, lean), vec3(0, 0, 0));
}

/* A soft link's damper takes the mean of the rates before and after, which is of second order. */
void
link_solve(struct link *link, const struct moment *moment)
{
	const double seconds = moment->seconds, blend = link->blend, late = (1 + blend) / 2;

	push_ends(link, vec3_negate(link->impulse), moment);
	const struct vec3 velocity = relative_velocity(link, moment);
	const struct vec3 first = vec3_sub(link->places[1], link->places[0]);
	const struct vec3 later = vec3_step(first, velocity, blend * seconds);
	const double span = vec3_length(later), stretch = span - link->length;
	const struct vec3 along = line_of_pull(link, first, later, stretch);
	const double rate =
		blend > 1e-3 ? (span - link->span) / (blend * seconds) : vec3_dot(along, velocity);
	const double give = seconds * give_along(link, along, moment);
	const struct strain strain = {stretch, late * rate + (1 - late) * link->parting,
	                              blend * seconds * give, late * give};

	link->impulse = vec3_scale(along, seconds * tension_of(link, &strain));
	push_ends(link, link->impulse, moment);
}

void
link_finish(struct link *link, const struct moment *moment)
{
	if (link->type != LINK_PLASTIC || link->stiffness == 0)
		return;
	const double span =
		vec3_length(vec3_step(vec3_sub(link->places[1], link->places[0]),
	                              relative_velocity(link, moment), moment->seconds));
	const double play = link->yield / link->stiffness;
	const bool is_yielding = link->blend == 0 ||
	                         vec3_length(link->impulse) > 0.999 * link->yield * moment->seconds;

	if (is_yielding)
		link->length = clamp(link->length, span - play, span + play);
}
