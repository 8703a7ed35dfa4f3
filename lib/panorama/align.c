/* From links between neighbours to one lens and one set of turns. */
#include <string.h>

#include "math/order.h"
#include "panorama/shading.h"
#include "panorama/turn.h"

enum { MOST_STEPS = 25, MOST_CLOSINGS = 6 };

#define CIRCLE (2 * M_PI)

static bool
adjust(struct turn *turn, struct error *err)
{
	return bundle_adjust(&(struct bundle){turn->turns, (int)turn->photos.count, &turn->lens,
	                                      turn->belief, turn->links.items, turn->links.count},
	                     MOST_STEPS, err);
}

/* Fits every link by itself to the present lens, and sets the photographs end to end. */
static void
lay_chain(struct turn *turn)
{
	for (size_t i = 0; i < turn->links.count; i++) {
		struct link *link = &turn->links.items[i];
		struct lens lens = turn->lens;

		bundle_adjust_link(link, &lens,
		                   (struct belief){lens.focal, BELIEF_FIXED, BELIEF_FIXED});
		if (link->to == link->from + 1)
			turn->turns[link->to] = quat_mul(turn->turns[link->from], link->turn);
	}
}

/* Of a link, in the world. */
static struct vec3
spin_of(const struct turn *turn, const struct link *link)
{
	return quat_rotate(turn->turns[link->from], quat_spin(link->turn));
}

/* The radians that each photograph has gone round from the first. Returns the axis. */
static struct vec3
measure_angles(const struct turn *turn, double *angles)
{
	struct vec3 sum = {0};

	for (size_t i = 0; i + 1 < turn->photos.count; i++)
		sum = vec3_add(sum, spin_of(turn, &turn->links.items[i]));
	const struct vec3 axis = vec3_unit(sum, vec3_axis(1));

	angles[0] = 0;
	for (size_t i = 0; i + 1 < turn->photos.count; i++)
		angles[i + 1] = angles[i] + vec3_dot(spin_of(turn, &turn->links.items[i]), axis);
	return axis;
}

/* How many circles the chain and its last link, which leads back to the start, go round. */
static double
count_circles(const struct turn *turn)
{
	const struct link *closing = &turn->links.items[turn->links.count - 1];
	double angles[TURN_MOST];
	const struct vec3 axis = measure_angles(turn, angles);

	return (angles[closing->from] + vec3_dot(spin_of(turn, closing), axis)) / CIRCLE;
}

static double
mean_misfit(const struct turn *turn)
{
	static const double weights[] = {
		[LINK_CORNERS] = 1, [LINK_SHADING] = 0.25, [LINK_ASSUMED] = 0};
	double sum = 0;

	for (size_t i = 0; i < turn->links.count; i++) {
		const struct link *link = &turn->links.items[i];

		sum += weights[link->basis] *
		       bundle_misfit(link, &turn->lens,
		                     lens_turn(turn->turns[link->from], turn->turns[link->to]));
	}
	return sum / (double)turn->links.count;
}

/*
 * A circle tells the focal length far better than anything else, so any belief gives way. But if
 * all the links then fit much worse, the last one only joined two places that look alike.
 */
static bool
pull_closed(struct turn *turn, double open_misfit, struct error *err)
{
	for (int i = 0; i < 4; i++) {
		lay_chain(turn);
		const double circles = count_circles(turn);

		if (!(circles > 0.65 && circles < 1.5))
			return true;
		turn->lens.focal *= i < 3 ? circles : 1;
	}
	turn->belief.focal_firmness = 0;
	if (!adjust(turn, err))
		return false;
	turn->is_closed = mean_misfit(turn) < 2 * open_misfit + 0.25;
	return true;
}

/* Shading is slow and less sure, so it is asked only if the two `ought_to_meet`. */
static bool
try_closing(struct turn *turn, int last, bool ought_to_meet, struct error *err)
{
	struct pairing pair = turn_pairing(turn, &turn->photos.items[last], turn->photos.items);
	const struct lens lens = turn->lens;
	const double misfit = mean_misfit(turn);
	struct link link = {.from = last};

	if (link_find(&link, &pair, NULL, err) && link.ties.count == 0 && ought_to_meet)
		link_find_by_shading(&link, &pair, NULL, err);
	if (!error_failed(err) && link.ties.count > 0 && list_push(&turn->links, link, err)) {
		if (!pull_closed(turn, misfit, err) || turn->is_closed)
			return !error_failed(err);
		turn->links.count--;
		turn->lens = lens;
		turn->belief = pair.belief;
		lay_chain(turn);
	}
	list_free(&link.ties);
	return !error_failed(err);
}

