#include "npr/subject.h"

#include "image/tag_camera.h"
#include "plane/channels.h"
#include "plane/filter.h"

enum { SAMPLES = 6000, NOISE_BINS = 48 };

/* A cut is where this share of the picture differs by so much, summed over the channels. */
#define CUT_SHARE 0.45
#define CUT_DIFFERENCE 0.18f

/* Differences beyond this are never taken for noise. */
#define MOST_NOISE (5.0f / 255)

static bool
load(struct subject *subject, const struct image *frame, struct error *err)
{
	struct plane *canvas = subject->canvas;

	if (!planes_from_image(canvas, frame->channels, frame, subject->threads, err) ||
	    !planes_resize(subject->scratch, 3 + image_has_alpha(frame), frame->width,
	                   frame->height, err) ||
	    !planes_resize(&subject->luma, 1, frame->width, frame->height, err))
		return false;
	if (!image_has_color(frame) && !planes_add_color(canvas, err))
		return false;
	subject->is_transparent = image_is_transparent(frame);
	return !subject->is_transparent || SIMD_PICK(subject_bleed)(subject, err);
}

static bool
take_geometry(struct subject *subject, const struct image *frame, struct error *err)
{
	struct camera camera;

	subject->geometry = frame->geometry.count > 0 ? frame->geometry.items : NULL;
	if (!subject->geometry || !image_tag_camera(&frame->tag, &camera, err))
		camera = (struct camera){.rotation = QUAT_IDENTITY, .fov = 40};
	subject->projector = projector_make(&camera, frame->width, frame->height);
	return !error_failed(err);
}

/* A G-buffer's motion is from the frame just before, so it is no use if that was left out. */
static bool
find_motion(struct subject *subject, const struct image *frame, bool has_motion, struct error *err)
{
	const bool is_next =
		frame->tag.frame == TAG_UNKNOWN || frame->tag.frame == subject->number + 1;

	if (subject->geometry && (is_next || !has_motion)) {
		subject->has_flow = false;
		return !has_motion || movement_from_geometry(&subject->movement, frame, err);
	}
	if (has_motion && !subject->has_flow && !flow_add(&subject->flow, &subject->luma, err))
		return false;
	SIMD_PICK(subject_weigh)(subject, &subject->luma, subject->canvas);
	subject->has_flow = true;
	return flow_add(&subject->flow, &subject->luma, err) &&
	       (!has_motion || (flow_find(&subject->flow, err) &&
	                        movement_from_flow(&subject->movement, &subject->flow, err)));
}

/* Compares some pixels with where they were. False at a cut; else gives the noise's deviation. */
static bool
is_same_shot(const struct subject *subject, float *noise)
{
	const int step = 1 + (int)sqrt((double)subject->width * subject->height / SAMPLES);
	long counts[NOISE_BINS + 1] = {0}, all = 0, alike = 0, below = 0;
	int median = 0;

	for (int y = 0; y < subject->height; y += step)
		for (int x = 0; x < subject->width; x += step, all++) {
			float was[2];

			movement_look_back(&subject->movement, (float)x + 0.5f, (float)y + 0.5f,
			                   was);
			was[0] += (float)x + 0.5f;
			was[1] += (float)y + 0.5f;
			const struct tap tap = plane_tap(subject->color, was[0], was[1]);
			float difference = 0;

			for (int c = 0; c < 3; c++)
				difference += fabsf(plane_row(&subject->canvas[c], y)[x] -
				                    plane_read(&subject->color[c], tap));
			alike += difference < CUT_DIFFERENCE &&
			         subject_holds(subject, was[0], was[1], 1);
			counts[(int)clampf(difference / 3 / 0.75f / MOST_NOISE * NOISE_BINS, 0,
			                   NOISE_BINS)]++;
		}
	while (median < NOISE_BINS && 2 * (below += counts[median]) < all)
		median++;
	*noise = MOST_NOISE * (float)median / NOISE_BINS;
	return (double)alike >= (1 - CUT_SHARE) * (double)all;
}

static bool
start_afresh(struct subject *subject, struct error *err)
{
	if (!planes_resize(subject->color, 3, subject->width, subject->height, err))
		return false;
	for (int c = 0; c < 3; c++)
		plane_swap(&subject->color[c], &subject->canvas[c]);
	SIMD_PICK(subject_weigh)(subject, &subject->luma, subject->color);
	return true;
}

bool
subject_take(struct subject *subject, const struct image *frame, struct error *err)
{
	const bool goes_on = !subject->forgets && frame->width == subject->width &&
	                     frame->height == subject->height;
	float noise = 0;

	subject->width = frame->width;
	subject->height = frame->height;
	subject->flow.threads = subject->threads;
	if (!load(subject, frame, err) || !take_geometry(subject, frame, err) ||
	    (!subject->forgets && !find_motion(subject, frame, goes_on, err)))
		return false;
	subject->number = frame->tag.frame;
	subject->age = goes_on && is_same_shot(subject, &noise) ? subject->age + 1 : 0;
	if (subject->age > 0 ? !SIMD_PICK(subject_steady)(subject, noise, err)
	                     : !start_afresh(subject, err))
		return false;
	for (int c = 0; c < 3; c++)
		if (!plane_halve(&subject->half[c], &subject->color[c], subject->threads, err))
			return false;
	return true;
}

void
subject_deliver(struct subject *subject, struct image *image)
{
	const struct plane *canvas = subject->canvas;

	if (!image_has_color(image))
		SIMD_PICK(subject_weigh)(subject, subject->scratch, canvas);
	planes_to_image(image,
	                image_has_color(image)
	                        ? canvas
	                        : (const struct plane[]){subject->scratch[0], canvas[3]},
	                image->channels, subject->threads);
}

void
subject_free(struct subject *subject)
{
	planes_free(subject->color, 3);
	planes_free(&subject->luma, 1);
	planes_free(subject->half, 3);
	planes_free(&subject->change, 1);
	planes_free(subject->canvas, 4);
	planes_free(subject->scratch, 4);
	movement_free(&subject->movement);
	flow_free(&subject->flow);
}
