#include "paint/palette.h"

#include "paint/swatches.h"

_Static_assert((int)PALETTE_MOST_WAVELENGTHS <= (int)BANDS_MOST, "every wavelength needs a band");

static struct palette
rgb_palette(const struct swatches *swatches)
{
	const struct mat3 same = mat3_diagonal(vec3(1, 1, 1));

	return (struct palette){.strategy = STRATEGY_RGB,
	                        .from_rgb = same,
	                        .to_rgb = same,
	                        .bands = {{580, 650}, {500, 580}, {430, 500}},
	                        .swatches = swatches};
}

/* The channels are X, Y and Z over those of white (Borges 1991). */
static struct palette
xyz_palette(const struct swatches *swatches)
{
	const struct mat3 to_rgb =
		mat3_mul(swatches->xyz_to_rgb, mat3_diagonal(viewing_total(&swatches->daylight)));

	return (struct palette){.strategy = STRATEGY_XYZ,
	                        .from_rgb = mat3_inverse(to_rgb),
	                        .to_rgb = to_rgb,
	                        .bands = {{560, 640}, {510, 600}, {420, 480}},
	                        .swatches = swatches};
}

/* The outer bands run to the ends of the tables, but the eye sees little of them beyond these. */
static void
store_range(float range[2], const struct bands *bands, int band)
{
	const float low = (float)(CIE_FIRST + bands->edges[band]) - 0.5f,
		    high = (float)(CIE_FIRST + bands->edges[band + 1]) - 0.5f;

	range[0] = band == 0 ? fminf(410, high - 20) : low;
	range[1] = band == bands->count - 1 ? fmaxf(660, low + 20) : high;
}

/*
 * Each palette has a band from the red, the middle and the blue, so that it is nearly a picture in
 * itself. Where there are more channels than bands, two share one.
 */
static struct palette
band_palette(const struct swatches *swatches, int index, int count)
{
	const struct bands *bands = &swatches->bands;
	struct palette palette = {.strategy = STRATEGY_SPECTRAL, .swatches = swatches};
	struct vec3 columns[3];

	for (int channel = 0; channel < 3; channel++) {
		const int band = ((2 - channel) * count + index) * bands->count / (3 * count);
		int sharers = 0;

		for (int other = 0; other < 3 * count; other++)
			sharers += other * bands->count / (3 * count) == band;
		palette.places[channel] = band;
		palette.from_rgb.rows[channel] = bands->from_rgb[band];
		columns[channel] = vec3_scale(bands->to_rgb[band], 1.0 / sharers);
		store_range(palette.bands[channel], bands, band);
	}
	palette.to_rgb = mat3_from_columns(columns[0], columns[1], columns[2]);
	return palette;
}

static bool
make_palettes(palettes *all, const struct palette_params *params, struct error *err)
{
	const int count = params->strategy == STRATEGY_SPECTRAL ? (params->wavelengths + 2) / 3 : 1;

	if (!all->swatches)
		all->swatches = memory_new(1, sizeof *all->swatches, err);
	if (!all->swatches || !list_reserve(all, (size_t)count, err))
		return false;
	swatches_begin(all->swatches, params);
	for (int i = 0; i < count; i++)
		all->items[i] = params->strategy == STRATEGY_RGB ? rgb_palette(all->swatches)
		                : params->strategy == STRATEGY_XYZ
		                        ? xyz_palette(all->swatches)
		                        : band_palette(all->swatches, i, count);
	all->count = (size_t)count;
	return true;
}

bool
palettes_choose(palettes *all, const struct palette_params *params, const placements *placed,
                struct error *err)
{
	const bool are_made = all->count > 0 &&
	                      all->swatches->params.strategy == params->strategy &&
	                      all->swatches->params.wavelengths == params->wavelengths;

	return (are_made || make_palettes(all, params, err)) &&
	       swatches_update(all->swatches, placed, err);
}

void
palettes_free(palettes *all)
{
	if (all->swatches)
		list_free(&all->swatches->all);
	free(all->swatches);
	all->swatches = NULL;
	list_free(all);
}

static struct vec3
factors_of(const struct palette *palette, const struct thing *spectrum, enum swatch_use use)
{
	struct swatch spare;
	const struct swatch *swatch = swatches_get(palette->swatches, spectrum, use, &spare);
	const float *values = swatch->values;
	const int *places = palette->places;
	const struct vec3 factors =
		palette->strategy == STRATEGY_SPECTRAL
			? vec3(values[places[0]], values[places[1]], values[places[2]])
			: mat3_apply(palette->from_rgb, vec3_load_floats(values));

	return vec3(clamp(factors.x, 0, swatch->top), clamp(factors.y, 0, swatch->top),
	            clamp(factors.z, 0, swatch->top));
}

struct vec3
palette_reflectance(const struct palette *palette, const struct thing *spectrum)
{
	return spectrum ? factors_of(palette, spectrum, SWATCH_SURFACE) : vec3(1, 1, 1);
}

struct vec3
palette_emission(const struct palette *palette, const struct thing *spectrum)
{
	return spectrum ? factors_of(palette, spectrum, SWATCH_LIGHT) : vec3(1, 1, 1);
}

struct vec3
palette_base_color(const struct thing *material)
{
	return thing_target(material, KEY_SPECTRUM)
	               ? thing_vector_or(material, KEY_COLOR, vec3(1, 1, 1))
	               : thing_vector(material, KEY_COLOR);
}

struct vec3
palette_base_emit(const struct thing *material)
{
	const bool is_implied = thing_target(material, KEY_EMIT_SPECTRUM) ||
	                        thing_target(material, KEY_EMIT_TEXTURE);

	return thing_vector_or(material, KEY_EMIT, is_implied ? vec3(1, 1, 1) : vec3(0, 0, 0));
}

static struct vec3
tinted(struct vec3 color, const struct thing *spectrum, enum swatch_use use)
{
	if (!spectrum)
		return color;
	struct swatches swatches = {0};
	const struct palette palette = rgb_palette(&swatches);

	swatches_begin(&swatches, &(struct palette_params){.strategy = STRATEGY_RGB});
	return vec3_mul(color, factors_of(&palette, spectrum, use));
}

struct vec3
palette_rgb_color(const struct thing *thing)
{
	const struct thing *spectrum = thing_target(thing, KEY_SPECTRUM);

	return thing->kind == KIND_LIGHT
	               ? tinted(thing_vector(thing, KEY_COLOR), spectrum, SWATCH_LIGHT)
	               : tinted(palette_base_color(thing), spectrum, SWATCH_SURFACE);
}

struct vec3
palette_rgb_emit(const struct thing *material)
{
	return tinted(palette_base_emit(material), thing_target(material, KEY_EMIT_SPECTRUM),
	              SWATCH_LIGHT);
}
