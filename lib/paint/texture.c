#include "paint/texture.h"

#include "image/convert.h"
#include "scene/texture.h"

enum { MOST_TAPS = 8 };

static bool
add_level(struct texture *texture, int width, int height, struct error *err)
{
	struct texture_level *level = &texture->levels[texture->level_count];

	*level = (struct texture_level){
		width, height,
		memory_new((size_t)width * (size_t)height, sizeof *level->texels, err)};
	texture->level_count += level->texels != NULL;
	return level->texels != NULL;
}

static void
load_picture(struct texture_level *level, const struct image *linear)
{
	for (int y = 0; y < level->height; y++) {
		const float *row = image_row(linear, level->height - 1 - y);
		uint16_t(*texels)[3] = level->texels + (size_t)y * (size_t)level->width;

		for (int i = 0; i < 3 * level->width; i++)
			texels[i / 3][i % 3] =
				(uint16_t)lrintf(fminf(fmaxf(row[i], 0), 1) * UINT16_MAX);
	}
}

/* Along an odd side, a texel's share of the larger level is two or three wide. */
static void
shrink(struct texture_level *small, const struct texture_level *large)
{
	for (int y = 0; y < small->height; y++)
		for (int x = 0; x < small->width; x++) {
			const int left = x * large->width / small->width,
				  right = (x + 1) * large->width / small->width;
			const int low = y * large->height / small->height,
				  high = (y + 1) * large->height / small->height;
			const int count = (right - left) * (high - low);

			for (int channel = 0; channel < 3; channel++) {
				int sum = count / 2;

				for (int i = 0; i < count; i++)
					sum += large->texels[(low + i / (right - left)) *
					                             large->width +
					                     left + i % (right - left)][channel];
				small->texels[y * small->width + x][channel] =
					(uint16_t)(sum / (count > 0 ? count : 1));
			}
		}
}

static void
forget_levels(struct texture *texture)
{
	while (texture->level_count > 0)
		free(texture->levels[--texture->level_count].texels);
}

static void
build(struct texture *texture, const struct thing *record, struct error *err)
{
	struct converter converter = {.threads = 1};
	struct image image = {0};

	forget_levels(texture);
	const struct image *linear =
		texture_decode(record, &image, err)
			? image_convert(&converter, &image, (struct pixel_format){3, SAMPLE_FLOAT},
	                                err)
			: NULL;
	if (linear && add_level(texture, linear->width, linear->height, err))
		load_picture(texture->levels, linear);
	converter_free(&converter);
	image_free(&image);
	for (struct texture_level *last = texture->levels;
	     texture->level_count > 0 && (last->width > 1 || last->height > 1); last++) {
		if (!add_level(texture, last->width > 1 ? last->width / 2 : 1,
		               last->height > 1 ? last->height / 2 : 1, err))
			return;
		shrink(last + 1, last);
	}
}

const struct texture *
textures_require(textures *all, const struct thing *record, struct error *err)
{
	const struct value *data = thing_find(record, KEY_DATA);
	const uint64_t stamp = data ? data->stamp : record->born;
	struct texture *texture = NULL;

	for (size_t i = 0; i < all->count && !texture; i++)
		if (all->items[i]->id == record->id)
			texture = all->items[i];
	if (!texture) {
		if (!list_reserve(all, all->count + 1, err) ||
		    !(texture = memory_new(1, sizeof *texture, err)))
			return NULL;
		all->items[all->count++] = texture;
	}
	if (texture->stamp != stamp)
		build(texture, record, err);
	texture->id = record->id;
	texture->stamp = stamp;
	texture->in_use = true;
	texture->wrap = (enum texture_wrap)thing_int(record, KEY_WRAP);
	texture->smooth = thing_int(record, KEY_SMOOTH);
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
			forget_levels(texture);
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

/* Folds a coordinate into 0 to 1. NaN becomes 0. */
static float
fold(float x, enum texture_wrap wrap)
{
	if (wrap == WRAP_MIRROR)
		x = 1 - fabsf(x - 2 * floorf(x / 2) - 1);
	else if (wrap == WRAP_REPEAT)
		x -= floorf(x);
	return x > 0 ? (x < 1 ? x : 1) : 0;
}

/* The two texels on either side of a folded coordinate. Returns the share of the second. */
static float
straddle(const struct texture *texture, float x, int size, bool blends, int texels[2])
{
	const float place = x * (float)size + 0.5f;
	const int after = (int)place;
	const bool repeats = texture->wrap == WRAP_REPEAT;

	texels[0] = after > 0 ? after - 1 : repeats ? size - 1 : 0;
	texels[1] = after < size ? after : repeats ? 0 : size - 1;
	return blends ? place - (float)after : (float)(place - (float)after >= 0.5f);
}

static void
add_tap(float color[3], const struct texture *texture, int index, const float at[2], float weight)
{
	const struct texture_level *level = &texture->levels[index];
	const bool blends = texture->smooth || index > 0;
	int columns[2], rows[2];
	const float right = straddle(texture, at[0], level->width, blends, columns);
	const float upper = straddle(texture, at[1], level->height, blends, rows);

	for (int i = 0; i < 4; i++) {
		const uint16_t *texel = level->texels[rows[i / 2] * level->width + columns[i % 2]];
		const float share =
			weight * (i % 2 ? right : 1 - right) * (i / 2 ? upper : 1 - upper);

		for (int channel = 0; channel < 3; channel++)
			color[channel] += share * (float)texel[channel];
	}
}

/* Mip-maps (Williams 1983), with a row of taps along a footprint that is drawn out. */
void
texture_sample(const struct texture *texture, const struct footprint *footprint, float color[3])
{
	float lengths[2];

	color[0] = color[1] = color[2] = texture->level_count > 0 ? 0 : 0.5f;
	if (texture->level_count == 0)
		return;
	for (int i = 0; i < 2; i++) {
		const float x = footprint->steps[i][0] * (float)texture->levels[0].width;
		const float y = footprint->steps[i][1] * (float)texture->levels[0].height,
			    length = sqrtf(x * x + y * y);

		lengths[i] = length > 1 ? (length < 1e9f ? length : 1e9f) : 1;
	}
	const int major = lengths[1] > lengths[0];
	const float taps = fminf(ceilf(lengths[major] / lengths[!major] - 0.2f), MOST_TAPS);
	const float depth =
		fminf(log2f(fmaxf(lengths[major] / taps, 1)), (float)texture->level_count - 1);
	const int level = (int)depth;
	const float weight = 1 / (taps * UINT16_MAX), deeper = depth - (float)level;

	for (int i = 0; i < (int)taps; i++) {
		const float offset = ((float)i + 0.5f) / taps - 0.5f;
		const float at[] = {
			fold(footprint->at[0] + offset * footprint->steps[major][0], texture->wrap),
			fold(footprint->at[1] + offset * footprint->steps[major][1],
		             texture->wrap)};

		add_tap(color, texture, level, at, weight * (1 - deeper));
		if (deeper > 0)
			add_tap(color, texture, level + 1, at, weight * deeper);
	}
}
