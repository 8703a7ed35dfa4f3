#include "panorama/link.h"

#include "math/correlation.h"
#include "panorama/patch.h"

enum { LEAST_TIES = 6 };

/* Of the corners in the overlap, so many must be found where they ought to be. */
#define LEAST_SHARE 0.2
#define TOLERANCE 2.0 /* pixels */

struct tracking {
	const struct photo *from, *to;
	const struct lens *lens;
	struct mat3 turn;
	struct tie *ties; /* for each corner: a weight of 0 if it is lost, and -1 if it is out of
	                     view */
};

static void
track_corner(const void *context, int index)
{
	const struct tracking *job = context;
	const struct corner *corner = &job->from->corners.items[index];
	const struct spot from = photo_corner_spot(job->from, corner),
			  to = lens_carry(job->lens, job->turn, from);
	const struct spot middle = {job->to->width / 2, job->to->height / 2};

	job->ties[index].weight = -1;
	if (photo_margin(job->to, to) < PHOTO_PATCH / 2.0 + 2)
		return;
	const struct spot right =
		lens_carry(job->lens, job->turn, (struct spot){from.x + 1, from.y});
	const struct spot down =
		lens_carry(job->lens, job->turn, (struct spot){from.x, from.y + 1});
	struct patch_place place = {(float)(to.x + middle.x),
	                            (float)(to.y + middle.y),
	                            {(float)(right.x - to.x), (float)(right.y - to.y)},
	                            {(float)(down.x - to.x), (float)(down.y - to.y)}};
	const float weight =
		SIMD_PICK(patch_track)(&job->from->grey, corner, &job->to->grey, &place);

	job->ties[index] = (struct tie){from, {place.x - middle.x, place.y - middle.y}, weight};
}

/* Replaces the ties, for which there is room, and returns how many corners were looked for. */
static size_t
track(struct link *link, const struct pairing *pair, const struct lens *lens)
{
	const size_t count = pair->from->corners.count;
	struct tie *ties = link->ties.items;
	size_t tried = 0;

	each_row(pair->threads, (int)count, track_corner,
	         &(struct tracking){pair->from, pair->to, lens,
	                            lens_turn(QUAT_IDENTITY, link->turn), ties});
	link->ties.count = 0;
	for (size_t i = 0; i < count; i++) {
		tried += ties[i].weight >= 0;
		if (ties[i].weight > 0)
			ties[link->ties.count++] = ties[i];
	}
	return tried;
}

/* The share of those tried that fit the link's turn, or 0 if that is too few to believe. */
static double
agreement(const struct link *link, const struct lens *lens, size_t tried)
{
	const struct mat3 turn = lens_turn(QUAT_IDENTITY, link->turn);
	double fitting = 0;

	for (size_t i = 0; i < link->ties.count; i++)
		fitting += spot_distance(lens_carry(lens, turn, link->ties.items[i].from),
		                         link->ties.items[i].to) < TOLERANCE;
	return fitting >= LEAST_TIES && fitting >= LEAST_SHARE * (double)tried
	               ? fitting / ((double)tried + 2 * LEAST_TIES)
	               : 0;
}

/* Over the whole overlap. It tells the repeats of a pattern apart by whatever lies between them. */
static double
correlation(const struct pairing *pair, const struct guess *guess)
{
	enum { STEPS = 48 };
	const struct mat3 turn = lens_turn(QUAT_IDENTITY, guess->turn);
	struct correlation sums = {0};

	for (int row = 0; row < STEPS; row++)
		for (int column = 0; column < STEPS; column++) {
			const struct spot from =
				photo_grid_spot(pair->from, column, row, STEPS, STEPS);
			const struct spot to = lens_carry(&guess->lens, turn, from);

			if (photo_margin(pair->to, to) < 0)
				continue;
			correlation_add(&sums, photo_color(pair->from, from)[1],
			                photo_color(pair->to, to)[1]);
		}
	return correlation_of(&sums, 1e-6, 0);
}

/* Where the pictures cannot tell, a step like the last is the likeliest. */
static double
habit(const struct guess *guess, const struct pairing *pair, const struct quat *usual)
{
	if (!usual)
		return 1;
	const struct vec3 step = vec3_scale(quat_spin(guess->turn), guess->lens.focal);
	const struct vec3 last = vec3_scale(quat_spin(*usual), pair->lens.focal);

	return 1 - 0.3 * vec3_distance(step, last) / (vec3_length(step) + vec3_length(last) + 1);
}

/* Refines the guess and leaves its ties in the link. */
static double
try_guess(struct link *link, const struct pairing *pair, struct guess *guess)
{
	link->turn = guess->turn;
	const size_t tried = track(link, pair, &guess->lens);

	if (link->ties.count < LEAST_TIES)
		return 0;
	bundle_adjust_link(link, &guess->lens, pair->belief);
	guess->turn = link->turn;
	return agreement(link, &guess->lens, tried);
}

bool
link_find(struct link *link, struct pairing *pair, const struct quat *usual, struct error *err)
{
	struct guesses guesses;
	struct guess best = {0};

	link->basis = LINK_CORNERS;
	if (!list_reserve(&link->ties, pair->from->corners.count + 1, err) ||
	    !guess_turns(&guesses, pair, err))
		return false;
	for (int i = 0; i < guesses.count; i++) {
		struct guess *guess = &guesses.items[i];
		const double share = try_guess(link, pair, guess);

		guess->votes = share * habit(guess, pair, usual) /
		               sqrt(1.02 - lesser(correlation(pair, guess), 1.0));
		if (guess->votes > best.votes)
			best = *guess;
	}
	if (best.votes > 0 && try_guess(link, pair, &best) > 0)
		pair->lens = best.lens;
	else
		link->ties.count = 0;
	return true;
}

bool
link_follow(struct link *link, const struct pairing *pair, struct error *err)
{
	const struct belief fixed = {pair->lens.focal, BELIEF_FIXED, BELIEF_FIXED};
	struct lens lens = pair->lens;

	if (!list_reserve(&link->ties, pair->from->corners.count + 1, err))
		return false;
	const size_t tried = track(link, pair, &lens);

	bundle_adjust_link(link, &lens, fixed);
	if (agreement(link, &lens, tried) == 0)
		link->ties.count = 0;
	return true;
}
