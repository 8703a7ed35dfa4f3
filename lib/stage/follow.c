#include "stage/follow.h"

#include "base/memory.h"
#include "geom/camera.h"

enum { WIDEST_WINDOW = 500 }; /* frames to each side, however high the rate */

static const double fill = 0.86;
static const double pan_time = 0.6, zoom_time = 1.5; /* seconds */

/* The camera stands still unless the subject moves by more than so many times its size. */
static const double figure_roam = 0.4, object_roam = 5;

struct entry {
	struct sighting sighting;
	struct vec3 back, target;
	double distance;
	long shot;
};

/* The entries of one shot that lie around a frame. */
struct window {
	const struct entry *centre;
	long before, after, half;
};

typedef void revision(const struct follow *follow, const struct window *window,
                      struct entry *entry);

struct framing
follow_framing(const struct follow *follow, struct vec3 back)
{
	return framing_make(vec3(0, 0, 0), back, follow->params.up, FOLLOW_FOV, FOLLOW_ASPECT,
	                    fill);
}

static bool
read_entries(const struct follow *follow, long first, long count, struct entry *entries,
             struct error *err)
{
	return spool_read(&follow->entries, (size_t)first * sizeof *entries, entries,
	                  (size_t)count * sizeof *entries, err);
}

/* Whether the subject has moved by more than its size, and not by keeping on as it was. */
static bool
has_teleported(struct follow *follow, struct bounds box)
{
	const struct vec3 step = vec3_sub(bounds_centre(box), follow->last_place);
	const double jolt = fmin(vec3_length(step), vec3_distance(step, follow->last_step));

	follow->last_place = bounds_centre(box);
	follow->last_step = follow->count > 0 ? step : vec3(0, 0, 0);
	return follow->count > 0 && jolt > 0.7 * vec3_length(bounds_size(box));
}

bool
follow_add(struct follow *follow, const struct sighting *sighting, struct vec3 back, bool cut,
           struct error *err)
{
	struct entry entry = {*sighting, back, bounds_centre(sighting->box), 0, follow->shot};

	cut |= has_teleported(follow, sighting->box) && follow->params.is_figure;
	if (follow->count == follow->params.opening)
		follow->swept = follow->centres = BOUNDS_EMPTY;
	if (follow->count >= follow->params.opening) {
		follow->swept = bounds_join(follow->swept, sighting->box);
		follow->centres = bounds_add(follow->centres, entry.target);
		follow->size = fmax(follow->size, vec3_length(bounds_size(sighting->box)));
	}
	if (cut ? follow->count >= follow->params.opening : follow->count == follow->params.opening)
		entry.shot = ++follow->shot;
	follow->count++;
	return spool_add(&follow->entries, &entry, sizeof entry, err);
}

/* The least distance that holds the subject between two opposite sides: 0 and 1, or 2 and 3. */
static double
clearance(const struct follow *follow, const struct entry *entry, int side)
{
	struct framing framing = follow_framing(follow, entry->back);

	framing.target = entry->target;
	return fmax(framing_clearance(&framing, side, entry->sighting.reaches[side]),
	            framing_clearance(&framing, side + 1, entry->sighting.reaches[side + 1]));
}

static double
needed_distance(const struct follow *follow, const struct entry *entry)
{
	return fmax(clearance(follow, entry, 0), clearance(follow, entry, 2));
}

/* A bell that comes down to zero at the window's edge, so that no entry enters with a jolt. */
static double
weight(const struct window *window, long offset)
{
	const double x = (double)offset / (double)(window->half + 1), rest = 1 - x * x;

	return rest * rest * rest;
}

/* Fits a line to the subject's path, so that the camera does not lag at the ends of a shot. */
static void
smooth_target(const struct follow *follow, const struct window *window, struct entry *entry)
{
	double sum = 0, first = 0, second = 0;
	struct vec3 mean = {0}, moment = {0};

	for (long i = -window->before; i <= window->after; i++) {
		const double share = weight(window, i), t = (double)i;
		const struct vec3 offset =
			vec3_sub(window->centre[i].target, window->centre->target);

		sum += share;
		first += share * t;
		second += share * t * t;
		mean = vec3_step(mean, offset, share);
		moment = vec3_step(moment, offset, share * t);
	}
	const double spread = sum * second - first * first;
	if (spread > 0)
		entry->target =
			vec3_step(entry->target,
		                  vec3_step(vec3_scale(mean, second), moment, -first), 1 / spread);
	entry->distance = needed_distance(follow, entry);
}

static void
fix_target(const struct follow *follow, const struct window *window, struct entry *entry)
{
	(void)window;
	if (entry->shot > 0)
		entry->target = bounds_centre(follow->swept);
	entry->distance = needed_distance(follow, entry);
}

/* Taking the largest before averaging over as wide a window leaves every frame enough room. */
static void
widen_distance(const struct follow *follow, const struct window *window, struct entry *entry)
{
	if (entry->shot > 0)
		entry->distance = fmax(entry->distance, follow->usual_distance);
	for (long i = -window->before; i <= window->after; i++)
		entry->distance = fmax(entry->distance, window->centre[i].distance);
}

