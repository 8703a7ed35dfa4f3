/* Random samples of two matches, the most distinctive first (Chum and Matas 2005). */
#include "panorama/guess.h"

#include "math/noise.h"
#include "panorama/patch.h"

enum { MOST_MATCHES = 400, TRIALS = 4000, FOCALS = 10, LEAST_MATCHES = 4 };

#define TOLERANCE 4.0 /* pixels */

typedef LIST(struct tie) matches;

struct matching {
	const struct pairing *pair;
	struct tie *ties; /* two for each corner */
};

/* A match weighs more the further its rivals are behind. In a pattern the second may be right. */
static void
match_corner(const void *context, int index)
{
	const struct matching *job = context;
	const struct photo *from = job->pair->from, *to = job->pair->to;
	const struct corner *corner = &from->corners.items[index];
	const struct rivals rivals = SIMD_PICK(patch_rivals)(corner, to);

	for (int i = 0; i < 2 && rivals.likeness[i] > 0.6f; i++) {
		const double lead =
			1 - (1.002 - rivals.likeness[i]) / (1.002 - rivals.likeness[i + 1]);

		job->ties[2 * index + i] =
			(struct tie){photo_corner_spot(from, corner),
		                     photo_corner_spot(to, &to->corners.items[rivals.corners[i]]),
		                     (0.1 + lead) * (i ? 0.4 : 1) * rivals.likeness[i]};
	}
}

static int
by_weight(const void *first, const void *second)
{
	const struct tie *a = first, *b = second;
	const double keys[] = {b->weight - a->weight, a->from.y - b->from.y, a->from.x - b->from.x,
	                       a->to.y - b->to.y, a->to.x - b->to.x};

	for (size_t i = 0; i < COUNT_OF(keys); i++)
		if (keys[i] != 0)
			return keys[i] < 0 ? -1 : 1;
	return 0;
}

static bool
find_matches(matches *found, const struct pairing *pair, struct error *err)
{
	const size_t room = 2 * pair->from->corners.count;

	found->items = memory_new(room, sizeof *found->items, err);
	if (!found->items)
		return false;
	each_row(pair->threads, (int)pair->from->corners.count, match_corner,
	         &(struct matching){pair, found->items});
	qsort(found->items, room, sizeof *found->items, by_weight);
	while (found->count < room && found->count < MOST_MATCHES &&
	       found->items[found->count].weight > 0)
		found->count++;
	return true;
}

/* The rotation of axes that two directions span. */
static struct quat
frame_of(struct vec3 a, struct vec3 b)
{
	const struct vec3 middle = vec3_unit(vec3_add(a, b), vec3_axis(2));
	const struct vec3 apart = vec3_unit(vec3_sub(a, b), vec3_axis(0));

	return quat_from_axes(apart, vec3_cross(middle, apart), middle);
}

static struct vec3
way_of(const struct lens *lens, struct spot spot)
{
	return vec3_unit(lens_way(lens, spot), vec3_axis(2));
}

/* False if no turn takes both matches into place, or only one that the looks would not survive. */
static bool
propose(struct guess *guess, const struct tie *a, const struct tie *b)
{
	const double focal = guess->lens.focal;
	const struct vec3 from[] = {way_of(&guess->lens, a->from), way_of(&guess->lens, b->from)};
	const struct vec3 to[] = {way_of(&guess->lens, a->to), way_of(&guess->lens, b->to)};
	const double length = focal * vec3_distance(from[0], from[1]);

	if (length < 3 * TOLERANCE ||
	    fabs(length - focal * vec3_distance(to[0], to[1])) > TOLERANCE)
		return false;
	guess->turn = quat_mul(frame_of(from[0], from[1]), quat_inverse(frame_of(to[0], to[1])));
	return fabs(guess->turn.z) < 0.4 * fabs(guess->turn.w);
}

