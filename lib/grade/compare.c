#include "grade/compare.h"

#include "base/memory.h"
#include "base/parallel.h"

struct tally {
	double sum, largest, count;
};

struct comparison {
	enum difference_formula formula;
	struct recolor sides[2]; /* each to Lab */
	const struct image *labs[2];
	struct tally *rows;
};

static bool
compare_row(void *context, struct grade_row *row, struct error *err)
{
	struct comparison *comparison = context;
	struct recolor *to_lab = comparison->sides;

	if (row->count != 6)
		return error_set(err, "the row is too short: two colours are six numbers, not %zu",
		                 row->count);
	row->numbers[0] = color_difference(comparison->formula,
	                                   recolor_color(to_lab, vec3_load(row->numbers)),
	                                   recolor_color(to_lab, vec3_load(row->numbers + 3)));
	row->count = 1;
	return true;
}

static struct vec3
pixel_of(const struct image *image, int x, int y)
{
	return vec3_load_floats((const float *)image_row(image, y) +
	                        (size_t)x * (size_t)image->channels);
}

static void
compare_line(void *context, size_t y, int worker)
{
	const struct comparison *comparison = context;
	struct tally *tally = &comparison->rows[y];

	(void)worker;
	for (int x = 0; x < comparison->labs[0]->width; x++) {
		const struct vec3 a = pixel_of(comparison->labs[0], x, (int)y),
				  b = pixel_of(comparison->labs[1], x, (int)y);
		const double difference =
			vec3_distance(a, b) > 0 ? color_difference(comparison->formula, a, b) : 0;

		*tally = (struct tally){tally->sum + difference, fmax(tally->largest, difference),
		                        tally->count + 1};
	}
}

static bool
compare_frames(struct comparison *comparison, const struct image_reader readers[2], int threads,
               struct tally *all, struct error *err)
{
	const struct image *a = &readers[0].image, *b = &readers[1].image;

	if (a->width != b->width || a->height != b->height)
		return error_set(err, "%s is %dx%d, but %s is %dx%d", readers[0].name, a->width,
		                 a->height, readers[1].name, b->width, b->height);
	for (int i = 0; i < 2; i++) {
		comparison->labs[i] =
			recolor_image(&comparison->sides[i], &readers[i].image, SAMPLE_FLOAT, err);
		if (!comparison->labs[i])
			return error_locate(err, ((struct location){.file = readers[i].name}));
	}
	comparison->rows = memory_new((size_t)a->height, sizeof *comparison->rows, err);
	if (!comparison->rows)
		return false;
	parallel_for(threads, (size_t)a->height, compare_line, comparison);
	for (const struct tally *row = comparison->rows; row < comparison->rows + a->height; row++)
		*all = (struct tally){all->sum + row->sum, fmax(all->largest, row->largest),
		                      all->count + row->count};
	free(comparison->rows);
	return true;
}

static void
compare_streams(const struct grade_job *job, struct comparison *comparison, struct input *first,
                struct error *err)
{
	const char *const paths[2][2] = {{job->paths[0]}, {job->paths[1]}};
	struct image_reader readers[2];
	struct tally all = {0};
	struct buffer text = {0};

	for (int i = 0; i < 2; i++)
		readers[i] = image_reader_start(
			&(struct image_reader_params){.paths = paths[i],
		                                      .opened = i == 0 ? first : NULL,
		                                      .range = job->range,
		                                      .partial = job->partial});
	for (bool goes_on = true; goes_on;) {
		const bool has[] = {image_read(&readers[0], err), image_read(&readers[1], err)};

		if (has[0] != has[1])
			error_set(err, "%s has more frames than %s", readers[has[1]].name,
			          readers[has[0]].name);
		goes_on = has[0] && has[1] &&
		          compare_frames(comparison, readers, job->threads, &all, err);
	}
	grade_add_row(&text, (const double[]){all.sum / fmax(all.count, 1), all.largest}, 2);
	grade_write_text(job, &text, err);
	image_reader_close(&readers[0]);
	image_reader_close(&readers[1]);
}

bool
compare_run(const struct grade_job *job, const struct recolor_params *params,
            enum difference_formula formula, struct error *err)
{
	const struct recolor to_lab = {.params = {.from = params->from,
	                                          .to = {.name = "lab", .white = params->to.white},
	                                          .method = FIT_NONE,
	                                          .threads = params->threads}};
	struct comparison comparison = {.formula = formula, .sides = {to_lab, to_lab}};
	struct input input = {0};

	if (recolor_prepare(comparison.sides, err) && input_open(&input, job->paths[0], err)) {
		if (image_sniff(&input, err) == IMAGE_CONTENT_TEXT)
			grade_run_on_text(job,
			                  &(struct grade_handlers){.context = &comparison,
			                                           .row = compare_row},
			                  &input, err);
		else if (job->paths[1] && !job->paths[2])
			compare_streams(job, &comparison, &input, err);
		else if (input_peek(&input, 1, err) == 0)
			error_set(err, "%s: the input is empty; expected colours", input.name);
		else
			error_misuse(err, "--delta-e compares images in two operands");
	}
	input_close(&input);
	recolor_free(&comparison.sides[0]);
	recolor_free(&comparison.sides[1]);
	return !error_failed(err);
}
