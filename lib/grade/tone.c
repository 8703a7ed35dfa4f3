#include "grade/tone.h"

#include <math.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "base/number.h"
#include "base/parallel.h"
#include "color/space.h"
#include "image/convert.h"
#include "math/noise.h"

enum { BAND = 1 << 18 }; /* pixels that are worth starting a thread for */

static bool
parse_three(struct tone *tone, const char *text, struct error *err)
{
	double gammas[3];
	bool is_legal = number_parse_list(text + strspn(text, " "), gammas, 3) == 3;

	for (int i = 0; i < 3 && is_legal; i++) {
		is_legal = gammas[i] >= 0.01 && gammas[i] <= 100;
		tone->curves[i] = (struct transfer){TRANSFER_POWER, gammas[i]};
	}
	return is_legal ||
	       error_set(err,
	                 "\"%.60s\" is not three gammas from 0.01 to 100; write decimals "
	                 "with a point",
	                 text);
}

bool
tone_parse(struct tone *tone, const char *text, struct error *err)
{
	double number;

	if (strchr(text, ',') ? !parse_three(tone, text, err)
	                      : !transfer_parse(tone->curves, text, err)) {
		err->kind = ERROR_MISUSE;
		return false;
	}
	tone->is_named = !number_scan(text, &number);
	if (!strchr(text, ','))
		tone->curves[2] = tone->curves[1] = tone->curves[0];
	return true;
}

static bool
is_uniform(const struct tone *tone)
{
	return transfer_equal(tone->curves[0], tone->curves[1]) &&
	       transfer_equal(tone->curves[0], tone->curves[2]);
}

static double
apply_curve(const struct tone *tone, size_t channel, double value)
{
	return (tone->decodes ? transfer_decode : transfer_encode)(tone->curves[channel], value);
}

bool
tone_row(void *context, struct grade_row *row, struct error *err)
{
	if (row->count != 1 && row->count != 3)
		return error_set(
			err, "the row is too %s: a colour is three numbers, or a grey one, not %zu",
			row->count < 3 ? "short" : "long", row->count);
	if (row->count == 1 && !is_uniform(context))
		for (; row->count < 3; row->count++)
			row->numbers[row->count] = row->numbers[0];
	for (size_t i = 0; i < row->count; i++)
		row->numbers[i] = apply_curve(context, i, row->numbers[i]);
	return true;
}

static unsigned
code_of(const struct tone *tone, size_t channel, unsigned code, unsigned maxval,
        unsigned result_maxval)
{
	return (unsigned)floor(clamp(apply_curve(tone, channel, (double)code / maxval), 0, 1) *
	                               result_maxval +
	                       0.5);
}

void
tone_add_table(const struct tone *tone, int bits, struct buffer *text)
{
	const unsigned maxval = (1U << bits) - 1;

	for (unsigned code = 0; code <= maxval; code++) {
		double row[4] = {code};

		for (size_t i = 0; i < 3; i++)
			row[i + 1] = code_of(tone, i, code, maxval, maxval);
		grade_add_row(text, row, is_uniform(tone) ? 2 : 4);
	}
}

void
tone_add_levels(const struct tone *tone, int bits, struct buffer *text)
{
	const unsigned maxval = (1U << bits) - 1;
	double counts[3] = {1, 1, 1};

	for (size_t i = 0; i < 3; i++)
		for (unsigned code = 1; code <= maxval; code++)
			counts[i] += code_of(tone, i, code, maxval, maxval) !=
			             code_of(tone, i, code - 1, maxval, maxval);
	grade_add_row(text, counts, is_uniform(tone) ? 1 : 3);
}

static bool
prepare_tables(struct tone *tone, unsigned maxval, struct error *err)
{
	const size_t count = (size_t)maxval + 1;

	if (tone->maxval == maxval && tone->result_maxval == tone->result.maxval)
		return true;
	free(tone->levels);
	free(tone->codes);
	tone->levels = memory_new(3 * count, sizeof *tone->levels, err);
	tone->codes = memory_new(3 * count, sizeof *tone->codes, err);
	if (!tone->levels || !tone->codes)
		return false;
	for (size_t i = 0; i < 3 * count; i++) {
		tone->levels[i] = (float)apply_curve(tone, i / count, (double)(i % count) / maxval);
		tone->codes[i] = (uint16_t)code_of(tone, i / count, (unsigned)(i % count), maxval,
		                                   tone->result.maxval);
	}
	tone->maxval = maxval;
	tone->result_maxval = tone->result.maxval;
	return true;
}

struct task {
	struct tone *tone;
	const struct image *frame;
	size_t pixels;
	atomic_bool found_nan;
};

/* The usual case, which is worth a loop of its own. */
static void
look_up_bytes(const struct task *task, size_t first, size_t count)
{
	const size_t stride = (size_t)task->tone->maxval + 1;
	const uint16_t *red = task->tone->codes, *green = red + stride, *blue = green + stride;
	const uint8_t *restrict from = (const uint8_t *)task->frame->samples + 3 * first;
	uint8_t *restrict to = (uint8_t *)task->tone->result.samples + 3 * first;

	for (size_t i = 0; i < 3 * count; i += 3) {
		to[i] = (uint8_t)red[from[i]];
		to[i + 1] = (uint8_t)green[from[i + 1]];
		to[i + 2] = (uint8_t)blue[from[i + 2]];
	}
}

/* From -0.5 to 0.5: a lattice with little low-frequency noise (Roberts 2018). */
static double
dither_at(size_t pixel, int width)
{
	const size_t row = pixel / (size_t)width, column = pixel % (size_t)width;
	const double sum = 0.5 + EVEN_STEP_X * (double)column + EVEN_STEP_Y * (double)row;

	return 0.999 * (sum - floor(sum) - 0.5);
}

