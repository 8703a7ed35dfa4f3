/*
 * Pixels go through three steps, a short span at a time: load as floats, arrange the channels,
 * store. A step with nothing to do hands on its input, so linear RGB to 8-bit RGB is one pass.
 */
#include "image/convert.h"

#include <math.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "color/srgb.h"
#include "image/quantize.h"

/* In pixels. A band is worth starting a thread for. */
enum { SPAN = 1024, BAND = 256 * SPAN };

struct job {
	const struct converter *converter;
	const struct image *from;
	struct image *to;
	bool decode, encode; /* whether loading undoes the sRGB curve, and storing applies it */
	enum simd_level level;
	atomic_bool found_nan;
};

/* Pixels in a row-major run. */
struct span {
	size_t first, count;
};

static const float *
load(const struct job *job, struct span span, float *restrict scratch)
{
	const struct image *from = job->from;
	const size_t start = span.first * (size_t)from->channels;
	const size_t count = span.count * (size_t)from->channels;
	const float *levels = job->converter->levels;
	const uint8_t *bytes = from->samples;
	const uint16_t *words = from->samples;

	if (from->type == SAMPLE_FLOAT)
		return (const float *)from->samples + start;
	if (from->type == SAMPLE_U8)
		for (size_t i = 0; i < count; i++)
			scratch[i] = levels[bytes[start + i]];
	else
		for (size_t i = 0; i < count; i++)
			scratch[i] = levels[words[start + i]];
	return scratch;
}

/* Alpha is a blank here, for image_copy_alpha to fill. */
static const float *
arrange(const struct job *job, const float *values, size_t count, float *restrict scratch)
{
	const int from = job->from->channels, to = job->to->channels;
	float *out = scratch;

	if (from == to)
		return values;
	for (const float *in = values; count > 0; count--, in += from, out += to) {
		if (from < 3)
			out[0] = out[1] = out[2] = in[0];
		else if (to < 3)
			out[0] = (float)(0.2126 * in[0] + 0.7152 * in[1] + 0.0722 * in[2]);
		else
			memcpy(out, in, 3 * sizeof *out);
		if (to % 2 == 0)
			out[to - 1] = 0;
	}
	return scratch;
}

/* The table is out by less than the margin, so only a value near a step needs the curve itself. */
static bool
encode_words(const struct job *job, const float *values, uint16_t *words, size_t count)
{
	const float margin = 0.05f;
	float codes[4 * SPAN];
	bool found_nan = false;

	memcpy(codes, values, count * sizeof *codes);
	memset(codes + count, 0, (4 * SPAN - count) * sizeof *codes);
	SIMD_AT(job->level, curve_table_apply)(job->converter->curve, codes, count);
	for (size_t i = 0; i < count; i++) {
		found_nan |= isnan(values[i]) != 0;
		words[i] = (uint16_t)(codes[i] - margin);
		if (words[i] != (uint16_t)(codes[i] + margin))
			words[i] = (uint16_t)(srgb_encode(values[i]) * UINT16_MAX + 0.5);
	}
	return found_nan;
}

/* Returns whether NaN went into an integer. */
static bool
store(const struct job *job, struct span span, const float *values)
{
	struct image *to = job->to;
	const size_t start = span.first * (size_t)to->channels;
	const size_t count = span.count * (size_t)to->channels;
	bool found_nan = false;

	if (to->type == SAMPLE_FLOAT) {
		memcpy((float *)to->samples + start, values, count * sizeof *values);
		return false;
	}
	if (to->type == SAMPLE_U8 && job->encode)
		return SIMD_AT(job->level, quantize_run)(job->converter->codes, values,
		                                         (uint8_t *)to->samples + start, count);
	if (job->encode)
		return encode_words(job, values, (uint16_t *)to->samples + start, count);
	for (size_t i = 0; i < count; i++) {
		found_nan |= isnan(values[i]) != 0;
		image_set_sample(to, start + i, values[i]);
	}
	return found_nan;
}

static void
blacken_nan(struct image *to, struct span span, const float *values)
{
	const size_t channels = (size_t)to->channels, size = channels * sample_size(to->type);

	for (size_t i = 0; i < span.count * channels; i++)
		if (isnan(values[i]))
			memset((char *)to->samples + (span.first + i / channels) * size, 0, size);
}

