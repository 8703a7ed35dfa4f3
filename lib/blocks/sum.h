/* Sums of multiples of unknown lengths, in which every coordinate of a block is held. */
#pragma once

#include "base/error.h"

enum { SUM_MOST_TERMS = 24 };

/* A number is a multiple of this unknown, so that a model can be found first and scaled later. */
enum { SUM_METRE = 0 };

/* Zero when zeroed. No factor is 0, and no unknown comes twice. */
struct sum {
	int count;
	struct sum_term {
		int unknown;
		double factor;
	} terms[SUM_MOST_TERMS];
	bool is_too_long; /* a term was lost */
};

static inline struct sum
sum_of(int unknown)
{
	return (struct sum){.count = 1, .terms = {{unknown, 1}}};
}

/* a times its factor, and b times its. */
struct sum blocks_sum_mix(const struct sum *a, double a_factor, const struct sum *b,
                          double b_factor);

bool blocks_sum_equal(const struct sum *a, const struct sum *b);

/* Whether it holds nothing but metres. */
bool blocks_sum_is_known(const struct sum *sum);

double blocks_sum_value(const struct sum *sum, const double *unknowns);

/* Gives what a name stands for, or fails. */
typedef bool sum_lookup(const void *context, const char *name, struct sum *sum, struct error *err);

/* Reads such as `hall.width/2+2*eave-0.1`. */
bool blocks_sum_parse(struct sum *sum, const char *text, sum_lookup *lookup, const void *context,
                      struct error *err);

/* Whether a sum could hold this name: letters, digits and _, with no digit first. */
bool blocks_sum_takes_name(const char *name);
