#include "formats/markers_heading.h"

#include <stdio.h>
#include <string.h>

#include "base/names.h"
#include "base/words.h"

#define JOINERS " _.:-/"
#define DIGITS "0123456789"

enum { LABEL_LENGTH = 256 };

/* "Left hip_x (mm)" is the text "Left hip_x" and the unit "mm". */
struct label {
	char text[LABEL_LENGTH], unit[LABEL_LENGTH];
};

static const char *const frame_words[] = {
	"frame",        "frames",      "frame#", "frame #", "frame_id", "frame_idx", "frame_number",
	"frame number", "frame_index", "fnum",   "sample",  "index",    NULL};
static const char *const time_words[] = {"time",   "t",        "timestamp", "seconds",
                                         "time_s", "time_sec", "time_ms",   NULL};
static const char *const name_words[] = {"name",     "marker",   "joint", "bodypart",
                                         "keypoint", "landmark", NULL};
static const char *const rate_words[] = {
	"Export Frame Rate", "Capture Frame Rate", "DataRate", "Trajectories",
	"Frequency",         "Frame Rate",         "FPS",      NULL};
static const char *const other_quantities[] = {
	"rotation", "orientation", "velocity", "acceleration", "deg", "rad",
	"mm/s",     "m/s",         "N",        "N.mm",         NULL};

static const struct {
	const char *words[4];
	double metres;
} units[] = {
	{{"m", "meters", "metres"}, 1},
	{{"cm", "centimeters", "centimetres"}, 0.01},
	{{"mm", "millimeters", "millimetres"}, 0.001},
	{{"in", "inches"}, 0.0254},
};

static void
trim_end(char *text, const char *unwanted)
{
	for (size_t length = strlen(text); length > 0 && strchr(unwanted, text[length - 1]);)
		text[--length] = '\0';
}

static struct label
label_at(const struct table_row *row, size_t column)
{
	struct label label = {0};

	snprintf(label.text, sizeof label.text, "%s", table_cell(row, column));
	char *bracket = strpbrk(label.text, "([");
	if (bracket && !bracket[strcspn(bracket, ")]") + (strpbrk(bracket, ")]") != NULL)] &&
	    !strchr("xyzXYZ" DIGITS, bracket[1])) {
		memcpy(label.unit, bracket + 1, strcspn(bracket + 1, ")]"));
		*bracket = '\0';
	}
	trim_end(label.text, " :");
	return label;
}

static int
axis_of(char letter)
{
	const char *found = letter ? strchr("xXyYzZ", letter) : NULL;

	return !found ? -1 : (*found | ('a' - 'A')) - 'x';
}

/* Takes the letter of an axis off one end of the text. Returns the axis, or -1. */
static int
take_axis(char *text, bool from_start)
{
	if (!from_start)
		trim_end(text, ")]");
	const size_t length = strlen(text);
	const int axis = length ? axis_of(text[from_start ? 0 : length - 1]) : -1;

	if (axis >= 0 && from_start) {
		const char *rest = text + 1 + strspn(text + 1, JOINERS);

		/* X1 and X.1 only count the markers. */
		rest += rest[strspn(rest, DIGITS)] ? 0 : strlen(rest);
		memmove(text, rest, strlen(rest) + 1);
	} else if (axis >= 0) {
		text[length - 1] = '\0';
		trim_end(text, JOINERS "([");
	}
	return axis;
}

/* Whether any heading says that the column holds something other than places. */
static bool
is_other_quantity(const struct table *table, size_t column)
{
	for (size_t i = 0; i < table->heading_count; i++) {
		const struct label label = label_at(&table->opening.items[i], column);

		if (words_find(other_quantities, label.text) >= 0 ||
		    words_find(other_quantities, label.unit) >= 0)
			return true;
	}
	return false;
}

/* A column joins the latest marker of its name, unless that has this axis already. */
static bool
add_column(struct heading *heading, struct names *latest, const char *name, int axis, size_t column,
           struct error *err)
{
	struct marker *marker = names_find(latest, name);

	if (!marker || marker->columns[axis] != NO_COLUMN) {
		if (marker)
			names_remove(latest, name);
		marker = &heading->markers.items[heading->markers.count++];
		*marker = (struct marker){memory_copy_text(name, err),
		                          {NO_COLUMN, NO_COLUMN, NO_COLUMN}};
		if (!marker->name || !names_add(latest, marker->name, marker, err))
			return false;
	}
	marker->columns[axis] = column;
	return true;
}

