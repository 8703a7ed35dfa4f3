#include "formats/finish.h"

#include <string.h>

#include "base/limits.h"
#include "base/path.h"
#include "formats/nearby.h"
#include "image/decode.h"
#include "image/encode.h"
#include "image/legacy.h"

struct finish
finish_plain(void)
{
	const struct thing plain = {.kind = KIND_MATERIAL};

	return (struct finish){.color = thing_vector(&plain, KEY_COLOR),
	                       .specular = thing_real(&plain, KEY_SPECULAR),
	                       .roughness = thing_real(&plain, KEY_ROUGHNESS),
	                       .opacity = 1,
	                       .wrap = WRAP_REPEAT,
	                       .uv_scale = {1, 1}};
}

/* Walter and others 2007 match the exponent to a slope, which is the roughness squared. */
double
finish_roughness(double shininess)
{
	return pow(2 / (fmax(shininess, 0) + 2), 0.25);
}

static void
store_color(struct scene *scene, struct thing *material, enum key key, struct vec3 color,
            struct error *err)
{
	const struct key_spec *spec = schema_key(KIND_MATERIAL, key);
	const double *plain = thing_numbers(material, key);
	double numbers[] = {color.x, color.y, color.z};
	bool differs = false;

	for (size_t i = 0; i < schema_width(spec->type) && i < COUNT_OF(numbers); i++) {
		numbers[i] = fmin(fmax(numbers[i], spec->min), spec->max);
		differs |= numbers[i] != plain[i];
	}
	if (differs)
		scene_set_numbers(scene, material, key, numbers, err);
}

bool
finish_store(const struct finish *finish, struct scene *scene, struct thing *material,
             struct error *err)
{
	if (error_failed(err))
		return false;
	store_color(scene, material, KEY_COLOR, finish->color, err);
	store_color(scene, material, KEY_EMIT, finish->emit, err);
	store_color(scene, material, KEY_SPECULAR, vec3(finish->specular, 0, 0), err);
	store_color(scene, material, KEY_ROUGHNESS, vec3(finish->roughness, 0, 0), err);
	store_color(scene, material, KEY_METALLIC, vec3(finish->metallic, 0, 0), err);
	store_color(scene, material, KEY_OPACITY, vec3(finish->opacity, 0, 0), err);
	return !error_failed(err);
}

static bool
read_picture(const struct finish *finish, struct buffer *bytes, struct error *err)
{
	char *path = nearby_find(finish->where.file, finish->picture, err);
	struct input input = {0};

	if (!path)
		return error_set(err, "it is not there");
	if (input_open(&input, path, err))
		input_read_all(&input, bytes, LIMIT_TEXTURE_BYTES, err);
	input_close(&input);
	free(path);
	return !error_failed(err);
}

static bool
encode(const struct image *image, struct buffer *bytes, struct error *err)
{
	char *png = NULL;
	size_t size = 0;
	struct output output = {.file = open_memstream(&png, &size), .name = "memory"};

	if (!output.file)
		return error_system(err, output.name);
	png_encode(&output, image, NULL, err);
	if (fclose(output.file) != 0)
		error_system(err, output.name);
	buffer_truncate(bytes, 0);
	buffer_add(bytes, png, size);
	free(png);
	return !error_failed(err) && buffer_check(bytes, err);
}

/* Leaves the bytes in a format that a texture may hold. */
static bool
convert(struct buffer *bytes, struct error *err)
{
	struct input input = input_borrow(bytes->bytes, bytes->length, "");
	const enum image_content content = image_sniff(&input, err);
	struct image image = {.tag = image_tag_unknown()};

	if (content >= IMAGE_CONTENT_PNM && content <= IMAGE_CONTENT_HDR)
		return true;
	if (strncmp(bytes->bytes, "BM", 2) == 0)
		bmp_decode(bytes->bytes, bytes->length, &image, err);
	else if (tga_is_plausible(bytes->bytes, bytes->length))
		tga_decode(bytes->bytes, bytes->length, &image, err);
	else
		error_set(err, "it is no PNG, JPEG, TGA, BMP, PNM or Radiance image");
	if (!error_failed(err))
		encode(&image, bytes, err);
	image_free(&image);
	return !error_failed(err);
}

static struct thing *
declare_texture(const struct finish *finish, struct scene *scene, struct error *err)
{
	const char *name = path_base(finish->picture), *backslash = strrchr(name, '\\');

	name = backslash ? backslash + 1 : name;
	return scene_declare_unique(scene, KIND_TEXTURE, *name && *name != '*' ? name : "texture",
	                            err);
}

struct thing *
finish_add_texture(const struct finish *finish, const void *bytes, size_t count,
                   struct scene *scene, struct error *err)
{
	struct thing *texture = declare_texture(finish, scene, err);
	struct buffer data = {0};
	struct error fault = {0};

	buffer_add(&data, bytes ? bytes : "", count);
	if ((!bytes && !read_picture(finish, &data, &fault)) || !buffer_check(&data, &fault) ||
	    !convert(&data, &fault)) {
		error_warn(err, finish->where, "texture \"%.200s\" will be grey: %s",
		           finish->picture, fault.message);
		buffer_free(&data);
	}
	scene_set_bytes(scene, texture, KEY_DATA, data.bytes, data.length, err);
	if (finish->wrap != WRAP_REPEAT)
		scene_set_real(scene, texture, KEY_WRAP, finish->wrap, err);
	buffer_free(&data);
	return texture;
}

void
finish_free(struct finish *finish)
{
	free(finish->name);
	free(finish->picture);
	finish->name = finish->picture = NULL;
}
