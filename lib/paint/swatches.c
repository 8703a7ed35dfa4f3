#include "paint/swatches.h"

#include <string.h>

#include "scene/spectrum.h"

void
swatches_begin(struct swatches *swatches, const struct palette_params *params)
{
	swatches->params = *params;
	swatches->all.count = 0;
	swatches->lighting = (struct light_names){0};
	viewing_of_name(&swatches->daylight, OBSERVER_2, "d65");
	swatches->xyz_to_rgb = viewing_to_rgb(&swatches->daylight);
	if (params->strategy == STRATEGY_SPECTRAL)
		bands_divide(&swatches->bands, params->wavelengths);
}

static bool
has_bands(const struct swatches *swatches)
{
	return swatches->params.strategy == STRATEGY_SPECTRAL;
}

static uint64_t
key_of(const struct thing *spectrum, enum swatch_use use)
{
	return 2 * spectrum->id + use;
}

static bool
is_light(const struct swatch *swatch)
{
	return swatch->key % 2 == SWATCH_LIGHT;
}

/* Where this key is, or belongs. */
static size_t
place_of(const struct swatches *swatches, uint64_t key)
{
	size_t low = 0, high = swatches->all.count;

	while (low < high) {
		const size_t middle = (low + high) / 2;

		if (swatches->all.items[middle].key < key)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static void
store_bands(struct swatch *swatch, const struct bands *bands, const double *values)
{
	for (int band = 0; band < bands->count; band++)
		swatch->values[band] = (float)values[band];
}

/* False if it cannot be seen. */
static bool
mix_light(const struct swatches *swatches, struct swatch *swatch)
{
	struct band_light light;

	swatch->top = INFINITY;
	if (!spectrum_as_light(swatch->spectrum, &light.viewing))
		return false;
	if (has_bands(swatches)) {
		bands_fit_light(&swatches->bands, &light);
		store_bands(swatch, &swatches->bands, light.values);
	} else {
		vec3_store_floats(swatch->values,
		                  mat3_apply(swatches->xyz_to_rgb, viewing_total(&light.viewing)));
	}
	return true;
}

/* Returns its luminance in daylight. */
static double
mix_surface(const struct swatches *swatches, struct swatch *swatch)
{
	struct binned surface;
	double values[BANDS_MOST];

	spectrum_as_surface(swatch->spectrum, &surface);
	const struct vec3 xyz = viewing_binned_xyz(&swatches->daylight, &surface);
	swatch->top = 1;
	for (int bin = 0; bin < SPECTRUM_BINS; bin++)
		swatch->top = fmaxf(swatch->top, (float)surface.means[bin]);
	if (has_bands(swatches)) {
		bands_fit_surface(&swatches->bands, &surface, swatch->top, swatches->lights,
		                  swatches->lighting.count, values);
		store_bands(swatch, &swatches->bands, values);
	} else {
		vec3_store_floats(swatch->values, mat3_apply(swatches->xyz_to_rgb, xyz));
	}
	return xyz.y;
}

/* Marks a spectrum, which may be NULL, as one of this frame's. */
static bool
claim(struct swatches *swatches, const struct thing *spectrum, enum swatch_use use, double gain,
      struct error *err)
{
	if (!spectrum)
		return true;
	const uint64_t key = key_of(spectrum, use);
	const size_t place = place_of(swatches, key), later = swatches->all.count - place;

	if (later == 0 || swatches->all.items[place].key != key) {
		if (!list_push(&swatches->all, (struct swatch){0}, err))
			return false;
		memmove(swatches->all.items + place + 1, swatches->all.items + place,
		        later * sizeof(struct swatch));
		swatches->all.items[place] = (struct swatch){.key = key};
	}
	struct swatch *swatch = &swatches->all.items[place];
	swatch->is_fresh = swatch->is_fresh && swatch->stamp == spectrum->stamp;
	swatch->stamp = spectrum->stamp;
	swatch->spectrum = spectrum;
	swatch->gain = fmax(swatch->gain, gain);
	return true;
}

static bool
claim_material(struct swatches *swatches, const struct thing *material, bool *has_white,
               struct error *err)
{
	const struct thing *glow = thing_target(material, KEY_EMIT_SPECTRUM);
	const struct vec3 color = palette_base_color(material);

	*has_white = *has_white || (!glow && vec3_length(palette_base_emit(material)) > 0);
	return claim(swatches, glow, SWATCH_LIGHT, 0, err) &&
	       claim(swatches, thing_target(material, KEY_SPECTRUM), SWATCH_SURFACE,
	             vec3_greatest(color), err);
}

/* Also says whether any light has no spectrum. */
static bool
claim_all(struct swatches *swatches, const placements *placed, bool *has_white, struct error *err)
{
	const struct thing *material = NULL;

	for (size_t i = 0; i < placed->count && !error_failed(err); i++) {
		const struct placement *placement = &placed->items[i];

		if (placement->node->kind == KIND_LIGHT) {
			const struct thing *spectrum = thing_target(placement->node, KEY_SPECTRUM);

			*has_white = *has_white || !spectrum;
			claim(swatches, spectrum, SWATCH_LIGHT, 0, err);
		} else if (placement->material && placement->material != material) {
			material = placement->material;
			claim_material(swatches, material, has_white, err);
		}
	}
	return !error_failed(err);
}

static void
forget_unclaimed(struct swatches *swatches)
{
	size_t kept = 0;

	for (size_t i = 0; i < swatches->all.count; i++)
		if (swatches->all.items[i].spectrum)
			swatches->all.items[kept++] = swatches->all.items[i];
	swatches->all.count = kept;
}

/* Neither power nor place has a say, so that surfaces hold still while lights move or dim. */
static struct light_names
name_lights(const struct swatches *swatches, bool has_white)
{
	struct light_names names = {.count = has_white};

	for (size_t i = 0; i < swatches->all.count && names.count < BANDS_MOST_LIGHTS; i++)
		if (is_light(&swatches->all.items[i])) {
			names.keys[names.count] = swatches->all.items[i].key;
			names.stamps[names.count++] = swatches->all.items[i].stamp;
		}
	names.count += names.count == 0;
	return names;
}

static void
choose_lights(struct swatches *swatches, bool has_white)
{
	const struct light_names names = name_lights(swatches, has_white);

	if (memcmp(&names, &swatches->lighting, sizeof names) == 0)
		return;
	swatches->lighting = names;
	for (size_t i = 0; i < names.count; i++) {
		struct band_light *light = &swatches->lights[i];
		const size_t place = place_of(swatches, names.keys[i]);

		if (names.keys[i] == 0 ||
		    !spectrum_as_light(swatches->all.items[place].spectrum, &light->viewing))
			light->viewing = swatches->daylight;
		bands_fit_light(&swatches->bands, light);
	}
	for (size_t i = 0; i < swatches->all.count; i++)
		swatches->all.items[i].is_fresh &= is_light(&swatches->all.items[i]);
}

static bool
refresh(const struct swatches *swatches, struct swatch *swatch, struct error *err)
{
	const struct thing *spectrum = swatch->spectrum;

	if (is_light(swatch))
		return mix_light(swatches, swatch) ||
		       error_at(
			       err, spectrum->where,
			       "spectrum \"%.60s\" gives no light that can be seen; to put a light "
			       "out, make its power or emit 0",
			       spectrum->name);
	const double reflected = swatch->gain * mix_surface(swatches, swatch);
	if (reflected > 2 && !swatch->has_warned)
		error_warn(err, spectrum->where,
		           "spectrum \"%.60s\" reflects %.3g times what falls on it; if it is in "
		           "per cent, give its material color=0.01",
		           spectrum->name, reflected);
	swatch->has_warned |= reflected > 2;
	return true;
}

bool
swatches_update(struct swatches *swatches, const placements *placed, struct error *err)
{
	bool has_white = false;

	for (size_t i = 0; i < swatches->all.count; i++) {
		swatches->all.items[i].spectrum = NULL;
		swatches->all.items[i].gain = 0;
	}
	if (!claim_all(swatches, placed, &has_white, err))
		return false;
	forget_unclaimed(swatches);
	if (has_bands(swatches))
		choose_lights(swatches, has_white);
	for (size_t i = 0; i < swatches->all.count; i++) {
		struct swatch *swatch = &swatches->all.items[i];

		if (!swatch->is_fresh && !refresh(swatches, swatch, err))
			return false;
		swatch->is_fresh = true;
	}
	return true;
}

const struct swatch *
swatches_get(const struct swatches *swatches, const struct thing *spectrum, enum swatch_use use,
             struct swatch *spare)
{
	const uint64_t key = key_of(spectrum, use);
	const size_t place = place_of(swatches, key);

	if (place < swatches->all.count && swatches->all.items[place].key == key)
		return &swatches->all.items[place];
	*spare = (struct swatch){.key = key, .spectrum = spectrum};
	if (use == SWATCH_LIGHT)
		mix_light(swatches, spare);
	else
		mix_surface(swatches, spare);
	return spare;
}
