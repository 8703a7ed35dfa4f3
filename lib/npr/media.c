/* The ink and pencil styles: how each hand draws. */
#include "npr/drawing.h"

static struct shading_style
shading_for(const struct easel *easel, float blank, float indication)
{
	const struct npr_params *params = &easel->params;

	return (struct shading_style){(float)params->tone, blank,
	                              npr_or(params->indication, params->guide ? 1 : indication),
	                              params->guide ? &easel->guide : NULL};
}

static bool
draw_in_ink(void *state, struct easel *easel, struct error *err)
{
	struct drawing *drawing = state;
	struct subject *subject = &easel->subject;
	const float scale = subject->scale, spacing = greater(4.6f * scale, 2.5f);
	const struct finish finish = {drawing, subject, npr_or(easel->params.lines, 1),
	                              npr_or(easel->params.grain, 0), (float)easel->params.color};
	const struct drawing_style style = {
		.lines = {2 * scale * (finish.lines > 0 ? finish.lines : 1),
	                  (float)easel->params.detail},
		.shading = shading_for(easel, 0.15f, 0.4f),
		.hatch = {spacing, .length = 36, .pliancy = 0.6f, .stray = 0.01f, .tremor = 0.035f,
	                  .unevenness = 0.25f},
		.nib = {.width = 0.2f * spacing, .swell = 1.1f, .chisel = 0.1f},
		.habit = {50, 0.1f},
		.reach = 14 * scale,
		.turns = {0, -62, 50},
	};

	if (!drawing_update(drawing, subject, &style, err) ||
	    (finish.grain > 0 && !grain_update(&drawing->grain, subject, 0.8f * scale, err)))
		return false;
	SIMD_PICK(drawing_ink)(&finish);
	return true;
}

static bool
draw_in_pencil(void *state, struct easel *easel, struct error *err)
{
	struct drawing *drawing = state;
	struct subject *subject = &easel->subject;
	const float scale = subject->scale, spacing = greater(4.4f * scale, 2.5f);
	const struct finish finish = {drawing, subject, npr_or(easel->params.lines, 1),
	                              npr_or(easel->params.grain, 1), (float)easel->params.color};
	const struct drawing_style style = {
		.lines = {1.7f * scale * (finish.lines > 0 ? finish.lines : 1),
	                  (float)easel->params.detail},
		.shading = shading_for(easel, 0.1f, 0.35f),
		.hatch = {spacing, .length = 22, .pliancy = 0.25f, .stray = 0.06f, .tremor = 0.03f,
	                  .unevenness = 0.5f},
		.nib = {.width = 0.42f * spacing, .swell = 0.5f, .chisel = 0.25f, .fade = 1},
		.habit = {55, 0.3f},
		.reach = 16 * scale,
		.turns = {0, -42, 65},
	};

	if (!drawing_update(drawing, subject, &style, err) ||
	    (finish.lines > 0 &&
	     !sketch_update(&drawing->sketch, subject, &drawing->field, &drawing->lines, err)) ||
	    (finish.grain > 0 &&
	     !grain_update(&drawing->grain, subject, greater(0.62f * scale, 0.55f), err)))
		return false;
	SIMD_PICK(drawing_pencil)(&finish);
	return true;
}

const struct style ink_style = {sizeof(struct drawing), draw_in_ink, drawing_release};
const struct style pencil_style = {sizeof(struct drawing), draw_in_pencil, drawing_release};
