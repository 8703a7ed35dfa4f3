/* libnetpbm would do, but it drops comments, and the tag is one. See pnm(5) and pam(5). */
#include "image/pnm_header.h"

#include <stdint.h>
#include <string.h>

#include "base/number.h"
#include "base/words.h"
#include "image/decode.h"

enum { WORD_LENGTH = 64 };

struct scanner {
	struct input *input;
	struct image_tag *tag; /* NULL in a raster, where comments mean nothing */
	char word[WORD_LENGTH];
	int delimiter; /* the byte consumed after the word */
};

/* Reads what follows a '#', and returns the byte that ends it, or -1. */
static int
read_comment(struct scanner *scanner, struct error *err)
{
	char comment[DECODE_LINE_LENGTH];
	size_t length = 0;
	int c;

	while ((c = input_byte(scanner->input, err)) >= 0 && c != '\n' && c != '\r')
		if (length + 1 < sizeof comment)
			comment[length++] = (char)c;
	comment[length] = '\0';
	return c < 0 || !scanner->tag || image_tag_parse(scanner->tag, comment, err) ? c : -1;
}

/* The next byte, with a comment standing for the newline that ends it. */
static int
next_byte(struct scanner *scanner, struct error *err)
{
	const int c = input_byte(scanner->input, err);

	return c == '#' ? read_comment(scanner, err) : c;
}

static int
skip_space(struct scanner *scanner, struct error *err)
{
	int c;

	do
		c = next_byte(scanner, err);
	while (decode_is_space(c));
	return c;
}

/* Only the last number of a plain raster may run into the end of the input. */
static bool
read_word(struct scanner *scanner, struct error *err)
{
	size_t length = 0;
	int c = skip_space(scanner, err);

	for (; c >= 0 && !decode_is_space(c); c = next_byte(scanner, err)) {
		if (length + 1 == WORD_LENGTH)
			return error_set(err,
			                 "expected a number or a keyword, but found other data");
		scanner->word[length++] = c > ' ' && c <= '~' ? (char)c : '?';
	}
	scanner->word[length] = '\0';
	scanner->delimiter = c;
	return (c >= 0 || (length > 0 && !scanner->tag)) || decode_cut_off(err);
}

static bool
read_count(struct scanner *scanner, const char *what, long *count, struct error *err)
{
	return read_word(scanner, err) &&
	       ((number_parse_integer(scanner->word, count) && *count >= 0) ||
	        error_set(err, "%s must be a whole number, not \"%.20s\"", what, scanner->word));
}

static bool
read_scale(struct scanner *scanner, double *scale, struct error *err)
{
	return read_word(scanner, err) &&
	       ((number_parse(scanner->word, scale) && *scale != 0) ||
	        error_set(err, "the scale must be a number other than 0, not \"%.20s\"",
	                  scanner->word));
}

static bool
read_pnm_fields(struct scanner *scanner, struct pnm_header *header, struct error *err)
{
	header->depth = strchr("36F", header->kind) ? 3 : 1;
	header->maxval = 1;
	if (!read_count(scanner, "the width", &header->width, err) ||
	    !read_count(scanner, "the height", &header->height, err))
		return false;
	if (strchr("Ff", header->kind))
		return read_scale(scanner, &header->scale, err);
	return strchr("14", header->kind) ||
	       read_count(scanner, "the maxval", &header->maxval, err);
}

static bool
check_gbuffer_version(const char *text, struct error *err)
{
	double version = 0;

	if (number_scan(text, &version) && version > GBUFFER_VERSION)
		return error_set(err, "this G-buffer is of version %g, and needs a newer pegbar",
		                 version);
	return version == GBUFFER_VERSION ||
	       error_set(err, "the tuple type of a G-buffer must be %s%d", GBUFFER_TUPLE_TYPE,
	                 GBUFFER_VERSION);
}

