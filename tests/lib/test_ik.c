/* The Jacobian against finite differences, and the limits of balls against brute force. */
#include "support.h"

#include <string.h>

#include "ik/descent.h"
#include "ik/rigging.h"
#include "scene/pose.h"
#include "scene/reader.h"

#define BODY                                                                                 \
	"joint root parent=top pos=0,1,0\n"                                                  \
	"joint spine parent=root pos=0,0.3,0 cone=70,50 min=-60 max=60 stiffness=0.5\n"      \
	"joint rail parent=spine pos=0,0.2,0 rot=10,20,30 type=slider axis=1,2,0\n"          \
	"joint shoulder parent=rail pos=0.2,0.1,0 rot=0,30,0 type=saddle\n"                  \
	"joint elbow parent=shoulder pos=0.3,0,0 type=hinge axis=0,1,0 angle=50\n"           \
	"joint wrist parent=elbow pos=0.3,0,0 type=hinge axis=0,0,1 mimic=elbow ratio=0.5\n" \
	"node hand parent=wrist pos=0.1,0,0\n"                                               \
	"joint hip parent=root pos=0.1,0,0\n"                                                \
	"joint knee parent=hip pos=0,-0.4,0 type=hinge angle=40\n"                           \
	"joint foot parent=knee pos=0,-0.4,0\n"                                              \
	"node pole pos=1,0,2\n"

struct bench {
	struct scene_reader reader;
	struct chains chains;
	struct recall recall;
	struct rig rig;
	struct stepper stepper;
};

static void
open_bench(struct bench *bench, const char *top, const char *goal)
{
	struct buffer text = {0};
	struct error err = {0};

	buffer_print(&text, "node top %s\n" BODY "goal g %s\n", top, goal);
	struct input input = input_of(text.bytes, text.length);
	struct scene *scene = &bench->reader.scene;

	*bench = (struct bench){.stepper.tolerance = 1e-5};
	assert_true(scene_reader_open(
		&bench->reader,
		&(struct scene_reader_params){(const char *[]){"", NULL}, .opened = &input}, &err));
	scene_pose(scene);
	assert_true(recall_begin(&bench->recall, scene, true, &err) &&
	            chains_add(&bench->chains, scene_find(scene, "g"), &err) &&
	            rig_build(&bench->rig, scene, &bench->chains, 0, 1, &bench->recall, &err));
	recall_start(&bench->recall, &bench->rig, PASS_ALL);
	bench->rig.active_count = 1;
	bench->rig.uses_poles = true;
	bench->rig.anchor.holds = bench->rig.anchor.link != NO_LINK;
	assert_true(stepper_take(&bench->stepper, &bench->rig, &err));
	buffer_free(&text);
}

static void
close_bench(struct bench *bench)
{
	stepper_free(&bench->stepper);
	rig_free(&bench->rig);
	recall_free(&bench->recall);
	chains_free(&bench->chains);
	scene_reader_close(&bench->reader);
}

/* Moves the joints at random, and puts the goal and its pole where they are then met. */
static void
pose_at_goal(struct bench *bench, uint64_t *seed)
{
	struct goal *goal = bench->rig.goals.items;
	const struct link *end = &bench->rig.links.items[goal->end];

	for (int i = 0; i < bench->stepper.freedoms; i++)
		bench->stepper.steps[i] = random_between(seed, -0.4, 0.4);
	stepper_move(&bench->stepper);
	goal->position = affine_point(&end->world, goal->aim);
	goal->turn = end->turn;
	if (goal->elbow != NO_LINK)
		goal->pole = vec3_mix(end->world.origin,
		                      bench->rig.links.items[goal->elbow].world.origin, 3);
}

