/* Shadows are caught by drawing the catchers with and without the subject (Debevec 1998). */
#include "render/matte.h"

#include "plane/channels.h"
#include "render/exposure.h"

typedef float pixel[4];

static bool
has_catcher(const struct renderer *renderer)
{
	for (size_t i = 0; i < renderer->placed.count; i++)
		if (scenery_catches(&renderer->scenery, &renderer->placed.items[i]))
			return true;
	return false;
}

static float
luminance(const pixel color)
{
	return LUMA_OF(color[0], color[1], color[2]);
}

/*
 * The alpha of the black that takes away as much light as the subject does. Where the bare catcher
 * is not well above `dim`, there is too little light to tell.
 */
static float
shadow_of(const pixel caught, const pixel bare, float dim)
{
	const float light = luminance(bare) / bare[3];

	if (!(light > dim))
		return 0;
	return fminf(light / dim - 1, 1) *
	       fminf(fmaxf(caught[3] - luminance(caught) / light, 0), caught[3]);
}

static float
mean_light(const pixel *pixels, size_t count)
{
	double light = 0, coverage = 1e-30;

	for (size_t i = 0; i < count; i++) {
		light += luminance(pixels[i]);
		coverage += pixels[i][3];
	}
	return (float)(light / coverage);
}

static bool
add_shadows(struct renderer *renderer, pixel *subject, size_t count, struct error *err)
{
	pixel *caught = memory_new(2 * count, sizeof *caught, err);

	if (caught && exposure_develop(renderer, SHOW_CATCHERS, caught[0], err) &&
	    exposure_develop(renderer, SHOW_BARE_CATCHERS, caught[count], err)) {
		/* The denoiser smooths the two a little differently. */
		const float dim = (renderer->params.denoise ? 0.25f : 0.001f) *
		                  mean_light((const pixel *)caught + count, count);

		for (size_t i = 0; i < count; i++)
			subject[i][3] += shadow_of(caught[i], caught[count + i], dim);
	}
	free(caught);
	return !error_failed(err);
}

bool
matte_develop(struct renderer *renderer, struct error *err)
{
	const size_t count = (size_t)renderer->picture.width * (size_t)renderer->picture.height;
	pixel *pixels = renderer->picture.samples;

	if (!exposure_develop(renderer, SHOW_SUBJECT, pixels[0], err) ||
	    (has_catcher(renderer) && !add_shadows(renderer, pixels, count, err)))
		return false;
	for (size_t i = 0; i < count; i++) {
		const float alpha = fminf(pixels[i][3], 1);

		for (int channel = 0; channel < 3; channel++)
			pixels[i][channel] = alpha > 1e-6f ? pixels[i][channel] / alpha : 0;
		pixels[i][3] = alpha;
	}
	return true;
}
