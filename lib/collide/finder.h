/* One query, over all the pairs of objects in a frame. */
#pragma once

#include "collide/finding.h"
#include "volume/broad.h"

/* Ends with NULL. */
extern const char *const query_names[];

typedef LIST(struct memo) memos;

struct finder_counts {
	uint64_t pairs, volume_tests, triangle_tests, builds, refits;
};

/* Start with the first six members, and the method of the broad phase. */
struct finder {
	enum query query;
	bool lists;    /* the touches of QUERY_ALL */
	bool self;     /* try the chosen objects against themselves too */
	double within; /* QUERY_DISTANCE leaves out wider gaps */
	int threads;
	enum simd_level level;
	struct broad broad;

	struct finder_counts counts; /* of the last frame */
	LIST(struct broad_item) items;
	LIST(struct finding) batch;
	memos memos[2]; /* of this frame, and of the last */
};

/* Returns false on error. */
typedef bool finding_visitor(void *context, const struct finding *finding, struct error *err);

/*
 * Visits, in order, the pairs that touch, or for QUERY_DISTANCE those that are near enough. Call it
 * after every update of the roster, unless the query is QUERY_TIME.
 */
bool finder_run(struct finder *finder, struct roster *roster, finding_visitor *visit, void *context,
                struct error *err);

void finder_free(struct finder *finder);
