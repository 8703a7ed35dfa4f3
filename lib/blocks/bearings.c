/* The first stage: a camera's rotation, from where the marks of parallel edges meet. */
#include "blocks/fitting.h"
#include "math/descent.h"
#include "math/noise.h"

enum { STARTS = 20 };

/* Bearings that cost so much more than the best are not worth trying. */
#define MARGIN 12.0

/* A mark of an edge whose direction is known. */
struct stroke {
	struct vec3 direction;
	struct point middle, half; /* in mils */
};

struct aiming {
	LIST(struct stroke) strokes;
	struct bearing start;
	bool finds_lens;
};

static struct bearing
bearing_at(const struct aiming *aiming, const double *unknowns)
{
	return (struct bearing){
		.rotation = quat_mul(aiming->start.rotation, quat_from_spin(vec3_load(unknowns))),
		.lens = aiming->finds_lens ? clamp(aiming->start.lens + unknowns[3], -3, 4)
	                                   : aiming->start.lens};
}

/*
 * How far a stroke's end is from the line between its middle and its vanishing point. The squares
 * add up to Cauchy's cost.
 */
static void
measure(double *misses, const double *unknowns, const void *context)
{
	const struct aiming *aiming = context;
	const struct bearing bearing = bearing_at(aiming, unknowns);
	const double focal = FITTING_MILS * exp(bearing.lens);

	for (size_t i = 0; i < aiming->strokes.count; i++) {
		const struct stroke *stroke = &aiming->strokes.items[i];
		const struct vec3 way =
			quat_rotate(quat_inverse(bearing.rotation), stroke->direction);
		const double x = focal * way.x + stroke->middle.x * way.z,
			     y = focal * way.y + stroke->middle.y * way.z,
			     miss = (x * stroke->half.y - y * stroke->half.x) /
		                    (sqrt(x * x + y * y) + 1e-9) / FITTING_TOLERANCE;

		misses[i] = copysign(sqrt(log1p(miss * miss)), miss);
	}
	misses[aiming->strokes.count] =
		aiming->finds_lens ? 0.3 * (bearing.lens - FITTING_USUAL_LENS) : 0;
}

static struct bearing
settle(struct aiming *aiming, struct bearing start, struct error *err)
{
	double unknowns[4] = {0};

	aiming->start = start;
	const double cost =
		descent_run(&(struct descent){3 + aiming->finds_lens, aiming->strokes.count + 1,
	                                      measure, aiming},
	                    unknowns, err);
	struct bearing found = bearing_at(aiming, unknowns);

	found.cost = cost;
	return found;
}

/* Keeps the list in order of cost, and without twins. Returns its new count. */
static int
keep(struct bearing *bearings, int count, struct bearing found)
{
	int place = count;

	for (int i = 0; i < count; i++)
		if (fabs(quat_dot(bearings[i].rotation, found.rotation)) > cos(radians(4) / 2)) {
			if (bearings[i].cost <= found.cost)
				return count;
			place = i;
		}
	if (place == FITTING_MOST_BEARINGS && bearings[--place].cost <= found.cost)
		return count;
	count += place == count;
	for (; place > 0 && bearings[place - 1].cost > found.cost; place--)
		bearings[place] = bearings[place - 1];
	bearings[place] = found;
	return count;
}

static bool
gather_strokes(struct aiming *aiming, const struct fitting *fitting, size_t photo,
               struct error *err)
{
	const struct brief *brief = fitting->brief;

	for (size_t i = 0; i < brief->marks.count; i++) {
		const struct brief_mark *mark = &brief->marks.items[i];
		const struct vec3 from = fitting_ray(brief, mark, 0, 0),
				  to = fitting_ray(brief, mark, 1, 0);
		const struct stroke stroke = {mark->direction,
		                              {(from.x + to.x) / 2, (from.y + to.y) / 2},
		                              {(to.x - from.x) / 2, (to.y - from.y) / 2}};

		if (mark->photo == photo && fitting->uses[i] && !brief_mark_slopes(mark) &&
		    !list_push(&aiming->strokes, stroke, err))
			return false;
	}
	return true;
}

/* Most are nearly upright, as photographs are; every fourth is rolled at random. */
static struct quat
start_rotation(int start)
{
	const double degrees[] = {start % 4 == 3 ? 360 * noise_random(1, start) : 0,
	                          100 * noise_random(2, start) - 60,
	                          180.0 * (start + 0.5) / STARTS};

	return quat_from_euler(degrees, "zxy");
}

int
fitting_bearings(const struct fitting *fitting, size_t photo,
                 struct bearing bearings[FITTING_MOST_BEARINGS], struct error *err)
{
	const double focal = fitting->brief->photos.items[photo].focal;
	struct aiming aiming = {.finds_lens = focal == 0};
	int count = 0;

	gather_strokes(&aiming, fitting, photo, err);
	for (int i = 0; i < STARTS; i++) {
		const double lens =
			focal > 0 ? log(focal) : FITTING_USUAL_LENS + 0.7 * (i % 3) - 0.4;
		const struct bearing found =
			settle(&aiming, (struct bearing){start_rotation(i), lens, 0}, err);

		count = keep(bearings, count, found);

		/* A line has no sense, so half a turn about an axis fits as well, or nearly. */
		for (int axis = 0; axis < 3; axis++) {
			struct bearing twin = found;

			twin.rotation = quat_mul(quat_about(vec3_axis(axis), 180), found.rotation);
			count = keep(bearings, count, twin);
		}
	}
	while (count > 1 && bearings[count - 1].cost > bearings->cost + MARGIN)
		count--;
	list_free(&aiming.strokes);
	return count;
}
