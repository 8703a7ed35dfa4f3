#include "blocks/tables.h"

#include "base/output.h"
#include "image/exif.h"
#include "stream/cell.h"

/* Frees the text. */
static bool
write_text(struct buffer *text, const char *path, struct error *err)
{
	struct output output = {0};

	if (output_open(&output, path, err))
		output_send(&output, text, err);
	buffer_free(text);
	return output_close(&output, err);
}

bool
solution_write_errors(const struct solution *solution, const char *path, struct error *err)
{
	const struct brief *brief = solution->fitting.brief;
	struct buffer text = {0};

	buffer_add_text(&text, "line\tphoto\tedge\tpixels\tused\n");
	for (size_t i = 0; i < brief->marks.count; i++) {
		const struct brief_mark *mark = &brief->marks.items[i];

		buffer_print(&text, "%ld", mark->where.line);
		cell_add_name(&text, brief->photos.items[mark->photo].name);
		buffer_print(&text, "\t%s\t%.3f\t%d\n", mark->name, solution_error(solution, mark),
		             solution->fitting.uses[i]);
	}
	return write_text(&text, path, err);
}

/* Ends a row that has its name. */
static void
add_value(struct buffer *text, double value, double deviation, const char *source)
{
	buffer_print(text, "\t%.6g\t%.2g\t%s\n", value + 0.0, deviation, source);
}

static void
add_length(struct buffer *text, const struct solution *solution, const struct sum *sum)
{
	const struct sum anchor = sum_of(solution->anchor);
	const char *source = blocks_sum_is_known(sum)         ? "given"
	                     : blocks_sum_equal(sum, &anchor) ? "assumed"
	                                                      : NULL;

	add_value(text, blocks_sum_value(sum, solution->lengths),
	          source ? 0 : solution_deviation(solution, sum), source ? source : "found");
}

static void
add_lens(struct buffer *text, const struct solution *solution, size_t index)
{
	const struct brief_photo *photo = &solution->fitting.brief->photos.items[index];
	const char *source = photo->focal > 0 ? "given" : "found";
	const double share = solution_lens_deviation(solution, index),
		     fov = solution_camera(solution, index).fov,
		     focal = EXIF_FILM_DIAGONAL *
	                     exp(solution->estimate[fitting_lens(&solution->fitting, index)]);

	buffer_print(text, "%s.focal", photo->name);
	add_value(text, focal, share * focal, source);
	buffer_print(text, "%s.fov", photo->name);
	add_value(text, fov, in_degrees(share * sin(radians(fov))), source);
}

bool
solution_write_dimensions(const struct solution *solution, const char *path, struct error *err)
{
	const struct brief *brief = solution->fitting.brief;
	struct buffer text = {0};

	buffer_add_text(&text, "name\tvalue\tdeviation\tsource\n");
	for (size_t i = 0; i < brief->lengths.count; i++) {
		buffer_add_text(&text, brief->lengths.items[i].name);
		add_length(&text, solution, &brief->lengths.items[i].sum);
	}
	for (size_t i = 0; i < brief->blocks.count; i++)
		for (int k = 0; block_measure_names[k]; k++) {
			const struct sum sum =
				block_measure(&brief->blocks.items[i], k / MEASURE_COUNT,
			                      (enum block_measure)(k % MEASURE_COUNT));

			buffer_print(&text, "%s.%s", brief->blocks.items[i].name,
			             block_measure_names[k]);
			add_length(&text, solution, &sum);
		}
	for (size_t i = 0; i < brief->photos.count; i++)
		add_lens(&text, solution, i);
	return write_text(&text, path, err);
}
