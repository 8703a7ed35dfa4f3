#include "base/text.h"

#include <stdint.h>
#include <string.h>

#include "base/limits.h"

enum { BYTE_ORDER_MARK = 0xfeff, NO_BREAK_SPACE = 0xa0, NARROW_NO_BREAK_SPACE = 0x202f };

static void
add_character(struct buffer *line, uint32_t code)
{
	static const unsigned char leads[] = {0, 0xc0, 0xe0, 0xf0};

	if (code == BYTE_ORDER_MARK) /* in any line, since cat joins files */
		return;
	if (code == NO_BREAK_SPACE || code == NARROW_NO_BREAK_SPACE)
		code = ' ';
	const int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
	buffer_add_char(line, (char)(leads[more] | code >> 6 * more));
	for (int i = more - 1; i >= 0; i--)
		buffer_add_char(line, (char)(0x80 | (code >> 6 * i & 0x3f)));
}

/* Reads one UTF-8 character; a byte that does not start one is Latin-1. Returns its length. */
static size_t
decode(const unsigned char *at, uint32_t *code)
{
	static const uint32_t smallest[] = {0, 0x80, 0x800, 0x10000};
	const size_t more = *at < 0xf5 ? (size_t)(*at >= 0xc2) + (*at >= 0xe0) + (*at >= 0xf0) : 0;
	uint32_t value = *at & 0x3fU >> more;

	*code = *at;
	for (size_t i = 1; i <= more; i++) {
		if ((at[i] & 0xc0) != 0x80)
			return 1;
		value = value << 6 | (at[i] & 0x3f);
	}
	if (more == 0 || value < smallest[more])
		return 1;
	*code = value;
	return more + 1;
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

	if (line->length == start || is_ascii(line->bytes + start, line->length - start))
		return;
	buffer_add(&raw, line->bytes + start, line->length - start);
	buffer_truncate(line, start);
	for (size_t i = 0; i < raw.length;) {
		i += decode((const unsigned char *)raw.bytes + i, &code);
		add_character(line, code);
	}
	line->failed |= raw.failed;
	buffer_free(&raw);
}

/* The next UTF-16 code unit, or -1. */
static int
read_unit(struct text_reader *reader, struct error *err)
{
	const int first = input_byte(reader->input, err), second = input_byte(reader->input, err);

	if (first < 0 || second < 0)
		return -1;
	return reader->encoding == TEXT_UTF16_BIG ? first << 8 | second : second << 8 | first;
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
	int unit = read_unit(reader, err);

	if (unit == '\n' && reader->after_return)
		unit = read_unit(reader, err);
	for (; unit > 0 && unit != '\n' && unit != '\r'; unit = read_unit(reader, err)) {
		if (!has_room(line))
			return -1;
		if (unit >= 0xd800 && unit < 0xdc00)
			unit = 0x10000 + ((unit & 0x3ff) << 10 | (read_unit(reader, err) & 0x3ff));
		add_character(line, (uint32_t)unit);
	}
	return unit;
}

static size_t
length_before(const unsigned char *bytes, size_t count, int stop)
{
	const unsigned char *found = memchr(bytes, stop, count);

	return found ? (size_t)(found - bytes) : count;
}

static int
read_bytes(struct text_reader *reader, struct buffer *line, struct error *err)
{
	struct input *input = reader->input;
	size_t ready;

	if (reader->after_return && input_peek(input, 1, err) && *input->at == '\n')
		input->at++;
	while (has_room(line) && (ready = input_peek(input, 1, err))) {
		size_t length = length_before(input->at, ready, '\n');

		length = length_before(input->at, length, '\r');
		length = length_before(input->at, length, '\0');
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
text_read_line(struct text_reader *reader, struct buffer *line, struct error *err)
{
	const size_t start = line->length;
	const struct location where = {reader->input->name, reader->where.line + 1};

	if (reader->encoding == TEXT_UNSEEN)
		reader->encoding = find_encoding(reader->input, err);
	buffer_extend(line, 0);
	const int stop = reader->encoding == TEXT_BYTES ? read_bytes(reader, line, err)
	                                                : read_utf16(reader, line, err);
	if (stop == '\0')
		return error_at(err, where, "binary data where text belongs");
	if (line->length > LIMIT_LINE_BYTES)
		return error_at(err, where, "the line is longer than the limit of %d MiB",
		                LIMIT_LINE_BYTES >> 20);
	reader->where.file = where.file;
	if (stop < 0 && line->length == start)
		return false;

	reader->where = where;
	reader->after_return = stop == '\r';
	reader->unterminated = stop < 0;
	if (reader->encoding == TEXT_BYTES)
		tidy_characters(line, start);
	if (reader->unterminated && line->length > start && line->bytes[line->length - 1] == '\x1a')
		buffer_truncate(line, line->length - 1); /* the end-of-file mark of DOS */
	return buffer_check(line, err) && !error_failed(err);
}
