#include "network/fill.h"

#include "base/limits.h"
#include "math/noise.h"
#include "network/mould.h"

/* How much further apart loose grains are than their size, and how far each is out of place. */
#define LOOSENESS 1.18
#define DISORDER 0.2

/* The same for all others, since a perfect lattice would bear loads by its symmetry alone. */
#define FLAW 0.005

enum { MOST_CELLS = 1 << 26, SAMPLES = 101, SHELL = 12 };

/* Every other cell of this, as on a chessboard, holds a point of a close packing. */
struct lattice {
	size_t counts[3];
	struct vec3 first, step;
};

static double
pitch_of(const struct filling *filling)
{
	return filling->spacing * (filling->is_loose ? LOOSENESS : 1);
}

static bool
choose_spacing(struct filling *filling, double volume, struct error *err)
{
	if (!(volume > 1e-30))
		return error_set(err, "what it is to fill has no volume");
	if (filling->spacing == 0)
		filling->spacing = cbrt(M_SQRT2 * volume / (double)filling->count) /
		                   (filling->is_loose ? LOOSENESS : 1);
	return M_SQRT2 * volume / pow(pitch_of(filling), 3) < LIMIT_MATTER_POINTS + 0.5 ||
	       error_set(err, "it would have over %d points; give a wider spacing",
	                 LIMIT_MATTER_POINTS);
}

/* Spreads cells evenly over a box, from a margin inside each of its faces. */
static bool
lay_lattice(struct lattice *lattice, struct bounds box, double pitch, double margin,
            struct error *err)
{
	const struct vec3 size = bounds_size(box);
	double steps[3], cells = 1;

	for (int axis = 0; axis < 3; axis++) {
		const double span = fmax(vec3_dot(size, vec3_axis(axis)) - 2 * margin, 0);
		const double gaps = round(span * M_SQRT2 / pitch);

		if ((cells *= gaps + 1) > MOST_CELLS)
			return error_set(err, "what it is to fill is too thin for its extent");
		lattice->counts[axis] = (size_t)gaps + 1;
		steps[axis] = gaps > 4 ? span / gaps : pitch / M_SQRT2;
	}
	lattice->step = vec3_load(steps);
	lattice->first = vec3_step(bounds_centre(box),
	                           vec3(steps[0] * (double)(lattice->counts[0] - 1),
	                                steps[1] * (double)(lattice->counts[1] - 1),
	                                steps[2] * (double)(lattice->counts[2] - 1)),
	                           -0.5);
	return true;
}

static struct vec3
cell_place(const struct lattice *lattice, size_t x, size_t y, size_t z)
{
	const struct vec3 step = lattice->step;

	return vec3_add(lattice->first,
	                vec3(step.x * (double)x, step.y * (double)y, step.z * (double)z));
}

/* With no mould, every cell is inside. */
static bool
add_points(mote_list *motes, const struct lattice *lattice, const struct mould *mould,
           struct error *err)
{
	for (size_t y = 0; y < lattice->counts[1]; y++)
		for (size_t z = 0; z < lattice->counts[2]; z++)
			for (size_t x = (y + z) % 2; x < lattice->counts[0]; x += 2) {
				const struct mote mote = {.place = cell_place(lattice, x, y, z)};

				if (mould && !mould_holds(mould, mote.place))
					continue;
				if (motes->count == LIMIT_MATTER_POINTS)
					return error_set(err, "it would have over %d points",
					                 LIMIT_MATTER_POINTS);
				if (!list_push(motes, mote, err))
					return false;
			}
	return motes->count > 0 ||
	       error_set(err, "no point fits in what it is to fill, which may be open or thin");
}

static void
shake(mote_list *motes, const struct filling *filling)
{
	for (size_t i = 0; i < motes->count; i++) {
		const uint64_t seed = noise_seed(filling->seed, i);
		const struct vec3 way =
			vec3(noise_random(seed, 0) - 0.5, noise_random(seed, 1) - 0.5,
		             noise_random(seed, 2) - 0.5);

		motes->items[i].place =
			vec3_step(motes->items[i].place, way,
		                  2 * (filling->is_loose ? DISORDER : FLAW) * filling->spacing);
	}
}

bool
fill_box(mote_list *motes, const struct affine *map, struct filling *filling, double *share,
         struct error *err)
{
	const struct vec3 size =
		vec3(vec3_length(map->x), vec3_length(map->y), vec3_length(map->z));
	const double volume = fabs(affine_determinant(map));
	struct lattice lattice;

	if (!choose_spacing(filling, volume, err) ||
	    !lay_lattice(&lattice, bounds_around(vec3(0, 0, 0), vec3_scale(size, 0.5)),
	                 pitch_of(filling), filling->spacing * (0.5 + DISORDER * filling->is_loose),
	                 err) ||
	    !add_points(motes, &lattice, NULL, err))
		return false;
	shake(motes, filling);
	for (size_t i = 0; i < motes->count; i++) {
		const struct vec3 place = motes->items[i].place;

		motes->items[i].place = affine_point(
			map, vec3(place.x / size.x, place.y / size.y, place.z / size.z));
	}
	*share = volume / (double)motes->count;
	return true;
}

static bool
fill_mould(mote_list *motes, struct mould *mould, struct filling *filling, struct error *err)
{
	struct lattice lattice;

	if (!choose_spacing(filling, mould->volume, err))
		return false;
	mould->spacing = pitch_of(filling);
	if (!lay_lattice(&lattice, mould->box, pitch_of(filling), filling->spacing / 2, err) ||
	    !add_points(motes, &lattice, mould, err))
		return false;
	if (!mould_press(mould, motes, err))
		return false;
	shake(motes, filling);
	return true;
}

bool
fill_mesh(mote_list *motes, const struct mesh *mesh, const struct affine *map,
          struct filling *filling, double *share, struct error *err)
{
	struct mould mould = {0};
	const bool ok =
		mould_make(&mould, mesh, map, err) && fill_mould(motes, &mould, filling, err);

	if (ok)
		*share = mould.volume / (double)motes->count;
	mould_free(&mould);
	return ok;
}

/* Puts a number among the least so far, which are in order. */
static void
keep_least(double *least, size_t count, double number)
{
	size_t i = count;

	for (; i > 0 && least[i - 1] > number; i--)
		if (i < count)
			least[i] = least[i - 1];
	if (i < count)
		least[i] = number;
}

static double
mean_of_nearest(const mote_list *motes, size_t point, size_t count)
{
	double least[SHELL], sum = 0;

	for (size_t i = 0; i < count; i++)
		least[i] = INFINITY;
	for (size_t i = 0; i < motes->count; i++)
		if (i != point)
			keep_least(least, count,
			           vec3_distance(motes->items[i].place, motes->items[point].place));
	for (size_t i = 0; i < count; i++)
		sum += least[i];
	return sum / (double)count;
}

/* Points at the surface seem further apart, so it goes by the lowest quarter of a sample. */
double
fill_spacing(const mote_list *motes, bool is_loose)
{
	const size_t samples = motes->count < SAMPLES ? motes->count : SAMPLES;
	const size_t shell = is_loose || motes->count <= 2 * (size_t)SHELL ? 1 : SHELL;
	double least[SAMPLES / 4 + 1];

	if (motes->count < 2)
		return 0;
	for (size_t i = 0; i < COUNT_OF(least); i++)
		least[i] = INFINITY;
	for (size_t i = 0; i < samples; i++)
		keep_least(least, COUNT_OF(least),
		           mean_of_nearest(motes, i * motes->count / samples, shell));
	return least[samples / 4];
}
