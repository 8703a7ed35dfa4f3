/* Buffers, lists, name tables, sets, sorting, spools and buffered input, against plain arrays. */
#include "support.h"

#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "base/names.h"
#include "base/radix.h"
#include "base/sets.h"
#include "base/spool.h"

enum { NOISE_BYTES = 1 << 20 };

static const unsigned char *
noise(void)
{
	static unsigned char bytes[NOISE_BYTES];
	uint64_t seed = 1;

	for (size_t i = 0; i < NOISE_BYTES; i++)
		bytes[i] = (unsigned char)random_between(&seed, 0, 256);
	return bytes;
}

/* Mostly small and sometimes large, but never over `most`. */
static size_t
random_size(uint64_t *seed, size_t most)
{
	const size_t size =
		(size_t)random_between(seed, 0, random_between(seed, 0, 1) < 0.9 ? 99 : 300000);

	return size < most ? size : most;
}

static void
a_buffer_is_always_terminated_text(void **state)
{
	struct buffer buffer = {0};
	struct error err = {0};

	(void)state;
	assert_string_equal(buffer_text(&buffer), "");
	for (size_t i = 1; i <= 1000; i++) {
		buffer_print(&buffer, "%3zu", i % 1000);
		assert_int_equal(strlen(buffer.bytes), 3 * i);
	}
	buffer_truncate(&buffer, 6);
	buffer_add_number(&buffer, -0.5);
	char *text = buffer_take(&buffer, &err);
	assert_string_equal(text, "  1  2-0.5");
	assert_null(buffer.bytes);
	free(text);
}

static void
a_list_keeps_its_items_through_a_refusal(void **state)
{
	LIST(int) list = {0};
	struct error err = {0};

	(void)state;
	for (int i = 0; i < 1000; i++)
		assert_true(list_push(&list, i, &err));
	assert_false(list_reserve(&list, SIZE_MAX / 2, &err));
	assert_error(&err, "out of memory");
	for (size_t i = 0; i < list.count; i++)
		assert_int_equal(list.items[i], i);
	list_free(&list);
}

static void
aligned_memory_suits_any_vector(void **state)
{
	struct error err = {0};
	float *block = memory_new_aligned(3, sizeof *block, &err);

	(void)state;
	assert_int_equal((uintptr_t)block % 64, 0);
	assert_near(block[2], 0, 0);
	free(block);
	assert_null(memory_new_aligned(SIZE_MAX / 2, sizeof *block, &err));
}

static void
names_come_and_go(void **state)
{
	enum { COUNT = 300 };
	char words[COUNT][16];
	bool present[COUNT] = {0};
	struct names names = {0};
	struct error err = {0};
	uint64_t seed = 2;

	(void)state;
	for (int i = 0; i < COUNT; i++)
		snprintf(words[i], sizeof words[i], "joint%d", i);
	for (int round = 0; round < 2000; round++) {
		const int chosen = (int)random_between(&seed, 0, COUNT);

		if (present[chosen])
			names_remove(&names, words[chosen]);
		else
			assert_true(names_add(&names, words[chosen], &present[chosen], &err));
		present[chosen] = !present[chosen];
		for (int i = 0; i < COUNT; i++)
			assert_ptr_equal(names_find(&names, words[i]),
			                 present[i] ? &present[i] : NULL);
	}
	names_free(&names);
}

static void
a_taken_name_gets_the_next_free_number(void **state)
{
	struct names names = {0};
	struct error err = {0};

	(void)state;
	assert_true(names_add(&names, "arm", &err, &err) && names_add(&names, "arm.2", &err, &err));
	char *third = names_unused(&names, "arm", &err), *first = names_unused(&names, "Arm", &err);
	assert_string_equal(third, "arm.3");
	assert_string_equal(first, "Arm");
	free(third);
	free(first);
	names_free(&names);
}

