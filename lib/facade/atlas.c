#include "facade/atlas.h"

#include "math/order.h"

/* Of the density, each time that the tiles do not fit. */
#define SHRINK 0.95

enum { MOST_TRIES = 400 };

/* The most pixels that any photograph has in a unit of length at its middle; 0 if none faces it. */
static double
finest_density(const struct site *site, const struct facet *facet)
{
	const struct vec3 middle =
		vec3_step(vec3_step(facet->corner, facet->across, facet->width / 2), facet->up,
	                  -facet->height / 2);
	double finest = 0;

	for (size_t i = 0; i < site->photos.count; i++) {
		const struct projector *projector = &site->photos.items[i].projector;
		const struct vec3 way = vec3_sub(projector->camera.position, middle);
		const double distance = vec3_length(way) + 1e-30,
			     facing = vec3_dot(way, facet->normal) / distance;

		/* A slant blurs only one way, so it counts for little until it is steep. */
		if (facing > 0)
			finest = fmax(finest,
			              fmin(2 * sqrt(facing), 1.2) / (projector->pixel * distance));
	}
	return finest;
}

struct entry {
	size_t facet;
	double density, tallness;
};

static int
compare_entries(const void *first, const void *second)
{
	const struct entry *a = first, *b = second;

	return order_then(ORDER(b->tallness, a->tallness), ORDER(a->facet, b->facet));
}

/* On shelves, tallest first. Returns the height that they take, or one over the side. */
static int
pack(struct tile *tiles, const struct site *site, const struct entry *entries, double scale,
     int side)
{
	int left = 0, top = 0, bottom = 0;

	for (const struct entry *entry = entries; entry < entries + site->facets.count; entry++) {
		const struct facet *facet = &site->facets.items[entry->facet];
		const double density = entry->density * scale,
			     width = floor(facet->width * density) + 1 + 2 * ATLAS_GUTTER,
			     height = floor(facet->height * density) + 1 + 2 * ATLAS_GUTTER;

		if (left + width > side) {
			left = 0;
			top = bottom;
		}
		if (width > side || top + height > side)
			return side + 1;
		tiles[entry->facet] = (struct tile){left, top, (int)width, (int)height, density};
		left += (int)width;
		bottom = greater_int(top + (int)height, bottom);
	}
	return bottom;
}

static bool
lay_out(struct atlas *atlas, const struct site *site, int side, struct error *err)
{
	const size_t count = site->facets.count;
	struct entry *entries = memory_new(count, sizeof *entries, err);
	int height = side + 1, width = 1;

	if (entries && (atlas->tiles = memory_new(count, sizeof *atlas->tiles, err))) {
		for (size_t i = 0; i < count; i++) {
			const struct facet *facet = &site->facets.items[i];
			const double longest = fmax(facet->width, facet->height),
				     density = clamp(finest_density(site, facet), 1 / longest,
			                             2 * side / longest);

			entries[i] = (struct entry){i, density, density * facet->height};
		}
		qsort(entries, count, sizeof *entries, compare_entries);
		for (int try = 0; try < MOST_TRIES && height > side; try++)
			height = pack(atlas->tiles, site, entries, pow(SHRINK, try), side);
	}
	free(entries);
	if (error_failed(err) || height > side)
		return error_set(
			err, "%zu flat facets do not fit in a texture of side %d; raise --texture",
			count, side);
	for (const struct tile *tile = atlas->tiles; tile < atlas->tiles + count; tile++)
		width = greater_int(tile->left + tile->width, width);
	return planes_resize(atlas->planes, 4, width, height, err);
}

bool
facade_atlas_bake(struct atlas *atlas, const struct site *site, int side, struct error *err)
{
	if (!lay_out(atlas, site, side, err))
		return false;
	for (int c = 0; c < 4; c++)
		plane_fill(&atlas->planes[c], 0);
	return SIMD_PICK(atlas_paint)(atlas, site, err) && facade_atlas_fill(atlas, site, err);
}

void
facade_atlas_free(struct atlas *atlas)
{
	free(atlas->tiles);
	planes_free(atlas->planes, 4);
}
