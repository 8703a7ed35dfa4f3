/* What the colour programs share: operands that are either images or text with a colour a line. */
#pragma once

#include "image/reader.h"
#include "image/writer.h"

struct grade_job {
	const char *const *paths; /* ends with NULL */
	const char *output;       /* -o, or NULL */
	enum image_format format;
	struct range range;
	bool partial;
	int threads;
};

static inline struct grade_job
grade_job_defaults(void)
{
	return (struct grade_job){.format = IMAGE_FORMAT_AUTO, .range = RANGE_ALL};
}

enum { GRADE_LONGEST_ROW = 6 };

/* A line of text. #rrggbb counts as three numbers from 0 to 1. */
struct grade_row {
	double numbers[GRADE_LONGEST_ROW];
	size_t count;
	struct location where;
};

/* A program's work on each kind of input. */
struct grade_handlers {
	void *context;

	/* Changes the row in place. A count of 0 prints nothing. Its errors are located for it. */
	bool (*row)(void *context, struct grade_row *row, struct error *err);

	/* If not NULL, first sees every row, in a pass of its own. */
	bool (*survey_row)(void *context, struct grade_row *row, struct error *err);

	/* Returns the picture to write, with samples of this type; NULL on error. */
	const struct image *(*image)(void *context, const struct image *frame,
	                             enum sample_type type, struct error *err);

	/* If not NULL, the pictures are not written, but what this adds to the text after each. */
	void (*report)(void *context, long frame, struct buffer *text);
};

/* The first operand tells which kind they all are. */
bool grade_run(const struct grade_job *job, const struct grade_handlers *handlers,
               struct error *err);

/* The same for text, whose first operand is open already. */
void grade_run_on_text(const struct grade_job *job, const struct grade_handlers *handlers,
                       struct input *input, struct error *err);

/* Fails unless the row is three numbers. */
bool grade_check_color(const struct grade_row *row, struct error *err);

/* Adds a line of numbers, with nine digits and blanks between. */
void grade_add_row(struct buffer *text, const double *numbers, size_t count);

/* Writes the text as the job's whole output, and frees it. */
bool grade_write_text(const struct grade_job *job, struct buffer *text, struct error *err);

/* Opens the job's output for pictures, as image_writer_open. */
bool grade_open_writer(struct image_writer *writer, const struct grade_job *job, struct error *err);

/* Fails if the job, or the program's `own` option unless NULL, asks for what only images have. */
bool grade_suits_text(const struct grade_job *job, const struct input *input, const char *own,
                      struct error *err);
