#include <math.h>

#include "filter/filter.h"
#include "filter/layers.h"
#include "plane/filter.h"

struct blur {
	struct filter_params params;
	struct layers layers;
	struct plane spare;
};

static bool
blur_plane(struct blur *blur, struct plane *plane, struct error *err)
{
	static const float weights[] = {4 / 6.0f, 1 / 6.0f};
	const struct filter_params *params = &blur->params;

	if (params->radius > 0) {
		/* Variances add, so one Gaussian does for all the passes. */
		const float sigma = (float)(params->radius * sqrt(params->repeat));

		plane_swap(plane, &blur->spare);
		return plane_blur(plane, &blur->spare, sigma, params->threads, err);
	}
	for (int pass = 0; pass < params->repeat; pass++) {
		plane_swap(plane, &blur->spare);
		if (!plane_convolve(plane, &blur->spare, weights, 1, params->threads, err))
			return false;
	}
	return true;
}

static const struct image *
apply(void *context, const struct image *frame, struct error *err)
{
	struct blur *blur = context;
	struct layers *layers = &blur->layers;

	if (!layers_load(layers, frame, false, blur->params.threads, err))
		return NULL;
	layers_premultiply(layers);
	for (int c = 0; c < layers_visible(layers); c++)
		if (!blur_plane(blur, &layers->planes[c], err))
			return NULL;
	layers_unpremultiply(layers);
	return layers_store(layers, frame, err);
}

static void
release(void *context)
{
	struct blur *blur = context;

	layers_free(&blur->layers);
	planes_free(&blur->spare, 1);
	free(blur);
}

bool
filter_blur_open(struct image_filter *filter, const struct filter_params *params, struct error *err)
{
	struct blur *blur = memory_new(1, sizeof *blur, err);

	*filter = (struct image_filter){blur, apply, false, release};
	if (blur)
		blur->params = *params;
	return blur != NULL;
}
