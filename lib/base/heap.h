/* The front of a search through a graph: a queue that gives up its cheapest entry first. */
#pragma once

#include <stdint.h>

#include "base/memory.h"

struct heap_entry {
	double cost;
	uint32_t item, origin; /* what has been reached, and where that search began */
};

typedef LIST(struct heap_entry) heap_queue;

bool heap_push(heap_queue *heap, struct heap_entry entry, struct error *err);

/* It must not be empty. */
struct heap_entry heap_pop(heap_queue *heap);
