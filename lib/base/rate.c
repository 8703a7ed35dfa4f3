#include "base/rate.h"

#include <math.h>
#include <stdio.h>

#include "base/number.h"

/* The first convergent of the continued fraction that lies within `tolerance` of the value. */
static struct rate
nearest_fraction(double value, double tolerance)
{
	struct rate before = {0, 1}, best = {1, 0};
	double rest = value;

	if (!(value >= 1e-3 && value <= 1e6))
		return (struct rate){0};
	do {
		const double whole = floor(rest + 1e-9);
		const struct rate next = {(long)whole * best.frames + before.frames,
		                          (long)whole * best.seconds + before.seconds};
		before = best;
		best = next;
		rest = 1 / (rest - whole);
	} while (fabs(rate_value(best) - value) > tolerance && rest > 0 &&
	         rest * (double)(best.frames + best.seconds) < 2e9);
	return best;
}

bool
rate_parse(const char *text, struct rate *rate)
{
	double frames, seconds = 1;
	const char *end = number_scan(text, &frames);

	if (!end || (*end && (*end != '/' || !number_parse(end + 1, &seconds))) || seconds <= 0)
		return false;
	*rate = nearest_fraction(frames / seconds, frames / seconds * 1e-13);
	return rate_known(*rate);
}

const char *
rate_format(char text[RATE_LENGTH], struct rate rate)
{
	if (1000 % rate.seconds == 0)
		number_format(text, rate_value(rate));
	else
		snprintf(text, RATE_LENGTH, "%ld/%ld", rate.frames, rate.seconds);
	return text;
}

struct rate
rate_snap(double period, double error)
{
	const double value = 1 / period;
	const double whole = rint(value);
	const double slack = fmax(error, period * 2e-5);

	if (whole >= 1 && fabs(1 / whole - period) <= slack)
		return nearest_fraction(whole, 0);
	if (whole >= 24 && whole <= 240 && fmod(whole, 6) == 0 &&
	    fabs(1.001 / whole - period) <= slack)
		return (struct rate){(long)whole * 1000, 1001};
	return nearest_fraction(value, value * 1e-7);
}

long
rate_rescale_count(long count, struct rate from, struct rate to)
{
	return (long)floor(rate_time(from, count - 1) * rate_value(to) + 1e-6) + 1;
}
