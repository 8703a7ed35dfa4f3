#include "lightfield/sweep.h"

#include <string.h>

#include "base/number.h"
#include "base/words.h"

#define LARGEST 1e12

/* Returns what follows, or NULL. */
static const char *
scan_depth(const char *text, double *inverse)
{
	double depth;

	*inverse = 0;
	if (words_start(text, "inf"))
		return text + strlen("inf");
	text = number_scan(text, &depth);
	if (!text || depth > LARGEST)
		return NULL;
	*inverse = 1 / depth;
	return *inverse > 0 && *inverse <= LARGEST ? text : NULL;
}

/* As number_parse_sweep, to which "inf" is no number. */
static bool
parse_depths(const char *text, double *from, double *to)
{
	const char *rest = scan_depth(text, from);

	rest = scan_depth(rest && *rest == ':' ? rest + 1 : text, to);
	return rest && !*rest;
}

static bool
parse(struct lf_sweep *sweep, const char *text, enum lf_sweep_kind kind)
{
	if (kind == LF_SWEEP_PAIR)
		return number_parse_sweep(text, 2, -LARGEST, LARGEST, sweep->from, sweep->to);
	if (kind == LF_SWEEP_LENGTH)
		return number_parse_sweep(text, 1, 0, LARGEST, sweep->from, sweep->to);
	return parse_depths(text, sweep->from, sweep->to);
}

bool
lf_sweep_parse(struct lf_sweep *sweep, const char *text, enum lf_sweep_kind kind,
               const char *option, struct error *err)
{
	static const char *const forms[] = {"two numbers such as 3,1.5", "a length of 0 or more",
	                                    "a depth over 0, or inf"};

	*sweep = (struct lf_sweep){.is_given = text != NULL, .moves = text && strchr(text, ':')};
	return !text || parse(sweep, text, kind) ||
	       error_misuse(err, "--%s wants %s, or FROM:TO, not \"%.40s\"", option, forms[kind],
	                    text);
}
