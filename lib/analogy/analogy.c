#include "analogy/analogy.h"

#include <math.h>

#include "analogy/still.h"
#include "analogy/synthesis.h"

const char *const analogy_kind_names[] = {"auto", "filter", "texture", "labels", NULL};
const char *const analogy_hues_names[] = {"auto", "input", "after", NULL};
const char *const analogy_remap_names[] = {"auto", "on", "off", NULL};

struct analogy {
	struct analogy_example example;
	struct analogy_canvas canvases[ANALOGY_MOST_LEVELS];
	struct analogy_still still;
	struct luma_codec codec;
	struct plane frame[3];
	struct luma_spread spread; /* of the frame that began this shot */
	bool is_remapped;
	float gain, offset; /* from its luma to the example's */
};

/* Remapping would shift a curve of tones, and is no help if the example has those of the frame. */
static bool
wants_remapping(const struct analogy_example *example, const struct plane *luma)
{
	float low, high;

	if (example->params.remap != ANALOGY_REMAP_AUTO)
		return example->params.remap == ANALOGY_REMAP_ON;
	luma_range(luma, 0.03f, &low, &high);
	return example->tonality < 0.5f &&
	       (low < example->darkest - 0.08f || high > example->lightest + 0.08f);
}

/* The paper remaps the example. Remapping the frame instead lets one tree serve them all. */
static void
choose_remapping(struct analogy *analogy, const struct plane *luma)
{
	const struct luma_spread to = analogy->example.before, from = analogy->spread;

	/* A filter's result is divided by the gain, and its noise with it. */
	const float least = analogy->example.params.kind == ANALOGY_FILTER ? 0.25f : 0;

	analogy->gain = 1;
	analogy->offset = 0;
	analogy->is_remapped = wants_remapping(&analogy->example, luma);
	if (analogy->is_remapped) {
		analogy->gain =
			clampf((to.deviation + 0.004f) / (from.deviation + 0.004f), least, 3);
		analogy->offset = to.mean - analogy->gain * from.mean;
	}
}

/* Fills the held frame, and marks what is to be matched. A new size or remapping starts again. */
static bool
take_frame(struct analogy *analogy, struct error *err)
{
	const struct analogy_params *params = &analogy->example.params;
	const struct plane *frame = analogy->frame, *held = analogy->still.held;
	const struct luma_spread spread = luma_spread_of(frame);
	struct plane *stirred = &analogy->canvases->stirred;
	const bool is_cut = (fabsf(spread.mean - analogy->spread.mean) > 0.12f ||
	                     fabsf(spread.deviation - analogy->spread.deviation) > 0.08f) &&
	                    (analogy->is_remapped || wants_remapping(&analogy->example, frame));

	if (!params->afresh && !is_cut && frame->width == held->width &&
	    frame->height == held->height)
		return analogy_still_update(&analogy->still, frame, stirred, params->threads, err);
	if (!planes_copy(analogy->still.held, frame, 3, err) ||
	    !planes_resize(stirred, 1, frame->width, frame->height, err))
		return false;
	plane_fill(stirred, 1);
	analogy->spread = spread;
	choose_remapping(analogy, frame);
	return true;
}

/* A texture keeps its own grain. The likeness says how much of the frame's contrast comes back. */
static void
restore_lightness(const struct analogy *analogy, const struct plane *luma)
{
	const float mean = analogy->gain * analogy->spread.mean + analogy->offset,
		    stretch = fminf(1, 1.5f * (float)analogy->example.params.likeness) *
	                      (1 / analogy->gain - 1);

	for (int y = 0; y < luma->height; y++) {
		const float *guide = plane_row(&analogy->canvases->planes[ANALOGY_GUIDE], y);
		float *row = plane_row(luma, y);

		for (int x = 0; x < luma->width; x++)
			row[x] += analogy->spread.mean - mean + stretch * (guide[x] - mean);
	}
}

/*
 * Undoes the remapping as a linear filter would have it: about the grey that the filter makes of
 * black, and by its response to a flat tone.
 */
static void
restore_tones(const struct analogy *analogy, const struct plane *luma)
{
	const struct analogy_example *example = &analogy->example;
	const float response = example->levels->features.flat_gain,
		    base = example->after.mean - response * example->before.mean;

	if (example->params.kind == ANALOGY_FILTER)
		luma_rescale(luma, 1 / analogy->gain,
		             base - (base + response * analogy->offset) / analogy->gain);
	else if (example->params.kind == ANALOGY_TEXTURE &&
	         example->params.hues == ANALOGY_HUES_INPUT)
		restore_lightness(analogy, luma);
}

static const struct image *
apply(void *context, const struct image *frame, struct error *err)
{
	struct analogy *analogy = context;
	const struct analogy_example *example = &analogy->example;
	struct plane *guide = &analogy->canvases->planes[ANALOGY_GUIDE],
		     *result = &analogy->canvases->planes[ANALOGY_RESULT];

	if (!luma_split(&analogy->codec, analogy->frame, frame, err) || !take_frame(analogy, err) ||
	    !planes_copy(guide, analogy->still.held, 3, err))
		return NULL;
	luma_rescale(guide, analogy->gain, analogy->offset);
	if (!analogy_soften(example, guide, 1, result, err) ||
	    !analogy_synthesize(analogy->canvases, example, err))
		return NULL;
	restore_tones(analogy, result);
	for (int c = 1; c < 3; c++)
		if (example->params.hues == ANALOGY_HUES_INPUT)
			plane_copy(&result[c], &guide[c]);
		else if (!example->weights.result_has_color)
			plane_fill(&result[c], 0);
	return luma_join(&analogy->codec, result, frame, example->weights.result_has_color, err);
}

static void
release(void *context)
{
	struct analogy *analogy = context;

	analogy_example_free(&analogy->example);
	for (int i = 0; i < ANALOGY_MOST_LEVELS; i++)
		analogy_canvas_free(&analogy->canvases[i]);
	analogy_still_free(&analogy->still);
	luma_codec_free(&analogy->codec);
	planes_free(analogy->frame, 3);
	free(analogy);
}

bool
analogy_open(struct image_filter *filter, const struct analogy_params *params, struct error *err)
{
	struct analogy *analogy = memory_new(1, sizeof *analogy, err);

	*filter = (struct image_filter){analogy, apply, !params->afresh, release};
	if (!analogy)
		return false;
	analogy->codec.encoder.threads = analogy->codec.decoder.threads = params->threads;
	return analogy_example_load(&analogy->example, params, err);
}
