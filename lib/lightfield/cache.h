/* The decoded views of a pack, of which only so many are kept. */
#pragma once

#include "lightfield/file.h"
#include "lightfield/view.h"

struct lf_holding {
	struct lf_view view; /* empty unless it is decoded */
	long used;           /* the last round that wanted it */
};

/* Start with the first two members. */
struct lf_cache {
	const struct lf_file *file;
	int threads;

	struct lf_holding *holdings; /* one for each view of the pack */
	int capacity, held;
	long round;
	int *wanted, wanted_count; /* in this round, with their lineages */
	int *missing;
	bool needs_halvings;
};

/* It keeps to so many bytes, unless one lineage takes more. */
bool lf_cache_open(struct lf_cache *cache, double bytes, struct error *err);

/* Starts a round, in which nothing is wanted yet. */
void lf_cache_begin(struct lf_cache *cache);

/* False if there is no room left in this round, which is never so for its first view. */
bool lf_cache_want(struct lf_cache *cache, int view);

/* Decodes what is wanted, and gives `views`, which are among that, what a viewer needs. */
bool lf_cache_fetch(struct lf_cache *cache, const int *views, int count, bool needs_halvings,
                    struct error *err);

void lf_cache_close(struct lf_cache *cache);
