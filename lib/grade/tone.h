/* A transfer curve applied to stored numbers, whatever they stand for. */
#pragma once

#include "color/transfer.h"
#include "grade/job.h"

/* Start with the first three members, and then tone_parse. */
struct tone {
	bool decodes; /* the curve is undone */
	bool dithers;
	int threads;

	struct transfer curves[3];
	bool is_named; /* a standard curve, which changes what the numbers mean */

	float *levels;   /* by channel and code of integer input: the result from 0 to 1 */
	uint16_t *codes; /* the same, rounded */
	unsigned maxval, result_maxval;
	struct image result;
	bool warned_of_nan, warned_of_tag;
};

/* One gamma, three joined by commas, or a curve's name. Anything else is misuse. */
bool tone_parse(struct tone *tone, const char *text, struct error *err);

/* These are grade_handlers, whose context is the tone. A row is one colour, or one grey. */
bool tone_row(void *context, struct grade_row *row, struct error *err);
const struct image *tone_image(void *context, const struct image *frame, enum sample_type type,
                               struct error *err);

/* Adds a line for each code of so many bits: the code, and what it becomes in each channel. */
void tone_add_table(const struct tone *tone, int bits, struct buffer *text);

/* Adds a line that says how many distinct codes those are. */
void tone_add_levels(const struct tone *tone, int bits, struct buffer *text);

void tone_free(struct tone *tone);
