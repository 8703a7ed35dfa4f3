/* Image analogies (Hertzmann and others, 2001): to each frame, what was done to an example. */
#pragma once

#include "image/pass.h"

/* What the example is. */
enum analogy_kind { ANALOGY_GUESS, ANALOGY_FILTER, ANALOGY_TEXTURE, ANALOGY_LABELS };

/* Whose colours the result has. */
enum analogy_hues { ANALOGY_HUES_AUTO, ANALOGY_HUES_INPUT, ANALOGY_HUES_AFTER };

/* Whether a frame's luminance is given the example's mean and deviation for matching. */
enum analogy_remap { ANALOGY_REMAP_AUTO, ANALOGY_REMAP_ON, ANALOGY_REMAP_OFF };

/* In the order of those, ending with NULL. */
extern const char *const analogy_kind_names[], *const analogy_hues_names[],
						       *const analogy_remap_names[];

/* A negative number leaves the choice to the example. */
struct analogy_params {
	const char *before, *after; /* paths; a texture needs only the second */
	enum analogy_kind kind;
	enum analogy_hues hues;
	enum analogy_remap remap;
	double coherence;  /* how much worse a match may be if it continues a neighbour's */
	double likeness;   /* the frame's share in a match, from 0 to 1; the rest is the result's */
	double correction; /* the share of the best linear filter that mends a poor match */
	bool afresh;       /* no frame depends on the last */
	int seed, threads;
};

static inline struct analogy_params
analogy_defaults(void)
{
	return (struct analogy_params){
		.coherence = -1, .likeness = -1, .correction = -1, .threads = 1};
}

/* Reads and prepares the example. */
bool analogy_open(struct image_filter *filter, const struct analogy_params *params,
                  struct error *err);
