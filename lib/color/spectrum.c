#include "color/spectrum.h"

#include "base/memory.h"
#include "base/number.h"
#include "base/words.h"

const char *const observer_names[] = {"2", "10", NULL};

double
spectrum_at(const struct spectrum *spectrum, double wavelength)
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

double
spectrum_black_body(double kelvin, double wavelength)
{
	const double second_constant = 1.4388e7; /* nm K */

	return pow(560 / wavelength, 5) * expm1(second_constant / (560 * kelvin)) /
	       expm1(second_constant / (wavelength * kelvin));
}

static struct vec3
total_of(const struct viewing *viewing)
{
	struct vec3 sum = {0};

	for (size_t i = 0; i < COUNT_OF(viewing->weights); i++)
		sum = vec3_add(sum, viewing->weights[i]);
	return sum;
}

static bool
normalise(struct viewing *viewing)
{
	const struct vec3 white = total_of(viewing);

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
		                   is_tabled ? 1 : spectrum_black_body(kelvin, wavelength));
	return normalise(viewing);
}

/* Over one nanometre, so that a narrow line between two whole ones is not lost. */
static double
mean_around(const struct spectrum *spectrum, int wavelength)
{
	enum { PARTS = 20 };
	double sum = 0;

	for (int i = 0; i < PARTS; i++)
		sum += spectrum_at(spectrum, wavelength + (i + 0.5) / PARTS - 0.5);
	return sum / PARTS;
}

bool
viewing_of_light(struct viewing *viewing, enum observer observer, const struct spectrum *light)
{
	for (int wavelength = CIE_FIRST; wavelength <= CIE_LAST; wavelength++)
		viewing->weights[wavelength - CIE_FIRST] = vec3_scale(
			interpolate(observer, NULL, wavelength), mean_around(light, wavelength));
	return normalise(viewing);
}

struct vec3
viewing_xyz(const struct viewing *viewing, const struct spectrum *reflectance)
{
	struct vec3 sum = {0};

	for (int wavelength = CIE_FIRST; wavelength <= CIE_LAST; wavelength++)
		sum = vec3_step(sum, viewing->weights[wavelength - CIE_FIRST],
		                mean_around(reflectance, wavelength));
	return sum;
}

struct chromaticity
viewing_white(const struct viewing *viewing)
{
	return chromaticity_of(total_of(viewing));
}
