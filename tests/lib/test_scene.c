/* The scene model under random edits, against plain arrays, and what instances place. */
#include "support.h"

#include <stdio.h>
#include <string.h>

#include "scene/placement.h"
#include "scene/pose.h"
#include "scene/reader.h"
#include "scene/settle.h"

enum { NODES = 12, NO_PARENT = -1 };

/* A node's parent always has a lower number, so there are no loops. */
struct twin {
	char name[16];
	bool alive;
	int parent;
	double x;
};

static void
set_parent(struct scene *scene, struct twin *twins, int child, int parent, struct error *err)
{
	struct thing *thing = scene_find(scene, twins[child].name);

	if (parent >= child || !twins[parent].alive)
		return;
	twins[child].parent = parent;
	scene_set_target(scene, thing, KEY_PARENT, scene_find(scene, twins[parent].name), err);
}

static void
edit_at_random(struct scene *scene, struct twin *twins, uint64_t *seed, struct error *err)
{
	const int chosen = (int)random_between(seed, 0, NODES);
	const double action = random_between(seed, 0, 1);
	struct twin *twin = &twins[chosen];
	struct thing *thing = scene_find(scene, twin->name);

	if (!twin->alive) {
		scene_declare(scene, KIND_NODE, twin->name, NOWHERE, err);
		twin->alive = true;
		twin->parent = NO_PARENT;
		twin->x = 0;
	} else if (action < 0.15) {
		scene_drop(scene, thing, err);
		twin->alive = false;
	} else if (action < 0.6) {
		set_parent(scene, twins, chosen, (int)random_between(seed, 0, chosen), err);
	} else {
		twin->x = rint(random_between(seed, -99, 99));
		scene_set_vector(scene, thing, KEY_POS, vec3(twin->x, 0, 0), err);
	}
}

static double
world_x(const struct twin *twins, int node)
{
	return node == NO_PARENT ? 0 : twins[node].x + world_x(twins, twins[node].parent);
}

/* `shown` is where a renderer that trusts the stamps would have each node. */
static void
check_against(const struct scene *scene, struct twin *twins, double *shown)
{
	for (int i = 0; i < NODES; i++) {
		const struct thing *thing = scene_find(scene, twins[i].name);

		twins[i].alive &= twins[i].parent == NO_PARENT || twins[twins[i].parent].alive;
		assert_int_equal(thing != NULL, twins[i].alive);
		if (!thing)
			continue;
		if (thing->pose.stamp == scene->tick)
			shown[i] = thing->pose.world.origin.x;
		assert_near(shown[i], world_x(twins, i), 0);
	}
}

static void
poses_and_stamps_follow_any_run_of_edits(void **state)
{
	struct twin twins[NODES] = {0};
	double shown[NODES] = {0};
	struct error err = {0};
	struct scene scene;
	uint64_t seed = 1;

	(void)state;
	scene_init(&scene);
	for (int i = 0; i < NODES; i++)
		snprintf(twins[i].name, sizeof twins[i].name, "n%d", i);
	for (long frame = 0; frame < 5000; frame++) {
		scene_begin_frame(&scene, frame, false);
		for (long pass = 0; pass <= frame % 2; pass++) {
			for (long edit = 0; edit < frame % 11; edit++)
				edit_at_random(&scene, twins, &seed, &err);
			scene_settle(&scene, &err);
			assert_string_equal(err.message, "");
			scene_pose(&scene);
			check_against(&scene, twins, shown);
		}
	}
	scene_free(&scene);
}

static void
open_text(struct scene_reader *reader, const char *text)
{
	struct input input = input_of(text, strlen(text));
	struct error err = {0};

	scene_reader_open(
		reader, &(struct scene_reader_params){(const char *[]){"", NULL}, .opened = &input},
		&err);
	assert_string_equal(err.message, "");
}

/* Lists each placed shape as NODE@OWNER:MATERIAL. */
static void
check_placed(const char *text, const char *expected)
{
	struct scene_reader reader;
	struct buffer listing = {0};
	struct error err = {0};
	placements placed = {0};
	struct shape shape;

	open_text(&reader, text);
	assert_true(placements_collect(&placed, &reader.scene, &err));
	for (size_t i = 0; i < placed.count; i++) {
		const struct placement *item = &placed.items[i];

		if (placement_shape(item, &shape))
			buffer_print(&listing, "%s@%s:%s ", item->node->name, item->owner->name,
			             item->material ? item->material->name : "");
	}
	assert_string_equal(buffer_text(&listing), expected);
	buffer_free(&listing);
	list_free(&placed);
	scene_reader_close(&reader);
}

#define PAINTS "material red\nmaterial blue\nmaterial green\n"
#define HIDDEN_PAIR "box a material=red visible=0\nbox b parent=a\nbox c parent=a material=green\n"

static void
materials_pass_down_and_instances_outrank_their_originals(void **state)
{
	(void)state;
	check_placed(PAINTS "box a material=red\nbox b parent=a\nbox c\n", "a@a:red c@c: b@b:red ");
	check_placed(PAINTS HIDDEN_PAIR, "");
	check_placed(PAINTS HIDDEN_PAIR "instance i of=a\n", "a@i:red b@i:red c@i:green ");
	check_placed(PAINTS HIDDEN_PAIR "instance i of=a material=blue\n",
	             "a@i:blue b@i:blue c@i:green ");
	check_placed(PAINTS HIDDEN_PAIR "node n material=blue\ninstance i of=c parent=n\n",
	             "c@i:green ");
}

static void
shapes_take_their_measures_from_their_keys(void **state)
{
	static const struct vec3 sizes[] = {{6, 6, 6}, {1, 2, 3}, {4, 7, 4}, {6, 4, 6}};
	struct scene_reader reader;
	struct error err = {0};
	placements placed = {0};
	struct shape shape;

	(void)state;
	open_text(&reader, "sphere a radius=3\nbox b size=1,2,3\n"
	                   "capsule c radius=2 length=4 taper=0.5\n"
	                   "cylinder d radius=2 length=4 taper=1.5\n");
	assert_true(placements_collect(&placed, &reader.scene, &err));
	for (size_t i = 0; i < COUNT_OF(sizes); i++) {
		assert_true(placement_shape(&placed.items[i], &shape));
		const struct bounds box = shape_bounds(&shape, &placed.items[i].world);
		assert_near(vec3_distance(bounds_size(box), sizes[i]), 0, 1e-12);
	}
	list_free(&placed);
	scene_reader_close(&reader);
}

static void
a_light_without_a_type_is_told_by_its_keys(void **state)
{
	static const enum light_type types[] = {LIGHT_SUN, LIGHT_POINT, LIGHT_SPOT, LIGHT_SKY};
	struct scene_reader reader;

	(void)state;
	open_text(&reader, "light a dir=1,0,0\nlight b pos=0,1,0\nlight c pos=0,1,0 look=0,0,0\n"
	                   "light d pos=0,1,0 type=sky\n");
	for (size_t i = 0; i < COUNT_OF(types); i++)
		assert_int_equal(thing_light_type(reader.scene.things.items[i]), types[i]);
	scene_reader_close(&reader);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(poses_and_stamps_follow_any_run_of_edits),
		cmocka_unit_test(materials_pass_down_and_instances_outrank_their_originals),
		cmocka_unit_test(shapes_take_their_measures_from_their_keys),
		cmocka_unit_test(a_light_without_a_type_is_told_by_its_keys),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
