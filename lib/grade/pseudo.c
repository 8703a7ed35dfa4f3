#include "grade/pseudo.h"

#include "base/memory.h"
#include "base/number.h"
#include "base/spool.h"
#include "color/srgb.h"
#include "grade/field.h"
#include "stream/table.h"

struct pseudo {
	const struct grade_job *job;
	const struct pseudo_params *params;
	struct scale_map map; /* a limit that is yet to be found is NaN */
	double least, most;   /* of the finite numbers so far */
	bool warned_of_nan;
	struct spool waiting; /* what was read while a limit was unknown */

	struct output output;
	struct buffer text;

	struct meter meter;
	struct image field, picture;
	struct palette palette;
	struct converter converter;
	struct image_writer writer;
};

static bool
parse_limits(struct scale_map *map, const char *text, struct error *err)
{
	const double largest = 1e38, finest = 1e-12;
	const char *rest = *text == ':' ? text : number_scan(text, &map->low);

	if (!rest || *rest != ':' || (rest[1] && !number_parse(rest + 1, &map->high)) ||
	    fabs(map->low) > largest || fabs(map->high) > largest)
		return error_misuse(err,
		                    "--limits wants LOW:HIGH, such as -1:1 or 0:, within %g; not "
		                    "\"%.80s\"",
		                    largest, text);
	return !(fabs(map->high - map->low) < fmax(finest * fabs(map->low), 1 / largest)) ||
	       error_misuse(err, "--limits wants two different numbers, not \"%.80s\"", text);
}

static bool
is_waiting(const struct pseudo *pseudo)
{
	return isnan(pseudo->map.low) || isnan(pseudo->map.high);
}

static void
survey(struct pseudo *pseudo, double number, const struct error *err)
{
	if (isfinite(number)) {
		pseudo->least = number < pseudo->least ? number : pseudo->least;
		pseudo->most = number > pseudo->most ? number : pseudo->most;
	} else if (isnan(number) && !pseudo->warned_of_nan) {
		error_warn(err, NOWHERE, "some values are NaN, and were written as black");
		pseudo->warned_of_nan = true;
	}
}

/* A span for numbers that have none of their own. */
static double
room_beside(double number)
{
	return fmax(1, fabs(number) / 1000);
}

static void
settle_limits(struct pseudo *pseudo)
{
	struct scale_map *map = &pseudo->map;
	const double least = pseudo->least, most = pseudo->most, finest = 1e-12;

	if (!isnan(map->low)) {
		map->high = most - map->low > finest * fabs(most)
		                    ? most
		                    : map->low + room_beside(map->low);
	} else if (!isnan(map->high)) {
		map->low = map->high - least > finest * fabs(least)
		                   ? least
		                   : map->high - room_beside(map->high);
	} else if (map->scale == SCALE_DIVERGING && least < 0 && most > 0) {
		map->high = fmax(most, -least);
		map->low = -map->high;
	} else if (least < most) {
		map->low = least;
		map->high = most;
	} else {
		const double only = isfinite(least) ? least : 0;

		map->low = only - room_beside(only);
		map->high = only + room_beside(only);
	}
}

static bool
print_number(struct pseudo *pseudo, double number, struct error *err)
{
	const struct vec3 color =
		isnan(number) ? vec3(0, 0, 0)
			      : scale_color(pseudo->map.scale, scale_share(&pseudo->map, number));
	const double stored[] = {srgb_encode(color.x), srgb_encode(color.y), srgb_encode(color.z)};

	grade_add_row(&pseudo->text, stored, 3);
	return output_send(&pseudo->output, &pseudo->text, err);
}

static bool
take_number(struct pseudo *pseudo, struct table *table, struct error *err)
{
	double number;

	for (size_t i = 1; i < table->row.cells.count; i++)
		if (*table_cell(&table->row, i))
			return error_at(err, table->row.where,
			                "the row is too long: --pseudo takes one number a line");
	if (!table_number(table, 0, &number, err))
		return false;
	survey(pseudo, number, err);
	return is_waiting(pseudo) ? spool_add(&pseudo->waiting, &number, sizeof number, err)
	                          : print_number(pseudo, number, err);
}

static void
read_numbers(struct pseudo *pseudo, struct input *input, struct error *err)
{
	struct table table;

	if (table_open_strict(&table, input, err))
		while (table_next(&table, err) && take_number(pseudo, &table, err))
			continue;
	table_close(&table);
	input_close(input);
}

static void
run_on_text(struct pseudo *pseudo, struct input *input, struct error *err)
{
	const struct grade_job *job = pseudo->job;
	double number;

	if (grade_suits_text(job, input, pseudo->params->has_legend ? "--legend" : NULL, err) &&
	    output_open(&pseudo->output, job->output, err))
		read_numbers(pseudo, input, err);
	for (size_t i = 1;
	     job->paths[i] && !error_failed(err) && input_open(input, job->paths[i], err); i++)
		read_numbers(pseudo, input, err);
	if (is_waiting(pseudo))
		settle_limits(pseudo);
	for (size_t at = 0; at < spool_size(&pseudo->waiting) && !error_failed(err);
	     at += sizeof number)
		if (spool_read(&pseudo->waiting, at, &number, sizeof number, err))
			print_number(pseudo, number, err);
	output_close(&pseudo->output, err);
}

static bool
write_field(struct pseudo *pseudo, const struct image *frame, enum sample_type type,
            struct error *err)
{
	if (!field_paint(&pseudo->picture, &pseudo->field, &pseudo->palette,
	                 pseudo->params->has_legend, pseudo->job->threads, err))
		return false;
	const struct image *result =
		image_convert(&pseudo->converter, &pseudo->picture,
	                      (struct pixel_format){pseudo->picture.channels, type}, err);

