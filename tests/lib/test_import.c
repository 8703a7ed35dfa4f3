/* The parts of the importers, and the importers on files that are cut or corrupted. */
#include "support.h"

#include <string.h>

#include "formats/guard.h"
#include "formats/mend.h"
#include "formats/polygon.h"
#include "image/legacy.h"
#include "scene/motion.h"

#define BYTES(text) text, sizeof(text) - 1

enum { FRAMES = 4, JOINTS = 2, MOST_CORNERS = 32 };

/* Meshes go only as far as assimp's door. */
static bool
passes(const char *bytes, size_t count, enum model_format format, bool may_warn)
{
	int warnings = 0;
	int *const counter = &warnings;
	struct error err = {.warn = count_warning, .context = &counter};
	struct input input = input_borrow((void *)bytes, count, "sample");
	struct mended mended = {0};
	struct scene scene;
	enum model_format sniffed;

	scene_init(&scene);
	sniff_model(&input, &sniffed, &(struct error){0});
	if (sniff_holds_meshes(format))
		mend_model(&mended, &input, format, &(struct import_params){0}, &err);
	else
		import_read(&scene, &input, format, &(struct import_params){0}, &err);
	if (error_failed(&err))
		assert_error(&err, "sample");
	mended_free(&mended);
	scene_free(&scene);
	return !error_failed(&err) && (may_warn || warnings == 0);
}

/* No cut before the last `slack` bytes may pass, and no damage may do worse than fail. */
static void
sweep(const char *bytes, size_t count, enum model_format format, size_t slack)
{
	static const char damage[] = {'\0', '\n', '-', '9', ' ', '\xff'};
	const size_t stride = 1 + count / 200;
	char *copy = malloc(count);

	assert_true(passes(bytes, count, format, true));
	for (size_t at = 0; at < count; at++) {
		const bool is_silent = passes(bytes, at, format, false);

		if (is_silent && at + slack < count)
			fail_msg("%s passes when cut at %zu of %zu", model_format_names[format], at,
			         count);
		memcpy(copy, bytes, count);
		for (size_t i = 0; at % stride == 0 && i < sizeof damage; i++) {
			copy[at] = damage[i];
			passes(copy, count, format, true);
		}
	}
	free(copy);
}

static void
sweep_file(const char *path, enum model_format format)
{
	struct buffer file = contents_of(path);

	sweep(file.bytes, file.length, format, 1);
	buffer_free(&file);
}

static void
files_that_show_their_end_never_pass_when_cut(void **state)
{
	(void)state;
	sweep_file("tests/samples/models/arm.urdf", MODEL_URDF);
	sweep_file("tests/samples/models/flag.dae", MODEL_COLLADA);
	sweep_file("tests/samples/models/vane.fbx", MODEL_FBX);
	sweep(BYTES("solid\nfacet\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendfacet\nendsolid"),
	      MODEL_STL, 5);
	sweep((const char[84 + 50]){[80] = 1}, 84 + 50, MODEL_STL, 0);
	sweep(BYTES("Kaydara FBX Binary  \0\x1a\0\xe8\x1c\0\0\x23\0\0\0....\0\0\0\0"), MODEL_FBX,
	      0);
	sweep(BYTES("ply\nformat ascii 1.0\nelement vertex 2\nproperty float x\nproperty float y\n"
	            "element tristrips 1\nproperty list int int vertex_indices\nend_header\n0 0\n1 "
	            "1\n4 0 1 1 0"),
	      MODEL_PLY, 0);
	sweep(BYTES("ply\nformat binary_big_endian 1.0\nelement vertex 2\nproperty char "
	            "x\nproperty float y\n"
	            "element face 1\nproperty list uchar short "
	            "vertex_index\nend_header\n1@bcd2ABCD\3\0\0\0\1\0\1"),
	      MODEL_PLY, 0);
}

