#include "stream/record.h"

#include <string.h>

#include "base/words.h"
#include "stream/hex_colors.h"

#define BLANKS " \t\f\v"

/* No line can hold these, but a name from a foreign file may. They are written as spaces. */
#define UNWRITABLE "\r\033"

static char *
skip_blanks(char *at)
{
	return at + strspn(at, BLANKS);
}

static bool
at_end(const char *at)
{
	return *at == '\0' || *at == '#';
}

/* A word found in the line. Its end is marked only once the character there has been looked at. */
struct word {
	char *start, *end;
	char *next; /* the first thing after it that is not blank */
};

static bool
scan_quoted(char *at, struct word *word, struct error *err)
{
	static const char escapes[] = "\"\\nt", meanings[] = "\"\\\n\t";
	char *to = word->start = at++;

	for (; *at != '"'; at++) {
		/* Any other backslash stands for itself, as in a Windows path. */
		const char *escape = *at == '\\' && at[1] ? strchr(escapes, at[1]) : NULL;

		if (!*at)
			return error_set(err, "a quoted string has no closing quote");
		if (escape)
			*++at = meanings[escape - escapes];
		*to++ = *at;
	}
	word->end = to;
	word->next = skip_blanks(++at);
	return word->next > at || !*at || error_set(err, "a space must follow the closing quote");
}

static bool
scan_name(char *at, struct word *word, struct error *err)
{
	if (*at == '"')
		return scan_quoted(at, word, err);
	word->start = at;
	word->end = at + strcspn(at, BLANKS "=");
	word->next = skip_blanks(word->end);
	return true;
}

/* Whether the text starts with `key=`, and so cannot be a value. Base64 ends in = signs too. */
static bool
starts_field(char *at)
{
	return *at != '"' && *skip_blanks(at + strcspn(at, BLANKS "=:")) == '=';
}

/* A # starts a comment, unless it starts a colour that a key is waiting for. */
static bool
is_hex_color(const char *at)
{
	return *at == '#' && strspn(at + 1, HEX_DIGITS) == 6;
}

static bool
scan_value(char *at, struct word *word, struct error *err)
{
	if (*at == '"')
		return scan_quoted(at, word, err);
	word->start = word->end = at;
	do {
		const size_t length = strcspn(at, BLANKS);
		if (word->end != at)
			memmove(word->end, at, length);
		word->end += length;
		at = skip_blanks(at + length);
	} while (!at_end(at) && (word->end[-1] == ',' || *at == ',') && !starts_field(at));
	word->next = at;
	return true;
}

/* Parses `key=value`, given the key, and leaves `key->next` at what follows the value. */
static bool
parse_field(struct record *record, struct word *key, struct error *err)
{
	struct word value;
	char *const after_sign = key->next + 1;
	char *const at = skip_blanks(after_sign);

	*key->end = '\0';
	if (!*key->start)
		return error_set(err, "\"=\" has no key before it");
	if (!record->kind)
		return error_set(err,
		                 "the line starts with \"%.60s=\", not with a kind; to continue a "
		                 "record, end the line before with \\",
		                 key->start);
	if (!*at || (at > after_sign && (starts_field(at) || (*at == '#' && !is_hex_color(at)))))
		return error_set(err, "\"%.60s\" has no value", key->start);
	if (!scan_value(at, &value, err))
		return false;
	*value.end = '\0';
	key->next = value.next;
	return list_push(&record->fields, ((struct field){key->start, value.start}), err);
}

/* Takes a word that no = follows. */
static bool
parse_bare_word(struct record *record, const struct word *word, struct error *err)
{
	*word->end = '\0';
	if (!record->kind)
		record->kind = word->start;
	else if (!record->name && record->fields.count == 0)
		record->name = word->start;
	else
		return error_set(
			err,
			"expected key=value, not \"%.60s\"; join numbers with commas, and "
			"put \"straight quotes\" around names and formulas that hold spaces",
			word->start);
	return true;
}

static bool
parse_words(struct record *record, char *at, struct error *err)
{
	struct word word;

	if (strchr(at, '\033'))
		return error_set(err, "the line holds a terminal's escape codes, as for colour");
	for (; !at_end(at); at = word.next) {
		const bool quoted = *at == '"';

		if (!scan_name(at, &word, err))
			return false;
		if (quoted && *word.next == '=')
			return error_set(err, "a key cannot be quoted");
		if (!(*word.next == '=' ? parse_field(record, &word, err)
		                        : parse_bare_word(record, &word, err)))
			return false;
	}
	return true;
}

