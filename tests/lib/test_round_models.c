/* Random moving skeletons through scenes, BVH and glTF, whole and cut at every byte. */
#include "test_image.h"

#include "anim/animator.h"
#include "formats/convert.h"
#include "scene/pose.h"

enum { MOST_JOINTS = 9, MOST_FRAMES = 20, TRIALS = 25, CUT_TRIALS = 2 };

/* A scene as it is typed, and where that puts each joint in each frame. */
struct dance {
	int joints, frames;
	struct rate fps;
	struct vec3 places[MOST_FRAMES][MOST_JOINTS];
	struct buffer text;
};

static struct quat
random_turn(uint64_t *seed)
{
	const struct vec3 axis = vec3_unit(random_vector(seed, -1, 1), (struct vec3){1, 0, 0});

	return quat_about(axis, random_between(seed, -180, 180));
}

static void
add_place(struct buffer *text, struct vec3 place)
{
	buffer_print(text, " pos=%.17g,%.17g,%.17g", place.x, place.y, place.z);
}

static void
add_frame(struct dance *dance, int frame, const int *parents, const struct vec3 *offsets,
          uint64_t *seed)
{
	struct vec3 *places = dance->places[frame];
	struct quat turns[MOST_JOINTS];

	buffer_print(&dance->text, "frame %d\n", frame);
	for (int j = 0; j < dance->joints; j++) {
		const struct quat turn = random_turn(seed);
		double q[4];

		quat_store(q, turn);
		buffer_print(&dance->text, "set j%d quat=%.17g,%.17g,%.17g,%.17g", j, q[0], q[1],
		             q[2], q[3]);
		if (j == 0) {
			turns[j] = turn;
			places[j] = random_vector(seed, -1, 1);
			add_place(&dance->text, places[j]);
		} else {
			turns[j] = quat_mul(turns[parents[j]], turn);
			places[j] = vec3_add(places[parents[j]],
			                     quat_rotate(turns[parents[j]], offsets[j]));
		}
		buffer_add_char(&dance->text, '\n');
	}
	buffer_add_text(&dance->text, "end\n");
}

static struct dance
random_dance(bool is_small, uint64_t *seed)
{
	static const struct rate rates[] = {{24, 1}, {120, 1}, {30000, 1001}};
	static const char *const orders[] = {"xyz", "xzy", "yxz", "yzx", "zxy", "zyx"};
	struct dance dance = {.joints = is_small ? 3 : random_whole(seed, 2, MOST_JOINTS)};
	struct vec3 offsets[MOST_JOINTS] = {0};
	int parents[MOST_JOINTS] = {0};
	char rate[RATE_LENGTH];

	dance.frames = is_small ? 3 : random_whole(seed, 2, MOST_FRAMES);
	dance.fps = rates[random_whole(seed, 0, COUNT_OF(rates) - 1)];
	buffer_print(&dance.text, "clip fps=%s frames=%d\n", rate_format(rate, dance.fps),
	             dance.frames);
	for (int j = 0; j < dance.joints; j++) {
		parents[j] = j > 0 ? random_whole(seed, 0, j - 1) : -1;
		offsets[j] = random_vector(seed, -1, 1);
		buffer_print(&dance.text, "joint j%d order=%s", j,
		             orders[random_whole(seed, 0, COUNT_OF(orders) - 1)]);
		if (j > 0) {
			buffer_print(&dance.text, " parent=j%d", parents[j]);
			add_place(&dance.text, offsets[j]);
		}
		buffer_add_char(&dance.text, '\n');
	}
	for (int frame = 0; frame < dance.frames; frame++)
		add_frame(&dance, frame, parents, offsets, seed);
	return dance;
}

static struct buffer
converted(struct bytes file, enum model_format from, enum export_format to, bool plain,
          struct error *err)
{
	char *source = make_file(file), *result = make_file(BYTES(""));
	const char *const paths[] = {source, NULL};
	struct convert_params params = convert_defaults();

	params.paths = paths;
	params.from = from;
	params.export.path = result;
	params.export.format = to;
	params.export.plain = plain;
	if (!convert(&params, err))
		assert_error(err, source);
	const struct buffer bytes = contents_of(result);
	remove_file(source);
	remove_file(result);
	return bytes;
}

