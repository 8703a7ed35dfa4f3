#include "color/bands.h"

static double
rise(double wavelength, double middle, double width)
{
	return 1 / (1 + exp((middle - wavelength) / width));
}

/*
 * The idea is Mallett and Yuksel's (2019). Two soft edges cut the spectrum in three, and each end
 * lends the other a little. Those are six numbers, found by solving the six equations which say
 * that red and blue have the colours of the Rec. 709 primaries under D65. Green is what is left.
 */
struct vec3
bands_basis(double wavelength)
{
	const double red_in_blue = 0.0197506, blue_in_red = 0.0267150;
	const double low = 1 - rise(wavelength, 491.0601, 9.68273);
	const double high = (1 - low) * rise(wavelength, 590.1169, 5.85048);

	return vec3(high * (1 - blue_in_red) + low * red_in_blue, fmax(1 - low - high, 0),
	            low * (1 - red_in_blue) + high * blue_in_red);
}

/* How much of a light the eye sees in one bin. */
static double
strength(const struct viewing *light, int bin)
{
	return fmax(light->weights[bin].x + light->weights[bin].y + light->weights[bin].z, 0);
}

static double
band_strength(const struct bands *bands, const struct viewing *light, int band)
{
	double sum = 0;

	for (int bin = bands->edges[band]; bin < bands->edges[band + 1]; bin++)
		sum += strength(light, bin);
	return sum;
}

/* Bands are narrow where daylight adds most to RGB, by the square root so that none grows wide. */
static void
place_edges(struct bands *bands, const struct viewing *daylight)
{
	double density[SPECTRUM_BINS], total = 0, sum = 0;
	int band = 1;

	for (int bin = 0; bin < SPECTRUM_BINS; bin++) {
		density[bin] =
			sqrt(vec3_length(mat3_apply(bands->xyz_to_rgb, daylight->weights[bin])));
		total += density[bin];
	}
	for (int bin = 0; bin < SPECTRUM_BINS && band < bands->count; bin++) {
		if (sum + density[bin] / 2 >= total * band / bands->count)
			bands->edges[band++] = bin;
		sum += density[bin];
	}
	bands->edges[bands->count] = SPECTRUM_BINS;
}

static void
measure_band(struct bands *bands, const struct viewing *daylight, int band)
{
	struct vec3 basis = {0}, xyz = {0};

	for (int bin = bands->edges[band]; bin < bands->edges[band + 1]; bin++) {
		basis = vec3_step(basis, bands_basis(CIE_FIRST + bin), strength(daylight, bin));
		xyz = vec3_add(xyz, daylight->weights[bin]);
	}
	bands->white[band] = band_strength(bands, daylight, band);
	bands->from_rgb[band] = vec3_scale(basis, 1 / bands->white[band]);
	bands->to_rgb[band] = mat3_apply(bands->xyz_to_rgb, xyz);
}

/* Averaging within bands pales the primaries a little, which this takes back. */
static void
close_round_trip(struct bands *bands)
{
	struct vec3 red = {0}, green = {0}, blue = {0};

	for (int band = 0; band < bands->count; band++) {
		red = vec3_step(red, bands->to_rgb[band], bands->from_rgb[band].x);
		green = vec3_step(green, bands->to_rgb[band], bands->from_rgb[band].y);
		blue = vec3_step(blue, bands->to_rgb[band], bands->from_rgb[band].z);
	}
	const struct mat3 remedy = mat3_inverse(mat3_from_columns(red, green, blue));
	for (int band = 0; band < bands->count; band++)
		bands->to_rgb[band] = mat3_apply(remedy, bands->to_rgb[band]);
}

void
bands_divide(struct bands *bands, int count)
{
	struct viewing daylight;

	viewing_of_name(&daylight, OBSERVER_2, "d65");
	*bands = (struct bands){.count = count, .xyz_to_rgb = viewing_to_rgb(&daylight)};
	place_edges(bands, &daylight);
	for (int band = 0; band < count; band++)
		measure_band(bands, &daylight, band);
	close_round_trip(bands);
}

/*
 * A plain mean loses where in its band the energy lies, which spoils the colours of spiky spectra.
 * So the means are moved, as little as will do, until some colours come out right.
 */
