#include "lightfield/codec.h"

#include "lightfield/predict.h"
#include "lightfield/residue.h"

/* A relief's error is judged by where it puts a point this many views away. */
#define RELIEF_REACH 1.5

/* The pixels that one grain moves it there, and the squared steps that a bit of relief is worth. */
#define RELIEF_GRAIN 0.1
#define RELIEF_PRICE 0.15

enum { GAIN_BITS = 10 };

static struct lf_references
references_of(const struct lf_subject *subject)
{
	const struct lf_entry *entry = &subject->layout->entries[subject->index];
	struct lf_references references = {.count = entry->reference_count};

	for (int i = 0; i < references.count; i++)
		references.items[i] = (struct lf_reference){
			subject->references[i],
			lf_shift_between(subject->layout, subject->index, entry->references[i]),
			lf_shift_between(subject->layout, entry->references[i], subject->index), 1};
	return references;
}

static void
amplify(const struct lf_view *view, int gain)
{
	for (int y = 0; gain != LF_UNIT_GAIN && y < view->height; y++) {
		struct lf_pixel *row = lf_pixel_row(view, y);

		for (int x = 0; x < view->width; x++)
			for (int i = 0; i < 3; i++)
				row[x].color[i] = (uint8_t)lesser_int(
					(row[x].color[i] * gain + 128) >> 8, 255);
	}
}

/* Photographs differ in exposure. A slight difference is more likely to be the scene's own. */
static int
find_gain(const struct lf_view *view, const struct lf_view *source)
{
	double wanted = 1, found = 1;

	for (int y = 0; y < view->height; y += 7)
		for (int x = 0; x < view->width; x += 3) {
			wanted += lf_pixel_row(source, y)[x].color[1];
			found += lf_pixel_row(view, y)[x].color[1];
		}
	return fabs(wanted / found - 1) < 0.015
	               ? LF_UNIT_GAIN
	               : (int)fmin(round(LF_UNIT_GAIN * wanted / found), (1 << GAIN_BITS) - 1);
}

/* What a writer has chosen; zeroed for a reader. */
struct choices {
	const struct lf_view *source;
	int grain; /* 0 if the levels are carried over */
	const struct lf_facet *facets;
	int weights[LF_MOST_REFERENCES];
	struct lf_steps steps;
};

static bool
code_view(struct lf_coder *coder, const struct lf_subject *subject, const struct choices *choices,
          struct error *err)
{
	struct lf_references references = references_of(subject);
	const bool is_predicted = references.count > 0;
	const int grain = lf_code_plain(coder, 8, choices->grain);
	struct lf_view *view = subject->view;
	struct lf_steps steps;

	view->has_strata = view->has_halvings = false;
	if (grain > 0 || !is_predicted)
		lf_relief_code(coder, view, greater_int(grain, 1), choices->facets);
	else
		SIMD_PICK(lf_carry_levels)(view, &references);
	for (int i = 0; i < references.count; i++)
		references.items[i].weight = 1 + lf_code_plain(coder, 4, choices->weights[i] - 1);
	SIMD_PICK(lf_predict)(view, &references);
	amplify(view, lf_code_plain(coder, GAIN_BITS,
	                            choices->source ? find_gain(view, choices->source) : 0));
	if (subject->layout->is_lossless) {
		lf_exact_code(coder, view, choices->source, err);
	} else {
		for (int i = 0; i < 3; i++)
			steps.of[i] = lf_code_plain(coder, 16, choices->steps.of[i]);
		SIMD_PICK(lf_residue_code)(coder, view, choices->source, &steps, is_predicted);
	}
	lf_view_pad(view);
	return !error_failed(err);
}

bool
lf_decode(const struct lf_subject *subject, const uint8_t *bytes, size_t count, struct error *err)
{
	struct lf_coder coder = lf_coder_reading(bytes, count);

	return code_view(&coder, subject, &(struct choices){0}, err);
}

/* By the inverse of the distance. */
static void
weigh_references(struct choices *choices, const struct lf_subject *subject)
{
	const struct lf_entry *entry = &subject->layout->entries[subject->index];
	const struct lf_spot here = lf_spot_of(subject->layout, subject->index);
	double distances[LF_MOST_REFERENCES], least = INFINITY;

	for (int i = 0; i < entry->reference_count; i++) {
		const struct lf_spot there = lf_spot_of(subject->layout, entry->references[i]);

		distances[i] = hypot(there.column - here.column, there.row - here.row);
		least = fmin(least, distances[i]);
	}
	for (int i = 0; i < entry->reference_count; i++)
		choices->weights[i] = (int)ceil(LF_HEAVIEST * least / distances[i]);
}

static bool
carve_relief(struct choices *choices, const struct lf_subject *subject,
             const struct lf_encoding *encoding, struct error *err)
{
	const struct lf_slab *slab =
		&subject->layout->slabs[lf_spot_of(subject->layout, subject->index).slab];
	const double pixels_a_level = RELIEF_REACH * lf_slab_span(slab) / LF_LEVELS;
	const struct lf_carving carving = {
		encoding->source, subject->view,
		(int)clamp(RELIEF_GRAIN / pixels_a_level, 1, LF_COARSEST_RELIEF),
		(float)pixels_a_level,
		(float)(RELIEF_PRICE * fmax(encoding->step * encoding->step, 64))};

	if (!SIMD_PICK(lf_carve)(&carving, encoding->facets, err))
		return false;
	choices->grain = carving.grain;
	choices->facets = encoding->facets->items;
	return true;
}

bool
lf_encode(const struct lf_subject *subject, const struct lf_encoding *encoding,
          struct buffer *bytes, struct error *err)
{
	/* The squared error in RGB that an error of 1 makes, in each channel of the residue. */
	static const double energies[3] = {3, 2, 6};
	struct lf_coder coder = lf_coder_writing(bytes);
	struct choices choices = {.source = encoding->source};

	buffer_truncate(bytes, 0);
	weigh_references(&choices, subject);
	for (int i = 0; i < 3; i++)
		choices.steps.of[i] =
			(int)clamp(16 * encoding->step / sqrt(energies[i]), 4, LF_COARSEST_STEP);
	if ((encoding->has_levels && !carve_relief(&choices, subject, encoding, err)) ||
	    !code_view(&coder, subject, &choices, err))
		return false;
	lf_coder_finish(&coder);
	return buffer_check(bytes, err);
}
