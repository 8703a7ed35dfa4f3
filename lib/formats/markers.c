#include "formats/markers.h"

#include "base/names.h"
#include "formats/markers_heading.h"
#include "formats/points.h"

struct reader {
	struct table table;
	struct heading heading;
	struct points points;
	LIST(char *) names;
	struct names numbers; /* from a name to its item in `names`, where rows name markers */

	/* The frame being gathered. */
	LIST(double) places;
	double stamp;
	struct location where;
	size_t usual_width; /* of the row before */
};

static bool
add_point(struct reader *reader, const char *name, struct error *err)
{
	const size_t count = reader->names.count + 1;

	if (count > POINTS_MOST)
		return error_at(err, reader->table.row.where,
		                "there are over %d markers, which is the limit", POINTS_MOST);
	return list_reserve(&reader->places, 3 * count, err) &&
	       list_push(&reader->names, memory_copy_text(name, err), err) && !error_failed(err);
}

/* Rows often stop short where their last markers are missing, but not at the very end. */
static bool
check_width(struct reader *reader, struct error *err)
{
	const struct table_row *row = &reader->table.row;
	const size_t width = reader->heading.width;

	for (size_t i = width; i < row->cells.count; i++)
		if (*table_cell(row, i))
			return error_at(err, row->where,
			                "this row has %zu cells, but the table has %zu columns",
			                row->cells.count, width);
	const bool may_be_short = reader->table.separator != ' ' && !row->unterminated;
	if (row->cells.count < reader->usual_width && row->cells.count < width && !may_be_short)
		return error_at(err, row->where, "this row has only %zu of the %zu columns%s",
		                row->cells.count, width,
		                row->unterminated ? "; is the file cut off?" : "");
	reader->usual_width = row->cells.count;
	return true;
}

/* Frames are exact where times are rounded, but only times tell a rate that is not stated. */
static size_t
choose_stamps(struct reader *reader, struct error *err)
{
	const struct heading *heading = &reader->heading;
	const struct table_row *row = &reader->table.row;
	const char *time = table_cell(row, heading->time);
	double number;

	if (heading->time == NO_COLUMN ||
	    (heading->frame != NO_COLUMN && rate_known(heading->rate)))
		return heading->frame;
	reader->points.in_seconds = table_parse(time, &number);
	if (reader->points.in_seconds)
		return heading->time;
	error_warn(
		err, row->where,
		"\"%.40s\" is no number of seconds, so the times are not used; --fps gives a rate",
		time);
	return heading->frame;
}

static bool
read_stamp(struct reader *reader, size_t column, double *stamp, struct error *err)
{
	if (column == NO_COLUMN) {
		*stamp = (double)reader->points.row_count +
		         (reader->where.line > 0 && reader->heading.name == NO_COLUMN);
		return true;
	}
	if (!table_number(&reader->table, column, stamp, err))
		return false;
	if (column == reader->heading.time)
		*stamp /= reader->heading.second;

	/* A column without a heading shows by a fraction that it holds times. */
	reader->points.in_seconds |= *stamp != floor(*stamp);
	return !isnan(*stamp) ||
	       error_at(err, reader->table.row.where, "this row has no frame or time in column %zu",
	                column + 1);
}

static bool
read_place(struct reader *reader, const struct marker *marker, size_t point, struct error *err)
{
	for (int axis = 0; axis < 3; axis++)
		if (!table_number(&reader->table, marker->columns[axis],
		                  &reader->places.items[3 * point + (size_t)axis], err))
			return false;
	return true;
}

static bool
end_frame(struct reader *reader, struct error *err)
{
	reader->points.count = reader->names.count;
	if (!points_add_row(&reader->points, reader->stamp, reader->places.items, err))
		return error_locate(err, reader->where);
	for (size_t i = 0; i < 3 * reader->names.count; i++)
		reader->places.items[i] = NAN;
	return true;
}

/* The first frame tells which markers there are. */
static bool
read_named_row(struct reader *reader, struct error *err)
{
	const struct table_row *row = &reader->table.row;
	const char *name = table_cell(row, reader->heading.name);
	char **known = names_find(&reader->numbers, name);

	if (!known && reader->points.row_count > 0)
		return error_at(err, row->where,
		                "\"%.60s\" is not in the first frame; give it an empty row there",
		                name);
	if (known && !isnan(reader->places.items[3 * (known - reader->names.items)]))
		return error_at(err, row->where, "\"%.60s\" comes twice in one frame", name);
	if (!known) {
		if (!list_reserve(&reader->names, POINTS_MOST, err) ||
		    !add_point(reader, name, err))
			return false;
		known = &reader->names.items[reader->names.count - 1];
		names_add(&reader->numbers, *known, known, err);
	}
	return read_place(reader, reader->heading.markers.items,
	                  (size_t)(known - reader->names.items), err);
}

static bool
read_row(struct reader *reader, size_t stamp_column, struct error *err)
{
	const struct heading *heading = &reader->heading;
	const bool is_named = heading->name != NO_COLUMN;
	double stamp;

	if (!check_width(reader, err) || !read_stamp(reader, stamp_column, &stamp, err) ||
	    (reader->where.line > 0 && (!is_named || stamp != reader->stamp) &&
	     !end_frame(reader, err)))
		return false;
	reader->stamp = stamp;
	reader->where = reader->table.row.where;
	if (is_named)
		return read_named_row(reader, err);
	for (size_t i = 0; i < heading->markers.count; i++)
		if (!read_place(reader, &heading->markers.items[i], i, err))
			return false;
	return true;
}

static bool
read_rows(struct reader *reader, struct error *err)
{
	const struct heading *heading = &reader->heading;
	const size_t stamp_column = choose_stamps(reader, err);

	reader->points.rate = heading->rate;
	reader->points.unit = heading->unit;
	reader->usual_width = heading->width - 1; /* a heading may end in a separator */
	for (size_t i = 0; heading->name == NO_COLUMN && i < heading->markers.count; i++)
		if (!add_point(reader, heading->markers.items[i].name, err))
			return false;
	while (read_row(reader, stamp_column, err) && table_next(&reader->table, err))
		continue;
	for (size_t i = 0; i < reader->names.count && !error_failed(err); i++)
		if (*reader->names.items[i])
			reader->points.names = (const char *const *)reader->names.items;
	return !error_failed(err) && end_frame(reader, err);
}

bool
markers_read(struct scene *scene, struct input *input, const struct import_params *params,
             struct error *err)
{
	struct reader reader = {.points.file = input->name};

	if (table_open(&reader.table, input, err) && table_next(&reader.table, err) &&
	    heading_read(&reader.heading, &reader.table, err) && read_rows(&reader, err))
		points_make_scene(&reader.points, scene, params, err);
	for (size_t i = 0; i < reader.names.count; i++)
		free(reader.names.items[i]);
	list_free(&reader.names);
	names_free(&reader.numbers);
	list_free(&reader.places);
	points_free(&reader.points);
	heading_free(&reader.heading);
	table_close(&reader.table);
	return !error_failed(err);
}
