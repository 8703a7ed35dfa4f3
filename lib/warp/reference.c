#include "warp/reference.h"

#include <string.h>

#include "plane/rgba.h"

/* A cut is so many times steeper than a slope that crosses all the picture's depths. */
#define CUT 9

/* See relief_colors. A photograph's noise would pass for a faint tinge. */
#define EXACT_TINGE 0.05f
#define PHOTO_TINGE 0.3f

/* The least difference of nearness between two layers, as a share. */
#define APART 1e-4f

bool
reference_take_geometry(struct reference *reference, struct error *err)
{
	const struct image *picture = &reference->picture;
	const size_t layer = picture->geometry.count / (size_t)reference->layers;

	if (!planes_resize(&reference->nearness, 1, picture->width, picture->height, err))
		return false;
	for (int y = 0; y < picture->height; y++)
		for (int x = 0; x < picture->width; x++) {
			const size_t index = (size_t)y * (size_t)picture->width + (size_t)x;
			const float depth = picture->geometry.items[index].depth,
				    before = index < layer
			                             ? 0
			                             : picture->geometry.items[index - layer].depth;

			plane_row(&reference->nearness, y)[x] =
				depth > 1e-20f && depth > before * (1 + APART) ? 1 / depth
									       : NEARNESS_NONE;
		}
	reference->is_exact = true;
	return true;
}

/* Counts the rows of the borders too, which repeat the nearest. */
static void
color_row(const void *context, int index)
{
	const struct reference *reference = context;
	const struct image *picture = &reference->picture;
	const int height = reference->projector.height, each = reference_layer_rows(reference),
		  y = index / each * height +
	              clamp_int(index % each - REFERENCE_BORDER, 0, height - 1);
	quartet *row = reference_row(reference, index - REFERENCE_BORDER);

	SIMD_PICK(rgba_load)(row, picture, 0, y, picture->width);
	for (int i = 1; i <= REFERENCE_BORDER; i++) {
		row[-i] = row[0];
		row[picture->width - 1 + i] = row[picture->width - 1];
	}
}

/* Where a hidden layer has nothing, its surface most likely goes on in the layer before. */
static void
continue_row(const void *context, int y)
{
	const struct reference *reference = context;
	const int height = reference->projector.height, each = reference_layer_rows(reference);

	for (int layer = 1; layer < reference->layers; layer++)
		for (int x = 0; x < reference->projector.width; x++)
			if (plane_row(&reference->nearness, layer * height + y)[x] == NEARNESS_NONE)
				reference_row(reference, layer * each + y)[x] =
					reference_row(reference, (layer - 1) * each + y)[x];
}

static void
bound_row(const void *context, int y)
{
	const struct reference *reference = context;
	struct relief_range range = {.far = INFINITY, .near = NEARNESS_NONE};

	for (int row = y; row < reference->nearness.height; row += reference->projector.height)
		for (const float *at = plane_row(&reference->nearness, row),
		                 *end = at + reference->nearness.width;
		     at < end; at++) {
			range.far = *at > NEARNESS_NONE ? lesser(*at, range.far) : range.far;
			range.near = greater(*at, range.near);
		}
	reference->rows.items[y] = range;
}

/* It borrows the plane's memory. */
static struct plane
layer_of(const struct plane *plane, int layer, int height)
{
	return (struct plane){plane->width, height, plane->stride, plane_row(plane, layer * height),
	                      NULL,         0};
}

static void
push_back(const struct reference *reference, int x, int y, float nearness, quartet color)
{
	const int height = reference->projector.height, each = reference_layer_rows(reference);

	for (int layer = 1; layer < reference->layers; layer++) {
		float *own = plane_row(&reference->nearness, layer * height + y) + x;
		quartet *own_color = reference_row(reference, layer * each + y) + x;
		const float next = *own;
		const quartet next_color = *own_color;

		*own = nearness;
		*own_color = color;
		nearness = next;
		color = next_color;
	}
}

/*
 * What a near thing has taken from the surface behind would leave a crack in that, so it goes to
 * the next layer, in the colour of the likest neighbour. The roughness holds the front as it was.
 */
static void
restore_row(const void *context, int y)
{
	const struct reference *reference = context;
	const struct projector *size = &reference->projector;

	for (int x = 0; x < size->width; x++) {
		const float old = plane_row(&reference->roughness, y)[x];
		quartet color = reference_row(reference, y)[x];
		float least = INFINITY;

		if (old == plane_row(&reference->nearness, y)[x])
			continue;
		for (int i = 0; i < 9; i++) {
			const int column = clamp_int(x + i % 3 - 1, 0, size->width - 1),
				  row = clamp_int(y + i / 3 - 1, 0, size->height - 1);
			const float apart =
				fabsf(plane_row(&reference->nearness, row)[column] - old);

			if (apart < least) {
				least = apart;
				color = reference_row(reference, row)[column];
			}
		}
		push_back(reference, x, y, old, color);
	}
}

/* Only the front layer is smoothed at its edges, so only there do colours spill over them. */
static void
cut_layers(struct reference *reference, double cut, int threads)
{
	const int height = reference->projector.height;
	const struct plane front = layer_of(&reference->nearness, 0, height);

	reference->range = relief_measure(&front);
	reference->step =
		(float)(cut * CUT * (reference->range.near - fminf(reference->range.far, 0)) /
	                sqrt((double)front.width * height)) +
		1e-30f;
	if (!reference->is_exact)
		relief_sharpen(&front, reference->step, threads);
	if (reference->layers > 1)
		plane_copy(&reference->roughness, &reference->nearness);
	relief_widen(&front,
	             &(struct relief_colors){reference_row(reference, 0), reference->stride,
	                                     reference->is_exact ? EXACT_TINGE : PHOTO_TINGE},
	             reference->step, threads);
	if (reference->layers > 1)
		each_row(threads, height, restore_row, reference);
	for (int i = 0; i < reference->layers; i++) {
		const struct plane nearness = layer_of(&reference->nearness, i, height),
				   roughness = layer_of(&reference->roughness, i, height);

		relief_roughness(&roughness, &nearness, reference->step, i > 0, threads);
	}
}

bool
reference_prepare(struct reference *reference, double cut, int threads, struct error *err)
{
	const int width = reference->projector.width, height = reference->projector.height,
		  rows = reference->layers * reference_layer_rows(reference);

	reference->stride = width + 2 * REFERENCE_BORDER;
	if (!list_reserve(&reference->colors, (size_t)rows * (size_t)reference->stride, err) ||
	    !list_reserve(&reference->rows, (size_t)height, err) ||
	    !planes_resize(&reference->roughness, 1, width, reference->picture.height, err))
		return false;
	each_row(threads, rows, color_row, reference);
	cut_layers(reference, cut, threads);
	each_row(threads, height, continue_row, reference);
	each_row(threads, height, bound_row, reference);
	return true;
}

void
reference_free(struct reference *reference)
{
	image_free(&reference->picture);
	planes_free(&reference->nearness, 1);
	planes_free(&reference->roughness, 1);
	list_free(&reference->colors);
	list_free(&reference->rows);
}
