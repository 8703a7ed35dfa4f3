#include "panorama/shading.h"

#include "plane/filter.h"

enum { LEVELS = 3, COARSEST = 64 /* pixels */, COLUMNS = 4 * COARSEST + 1, PEAKS = 6, ROLLS = 3 };

#define DETAIL 2.0f  /* the deviation of the blur that is taken away, in a level's pixels */
#define FAINT 0.005f /* detail of less than this is not raised to full contrast */
#define MARGIN 1.5   /* where that blur has too little to go by */
#define ROLL_STEP 0.06

#define LEAST_OVERLAP 0.12
#define LEAST_LIKENESS 0.4
#define LEAST_LEAD 1.3 /* over the best rival */
#define BLANK 0.06     /* a mean square of detail */
#define HUSH 0.005     /* added to that, or two blanks would be alike by their rounding errors */
#define TONE_TOLERANCE 0.2f /* of a logarithm */
#define DARK 0.05f

/* Both photographs' detail at one size. */
struct level {
	struct plane details[2];
	double scale; /* its pixels to a working pixel */
};

/* Steps are in working pixels, so that they hold as the focal length changes. */
enum { RIGHT, UP, ROLL, ZOOM, MOVES };

struct fit {
	double moves[MOVES];
	double likeness, overlap, energy;
};

struct search {
	const struct pairing *pair;
	struct level levels[LEVELS]; /* from coarse to fine */
	double roll;                 /* the likeliest */
	bool zooms;                  /* the focal length is not known */
	struct fit *columns;         /* the best for each step to the right */
};

/* Detail over its own local strength, so that one bright edge does not outvote a whole wall. */
static bool
find_detail(struct plane *detail, const struct plane *grey, struct error *err)
{
	struct plane square = {0}, mean = {0};
	bool is_done = plane_blur(detail, grey, DETAIL, 1, err) &&
	               planes_resize(&square, 1, grey->width, grey->height, err);

	for (int y = 0; is_done && y < grey->height; y++)
		for (int x = 0; x < grey->width; x++) {
			const float rest = plane_row(grey, y)[x] - plane_row(detail, y)[x];

			plane_row(detail, y)[x] = rest;
			plane_row(&square, y)[x] = rest * rest;
		}
	if (is_done)
		plane_pad(&square);
	is_done = is_done && plane_blur(&mean, &square, DETAIL, 1, err);
	for (int y = 0; is_done && y < grey->height; y++)
		for (int x = 0; x < grey->width; x++)
			plane_row(detail, y)[x] /= sqrtf(plane_row(&mean, y)[x] + FAINT * FAINT);
	if (is_done)
		plane_pad(detail);
	planes_free(&square, 1);
	planes_free(&mean, 1);
	return is_done;
}

static bool
make_levels(struct search *search, int side, struct error *err)
{
	const struct photo *first = search->pair->from;
	const struct plane *grey = side ? &search->pair->to->grey : &first->grey;
	const int most = (int)fmax(ceil(log2(fmax(first->width, first->height) / COARSEST)), 0);
	struct plane halves[2] = {0};
	bool is_done = true;

	for (int i = LEVELS - 1, halvings = 0; is_done && i >= 0; i--) {
		for (; is_done && halvings < most - i; halvings++) {
			is_done = plane_halve(&halves[halvings % 2], grey, 1, err);
			grey = &halves[halvings % 2];
		}
		search->levels[i].scale = 1.0 / (1 << halvings);
		is_done = is_done && find_detail(&search->levels[i].details[side], grey, err);
	}
	planes_free(halves, 2);
	return is_done;
}

static void
free_levels(struct search *search)
{
	for (int i = 0; i < LEVELS; i++)
		planes_free(search->levels[i].details, 2);
}

static struct guess
guess_of(const struct pairing *pair, const struct fit *fit)
{
	const double corner = sqrt(pair->lens.corner);
	struct guess guess = {.lens = pair->lens};

	guess.lens.focal *= exp(clamp(fit->moves[ZOOM] / corner * 4, -1, 1.5));
	guess.turn = quat_from_spin(vec3(fit->moves[UP] / guess.lens.focal,
	                                 -fit->moves[RIGHT] / guess.lens.focal,
	                                 fit->moves[ROLL] / corner));
	return guess;
}

static struct fit
fit_of(const struct pairing *pair, struct quat turn)
{
	const struct vec3 spin = quat_spin(turn);

	return (struct fit){.moves = {[RIGHT] = -spin.y * pair->lens.focal,
	                              [UP] = spin.x * pair->lens.focal,
	                              [ROLL] = spin.z * sqrt(pair->lens.corner)}};
}