bool
record_parse(struct record *record, char *line, struct error *err)
{
	record->kind = record->name = NULL;
	record->fields.count = 0;
	return parse_words(record, skip_blanks(line), err) || error_locate(err, record->where);
}

/* From inside a string to its closing quote, a backslash that ends the line, or the line's end. */
static char *
skip_string(char *at)
{
	while (*at && *at != '"' && !(*at == '\\' && !*skip_blanks(at + 1)))
		at += 1 + (*at == '\\');
	return at;
}

bool
record_continues(struct buffer *line, bool *is_quoted)
{
	char before = '\0'; /* the last character that was not blank */

	if (line->length == 0 || !memchr(line->bytes, '\\', line->length))
		return false;
	for (char *at = skip_blanks(line->bytes); *at; before = *at, at = skip_blanks(at + 1)) {
		const bool starts_word = at == line->bytes || strchr(BLANKS, at[-1]);

		if (*is_quoted || (*at == '"' && (starts_word || before == '='))) {
			at = skip_string(at + !*is_quoted);
			*is_quoted = *at != '"';
		}
		if (!*at || (*at == '#' && starts_word && !(before == '=' && is_hex_color(at))))
			break;
		if (*at == '\\' && at[1] != '#' && at_end(skip_blanks(at + 1))) {
			*at = ' ';
			buffer_truncate(line, (size_t)(at + 1 - line->bytes));
			return true;
		}
	}
	return false;
}

/* Each piece is scanned alone, so that a mesh typed over many lines takes linear time. */
bool
record_join_lines(struct buffer *line, struct text_reader *text, struct error *err)
{
	const struct location start = text->where;
	struct buffer piece = {0};
	bool is_quoted = false, continues = record_continues(line, &is_quoted);

	while (continues && text_read_line(text, &piece, err)) {
		continues = record_continues(&piece, &is_quoted);
		buffer_add(line, piece.bytes, piece.length);
		buffer_truncate(&piece, 0);
		if (!text_check_length(line, start, err))
			break;
	}
	buffer_free(&piece);
	return !error_failed(err);
}

const char *
record_find(const struct record *record, const char *key)
{
	for (size_t i = 0; i < record->fields.count; i++)
		if (words_equal(record->fields.items[i].key, key))
			return record->fields.items[i].value;
	return NULL;
}

void
record_free(struct record *record)
{
	list_free(&record->fields);
}

static void
add_quoted(struct buffer *line, const char *word)
{
	buffer_add_char(line, '"');
	for (; *word; word++) {
		if (strchr("\"\\\n\t", *word))
			buffer_print(line, "\\%c",
			             *word == '\n'   ? 'n'
			             : *word == '\t' ? 't'
			                             : *word);
		else
			buffer_add_char(line, strchr(UNWRITABLE, *word) ? ' ' : *word);
	}
	buffer_add_char(line, '"');
}

void
record_add_word(struct buffer *line, const char *word)
{
	const size_t length = strcspn(word, BLANKS UNWRITABLE "\n\"\\=");

	if (length == 0 || word[length] || word[0] == '#' || word[length - 1] == ',')
		add_quoted(line, word);
	else
		buffer_add(line, word, length);
}

void
record_begin(struct buffer *line, const char *kind, const char *name)
{
	buffer_add_text(line, kind);
	if (name) {
		buffer_add_char(line, ' ');
		record_add_word(line, name);
	}
}

void
record_add_key(struct buffer *line, const char *key)
{
	buffer_add_char(line, ' ');
	buffer_add_text(line, key);
	buffer_add_char(line, '=');
}

void
record_add_field(struct buffer *line, const char *key, const char *word)
{
	record_add_key(line, key);
	record_add_word(line, word);
}

void
record_add_numbers(struct buffer *line, const char *key, const double *numbers, size_t count)
{
	record_add_key(line, key);
	for (size_t i = 0; i < count; i++) {
		if (i > 0)
			buffer_add_char(line, ',');
		buffer_add_number(line, numbers[i]);
	}
}