void
image_copy_alpha(const struct image *from, struct image *to, size_t first, size_t count)
{
	for (size_t end = first + 1; end <= first + count && image_has_alpha(to); end++)
		image_set_sample(to, end * (size_t)to->channels - 1,
		                 image_has_alpha(from)
		                         ? image_sample(from, end * (size_t)from->channels - 1)
		                         : 1);
}

void
image_warn_of_nan(bool *has_warned, const struct error *err)
{
	if (!*has_warned)
		error_warn(err, NOWHERE, "some pixels are NaN, and were written as black");
	*has_warned = true;
}

static void
convert_band(void *context, size_t band, int worker)
{
	struct job *job = context;
	const size_t pixels = image_pixel_count(job->from);
	float loaded[4 * SPAN] = {0}, arranged[4 * SPAN] = {0};

	(void)worker;
	for (size_t first = band * BAND; first < pixels && first / BAND == band; first += SPAN) {
		const struct span span = {first, pixels - first < SPAN ? pixels - first : SPAN};
		const float *values = arrange(job, load(job, span, loaded), span.count, arranged);

		if (store(job, span, values)) {
			blacken_nan(job->to, span, values);
			job->found_nan = true;
		}
		image_copy_alpha(job->from, job->to, span.first, span.count);
	}
}

/* Decides on the curves, and tags the result to match. */
static void
plan(struct job *job)
{
	const struct image *from = job->from;
	struct image *to = job->to;
	const bool from_float = from->type == SAMPLE_FLOAT, to_float = to->type == SAMPLE_FLOAT;
	const bool to_grey = image_has_color(from) && !image_has_color(to);

	job->decode = !from_float && image_is_srgb(from) && (to_float || to_grey);
	job->encode = !to_float && (job->decode || (from_float && image_is_linear(from)));
	to->tag = from->tag;
	if (job->decode || job->encode)
		to->tag.space[0] = to->tag.curve[0] = '\0';
	else
		snprintf(to->tag.space, sizeof to->tag.space, "%s", image_space(from));
}

static bool
prepare_levels(struct converter *converter, unsigned maxval, bool decode, struct error *err)
{
	if (converter->levels_maxval == maxval && converter->levels_decoded == decode)
		return true;
	if (!converter->levels)
		converter->levels = memory_new(UINT16_MAX + 1, sizeof *converter->levels, err);
	if (!converter->levels)
		return false;
	for (unsigned code = 0; code <= maxval; code++) {
		const double stored = (double)code / maxval;
		converter->levels[code] = (float)(decode ? srgb_decode(stored) : stored);
	}
	converter->levels_maxval = maxval;
	converter->levels_decoded = decode;
	return true;
}

static bool
prepare_encoding(struct converter *converter, enum sample_type type, struct error *err)
{
	const struct transfer srgb = {.type = TRANSFER_SRGB};

	if (type == SAMPLE_U8 && !converter->codes)
		converter->codes = quantize_table_new(srgb, err);
	if (type == SAMPLE_U16 && !converter->curve)
		converter->curve = curve_table_new(srgb, err);
	return type == SAMPLE_U8 ? converter->codes != NULL : converter->curve != NULL;
}

static bool
has_format(const struct image *image, struct pixel_format format)
{
	return image->channels == format.channels && image->type == format.type &&
	       (image->type == SAMPLE_FLOAT ||
	        image->maxval == (image->type == SAMPLE_U8 ? UINT8_MAX : UINT16_MAX));
}

const struct image *
image_convert(struct converter *converter, const struct image *image, struct pixel_format format,
              struct error *err)
{
	struct job job = {.converter = converter, .from = image, .to = &converter->result};

	if (has_format(image, format))
		return image;
	if (!image_resize(job.to, image->width, image->height, format.channels, format.type, err))
		return NULL;
	plan(&job);
	if (image->type != SAMPLE_FLOAT &&
	    !prepare_levels(converter, image->maxval, job.decode, err))
		return NULL;
	if (job.encode && !prepare_encoding(converter, format.type, err))
		return NULL;

	job.level = simd_level();
	parallel_for(converter->threads, (image_pixel_count(image) + BAND - 1) / BAND, convert_band,
	             &job);
	if (job.found_nan)
		image_warn_of_nan(&converter->warned_of_nan, err);
	return job.to;
}

void
converter_free(struct converter *converter)
{
	image_free(&converter->result);
	free(converter->codes);
	free(converter->curve);
	free(converter->levels);
	*converter = (struct converter){0};
}
