/* Shadows are caught by drawing the catchers with and without the subject (Debevec 1998). */
#include "render/matte.h"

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
	return 0.2126f * color[0] + 0.7152f * color[1] + 0.0722f * color[2];
}

/* The alpha of the black that takes away as much light as the subject does. */
static float
shadow_of(const pixel caught, const pixel bare)
{
	if (!(luminance(bare) > 0))
		return 0;
	return fminf(fmaxf(caught[3] - luminance(caught) * bare[3] / luminance(bare), 0),
	             caught[3]);
}

static bool
add_shadows(struct renderer *renderer, pixel *subject, size_t count, struct error *err)
{
	pixel *caught = memory_new(2 * count, sizeof *caught, err);

	if (caught && exposure_develop(renderer, SHOW_CATCHERS, caught[0], err) &&
	    exposure_develop(renderer, SHOW_BARE_CATCHERS, caught[count], err))
		for (size_t i = 0; i < count; i++)
			subject[i][3] += shadow_of(caught[i], caught[count + i]);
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
