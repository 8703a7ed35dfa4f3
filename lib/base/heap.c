#include "base/heap.h"

bool
heap_push(heap_queue *heap, struct heap_entry entry, struct error *err)
{
	if (!list_push(heap, entry, err))
		return false;
	size_t at = heap->count - 1;

	for (; at > 0 && heap->items[(at - 1) / 2].cost > entry.cost; at = (at - 1) / 2)
		heap->items[at] = heap->items[(at - 1) / 2];
	heap->items[at] = entry;
	return true;
}

struct heap_entry
heap_pop(heap_queue *heap)
{
	struct heap_entry *entries = heap->items;
	const size_t count = --heap->count;
	const struct heap_entry least = entries[0], last = entries[count];
	size_t at = 0;

	for (size_t child = 1; child < count; at = child, child = 2 * at + 1) {
		child += child + 1 < count && entries[child + 1].cost < entries[child].cost;
		if (entries[child].cost >= last.cost)
			break;
		entries[at] = entries[child];
	}
	entries[at] = last;
	return least;
}
