#include "scene/value.h"

#include <math.h>
#include <string.h>

#include "base/number.h"
#include "base/words.h"
#include "color/srgb.h"
#include "scene/name_list.h"
#include "stream/hex_colors.h"

/* Returns how many numbers the text holds, or 0 if it holds anything else or over four. */
static size_t
scan_numbers(const char *text, double numbers[4])
{
	for (size_t count = 1; count <= 4; count++) {
		text = number_scan(text + (*text == ' '), &numbers[count - 1]);
		if (!text || (*text && *text++ != ','))
			return 0;
		if (!*text)
			return count;
	}
	return 0;
}

static bool
parse_hex_color(const char *text, double rgb[3])
{
	if (!hex_color_parse(text + 1, strlen(text + 1), rgb))
		return false;
	for (int i = 0; i < 3; i++)
		rgb[i] = srgb_decode(rgb[i]);
	return true;
}

static bool
parse_word(const char *const *words, const char *text, double *place)
{
	*place = words_find(words, text);
	return *place >= 0;
}

static bool
parse_flag(const char *text, double *flag)
{
	static const char *const words[] = {"0",   "1",   "false", "true", "no",
	                                    "yes", "off", "on",    NULL};
	const int place = words_find(words, text);

	*flag = place % 2;
	return place >= 0;
}

static bool
parse_rate(const char *text, double numbers[2])
{
	struct rate rate;

	if (!rate_parse(text, &rate))
		return false;
	numbers[0] = (double)rate.frames;
	numbers[1] = (double)rate.seconds;
	return true;
}

bool
value_numbers_legal(const struct key_spec *spec, const double *numbers)
{
	bool all_zero = true;

	for (size_t i = 0; i < schema_width(spec->type); i++) {
		if (!(numbers[i] >= spec->min && numbers[i] <= spec->max))
			return false;
		all_zero &= numbers[i] == 0;
	}
	if (spec->type == VALUE_INTEGER || spec->type == VALUE_FLAG)
		return numbers[0] == floor(numbers[0]);
	return !all_zero || (spec->type != VALUE_DIRECTION && spec->type != VALUE_QUAT);
}

bool
value_check_array(const struct value *value, struct error *err)
{
	const struct array *array = &value->array;

	for (size_t i = 0; array->type == ARRAY_REALS && array->reals && i < array->count; i++)
		if (!(fabsf(array->reals[i]) <= SCHEMA_LARGEST))
			return error_set(err, "%s holds %g; no number may exceed %g",
			                 value->spec->name, array->reals[i], SCHEMA_LARGEST);
	return true;
}

static bool
parse_numbers(const struct key_spec *spec, const char *text, double numbers[4])
{
	if (spec->type == VALUE_WORD)
		return parse_word(spec->words, text, numbers);
	if (spec->type == VALUE_RATE)
		return parse_rate(text, numbers);
	if (spec->type == VALUE_FLAG && parse_flag(text, numbers))
		return true;
	if (spec->type == VALUE_COLOR && *text == '#')
		return parse_hex_color(text, numbers);

	size_t count = scan_numbers(text, numbers);
	if (count == 1 && schema_spreads(spec->type))
		for (; count < schema_width(spec->type); count++)
			numbers[count] = numbers[0];
	return count == schema_width(spec->type) && value_numbers_legal(spec, numbers);
}

static bool
refuse(const struct key_spec *spec, const char *text, struct error *err)
{
	struct buffer legal = {0};
	double numbers[4];
	const size_t count = scan_numbers(text, numbers);

	schema_describe(spec, &legal);
	buffer_print(&legal, ", not \"%.60s\"", text);
	if (spec->type == VALUE_REAL && count == 2)
		buffer_add_text(&legal, "; write decimals with a point");
	if (spec->key == KEY_LOOK && count == 0)
		buffer_add_text(&legal, "; for a node, use watch=NAME");
	for (size_t i = 0; i < count; i++)
		if (fabs(numbers[i]) > SCHEMA_LARGEST) {
			buffer_print(&legal, "; no number may exceed %g", SCHEMA_LARGEST);
			break;
		}
	error_set(err, "%s wants %s", spec->name, buffer_text(&legal));
	buffer_free(&legal);
	return false;
}