static size_t
color_count(const struct image *image)
{
	return image_has_color(image) ? 3 : 1;
}

/* Returns false, and black, if the pixel holds NaN. */
static bool
curve_floats(const struct tone *tone, const struct image *frame, size_t pixel, double color[3])
{
	const float *samples = (const float *)frame->samples + pixel * (size_t)frame->channels;
	const size_t step = image_has_color(frame);
	const bool is_nan = isnan(samples[0]) || isnan(samples[step]) || isnan(samples[2 * step]);

	for (size_t i = 0; i < color_count(&tone->result); i++)
		color[i] = is_nan ? 0 : apply_curve(tone, i, samples[i * step]);
	return !is_nan;
}

/* The levels are only floats, so exact rounding goes by the codes. */
static void
curve_codes(const struct tone *tone, const struct image *frame, size_t pixel, double color[3])
{
	const size_t first = pixel * (size_t)frame->channels, step = image_has_color(frame);
	const bool is_rounded = tone->result.type != SAMPLE_FLOAT && !tone->dithers;

	for (size_t i = 0; i < color_count(&tone->result); i++) {
		const size_t entry =
			i * ((size_t)frame->maxval + 1) + image_code(frame, first + i * step);

		color[i] = is_rounded ? (double)tone->codes[entry] / tone->result.maxval
		                      : tone->levels[entry];
	}
}

static void
tone_pixel(struct task *task, size_t pixel)
{
	struct image *result = &task->tone->result;
	const bool dithers = task->tone->dithers && result->type != SAMPLE_FLOAT;
	const double noise = dithers ? dither_at(pixel, result->width) / result->maxval : 0;
	double color[3] = {0};

	if (task->frame->type != SAMPLE_FLOAT)
		curve_codes(task->tone, task->frame, pixel, color);
	else if (!curve_floats(task->tone, task->frame, pixel, color))
		task->found_nan = true;
	for (size_t i = 0; i < color_count(result); i++)
		image_set_sample(result, pixel * (size_t)result->channels + i,
		                 dithers ? color[i] + noise : color[i]);
}

static void
run_band(void *context, size_t band, int worker)
{
	struct task *task = context;
	const struct image *frame = task->frame;
	const size_t first = band * BAND,
		     count = task->pixels - first < BAND ? task->pixels - first : BAND;

	(void)worker;
	if (frame->type == SAMPLE_U8 && task->tone->result.type == SAMPLE_U8 &&
	    frame->channels == 3 && !task->tone->dithers) {
		look_up_bytes(task, first, count);
		return;
	}
	for (size_t pixel = first; pixel < first + count; pixel++)
		tone_pixel(task, pixel);
	image_copy_alpha(frame, &task->tone->result, first, count);
}

/* Rec. 709's primaries go by two names, and those of a profile by none. */
static const char *
space_under(struct transfer curve, const struct image *frame)
{
	if (image_has_foreign_profile(frame))
		return SPACE_OF_PROFILE;
	if (!image_is_srgb(frame) && !image_is_linear(frame))
		return image_space(frame);
	return transfer_equal(curve, TRANSFER_LINEAR) ? "linear" : "srgb";
}

/* A standard curve goes into the tag, and outdates any profile. An adjustment changes neither. */
static bool
label(struct tone *tone, const struct image *frame, struct error *err)
{
	struct image *result = &tone->result;
	const struct transfer curve = tone->decodes ? TRANSFER_LINEAR : tone->curves[0];
	struct color_space space;

	result->tag = frame->tag;
	buffer_truncate(&result->profile, 0);
	if (!tone->is_named) {
		if (!tone->decodes && !tone->warned_of_tag && frame->type == SAMPLE_FLOAT &&
		    result->type != SAMPLE_FLOAT && strcmp(frame->tag.space, "linear") == 0) {
			error_warn(err, NOWHERE,
			           "the tag still says linear, so the next program will encode "
			           "this again; -g srgb records its curve");
			tone->warned_of_tag = true;
		}
		if (result->channels == frame->channels)
			buffer_add(&result->profile, frame->profile.bytes, frame->profile.length);
		return buffer_check(&result->profile, err);
	}
	const char *name = space_under(curve, frame);
	snprintf(result->tag.space, sizeof result->tag.space, "%s", name);
	transfer_name(result->tag.curve, curve);
	if (space_parse(&space, name, &(struct error){0}) &&
	    transfer_equal(space.own_transfer, curve))
		result->tag.curve[0] = '\0';
	return true;
}

const struct image *
tone_image(void *context, const struct image *frame, enum sample_type type, struct error *err)
{
	struct tone *tone = context;
	struct task task = {.tone = tone, .frame = frame, .pixels = image_pixel_count(frame)};
	const int channels = is_uniform(tone) ? frame->channels : 3 + image_has_alpha(frame);

	if (!image_resize(&tone->result, frame->width, frame->height, channels, type, err) ||
	    (frame->type != SAMPLE_FLOAT && !prepare_tables(tone, frame->maxval, err)))
		return NULL;
	parallel_for(tone->threads, (task.pixels + BAND - 1) / BAND, run_band, &task);
	if (task.found_nan)
		image_warn_of_nan(&tone->warned_of_nan, err);
	return label(tone, frame, err) ? &tone->result : NULL;
}

void
tone_free(struct tone *tone)
{
	free(tone->levels);
	free(tone->codes);
	image_free(&tone->result);
}
