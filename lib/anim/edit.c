#include "anim/edit.h"

#include "anim/curve.h"
#include "base/number.h"
#include "math/vec3.h"

bool
edit_parse_trim(struct edit *edit, const char *text, struct error *err)
{
	const char *rest = *text == ':' ? text : number_scan(text, &edit->from);

	if (rest && *rest == ':' && (!rest[1] || number_parse(rest + 1, &edit->to)) &&
	    edit->from >= 0 && edit->to >= edit->from)
		return true;
	return error_misuse(
		err, "--trim wants FROM:TO in rising seconds, such as 0.5:2 or 1:, not \"%.80s\"",
		text);
}

bool
edit_rewinds(const struct edit *edit)
{
	return edit->loops != 1 || edit->reverses;
}

bool
edit_close(struct edit *edit, double end, struct error *err)
{
	if (isfinite(edit->to))
		return true;
	edit->to = fmax(end, edit->from);
	return edit->from <= end + CURVE_INSTANT ||
	       error_set(err, "the trim starts at %g s, but the motion ends at %g s", edit->from,
	                 end);
}

double
edit_length(const struct edit *edit)
{
	return (edit->to - edit->from) * edit->loops;
}

double
edit_time(const struct edit *edit, double phase)
{
	return edit->reverses ? edit->to - phase : edit->from + phase;
}

struct moment
edit_moment(const struct edit *edit, double played)
{
	const double span = edit->to - edit->from;
	double phase = clamp(played, 0, edit_length(edit)), lap = 0;

	if (edit->loops > 1 && span > CURVE_INSTANT) {
		lap = fmin(floor((phase + CURVE_INSTANT) / span), ceil(edit->loops) - 1);
		phase = fmax(phase - lap * span, 0);
	}
	return (struct moment){(long)lap, phase, edit_time(edit, phase)};
}
