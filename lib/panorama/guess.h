/* How a camera may have turned between two photographs, from corners that look alike. */
#pragma once

#include "panorama/bundle.h"
#include "panorama/photo.h"

enum { GUESS_MOST = 8 };

struct pairing {
	const struct photo *from, *to;
	struct lens lens; /* whose focal length is only a start */
	struct belief belief;
	int seed, threads;
};

struct guess {
	struct quat turn; /* as a link's */
	struct lens lens;
	double votes;
};

/* Different ones, best first, each right to a pixel or two if it is right at all. */
struct guesses {
	struct guess items[GUESS_MOST];
	int count;
};

bool guess_turns(struct guesses *guesses, const struct pairing *pair, struct error *err);
