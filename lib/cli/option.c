#include "cli/option.h"

#include <string.h>

#include "base/limits.h"
#include "base/number.h"
#include "base/words.h"

enum { HELP_COLUMN = 28, HELP_WIDTH = 80 };

static bool
parse_size(const char *text, int *width, int *height)
{
	double w, h;
	const char *rest = number_scan(text, &w);

	if (!rest || (*rest != 'x' && *rest != 'X') || !number_parse(rest + 1, &h) || w < 1 ||
	    h < 1 || w > LIMIT_IMAGE_SIDE || h > LIMIT_IMAGE_SIDE || w * h > LIMIT_IMAGE_PIXELS)
		return false;
	*width = (int)w;
	*height = (int)h;
	return *width == w && *height == h;
}

static bool
in_range(const struct cli_target *target, double value)
{
	return value >= target->min && value <= target->max;
}

static bool
parse_choices(const struct cli_target *target, const char *text)
{
	for (;;) {
		const size_t length = strcspn(text, ",");
		int place = 0;

		while (target->words[place] && !(strlen(target->words[place]) == length &&
		                                 words_start(text, target->words[place])))
			place++;
		if (!target->words[place])
			return false;
		*target->bits |= 1U << place;
		if (text[length] == '\0')
			return true;
		text += length + 1 + strspn(text + length + 1, " ");
	}
}

static bool
parse(const struct cli_target *target, const char *text, struct error *err)
{
	long whole;

	switch (target->type) {
	case CLI_TYPE_FLAG:
		*target->flag = true;
		return true;
	case CLI_TYPE_INTEGER:
		if (!number_parse_integer(text, &whole) || !in_range(target, (double)whole))
			return false;
		*target->integer = (int)whole;
		return true;
	case CLI_TYPE_REAL:
		return number_parse(text, target->real) && in_range(target, *target->real);
	case CLI_TYPE_TEXT:
		*target->text = text;
		return *text != '\0';
	case CLI_TYPE_TEXTS:
		return list_push(target->texts, text, err);
	case CLI_TYPE_CHOICE:
		*target->integer = words_find(target->words, text);
		return *target->integer >= 0;
	case CLI_TYPE_CHOICES:
		return parse_choices(target, text);
	case CLI_TYPE_RATE:
		return rate_parse(text, target->rate);
	case CLI_TYPE_RANGE:
		return range_parse(text, target->range);
	case CLI_TYPE_SIZE:
		return parse_size(text, target->integer, target->height);
	}
	return false;
}

static void
describe_legal(const struct cli_target *target, struct buffer *text)
{
	char words[WORDS_LENGTH];

	switch (target->type) {
	case CLI_TYPE_INTEGER:
		buffer_print(text, "a whole number from %.0f to %.0f", target->min, target->max);
		break;
	case CLI_TYPE_REAL:
		buffer_print(text, "a number from %g to %g", target->min, target->max);
		break;
	case CLI_TYPE_CHOICE:
		buffer_add_text(text, words_join(words, target->words));
		break;
	case CLI_TYPE_CHOICES:
		buffer_print(text, "%s, or several joined by commas",
		             words_join(words, target->words));
		break;
	case CLI_TYPE_RATE:
		buffer_add_text(text, RATE_FORMS);
		break;
	case CLI_TYPE_RANGE:
		buffer_add_text(text, "FIRST:LAST[:STEP] in rising frame numbers, such as 0:99:2");
		break;
	case CLI_TYPE_SIZE:
		buffer_print(text, "a size such as 640x360, at most %d a side and %d pixels",
		             LIMIT_IMAGE_SIDE, LIMIT_IMAGE_PIXELS);
		break;
	default:
		buffer_add_text(text, "a value");
	}
}

bool
option_store(const struct cli_option *option, const char *text, struct error *err)
{
	struct buffer legal = {0};

	if (parse(&option->target, text, err))
		return true;
	describe_legal(&option->target, &legal);
	error_misuse(err, "--%s wants %s, not \"%.80s\"", option->name, buffer_text(&legal), text);
	buffer_free(&legal);
	return false;
}

static void
describe_default(const struct cli_target *target, struct buffer *text)
{
	if (target->type == CLI_TYPE_INTEGER && in_range(target, *target->integer))
		buffer_print(text, " (default %d)", *target->integer);
	if (target->type == CLI_TYPE_REAL && in_range(target, *target->real))
		buffer_print(text, " (default %g)", *target->real);
	if (target->type == CLI_TYPE_SIZE && *target->integer > 0)
		buffer_print(text, " (default %dx%d)", *target->integer, *target->height);
	if (target->type == CLI_TYPE_CHOICE || target->type == CLI_TYPE_CHOICES) {
		buffer_add_text(text, ": ");
		describe_legal(target, text);
	}
	if (target->type == CLI_TYPE_CHOICE) {
		for (int i = 0; target->words[i]; i++)
			if (i == *target->integer)
				buffer_print(text, " (default %s)", target->words[i]);
	}
}

/* Sets the words in the right-hand column, on a line that has reached `column`. */
static void
add_wrapped(struct buffer *help, const char *words, int column)
{
	bool first = true;

	while (*words) {
		const int length = (int)strcspn(words, " ");

		if (first ? column >= HELP_COLUMN - 1 : column + 1 + length > HELP_WIDTH) {
			buffer_add_char(help, '\n');
			column = 0;
		}
		const int gap = column < HELP_COLUMN ? HELP_COLUMN - column : 1;
		buffer_print(help, "%*s%.*s", gap, "", length, words);
		column += gap + length;
		words += length + (words[length] == ' ');
		first = false;
	}
	buffer_add_char(help, '\n');
}

void
option_describe(const struct cli_option *option, struct buffer *help)
{
	const size_t start = help->length;
	struct buffer words = {0};

	if (option->letter)
		buffer_print(help, "  -%c, --%s", option->letter, option->name);
	else
		buffer_print(help, "      --%s", option->name);
	if (option->argument)
		buffer_print(help, " %s", option->argument);
	buffer_add_text(&words, option->help);
	describe_default(&option->target, &words);
	add_wrapped(help, buffer_text(&words), (int)(help->length - start));
	buffer_free(&words);
}
