#include "lightfield/view.h"

#include "base/memory.h"
#include "base/simd.h"
#include "lightfield/strata.h"
#include "math/quartet.h"

static int
halved(int size, int times)
{
	return (size + (1 << times) - 1) >> times;
}

/* The halvings lie side by side under the picture. */
static struct lf_view
measure(const struct lf_layout *layout)
{
	struct lf_view view = {
		.width = layout->width,
		.height = layout->height,
		.stride = (layout->width / WIDEST_VECTOR + 3) * WIDEST_VECTOR,
	};

	view.origins[1] = (view.height + 2 * LF_BORDER) * view.stride;
	for (int i = 2; i < LF_SCALES; i++)
		view.origins[i] = view.origins[i - 1] + halved(view.width, i - 1) + 2 * LF_BORDER;
	return view;
}

static size_t
pixel_count(const struct lf_view *view)
{
	return (size_t)view->stride *
	       (size_t)(view->height + halved(view->height, 1) + 4 * LF_BORDER + 1);
}

static size_t
level_count(const struct lf_view *view)
{
	return (size_t)view->stride * (size_t)view->height;
}

size_t
lf_view_size(const struct lf_layout *layout)
{
	const struct lf_view view = measure(layout);

	return pixel_count(&view) * sizeof *view.pixels + level_count(&view) * sizeof *view.levels +
	       lf_strata_count(view.width, view.height) * sizeof **view.strata;
}

bool
lf_view_create(struct lf_view *view, const struct lf_layout *layout, struct error *err)
{
	if (view->memory)
		return true;
	*view = measure(layout);
	view->memory = memory_new(lf_view_size(layout), 1, err);
	if (!view->memory)
		return false;
	struct lf_pixel *first = view->memory;

	view->pixels = first + (ptrdiff_t)LF_BORDER * view->stride + WIDEST_VECTOR;
	view->levels = (uint16_t *)(first + pixel_count(view));
	view->strata[0] = (uint64_t *)(view->levels + level_count(view));
	return true;
}

void
lf_view_free(struct lf_view *view)
{
	free(view->memory);
	*view = (struct lf_view){0};
}

static struct lf_view
at_scale(const struct lf_view *view, int scale)
{
	return (struct lf_view){.width = halved(view->width, scale),
	                        .height = halved(view->height, scale),
	                        .stride = view->stride,
	                        .pixels = view->pixels + view->origins[scale]};
}

void
lf_view_pad(const struct lf_view *view)
{
	for (int y = -LF_BORDER; y < view->height + LF_BORDER; y++) {
		const struct lf_pixel *from = lf_pixel_row(view, clamp_int(y, 0, view->height - 1));
		struct lf_pixel *row = lf_pixel_row(view, y);

		for (int x = 0; row != from && x < view->width; x++)
			row[x] = from[x];
		for (int i = 1; i <= LF_BORDER; i++) {
			row[-i] = from[0];
			row[view->width - 1 + i] = from[view->width - 1];
		}
	}
}

/* Squares stand for light, as they do in the viewer. */
static inline quartet
light_of(struct lf_pixel pixel)
{
	const quartet codes = {pixel.color[0], pixel.color[1], pixel.color[2], pixel.color[3]};

	return codes * codes;
}

static inline quartet
column_light(const struct lf_pixel *at, ptrdiff_t stride)
{
	return light_of(at[-stride]) + 3 * (light_of(at[0]) + light_of(at[stride])) +
	       light_of(at[2 * stride]);
}

/* Under the kernel 1 3 3 1. */
static void
halve_row(struct lf_pixel *to, const struct lf_pixel *from, int width, ptrdiff_t stride)
{
	quartet left = column_light(from - 1, stride) + 3 * column_light(from, stride);

	for (int x = 0; x < width; x++, from += 2) {
		const quartet near = column_light(from + 1, stride),
			      far = column_light(from + 2, stride);
		const quartet mean = (left + 3 * near + far) / 64;

		for (int i = 0; i < 3; i++)
			to[x].color[i] = (uint8_t)(sqrtf(mean[i]) + 0.5f);
		to[x].color[3] = 255;
		left = near + 3 * far;
	}
}

void
lf_view_halve(struct lf_view *view)
{
	for (int scale = 1; scale < LF_SCALES; scale++) {
		const struct lf_view from = at_scale(view, scale - 1), to = at_scale(view, scale);

		for (int y = 0; y < to.height; y++)
			halve_row(lf_pixel_row(&to, y), lf_pixel_row(&from, 2 * y), to.width,
			          to.stride);
		lf_view_pad(&to);
	}
	view->has_halvings = true;
}
