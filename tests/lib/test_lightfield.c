/* The parts of a light field's codec, and its reader on files that are cut, damaged or senseless.
 */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/spool.h"
#include "lightfield/coder.h"
#include "lightfield/order.h"
#include "lightfield/strata.h"
#include "lightfield/viewer.h"
#include "support.h"

static const char *const samples[] = {"tests/samples/lightfields/lossy-1.lf",
                                      "tests/samples/lightfields/lossless-1.lf"};

static int
random_below(uint64_t *state, int count)
{
	return (int)random_between(state, 0, count);
}

static void
the_checksum_is_crc_32(void **state)
{
	(void)state;
	assert_int_equal(lf_checksum("123456789", 9), 0xcbf43926);
}

/* One in 16 is a 1, and the last is followed by numbers of every length. */
static void
code_message(struct lf_coder *coder, int count)
{
	struct lf_count_odds count_odds = {0};
	struct lf_odds odds = {0};
	uint64_t seed = 1;

	for (int i = 0; i < count; i++) {
		const bool bit = random_below(&seed, 16) == 0;

		assert_int_equal(lf_code_bit(coder, &odds, coder->written && bit), bit);
	}
	for (int number = -LF_MOST_COUNT; number != 0; number /= -2)
		assert_int_equal(lf_code_signed(coder, &count_odds, coder->written ? number : 0),
		                 number);
}

static void
the_coder_reads_what_it_wrote_in_nearly_its_entropy(void **state)
{
	const int count = 80000;
	const double entropy = count * (4 + 15 * log2(16.0 / 15)) / 16 / 8;
	struct buffer bytes = {0};
	struct lf_coder coder = lf_coder_writing(&bytes);

	(void)state;
	code_message(&coder, count);
	lf_coder_finish(&coder);
	assert_near((double)bytes.length / entropy, 1.02, 0.04);
	coder = lf_coder_reading((const uint8_t *)bytes.bytes, bytes.length);
	code_message(&coder, count);
	buffer_free(&bytes);
}

static void
in_any_grid_a_view_needs_few_others(void **state)
{
	static const int sides[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 14, 17, 32, LF_MOST_SIDE};
	static struct lf_entry entries[LF_MOST_SIDE * LF_MOST_SIDE];
	int lineage[LF_MOST_LINEAGE];

	(void)state;
	for (size_t i = 0; i < COUNT_OF(sides) * COUNT_OF(sides); i++) {
		const struct lf_layout layout = {.columns = sides[i % COUNT_OF(sides)],
		                                 .rows = sides[i / COUNT_OF(sides)],
		                                 .slab_count = 1,
		                                 .entries = memset(entries, 0, sizeof entries)};

		lf_order_views(&layout);
		for (int view = 0; view < lf_view_count(&layout); view++) {
			assert_in_range(lf_lineage(&layout, view, lineage), 1, LF_MOST_LINEAGE);
			assert_in_range(entries[view].tier, 0, LF_TIERS - 1);
			for (int j = 0; j < entries[view].reference_count; j++)
				assert_true(entries[entries[view].references[j]].tier <
				            entries[view].tier);
		}
	}
}

static void
strata_miss_no_depth_in_a_rectangle(void **state)
{
	const struct lf_layout layout = {.width = 301, .height = 77};
	struct lf_view view = {0};
	struct error err = {0};
	uint64_t seed = 2;

	(void)state;
	assert_true(lf_view_create(&view, &layout, &err));
	for (int i = 0; i < 200; i++)
		lf_level_row(&view,
		             random_below(&seed, view.height))[random_below(&seed, view.width)] =
			(uint16_t)random_below(&seed, LF_LEVELS);
	lf_strata_chart(&view);
	for (int i = 0; i < 500; i++) {
		const int low[2] = {random_below(&seed, view.width),
		                    random_below(&seed, view.height)};
		const int high[2] = {low[0] + random_below(&seed, view.width - low[0]),
		                     low[1] + random_below(&seed, view.height - low[1])};
		uint64_t wanted = 0;

		for (int y = low[1]; y <= high[1]; y++)
			for (int x = low[0]; x <= high[0]; x++)
				wanted |= UINT64_C(1)
				          << lf_level_row(&view, y)[x] * LF_STRATA / LF_LEVELS;
		assert_int_equal(lf_strata_within(&view, low, high) & wanted, wanted);
		assert_true(__builtin_popcountll(lf_strata_within(&view, low, low)) < 8);
	}
	lf_view_free(&view);
}