/* These may end after any line, so a cut can pass. */
static void
tables_and_obj_files_survive_any_damage(void **state)
{
	static const char *const tables[] = {
		"FPS\t60\nFrame#\tTime\ta\n\t\tX1\tY1\tZ1\n1\t0,0\t1,5\t2\t3\n2\t1\t\"4\"\t5\t6\n",
		"time,name,x,y,z\n0,a,1,2,3\n0,b,1,2,3\n0.5,b,4,5,6\n0.5,a,7,8,9\n",
		"0 1 2 3\n1 4 5 6\n3 7 8 9\n",
	};
	static const char obj[] =
		"o a\nv 0 0 0 1 1 1\nv 1 0 \\\n0\nvt 0 1\nvn 0 0 1\nf 1/1/1 2/1/1 -1/-1/-1\n";

	(void)state;
	for (size_t i = 0; i < COUNT_OF(tables); i++)
		sweep(tables[i], strlen(tables[i]), MODEL_CSV, strlen(tables[i]));
	sweep(BYTES(obj), MODEL_OBJ, sizeof obj);
}

static double
place_of(size_t frame, size_t joint, size_t axis)
{
	return (double)frame * 8 - (double)joint * 30 + (double)axis;
}

/* Of a whole number, which every type here holds exactly. */
static uint64_t
bits_of(double value, const char *type)
{
	const float narrow = (float)value;
	uint32_t word;
	uint64_t bits;

	memcpy(&word, &narrow, sizeof word);
	memcpy(&bits, &value, sizeof bits);
	if (type[1] == 'i')
		return (uint64_t)(int64_t)value;
	if (type[2] == '2')
		return value == 0 ? 0
		                  : (word >> 16 & 0x8000) |
		                            (((word & 0x7fffffff) >> 13) - (112 << 10));
	return type[2] == '4' ? word : bits;
}

/* `order` lists frames, joints and axes, as f, j and a, from the slowest to the fastest. */
static struct buffer
make_npy(int version, const char *type, bool is_fortran, const char *shape, const char *order)
{
	const size_t size = (size_t)(type[2] - '0');
	struct buffer file = {0};

	buffer_print(&file, "\x93NUMPY%c%c%c%c", version, 0, 100, 0);
	buffer_add(&file, "\0\0", version == 1 ? 0 : 2);
	const size_t start = file.length;
	buffer_print(&file, "{'descr': '%s', 'fortran_order': %s, 'shape': (%s), }", type,
	             is_fortran ? "True" : "False", shape);
	buffer_print(&file, "%*s", (int)(start + 100 - file.length), "\n");
	for (size_t i = 0; i < (size_t)FRAMES * JOINTS * 3; i++) {
		size_t index[128] = {0}, rest = i;

		for (int k = 2; k >= 0; k--) {
			const size_t length = order[k] == 'f'   ? FRAMES
			                      : order[k] == 'j' ? JOINTS
			                                        : 3;

			index[(int)order[k]] = rest % length;
			rest /= length;
		}
		const uint64_t bits = bits_of(place_of(index['f'], index['j'], index['a']), type);
		for (size_t k = 0; k < size; k++)
			buffer_add_char(&file,
			                (char)(bits >> 8 * (*type == '>' ? size - 1 - k : k)));
	}
	return file;
}

static void
check_npy(struct buffer file)
{
	struct input input = input_borrow(file.bytes, file.length, "sample");
	struct error err = {0};
	struct note note = {0};
	struct motion motion = {0};
	struct scene scene;

	scene_init(&scene);
	assert_true(import_read(&scene, &input, MODEL_NPY, &(struct import_params){0}, &err));
	for (size_t joint = 0; joint < JOINTS; joint++) {
		assert_true(notes_read(&scene.notes, &note, &err));
		assert_true(motion_parse(&motion, &scene, &note, false, &err));
		assert_int_equal(motion.samples, FRAMES);
		for (size_t i = 0; i < (size_t)3 * FRAMES; i++)
			assert_near(thing_reals(&motion.moved, KEY_POS)[i],
			            place_of(i / 3, joint, i % 3), 0);
	}
	note_free(&note);
	motion_free(&motion);
	scene_free(&scene);
	buffer_free(&file);
}