/* Fills in the fit from its moves, by every other pixel of every other row. */
static void
compare(struct fit *fit, const struct pairing *pair, const struct level *level)
{
	const struct guess guess = guess_of(pair, fit);
	const struct mat3 turn = lens_turn(QUAT_IDENTITY, guess.turn);
	const struct plane *own = &level->details[0], *other = &level->details[1];
	const double pixel = 1 / level->scale;
	double count = 0, all = 1e-9, aa = 1e-9, ab = 0, bb = 1e-9;

	for (int y = 1; y < own->height - 1; y += 2)
		for (int x = 1 + y / 2 % 2; x < own->width - 1; x += 2, all++) {
			const struct spot to = lens_carry(
				&guess.lens, turn,
				(struct spot){(x + 0.5) * pixel - pair->from->width / 2,
			                      (y + 0.5) * pixel - pair->from->height / 2});

			if (photo_margin(pair->to, to) < MARGIN * pixel)
				continue;
			const struct tap tap = plane_tap(
				other, (float)((to.x + pair->to->width / 2) * level->scale),
				(float)((to.y + pair->to->height / 2) * level->scale));
			const double a = plane_row(own, y)[x], b = plane_read(other, tap);

			count++;
			aa += a * a;
			ab += a * b;
			bb += b * b;
		}
	fit->overlap = count / all;
	fit->likeness = fit->overlap < LEAST_OVERLAP
	                        ? 0
	                        : ab / sqrt((aa + HUSH * count) * (bb + HUSH * count));
	fit->energy = fmax(aa, bb) / fmax(count, 1e-9);
}

/* Fisher's measure of how far a correlation is from chance. */
static double
evidence(const struct fit *fit)
{
	return atanh(clamp(fit->likeness, 0, 0.97)) * sqrt(fit->overlap);
}

/* Every step up or down and every roll. People turn along one side of the picture, not aslant. */
static void
search_column(const void *context, int column)
{
	const struct search *search = context;
	const struct photo *from = search->pair->from;
	const double pixel = 1 / search->levels[0].scale;
	const double right = (column - (COLUMNS - 1) / 2.0) * pixel;
	const int rows =
		(int)((fabs(right) < 0.15 * from->width ? 0.8 : 0.25) * from->height / pixel);

	for (int row = -rows; row <= rows && fabs(right) < from->width; row++)
		for (int roll = -ROLLS; roll <= ROLLS; roll++) {
			struct fit fit = {
				.moves = {right, row * pixel,
			                  search->roll + roll * ROLL_STEP *
			                                         sqrt(search->pair->lens.corner)}};

			compare(&fit, search->pair, &search->levels[0]);
			if (evidence(&fit) > evidence(&search->columns[column]))
				search->columns[column] = fit;
		}
}

/* One round of a compass search. False if no move helps. */
static bool
nudge(struct fit *fit, const struct search *search, const struct level *level, double step)
{
	const double before = fit->likeness;

	for (int i = 0; i < 2 * (search->zooms ? MOVES : ZOOM); i++) {
		struct fit next = *fit;

		next.moves[i / 2] += i % 2 ? step : -step;
		compare(&next, search->pair, level);
		if (next.likeness > fit->likeness)
			*fit = next;
	}
	return fit->likeness > before;
}

static void
refine(struct fit *fit, const struct search *search)
{
	enum { MOST_ROUNDS = 8 };

	for (int i = 0; i < LEVELS; i++) {
		const struct level *level = &search->levels[i];

		compare(fit, search->pair, level);
		for (int halvings = 0; halvings < (i + 1 < LEVELS ? 2 : 4); halvings++)
			for (int round = 0;
			     round < MOST_ROUNDS &&
			     nudge(fit, search, level, 1 / level->scale / (1 << halvings));
			     round++)
				continue;
	}
}

/* Detail alone would match the two edges of a blank wall. The tones must agree too, but for a gain.
 */
static bool
tones_agree(const struct pairing *pair, const struct fit *fit)
{
	enum { STEPS = 24 };
	const struct guess guess = guess_of(pair, fit);
	const struct mat3 turn = lens_turn(QUAT_IDENTITY, guess.turn);
	float ratios[STEPS * STEPS], sum = 0;
	int count = 0, agreeing = 0;

	for (int row = 0; row < STEPS; row++)
		for (int column = 0; column < STEPS; column++) {
			const struct spot from =
				photo_grid_spot(pair->from, column, row, STEPS, STEPS);
			const struct spot to = lens_carry(&guess.lens, turn, from);

			if (photo_margin(pair->to, to) > 0)
				sum += ratios[count++] =
					logf((fabsf(photo_color(pair->from, from)[1]) + DARK) /
				             (fabsf(photo_color(pair->to, to)[1]) + DARK));
		}
	for (int i = 0; i < count; i++)
		agreeing += fabsf(ratios[i] - sum / (float)count) < TONE_TOLERANCE;
	return agreeing > 0.6 * count;
}

