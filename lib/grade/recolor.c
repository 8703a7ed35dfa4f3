#include "grade/recolor.h"

#include <stdatomic.h>
#include <string.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "image/convert.h"

enum { BAND = 256 * FIT_SPAN }; /* pixels that are worth starting a thread for */

/* Profiles of one space differ by about this much, which puts no colour out of gamut. */
#define PROFILE_ERROR 1e-3f

static void
forget_spaces(struct recolor *recolor)
{
	space_free(&recolor->from);
	space_free(&recolor->to);
	recolor->is_ready = false;
}

/* Completes the plan, once the source is known. */
static bool
aim(struct recolor *recolor, const char *usual_target, struct error *err)
{
	const struct recolor_params *params = &recolor->params;
	const double gain = exp2(params->exposure);

	if (!spaces_resolve_target(&recolor->to, params->to, usual_target, err))
		return false;
	if (params->method != FIT_NONE && !color_model_is_of_rgb(recolor->to.model))
		return error_misuse(err, "%s has no gamut to fit into; --to wants an RGB space",
		                    recolor->to.name);
	recolor->matrix = mat3_mul(mat3_diagonal(vec3(gain, gain, gain)),
	                           space_matrix(&recolor->from, &recolor->to));
	recolor->fit = fit_make(params->method, recolor->matrix, &recolor->to, params->knee);
	if (recolor->from.profile || recolor->to.profile) {
		recolor->fit.slack = PROFILE_ERROR;
		recolor->fit.high = 1 + PROFILE_ERROR;
	}
	recolor->is_ready = true;
	return true;
}

bool
recolor_prepare(struct recolor *recolor, struct error *err)
{
	return recolor->is_ready ||
	       (spaces_resolve(&recolor->from, recolor->params.from, "srgb", err) &&
	        aim(recolor, "srgb", err));
}

/* The steps after the fit: dimming a whole image, and marking. */
static void
finish_span(const struct recolor *recolor, struct fit_span *span)
{
	const bool dims = recolor->params.method == FIT_SCALE_IMAGE;
	const float peak = fmaxf(recolor->peak, 1);

	for (size_t channel = 0; channel < 3; channel++) {
		float *values = span->channels[channel];

		for (size_t i = 0; i < span->count && dims; i++)
			values[i] = values[i] < peak ? values[i] / peak : 1;
		for (size_t i = 0; i < span->count && recolor->params.marks; i++)
			values[i] = span->is_outside[i] ? (float)(channel != 1) : values[i];
	}
}

/* An infinite pixel has no say, or it would turn all the others black. */
static float
peak_of(const struct fit_span *span, float peak)
{
	for (size_t i = 0; i < span->count; i++) {
		const float most = fmaxf(span->channels[0][i],
		                         fmaxf(span->channels[1][i], span->channels[2][i]));

		if (most > peak && most < FIT_BRIGHTEST / 100)
			peak = most;
	}
	return peak;
}

/* Returns the colour in the target's linear form, before any fit. */
static struct vec3
fit_one(const struct recolor *recolor, struct vec3 color, struct fit_span *span)
{
	const struct vec3 linear = space_decode(&recolor->from, color);
	const double values[] = {linear.x, linear.y, linear.z};

	span->count = 1;
	for (size_t channel = 0; channel < 3; channel++) {
		memset(span->channels[channel], 0, 16 * sizeof(float));
		span->channels[channel][0] = (float)clamp(values[channel], -1e30, 1e30);
	}
	SIMD_PICK(fit_apply)(&recolor->fit, span);
	return mat3_apply(recolor->matrix, linear);
}

