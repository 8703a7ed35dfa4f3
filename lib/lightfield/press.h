/* Encoding the views of a stock, in any order that puts references first, as often as wanted. */
#pragma once

#include "base/spool.h"
#include "lightfield/codec.h"
#include "lightfield/stereo.h"

/* So many views are encoded side by side, however many threads there are. */
enum { LF_BATCH = 16 };

struct lf_bench {
	struct lf_view source, result, references[LF_MOST_REFERENCES];
	struct lf_stereo stereo;
	lf_facets facets;
};

/* Start with the first three members. */
struct lf_press {
	const struct lf_layout *layout; /* whose entries get their sizes and checksums */
	const struct lf_stock *stock;
	int threads;

	int *order; /* of all views, tier by tier */
	double *worth;
	double step;
	struct lf_bench *benches;       /* one for each thread */
	struct lf_shelf found;          /* the levels to aim at */
	struct lf_shelf colors, levels; /* of references, as a reader will have them */
	struct spool bytes;             /* of every encoding; an entry's offset is into these */
	struct buffer fresh[LF_BATCH];
	const int *batch;
};

/* Orders the views and finds their depths. */
bool lf_press_open(struct lf_press *press, struct error *err);

/* The views go in order of tier. `step` is for those that nothing is predicted from. */
bool lf_press_encode(struct lf_press *press, const int *views, int count, double step,
                     struct error *err);

/* How many of these views, from the first on, make a batch: none is another's reference. */
int lf_press_batch(const struct lf_press *press, const int *views, int count, int most);

void lf_press_close(struct lf_press *press);
