#include "formats/finish.h"

#include <string.h>

#include "base/limits.h"
#include "formats/nearby.h"
#include "formats/written.h"
#include "image/decode.h"
#include "image/encode.h"
#include "image/legacy.h"
#include "scene/texture.h"

const enum key finish_map_keys[MAP_COUNT] = {
	[MAP_COLOR] = KEY_TEXTURE,
	[MAP_EMIT] = KEY_EMIT_TEXTURE,
	[MAP_ROUGHNESS] = KEY_ROUGHNESS_TEXTURE,
	[MAP_METALLIC] = KEY_METALLIC_TEXTURE,
	[MAP_OPACITY] = KEY_OPACITY_TEXTURE,
	[MAP_NORMAL] = KEY_NORMAL_TEXTURE,
	[MAP_BUMP] = KEY_BUMP_TEXTURE,
};

struct finish
finish_plain(void)
{
	const struct thing plain = {.kind = KIND_MATERIAL};
	struct finish finish = {.color = thing_vector(&plain, KEY_COLOR),
	                        .specular = thing_real(&plain, KEY_SPECULAR),
	                        .roughness = thing_real(&plain, KEY_ROUGHNESS),
	                        .opacity = 1,
	                        .ior = thing_real(&plain, KEY_IOR),
	                        .normal_scale = 1};

	for (enum finish_map map = 0; map < MAP_COUNT; map++)
		finish.maps[map] = (struct finish_picture){.wrap = WRAP_REPEAT, .scale = {1, 1}};
	return finish;
}

/* Walter and others 2007 match the exponent to a slope, which is the roughness squared. */
double
finish_roughness(double shininess)
{
	return pow(2 / (fmax(shininess, 0) + 2), 0.25);
}

static void
store_color(struct scene *scene, struct thing *thing, enum key key, struct vec3 color,
            struct error *err)
{
	const struct key_spec *spec = schema_key(thing->kind, key);
	const double *plain = thing_numbers(thing, key);
	double numbers[] = {color.x, color.y, color.z};
	bool differs = false;

	for (size_t i = 0; i < schema_width(spec->type) && i < COUNT_OF(numbers); i++) {
		numbers[i] = fmin(fmax(numbers[i], spec->min), spec->max);
		differs |= numbers[i] != plain[i];
	}
	if (differs)
		scene_set_numbers(scene, thing, key, numbers, err);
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
	store_color(scene, material, KEY_TRANSMISSION, vec3(finish->transmission, 0, 0), err);
	store_color(scene, material, KEY_IOR, vec3(finish->ior, 0, 0), err);
	store_color(scene, material, KEY_NORMAL_SCALE, vec3(finish->normal_scale, 0, 0), err);
	return !error_failed(err);
}

static bool
read_picture(const struct finish_picture *picture, struct buffer *bytes, struct error *err)
{
	char *path = nearby_find(picture->where.file, picture->path, err);

	if (!path)
		return error_set(err, "it is not there");
	input_read_file(path, bytes, LIMIT_TEXTURE_BYTES, err);
	free(path);
	return !error_failed(err);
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
	buffer_truncate(bytes, 0);
	if (!error_failed(err))
		png_encode_bytes(bytes, &image, err);
	image_free(&image);
	return !error_failed(err);
}

/* A texture's `repeat` and `offset`, which lead from the colour's uvs to a map's own. */
struct shift {
	struct vec3 repeat, offset;
};

static struct shift
shift_of(const struct finish *finish, enum finish_map map)
{
	const struct finish_picture *base = &finish->maps[MAP_COLOR], *own = &finish->maps[map];
	double repeat[3] = {0}, offset[3] = {0};

	for (int axis = 0; axis < 2; axis++) {
		repeat[axis] = base->scale[axis] != 0 ? own->scale[axis] / base->scale[axis] : 1;
		offset[axis] = own->offset[axis] - repeat[axis] * base->offset[axis];
	}
	return (struct shift){vec3_load(repeat), vec3_load(offset)};
}

bool
finish_maps_match(const struct finish *a, enum finish_map a_map, const struct finish *b,
                  enum finish_map b_map)
{
	const struct finish_picture *first = &a->maps[a_map], *second = &b->maps[b_map];
	const struct shift one = shift_of(a, a_map), other = shift_of(b, b_map);

	return second->path && strcmp(first->path, second->path) == 0 &&
	       first->where.file == second->where.file && first->wrap == second->wrap &&
	       vec3_distance(one.repeat, other.repeat) + vec3_distance(one.offset, other.offset) ==
	               0;
}

