#include "filter/blocks.h"
#include "filter/cluster.h"
#include "filter/shade.h"

struct quantize {
	struct filter_params params;
	struct block_size block;
	struct layers layers, coarse;
	struct palette given;
	struct cluster found;
	int found_channels;
	struct plane choices;
};

static bool
has_color(const struct palette *palette)
{
	for (int k = 0; k < palette->count; k++)
		if (palette->rgb[0][k] != palette->rgb[1][k] ||
		    palette->rgb[0][k] != palette->rgb[2][k])
			return true;
	return false;
}

static bool
paint_with_found(struct quantize *quantize, const struct layers *layers, struct error *err)
{
	const int width = layers->planes[0].width, height = layers->planes[0].height;
	struct plane *choices = &quantize->choices;

	if (choices->width != width || choices->height != height ||
	    quantize->found_channels != layers->colors)
		quantize->found.palette.count = 0;
	quantize->found_channels = layers->colors;
	if (!planes_resize(choices, 1, width, height, err))
		return false;
	if (cluster_follow(&quantize->found, layers, quantize->params.colors))
		plane_fill(choices, -1);
	palette_paint(layers, &quantize->found.palette, quantize->params.dither, choices);
	return true;
}

static bool
reduce_colors(struct quantize *quantize, const struct layers *layers, struct error *err)
{
	const struct filter_params *params = &quantize->params;

	if (params->palette)
		palette_paint(layers, &quantize->given, params->dither, NULL);
	else if (params->colors)
		return paint_with_found(quantize, layers, err);
	else if (params->levels)
		filter_posterize(layers, params->levels, params->dither);
	return true;
}

static const struct image *
apply(void *context, const struct image *frame, struct error *err)
{
	struct quantize *quantize = context;
	struct layers *layers = &quantize->layers, *coarse = &quantize->coarse;

	if (!layers_load(layers, frame, true, quantize->params.threads, err) ||
	    (has_color(&quantize->given) && !layers_add_color(layers, err)))
		return NULL;
	if (quantize->params.block) {
		if (!blocks_gather(coarse, layers, quantize->block, err) ||
		    !reduce_colors(quantize, coarse, err))
			return NULL;
		blocks_spread(layers, coarse, quantize->block);
	} else if (!reduce_colors(quantize, layers, err)) {
		return NULL;
	}
	return layers_store(layers, frame, err);
}

static void
release(void *context)
{
	struct quantize *quantize = context;

	layers_free(&quantize->layers);
	layers_free(&quantize->coarse);
	planes_free(&quantize->choices, 1);
	free(quantize);
}

bool
filter_quantize_open(struct image_filter *filter, const struct filter_params *params,
                     struct error *err)
{
	struct quantize *quantize = memory_new(1, sizeof *quantize, err);
	const bool has_palette = params->colors || params->palette;

	*filter =
		(struct image_filter){quantize, apply, params->colors && !params->palette, release};
	if (!quantize)
		return false;
	if (params->levels && has_palette)
		return error_misuse(err, "--levels does not go with --%s; choose one",
		                    params->palette ? "palette" : "colors");
	quantize->params = *params;
	if (!params->levels && !has_palette && (!params->block || params->dither))
		quantize->params.levels = FILTER_USUAL_LEVELS;
	return (!params->block || blocks_parse(&quantize->block, params->block, err)) &&
	       (!params->palette ||
	        palette_read(&quantize->given, params->palette, params->colors, err));
}
