/* The timeline and the animator together, on cut and corrupted scenes. */
#include "support.h"

#include <string.h>

#include "anim/animator.h"

static void
check_legal(const struct scene *scene)
{
	assert_int_equal(scene->notes.motion_count, 0);
	for (size_t i = 0; i < scene->things.count; i++) {
		const struct thing *thing = scene->things.items[i];

		for (size_t j = 0; j < thing->values.count; j++) {
			const struct value *value = &thing->values.items[j];

			assert_true(value_numbers_legal(value->spec, value->numbers));
			assert_true(value_check_array(value, &(struct error){0}));
		}
	}
}

/* Either every frame comes and is legal, or the error names the input. True if the former. */
static bool
plays(const char *bytes, size_t count, long fps)
{
	struct input input = input_of(bytes, count);
	const struct timeline_params params = {
		.input = {(const char *[]){"", NULL}, .opened = &input},
		.fps = {fps, 1},
		.frames = 9};
	struct error err = {0};
	struct animator animator = {0};
	struct timeline timeline;
	int made = 0;

	if (timeline_open(&timeline, &params, &err) && animator_open(&animator, &timeline, &err))
		while (timeline_next(&timeline, &err) &&
		       animator_apply(&animator, timeline.scene, &err)) {
			check_legal(timeline.scene);
			made++;
		}
	if (timeline_finish(&timeline, &err))
		assert_int_equal(made, params.frames);
	else
		assert_error(&err, "sample:");
	animator_free(&animator);
	timeline_close(&timeline);
	return !error_failed(&err);
}

/* Below the sample's own rate, at it, and above it. */
static const long rates[] = {1, 4, 7};

static void
a_scene_cut_anywhere_plays_or_is_refused(void **state)
{
	struct buffer text = contents_of(*state);

	for (size_t i = 0; i < COUNT_OF(rates); i++)
		assert_true(plays(text.bytes, text.length, rates[i]));
	for (size_t count = 0; count < text.length; count++)
		plays(text.bytes, count, rates[count % COUNT_OF(rates)]);
	buffer_free(&text);
}

static void
a_corrupted_scene_plays_or_is_refused(void **state)
{
	static const char bytes[] = "0019-e.,# \n";
	struct buffer text = contents_of(*state);
	uint64_t seed = 1;

	for (size_t trial = 0; trial < 3 * text.length; trial++) {
		char *byte = &text.bytes[trial / 3];
		const char original = *byte;

		*byte = bytes[(int)random_between(&seed, 0, sizeof bytes - 1)];
		plays(text.bytes, text.length, rates[trial % 3]);
		*byte = original;
	}
	buffer_free(&text);
}

int
main(void)
{
	static char busy[] = "tests/samples/motion/busy.scene",
		    acts[] = "tests/samples/motion/acts.scene";
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_prestate(a_scene_cut_anywhere_plays_or_is_refused, busy),
		cmocka_unit_test_prestate(a_scene_cut_anywhere_plays_or_is_refused, acts),
		cmocka_unit_test_prestate(a_corrupted_scene_plays_or_is_refused, busy),
		cmocka_unit_test_prestate(a_corrupted_scene_plays_or_is_refused, acts),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