/* From between the views, and from before them through a lens, which together read them all. */
static bool
draw(const struct lf_file *file, struct error *err)
{
	const struct lf_layout *layout = &file->layout;
	struct lf_viewer viewer = {0};
	struct lf_lens lens = {.samples = 2};

	for (int i = 0; i < lf_view_count(layout) && !error_failed(err); i++)
		free(lf_file_read(file, i, err));
	if (!error_failed(err) && lf_viewer_open(&viewer, file, 0, 1, err)) {
		struct camera camera = lf_chart_camera(viewer.sight.charts, 0.4, 0.7);
		struct projector eye = projector_make(&camera, 32, 16);

		lf_viewer_draw(&viewer, &eye, &lens, err);
		camera.position.z -= 1;
		eye = projector_make(&camera, 9, 5);
		lens.aperture = 1;
		if (lf_viewer_probe(&viewer, &eye, 3, 3, &lens.focus, err))
			lf_viewer_draw(&viewer, &eye, &lens, err);
	}
	lf_viewer_close(&viewer);
	return !error_failed(err);
}

/* Whether the bytes give pictures. If not, the error must name their file. */
static bool
is_shown(const void *bytes, size_t count)
{
	struct error err = {0};
	struct lf_file file = {0};
	const int fd = spool_create_file(&err);
	char path[32];

	snprintf(path, sizeof path, "/dev/fd/%d", fd);
	assert_true(spool_write_at(fd, 0, bytes, count, &err));
	if (!lf_file_open(&file, path, &err) || !draw(&file, &err))
		assert_error(&err, path);
	lf_file_close(&file);
	close(fd);
	return !error_failed(&err);
}

static void
every_cut_and_every_flipped_byte_is_refused(void **state)
{
	struct buffer pack = contents_of(samples[0]);

	(void)state;
	assert_true(is_shown(pack.bytes, pack.length));
	for (size_t i = 0; i < pack.length; i++) {
		const char kept = pack.bytes[i];

		assert_false(is_shown(pack.bytes, i));
		pack.bytes[i] = (char)(kept ^ 1 << i % 8);
		assert_false(is_shown(pack.bytes, pack.length));
		pack.bytes[i] = kept;
	}
	buffer_add_char(&pack, 0);
	assert_false(is_shown(pack.bytes, pack.length));
	buffer_free(&pack);
}

/* Makes the checksums right again, where the sound file has them. */
static void
reseal(uint8_t *bytes, const struct lf_layout *layout)
{
	const size_t end = lf_head_size(layout) - 4, entry_size = 18;
	uint32_t sum;

	for (int i = 0; i < lf_view_count(layout); i++) {
		sum = lf_checksum(bytes + layout->entries[i].offset, layout->entries[i].size);
		memcpy(bytes + end - entry_size * (size_t)(lf_view_count(layout) - i) + 4, &sum, 4);
	}
	sum = lf_checksum(bytes, end);
	memcpy(bytes + end, &sum, 4);
}

/* Views stay small, as large ones are only slow. */
static void
spoil(uint8_t *bytes, size_t first, size_t end, uint64_t *seed)
{
	static const uint8_t extremes[] = {0, 1, 0x7f, 0x80, 0xff};

	for (int left = 1 + random_below(seed, 3); left > 0; left--) {
		const size_t at = first + (size_t)random_below(seed, (int)(end - first));
		const size_t length = random_below(seed, 4) ? 1 : (size_t)random_below(seed, 40);
		const int value = random_below(seed, 2)
		                          ? random_below(seed, 256)
		                          : extremes[random_below(seed, COUNT_OF(extremes))];

		memset(bytes + at, value, length < end - at ? length : end - at);
	}
	bytes[13] = bytes[17] = 0;
}

static void
with_true_checksums_any_views_draw_and_any_head_draws_or_is_refused(void **state)
{
	enum { TRIALS = 600 };
	uint64_t seed = 3;

	(void)state;
	for (size_t i = 0; i < COUNT_OF(samples); i++) {
		struct buffer pack = contents_of(samples[i]);
		uint8_t *bytes = test_malloc(pack.length);
		struct lf_file sound = {0};
		struct error err = {0};
		int shown = 0;

		assert_true(lf_file_open(&sound, samples[i], &err));
		for (int trial = 0; trial < TRIALS; trial++) {
			const size_t head = lf_head_size(&sound.layout);
			const bool is_head = trial % 3 > 0;

			memcpy(bytes, pack.bytes, pack.length);
			spoil(bytes, is_head ? 8 : head, is_head ? head : pack.length, &seed);
			reseal(bytes, &sound.layout);
			if (is_head)
				shown += is_shown(bytes, pack.length);
			else
				assert_true(is_shown(bytes, pack.length));
		}
		assert_in_range(shown, TRIALS / 10, TRIALS * 6 / 10);
		lf_file_close(&sound);
		test_free(bytes);
		buffer_free(&pack);
	}
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_checksum_is_crc_32),
		cmocka_unit_test(the_coder_reads_what_it_wrote_in_nearly_its_entropy),
		cmocka_unit_test(in_any_grid_a_view_needs_few_others),
		cmocka_unit_test(strata_miss_no_depth_in_a_rectangle),
		cmocka_unit_test(every_cut_and_every_flipped_byte_is_refused),
		cmocka_unit_test(
			with_true_checksums_any_views_draw_and_any_head_draws_or_is_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