static void
arrays_of_every_type_and_order_give_their_numbers(void **state)
{
	static const char *const types[] = {"<f2", ">f2", "<f4", ">f4", "<f8",
	                                    ">f8", "|i1", ">i2", "<i4", "<i8"};
	struct buffer file = make_npy(1, "<f4", true, "4, 2, 3", "ajf");

	(void)state;
	for (size_t i = 0; i < COUNT_OF(types); i++) {
		check_npy(make_npy(1, types[i], false, "4, 2, 3", "fja"));
		check_npy(make_npy(2, types[i], true, "1, 4, 2, 3", "ajf"));
		check_npy(make_npy(3, types[i], false, "1, 2, 3, 4", "jaf"));
		check_npy(make_npy(1, types[i], true, "2L, 3L, 4L", "faj"));
	}
	sweep(file.bytes, file.length, MODEL_NPY, 0);
	buffer_free(&file);
}

/* Columns of random heights, which make many notches and many corners in line. */
static size_t
make_skyline(struct vec3 *places, double *area, uint64_t *random)
{
	const int columns = (int)random_between(random, 2, 8);
	size_t count = 0;

	for (int x = 0; x <= columns; x++)
		places[count++] = vec3(x, 0, 0);
	for (int x = columns; x > 0; x--) {
		const double height = floor(random_between(random, 1, 5));

		if (places[count - 1].y != height)
			places[count++] = vec3(x, height, 0);
		places[count++] = vec3(x - 1, height, 0);
		*area += height;
	}
	return count;
}

static void
triangles_cover_a_concave_polygon_exactly(void **state)
{
	uint64_t random = 1;

	(void)state;
	for (size_t trial = 0; trial < 2000; trial++) {
		const struct quat turn =
			quat_about(vec3_unit(vec3(1, 2, 3), vec3_axis(0)), (double)trial);
		struct polygon_corner corners[MOST_CORNERS];
		struct vec3 places[MOST_CORNERS];
		uint32_t faces[3 * MOST_CORNERS];
		double area = 0, covered = 0;
		const size_t count = make_skyline(places, &area, &random);

		for (size_t i = 0; i < count; i++)
			corners[(i + trial) % count] =
				(struct polygon_corner){quat_rotate(turn, places[i]), (uint32_t)i};
		polygon_cut(corners, count, faces);
		for (const uint32_t *face = faces; face < faces + 3 * (count - 2); face += 3)
			covered += fabs(vec3_cross(vec3_sub(places[face[1]], places[face[0]]),
			                           vec3_sub(places[face[2]], places[face[0]]))
			                        .z) /
			           2;
		assert_near(covered, area, 1e-9);
	}
}

/* The picture is red, red, blue, in one row. */
static void
check_picture(bool decode(const void *, size_t, struct image *, struct error *), const char *bytes,
              size_t count)
{
	struct image image = {0};
	char *copy = malloc(count);

	assert_true(decode(bytes, count, &image, &(struct error){0}));
	assert_int_equal(image_size(&image), 9);
	assert_memory_equal(image.samples, "\xff\0\0\xff\0\0\0\0\xff", 9);
	for (size_t at = 0; at < count; at++) {
		memcpy(copy + count - at, bytes, at);
		assert_false(decode(copy + count - at, at, &image, &(struct error){0}));
		memcpy(copy, bytes, count);
		copy[at] ^= 9;
		decode(copy, count, &image, &(struct error){0});
	}
	image_free(&image);
	free(copy);
}

#define BMP_HEADER(pixels, bits, coding)                                                    \
	"BM\0\0\0\0\0\0\0\0" pixels "\0\0\0\x28\0\0\0\3\0\0\0\1\0\0\0\1\0" bits "\0" coding \
	"\0\0\0"                                                                            \
	"\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"
