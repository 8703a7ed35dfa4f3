#include "stream/hex_colors.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

bool
hex_color_parse(const char *digits, size_t length, double rgb[3])
{
	const size_t width = length / 3;

	if ((length != 3 && length != 6) || strspn(digits, HEX_DIGITS) < length)
		return false;
	for (size_t i = 0; i < 3; i++) {
		const char code[] = {digits[i * width], digits[i * width + width - 1], '\0'};

		rgb[i] = (double)strtol(code, NULL, 16) / 255;
	}
	return true;
}

size_t
hex_color_length(const char *word)
{
	size_t length = 0, hex = 0;

	for (; isalnum((unsigned char)word[length]); length++)
		hex += isxdigit((unsigned char)word[length]) != 0;
	const bool has_digit = strcspn(word, DIGITS) < length;
	const bool has_slip = has_digit && hex + 1 == length && length <= 6;
	return length >= 3 && (hex == length || has_slip) ? length : 0;
}

bool
hex_colors_spell_out(struct buffer *row, char separator, struct location where, struct error *err)
{
	const char *line = row->bytes;
	const char *own = strpbrk(line, "\t;,");
	struct buffer spelt = {0};

	if (!strchr(line, '#'))
		return true;
	if (own)
		separator = *own;
	while (*line) {
		const size_t length = *line == '#' ? hex_color_length(line + 1) : 0;
		double rgb[3];

		if (hex_color_parse(line + 1, length, rgb))
			buffer_print(&spelt, "%.17g%c%.17g%c%.17g", rgb[0], separator, rgb[1],
			             separator, rgb[2]);
		else if (length > 0)
			error_at(err, where,
			         "\"%.*s\" is no colour; #rrggbb has six digits from 0 to f",
			         (int)fmin((double)length + 1, 20), line);
		else if (*line != '"')
			buffer_add_char(&spelt, *line);
		line += 1 + length;
	}
	buffer_truncate(row, 0);
	buffer_add_text(row, buffer_text(&spelt));
	buffer_check(&spelt, err);
	buffer_free(&spelt);
	return !error_failed(err) && buffer_check(row, err);
}
