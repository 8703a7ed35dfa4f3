/* One or two numbers that may change over a clip, written FROM or FROM:TO. */
#pragma once

#include "base/error.h"

struct lf_sweep {
	bool is_given, moves;
	double from[2], to[2];
};

enum lf_sweep_kind {
	LF_SWEEP_PAIR,
	LF_SWEEP_LENGTH, /* 0 or more */
	LF_SWEEP_DEPTH,  /* over 0, or "inf"; kept as its inverse */
};

/* The text may be NULL. A faulty one is misuse of the option. */
bool lf_sweep_parse(struct lf_sweep *sweep, const char *text, enum lf_sweep_kind kind,
                    const char *option, struct error *err);

static inline double
lf_sweep_at(const struct lf_sweep *sweep, int which, double progress)
{
	return sweep->from[which] + (sweep->to[which] - sweep->from[which]) * progress;
}