static double
count_votes(const struct guess *guess, const matches *found)
{
	const struct mat3 turn = lens_turn(QUAT_IDENTITY, guess->turn);
	const double focal = guess->lens.focal;
	double votes = 0;

	for (size_t i = 0; i < found->count; i++) {
		const struct tie *tie = &found->items[i];
		const struct vec3 way = mat3_apply(turn, vec3(tie->from.x, -tie->from.y, -focal));
		const double x = way.x * focal + tie->to.x * way.z,
			     y = way.y * focal - tie->to.y * way.z;
		const double reach = TOLERANCE * TOLERANCE * way.z * way.z;

		if (x * x + y * y < reach && way.z < 0)
			votes += (0.3 + tie->weight) * (1 - 0.5 * (x * x + y * y) / reach);
	}
	return votes;
}

/* Keeps the best, and of those that agree on where a spot goes only one. */
static void
enter(struct guesses *guesses, const struct guess *guess, const struct tie *tie)
{
	int place = 0;

	while (place < guesses->count) {
		const struct guess *other = &guesses->items[place];

		if (spot_distance(lens_carry(&other->lens, lens_turn(QUAT_IDENTITY, other->turn),
		                             tie->from),
		                  tie->to) < 2 * TOLERANCE)
			break;
		place++;
	}
	place -= place == GUESS_MOST;
	if (place == guesses->count)
		guesses->count++;
	else if (guess->votes <= guesses->items[place].votes)
		return;
	for (; place > 0 && guess->votes > guesses->items[place - 1].votes; place--)
		guesses->items[place] = guesses->items[place - 1];
	guesses->items[place] = *guess;
}

/* Half of the trials take the lens as it is believed to be, and the rest go from wide to long. */
static void
draw_samples(struct guesses *guesses, const struct pairing *pair, const matches *found)
{
	for (int trial = 0; trial < TRIALS; trial++) {
		const double reach =
			4 + (double)(found->count - 4) * pow((double)trial / TRIALS, 2);
		const struct tie *a = &found->items[(
			size_t)(reach * noise_random((uint64_t)pair->seed, 2 * trial))];
		const struct tie *b = &found->items[(
			size_t)(reach * noise_random((uint64_t)pair->seed, 2 * trial + 1))];
		struct guess guess = {.lens = {pair->lens.focal, 0, pair->lens.corner}};

		if (trial % 2 && pair->belief.focal_firmness < BELIEF_FIXED)
			guess.lens.focal =
				0.5 * sqrt(pair->lens.corner) * pow(1.35, trial / 2 % FOCALS);
		if (propose(&guess, a, b)) {
			guess.votes = count_votes(&guess, found);
			enter(guesses, &guess, a);
		}
	}
}

/* Fits the guess to the matches that agree with it. False if they are too few. */
static bool
polish(struct guess *guess, const struct pairing *pair, const matches *found)
{
	struct tie agreeing[MOST_MATCHES];

	for (int round = 0; round < 2; round++) {
		const struct mat3 turn = lens_turn(QUAT_IDENTITY, guess->turn);
		struct link link = {.turn = guess->turn, .ties.items = agreeing};

		for (size_t i = 0; i < found->count; i++)
			if (spot_distance(lens_carry(&guess->lens, turn, found->items[i].from),
			                  found->items[i].to) < TOLERANCE)
				agreeing[link.ties.count++] = found->items[i];
		if (link.ties.count < LEAST_MATCHES - 1)
			return false;
		bundle_adjust_link(&link, &guess->lens, pair->belief);
		guess->turn = link.turn;
	}
	return true;
}

bool
guess_turns(struct guesses *guesses, const struct pairing *pair, struct error *err)
{
	struct guesses rough = {0};
	matches found = {0};

	guesses->count = 0;
	if (!find_matches(&found, pair, err))
		return false;
	if (found.count >= LEAST_MATCHES)
		draw_samples(&rough, pair, &found);
	for (int i = 0; i < rough.count && rough.items[i].votes > 0.15 * rough.items[0].votes; i++)
		if (polish(&rough.items[i], pair, &found))
			guesses->items[guesses->count++] = rough.items[i];
	list_free(&found);
	return true;
}
