#include "base/memory.h"

#include <stdint.h>
#include <string.h>

enum { VECTOR_ALIGNMENT = 64 };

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
	return checked(calloc(count ? count : 1, size), err);
}

void *
memory_new_aligned(size_t count, size_t size, struct error *err)
{
	void *block = NULL;

	if (count >= SIZE_MAX / size || posix_memalign(&block, VECTOR_ALIGNMENT, count * size + 1))
		return checked(NULL, err);
	return memset(block, 0, count * size);
}

char *
memory_copy_text(const char *text, struct error *err)
{
	return checked(strdup(text), err);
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
	memcpy(pointer, &block, sizeof block);
	*capacity = room;
	return true;
}
