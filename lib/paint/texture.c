#include "paint/texture.h"

#include "scene/texture.h"

/* The defaults of `low` and `high`. */
static const struct vec3 usual_colors[][2] = {
	[TEXTURE_NOISE] = {{0, 0, 0}, {1, 1, 1}},
	[TEXTURE_TURBULENCE] = {{0, 0, 0}, {1, 1, 1}},
	[TEXTURE_MARBLE] = {{0.07, 0.08, 0.1}, {0.96, 0.95, 0.92}},
	[TEXTURE_WOOD] = {{0.17, 0.06, 0.018}, {0.66, 0.36, 0.14}},
	[TEXTURE_FLAME] = {{0.9, 0.06, 0.002}, {3, 1.5, 0.3}},
};

static void
place(struct texture *texture, const struct thing *record)
{
	const struct affine turn = affine_compose(
		vec3(0, 0, 0), quat_from_euler(thing_numbers(record, KEY_ROT), "xyz"),
		vec3(1, 1, 1));
	const struct vec3 size = thing_vector(record, KEY_SIZE);

	vec3_store_floats(texture->from_shape[0], vec3_scale(turn.x, 1 / size.x));
	vec3_store_floats(texture->from_shape[1], vec3_scale(turn.y, 1 / size.y));
	vec3_store_floats(texture->from_shape[2], vec3_scale(turn.z, 1 / size.z));
	vec3_store_floats(texture->origin, thing_vector(record, KEY_POS));
	texture->size = (float)cbrt(size.x * size.y * size.z);
	texture->mapping = (enum texture_mapping)thing_int(record, KEY_MAPPING);
	for (int axis = 0; axis < 2; axis++) {
		texture->repeat[axis] = (float)thing_numbers(record, KEY_REPEAT)[axis];
		texture->offset[axis] = (float)thing_numbers(record, KEY_OFFSET)[axis];
	}
}

static void
read_pattern(struct texture *texture, const struct thing *record)
{
	const struct vec3 *usual = usual_colors[texture->type];

	vec3_store_floats(texture->low, thing_vector_or(record, KEY_LOW, usual[0]));
	vec3_store_floats(texture->high, thing_vector_or(record, KEY_HIGH, usual[1]));
	texture->turbulence = (float)thing_real(record, KEY_TURBULENCE);
	texture->octaves = thing_int(record, KEY_OCTAVES);
	texture->seed = (uint32_t)thing_int(record, KEY_SEED);
}

static void
read_picture(struct texture *texture, const struct thing *record, struct error *err)
{
	const struct value *data = thing_find(record, KEY_DATA);
	const uint64_t stamp = data ? data->stamp : record->born;
	const enum texture_wrap wrap = (enum texture_wrap)thing_int(record, KEY_WRAP);
	struct image image = {0};

	texture->smooth = thing_int(record, KEY_SMOOTH) || texture->content == CONTENT_SLOPES;
	if (texture->data_stamp == stamp &&
	    (!texture->picture.texels || texture->picture.wrap == wrap))
		return;
	texture->data_stamp = stamp;
	mipmap_free(&texture->picture);
	if (texture_decode(record, &image, err))
		mipmap_build(&texture->picture, &image, texture->content, wrap, err);
	image_free(&image);
}

static struct texture *
find_or_add(textures *all, uint64_t id, enum mipmap_content content, struct error *err)
{
	for (size_t i = 0; i < all->count; i++)
		if (all->items[i]->id == id && all->items[i]->content == content)
			return all->items[i];
	if (!list_reserve(all, all->count + 1, err))
		return NULL;
	struct texture *texture = memory_new(1, sizeof *texture, err);
	if (texture) {
		*texture = (struct texture){.id = id, .content = content};
		all->items[all->count++] = texture;
	}
	return texture;
}

const struct texture *
textures_require(textures *all, const struct thing *record, enum mipmap_content content,
                 struct error *err)
{
	struct texture *texture = find_or_add(all, record->id, content, err);

	if (!texture)
		return NULL;
	texture->in_use = true;
	if (texture->stamp == record->stamp)
		return texture;
	texture->stamp = record->stamp;
	texture->type = (enum texture_type)thing_int(record, KEY_TYPE);
	place(texture, record);
	if (texture->type == TEXTURE_IMAGE)
		read_picture(texture, record, err);
	else
		read_pattern(texture, record);
	return error_failed(err) ? NULL : texture;
}

void
textures_sweep(textures *all)
{
	size_t kept = 0;

	for (size_t i = 0; i < all->count; i++) {
		struct texture *texture = all->items[i];

		if (texture->in_use) {
			texture->in_use = false;
			all->items[kept++] = texture;
		} else {
			mipmap_free(&texture->picture);
			free(texture);
		}
	}
	all->count = kept;
}

void
textures_free(textures *all)
{
	while (all->count > 0)
		textures_sweep(all);
	list_free(all);
}