#define BMP_PALETTE "\0\0\xff\0\xff\0\0\0"

static void
old_pictures_decode_whole_or_not_at_all(void **state)
{
	(void)state;
	check_picture(tga_decode,
	              BYTES("\0\0\x0a\0\0\0\0\0\0\0\0\0\3\0\1\0\x10\x10\0\x1f\0\x81\0\x7c"));
	check_picture(tga_decode,
	              BYTES("\0\1\1\5\0\2\0\x18\0\0\0\0\3\0\1\0\x08\0\0\0\xff\xff\0\0\5\5\6"));
	check_picture(bmp_decode,
	              BYTES(BMP_HEADER("\x3e", "\x08", "\1") BMP_PALETTE "\2\0\1\1\0\1"));
	check_picture(bmp_decode,
	              BYTES(BMP_HEADER("\x3e", "\4", "\2") BMP_PALETTE "\0\3\0\x10\0\1"));
	check_picture(bmp_decode, BYTES(BMP_HEADER("\x3e", "\1", "\0") BMP_PALETTE "\x20\0\0\0"));
	check_picture(bmp_decode,
	              BYTES(BMP_HEADER("\x42", "\x10", "\3") "\0\xf8\0\0\xe0\7\0\0\x1f\0\0\0"
	                                                     "\0\xf8\0\xf8\x1f\0\0\0"));
}

static bool
crash(struct scene *scene, const void *context, struct error *err)
{
	(void)scene, (void)context, (void)err;
	abort();
}

static bool
spin(struct scene *scene, const void *context, struct error *err)
{
	(void)scene, (void)context, (void)err;
	for (volatile bool forever = true; forever;)
		continue;
	return true;
}

static void
a_reader_that_crashes_or_hangs_is_an_error(void **state)
{
	const struct guard guard = {"sample", &(struct import_params){0}, 1, 1 << 28};
	struct error crashed = {0}, hung = {0};
	struct scene scene;

	(void)state;
	scene_init(&scene);
	assert_false(guard_run(&guard, crash, NULL, &scene, &crashed));
	assert_error(&crashed, "sample: the importer crashed");
	assert_false(guard_run(&guard, spin, NULL, &scene, &hung));
	assert_error(&hung, "sample: the importer was stopped after 1 s");
	scene_free(&scene);
}

static void
clips_are_listed_and_chosen_by_name_or_number(void **state)
{
	static const char *const wishes[] = {"turn", "1", "tern"};
	struct buffer file = contents_of("tests/samples/models/vane.fbx");

	(void)state;
	for (size_t i = 0; i < COUNT_OF(wishes); i++) {
		struct input input = input_borrow(file.bytes, file.length, "sample");
		struct buffer listing = {0};
		struct error err = {0};
		struct scene scene;

		scene_init(&scene);
		import_read(&scene, &input, MODEL_FBX,
		            &(struct import_params){wishes[i], .listing = &listing}, &err);
		assert_string_equal(buffer_text(&listing),
		                    "clip\t0\trise\t1 s\nclip\t1\tturn\t2 s\n");
		if (i < 2)
			assert_int_equal(thing_int(&scene.clip, KEY_FRAMES), 61);
		else
			assert_error(&err, "did you mean \"turn\"?");
		buffer_free(&listing);
		scene_free(&scene);
	}
	buffer_free(&file);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(files_that_show_their_end_never_pass_when_cut),
		cmocka_unit_test(tables_and_obj_files_survive_any_damage),
		cmocka_unit_test(arrays_of_every_type_and_order_give_their_numbers),
		cmocka_unit_test(triangles_cover_a_concave_polygon_exactly),
		cmocka_unit_test(old_pictures_decode_whole_or_not_at_all),
		cmocka_unit_test(a_reader_that_crashes_or_hangs_is_an_error),
		cmocka_unit_test(clips_are_listed_and_chosen_by_name_or_number),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