struct vec3
recolor_color(struct recolor *recolor, struct vec3 color)
{
	struct fit_span span;

	if (recolor->params.method == FIT_NONE)
		return space_encode(&recolor->to, mat3_apply(recolor->matrix,
		                                             space_decode(&recolor->from, color)));
	const struct vec3 exact = fit_one(recolor, color, &span);
	const struct vec3 inside = {clamp(exact.x, 0, 1), clamp(exact.y, 0, 1),
	                            clamp(exact.z, 0, 1)};

	finish_span(recolor, &span);
	recolor->last.total++;
	recolor->last.outside += span.is_outside[0];
	recolor->all = recolor->last;

	const struct vec3 fitted = {span.channels[0][0], span.channels[1][0], span.channels[2][0]};
	const bool stayed = vec3_distance(fitted, inside) <= 1e-6 * vec3_length(inside);
	return space_encode(&recolor->to, stayed ? inside : fitted);
}

/* Whole numbers far above white were most likely meant as 8-bit codes. */
static void
warn_of_codes(struct recolor *recolor, const struct grade_row *row, const struct error *err)
{
	const struct vec3 color = vec3_load(row->numbers);

	if (recolor->warned_of_codes || recolor->from.model != COLOR_RGB ||
	    transfer_equal(recolor->from.transfer, TRANSFER_LINEAR) || vec3_greatest(color) < 16 ||
	    !vec3_equal(color, vec3(floor(color.x), floor(color.y), floor(color.z))))
		return;
	error_warn(err, row->where,
	           "white is 1 here, not 255; divide codes by 255, or write #rrggbb");
	recolor->warned_of_codes = true;
}

bool
recolor_row(void *context, struct grade_row *row, struct error *err)
{
	struct recolor *recolor = context;

	if (!grade_check_color(row, err) || !recolor_prepare(recolor, err))
		return false;
	warn_of_codes(recolor, row, err);
	vec3_store(row->numbers, recolor_color(recolor, vec3_load(row->numbers)));
	return true;
}

bool
recolor_survey_row(void *context, struct grade_row *row, struct error *err)
{
	struct recolor *recolor = context;
	struct fit_span span;

	if (!grade_check_color(row, err) || !recolor_prepare(recolor, err))
		return false;
	fit_one(recolor, vec3_load(row->numbers), &span);
	recolor->peak = peak_of(&span, recolor->peak);
	return true;
}

static bool
is_ready_for(const struct recolor *recolor, const struct image *frame, enum sample_type type)
{
	const struct image *known = &recolor->known;

	return recolor->is_ready && type == recolor->result.type && known->type == frame->type &&
	       known->maxval == frame->maxval && known->channels == frame->channels &&
	       strcmp(known->tag.space, frame->tag.space) == 0 &&
	       strcmp(known->tag.curve, frame->tag.curve) == 0 &&
	       spaces_share_white(&known->tag, &frame->tag) && frame->profile.length == 0 &&
	       known->profile.length == 0 && !frame->profile_is_broken;
}

/* What rounds to a legal code is not worth a warning. */
static void
allow_for_rounding(struct fit *fit, struct transfer transfer, enum sample_type type)
{
	const double half = 0.5 / (type == SAMPLE_U8 ? UINT8_MAX : UINT16_MAX);

	fit->low = (float)transfer_decode(transfer, -half);
	fit->high = fmaxf(fit->high, (float)transfer_decode(transfer, 1 + half));
}

static bool
prepare_for(struct recolor *recolor, const struct image *frame, enum sample_type type,
            struct error *err)
{
	forget_spaces(recolor);
	buffer_truncate(&recolor->result.profile, 0);
	recolor->known = *frame;
	if (!spaces_of_image(&recolor->from, recolor->params.from, frame, err) ||
	    !aim(recolor, type == SAMPLE_FLOAT ? "linear" : "srgb", err))
		return false;
	if (type != SAMPLE_FLOAT && recolor->params.method == FIT_NONE && !recolor->to.profile)
		allow_for_rounding(&recolor->fit, recolor->to.transfer, type);
	return codec_prepare_decoder(&recolor->decoder, &recolor->from, frame, err) &&
	       codec_prepare_encoder(&recolor->encoder, &recolor->to, type, err);
}