static void
smooth_distance(const struct follow *follow, const struct window *window, struct entry *entry)
{
	double sum = 0, change = 0;

	(void)follow;
	for (long i = -window->before; i <= window->after; i++) {
		sum += weight(window, i);
		change += weight(window, i) * (window->centre[i].distance - entry->distance);
	}
	entry->distance += change / sum;
}

/* Of the distances after the opening. */
struct tally {
	double mean, largest;
	double high, wide; /* the largest shares of the picture */
};

/* The most of the picture's height or width that the subject can fill, given how deep it is. */
static double
share_filled(const struct follow *follow, const struct entry *entry, int side)
{
	const struct vec3 back = entry->back,
			  half = vec3_scale(bounds_size(entry->sighting.box), 0.5);
	const double farthest =
		vec3_dot(back, vec3_sub(entry->target, bounds_centre(entry->sighting.box))) +
		vec3_dot(vec3(fabs(back.x), fabs(back.y), fabs(back.z)), half);
	const double depth = fmax(farthest, 0);

	return (clearance(follow, entry, side) + depth) / (entry->distance + depth);
}

static void
take_stock(const struct follow *follow, const struct entry *entry, struct tally *tally)
{
	tally->high = fmax(tally->high, share_filled(follow, entry, 0));
	if (entry->shot == 0)
		return;
	tally->wide = fmax(tally->wide, share_filled(follow, entry, 2));
	tally->mean += entry->distance / (double)(follow->count - follow->params.opening);
	tally->largest = fmax(tally->largest, entry->distance);
}

/* Rewrites every entry in the light of those within so many seconds of it. */
static bool
revise(struct follow *follow, revision *change, double seconds, struct tally *tally,
       struct error *err)
{
	const long half = (long)fmin(ceil(seconds * follow->params.fps), WIDEST_WINDOW);
	struct entry *entries = memory_new(2 * (size_t)half + 1, sizeof *entries, err);
	struct spool revised = {0};

	*tally = (struct tally){0};
	for (long i = 0; i < follow->count && entries && !error_failed(err); i++) {
		const long left = follow->count - 1 - i;
		struct window window = {NULL, i < half ? i : half, left < half ? left : half, half};

		if (!read_entries(follow, i - window.before, window.before + 1 + window.after,
		                  entries, err))
			break;
		window.centre = entries + window.before;
		while (window.centre[-window.before].shot != window.centre->shot)
			window.before--;
		while (window.centre[window.after].shot != window.centre->shot)
			window.after--;

		struct entry entry = *window.centre;
		change(follow, &window, &entry);
		take_stock(follow, &entry, tally);
		spool_add(&revised, &entry, sizeof entry, err);
	}
	free(entries);
	spool_free(&follow->entries);
	follow->entries = revised;
	return !error_failed(err);
}

bool
follow_plan(struct follow *follow, struct error *err)
{
	const double roam = follow->params.is_figure ? figure_roam : object_roam;
	const bool stands = follow->params.fixed ||
	                    vec3_length(bounds_size(follow->centres)) <= roam * follow->size;
	struct tally tally;

	if (!revise(follow, stands ? fix_target : smooth_target, stands ? 0 : 3 * pan_time, &tally,
	            err))
		return false;

	/* One distance for the whole clip, unless a few moments need much more than the rest. */
	follow->usual_distance = stands ? tally.largest : fmin(tally.largest, 1.15 * tally.mean);
	if (!revise(follow, widen_distance, zoom_time, &tally, err) ||
	    !revise(follow, smooth_distance, zoom_time, &tally, err))
		return false;

	/* The lens is closed in on both sides, so that a picture of any shape is filled one way. */
	const double high = clamp(tally.high, 0.05, 1);
	follow->fov = fov_from_tangent(high * fov_tangent(FOLLOW_FOV));
	follow->aspect = FOLLOW_ASPECT * fmin(tally.wide, 1) / high;
	return true;
}

/* The opening borrows the view of the first real frame if it nearly fits, to spare a jump. */
static void
join_opening(const struct follow *follow, const struct entry *first, struct entry *entry)
{
	struct entry joined = *entry;

	joined.target = first->target;
	joined.distance = first->distance;
	if (needed_distance(follow, &joined) * fill < first->distance)
		*entry = joined;
	else
		entry->distance = fmax(entry->distance, first->distance);
}

bool
follow_aim(const struct follow *follow, long index, struct aim *aim, struct error *err)
{
	struct entry entry, first;

	if (!read_entries(follow, index, 1, &entry, err))
		return false;
	if (index < follow->params.opening) {
		if (!read_entries(follow, follow->params.opening, 1, &first, err))
			return false;
		join_opening(follow, &first, &entry);
	}
	*aim = (struct aim){vec3_step(entry.target, entry.back, entry.distance), entry.target};
	return true;
}

void
follow_free(struct follow *follow)
{
	spool_free(&follow->entries);
}
