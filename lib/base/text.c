#include "base/text.h"

#include <stdint.h>
#include <string.h>

#include "base/limits.h"
#include "base/utf8.h"

enum { BYTE_ORDER_MARK = 0xfeff, NO_BREAK_SPACE = 0xa0, NARROW_NO_BREAK_SPACE = 0x202f };
enum { HIGH_SURROGATE = 0xd800, LOW_SURROGATE = 0xdc00, SURROGATE_BITS = 0x3ff };

static void
add_character(struct buffer *line, uint32_t code)
{
	char bytes[UTF8_LONGEST];

	if (code == BYTE_ORDER_MARK) /* in any line, since cat joins files */
		return;
	if (code == NO_BREAK_SPACE || code == NARROW_NO_BREAK_SPACE)
		code = ' ';
	buffer_add(line, bytes, utf8_encode(bytes, code));
}

/* Windows-1252 is Latin-1 with punctuation and a few letters in place of its upper controls. */
static uint32_t
from_windows_1252(unsigned char byte)
{
	static const uint16_t codes[32] = {
		0x20ac, 0x0081, 0x201a, 0x0192, 0x201e, 0x2026, 0x2020, 0x2021,
		0x02c6, 0x2030, 0x0160, 0x2039, 0x0152, 0x008d, 0x017d, 0x008f,
		0x0090, 0x2018, 0x2019, 0x201c, 0x201d, 0x2022, 0x2013, 0x2014,
		0x02dc, 0x2122, 0x0161, 0x203a, 0x0153, 0x009d, 0x017e, 0x0178,
	};

	return byte >= 0x80 && byte < 0xa0 ? codes[byte - 0x80] : byte;
}

static bool
is_ascii(const char *bytes, size_t count)
{
	uint64_t seen = 0, word;
	size_t i = 0;

	for (; i + sizeof word <= count; i += sizeof word) {
		memcpy(&word, bytes + i, sizeof word);
		seen |= word;
	}
	for (; i < count; i++)
		seen |= (unsigned char)bytes[i];
	return !(seen & 0x8080808080808080);
}

static void
tidy_characters(struct buffer *line, size_t start)
{
	struct buffer raw = {0};
	uint32_t code;

	buffer_add(&raw, line->bytes + start, line->length - start);
	buffer_truncate(line, start);
	for (size_t i = 0; i < raw.length;) {
		const size_t length = utf8_decode(raw.bytes + i, &code);

		add_character(line, length ? code : from_windows_1252((unsigned char)raw.bytes[i]));
		i += length ? length : 1;
	}
	line->failed |= raw.failed;
	buffer_free(&raw);
}

static struct location
next_line(const struct text_reader *reader)
{
	return (struct location){reader->input->name, reader->where.line + 1};
}

static int
refuse_utf16(const struct text_reader *reader, struct error *err)
{
	error_at(err, next_line(reader), "the UTF-16 text holds half a character");
	return -1;
}

/* The next UTF-16 code unit, or -1. */
static int
read_unit(struct text_reader *reader, struct error *err)
{
	const int first = input_byte(reader->input, err), second = input_byte(reader->input, err);

	if (first < 0)
		return -1;
	if (second < 0)
		return refuse_utf16(reader, err);
	return reader->encoding == TEXT_UTF16_BIG ? first << 8 | second : second << 8 | first;
}

/* The next character, or -1. */
static int
read_character(struct text_reader *reader, struct error *err)
{
	const int high = read_unit(reader, err);

	if (high < HIGH_SURROGATE || high > LOW_SURROGATE + SURROGATE_BITS)
		return high;
	const int low = read_unit(reader, err);
	if (high >= LOW_SURROGATE || (low & ~SURROGATE_BITS) != LOW_SURROGATE)
		return refuse_utf16(reader, err);
	return 0x10000 + ((high & SURROGATE_BITS) << 10 | (low & SURROGATE_BITS));
}

static bool
has_room(const struct buffer *line)
{
	return line->length <= LIMIT_LINE_BYTES && !line->failed;
}

/* Both of these return the character that stopped them: CR, LF, NUL, or -1 for anything else. */
static int
read_utf16(struct text_reader *reader, struct buffer *line, struct error *err)
{
	int code = read_character(reader, err);

	if (code == '\n' && reader->after_return)
		code = read_character(reader, err);
	for (; code > 0 && code != '\n' && code != '\r'; code = read_character(reader, err)) {
		if (!has_room(line))
			return -1;
		add_character(line, (uint32_t)code);
	}
	return code;
}

static size_t
length_before(const unsigned char *bytes, size_t count, int stop)
{
	const unsigned char *found = memchr(bytes, stop, count);

	return found ? (size_t)(found - bytes) : count;
}

static int
read_bytes(struct text_reader *reader, struct buffer *line, bool *is_plain, struct error *err)
{
	struct input *input = reader->input;
	size_t ready;

	if (reader->after_return && input_peek(input, 1, err) && *input->at == '\n')
		input->at++;
	while (has_room(line) && (ready = input_peek(input, 1, err))) {
		size_t length = length_before(input->at, ready, '\n');

		length = length_before(input->at, length, '\r');
		length = length_before(input->at, length, '\0');
		*is_plain &= is_ascii((const char *)input->at, length);
		buffer_add(line, input->at, length);
		input->at += length;
		if (length < ready)
			return *input->at++;
	}
	return -1;
}

static enum text_encoding
find_encoding(struct input *input, struct error *err)
{
	if (input_peek(input, 2, err) >= 2 && memcmp(input->at, "\xff\xfe", 2) == 0)
		return TEXT_UTF16_LITTLE;
	if (input_peek(input, 2, err) >= 2 && memcmp(input->at, "\xfe\xff", 2) == 0)
		return TEXT_UTF16_BIG;
	return TEXT_BYTES;
}

bool
text_check_length(const struct buffer *line, struct location where, struct error *err)
{
	if (line->length > LIMIT_LINE_BYTES)
		return error_at(err, where, "the line is longer than the limit of %d MiB",
		                LIMIT_LINE_BYTES >> 20);
	return buffer_check(line, err);
}

bool
text_read_line(struct text_reader *reader, struct buffer *line, struct error *err)
{
	const size_t start = line->length;
	const struct location where = next_line(reader);
	bool is_plain = true;

	if (reader->encoding == TEXT_UNSEEN)
		reader->encoding = find_encoding(reader->input, err);
	buffer_extend(line, 0);
	const int stop = reader->encoding == TEXT_BYTES ? read_bytes(reader, line, &is_plain, err)
	                                                : read_utf16(reader, line, err);
	if (stop == '\0')
		return error_at(err, where, "binary data (a NUL byte) where text belongs");
	if (!text_check_length(line, where, err))
		return false;
	reader->where.file = where.file;
	if (stop < 0 && line->length == start)
		return false;

	reader->where = where;
	reader->after_return = stop == '\r';
	reader->unterminated = stop < 0;
	if (!is_plain)
		tidy_characters(line, start);
	if (reader->unterminated && line->length > start && line->bytes[line->length - 1] == '\x1a')
		buffer_truncate(line, line->length - 1); /* the end-of-file mark of DOS */
	return buffer_check(line, err) && !error_failed(err);
}