/* Takes the best of the columns, and those beside it, out of the search. */
static struct fit
take_peak(const struct search *search)
{
	enum { BESIDE = 3 };
	int best = BESIDE;

	for (int i = BESIDE; i < COLUMNS - BESIDE; i++)
		if (evidence(&search->columns[i]) > evidence(&search->columns[best]))
			best = i;
	const struct fit peak = search->columns[best];

	for (int i = best - BESIDE; i <= best + BESIDE; i++)
		search->columns[i].likeness = 0;
	return peak;
}

static double
steps_apart(const struct search *search, const struct fit *a, const struct fit *b)
{
	return hypot(a->moves[RIGHT] - b->moves[RIGHT], a->moves[UP] - b->moves[UP]) *
	       search->levels[0].scale;
}

/* False unless one fit stands out. A bare horizon fits at any step along it. */
static bool
find_best(struct fit *best, const struct search *search)
{
	struct fit peaks[PEAKS];

	each_row(search->pair->threads, COLUMNS, search_column, search);
	for (int i = 0; i < PEAKS; i++) {
		peaks[i] = take_peak(search);
		refine(&peaks[i], search);
		if (!tones_agree(search->pair, &peaks[i]))
			peaks[i].likeness = 0;
		if (i == 0 || evidence(&peaks[i]) > evidence(best))
			*best = peaks[i];
	}
	for (int i = 0; i < PEAKS; i++)
		if (steps_apart(search, &peaks[i], best) > 2 &&
		    evidence(&peaks[i]) * LEAST_LEAD > evidence(best))
			return false;
	return best->likeness > LEAST_LIKENESS;
}

/* False if the pictures speak against a step like the last. */
static bool
assume(struct fit *fit, const struct search *search, struct quat usual)
{
	*fit = fit_of(search->pair, usual);
	compare(fit, search->pair, &search->levels[LEVELS - 1]);
	if (fit->energy < BLANK)
		return fit->overlap > LEAST_OVERLAP && tones_agree(search->pair, fit);
	refine(fit, search);
	return fit->likeness > LEAST_LIKENESS && tones_agree(search->pair, fit);
}

static bool
make_ties(struct link *link, const struct pairing *pair, struct error *err)
{
	enum { ACROSS = 12, DOWN = 4 };
	const struct mat3 turn = lens_turn(QUAT_IDENTITY, link->turn);

	link->ties.count = 0;
	for (int row = 0; row < DOWN; row++)
		for (int column = 0; column < ACROSS; column++) {
			const struct spot from =
				photo_grid_spot(pair->from, column, row, ACROSS, DOWN);
			const struct tie tie = {from, lens_carry(&pair->lens, turn, from),
			                        link->basis == LINK_SHADING ? 0.05 : 1e-5};

			if (photo_margin(pair->to, tie.to) > 0 && !list_push(&link->ties, tie, err))
				return false;
		}
	return true;
}

bool
link_find_by_shading(struct link *link, struct pairing *pair, const struct quat *usual,
                     struct error *err)
{
	struct fit columns[COLUMNS] = {0}, fit = {0};
	struct search search = {.pair = pair,
	                        .roll = usual ? fit_of(pair, *usual).moves[ROLL] : 0,
	                        .zooms = !usual && pair->belief.focal_firmness < 1,
	                        .columns = columns};

	link->ties.count = 0;
	if (make_levels(&search, 0, err) && make_levels(&search, 1, err)) {
		link->basis = find_best(&fit, &search) ? LINK_SHADING : LINK_ASSUMED;
		if (link->basis == LINK_SHADING || (usual && assume(&fit, &search, *usual))) {
			const struct guess guess = guess_of(pair, &fit);

			link->turn = guess.turn;
			pair->lens = guess.lens;
			make_ties(link, pair, err);
		}
	}
	free_levels(&search);
	return !error_failed(err);
}

bool
link_follow_by_shading(struct link *link, const struct pairing *pair, struct error *err)
{
	struct search search = {.pair = pair};
	struct fit fit = fit_of(pair, link->turn);

	if (make_levels(&search, 0, err) && make_levels(&search, 1, err)) {
		refine(&fit, &search);
		link->turn = guess_of(pair, &fit).turn;
		make_ties(link, pair, err);
	}
	free_levels(&search);
	return !error_failed(err);
}
