#include "npr/drawing.h"

#include "base/parallel.h"
#include "npr/chance.h"

enum { TONES = 256 };

/* Strokes come in by these steps: a rank, and how many of the four show by then. */
static const struct {
	int rank, showing;
} priorities[] = {{0, 1}, {2, 2}, {1, 4}, {3, 4}};

/* The share of the paper that one whole family covers, at this darkness. */
static float
family_cover(const struct drawing_style *style, float darkness)
{
	const struct nib *nib = &style->nib;

	return lesser(nib->width * (1 + nib->swell * darkness * darkness) / style->hatch.spacing,
	              1) *
	       (1 + nib->fade * (0.6f * darkness - 0.6f));
}

/* The darkness that is half way between the tones with so many quarters of a family, and more. */
static float
find_start(const struct drawing_style *style, int family, int fewer, int more)
{
	for (int tone = 0; tone < TONES; tone++) {
		const float darkness = (float)tone / TONES, cover = family_cover(style, darkness);
		const float bare = powf(1 - cover, (float)family) *
		                   (1 - cover * (float)(fewer + more) / (2 * PEN_RANKS));

		if (darkness >= 1 - bare)
			return greater(darkness - NIB_ONSET / 2, 0.005f);
	}
	return 1;
}

static void
set_tones(struct drawing *drawing, const struct drawing_style *style)
{
	for (int family = 0; family < DRAWING_FAMILIES; family++) {
		drawing->nibs[family] = style->nib;
		for (size_t i = 0; i < COUNT_OF(priorities); i++)
			drawing->nibs[family].starts[priorities[i].rank] = find_start(
				style, family, priorities[i].showing / 2, priorities[i].showing);
	}
}

/* Three axes at right angles, none of which is likely to be square to a wall or a floor. */
static bool
find_ways(struct drawing *drawing, struct subject *subject, const struct drawing_style *style,
          struct error *err)
{
	static const struct vec3 axes[DRAWING_FAMILIES] = {
		{0.38, 0.87, 0.31}, {0.85, -0.46, 0.25}, {0.36, 0.17, -0.92}};

	if (!subject->geometry)
		return field_spread(drawing->ways[0], &drawing->field, subject, style->reach,
		                    style->habit, err);
	for (int family = 0; family < DRAWING_FAMILIES; family++)
		if (!field_slice(drawing->ways[family], subject, axes[family],
		                 (struct habit){style->habit.degrees + style->turns[family], 1},
		                 err))
			return false;
	return true;
}

struct hatching {
	struct drawing *drawing;
	const struct subject *subject;
	struct error faults[DRAWING_FAMILIES];
};

static void
update_family(void *context, size_t family, int worker)
{
	struct hatching *job = context;

	(void)worker;
	hatch_update(&job->drawing->families[family], job->subject, &job->faults[family]);
}

bool
drawing_update(struct drawing *drawing, struct subject *subject, const struct drawing_style *style,
               struct error *err)
{
	struct hatching job = {.drawing = drawing, .subject = subject};

	if (!shading_survey(&drawing->shading, subject, err))
		return false;
	const struct lines_style lines = {
		style->lines.width, style->lines.detail * shading_faintness(&drawing->shading)};

	if (!field_find(&drawing->field, subject, err) ||
	    !lines_find(&drawing->lines, &drawing->field, subject, lines, err) ||
	    !shading_find(&drawing->shading, subject, &drawing->field, &drawing->lines,
	                  &style->shading, err) ||
	    !find_ways(drawing, subject, style, err))
		return false;
	if (subject->age == 0)
		set_tones(drawing, style);
	for (int family = 0; family < DRAWING_FAMILIES; family++) {
		struct hatch *hatch = &drawing->families[family];
		const float turn =
			subject->geometry ? 0 : style->turns[family] * (float)(M_PI / 180);

		hatch->style = style->hatch;
		hatch->field = drawing->ways[subject->geometry ? family : 0];
		hatch->turn = (struct way){cosf(turn), -sinf(turn)};
		hatch->darkness = &drawing->shading.darkness;
		hatch->lightest = family == 0 ? 0 : drawing->nibs[family].starts[0] - 0.12f;
		hatch->seed = chance_seed((uint32_t)subject->seed, (uint32_t)family);
	}
	parallel_for(subject->threads, DRAWING_FAMILIES, update_family, &job);
	for (int family = 0; family < DRAWING_FAMILIES; family++)
		if (error_failed(&job.faults[family]))
			return error_set(err, "%s", job.faults[family].message);
	return true;
}

void
drawing_release(void *state)
{
	struct drawing *drawing = state;

	field_free(&drawing->field);
	lines_free(&drawing->lines);
	shading_free(&drawing->shading);
	for (int family = 0; family < DRAWING_FAMILIES; family++) {
		planes_free(drawing->ways[family], 2);
		hatch_free(&drawing->families[family]);
	}
	grain_free(&drawing->grain);
	sketch_free(&drawing->sketch);
}
