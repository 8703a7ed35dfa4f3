/* From a canvas to an image. */
#include "plane/rgba.h"
#include "plane/sample.h"
#include "warp/canvas.h"

/* An edge is smoothed once its two sides have slid by this many pixels. */
#define SLID 1.0f

static const quartet mark = {1, 0, 1, 1};

enum { RUN = 64 };

struct developing {
	const struct canvas *canvas;
	struct image *image;
	int top;
	enum warp_holes holes;
	bool smooths;
};

/* Where a pixel is beside one that it was not beside in the reference. */
static inline ints
is_new_edge(const struct canvas *canvas, int x, int y)
{
	const struct plane *plane = &canvas->nearness;
	const floats own = plane_load(plane, x, y),
		     around[] = {plane_load(plane, x - 1, y), plane_load(plane, x + 1, y),
	                         plane_load(plane, x, y - 1), plane_load(plane, x, y + 1)};
	floats jump = {0};
	float way[2];

	canvas_parallax(canvas, x, y, way);
#pragma GCC unroll 4
	for (int i = 0; i < 4; i++)
		jump = lanes_max(lanes_keep(around[i] != own, lanes_abs(around[i] - own)), jump);
	return (jump > canvas->step) & (jump * (fabsf(way[0]) + fabsf(way[1])) > SLID);
}

static quartet
smoothed(const struct canvas *canvas, int x, int y)
{
	const quartet *own = canvas_row(canvas, y) + x;
	const int width = canvas->nearness.width;

	return 0.4f * *own + 0.15f * (own[-(x > 0)] + own[x + 1 < width] + own[y > 0 ? -width : 0] +
	                              own[y + 1 < canvas->nearness.height ? width : 0]);
}

static quartet
averaged(const struct developing *job, int x, int y)
{
	const struct canvas *canvas = job->canvas;
	const int side = canvas->fineness;
	quartet sum = {0};

	for (int row = y * side; row < (y + 1) * side; row++)
		for (int column = x * side; column < (x + 1) * side; column++)
			sum += job->holes == HOLES_MARK && plane_row(&canvas->nearness,
			                                             row)[column] == NEARNESS_NONE
			               ? mark
			               : canvas_row(canvas, row)[column];
	return sum / (float)(side * side);
}

static inline void
take_run(quartet colors[RUN], const struct developing *job, int left, int count, int y)
{
	const struct canvas *canvas = job->canvas;

	if (canvas->fineness > 1 || job->holes == HOLES_MARK) {
		for (int i = 0; i < count; i++)
			colors[i] = averaged(job, left + i, y);
		return;
	}
	memcpy(colors, canvas_row(canvas, y) + left, (size_t)count * sizeof *colors);
	for (int i = 0; job->smooths && i < count; i += LANES)
		for (unsigned bits = lanes_bits(is_new_edge(canvas, left + i, y) &
		                                (lanes_index() < count - i));
		     bits; bits &= bits - 1)
			colors[i + __builtin_ctz(bits)] =
				smoothed(canvas, left + i + __builtin_ctz(bits), y);
}

/* The normal and the id are those of the weightiest reference that shows the front. */
static struct gbuffer_pixel
geometry_at(const struct canvas *canvas, int x, int y)
{
	const float front = plane_row(&canvas->nearness, y)[x];
	const struct volley *job = canvas->throws;
	struct gbuffer_pixel pixel = {0};

	if (front == NEARNESS_NONE)
		return pixel;
	while (plane_row(job->landed, y)[x] < front - canvas->step)
		job++;
	const struct reference *reference = job->reference;
	const int each = reference_layer_rows(reference), height = reference->projector.height,
		  row = (int)clampf(plane_row(&job->landed[LANDED_Y], y)[x] + REFERENCE_BORDER, 0,
	                            (float)(reference->layers * each - 1));

	if (reference->picture.geometry.count > 0)
		pixel = reference->picture.geometry
		                .items[(size_t)(row / each * height +
		                                clamp_int(row % each - REFERENCE_BORDER, 0,
		                                          height - 1)) *
		                               (size_t)reference->projector.width +
		                       (size_t)clampf(plane_row(&job->landed[LANDED_X], y)[x], 0,
		                                      (float)reference->projector.width - 1)];
	pixel.depth = front > 0 ? 1 / front : INFINITY;
	pixel.motion[0] = pixel.motion[1] = 0;
	return pixel;
}

static void
develop_row(const void *context, int y)
{
	const struct developing *job = context;
	struct image *image = job->image;
	const int side = job->canvas->fineness;

	for (int left = 0; left < image->width; left += RUN) {
		const int count = lesser_int(image->width - left, RUN);
		quartet colors[RUN];

		take_run(colors, job, left, count, y);
		SIMD(rgba_store)(image, left, job->top + y, colors, count);
	}
	for (int x = 0; image->geometry.count > 0 && x < image->width; x++)
		image->geometry.items[(size_t)(job->top + y) * (size_t)image->width + (size_t)x] =
			geometry_at(job->canvas, x * side + side / 2, y * side + side / 2);
}

void
SIMD(canvas_develop)(const struct canvas *canvas, struct image *image, int top,
                     enum warp_holes holes)
{
	plane_pad(&canvas->nearness);
	each_row(canvas->threads, canvas->nearness.height / canvas->fineness, develop_row,
	         &(struct developing){canvas, image, top, holes,
	                              holes == HOLES_FILL && image->geometry.count == 0});
}
