/*
 * A frame as the styles see it: freed of the noise between frames, and with its motion. Colours are
 * the stored values from 0 to 1, which are about even to the eye. All planes here are padded.
 */
#pragma once

#include <math.h>

#include "base/simd.h"
#include "geom/camera.h"
#include "npr/movement.h"

/* Start with the first three set. */
struct subject {
	int threads;
	uint64_t seed;
	bool forgets; /* every frame is new */

	int width, height;
	float scale;      /* of marks: 1 suits 1280x720 */
	float boil;       /* how far each drawing may stray from the last, in pixels */
	uint64_t drawing; /* changes whenever it does */
	long age;         /* frames since a cut; at 0 there is no motion, and no mark is kept */

	struct plane color[3], luma;
	struct plane half[3]; /* the colours at half the size */
	struct plane
		change; /* of the luma since the frame before, which its motion does not explain */
	struct movement movement;

	const struct gbuffer_pixel *geometry; /* borrowed from the frame, or NULL */
	struct projector projector;           /* its camera, or else a usual one */
	bool is_transparent;

	/* The style paints the first three. The fourth is the frame's alpha, if it has any. */
	struct plane canvas[4];
	struct plane scratch[4]; /* the fourth likewise */

	struct flow flow;
	bool has_flow; /* it has been given the last frame */
	long number;   /* that frame's, from its tag */
};

/* Moves on to a frame of integers, which must outlast the work on it. */
bool subject_take(struct subject *subject, const struct image *frame, struct error *err);

/* Puts the canvas into an image of the frame's shape. */
void subject_deliver(struct subject *subject, struct image *image);

void subject_free(struct subject *subject);

/* The workings of those. */
SIMD_DECLARE(void, subject_weigh,
             (const struct subject *subject, const struct plane *luma,
              const struct plane colors[3]));
SIMD_DECLARE(bool, subject_steady, (struct subject * subject, float noise, struct error *err));
SIMD_DECLARE(bool, subject_bleed, (struct subject * subject, struct error *err));

static inline bool
subject_holds(const struct subject *subject, float x, float y, float margin)
{
	return x >= -margin && y >= -margin && x < (float)subject->width + margin &&
	       y < (float)subject->height + margin;
}

/* Whether what is here is not what the frame before showed. */
static inline bool
subject_is_new_at(const struct subject *subject, float x, float y)
{
	return subject->age == 0 || fabsf(plane_pick(&subject->change, x, y)) > 0.03f;
}

/* There must be geometry. */
static inline const struct gbuffer_pixel *
subject_surface(const struct subject *subject, float x, float y)
{
	return &subject->geometry[(size_t)clampf(y, 0, (float)subject->height - 1) *
	                                  (size_t)subject->width +
	                          (size_t)clampf(x, 0, (float)subject->width - 1)];
}

static inline float
surface_agreement(const struct gbuffer_pixel *a, const struct gbuffer_pixel *b)
{
	return a->normal[0] * b->normal[0] + a->normal[1] * b->normal[1] +
	       a->normal[2] * b->normal[2];
}

/* Whether a stroke may join two near places: they are on one object, or on two that lie flush. */
static inline bool
subject_joins(const struct subject *subject, float x, float y, float to_x, float to_y)
{
	if (!subject->geometry)
		return true;
	const struct gbuffer_pixel *a = subject_surface(subject, x, y),
				   *b = subject_surface(subject, to_x, to_y);

	return a->id == b->id ||
	       (surface_agreement(a, b) > 0.9f && fabsf(a->depth - b->depth) < 0.01f * a->depth);
}

/* The id of the object here, or 0. */
static inline uint32_t
subject_object(const struct subject *subject, float x, float y)
{
	return subject->geometry ? subject_surface(subject, x, y)->id : 0;
}
