/* The words and numbers of a BVH file. */
#include "formats/bvh_parts.h"

#include <ctype.h>
#include <string.h>

#include "base/number.h"
#include "base/words.h"

/* The last is the end-of-file mark of DOS. */
#define BLANKS " \t\f\v\x1a"

bool
bvh_line_has_text(struct bvh *bvh)
{
	bvh->rest += strspn(bvh->rest, BLANKS);
	return *bvh->rest && *bvh->rest != '#' && strncmp(bvh->rest, "//", 2) != 0;
}

bool
bvh_find_text(struct bvh *bvh, struct error *err)
{
	while (!bvh->rest || !bvh_line_has_text(bvh)) {
		bvh->rest = NULL;
		buffer_truncate(&bvh->line, 0);
		if (error_failed(err) || !text_read_line(&bvh->text, &bvh->line, err))
			return false;
		bvh->rest = bvh->line.bytes;
	}
	return true;
}

bool
bvh_accept(struct bvh *bvh, const char *keyword, struct error *err)
{
	if (!bvh_find_text(bvh, err) || !words_start(bvh->rest, keyword))
		return false;
	char *after = bvh->rest + strlen(keyword);
	if (!strchr("{}", *keyword) && !strchr(BLANKS "{}:", *after))
		return false;
	bvh->rest = after + strspn(after, BLANKS);

	/* A colon may also open a name whose namespace is empty: "ROOT :Hips". */
	if (*bvh->rest == ':' && (bvh->rest == after || !isalpha((unsigned char)bvh->rest[1])))
		bvh->rest++;
	return true;
}

bool
bvh_expected(struct bvh *bvh, const char *wanted, struct error *err)
{
	if (!bvh->rest)
		return error_at(err, bvh->text.where, "the file ends where %s should come", wanted);
	if (!*bvh->rest)
		return error_at(err, bvh->text.where, "the line ends where %s should come", wanted);
	return error_at(err, bvh->text.where, "expected %s, not \"%.*s\"", wanted,
	                (int)fmin((double)strcspn(bvh->rest, BLANKS), 40), bvh->rest);
}

bool
bvh_number(struct bvh *bvh, double *number, struct error *err)
{
	bvh->rest += strspn(bvh->rest, BLANKS);
	char *word = bvh->rest;
	const size_t length = strcspn(word, BLANKS ";");
	char *comma = memchr(word, ',', length);

	/* A lone comma between digits was written under a locale; any other separates numbers. */
	if (comma && comma + 1 < word + length && !memchr(word, '.', length) &&
	    !memchr(comma + 1, ',', (size_t)(word + length - comma - 1)) &&
	    (word == bvh->line.bytes || word[-1] != ','))
		*comma = '.';
	const char *end = number_scan(word, number);
	if (!end || !strchr(BLANKS ",;{}", *end))
		return bvh_expected(bvh, "a number", err);
	if (fabs(*number) > SCHEMA_LARGEST)
		return error_at(err, bvh->text.where, "%g is too large; no number may exceed %g",
		                *number, SCHEMA_LARGEST);
	bvh->rest += end - word + (*end == ',' || *end == ';');
	return true;
}
