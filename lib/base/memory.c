#define _GNU_SOURCE /* NOLINT: the C library's own switch, for madvise */
#include "base/memory.h"

#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#ifdef MADV_HUGEPAGE
#include <malloc.h>
#endif

enum { VECTOR_ALIGNMENT = 64, LARGE_BLOCK = 4 << 20 };

/*
 * Filling a large block costs more in page faults than in copying. The advice covers the whole of
 * the allocator's mapping, which could not grow in place if it were split.
 */
static void *
with_huge_pages(void *block, size_t size)
{
#ifdef MADV_HUGEPAGE
	if (block && size >= LARGE_BLOCK) {
		const size_t lead = (uintptr_t)block % (size_t)sysconf(_SC_PAGESIZE);

		(void)madvise((char *)block - lead, lead + malloc_usable_size(block),
		              MADV_HUGEPAGE);
	}
#endif
	(void)size;
	return block;
}

static void *
checked(void *block, struct error *err)
{
	if (!block)
		error_set(err, "out of memory");
	return block;
}

void *
memory_new(size_t count, size_t size, struct error *err)
{
	return checked(with_huge_pages(calloc(count ? count : 1, size), count * size), err);
}

void *
memory_new_aligned(size_t count, size_t size, struct error *err)
{
	void *block = NULL;

	if (count >= SIZE_MAX / size || posix_memalign(&block, VECTOR_ALIGNMENT, count * size + 1))
		return checked(NULL, err);
	return memset(with_huge_pages(block, count * size), 0, count * size);
}

char *
memory_copy_text(const char *text, struct error *err)
{
	const size_t size = strlen(text) + 1;
	char *copy = checked(with_huge_pages(malloc(size), size), err);

	return copy ? memcpy(copy, text, size) : NULL;
}

bool
memory_grow(void *pointer, size_t *capacity, size_t needed, size_t size, struct error *err)
{
	void *block;

	if (needed <= *capacity)
		return true;
	size_t room = *capacity + *capacity / 2 + 2;
	if (room < needed)
		room = needed;
	memcpy(&block, pointer, sizeof block);
	block = checked(room <= SIZE_MAX / size ? realloc(block, room * size) : NULL, err);
	if (!block)
		return false;
	block = with_huge_pages(block, room * size);
	memcpy(pointer, &block, sizeof block);
	*capacity = room;
	return true;
}
