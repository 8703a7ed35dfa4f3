#include "analogy/example.h"

#include <math.h>

#include "analogy/guess.h"
#include "math/vec3.h"
#include "plane/filter.h"

enum { SMALLEST_SIDE = 24, MOST_PIXELS = 1 << 24 };

/* Enough to hide a texture's grain, or the frame's smooth parts would seek out its dullest. */
static const float TEXTURE_BLUR = 4;

/* Each has two values: for a result that follows from the guide, and one with marks of its own. */
static const struct {
	double coherence[2], likeness[2];
	int levels;
} usual[] = {
	[ANALOGY_FILTER] = {{0.1, 1}, {0.99, 0.8}, 3},
	[ANALOGY_TEXTURE] = {{5, 5}, {0.5, 0.5}, 4},
	[ANALOGY_LABELS] = {{5, 5}, {0.5, 0.5}, 5},
};

static bool
read_picture(struct plane *planes, const char *path, int threads, struct error *err)
{
	struct luma_codec codec = {.encoder.threads = threads};
	struct image image = {0};

	if (image_load(&image, path, err) && (long)image.width * image.height > MOST_PIXELS)
		error_set(err, "%s is %dx%d, and an example may have %d pixels; cut out a part",
		          path, image.width, image.height, MOST_PIXELS);
	const bool is_read = !error_failed(err) && luma_split(&codec, planes, &image, err);

	luma_codec_free(&codec);
	image_free(&image);
	return is_read;
}

static bool
read_pair(struct plane *before, struct plane *after, const struct analogy_params *params,
          struct error *err)
{
	if (!params->after)
		return error_misuse(err, "analogy needs an example: --before and --after, or a "
		                         "texture as --after alone");
	if (!params->before && (params->kind == ANALOGY_FILTER || params->kind == ANALOGY_LABELS))
		return error_misuse(err, "--example %s needs --before",
		                    analogy_kind_names[params->kind]);
	if (!read_picture(after, params->after, params->threads, err))
		return false;
	if (!params->before)
		return planes_copy(before, after, 3, err);
	if (!read_picture(before, params->before, params->threads, err))
		return false;
	return (before->width == after->width && before->height == after->height) ||
	       error_set(err, "%s is %dx%d but %s is %dx%d; --before and --after must be one size",
	                 params->before, before->width, before->height, params->after, after->width,
	                 after->height);
}

static void
settle_params(struct analogy_example *example, const struct plane *before,
              const struct plane *after)
{
	struct analogy_params *params = &example->params;
	const float invention = example->invention;

	if (params->kind == ANALOGY_GUESS)
		params->kind = analogy_guess_kind(before, after);
	if (params->hues == ANALOGY_HUES_AUTO)
		params->hues =
			params->kind == ANALOGY_LABELS ? ANALOGY_HUES_AFTER : ANALOGY_HUES_INPUT;
	if (params->remap == ANALOGY_REMAP_AUTO && params->kind != ANALOGY_FILTER)
		params->remap =
			params->kind == ANALOGY_LABELS ? ANALOGY_REMAP_OFF : ANALOGY_REMAP_ON;
	if (params->coherence < 0)
		params->coherence = mix(usual[params->kind].coherence[0],
		                        usual[params->kind].coherence[1], invention);
	if (params->likeness < 0)
		params->likeness = mix(usual[params->kind].likeness[0],
		                       usual[params->kind].likeness[1], invention);
}

/* A filter's result counts by its own contrast, so that a harsh one does not drown the guide. */
static struct analogy_weights
weights_of(const struct analogy_example *example, const struct plane *before,
           const struct plane *after)
{
	const struct analogy_params *params = &example->params;
	const bool takes_color = params->hues == ANALOGY_HUES_AFTER,
		   is_filter = params->kind == ANALOGY_FILTER;
	const float ratio = (example->before.deviation + 0.01f) /
	                    (example->after.deviation + 0.01f),
		    guide = (float)params->likeness,
		    result = (1 - guide) * (is_filter ? clampf(ratio * ratio, 0.1f, 1) : 1);

	return (struct analogy_weights){
		.guide = guide / (guide + result),
		.result = result / (guide + result),
		.tone = is_filter && params->correction < 0 ? 0.25f + 0.75f * example->tonality : 1,
		.chroma = is_filter ? 1 - 0.85f * example->invention : 1,
		.guide_has_color = (is_filter ? takes_color : params->kind == ANALOGY_LABELS) &&
	                           analogy_has_color(before),
		.result_has_color = takes_color && analogy_has_color(after),
	};
}

bool
analogy_soften(const struct analogy_example *example, struct plane *guide, float sigma,
               struct plane *spare, struct error *err)
{
	if (example->params.kind != ANALOGY_TEXTURE)
		return true;
	if (!plane_blur(spare, guide, sigma, example->params.threads, err))
		return false;
	plane_swap(guide, spare);
	return true;
}

