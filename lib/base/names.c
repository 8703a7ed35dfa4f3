#include "base/names.h"

#include <stdint.h>
#include <string.h>

#include "base/buffer.h"
#include "base/memory.h"

/* FNV-1a, folded so that the low bits depend on every byte. */
static size_t
home_of(const struct names *names, const char *name)
{
	uint64_t hash = 0xcbf29ce484222325;

	for (; *name; name++)
		hash = (hash ^ (unsigned char)*name) * 0x100000001b3;
	return (hash ^ hash >> 32) & (names->capacity - 1);
}

/* Where the name is, or where it would go. */
static size_t
slot_of(const struct names *names, const char *name)
{
	size_t slot = home_of(names, name);

	while (names->entries[slot].name && strcmp(names->entries[slot].name, name) != 0)
		slot = (slot + 1) & (names->capacity - 1);
	return slot;
}

void *
names_find(const struct names *names, const char *name)
{
	return names->capacity ? names->entries[slot_of(names, name)].item : NULL;
}

static bool
enlarge(struct names *names, struct error *err)
{
	struct names larger = {.count = names->count,
	                       .capacity = names->capacity ? 2 * names->capacity : 64};

	larger.entries = memory_new(larger.capacity, sizeof *larger.entries, err);
	if (!larger.entries)
		return false;
	for (size_t i = 0; i < names->capacity; i++)
		if (names->entries[i].name)
			larger.entries[slot_of(&larger, names->entries[i].name)] =
				names->entries[i];
	free(names->entries);
	*names = larger;
	return true;
}

bool
names_add(struct names *names, const char *name, void *item, struct error *err)
{
	if (2 * names->count >= names->capacity && !enlarge(names, err))
		return false;
	names->entries[slot_of(names, name)] = (struct name_entry){name, item};
	names->count++;
	return true;
}

void
names_remove(struct names *names, const char *name)
{
	if (!names_find(names, name))
		return;
	const size_t mask = names->capacity - 1;
	size_t slot = slot_of(names, name);

	names->entries[slot] = (struct name_entry){0};
	names->count--;

	/* Entries that had stepped over this one must find their places again. */
	for (slot = (slot + 1) & mask; names->entries[slot].name; slot = (slot + 1) & mask) {
		const struct name_entry entry = names->entries[slot];
		names->entries[slot] = (struct name_entry){0};
		names->entries[slot_of(names, entry.name)] = entry;
	}
}

char *
names_unused(const struct names *names, const char *name, struct error *err)
{
	struct buffer text = {0};

	buffer_add_text(&text, name);
	const size_t stem = text.length;
	for (size_t n = 2; !text.failed && names_find(names, text.bytes); n++) {
		buffer_truncate(&text, stem);
		buffer_print(&text, ".%zu", n);
	}
	return buffer_take(&text, err);
}

void
names_free(struct names *names)
{
	free(names->entries);
	*names = (struct names){0};
}