	if (!result)
		return false;
	const struct image whole = image_with_geometry(result, frame);
	return image_write(&pseudo->writer, &whole, err);
}

/* What precedes a field's samples and its frame's geometry in the spool. */
struct docket {
	int width, height, channels;
	enum sample_type output_type;
	struct image_tag tag;
	size_t geometry_count;
	bool has_backdrop;
};

static bool
set_aside(struct pseudo *pseudo, const struct image *frame, enum sample_type type,
          struct error *err)
{
	const struct image *field = &pseudo->field;
	const size_t count =
		pseudo->writer.format == IMAGE_FORMAT_GBUFFER ? frame->geometry.count : 0;
	const struct docket docket = {field->width, field->height, field->channels,    type,
	                              field->tag,   count,         frame->has_backdrop};

	return spool_add(&pseudo->waiting, &docket, sizeof docket, err) &&
	       spool_add(&pseudo->waiting, field->samples, image_size(field), err) &&
	       (count == 0 || spool_add(&pseudo->waiting, frame->geometry.items,
	                                count * sizeof *frame->geometry.items, err));
}

static bool
take_back(const struct spool *spool, size_t *at, void *bytes, size_t count, struct error *err)
{
	*at += count;
	return count == 0 || spool_read(spool, *at - count, bytes, count, err);
}

static void
write_waiting(struct pseudo *pseudo, struct error *err)
{
	const struct spool *spool = &pseudo->waiting;
	struct image *field = &pseudo->field;
	struct docket docket = {0};

	settle_limits(pseudo);
	palette_prepare(&pseudo->palette, pseudo->map);
	for (size_t at = 0; at < spool_size(spool);) {
		if (!take_back(spool, &at, &docket, sizeof docket, err) ||
		    !image_resize(field, docket.width, docket.height, docket.channels, SAMPLE_FLOAT,
		                  err) ||
		    !take_back(spool, &at, field->samples, image_size(field), err) ||
		    !list_reserve(&field->geometry, docket.geometry_count, err) ||
		    !take_back(spool, &at, field->geometry.items,
		               docket.geometry_count * sizeof *field->geometry.items, err))
			return;
		field->tag = docket.tag;
		field->geometry.count = docket.geometry_count;
		field->has_backdrop = docket.has_backdrop;
		if (!write_field(pseudo, field, docket.output_type, err))
			return;
	}
}

static bool
take_frame(struct pseudo *pseudo, struct image *frame, struct selection *selection,
           struct error *err)
{
	const struct image *field = &pseudo->field;
	const enum sample_type type = image_writer_type(&pseudo->writer, frame);

	if (!selection_add(selection, &frame->tag, err) ||
	    !field_measure(&pseudo->field, frame, &pseudo->meter, pseudo->job->threads, err))
		return false;
	for (size_t i = 0; i < image_sample_count(field); i += (size_t)field->channels)
		survey(pseudo, image_sample(field, i), err);
	return !selection->wanted ||
	       (is_waiting(pseudo) ? set_aside : write_field)(pseudo, frame, type, err);
}

static bool
open_writer(struct pseudo *pseudo, struct error *err)
{
	return grade_open_writer(&pseudo->writer, pseudo->job, err) &&
	       (pseudo->writer.format != IMAGE_FORMAT_GBUFFER || !pseudo->params->has_legend ||
	        error_misuse(err, "a legend has no geometry, so it cannot go in a G-buffer"));
}

/* Every frame counts towards the limits, so until they are known the range is applied here. */
static void
run_on_images(struct pseudo *pseudo, struct input *input, struct error *err)
{
	const struct grade_job *job = pseudo->job;
	const bool waits = is_waiting(pseudo);
	struct selection selection = {.range = waits ? job->range : RANGE_ALL,
	                              .partial = job->partial};
	struct image_reader reader = image_reader_start(
		&(struct image_reader_params){.paths = job->paths,
	                                      .opened = input,
	                                      .range = waits ? RANGE_ALL : job->range,
	                                      .partial = job->partial});

	if (!waits)
		palette_prepare(&pseudo->palette, pseudo->map);
	if (open_writer(pseudo, err))
		while (image_read(&reader, err))
			if (!take_frame(pseudo, &reader.image, &selection, err))
				error_locate(err, ((struct location){.file = reader.name}));
	if (waits && !error_failed(err) && selection_finish(&selection, err))
		write_waiting(pseudo, err);
	image_writer_close(&pseudo->writer, err);
	image_reader_close(&reader);
}

static void
pseudo_free(struct pseudo *pseudo)
{
	spool_free(&pseudo->waiting);
	buffer_free(&pseudo->text);
	meter_free(&pseudo->meter);
	image_free(&pseudo->field);
	image_free(&pseudo->picture);
	converter_free(&pseudo->converter);
}

bool
pseudo_run(const struct grade_job *job, const struct pseudo_params *params, struct space_wish from,
           struct error *err)
{
	struct pseudo pseudo = {.job = job,
	                        .params = params,
	                        .map = {params->scale, NAN, NAN, params->bands},
	                        .least = INFINITY,
	                        .most = -INFINITY,
	                        .meter.from = from,
	                        .converter.threads = job->threads};
	struct input input = {0};

	if ((!params->limits || parse_limits(&pseudo.map, params->limits, err)) &&
	    meter_prepare(&pseudo.meter, NULL, err) && input_open(&input, job->paths[0], err))
		(image_sniff(&input, err) == IMAGE_CONTENT_TEXT ? run_on_text : run_on_images)(
			&pseudo, &input, err);
	input_close(&input);
	pseudo_free(&pseudo);
	return !error_failed(err);
}
