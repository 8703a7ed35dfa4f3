/* The glTF reader, on cut and corrupted files. */
#include "support.h"

#include <jansson.h>
#include <string.h>

#include "formats/gltf.h"
#include "formats/gltf_codes.h"
#include "scene/motion.h"
#include "scene/placement.h"
#include "scene/settle.h"
#include "stream/base64.h"
#include "stream/binary.h"

#define SAMPLE "tests/samples/models/flag.gltf"

/* Whatever is accepted must be a scene that any program can pose, with tracks that it can run. */
static void
check_scene(struct scene *scene)
{
	struct error err = {0};
	struct note note = {0};
	struct motion motion = {0};
	placements placed = {0};

	while (notes_read(&scene->notes, &note, &err))
		motion_parse(&motion, scene, &note, false, &err);
	if (scene_settle(scene, &err))
		placements_collect(&placed, scene, &err);
	assert_string_equal(err.message, "");
	list_free(&placed);
	note_free(&note);
	motion_free(&motion);
}

static bool
is_read(char *bytes, size_t count)
{
	struct error err = {0};
	struct input input = input_borrow(bytes, count, "sample");
	struct scene scene;

	scene_init(&scene);
	if (gltf_read(&scene, &input, &(struct import_params){0}, &err))
		check_scene(&scene);
	else
		assert_error(&err, "sample: ");
	scene_free(&scene);
	return !error_failed(&err);
}

static void
add_chunk(struct buffer *file, uint32_t type, const char *bytes, size_t count)
{
	binary_add_unsigned(file, (uint32_t)count, 4);
	binary_add_unsigned(file, type, 4);
	buffer_add(file, bytes, count);
}

/* The sample as a GLB. Its binary chunk is the last *data_size bytes. */
static struct buffer
make_glb(size_t *data_size)
{
	json_t *root = json_load_file(SAMPLE, 0, NULL);
	json_t *buffer = json_array_get(json_object_get(root, "buffers"), 0);
	const char *digits = strchr(json_string_value(json_object_get(buffer, "uri")), ',') + 1;
	struct buffer file = {0}, data = {0};

	*data_size = base64_size(digits, strlen(digits));
	assert_true(base64_decode(digits, strlen(digits), buffer_extend(&data, *data_size)));
	json_object_del(buffer, "uri");
	char *text = json_dumps(root, JSON_COMPACT);
	binary_add_unsigned(&file, GLB_MAGIC, 4);
	binary_add_unsigned(&file, 2, 4);
	binary_add_unsigned(&file, (uint32_t)(28 + strlen(text) + data.length), 4);
	add_chunk(&file, GLB_JSON, text, strlen(text));
	add_chunk(&file, GLB_BINARY, data.bytes, data.length);
	free(text);
	buffer_free(&data);
	json_decref(root);
	return file;
}

static void
cut_json_is_refused(void **state)
{
	struct buffer text = contents_of(SAMPLE);

	(void)state;
	for (size_t count = 0; count < text.length - 1; count += 7)
		assert_false(is_read(text.bytes, count));
	assert_true(is_read(text.bytes, text.length - 1));
	buffer_free(&text);
}

static void
a_cut_glb_is_refused_even_if_its_header_is_made_to_agree(void **state)
{
	size_t data_size;
	struct buffer file = make_glb(&data_size);

	(void)state;
	for (size_t count = 0; count <= file.length; count++)
		assert_int_equal(is_read(file.bytes, count), count == file.length);
	for (size_t count = 0; count <= file.length; count++) {
		file.bytes[8] = (char)(count & 0xff);
		file.bytes[9] = (char)(count >> 8);
		assert_int_equal(is_read(file.bytes, count), count == file.length);
	}
	buffer_free(&file);
}

static void
a_corrupted_byte_of_data_is_refused_or_gives_a_sound_scene(void **state)
{
	size_t data_size, refused = 0;
	struct buffer file = make_glb(&data_size);

	(void)state;
	for (size_t i = file.length - data_size - GLB_CHUNK_HEADER_BYTES; i < file.length; i++) {
		const char original = file.bytes[i];

		file.bytes[i] = (char)0xff;
		refused += !is_read(file.bytes, file.length);
		file.bytes[i] = original;
	}
	assert_in_range(refused, 1, data_size - 1);
	buffer_free(&file);
}

static bool
is_read_as_json(const json_t *root)
{
	char *text = json_dumps(root, JSON_COMPACT);
	const bool read = is_read(text, strlen(text));

	free(text);
	return read;
}

static void
replace(json_t *parent, const char *key, size_t index, json_t *value)
{
	assert_int_equal(key ? json_object_set(parent, key, value)
	                     : json_array_set(parent, index, value),
	                 0);
}

/* Tries each stranger in place of each value under the parent, and counts the refusals. */
static size_t
spoil_within(const json_t *root, json_t *parent, const json_t *strangers)
{
	void *member = json_object_iter(parent);
	size_t refused = 0;

	for (size_t i = 0; member || i < json_array_size(parent); i++) {
		const char *key = json_object_iter_key(member);
		json_t *original =
			json_incref(key ? json_object_get(parent, key) : json_array_get(parent, i));

		for (size_t j = 0; j < json_array_size(strangers); j++) {
			replace(parent, key, i, json_array_get(strangers, j));
			refused += !is_read_as_json(root);
		}
		replace(parent, key, i, original);
		refused += spoil_within(root, original, strangers);
		json_decref(original);
		member = json_object_iter_next(parent, member);
	}
	return refused;
}

static void
any_value_replaced_is_refused_or_gives_a_sound_scene(void **state)
{
	json_t *root = json_load_file(SAMPLE, 0, NULL);
	json_t *strangers = json_loads("[null, 0, 2, -1, 4294967295, {}]", 0, NULL);

	(void)state;
	assert_true(spoil_within(root, root, strangers) > 500);
	assert_true(is_read_as_json(root));
	json_decref(strangers);
	json_decref(root);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(cut_json_is_refused),
		cmocka_unit_test(a_cut_glb_is_refused_even_if_its_header_is_made_to_agree),
		cmocka_unit_test(a_corrupted_byte_of_data_is_refused_or_gives_a_sound_scene),
		cmocka_unit_test(any_value_replaced_is_refused_or_gives_a_sound_scene),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
