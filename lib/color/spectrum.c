#include "color/spectrum.h"

#include "base/memory.h"
#include "base/number.h"
#include "base/words.h"

const char *const observer_names[] = {"2", "10", NULL};

static double
value_at(const struct spectrum *spectrum, double wavelength)
{
	const double *at = spectrum->wavelengths, *values = spectrum->values;
	const size_t stride = spectrum->stride;
	size_t low = 0, high = spectrum->count - 1;

	while (high - low > 1) {
		const size_t middle = (low + high) / 2;

		*(at[middle * stride] <= wavelength ? &low : &high) = middle;
	}
	const double span = at[high * stride] - at[low * stride];
	const double share = span > 0 ? clamp((wavelength - at[low * stride]) / span, 0, 1) : 0;
	return values[low * stride] + share * (values[high * stride] - values[low * stride]);
}

/*
 * A Catmull-Rom curve through the matching functions times `power`, which may be NULL. It has the
 * same sum as the table, so that the illuminants come out at their published whites.
 */
static struct vec3
interpolate(enum observer observer, const double *power, double wavelength)
{
	const double place = (wavelength - CIE_FIRST) / CIE_STEP, t = place - floor(place),
		     s = 1 - t;
	const double shares[] = {-t * s * s / 2, 1 + t * t * (1.5 * t - 2.5),
	                         1 + s * s * (1.5 * s - 2.5), -s * t * t / 2};
	struct vec3 sum = {0};

	for (int i = 0; i < 4 && place >= 0 && place <= CIE_COUNT - 1; i++) {
		const int knot = (int)clamp(floor(place) + i - 1, 0, CIE_COUNT - 1);
		const struct vec3 matching = {cie_observers[observer][0][knot],
		                              cie_observers[observer][1][knot],
		                              cie_observers[observer][2][knot]};

		sum = vec3_step(sum, matching, shares[i] * (power ? power[knot] : 1));
	}
	return sum;
}

struct vec3
spectrum_matching(enum observer observer, double wavelength)
{
	const struct vec3 xyz = interpolate(observer, NULL, wavelength);

	return vec3(fmax(xyz.x, 0), fmax(xyz.y, 0), fmax(xyz.z, 0));
}

/* Planck's law, scaled to 1 at 560 nm. */
static double
black_body(double kelvin, double wavelength)
{
	const double second_constant = 1.4388e7; /* nm K */

	return pow(560 / wavelength, 5) * expm1(second_constant / (560 * kelvin)) /
	       expm1(second_constant / (wavelength * kelvin));
}

struct vec3
viewing_total(const struct viewing *viewing)
{
	struct vec3 sum = {0};

	for (size_t i = 0; i < COUNT_OF(viewing->weights); i++)
		sum = vec3_add(sum, viewing->weights[i]);
	return sum;
}

static bool
normalise(struct viewing *viewing)
{
	const struct vec3 white = viewing_total(viewing);

	for (size_t i = 0; i < COUNT_OF(viewing->weights) && white.y > 0; i++)
		viewing->weights[i] = vec3_scale(viewing->weights[i], 1 / white.y);
	return white.y > 0 && isfinite(vec3_length(white));
}

/* Illuminant A is a black body at 2848 K under the older constant 1.435e7. */
static bool
parse_temperature(const char *text, double *kelvin)
{
	const char *rest = number_scan(text, kelvin);

	if (words_equal(text, "a"))
		*kelvin = 2848 * 1.4388 / 1.435;
	else if (!rest || (*rest && !words_equal(rest, "k")))
		return false;
	return *kelvin >= 500 && *kelvin <= 1e6;
}

bool
viewing_of_name(struct viewing *viewing, enum observer observer, const char *illuminant)
{
	const int place = words_find(cie_illuminant_names, illuminant);
	const bool is_tabled = place >= 0 || words_equal(illuminant, "e");
	double kelvin = 0;

	if (!is_tabled && !parse_temperature(illuminant, &kelvin))
		return false;
	for (int wavelength = CIE_FIRST; wavelength <= CIE_LAST; wavelength++)
		viewing->weights[wavelength - CIE_FIRST] =
			vec3_scale(interpolate(observer, place >= 0 ? cie_illuminants[place] : NULL,
		                               wavelength),
		                   is_tabled ? 1 : black_body(kelvin, wavelength));
	return normalise(viewing);
}

enum { BIN_PARTS = 20 };

static double
wavelength_in(int bin, int part)
{
	return CIE_FIRST + bin + (part + 0.5) / BIN_PARTS - 0.5;
}

static struct binned
binned_of(const struct spectrum *spectrum)
{
	struct binned binned;

	for (int bin = 0; bin < SPECTRUM_BINS; bin++) {
		double sum = 0;

		for (int part = 0; part < BIN_PARTS; part++)
			sum += value_at(spectrum, wavelength_in(bin, part));
		binned.means[bin] = sum / BIN_PARTS;
	}
	return binned;
}

void
spectrum_bin_floats(struct binned *binned, const float *wavelengths, const float *values,
                    size_t count)
{
	const bool falls = wavelengths[0] > wavelengths[count - 1];
	double ends[2] = {-1e30, -1e30}, levels[2] = {0, values[falls ? count - 1 : 0]};
	const struct spectrum piece = {ends, levels, 2, 1};
	size_t next = 0;

	for (int bin = 0; bin < SPECTRUM_BINS; bin++) {
		double sum = 0;

		for (int part = 0; part < BIN_PARTS; part++) {
			for (; next < count && ends[1] < wavelength_in(bin, part); next++) {
				const size_t sample = falls ? count - 1 - next : next;

				ends[0] = ends[1];
				levels[0] = levels[1];
				ends[1] = wavelengths[sample];
				levels[1] = values[sample];
			}
			sum += value_at(&piece, wavelength_in(bin, part));
		}
		binned->means[bin] = sum / BIN_PARTS;
	}
}

bool
viewing_of_binned(struct viewing *viewing, enum observer observer, const struct binned *light)
{
	for (int bin = 0; bin < SPECTRUM_BINS; bin++)
		viewing->weights[bin] =
			vec3_scale(interpolate(observer, NULL, CIE_FIRST + bin), light->means[bin]);
	return normalise(viewing);
}

bool
viewing_of_light(struct viewing *viewing, enum observer observer, const struct spectrum *light)
{
	const struct binned binned = binned_of(light);

	return viewing_of_binned(viewing, observer, &binned);
}

struct vec3
viewing_binned_xyz(const struct viewing *viewing, const struct binned *reflectance)
{
	struct vec3 sum = {0};

	for (int bin = 0; bin < SPECTRUM_BINS; bin++)
		sum = vec3_step(sum, viewing->weights[bin], reflectance->means[bin]);
	return sum;
}

struct vec3
viewing_xyz(const struct viewing *viewing, const struct spectrum *reflectance)
{
	const struct binned binned = binned_of(reflectance);

	return viewing_binned_xyz(viewing, &binned);
}

struct chromaticity
viewing_white(const struct viewing *viewing)
{
	return chromaticity_of(viewing_total(viewing));
}

struct mat3
viewing_to_rgb(const struct viewing *viewing)
{
	const struct color_space to = space_named("linear");
	struct color_space from = space_named("xyz");

	from.white = viewing_white(viewing);
	from.adapts = true;
	return space_matrix(&from, &to);
}