static int
count_axes(const struct marker *marker)
{
	return (marker->columns[0] != NO_COLUMN) + (marker->columns[1] != NO_COLUMN) +
	       (marker->columns[2] != NO_COLUMN);
}

/* As in qw, qx, qy, qz, or with w at the end. */
static bool
is_quaternion(const struct table_row *row, const struct marker *marker)
{
	struct label fourth = label_at(row, marker->columns[0]);
	const size_t last = strlen(fourth.text) - 1;

	fourth.text[last] = 'w';
	return *marker->name &&
	       (words_equal(table_cell(row, marker->columns[0] - 1), fourth.text) ||
	        words_equal(table_cell(row, marker->columns[2] + 1), fourth.text));
}

/* One axis alone is a word such as "index". Two are a marker, which `flat` is told of. */
static void
keep_whole_markers(struct heading *heading, const struct table_row *row, size_t *flat)
{
	size_t kept = 0;

	for (size_t i = 0; i < heading->markers.count; i++) {
		const struct marker marker = heading->markers.items[i];

		if (count_axes(&marker) == 2)
			*flat = marker.columns[marker.columns[0] == NO_COLUMN];
		if (count_axes(&marker) == 3 && !is_quaternion(row, &marker))
			heading->markers.items[kept++] = marker;
		else
			free(marker.name);
	}
	heading->markers.count = kept;
}

static bool
read_axes(struct heading *heading, const struct table *table, const struct table_row *row,
          bool from_start, size_t *flat, struct error *err)
{
	struct names latest = {0};

	list_reserve(&heading->markers, row->cells.count, err);
	for (size_t i = 0; i < row->cells.count && !error_failed(err); i++) {
		struct label label = label_at(row, i);
		const int axis = take_axis(label.text, from_start);

		if (axis >= 0 && !is_other_quantity(table, i))
			add_column(heading, &latest, label.text, axis, i, err);
	}
	names_free(&latest);
	keep_whole_markers(heading, row, flat);
	return !error_failed(err);
}

/* The lowest heading that names axes, at whichever end of its cells shows more; or NULL. */
static const struct table_row *
find_axes(struct heading *heading, const struct table *table, struct error *err)
{
	for (size_t i = table->heading_count; i-- > 0 && !error_failed(err);) {
		const struct table_row *row = &table->opening.items[i];
		struct heading ends[2] = {0};
		size_t flat[2] = {NO_COLUMN, NO_COLUMN};

		read_axes(&ends[0], table, row, false, &flat[0], err);
		read_axes(&ends[1], table, row, true, &flat[1], err);
		const int best = ends[1].markers.count > ends[0].markers.count;
		heading_free(&ends[!best]);
		*heading = ends[best];
		if (flat[best] != NO_COLUMN)
			error_at(err, row->where,
			         "\"%.60s\" in column %zu has only two of x, y and z",
			         table_cell(row, flat[best]), flat[best] + 1);
		if (heading->markers.count > 0)
			return row;
		heading_free(heading);
	}
	return NULL;
}

/* A name that spans three columns may stand in any of them. */
static const char *
name_above(const struct table_row *row, const struct marker *marker)
{
	double number;

	for (int axis = 0; axis < 3; axis++) {
		const char *cell = table_cell(row, marker->columns[axis]);

		if (*cell && !table_parse(cell, &number) && !words_equal(cell, "position"))
			return cell;
	}
	return "";
}

/* How well a row would name the markers: by saying that it does, or by telling them apart. */
static size_t
score_names(const struct heading *heading, const struct table_row *row)
{
	const char *before = "";
	size_t score = 0;

	for (size_t i = 0; i < heading->markers.count; i++) {
		const char *name = name_above(row, &heading->markers.items[i]);

		score += *name && strcmp(name, before) != 0;
		before = name;
	}
	return score > 0 && words_equal(table_cell(row, 1), "name") ? SIZE_MAX : score;
}

