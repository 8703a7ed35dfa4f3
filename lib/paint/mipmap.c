#include "paint/mipmap.h"

#include <math.h>
#include <string.h>

#include "color/srgb.h"
#include "math/least.h"

struct texel {
	float channels[4];
};

struct level {
	uint16_t (*texels)[4]; /* at its bottom left, inside the border */
	int width, height;
	ptrdiff_t stride;
};

static struct level
level_of(const struct mipmap *mipmap, int index)
{
	const int width = mipmap->width >> index ? mipmap->width >> index : 1;
	const int height = mipmap->height >> index ? mipmap->height >> index : 1;

	return (struct level){mipmap->texels + mipmap->starts[index] + width + 3, width, height,
	                      width + 2};
}

static inline void
encode(uint16_t codes[4], struct texel texel, bool is_radiant)
{
	for (int i = 0; i < 4 && !is_radiant; i++)
		codes[i] = (uint16_t)(clampf(texel.channels[i], 0, 1) * UINT16_MAX + 0.5f);
	for (int i = 0; i < 4 && is_radiant; i++) {
		const float raised = clampf(texel.channels[i], 0, 65000) + MIPMAP_DIMMEST;
		uint32_t bits;

		memcpy(&bits, &raised, sizeof bits);
		codes[i] = (uint16_t)((bits - MIPMAP_DIMMEST_BITS +
		                       (1 << (MIPMAP_RADIANCE_SHIFT - 1))) >>
		                      MIPMAP_RADIANCE_SHIFT);
	}
}

static inline float
decode(uint16_t code, bool is_radiant)
{
	const uint32_t bits = ((uint32_t)code << MIPMAP_RADIANCE_SHIFT) + MIPMAP_DIMMEST_BITS;
	float raised;

	memcpy(&raised, &bits, sizeof raised);
	return is_radiant ? raised - MIPMAP_DIMMEST : (float)code * (1.0f / UINT16_MAX);
}

static bool
is_opaque(const struct image *image)
{
	const size_t count = image_is_transparent(image) ? image_sample_count(image) : 0;

	for (size_t i = (size_t)image->channels - 1; i < count; i += (size_t)image->channels)
		if (image_sample(image, i) < 1)
			return false;
	return true;
}

struct source {
	const struct image *image;
	enum mipmap_content content;
	bool has_alpha;      /* that counts */
	const float *values; /* of each code, if it has integers */
};

static inline float
read_sample(const struct source *source, size_t index)
{
	return source->values ? source->values[image_code(source->image, index)]
	                      : ((const float *)source->image->samples)[index];
}

static inline struct texel
read_pixel(const struct source *source, size_t pixel)
{
	const size_t channels = (size_t)source->image->channels, first = pixel * channels,
		     step = channels >= 3;
	const float red = read_sample(source, first), green = read_sample(source, first + step),
		    blue = read_sample(source, first + 2 * step);
	const float alpha =
		source->has_alpha ? (float)image_sample(source->image, first + channels - 1) : 1;

	if (source->content != CONTENT_MASK && source->content != CONTENT_SLOPES)
		return (struct texel){{red * alpha, green * alpha, blue * alpha, alpha}};
	const float grey = source->has_alpha ? alpha : (red + green + blue) / 3;
	return (struct texel){{grey, grey, grey, 1}};
}

static bool
load(struct mipmap *mipmap, const struct image *image, enum mipmap_content content,
     struct error *err)
{
	const struct level level = level_of(mipmap, 0);
	const bool has_curve = content <= CONTENT_RADIANCE && image_is_srgb(image);
	float *values = image->type == SAMPLE_FLOAT
	                        ? NULL
	                        : memory_new(UINT16_MAX + 1, sizeof *values, err);
	const struct source source = {image, content,
	                              (content == CONTENT_COVERING || content == CONTENT_MASK) &&
	                                      !is_opaque(image),
	                              values};

	if (!values && image->type != SAMPLE_FLOAT)
		return false;
	for (unsigned code = 0; values && code <= image->maxval; code++)
		values[code] = (float)(has_curve ? srgb_decode(code / (double)image->maxval)
		                                 : code / (double)image->maxval);
	mipmap->has_alpha = source.has_alpha && content == CONTENT_COVERING;
	mipmap->is_radiant = content == CONTENT_RADIANCE && !values;
	for (int y = 0; y < level.height; y++) {
		const size_t row = (size_t)(level.height - 1 - y) * (size_t)level.width;

		for (int x = 0; x < level.width; x++)
			encode(level.texels[y * level.stride + x],
			       read_pixel(&source, row + (size_t)x), mipmap->is_radiant);
	}
	free(values);
	return true;
}