static void
check_columns(struct stepper *stepper)
{
	const double nudge = 1e-7;

	stepper_measure(stepper);
	assert_near(stepper->error, 0, 1e-20);
	stepper_save(stepper, SLOT_START);
	jacobian_fill(stepper->rig, stepper->columns, stepper->rows);
	for (int freedom = 0; freedom < stepper->freedoms; freedom++) {
		memset(stepper->steps, 0, (size_t)stepper->freedoms * sizeof *stepper->steps);
		stepper->steps[freedom] = nudge;
		stepper_restore(stepper, SLOT_START);
		stepper_move(stepper);
		for (int row = 0; row < stepper->rows; row++)
			assert_near(stepper->columns[freedom * stepper->rows + row],
			            -stepper->errors[row] / nudge, 1e-5);
	}
}

static const char *const goals[] = {
	"end=hand rot=0,0,0",
	"end=hand aim=1,0.5,0",
	"end=hand free=1 pole=pole elbow=elbow",
	"end=hand base=foot reroot=1 rot=0,0,0 pole=pole elbow=elbow",
	"end=root base=foot reroot=1 aim=0,0,1",
};

static void
every_column_is_a_derivative(void **state)
{
	const char *const tops[] = {"", "pos=1,2,3 rot=40,50,60 scale=2",
	                            "rot=0,30,0 scale=-0.5,0.5,0.5"};
	uint64_t seed = 1;
	struct bench bench;

	(void)state;
	open_bench(&bench, "rot=0,30,0 scale=1,3,0.5", goals[2]);
	pose_at_goal(&bench, &seed);
	check_columns(&bench.stepper);
	close_bench(&bench);
	for (size_t i = 0; i < COUNT_OF(tops); i++)
		for (size_t j = 0; j < COUNT_OF(goals); j++) {
			open_bench(&bench, tops[i], goals[j]);
			pose_at_goal(&bench, &seed);
			check_columns(&bench.stepper);
			close_bench(&bench);
		}
}

static void
every_descent_meets_a_near_goal_by_itself(void **state)
{
	descent *const descents[] = {descend_warily, descend_by_tracking, descend_by_gradient};
	uint64_t seed = 2;
	struct bench bench;

	(void)state;
	for (size_t i = 0; i < COUNT_OF(descents); i++)
		for (size_t j = 0; j < COUNT_OF(goals); j++) {
			open_bench(&bench, "", goals[j]);
			stepper_save(&bench.stepper, SLOT_START);
			pose_at_goal(&bench, &seed);
			stepper_restore(&bench.stepper, SLOT_START);
			stepper_measure(&bench.stepper);
			assert_false(stepper_is_met(&bench.stepper));
			descents[i](&bench.stepper);
			assert_true(stepper_is_met(&bench.stepper));
			close_bench(&bench);
		}
}

static void
a_swing_stops_at_the_nearest_point_of_its_cone(void **state)
{
	uint64_t seed = 3;

	(void)state;
	for (int i = 0; i < 200; i++) {
		const double cone[] = {i % 10 == 0 ? 0 : random_between(&seed, 1, 60),
		                       random_between(&seed, 1, 60)};
		const struct socket socket = socket_make(QUAT_IDENTITY, vec3_axis(0), cone, 0, 0);
		const double angle = random_between(&seed, 0, 2 * M_PI);
		const struct vec3 wish = vec3(0, 1.5 * cos(angle), 1.5 * sin(angle));
		const struct vec3 got =
			quat_spin(socket_move(&socket, quat_from_spin(wish), (const double[3]){0}));
		double least = INFINITY;

		for (int j = 0; j < 3600; j++)
			least = fmin(
				least,
				vec3_distance(wish,
			                      vec3(0, radians(cone[0]) * cos(radians(j / 10.0)),
			                           radians(cone[1]) * sin(radians(j / 10.0)))));
		assert_near(vec3_distance(wish, got), least, 1e-5);
		assert_near(got.x, 0, 1e-12);
	}
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_column_is_a_derivative),
		cmocka_unit_test(every_descent_meets_a_near_goal_by_itself),
		cmocka_unit_test(a_swing_stops_at_the_nearest_point_of_its_cone),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