/* Returns the row that gave the names, or NULL. */
static const struct table_row *
take_names_from_above(struct heading *heading, const struct table *table,
                      const struct table_row *axes, struct error *err)
{
	const struct table_row *best = NULL;
	size_t highest = (heading->markers.count + 1) / 2;

	for (const struct table_row *row = table->opening.items; row < axes; row++) {
		const size_t score = score_names(heading, row);

		if (score >= highest) {
			highest = score;
			best = row;
		}
	}
	for (size_t i = 0; best && i < heading->markers.count; i++) {
		struct marker *marker = &heading->markers.items[i];

		free(marker->name);
		marker->name = memory_copy_text(name_above(best, marker), err);
	}
	return best;
}

/* A title that happens to be such a word has no cells beside it. */
static size_t
find_column(const struct table *table, const char *const *words, struct label *label)
{
	for (size_t i = table->heading_count, tried = 0; i-- > 0 && tried++ < 3;) {
		const struct table_row *row = &table->opening.items[i];

		for (size_t column = 0; row->cells.count > 2 && column < row->cells.count;
		     column++) {
			*label = label_at(row, column);
			if (words_find(words, label->text) >= 0)
				return column;
		}
	}
	return NO_COLUMN;
}

/* Three columns make a marker, and the one or two that are over come first, as frame and time. */
static bool
assume_columns(struct heading *heading, const struct table *table, struct error *err)
{
	size_t count = table->row.cells.count;

	count -= count % 3 != 0 && !*table_cell(&table->row, count - 1);
	if (count < 3)
		return error_at(err, table->row.where,
		                "expected columns of x, y and z, but there are only %zu", count);
	if (count % 3 == 2)
		heading->time = 1;
	if (count % 3 > 0 && heading->time != 0)
		heading->frame = 0;
	for (size_t i = count % 3; i < count && list_reserve(&heading->markers, count / 3, err);
	     i += 3)
		heading->markers.items[heading->markers.count++] =
			(struct marker){memory_copy_text("", err), {i, i + 1, i + 2}};
	heading->width = count;
	return !error_failed(err);
}

/* The value stands to the right of its label, or under it. */
static struct rate
find_rate(const struct table *table, const char *word)
{
	for (size_t i = 0; i < table->heading_count; i++) {
		const struct table_row *row = &table->opening.items[i];
		double value;

		for (size_t column = 0; column < row->cells.count; column++)
			if (words_equal(label_at(row, column).text, word) &&
			    (table_parse(table_cell(row, column + 1), &value) ||
			     (i + 1 < table->heading_count &&
			      table_parse(table_cell(row + 1, column), &value))) &&
			    value > 0)
				return rate_snap(1 / value, 0);
	}
	return (struct rate){0};
}

static double
find_unit(const struct table_row *row, bool holds_names)
{
	for (size_t column = 0; column < row->cells.count; column++) {
		const struct label label = label_at(row, column);

		for (size_t i = 0; i < COUNT_OF(units); i++)
			if (words_find(units[i].words, label.unit) >= 0 ||
			    (!holds_names && words_find(units[i].words, label.text) >= 0))
				return units[i].metres;
	}
	return 0;
}

bool
heading_read(struct heading *heading, const struct table *table, struct error *err)
{
	const struct table_row *axes = find_axes(heading, table, err), *names = NULL;
	const bool bare = axes && !*heading->markers.items[0].name;
	struct label label = {0};

	heading->frame = find_column(table, frame_words, &label);
	heading->name = bare && heading->markers.count == 1 ? find_column(table, name_words, &label)
	                                                    : NO_COLUMN;
	heading->time = find_column(table, time_words, &label);
	heading->second =
		words_equal(label.unit, "ms") || words_equal(label.text, "time_ms") ? 1000 : 1;
	heading->width = axes ? axes->cells.count : 0;
	if (bare && heading->name == NO_COLUMN)
		names = take_names_from_above(heading, table, axes, err);
	for (const char *const *word = rate_words; *word && !rate_known(heading->rate); word++)
		heading->rate = find_rate(table, *word);
	for (size_t i = 0; i < table->heading_count && heading->unit == 0; i++)
		heading->unit =
			find_unit(&table->opening.items[i], &table->opening.items[i] == names);
	return !error_failed(err) && (axes || assume_columns(heading, table, err));
}

void
heading_free(struct heading *heading)
{
	for (size_t i = 0; i < heading->markers.count; i++)
		free(heading->markers.items[i].name);
	list_free(&heading->markers);
}