/* Of a plain picture the depth says all, except that four inks would pass for RGB and alpha. */
static bool
read_tuple_type(struct scanner *scanner, struct pnm_header *header, struct error *err)
{
	char type[WORD_LENGTH] = "";

	if (scanner->delimiter != '\n' && !decode_line(scanner->input, type, sizeof type, err))
		return false;
	const char *ours = strstr(type, GBUFFER_TUPLE_TYPE);
	if (ours) {
		header->is_gbuffer = true;
		return check_gbuffer_version(ours + strlen(GBUFFER_TUPLE_TYPE), err);
	}
	return !strstr(type, "CMYK") || error_set(err, "a CMYK PAM must be converted to RGB first");
}

static bool
read_pam_field(struct scanner *scanner, struct pnm_header *header, struct error *err)
{
	if (words_equal(scanner->word, "WIDTH"))
		return read_count(scanner, "the width", &header->width, err);
	if (words_equal(scanner->word, "HEIGHT"))
		return read_count(scanner, "the height", &header->height, err);
	if (words_equal(scanner->word, "DEPTH"))
		return read_count(scanner, "the depth", &header->depth, err);
	if (words_equal(scanner->word, "MAXVAL"))
		return read_count(scanner, "the maxval", &header->maxval, err);
	if (words_equal(scanner->word, "TUPLTYPE"))
		return read_tuple_type(scanner, header, err);
	return error_set(err, "unknown PAM header line \"%.20s\"", scanner->word);
}

static bool
read_pam_fields(struct scanner *scanner, struct pnm_header *header, struct error *err)
{
	char rest[WORD_LENGTH];

	while (read_word(scanner, err) && !words_equal(scanner->word, "ENDHDR"))
		if (!read_pam_field(scanner, header, err))
			return false;
	return !error_failed(err) &&
	       (scanner->delimiter == '\n' || decode_line(scanner->input, rest, sizeof rest, err));
}

static bool
check_header(const struct pnm_header *header, struct error *err)
{
	if (header->maxval < 1 || header->maxval > UINT16_MAX)
		return error_set(err, "the maxval must be from 1 to %d, not %ld", UINT16_MAX,
		                 header->maxval);
	if (header->is_gbuffer &&
	    (header->depth != GBUFFER_CHANNELS || header->maxval != UINT16_MAX))
		return error_set(err,
		                 "a G-buffer has %d channels and a maxval of %d, not %ld and %ld",
		                 GBUFFER_CHANNELS, UINT16_MAX, header->depth, header->maxval);
	if (!header->is_gbuffer && (header->depth < 1 || header->depth > 4))
		return error_set(err, "the depth must be from 1 to 4 channels, not %ld",
		                 header->depth);
	return image_check_size(header->width, header->height, err);
}

static bool
newline_follows(const struct scanner *scanner, struct error *err)
{
	return scanner->delimiter == '\r' && input_peek(scanner->input, 1, err) &&
	       *scanner->input->at == '\n';
}

bool
pnm_header_read(struct input *input, struct pnm_header *header, struct image_tag *tag,
                struct error *err)
{
	struct scanner scanner = {.input = input, .tag = tag};

	if (!read_word(&scanner, err))
		return false;
	*header = (struct pnm_header){.kind = scanner.word[1]};
	if (header->kind == '7')
		return read_pam_fields(&scanner, header, err) && check_header(header, err);

	/* One byte ends a header, unless its first line shows that lines here end in two. */
	const bool uses_crlf = newline_follows(&scanner, err);
	if (!read_pnm_fields(&scanner, header, err))
		return false;
	if (uses_crlf && newline_follows(&scanner, err))
		input->at++;
	return check_header(header, err);
}

bool
pnm_plain_sample(struct input *input, char kind, long *sample, struct error *err)
{
	struct scanner scanner = {.input = input};

	if (kind != '1')
		return read_count(&scanner, "a sample", sample, err);

	/* Bits need no space between them, and 1 is black. */
	const int c = skip_space(&scanner, err);
	if (c < 0)
		return decode_cut_off(err);
	*sample = c == '0';
	return c == '0' || c == '1' || error_set(err, "a plain bitmap holds only 0 and 1");
}