char *
value_scoped_name(const char *prefix, const char *name, struct error *err)
{
	struct buffer text = {0};

	if (!prefix)
		return memory_copy_text(name, err);
	buffer_print(&text, "%s%s", prefix, name);
	return buffer_take(&text, err);
}

/* The empty name is none; but within a model, no parent means the node that the prefix names. */
static bool
takes_prefix(const struct key_spec *spec, const char *text)
{
	return spec->type != VALUE_TEXT && (*text || spec->key == KEY_PARENT);
}

static bool
parse_content(struct value *value, const char *text, const struct value_options *options,
              struct error *err)
{
	const struct key_spec *spec = value->spec;

	switch (spec->type) {
	case VALUE_NODES:
		value->text = name_list_scoped(options->prefix, text, err);
		return value->text != NULL;
	case VALUE_NODE:
	case VALUE_MATERIAL:
	case VALUE_TEXTURE:
	case VALUE_SPECTRUM:
	case VALUE_TEXT:
		value->text = value_scoped_name(takes_prefix(spec, text) ? options->prefix : NULL,
		                                text, err);
		return value->text != NULL;
	case VALUE_REALS:
	case VALUE_INDICES:
		return array_parse(&value->array,
		                   spec->type == VALUE_REALS ? ARRAY_REALS : ARRAY_INDICES, text,
		                   options->leave_packed, err) ||
		       error_prefix(err, NOWHERE, "%s: ", spec->name);
	default:
		return parse_numbers(spec, text, value->numbers) || refuse(spec, text, err);
	}
}

bool
value_parse(struct value *value, const struct key_spec *spec, const struct field *field,
            const struct value_options *options, struct error *err)
{
	*value = (struct value){.spec = spec};
	if (spec->key == KEY_USER)
		value->user_key = memory_copy_text(field->key, err);
	if (!error_failed(err) && parse_content(value, field->value, options, err))
		return true;
	value_free(value);
	return false;
}

const char *
value_key_name(const struct value *value)
{
	return value->user_key ? value->user_key : value->spec->name;
}

void
value_format(const struct value *value, bool plain, struct buffer *line)
{
	const struct key_spec *spec = value->spec;
	char rate[RATE_LENGTH];

	if (value->text) {
		record_add_field(line, value_key_name(value), value->text);
	} else if (spec->type == VALUE_WORD) {
		record_add_field(line, spec->name, spec->words[(int)value->numbers[0]]);
	} else if (spec->type == VALUE_RATE) {
		record_add_field(line, spec->name, rate_format(rate, value_rate(value->numbers)));
	} else if (schema_width(spec->type) > 0) {
		record_add_numbers(line, spec->name, value->numbers, schema_width(spec->type));
	} else {
		record_add_key(line, spec->name);
		array_format(&value->array, plain, line);
	}
}

bool
value_same_key(const struct value *a, const struct value *b)
{
	return a->spec->key == b->spec->key &&
	       (!a->user_key || words_equal(a->user_key, b->user_key));
}

bool
value_replaces(const struct value *a, const struct value *b)
{
	return value_same_key(a, b) ||
	       (schema_is_orientation(a->spec->key) && schema_is_orientation(b->spec->key));
}

bool
value_equal(const struct value *a, const struct value *b)
{
	if (!value_same_key(a, b))
		return false;
	for (size_t i = 0; i < schema_width(a->spec->type); i++)
		if (a->numbers[i] != b->numbers[i])
			return false;
	return a->text ? strcmp(a->text, b->text) == 0 : array_equal(&a->array, &b->array);
}

bool
value_copy(struct value *copy, const struct value *value, struct error *err)
{
	*copy = (struct value){.spec = value->spec, .where = value->where};
	memcpy(copy->numbers, value->numbers, sizeof copy->numbers);
	if (value->text)
		copy->text = memory_copy_text(value->text, err);
	if (value->user_key)
		copy->user_key = memory_copy_text(value->user_key, err);
	if (array_copy(&copy->array, &value->array, err) && !error_failed(err))
		return true;
	value_free(copy);
	return false;
}

void
value_free(struct value *value)
{
	free(value->text);
	free(value->user_key);
	free(value->targets);
	array_free(&value->array);
	*value = (struct value){0};
}
