/* Quantiles of a clip, from a bounded number of its frames. */
#pragma once

#include <stdlib.h>

#include "math/order.h"

enum { POLL_SIZE = 1024 };

/* Empty when zeroed. */
struct poll {
	double values[POLL_SIZE];
	size_t count;
};

/* Asking one frame in so many leaves room for all the answers. */
static inline long
poll_stride(long frames)
{
	return frames / POLL_SIZE + 1;
}

static inline void
poll_add(struct poll *poll, double value)
{
	if (poll->count < POLL_SIZE)
		poll->values[poll->count++] = value;
}

/* The value with this share of them, less than 1, below it; 0 if there are none. */
static inline double
poll_quantile(struct poll *poll, double share)
{
	qsort(poll->values, poll->count, sizeof *poll->values, order_doubles);
	return poll->count > 0 ? poll->values[(size_t)(share * (double)poll->count)] : 0;
}