static void
a_spool_gives_back_any_span(void **state)
{
	static unsigned char back[NOISE_BYTES];
	const unsigned char *bytes = noise();
	struct spool spool = {0};
	struct error err = {0};
	uint64_t seed = 3;

	(void)state;
	for (size_t pass = 0; pass < 3; pass++, bytes++, spool_clear(&spool))
		for (size_t size = 0; size < NOISE_BYTES - pass;) {
			const size_t added = random_size(&seed, NOISE_BYTES - pass - size);

			assert_true(spool_add(&spool, bytes + size, added, &err));
			size += added;
			assert_int_equal(spool_size(&spool), size);
			const size_t count = random_size(&seed, size);
			const size_t offset = size - count - random_size(&seed, size - count);
			assert_true(spool_read(&spool, offset, back, count, &err));
			assert_int_equal(memcmp(back, bytes + offset, count), 0);
		}
	assert_true(spool.has_file);
	spool_free(&spool);
}

static void
peeks_and_reads_see_the_same_bytes(void **state)
{
	static unsigned char back[NOISE_BYTES];
	const unsigned char *bytes = noise();
	struct input first = input_of(bytes, NOISE_BYTES), input;
	struct error err = {0};
	uint64_t seed = 4;

	(void)state;
	assert_int_equal(input_byte(&first, &err), bytes[0]);
	assert_true(input_adopt(&input, spool_copy_input(&first, &err), "copy", &err));
	for (size_t at = 1; at < NOISE_BYTES;) {
		const size_t left = NOISE_BYTES - at, count = random_size(&seed, left);
		const size_t peeked = random_size(&seed, left < INPUT_BUFFER ? left : INPUT_BUFFER);

		assert_true(input_peek(&input, peeked, &err) >= peeked);
		assert_int_equal(memcmp(input.at, bytes + at, peeked), 0);
		assert_int_equal(input_read(&input, back, count, &err), count);
		assert_int_equal(memcmp(back, bytes + at, count), 0);
		at += count;
	}
	assert_int_equal(input_read(&input, back, NOISE_BYTES, &err), 0);
	assert_false(error_failed(&err));
	input_close(&first);
	input_close(&input);
}

static void
joined_items_lead_to_the_first_of_their_set(void **state)
{
	enum { ITEMS = 200 };
	uint32_t leads[ITEMS], firsts[ITEMS];
	uint64_t seed = 5;

	(void)state;
	sets_begin(leads, ITEMS);
	for (uint32_t i = 0; i < ITEMS; i++)
		firsts[i] = i;
	for (int round = 0; round < 150; round++) {
		const int one = random_whole(&seed, 0, ITEMS - 1),
			  other = random_whole(&seed, 0, ITEMS - 1);
		const uint32_t a = firsts[one], b = firsts[other], first = a < b ? a : b;

		for (int i = 0; i < ITEMS; i++)
			if (firsts[i] == a || firsts[i] == b)
				firsts[i] = first;
		assert_int_equal(sets_join(leads, (uint32_t)one, (uint32_t)other), first);
	}
	sets_settle(leads, ITEMS);
	assert_memory_equal(leads, firsts, sizeof leads);
}

static void
codes_of_any_length_are_sorted_and_ties_keep_their_order(void **state)
{
	enum { KEYS = 500 };
	struct radix_key keys[KEYS], sorted[KEYS];
	uint32_t codes[KEYS];
	uint64_t seed = 6;

	(void)state;
	for (int bits = 1; bits <= 32; bits++) {
		for (uint32_t i = 0; i < KEYS; i++) {
			codes[i] = (uint32_t)random_between(&seed, 0, 0x1p32) >> (32 - bits);
			keys[i] = (struct radix_key){codes[i], i};
		}
		radix_sort(sorted, keys, KEYS, bits);
		for (uint32_t i = 0; i < KEYS; i++) {
			size_t place = 0;

			for (uint32_t j = 0; j < KEYS; j++)
				place += codes[j] < codes[i] || (codes[j] == codes[i] && j < i);
			assert_int_equal(sorted[place].item, i);
			assert_int_equal(sorted[place].code, codes[i]);
		}
	}
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_buffer_is_always_terminated_text),
		cmocka_unit_test(a_list_keeps_its_items_through_a_refusal),
		cmocka_unit_test(aligned_memory_suits_any_vector),
		cmocka_unit_test(names_come_and_go),
		cmocka_unit_test(a_taken_name_gets_the_next_free_number),
		cmocka_unit_test(joined_items_lead_to_the_first_of_their_set),
		cmocka_unit_test(codes_of_any_length_are_sorted_and_ties_keep_their_order),
		cmocka_unit_test(a_spool_gives_back_any_span),
		cmocka_unit_test(peeks_and_reads_see_the_same_bytes),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