static struct thing *
declare_texture(const struct finish *finish, enum finish_map map, const struct buffer *data,
                struct scene *scene, struct error *err)
{
	const char *name = written_base(finish->maps[map].path);
	struct thing *texture = scene_declare_unique(scene, KIND_TEXTURE,
	                                             *name && *name != '*' ? name : "texture", err);
	if (!scene_set_bytes(scene, texture, KEY_DATA, data->bytes, data->length, err))
		return NULL;
	store_color(scene, texture, KEY_REPEAT, shift_of(finish, map).repeat, err);
	store_color(scene, texture, KEY_OFFSET, shift_of(finish, map).offset, err);
	if (finish->maps[map].wrap != WRAP_REPEAT)
		scene_set_real(scene, texture, KEY_WRAP, finish->maps[map].wrap, err);
	return texture;
}

struct thing *
finish_add_texture(const struct finish *finish, enum finish_map map, const void *bytes,
                   size_t count, struct scene *scene, struct error *err)
{
	const struct finish_picture *picture = &finish->maps[map];
	struct buffer data = {0};
	struct error fault = {0};

	buffer_add(&data, bytes ? bytes : "", count);
	if ((!bytes && !read_picture(picture, &data, &fault)) || !buffer_check(&data, &fault) ||
	    !convert(&data, &fault)) {
		error_warn(err, picture->where, "texture \"%.200s\" will be %s: %s", picture->path,
		           map == MAP_COLOR ? "grey" : "left out", fault.message);
		buffer_free(&data);
	}
	struct thing *texture = map == MAP_COLOR || data.length > 0
	                                ? declare_texture(finish, map, &data, scene, err)
	                                : NULL;
	buffer_free(&data);
	return texture;
}

static bool
spells(const struct array *data, size_t at, const char *text)
{
	for (; *text; text++, at++)
		if (at >= data->count || data->indices[at] != (unsigned char)*text)
			return false;
	return true;
}

bool
finish_has_alpha(const struct thing *texture)
{
	enum { FIRST_CHUNK = 8, COLOR_TYPE = 25, ALPHA_BIT = 4, CHUNK_FRAME = 12 };
	const struct array *data = texture ? thing_array(texture, KEY_DATA) : &(struct array){0};

	if (data->count <= COLOR_TYPE || !spells(data, 1, "PNG"))
		return spells(data, 0, "P7");
	for (size_t at = FIRST_CHUNK; at + CHUNK_FRAME <= data->count;) {
		const uint32_t *length = data->indices + at;

		if (spells(data, at + 4, "tRNS"))
			return true;
		at += CHUNK_FRAME +
		      (size_t)(length[0] << 24 | length[1] << 16 | length[2] << 8 | length[3]);
	}
	return data->indices[COLOR_TYPE] & ALPHA_BIT;
}

/* Exporters give normal maps as bump maps. Heights are grey, and normals are on the whole blue. */
static bool
holds_normals(const struct thing *texture)
{
	struct error ignored = {0};
	struct image image = {0};
	double excess = 0, count = 0;

	if (texture_decode(texture, &image, &ignored) && image_has_color(&image))
		for (size_t i = 0; i < image_sample_count(&image); i += (size_t)image.channels) {
			excess += image_sample(&image, i + 2) -
			          (image_sample(&image, i) + image_sample(&image, i + 1)) / 2;
			count++;
		}
	image_free(&image);
	return excess > 0.25 * count;
}

bool
finish_store_textures(struct thing *const textures[MAP_COUNT], struct scene *scene,
                      struct thing *material, struct error *err)
{
	if (error_failed(err))
		return false;
	for (enum finish_map map = 0; map < MAP_COUNT; map++) {
		if (!textures[map] || (map == MAP_OPACITY && textures[map] == textures[MAP_COLOR]))
			continue;
		const bool is_normal = map == MAP_BUMP && holds_normals(textures[map]);
		scene_set_target(scene, material, finish_map_keys[is_normal ? MAP_NORMAL : map],
		                 textures[map], err);
	}
	if (!textures[MAP_OPACITY] && thing_real(material, KEY_OPACITY) == 1 &&
	    finish_has_alpha(textures[MAP_COLOR]))
		scene_set_real(scene, material, KEY_CUTOFF, 0, err);
	return !error_failed(err);
}

void
finish_free(struct finish *finish)
{
	free(finish->name);
	finish->name = NULL;
	for (enum finish_map map = 0; map < MAP_COUNT; map++) {
		free(finish->maps[map].path);
		finish->maps[map].path = NULL;
	}
}