static void
fill_border(const struct level *level, enum texture_wrap wrap)
{
	const bool repeats = wrap == WRAP_REPEAT;
	const ptrdiff_t right = level->width - 1, top = (level->height - 1) * level->stride;
	const size_t size = sizeof *level->texels;
	uint16_t(*edge)[4] = level->texels - 1;

	for (int y = 0; y < level->height; y++) {
		uint16_t(*row)[4] = level->texels + y * level->stride;

		memcpy(row - 1, row + (repeats ? right : 0), size);
		memcpy(row + right + 1, row + (repeats ? 0 : right), size);
	}
	memcpy(edge - level->stride, edge + (repeats ? top : 0), (size_t)level->stride * size);
	memcpy(edge + top + level->stride, edge + (repeats ? 0 : top),
	       (size_t)level->stride * size);
}

/* Sobel's difference of the third channel along one step, smoothed along the other. */
static uint16_t
slope_at(uint16_t (*texel)[4], ptrdiff_t along, ptrdiff_t aside, bool is_one_sided)
{
	int rise = 0;

	for (ptrdiff_t i = -1; i <= 1; i++)
		rise += (i == 0 ? 2 : 1) *
		        (texel[i * aside + along][2] - texel[i * aside - along][2]);
	return (uint16_t)lrintf(
		clampf(32768 + (float)rise / (is_one_sided ? 8 : 16), 0, UINT16_MAX));
}

/* Slopes can be blended where heights cannot: those of blended heights jump at every texel. */
static void
take_slopes(const struct level *level, enum texture_wrap wrap)
{
	const bool ends = wrap == WRAP_CLAMP;

	fill_border(level, wrap);
	for (int y = 0; y < level->height; y++)
		for (int x = 0; x < level->width; x++) {
			uint16_t(*texel)[4] = level->texels + y * level->stride + x;

			(*texel)[0] = slope_at(texel, 1, level->stride,
			                       ends && (x == 0 || x == level->width - 1));
			(*texel)[1] = slope_at(texel, level->stride, 1,
			                       ends && (y == 0 || y == level->height - 1));
		}
}

/* The texels of a larger level that one of the next covers, along one side. */
struct cover {
	int count;
	float shares[3];
};

static inline struct cover
cover_of(int place, int large)
{
	const int small = large / 2;
	const float share = 1 / (float)large;

	if (large % 2 == 0)
		return (struct cover){2, {0.5f, 0.5f}};
	if (large == 1)
		return (struct cover){1, {1}};
	return (struct cover){
		3,
		{(float)(small - place) * share, (float)small * share, (float)(place + 1) * share}};
}

static inline struct texel
average(const struct level *large, int x, int y, bool is_radiant)
{
	const struct cover across = cover_of(x, large->width), up = cover_of(y, large->height);
	struct texel mean = {{0}};

	for (int row = 0; row < up.count; row++)
		for (int column = 0; column < across.count; column++) {
			const uint16_t *codes =
				large->texels[(2 * y + row) * large->stride + 2 * x + column];

			for (int i = 0; i < 4; i++)
				mean.channels[i] += up.shares[row] * across.shares[column] *
				                    decode(codes[i], is_radiant);
		}
	return mean;
}

static void
shrink(const struct mipmap *mipmap, int index)
{
	const struct level large = level_of(mipmap, index - 1), small = level_of(mipmap, index);

	for (int y = 0; y < small.height; y++)
		for (int x = 0; x < small.width; x++) {
			uint16_t *codes = small.texels[y * small.stride + x];

			if (mipmap->is_radiant)
				encode(codes, average(&large, x, y, true), true);
			else
				encode(codes, average(&large, x, y, false), false);
		}
}

static bool
lay_out(struct mipmap *mipmap, struct error *err)
{
	int32_t count = 0;

	for (int width = mipmap->width, height = mipmap->height; width > 0 || height > 0;
	     width /= 2, height /= 2) {
		mipmap->starts[mipmap->level_count++] = count;
		count += ((width > 0 ? width : 1) + 2) * ((height > 0 ? height : 1) + 2);
	}
	mipmap->texels = memory_new((size_t)count, sizeof *mipmap->texels, err);
	return mipmap->texels != NULL;
}

bool
mipmap_build(struct mipmap *mipmap, const struct image *image, enum mipmap_content content,
             enum texture_wrap wrap, struct error *err)
{
	*mipmap = (struct mipmap){.width = image->width, .height = image->height, .wrap = wrap};
	if (!lay_out(mipmap, err) || !load(mipmap, image, content, err)) {
		mipmap_free(mipmap);
		return false;
	}
	for (int i = 0; i < mipmap->level_count; i++) {
		const struct level level = level_of(mipmap, i);

		if (i > 0)
			shrink(mipmap, i);
		else if (content == CONTENT_SLOPES)
			take_slopes(&level, wrap);
		fill_border(&level, wrap);
	}
	return true;
}

void
mipmap_free(struct mipmap *mipmap)
{
	free(mipmap->texels);
	*mipmap = (struct mipmap){0};
}
