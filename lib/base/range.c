#include "base/range.h"

#include <errno.h>
#include <stdlib.h>

/* Reads digits if there are any, and otherwise leaves the number alone. */
static const char *
scan_part(const char *text, long *number)
{
	char *end;

	if (*text < '0' || *text > '9')
		return text;
	*number = strtol(text, &end, 10);
	return end;
}

bool
range_parse(const char *text, struct range *range)
{
	*range = RANGE_ALL;
	errno = 0;
	const char *at = scan_part(text, &range->first);
	if (*at == ':')
		at = scan_part(at + 1, &range->last);
	else
		range->last = range->first;
	if (*at == ':')
		at = scan_part(at + 1, &range->step);
	return *text && !*at && !errno && range->first <= range->last && range->step > 0;
}

bool
range_has(struct range range, long frame)
{
	return frame >= range.first && frame <= range.last &&
	       (frame - range.first) % range.step == 0;
}

static long
count_through(struct range range, long frame)
{
	if (frame < range.first)
		return 0;
	return ((frame < range.last ? frame : range.last) - range.first) / range.step + 1;
}

long
range_count_after(struct range range, long frame, long final)
{
	return final > frame ? count_through(range, final) - count_through(range, frame) : 0;
}