struct task {
	struct recolor *recolor;
	const struct image *frame;
	size_t pixels;
	enum simd_level level;
	float *peaks; /* by band, while they are being surveyed; then NULL */
	atomic_size_t outside;
	atomic_bool found_nan;
};

static bool
is_grey(const struct color_space *space)
{
	return space->profile && space->profile->is_grey;
}

static void
run_band(void *context, size_t band, int worker)
{
	struct task *task = context;
	struct recolor *recolor = task->recolor;
	const bool has_cube = recolor->to.model == COLOR_RGB && !is_grey(&recolor->to);
	const bool counts_clips = recolor->params.method == FIT_NONE && !has_cube;
	struct fit_span span = {0};
	size_t total = 0;

	(void)worker;
	for (size_t first = band * BAND; first < task->pixels && first / BAND == band;
	     first += FIT_SPAN) {
		span.count = task->pixels - first < FIT_SPAN ? task->pixels - first : FIT_SPAN;
		if (codec_decode(&recolor->decoder, task->frame, first, &span))
			task->found_nan = true;
		const size_t outside = SIMD_AT(task->level, fit_apply)(&recolor->fit, &span);
		if (task->peaks) {
			task->peaks[band] = peak_of(&span, task->peaks[band]);
			continue;
		}
		finish_span(recolor, &span);
		const size_t clipped =
			codec_encode(&recolor->encoder, &span, &recolor->result, first);
		total += counts_clips ? clipped : outside;
		image_copy_alpha(task->frame, &recolor->result, first, span.count);
	}
	task->outside += total;
}

static bool
survey_image(struct task *task, size_t bands, struct error *err)
{
	struct recolor *recolor = task->recolor;

	task->peaks = memory_new(bands, sizeof *task->peaks, err);
	if (!task->peaks)
		return false;
	parallel_for(recolor->params.threads, bands, run_band, task);
	recolor->peak = 0;
	for (size_t i = 0; i < bands; i++)
		recolor->peak = fmaxf(recolor->peak, task->peaks[i]);
	free(task->peaks);
	task->peaks = NULL;
	return true;
}

/* A grey stays one channel if it is sure to stay grey, and no profile for RGB has to go with it. */
static int
channels_for(const struct recolor *recolor, const struct image *frame)
{
	const bool stays_grey = !image_has_color(frame) && recolor->from.model == COLOR_RGB &&
	                        codec_is_plain(&recolor->to) && !recolor->params.marks;

	return (stays_grey || is_grey(&recolor->to) ? 1 : 3) + image_has_alpha(frame);
}

const struct image *
recolor_image(void *context, const struct image *frame, enum sample_type type, struct error *err)
{
	struct recolor *recolor = context;
	struct task task = {.recolor = recolor,
	                    .frame = frame,
	                    .pixels = image_pixel_count(frame),
	                    .level = simd_level()};
	const size_t bands = (task.pixels + BAND - 1) / BAND;

	if ((!is_ready_for(recolor, frame, type) && !prepare_for(recolor, frame, type, err)) ||
	    !image_resize(&recolor->result, frame->width, frame->height,
	                  channels_for(recolor, frame), type, err) ||
	    (recolor->params.method == FIT_SCALE_IMAGE && !survey_image(&task, bands, err)))
		return NULL;
	parallel_for(recolor->params.threads, bands, run_band, &task);
	if (task.found_nan)
		image_warn_of_nan(&recolor->warned_of_nan, err);

	const bool holds_all = type == SAMPLE_FLOAT && recolor->params.method == FIT_NONE;
	recolor->last = (struct recolor_tally){task.pixels, holds_all ? 0 : task.outside};
	recolor->all.total += recolor->last.total;
	recolor->all.outside += recolor->last.outside;
	recolor->result.tag = frame->tag;
	return spaces_label(&recolor->result, &recolor->to, err) ? &recolor->result : NULL;
}

void
recolor_free(struct recolor *recolor)
{
	forget_spaces(recolor);
	codec_free_decoder(&recolor->decoder);
	codec_free_encoder(&recolor->encoder);
	image_free(&recolor->result);
}
