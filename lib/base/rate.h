/* Frame rates, kept as exact fractions so that 30000/1001 reaches a video file unharmed. */
#pragma once

#include <stdbool.h>

/* `frames` frames take `seconds` seconds, in lowest terms. Zeroed means unknown. */
struct rate {
	long frames, seconds;
};

#define RATE_DEFAULT ((struct rate){24, 1})
#define RATE_FORMS "a rate from 0.001 to 1000000, such as 24, 29.97 or 30000/1001"

enum { RATE_LENGTH = 48 };

/* Reads one of RATE_FORMS. */
bool rate_parse(const char *text, struct rate *rate);

/* Writes "24", "29.97" or "30000/1001", and returns the text. */
const char *rate_format(char text[RATE_LENGTH], struct rate rate);

/*
 * The rate that a rounded frame time stands for: 0.0083333 s is 120 and 0.033367 s is 30000/1001.
 * `error` is how far the rounding may have moved it. Unknown if the time is out of range.
 */
struct rate rate_snap(double period, double error);

/* How many frames at rate `to` fit between the first and last of `count` at rate `from`. */
long rate_rescale_count(long count, struct rate from, struct rate to);

static inline bool
rate_known(struct rate rate)
{
	return rate.frames > 0;
}

static inline struct rate
rate_or_default(struct rate rate)
{
	return rate_known(rate) ? rate : RATE_DEFAULT;
}

static inline bool
rate_equal(struct rate a, struct rate b)
{
	return a.frames == b.frames && a.seconds == b.seconds;
}

static inline double
rate_value(struct rate rate)
{
	return (double)rate.frames / (double)rate.seconds;
}

/* The time of a frame, in seconds. */
static inline double
rate_time(struct rate rate, long frame)
{
	return (double)frame * (double)rate.seconds / (double)rate.frames;
}
