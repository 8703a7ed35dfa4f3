#include "lightfield/sweep.h"

#include <math.h>
#include <string.h>

#include "base/number.h"
#include "base/words.h"

#define LARGEST 1e12

/* Returns what follows, or NULL. */
static const char *
scan_end(const char *text, enum lf_sweep_kind kind, double numbers[2])
{
	if (kind == LF_SWEEP_DEPTH && words_start(text, "inf")) {
		numbers[0] = 0;
		return text + strlen("inf");
	}
	text = number_scan(text, &numbers[0]);
	if (!text || fabs(numbers[0]) > LARGEST)
		return NULL;
	if (kind == LF_SWEEP_LENGTH)
		return numbers[0] >= 0 ? text : NULL;
	if (kind == LF_SWEEP_DEPTH) {
		numbers[0] = 1 / numbers[0];
		return numbers[0] > 0 && numbers[0] <= LARGEST ? text : NULL;
	}
	text = *text == ',' ? number_scan(text + 1, &numbers[1]) : NULL;
	return fabs(numbers[1]) <= LARGEST ? text : NULL;
}

bool
lf_sweep_parse(struct lf_sweep *sweep, const char *text, enum lf_sweep_kind kind,
               const char *option, struct error *err)
{
	static const char *const forms[] = {"two numbers such as 3,1.5", "a length of 0 or more",
	                                    "a depth over 0, or inf"};

	*sweep = (struct lf_sweep){.is_given = text != NULL};
	if (!text)
		return true;
	const char *rest = scan_end(text, kind, sweep->from);

	memcpy(sweep->to, sweep->from, sizeof sweep->to);
	sweep->moves = rest && *rest == ':';
	if (sweep->moves)
		rest = scan_end(rest + 1, kind, sweep->to);
	return (rest && !*rest) || error_misuse(err, "--%s wants %s, or FROM:TO, not \"%.40s\"",
	                                        option, forms[kind], text);
}
