/* Small expressions of time, such as "0.99^frame" or "cos(t), 0, sin(t)": see pegbar-motion(5). */
#pragma once

#include <stdint.h>

#include "base/memory.h"

enum { FORMULA_WIDTH = 4 };

struct operation;

/* Empty when zeroed. */
struct formula {
	LIST(struct operation) operations; /* in postfix order */
	size_t width;                      /* how many expressions, parted by commas */
};

struct formula_inputs {
	double time, frame;
	uint64_t seed;     /* for noise that is given a number, and so may be shared */
	uint64_t own_seed; /* for the rest, which differs at each mention */
};

/* The error says where in the text the fault is. The formula must be freed even then. */
bool formula_parse(struct formula *formula, const char *text, struct error *err);

/* Writes `width` numbers, which need not be finite. */
void formula_evaluate(const struct formula *formula, const struct formula_inputs *inputs,
                      double results[FORMULA_WIDTH]);

void formula_free(struct formula *formula);