struct fit {
	double means[BANDS_MOST];
	double stiffness[BANDS_MOST]; /* the cost of moving one, beside the square of a miss */
	double top;

	size_t color_count;
	struct vec3 gains[BANDS_MOST_LIGHTS][BANDS_MOST]; /* what each band adds to each colour */
	struct vec3 misses[BANDS_MOST_LIGHTS];            /* at first, the colours themselves */
};

static const double stiffness = 0.003;

static void
move_band(struct fit *fit, int band, double step, double *values)
{
	values[band] += step;
	for (size_t i = 0; i < fit->color_count; i++)
		fit->misses[i] = vec3_step(fit->misses[i], fit->gains[i][band], -step);
}

/* Bounded least squares, by coordinate descent. */
static void
solve(struct fit *fit, int count, double *values)
{
	enum { SWEEPS = 200 };

	for (int band = 0; band < count; band++) {
		values[band] = 0;
		move_band(fit, band, clamp(fit->means[band], 0, fit->top), values);
	}
	for (int turn = 0; turn < SWEEPS * count; turn++) {
		const int band = turn % count;
		double slope = fit->stiffness[band] * (fit->means[band] - values[band]);
		double curvature = fit->stiffness[band];

		for (size_t i = 0; i < fit->color_count; i++) {
			slope += vec3_dot(fit->gains[i][band], fit->misses[i]);
			curvature += vec3_dot(fit->gains[i][band], fit->gains[i][band]);
		}
		move_band(fit, band,
		          clamp(slope / curvature, -values[band], fit->top - values[band]), values);
	}
}

static struct vec3
color_of(const struct bands *bands, const double *values)
{
	struct vec3 sum = {0};

	for (int band = 0; band < bands->count; band++)
		sum = vec3_step(sum, bands->to_rgb[band], values[band]);
	return sum;
}

void
bands_fit_light(const struct bands *bands, struct band_light *light)
{
	struct fit fit = {.top = INFINITY, .color_count = 1};

	fit.misses[0] = mat3_apply(bands->xyz_to_rgb, viewing_total(&light->viewing));
	for (int band = 0; band < bands->count; band++) {
		fit.means[band] = band_strength(bands, &light->viewing, band) / bands->white[band];
		fit.stiffness[band] = stiffness * bands->white[band] / (fit.means[band] + 0.01);
		fit.gains[0][band] = bands->to_rgb[band];
	}
	solve(&fit, bands->count, light->values);
}

/* The means are as the lights see them, with a trace of white for a band that they leave dark. */
static void
average_surface(struct fit *fit, const struct bands *bands, const struct binned *surface,
                const struct band_light *lights)
{
	for (int band = 0; band < bands->count; band++) {
		const int first = bands->edges[band], end = bands->edges[band + 1];
		double sum = 0, total = 0;

		for (int bin = first; bin < end; bin++) {
			double weight = 0.001 * bands->white[band] / (end - first);

			for (size_t i = 0; i < fit->color_count; i++)
				weight += strength(&lights[i].viewing, bin);
			sum += weight * surface->means[bin];
			total += weight;
		}
		fit->means[band] = sum / total;
		fit->stiffness[band] = stiffness * total;
	}
}

void
bands_fit_surface(const struct bands *bands, const struct binned *surface, double top,
                  const struct band_light *lights, size_t light_count, double *values)
{
	struct fit fit = {.top = top, .color_count = light_count};

	average_surface(&fit, bands, surface, lights);
	for (size_t i = 0; i < light_count; i++) {
		const struct viewing *viewing = &lights[i].viewing;
		const struct vec3 xyz = viewing_binned_xyz(viewing, surface);

		/* The light keeps its own miss, or else a grey would take a tint to mend it. */
		const struct vec3 beyond_grey = vec3_step(xyz, viewing_total(viewing), -xyz.y);
		fit.misses[i] = vec3_step(mat3_apply(bands->xyz_to_rgb, beyond_grey),
		                          color_of(bands, lights[i].values), xyz.y);
		for (int band = 0; band < bands->count; band++)
			fit.gains[i][band] =
				vec3_scale(bands->to_rgb[band], lights[i].values[band]);
	}
	solve(&fit, bands->count, values);
}
