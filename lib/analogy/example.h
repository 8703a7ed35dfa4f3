/* The pair A and A', prepared for searching at each of several sizes. */
#pragma once

#include "analogy/analogy.h"
#include "analogy/luma.h"
#include "analogy/tree.h"

enum { ANALOGY_MOST_LEVELS = 6 };

struct analogy_level {
	struct plane planes[ANALOGY_PLANES]; /* the result's luma is less the correction */

	struct analogy_features features;
	struct analogy_descriptor *descriptors; /* one for each pixel */
	struct analogy_tree tree;
};

struct analogy_example {
	struct analogy_params params; /* with kind, hues, coherence and likeness settled */
	struct analogy_weights weights;
	struct luma_spread before, after;
	float tonality, invention; /* as in guess.h */
	float darkest, lightest;   /* of A, but for a few pixels */
	int count;
	struct analogy_level levels[ANALOGY_MOST_LEVELS]; /* from the finest */
};

/* Starts from a zeroed example, which is to be freed even on failure. */
bool analogy_example_load(struct analogy_example *example, const struct analogy_params *params,
                          struct error *err);

void analogy_example_free(struct analogy_example *example);

/* Blurs the guide of a texture, so that only its tones are matched. `spare` is spoilt. */
bool analogy_soften(const struct analogy_example *example, struct plane *guide, float sigma,
                    struct plane *spare, struct error *err);