static void
check_pose(struct scene *scene, const struct dance *dance, int frame)
{
	assert_true(frame < dance->frames);
	scene_pose(scene);
	for (int j = 0; j < dance->joints; j++) {
		const struct thing *joint = scene_find(scene, (char[]){'j', (char)('0' + j), '\0'});

		assert_non_null(joint);
		assert_near(vec3_distance(affine_point(&joint->pose.world, (struct vec3){0}),
		                          dance->places[frame][j]),
		            0, 1e-4);
	}
}

/* Every frame of the scene must be the dance's. Returns how many there are. */
static int
play(const struct buffer *scene, const struct dance *dance)
{
	struct input input = input_of(scene->bytes, scene->length);
	const struct timeline_params params = {
		.input = {(const char *[]){"", NULL}, .opened = &input}, .fps = dance->fps};
	struct error err = {0};
	struct animator animator = {0};
	struct timeline timeline;
	int count = 0;

	if (timeline_open(&timeline, &params, &err) && animator_open(&animator, &timeline, &err))
		while (timeline_next(&timeline, &err) &&
		       animator_apply(&animator, timeline.scene, &err))
			check_pose(timeline.scene, dance, count++);
	timeline_finish(&timeline, &err);
	assert_string_equal(err.message, "");
	animator_free(&animator);
	timeline_close(&timeline);
	return count;
}

/* How many frames come from the file, or -1 if it is refused. */
static int
frames_from(struct bytes file, enum model_format format, const struct dance *dance, bool *warns)
{
	int warnings = 0;
	int *const counter = &warnings;
	struct error err = {.warn = count_warning, .context = &counter};
	struct buffer scene = converted(file, format, EXPORT_SCENE, false, &err);
	const bool is_bare = format == MODEL_BVH && !strstr(buffer_text(&scene), "track");
	const int count = error_failed(&err) ? -1 : is_bare ? 0 : play(&scene, dance);

	*warns = warnings > 0;
	buffer_free(&scene);
	return count;
}

/*
 * Only BVH, which has no seal, may give fewer frames, with a warning. There a cut inside the very
 * last number cannot be told from a missing last newline.
 */
static void
check_cuts(const struct buffer *file, enum model_format format, const struct dance *dance)
{
	const size_t end = format == MODEL_BVH
	                           ? (size_t)(strrchr(file->bytes, ' ') + 2 - file->bytes)
	                           : file->length - (file->bytes[file->length - 1] == '\n');

	for (size_t length = 0; length < end; length++) {
		bool warns;
		const int count =
			frames_from((struct bytes){file->bytes, length}, format, dance, &warns);

		if (count >= 0 && (format != MODEL_BVH || !warns))
			fail_msg("it passes when cut at %zu of %zu", length, file->length);
	}
}

static void
check_format(enum export_format to, enum model_format from, uint64_t seed)
{
	for (int trial = 0; trial < TRIALS; trial++) {
		struct dance dance = random_dance(trial < CUT_TRIALS, &seed);
		struct error err = {0};
		struct buffer file = converted(bytes_of(&dance.text), MODEL_SCENE, to,
		                               to == EXPORT_SCENE && trial % 2, &err);
		bool warns;

		assert_string_equal(err.message, "");
		assert_int_equal(frames_from(bytes_of(&file), from, &dance, &warns), dance.frames);
		assert_false(warns);
		if (trial < CUT_TRIALS)
			check_cuts(&file, from, &dance);
		buffer_free(&file);
		buffer_free(&dance.text);
	}
}

static void
a_scene_keeps_every_pose_and_notices_every_cut(void **state)
{
	(void)state;
	check_format(EXPORT_SCENE, MODEL_SCENE, 1);
}

static void
so_does_bvh(void **state)
{
	(void)state;
	check_format(EXPORT_BVH, MODEL_BVH, 2);
}

static void
so_does_gltf(void **state)
{
	(void)state;
	check_format(EXPORT_GLTF, MODEL_GLTF, 3);
}

static void
so_does_glb(void **state)
{
	(void)state;
	check_format(EXPORT_GLB, MODEL_GLTF, 4);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_scene_keeps_every_pose_and_notices_every_cut),
		cmocka_unit_test(so_does_bvh),
		cmocka_unit_test(so_does_gltf),
		cmocka_unit_test(so_does_glb),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
