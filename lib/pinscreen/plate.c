#include "pinscreen/plate.h"

#include "color/srgb.h"
#include "math/noise.h"
#include "math/vec3.h"

enum { MOST_PARTS = 256, SAMPLES = 16 };

#define NEARLY_BLACK 0.1

static double
unevenness_of(double grain, double chance)
{
	return grain * (2 * chance - 1);
}

static bool
make_uneven(struct plate *plate, const struct lattice *lattice, double grain, uint64_t seed,
            struct error *err)
{
	if (!planes_resize(&plate->unevenness, 1, lattice->columns, lattice->rows, err) ||
	    !planes_resize(&plate->out, 1, lattice->columns, lattice->rows, err))
		return false;
	for (int row = 0; row < lattice->rows; row++)
		for (int column = 0; column < lattice->columns; column++)
			plane_row(&plate->unevenness, row)[column] = (float)unevenness_of(
				grain, noise_random(seed, (double)row * lattice->columns + column));
	return true;
}

/* The window stays on the screen, and takes in the cells that the resampling reaches. */
static bool
frame_axis(struct plate *plate, const struct pin_params *params, int axis, int cells, int *parts,
           struct error *err)
{
	const int pixels = axis ? params->height : params->width;
	const double span = cells / params->zoom,
		     start = clamp(params->centre[axis] * cells - span / 2, 0, cells - span);
	const double margin = 2 * span / pixels + 0.05;

	*parts = (int)clamp(round(pixels / span), 1, MOST_PARTS);
	plate->first[axis] = (int)fmax(start - margin, 0);
	plate->count[axis] = (int)fmin(ceil(start + span + margin), cells) - plate->first[axis];
	return resampling_prepare(axis ? &plate->resizer.down : plate->resizer.across,
	                          RESAMPLE_GAUSS, pixels, plate->count[axis] * *parts,
	                          (start - plate->first[axis]) * *parts, span * *parts / pixels,
	                          err);
}

static double
mean_light(const struct stencil *stencil, double depth, double grain)
{
	double sum = 0;

	for (int i = 0; i < SAMPLES; i++)
		sum += stencil_light(
			stencil,
			fmin(PLATE_UNEVEN(1 - depth, unevenness_of(grain, (i + 0.5) / SAMPLES)),
		             1));
	return sum / SAMPLES;
}

/* Where the screen cannot be black, the shadows ease into the darkest grey that it has. */
static double
within_reach(double grey, double darkest)
{
	const double toe = 2 * darkest;

	return toe > 1      ? darkest + (1 - darkest) * grey
	       : grey < toe ? darkest + grey * grey / (2 * toe)
	                    : grey;
}

static bool
invert_tones(struct plate *plate, const struct lattice *lattice, const struct pin_params *params,
             double grain, struct error *err)
{
	enum { STEPS = 128 };
	double greys[STEPS + 1];

	if (!stencil_cut(&plate->stencil, lattice, params, 4, 4, err))
		return false;
	for (int i = 0; i <= STEPS; i++)
		greys[i] = srgb_encode(mean_light(&plate->stencil, (double)i / STEPS, grain));
	const double darkest = srgb_encode(mean_light(&plate->stencil, params->rest, grain));

	if (darkest > NEARLY_BLACK)
		error_warn(err, NOWHERE,
		           "this screen is never darker than a grey of %.2f, so --tones compresses "
		           "the shadows",
		           darkest);
	for (int tone = 0, i = 0; tone <= PLATE_TONES; tone++) {
		const double grey = within_reach((double)tone / PLATE_TONES, darkest);

		while (i + 1 < STEPS && greys[i + 1] < grey)
			i++;
		plate->depths[tone] =
			((float)i +
		         clampf((float)((grey - greys[i]) / (greys[i + 1] - greys[i])), 0, 1)) /
			STEPS;
	}
	return true;
}

bool
plate_prepare(struct plate *plate, const struct lattice *lattice, const struct pin_params *params,
              double grain, struct error *err)
{
	int across, down;

	plate->threads = params->threads;
	plate->resizer.period = 1;
	if (params->keeps_tones && !invert_tones(plate, lattice, params, grain, err))
		return false;
	if (params->writes_heights || params->writes_scene)
		return true;
	return make_uneven(plate, lattice, grain, params->seed, err) &&
	       frame_axis(plate, params, 0, lattice->columns, &across, err) &&
	       frame_axis(plate, params, 1, lattice->rows, &down, err) &&
	       stencil_cut(&plate->stencil, lattice, params, across, down, err);
}

void
plate_free(struct plate *plate)
{
	stencil_free(&plate->stencil);
	planes_free(&plate->unevenness, 1);
	planes_free(&plate->out, 1);
	planes_free(&plate->parts, 1);
	planes_free(&plate->light, 1);
	resizer_free(&plate->resizer);
}
