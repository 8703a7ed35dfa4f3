/* Filling what no photograph shows, by pulling colours down to one texel and pushing them back. */
#include "facade/atlas.h"
#include "math/quartet.h"

/* A tile that has less than this share seen is given its shape's colour. */
#define FEW 0.002f

/* Colours are times their weight, which comes last. */
struct patch {
	quartet *texels;
	int width, height;
};

static quartet
texel_at(struct patch patch, int x, int y)
{
	return patch.texels[(size_t)clamp_int(y, 0, patch.height - 1) * (size_t)patch.width +
	                    (size_t)clamp_int(x, 0, patch.width - 1)];
}

/* Leaves every weight at 1. The coarser patches go in the memory after it. */
static void
fill_patch(struct patch fine)
{
	if (fine.width == 1 && fine.height == 1) {
		const quartet least = *fine.texels + (quartet){0.5f, 0.5f, 0.5f, 1} * 1e-20f;

		*fine.texels = least / least[3];
		return;
	}
	const struct patch coarse = {fine.texels + (size_t)fine.width * (size_t)fine.height,
	                             (fine.width + 1) / 2, (fine.height + 1) / 2};
	quartet *to = coarse.texels;

	for (int y = 0; y < fine.height; y += 2)
		for (int x = 0; x < fine.width; x += 2) {
			const quartet sum = texel_at(fine, x, y) + texel_at(fine, x + 1, y) +
			                    texel_at(fine, x, y + 1) + texel_at(fine, x + 1, y + 1);

			*to++ = sum / greater(sum[3], 3.0f);
		}
	fill_patch(coarse);
	to = fine.texels;
	for (int y = 0; y < fine.height; y++)
		for (int x = 0; x < fine.width; x++, to++) {
			const int beside = x / 2 + x % 2 * 2 - 1, beyond = y / 2 + y % 2 * 2 - 1;

			if ((*to)[3] < 1)
				*to += (1 - (*to)[3]) / 16 *
				       (9 * texel_at(coarse, x / 2, y / 2) +
				        texel_at(coarse, beside, beyond) +
				        3 * (texel_at(coarse, beside, y / 2) +
				             texel_at(coarse, x / 2, beyond)));
		}
}

/* Copies a tile out, and returns the mean of its texels. */
static quartet
take_tile(quartet *texels, const struct atlas *atlas, const struct tile *tile)
{
	const struct plane *planes = atlas->planes;
	quartet total = {0};

	for (int y = tile->top; y < tile->top + tile->height; y++) {
		quartet row = {0};

		for (int x = tile->left; x < tile->left + tile->width; x++) {
			const ptrdiff_t at = y * planes->stride + x;

			row += *texels++ = (quartet){planes[0].pixels[at], planes[1].pixels[at],
			                             planes[2].pixels[at], 1} *
			                   planes[3].pixels[at];
		}
		total += row;
	}
	return total / (float)(tile->width * tile->height);
}

static void
fill_tile(const struct atlas *atlas, const struct tile *tile, quartet *texels, quartet otherwise)
{
	const bool is_unseen = take_tile(texels, atlas, tile)[3] < FEW;

	if (!is_unseen)
		fill_patch((struct patch){texels, tile->width, tile->height});
	for (int y = tile->top; y < tile->top + tile->height; y++)
		for (int x = tile->left; x < tile->left + tile->width; x++, texels++)
			for (int c = 0; c < 3; c++)
				plane_row(&atlas->planes[c], y)[x] =
					is_unseen ? otherwise[c] : (*texels)[c];
}

/* The mean of what was seen of the shape's facets, most of all of those that slope as this one
 * does. */
static quartet
guess_color(const struct site *site, const quartet *means, size_t number)
{
	enum { NEIGHBOURS = 64 };
	const struct facet *own = &site->facets.items[number];
	quartet total = (quartet){0.5f, 0.5f, 0.5f, 1} * 1e-9f;

	for (size_t i = number > NEIGHBOURS ? number - NEIGHBOURS : 0;
	     i < site->facets.count && i < number + NEIGHBOURS; i++) {
		const struct facet *other = &site->facets.items[i];
		const double unlike =
			fabs(vec3_dot(vec3_sub(other->normal, own->normal), site->up));

		total += means[i] *
		         (float)((other->part == own->part ? 1 : 1e-4) / (1 + 100 * unlike));
	}
	return total / total[3];
}

bool
facade_atlas_fill(const struct atlas *atlas, const struct site *site, struct error *err)
{
	const size_t count = site->facets.count;
	size_t largest = 0;

	for (const struct tile *tile = atlas->tiles; tile < atlas->tiles + count; tile++)
		largest = (size_t)fmax((double)largest, (double)tile->width * tile->height);

	/* No tile is under 5 across, so all its coarser patches take less room than it does. */
	quartet *texels = memory_new(2 * largest, sizeof *texels, err),
		*means = memory_new(count, sizeof *means, err);

	for (size_t i = 0; i < count && texels && means; i++)
		means[i] = take_tile(texels, atlas, &atlas->tiles[i]);
	for (size_t i = 0; i < count && texels && means; i++)
		fill_tile(atlas, &atlas->tiles[i], texels, guess_color(site, means, i));
	for (int c = 0; c < 3; c++)
		plane_pad(&atlas->planes[c]);
	free(texels);
	free(means);
	return !error_failed(err);
}
