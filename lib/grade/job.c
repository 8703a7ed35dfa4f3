#include "grade/job.h"

#include <math.h>

#include "base/path.h"
#include "base/spool.h"
#include "base/words.h"
#include "grade/heading.h"
#include "stream/table.h"

bool
grade_check_color(const struct grade_row *row, struct error *err)
{
	return row->count == 3 ||
	       error_set(err, "the row is too %s: a colour is three numbers, not %zu",
	                 row->count < 3 ? "short" : "long", row->count);
}

void
grade_add_row(struct buffer *text, const double *numbers, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		buffer_add_number(text, fabs(numbers[i]) < 1e-12 ? 0 : numbers[i]);
		buffer_add_char(text, i + 1 < count ? ' ' : '\n');
	}
}

bool
grade_write_text(const struct grade_job *job, struct buffer *text, struct error *err)
{
	struct output output = {0};

	if (!error_failed(err) && output_open(&output, job->output, err))
		output_send(&output, text, err);
	buffer_free(text);
	return output_close(&output, err);
}

bool
grade_open_writer(struct image_writer *writer, const struct grade_job *job, struct error *err)
{
	return image_writer_open(writer,
	                         &(struct image_writer_params){job->output, job->format,
	                                                       IMAGE_FORMAT_AUTO, job->threads},
	                         err);
}

/* Where the results of rows go. Rows wait in the spool while a survey is made of them. */
struct printer {
	const struct grade_handlers *handlers;
	struct output output;
	struct buffer text;
	struct spool waiting;
};

static bool
print_row(struct printer *printer, struct grade_row *row, struct error *err)
{
	if (!printer->handlers->row(printer->handlers->context, row, err))
		return error_locate(err, row->where);
	for (size_t i = 0; i < row->count; i++)
		if (!isfinite(row->numbers[i]))
			return error_at(err, row->where, "the result is too large to be a number");
	grade_add_row(&printer->text, row->numbers, printer->handlers->report ? 0 : row->count);
	return output_send(&printer->output, &printer->text, err);
}

static bool
read_row(struct table *table, struct grade_row *row, struct error *err)
{
	*row = (struct grade_row){.count = table->row.cells.count, .where = table->row.where};
	while (row->count > 1 && !*table_cell(&table->row, row->count - 1))
		row->count--;
	if (row->count > GRADE_LONGEST_ROW)
		return error_at(err, row->where, "the row is too long, with %zu numbers",
		                row->count);
	for (size_t i = 0; i < row->count; i++)
		if (table_number(table, i, &row->numbers[i], err) && isnan(row->numbers[i]))
			error_at(err, row->where, "column %zu holds no number", i + 1);
	return !error_failed(err);
}

static void
read_rows(struct printer *printer, struct input *input, struct error *err)
{
	const struct grade_handlers *handlers = printer->handlers;
	struct table table;
	struct grade_row row;

	if (table_open_colors(&table, input, err) && heading_check(&table, err))
		while (!error_failed(err) && table_next(&table, err) &&
		       read_row(&table, &row, err)) {
			if (!handlers->survey_row)
				print_row(printer, &row, err);
			else if (spool_add(&printer->waiting, &row, sizeof row, err) &&
			         !handlers->survey_row(handlers->context, &row, err))
				error_locate(err, row.where);
		}
	table_close(&table);
	input_close(input);
}

bool
grade_suits_text(const struct grade_job *job, const struct input *input, const char *own,
                 struct error *err)
{
	const struct range all = RANGE_ALL;
	const char *option = NULL;

	if (job->range.first != all.first || job->range.last != all.last ||
	    job->range.step != all.step)
		option = "-r";
	if (words_find(image_format_names, path_suffix(job->output)) >= 0)
		option = job->output;
	if (job->format != IMAGE_FORMAT_AUTO)
		option = "--format";
	if (own)
		option = own;
	return !option || error_set(err, "%s: is text, and so is the output; %s is for images",
	                            input->name, option);
}

void
grade_run_on_text(const struct grade_job *job, const struct grade_handlers *handlers,
                  struct input *input, struct error *err)
{
	struct printer printer = {.handlers = handlers};
	struct grade_row row;

	if (grade_suits_text(job, input, NULL, err) &&
	    output_open(&printer.output, job->output, err))
		read_rows(&printer, input, err);
	for (size_t i = 1;
	     job->paths[i] && !error_failed(err) && input_open(input, job->paths[i], err); i++)
		read_rows(&printer, input, err);
	for (size_t at = 0; at < spool_size(&printer.waiting) && !error_failed(err);
	     at += sizeof row)
		if (spool_read(&printer.waiting, at, &row, sizeof row, err))
			print_row(&printer, &row, err);
	if (handlers->report && !error_failed(err)) {
		handlers->report(handlers->context, 0, &printer.text);
		output_send(&printer.output, &printer.text, err);
	}
	output_close(&printer.output, err);
	buffer_free(&printer.text);
	spool_free(&printer.waiting);
}

static const struct image *
handle_image(const struct grade_handlers *handlers, const struct image_reader *reader,
             enum sample_type type, struct error *err)
{
	const struct image *result = handlers->image(handlers->context, &reader->image, type, err);

	if (!result)
		error_locate(err, ((struct location){.file = reader->name}));
	return result;
}

static void
report_images(const struct grade_job *job, const struct grade_handlers *handlers,
              struct image_reader *reader, struct error *err)
{
	struct output output = {0};
	struct buffer text = {0};

	if (output_open(&output, job->output, err))
		while (image_read(reader, err) &&
		       handle_image(handlers, reader, reader->image.type, err)) {
			handlers->report(handlers->context, reader->selection.number, &text);
			if (output_send(&output, &text, err))
				output_flush(&output, err);
		}
	output_close(&output, err);
	buffer_free(&text);
}

static void
filter_images(const struct grade_job *job, const struct grade_handlers *handlers,
              struct image_reader *reader, struct error *err)
{
	struct image_writer writer;

	if (grade_open_writer(&writer, job, err))
		while (image_read(reader, err)) {
			const struct image *result = handle_image(
				handlers, reader, image_writer_type(&writer, &reader->image), err);

			if (!result)
				break;
			const struct image whole = image_with_geometry(result, &reader->image);
			image_write(&writer, &whole, err);
		}
	image_writer_close(&writer, err);
}

bool
grade_run(const struct grade_job *job, const struct grade_handlers *handlers, struct error *err)
{
	struct input input;

	if (!input_open(&input, job->paths[0], err))
		return false;
	if (image_sniff(&input, err) == IMAGE_CONTENT_TEXT) {
		grade_run_on_text(job, handlers, &input, err);
	} else {
		struct image_reader reader =
			image_reader_start(&(struct image_reader_params){.paths = job->paths,
		                                                         .opened = &input,
		                                                         .range = job->range,
		                                                         .partial = job->partial});

		(handlers->report ? report_images : filter_images)(job, handlers, &reader, err);
		image_reader_close(&reader);
	}
	input_close(&input);
	return !error_failed(err);
}
