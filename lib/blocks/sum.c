#include "blocks/sum.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/number.h"

enum { LONGEST_NAME = 100 };

/* Beyond this, squares of lengths lose all their digits. */
#define LARGEST 1e9

static void
add_terms(struct sum *to, const struct sum *from, double factor)
{
	to->is_too_long |= from->is_too_long;
	for (const struct sum_term *term = from->terms; term < from->terms + from->count; term++) {
		const double added = term->factor * factor;
		int i = 0;

		while (i < to->count && to->terms[i].unknown != term->unknown)
			i++;
		if (i == SUM_MOST_TERMS) {
			to->is_too_long = true;
			continue;
		}
		if (i == to->count)
			to->terms[to->count++] = (struct sum_term){term->unknown, 0};
		to->terms[i].factor += added;
		if (fabs(to->terms[i].factor) <= 1e-12 * fabs(added))
			to->terms[i] = to->terms[--to->count];
	}
}

struct sum
blocks_sum_mix(const struct sum *a, double a_factor, const struct sum *b, double b_factor)
{
	struct sum mixed = {0};

	add_terms(&mixed, a, a_factor);
	add_terms(&mixed, b, b_factor);
	return mixed;
}

bool
blocks_sum_equal(const struct sum *a, const struct sum *b)
{
	return blocks_sum_mix(a, 1, b, -1).count == 0;
}

bool
blocks_sum_is_known(const struct sum *sum)
{
	return sum->count == 0 || (sum->count == 1 && sum->terms->unknown == SUM_METRE);
}

double
blocks_sum_value(const struct sum *sum, const double *unknowns)
{
	double value = 0;

	for (int i = 0; i < sum->count; i++)
		value += sum->terms[i].factor * unknowns[sum->terms[i].unknown];
	return value;
}

static bool
is_letter(char c)
{
	return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || (c & 0x80);
}

static size_t
name_length(const char *text, bool takes_dots)
{
	size_t length = 0;

	while (is_letter(text[length]) ||
	       (length > 0 && ((text[length] >= '0' && text[length] <= '9') ||
	                       (takes_dots && text[length] == '.'))))
		length++;
	return length;
}

bool
blocks_sum_takes_name(const char *name)
{
	return *name && !name[name_length(name, false)] && strlen(name) < LONGEST_NAME - 20;
}

struct parser {
	const char *text, *at;
	sum_lookup *lookup;
	const void *context;
};

static char
peek(struct parser *parser)
{
	parser->at += strspn(parser->at, " \t");
	return *parser->at;
}

static bool
refuse(const struct parser *parser, struct error *err)
{
	return error_set(err, "\"%.60s\" is not a length such as 2.5, bay or hall.width/2+0.3%s",
	                 parser->text,
	                 strchr(parser->text, ',') ? "; the decimal mark is a point" : "");
}

/* Numbers and at most one name, joined by * and /. */
static bool
add_product(struct parser *parser, struct sum *sum, double factor, struct error *err)
{
	struct sum named = sum_of(SUM_METRE);
	bool has_name = false;

	for (char sign = '*';; sign = *parser->at++) {
		char name[LONGEST_NAME];
		double number;

		peek(parser);
		const char *after = number_scan(parser->at, &number);
		const size_t length = name_length(parser->at, true);

		if (after) {
			factor = sign == '*' ? factor * number : factor / number;
			parser->at = after;
		} else if (length == 0) {
			return refuse(parser, err);
		} else if (has_name || sign == '/') {
			return error_set(err,
			                 "in \"%.60s\", a length may be multiplied or divided "
			                 "only by a number",
			                 parser->text);
		} else {
			snprintf(name, sizeof name, "%.*s", (int)length, parser->at);
			if (!parser->lookup(parser->context, name, &named, err))
				return false;
			has_name = true;
			parser->at += length;
		}
		if (peek(parser) != '*' && *parser->at != '/')
			break;
	}
	if (!(fabs(factor) <= LARGEST))
		return error_set(err, "\"%.60s\" is too large", parser->text);
	add_terms(sum, &named, factor);
	return true;
}

bool
blocks_sum_parse(struct sum *sum, const char *text, sum_lookup *lookup, const void *context,
                 struct error *err)
{
	struct parser parser = {text, text, lookup, context};

	*sum = (struct sum){0};
	do {
		const char sign = peek(&parser);

		parser.at += sign == '+' || sign == '-';
		if (!add_product(&parser, sum, sign == '-' ? -1 : 1, err))
			return false;
	} while (peek(&parser) == '+' || *parser.at == '-');
	return !*parser.at || refuse(&parser, err);
}
