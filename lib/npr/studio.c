#include "npr/studio.h"

#include <string.h>

#include "math/noise.h"
#include "npr/guide.h"

/* Marks grow with the picture from one of this area, but stay wide enough to draw. */
#define USUAL_AREA (1280.0 * 720)
#define LEAST_SCALE 0.7

/* As in a film that is shot on twos. */
#define DRAWINGS_A_SECOND 12

struct studio {
	struct easel easel;
	const struct style *style;
	void *state;
	struct converter to_integers, to_floats;
	struct image picture;
	struct image last; /* a copy of the frame that it was drawn from */
	long count;        /* of frames so far */
};

static bool
draw_anew(struct studio *studio, const struct image *frame, struct error *err)
{
	const struct npr_params *params = &studio->easel.params;
	struct subject *subject = &studio->easel.subject;
	const struct rate rate = rate_or_default(frame->tag.fps);

	subject->scale =
		(float)(params->scale *
	                fmax(sqrt((double)frame->width * frame->height / USUAL_AREA), LEAST_SCALE));
	subject->boil = (float)params->boil * subject->scale;
	if (!subject_take(subject, frame, err))
		return false;
	const long count = !params->afresh                  ? subject->age
	                   : subject->number == TAG_UNKNOWN ? studio->count
	                                                    : subject->number;

	studio->count++;

	subject->drawing =
		params->boil > 0
			? noise_seed(subject->seed, (uint64_t)(fmax(rate_time(rate, count), 0) *
	                                                               DRAWINGS_A_SECOND +
	                                                       1e-6))
			: 0;
	if (!studio->style->draw(studio->state, &studio->easel, err) ||
	    !image_shape_like(&studio->picture, frame, err))
		return false;
	if (params->boil > 0)
		SIMD_PICK(studio_waver)(subject);
	subject_deliver(subject, &studio->picture);
	return true;
}

static bool
is_repeat(const struct image *last, const struct image *frame)
{
	return last->width == frame->width && last->height == frame->height &&
	       last->channels == frame->channels && last->type == frame->type &&
	       last->maxval == frame->maxval &&
	       memcmp(last->samples, frame->samples, image_size(frame)) == 0;
}

/* A frame that is held gets the very same picture. */
static bool
draw(struct studio *studio, const struct image *frame, struct error *err)
{
	if (studio->easel.params.boil > 0 || frame->geometry.count > 0) {
		studio->last.width = 0;
		return draw_anew(studio, frame, err);
	}
	if (is_repeat(&studio->last, frame)) {
		studio->picture.tag = frame->tag;
		return true;
	}
	if (!image_shape_like(&studio->last, frame, err))
		return false;
	memcpy(studio->last.samples, frame->samples, image_size(frame));
	return draw_anew(studio, frame, err);
}

/* Floats are drawn as a screen would show them. */
static const struct image *
apply(void *context, const struct image *frame, struct error *err)
{
	struct studio *studio = context;

	if (frame->type != SAMPLE_FLOAT)
		return draw(studio, frame, err) ? &studio->picture : NULL;
	const struct image *shown =
		image_convert(&studio->to_integers, frame,
	                      (struct pixel_format){frame->channels, SAMPLE_U16}, err);

	return shown && draw(studio, shown, err)
	               ? image_convert(&studio->to_floats, &studio->picture,
	                               (struct pixel_format){frame->channels, SAMPLE_FLOAT}, err)
	               : NULL;
}

static void
release(void *context)
{
	struct studio *studio = context;

	if (studio->state)
		studio->style->release(studio->state);
	free(studio->state);
	subject_free(&studio->easel.subject);
	planes_free(&studio->easel.guide, 1);
	converter_free(&studio->to_integers);
	converter_free(&studio->to_floats);
	image_free(&studio->picture);
	image_free(&studio->last);
	free(studio);
}

bool
studio_open(struct image_filter *filter, const struct npr_params *params, struct error *err)
{
	static const struct style *const styles[] = {&paint_style, &ink_style, &pencil_style,
	                                             &cartoon_style, &tufts_style};
	struct studio *studio = memory_new(1, sizeof *studio, err);

	*filter = (struct image_filter){studio, apply, !params->afresh, release};
	if (!studio)
		return false;
	studio->easel.params = *params;
	studio->easel.subject = (struct subject){.threads = params->threads,
	                                         .seed = noise_seed(params->seed, 0),
	                                         .forgets = params->afresh};
	studio->to_integers.threads = studio->to_floats.threads = params->threads;
	studio->style = styles[params->style];
	studio->state = memory_new(1, studio->style->size, err);
	return studio->state &&
	       (!params->guide || guide_load(&studio->easel.guide, params->guide, err));
}