/* The radians from corner to corner of a photograph. */
static double
reach_of(const struct turn *turn)
{
	return 2 * atan(sqrt(turn->lens.corner) / turn->lens.focal);
}

/* Tries the photographs that seem nearest to having come round, as the lens may be well out. */
static bool
close_circle(struct turn *turn, struct error *err)
{
	const int count = (int)turn->photos.count;
	double angles[TURN_MOST];

	measure_angles(turn, angles);
	const double wanted = CIRCLE - angles[count - 1] / count / 2;

	for (int tries = 0; tries < MOST_CLOSINGS && !turn->is_closed; tries++) {
		int best = 0;

		for (int i = 2; i < count; i++)
			if (fabs(angles[i] - wanted) < fabs(angles[best] - wanted))
				best = i;
		if (tries == MOST_CLOSINGS - 1)
			best = count - 1;
		const bool ought_to_meet =
			tries == 0 && fabs(CIRCLE - angles[best]) < reach_of(turn);

		if (angles[best] > CIRCLE / 2 && !try_closing(turn, best, ought_to_meet, err))
			return false;
		angles[best] = 0;
	}
	return true;
}

static struct link *
link_between(const struct turn *turn, int a, int b)
{
	for (size_t i = 0; i < turn->links.count; i++) {
		struct link *link = &turn->links.items[i];

		if ((link->from == a && link->to == b) || (link->from == b && link->to == a))
			return link;
	}
	return NULL;
}

/* Follows the corners of one photograph into another, and keeps the ties unless there were more. */
static bool
tie_pair(struct turn *turn, int from, int to, struct error *err)
{
	const struct pairing pair =
		turn_pairing(turn, &turn->photos.items[from], &turn->photos.items[to]);
	struct link link = {.from = from,
	                    .to = to,
	                    .turn = quat_mul(quat_inverse(turn->turns[from]), turn->turns[to])};
	struct link *old = link_between(turn, from, to);

	if (link_follow(&link, &pair, err) &&
	    link.ties.count > (old && old->basis == LINK_CORNERS ? old->ties.count * 3 / 4 : 0)) {
		if (old) {
			list_free(&old->ties);
			*old = link;
			return true;
		}
		if (list_push(&turn->links, link, err))
			return true;
	}
	list_free(&link.ties);
	if (!error_failed(err) && old && old->basis == LINK_SHADING && old->from == from)
		return link_follow_by_shading(old, &pair, err);
	return !error_failed(err);
}

/* Each photograph is tied to the next two, and to the few that later come back nearest to it. */
static bool
tie_all(struct turn *turn, struct error *err)
{
	const int count = (int)turn->photos.count;
	const double reach = reach_of(turn);

	for (int from = 0; from < count; from++) {
		const struct vec3 back = quat_rotate(turn->turns[from], vec3_axis(2));
		double apart[TURN_MOST + 1];

		for (int to = from; to < count; to++)
			apart[to] = acos(clamp(
				vec3_dot(back, quat_rotate(turn->turns[to], vec3_axis(2))), -1, 1));
		for (int to = from + 1; to < count; to++) {
			const bool is_nearest = apart[to] < apart[to - 1] &&
			                        (to + 1 == count || apart[to] <= apart[to + 1]);

			if (apart[to] < reach && (to <= from + 2 || is_nearest) &&
			    !tie_pair(turn, from, to, err))
				return false;
		}
	}
	return true;
}

bool
turn_align(struct turn *turn, struct error *err)
{
	const size_t count = turn->links.count;
	double focals[TURN_MOST];

	turn->turns[0] = QUAT_IDENTITY;
	if (count == 0)
		return true;
	memcpy(focals, turn->focals, sizeof focals);
	qsort(focals, count, sizeof *focals, order_doubles);
	turn->lens.focal = focals[count / 2];
	for (size_t i = 0; i < count; i++) {
		struct quat *own = &turn->links.items[i].turn;

		*own = quat_from_spin(
			vec3_scale(quat_spin(*own), turn->focals[i] / turn->lens.focal));
	}
	lay_chain(turn);
	if (!adjust(turn, err))
		return false;
	lay_chain(turn);
	return close_circle(turn, err) && tie_all(turn, err) && adjust(turn, err) &&
	       tie_all(turn, err) && adjust(turn, err);
}
