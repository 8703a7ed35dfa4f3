/* What the renderer keeps from frame to frame. */
#include "test_render.h"

/* With so many more solids, and meshes of six faces, no mesh is made into panels. */
enum { CROWD = 12 };

/* Opens a clip with one change in each frame after the first. */
static void
open_changes(struct film *film, bool is_crowded, const char *const *changes, size_t count)
{
	char text[4096] = "node root\n" EVERY_SHAPE;

	for (int i = 0; is_crowded && i < CROWD; i++)
		snprintf(text + strlen(text), sizeof text - strlen(text),
		         "sphere s%d\nmesh m%d vertices=0,0,0,1,0,0,0,1,0 "
		         "faces=0,1,2,0,1,2,0,1,2,0,1,2,0,1,2,0,1,2\n",
		         i, i);
	snprintf(text + strlen(text), sizeof text - strlen(text), "frame 0\nend\n");
	for (size_t i = 0; i < count; i++) {
		const size_t used = strlen(text);

		snprintf(text + used, sizeof text - used, "frame %zu\n%s\nend\n", i + 1,
		         changes[i]);
	}
	film_open(film, text, 0);
}

static void
a_frame_reached_by_changes_is_that_state_drawn_afresh(void **state)
{
	static const char *const changes[] = {
		"set ball pos=-0.6,0.6,0.2",
		"set ball radius=0.4",
		"set red color=0.1,0.7,0.1",
		"set crate material=red",
		"set tent vertices=-1,0,1,1,0,1,0,0,-1,0,2,0",
		"set tent smooth=0",
		"set tent faces=0,1,3",
		"set tent visible=0",
		"set twin of=pill",
		"set tent visible=1",
		"drop cone",
		"sphere cone radius=0.2 pos=0.5,0.3,1",
		"drop tent\nmesh tent vertices=-1,0.1,1,0,0.1,1,0,1,1 faces=0,1,2",
		"set pill parent=crate",
		"set crate rot=0,80,0",
		"set tiles checker=0.3",
		"set floor pos=0,-0.2,0",
		"light lamp pos=1,2,2 power=5",
		"set lamp pos=-1,2,2",
		"set eye pos=0,20,50 fov=3 look=0,0,0",
		"drop lamp",
		"drop twin\ndrop crate\ndrop ball\ndrop cone\ndrop tent",
	};
	char so_far[2048] = "";
	struct film film;

	(void)state;
	open_changes(&film, false, changes, COUNT_OF(changes));
	struct picture last = film_next(&film);
	for (size_t i = 0; i < COUNT_OF(changes); i++) {
		const size_t used = strlen(so_far);

		snprintf(so_far + used, sizeof so_far - used, "%s\n", changes[i]);
		const struct picture next = film_next(&film),
				     afresh = draw(0, "node root\n" EVERY_SHAPE "%s", so_far);

		/* What has moved is in another tree, which may break a tie the other way. */
		assert_near(mean_difference(&next, &afresh), 0, 1e-6);
		assert_true(mean_difference(&next, &last) > 1e-5);
		last = next;
	}
	film_close(&film);
}

static void
only_what_changed_is_rebuilt(void **state)
{
	static const struct {
		const char *change;
		struct ray_tally work;
	} steps[] = {
		{"", {0, 0}},
		{"set eye pos=0,2,3\n"
	         "set red color=1\n"
	         "set floor pos=0,-1,0\n"
	         "light sun",
	         {0, 0}},
		{"set ball pos=0,1,0", {0, 6 + 2 * CROWD}}, /* it leaves those that stay still */
		{"set ball pos=0,2,0", {0, 1}},
		{"set ball pos=0,2,0", {0, 0}},
		{"set twin pos=0,1,1", {0, 6 + 2 * CROWD}},
		{"set twin pos=0,1,2", {0, 2}},
		{"set tent vertices=-1,0,1,1,0,1,0,0,-1,0,2,0", {1, 6 + 2 * CROWD}},
		{"set tent vertices=-1,0,1,1,0,1,0,0,-1,0,3,0", {1, 3}},
		{"instance third of=tent", {0, 4}},
		{"drop crate", {0, 2 + 2 * CROWD}},
		{"set eye pos=0,2,300", {0, 6 + 2 * CROWD}},
	};
	const char *changes[COUNT_OF(steps)];
	struct film film;

	(void)state;
	for (size_t i = 0; i < COUNT_OF(steps); i++)
		changes[i] = steps[i].change;
	open_changes(&film, true, changes, COUNT_OF(changes));
	film_next(&film);
	struct ray_tally before = ray_world_tally(film.renderer.shot.world);
	assert_int_equal(before.meshes, 1 + CROWD);
	assert_int_equal(before.items, 6 + 2 * CROWD);
	for (size_t i = 0; i < COUNT_OF(steps); i++) {
		film_next(&film);
		const struct ray_tally after = ray_world_tally(film.renderer.shot.world);
		assert_int_equal(after.meshes - before.meshes, steps[i].work.meshes);
		assert_int_equal(after.items - before.items, steps[i].work.items);
		before = after;
	}
	film_close(&film);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_frame_reached_by_changes_is_that_state_drawn_afresh),
		cmocka_unit_test(only_what_changed_is_rebuilt),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