/* Fills the next level's guide and result, and from those this level's broad planes. */
static bool
halve_level(struct plane *planes, struct plane *next, int threads, struct error *err)
{
	for (int i = 0; i < ANALOGY_BROAD_GUIDE; i++)
		if (!plane_halve(&next[i], &planes[i], threads, err))
			return false;
	return plane_enlarge(&planes[ANALOGY_BROAD_GUIDE], &next[ANALOGY_GUIDE], 1, planes->width,
	                     planes->height, threads, err) &&
	       plane_enlarge(&planes[ANALOGY_BROAD_RESULT], &next[ANALOGY_RESULT], 1, planes->width,
	                     planes->height, threads, err);
}

static void
describe_row(const void *job, int y)
{
	const struct analogy_level *level = job;
	const int width = level->planes->width;

	analogy_describe(level->descriptors + (ptrdiff_t)y * width, &level->features, level->planes,
	                 0, y, width);
}

static void
take_out_correction(struct analogy_level *level, const struct analogy_example *example,
                    const struct plane *prediction)
{
	const struct analogy_params *params = &example->params;
	const struct plane *result = &level->planes[ANALOGY_RESULT];

	analogy_predict(prediction, &level->features, level->planes, params->threads);
	if (params->correction >= 0)
		analogy_features_temper(&level->features, (float)params->correction, 0);
	else if (params->kind == ANALOGY_FILTER)
		analogy_features_temper(&level->features,
		                        analogy_guess_correction(result, prediction),
		                        1 - example->tonality);
	else
		analogy_features_temper(&level->features, 0,
		                        params->kind == ANALOGY_TEXTURE ? (float)params->likeness
		                                                        : 0);
	analogy_predict(prediction, &level->features, level->planes, params->threads);
	for (int y = 0; y < result->height; y++)
		for (int x = 0; x < result->width; x++)
			plane_row(result, y)[x] -= plane_row(prediction, y)[x];
	plane_pad(result);
}

static bool
prepare_level(const struct analogy_example *example, struct analogy_level *level,
              struct plane *spare, struct error *err)
{
	const int width = level->planes->width, height = level->planes->height,
		  threads = example->params.threads;

	level->descriptors =
		memory_new_aligned((size_t)width * (size_t)height, sizeof *level->descriptors, err);
	if (!level->descriptors || !planes_resize(spare, 1, width, height, err) ||
	    !analogy_features_learn(&level->features, level->planes, &example->weights, err))
		return false;
	each_row(threads, height, describe_row, level);
	take_out_correction(level, example, spare);
	return analogy_tree_build(&level->tree, level->descriptors, width, height, threads, err);
}

static bool
prepare(struct analogy_example *example, struct plane *spare, struct error *err)
{
	struct plane *before = &example->levels->planes[ANALOGY_GUIDE],
		     *after = &example->levels->planes[ANALOGY_RESULT];
	const int side = lesser_int(before->width, before->height);

	example->invention = analogy_guess_invention(before, after);
	settle_params(example, before, after);
	if (!analogy_soften(example, before, TEXTURE_BLUR, spare, err))
		return false;
	example->before = luma_spread_of(before);
	example->after = luma_spread_of(after);
	example->tonality = analogy_guess_tonality(before, after);
	example->weights = weights_of(example, before, after);
	luma_range(before, 0.001f, &example->darkest, &example->lightest);
	example->count = 1;
	while (example->count < usual[example->params.kind].levels &&
	       side >> example->count >= SMALLEST_SIDE)
		example->count++;
	for (int i = 0; i < example->count; i++)
		if (!halve_level(example->levels[i].planes, example->levels[i + 1].planes,
		                 example->params.threads, err) ||
		    !prepare_level(example, &example->levels[i], spare, err))
			return false;
	return true;
}

bool
analogy_example_load(struct analogy_example *example, const struct analogy_params *params,
                     struct error *err)
{
	struct plane *planes = example->levels->planes, spare = {0};

	example->params = *params;
	const bool is_ready =
		read_pair(&planes[ANALOGY_GUIDE], &planes[ANALOGY_RESULT], params, err) &&
		prepare(example, &spare, err);

	planes_free(&spare, 1);
	return is_ready;
}

void
analogy_example_free(struct analogy_example *example)
{
	for (int i = 0; i < ANALOGY_MOST_LEVELS; i++) {
		planes_free(example->levels[i].planes, ANALOGY_PLANES);
		free(example->levels[i].descriptors);
		analogy_tree_free(&example->levels[i].tree);
	}
	*example = (struct analogy_example){0};
}
