#include "lightfield/view.h"

#include "base/memory.h"

enum { WIDEST_VECTOR = 16, LONGEST_REACH = 128 };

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
		.patch_columns = (layout->width + LF_PATCH - 1) / LF_PATCH,
		.patch_rows = (layout->height + LF_PATCH - 1) / LF_PATCH,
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

	/* Spreading the brackets takes a second set. */
	return pixel_count(&view) * sizeof *view.pixels + level_count(&view) * sizeof *view.levels +
	       (2 * (size_t)view.patch_columns * (size_t)view.patch_rows + 1) *
	               sizeof *view.brackets;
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
	view->brackets = (struct lf_bracket *)(view->levels + level_count(view));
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
		const struct lf_pixel *from = lf_pixel_row(view, lf_clamp(y, 0, view->height - 1));
		struct lf_pixel *row = lf_pixel_row(view, y);

		for (int x = 0; row != from && x < view->width; x++)
			row[x] = from[x];
		for (int i = 1; i <= LF_BORDER; i++) {
			row[-i] = from[0];
			row[view->width - 1 + i] = from[view->width - 1];
		}
	}
}

typedef float light __attribute__((vector_size(16)));

/* Squares stand for light, as they do in the viewer. */
static inline light
light_of(struct lf_pixel pixel)
{
	const light codes = {pixel.color[0], pixel.color[1], pixel.color[2], pixel.color[3]};

	return codes * codes;
}

static inline light
column_light(const struct lf_pixel *at, ptrdiff_t stride)
{
	return light_of(at[-stride]) + 3 * (light_of(at[0]) + light_of(at[stride])) +
	       light_of(at[2 * stride]);
}

/* Under the kernel 1 3 3 1. */
static void
halve_row(struct lf_pixel *to, const struct lf_pixel *from, int width, ptrdiff_t stride)
{
	light left = column_light(from - 1, stride) + 3 * column_light(from, stride);

	for (int x = 0; x < width; x++, from += 2) {
		const light near = column_light(from + 1, stride),
			    far = column_light(from + 2, stride);
		const light mean = (left + 3 * near + far) / 64;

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

static struct lf_bracket
join(struct lf_bracket a, struct lf_bracket b)
{
	return (struct lf_bracket){a.low < b.low ? a.low : b.low,
	                           a.high > b.high ? a.high : b.high};
}

static struct lf_bracket
bracket_patch(const struct lf_view *view, int left, int top)
{
	uint16_t lows[LF_PATCH], highs[LF_PATCH] = {0};
	struct lf_bracket bracket = {LF_LEVELS, 0};

	for (int x = 0; x < LF_PATCH; x++)
		lows[x] = LF_LEVELS;
	for (int y = top; y < lf_least(top + LF_PATCH, view->height); y++) {
		const uint16_t *row = lf_level_row(view, y) + left;

		for (int x = 0; x < LF_PATCH; x++) {
			lows[x] = row[x] < lows[x] ? row[x] : lows[x];
			highs[x] = row[x] > highs[x] ? row[x] : highs[x];
		}
	}
	for (int x = 0; x < lf_least(LF_PATCH, view->width - left); x++)
		bracket = join(bracket, (struct lf_bracket){lows[x], highs[x]});
	return bracket;
}

/* Spreads along the rows and transposes, so that twice does both ways. */
static void
spread(struct lf_bracket *to, const struct lf_bracket *from, int columns, int rows, int patches)
{
	for (int y = 0; y < rows; y++)
		for (int x = 0; x < columns; x++) {
			struct lf_bracket bracket = from[y * columns + x];

			for (int i = lf_most(x - patches, 0);
			     i <= lf_least(x + patches, columns - 1); i++)
				bracket = join(bracket, from[y * columns + i]);
			to[x * rows + y] = bracket;
		}
}

void
lf_view_bracket(struct lf_view *view, const struct lf_slab *slab)
{
	const int columns = view->patch_columns, rows = view->patch_rows, count = columns * rows;
	const int patches = (int)fmin(lf_slab_span(slab) / 2 + 1, LONGEST_REACH) / LF_PATCH + 1;
	struct lf_bracket *brackets = view->brackets, whole = {LF_LEVELS, 0};

	for (int i = 0; i < count; i++) {
		brackets[i] = bracket_patch(view, i % columns * LF_PATCH, i / columns * LF_PATCH);
		whole = join(whole, brackets[i]);
	}
	brackets[count] = whole;
	spread(brackets + count + 1, brackets, columns, rows, patches);
	spread(brackets, brackets + count + 1, rows, columns,
	       patches); /* NOLINT(*-suspicious-call-argument) */
	view->reach = patches * LF_PATCH;
	view->has_brackets = true;
}
