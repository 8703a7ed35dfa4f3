/* Speed runs in straight lines between knots, so acceleration is steady and distance exact. */
#include "anim/pace.h"

#include "anim/curve.h"
#include "base/number.h"

struct pace_knot {
	double share; /* of the duration */
	double speed, progress;
};

static bool
add_knot(struct pace *pace, double share, double speed, struct error *err)
{
	struct pace_knot knot = {share, speed, 0};

	if (pace->knots.count > 0) {
		const struct pace_knot *last = &pace->knots.items[pace->knots.count - 1];

		knot.progress = last->progress + (share - last->share) * (speed + last->speed) / 2;
	}
	return list_push(&pace->knots, knot, err);
}

static bool
add_ramps(struct pace *pace, const struct array *ramps, struct error *err)
{
	const double in = number_widen(ramps->reals[0]);
	const double out = number_widen(ramps->reals[ramps->count - 1]);
	const double whole = fmax(pace->duration, in + out);

	if (whole > pace->duration + CURVE_INSTANT)
		return error_set(err, "it eases for %g and %g s, but lasts only %g s", in, out,
		                 pace->duration);
	return whole == 0 ||
	       (add_knot(pace, 0, in == 0, err) && add_knot(pace, in / whole, 1, err) &&
	        add_knot(pace, fmax(1 - out / whole, in / whole), 1, err) &&
	        add_knot(pace, 1, out == 0, err));
}

bool
pace_shape(struct pace *pace, const struct thing *record, struct error *err)
{
	const struct array *ramps = thing_array(record, KEY_EASE);
	const struct array *speeds = thing_array(record, KEY_SPEEDS);

	if (ramps->count > 0 && !add_ramps(pace, ramps, err))
		return false;
	for (size_t i = 0; i < speeds->count && speeds->count > 1; i++)
		if (!add_knot(pace, (double)i / (double)(speeds->count - 1),
		              number_widen(speeds->reals[i]), err))
			return false;
	for (size_t i = 0; i < pace->knots.count; i++) {
		const double whole = pace->knots.items[pace->knots.count - 1].progress;

		pace->knots.items[i].speed /= whole;
		pace->knots.items[i].progress /= whole;
	}
	return true;
}

static struct pace_knot
knot_at(const struct pace *pace, double time)
{
	const double share =
		pace->duration > 0 ? clamp((time - pace->start) / pace->duration, 0, 1) : 1;

	if (pace->knots.count == 0)
		return (struct pace_knot){share, 1, share};
	const struct pace_knot *from = pace->knots.items, *to = from + pace->knots.count - 1;
	while (to - from > 1) {
		const struct pace_knot *middle = from + (to - from) / 2;

		*(middle->share <= share ? &from : &to) = middle;
	}
	if (share >= to->share)
		return *to;
	const double past = share - from->share;
	const double speed =
		from->speed + (to->speed - from->speed) * past / (to->share - from->share);
	return (struct pace_knot){share, speed, from->progress + past * (from->speed + speed) / 2};
}

double
pace_progress(const struct pace *pace, double time)
{
	return knot_at(pace, time).progress;
}

double
pace_speed(const struct pace *pace, double time)
{
	return pace->duration > 0 ? knot_at(pace, time).speed / pace->duration : 0;
}

void
pace_free(struct pace *pace)
{
	list_free(&pace->knots);
}
