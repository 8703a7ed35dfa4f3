#include "npr/painting.h"

#include "npr/chance.h"
#include "npr/style.h"
#include "plane/filter.h"

/* clang-format off */
static const struct brushwork presets[] = {
	/* radius, layers, shrinkage, threshold, length, spacing; opacity, jitter, stray, bristles, relief;
	   wetness, priming, saturation, lift */
	[PAINT_OIL]           = {17,   4, 0.5f,  0.07f,  3.5f, 1.25f,  0.92f, 0.25f, 0.1f, 0.6f,  0.65f,  0, 0,     1.1f,  0.1f},
	[PAINT_IMPRESSIONIST] = {7.5f, 3, 0.55f, 0.11f,  2.2f, 1.25f,  0.95f, 0.7f,  0.4f, 0.55f, 0.8f,   0, 0.2f,  1.25f, 0.45f},
	[PAINT_EXPRESSIONIST] = {9,    3, 0.55f, 0.12f,  8,    1.4f,   0.9f,  1,     0.1f, 0.9f,  1,      0, 0,     1.45f, 0.15f},
	[PAINT_WASH]          = {30,   4, 0.44f, 0.075f, 1.6f, 1.4f,   0.7f,  0.4f,  0.3f, 0,     0,      1, 0.12f, 1.25f, 0.9f},
	[PAINT_POINTILLIST]   = {4.2f, 2, 0.62f, 0.2f,   0,    1.3f,   1,     1.3f,  1,    0.15f, 0.3f,   0, 0.35f, 1.3f,  0.4f},
};
/* clang-format on */

/* In pixels. */
#define SMALLEST_BRUSH 1.0f

/* How the threshold rises with each brush. Without that, a busy picture would end as a copy. */
#define RELUCTANCE 0.4f

static struct brushwork
brushwork_for(const struct npr_params *params)
{
	struct brushwork work = presets[params->preset];

	work.radius = npr_or(params->brush, work.radius);
	work.layers = (int)npr_or(params->layers, (float)work.layers);
	work.threshold = npr_or(params->threshold, work.threshold);
	work.length = npr_or(params->length, work.length);
	work.opacity = npr_or(params->opacity, work.opacity);
	work.jitter = npr_or(params->jitter, work.jitter);
	work.bristles = npr_or(params->bristles, work.bristles);
	work.relief = npr_or(params->relief, work.relief);
	return work;
}

static const struct plane *
colors_at(const struct painting *painting, const struct subject *subject, int halvings)
{
	return halvings == 0   ? subject->color
	       : halvings == 1 ? subject->half
	                       : painting->smaller[halvings - 2];
}

/* The picture is blurred by about half the brush, at the smallest size that keeps that smooth. */
static bool
prepare_coat(struct painting *painting, const struct subject *subject, int layer, struct error *err)
{
	struct coat *coat = &painting->coats[layer];

	coat->work = &painting->work;
	coat->radius = greater(painting->work.radius * subject->scale *
	                               powf(painting->work.shrinkage, (float)layer),
	                       SMALLEST_BRUSH);
	coat->threshold =
		layer == 0 ? 0 : painting->work.threshold * (1 + RELUCTANCE * (float)(layer - 1));
	coat->halvings = (int)clampf(log2f(coat->radius / 1.6f), 0, PAINTING_LEVELS + 1);
	coat->error = &painting->error;
	coat->seed = chance_seed((uint32_t)subject->seed, (uint32_t)layer);
	const bool is_broad = coat->radius > 2.5f * subject->scale;

	coat->field = is_broad ? painting->broad : painting->field.fine;
	coat->field_halvings = is_broad ? BROAD_HALVINGS : FINE_HALVINGS;
	for (int c = 0; c < 3; c++) {
		for (int level = 2; layer == 0 && level <= coat->halvings; level++)
			if (!plane_halve(&painting->smaller[level - 2][c],
			                 colors_at(painting, subject, level - 1) + c,
			                 subject->threads, err))
				return false;
		if (!plane_blur(&coat->reference[c],
		                colors_at(painting, subject, coat->halvings) + c,
		                0.36f * coat->radius / (float)(1 << coat->halvings),
		                subject->threads, err))
			return false;
	}
	return true;
}

static bool
add_coat(struct painting *painting, struct subject *subject, int layer, struct error *err)
{
	struct coat *coat = &painting->coats[layer];

	if (!prepare_coat(painting, subject, layer, err))
		return false;
	if (layer == 0) {
		SIMD_PICK(painting_prime)(painting, subject);
	} else {
		SIMD_PICK(painting_compare)(coat, subject);
		if (!plane_halve(&painting->error, subject->scratch, subject->threads, err))
			return false;
	}
	if (!coat_update(coat, subject, err))
		return false;
	SIMD_PICK(painting_brush)(painting, coat, subject);
	return true;
}

static bool
find_ways(struct painting *painting, const struct subject *subject, struct error *err)
{
	const struct habit habit = {25, 0.03f};

	return field_find(&painting->field, subject, err) &&
	       (subject->geometry
	                ? field_slice(painting->broad, subject, vec3(0.25, 0.94, 0.22), habit, err)
	                : field_spread(painting->broad, &painting->field, subject,
	                               7 * subject->scale, habit, err));
}

static bool
draw(void *state, struct easel *easel, struct error *err)
{
	struct painting *painting = state;
	struct subject *subject = &easel->subject;
	const struct lines_style lines = {1.8f * subject->scale,
	                                  subject->geometry ? 0 : (float)easel->params.detail};

	painting->work = brushwork_for(&easel->params);
	painting->work.threshold /= greater((float)easel->params.detail, 0.01f);
	painting->grain_amount = npr_or(easel->params.grain, painting->work.wetness);
	painting->line_amount = npr_or(easel->params.lines, subject->geometry ? 0.45f : 0);
	if (!find_ways(painting, subject, err) ||
	    !planes_resize(&painting->body, 1, subject->width, subject->height, err) ||
	    (painting->line_amount > 0 &&
	     !lines_find(&painting->lines, &painting->field, subject, lines, err)) ||
	    (painting->grain_amount > 0 &&
	     !grain_update(&painting->grain, subject, greater(subject->scale, 0.6f), err)))
		return false;
	for (int layer = 0; layer < painting->work.layers; layer++)
		if (!add_coat(painting, subject, layer, err))
			return false;
	plane_pad(&painting->body);
	SIMD_PICK(painting_finish)(painting, subject);
	return true;
}

static void
release(void *state)
{
	struct painting *painting = state;

	field_free(&painting->field);
	planes_free(painting->broad, 2);
	for (int level = 0; level < PAINTING_LEVELS; level++)
		planes_free(painting->smaller[level], 3);
	for (int layer = 0; layer < PAINTING_MOST_LAYERS; layer++)
		coat_free(&painting->coats[layer]);
	planes_free(&painting->body, 1);
	planes_free(&painting->error, 1);
	grain_free(&painting->grain);
	lines_free(&painting->lines);
}

const struct style paint_style = {sizeof(struct painting), draw, release};
