#include "facade/photo.h"

#include "geom/camera.h"
#include "image/convert.h"
#include "plane/channels.h"
#include "plane/filter.h"
#include "scene/texture.h"

static bool
decode(struct plane colors[3], const struct thing *texture, int threads, struct error *err)
{
	struct image image = {0};
	struct converter converter = {.threads = threads};
	struct error quiet = {0};

	if (!texture_decode(texture, &image, &quiet)) {
		error_at(err, texture->where,
		         "texture %.60s is a camera's photograph, but holds no picture that "
		         "can be read",
		         texture->name);
	} else {
		const struct pixel_format format = {3, image.type == SAMPLE_U8 ? SAMPLE_U8
		                                                               : SAMPLE_U16};
		const struct image *plain = image_convert(&converter, &image, format, err);

		if (plain)
			planes_from_image(colors, 3, plain, threads, err);
	}
	converter_free(&converter);
	image_free(&image);
	return !error_failed(err);
}

static bool
halve(struct plane to[3], const struct plane from[3], int threads, struct error *err)
{
	for (int c = 0; c < 3; c++)
		if (!plane_halve(&to[c], &from[c], threads, err))
			return false;
	return true;
}

/* An odd side is rounded up, which adds half a pixel on the right or below. */
static struct projector
halve_projector(const struct projector *whole)
{
	const int width = (whole->width + 1) / 2, height = (whole->height + 1) / 2;
	struct camera camera = whole->camera;

	camera.fov = fov_from_tangent(height * whole->pixel);
	camera.shift[0] += whole->width % 2 * whole->pixel / 2;
	camera.shift[1] -= whole->height % 2 * whole->pixel / 2;
	return projector_make(&camera, width, height);
}

bool
facade_photo_load(struct photo *photo, const struct thing *texture, const struct eye *eye,
                  int detail, int threads, struct error *err)
{
	struct plane *finest = photo->colors[0];

	if (!decode(finest, texture, threads, err))
		return false;
	photo->projector = eye_projector(eye, finest->width, finest->height);
	while (finest->width > detail || finest->height > detail) {
		if (!halve(photo->colors[1], finest, threads, err))
			return false;
		for (int c = 0; c < 3; c++)
			plane_swap(&finest[c], &photo->colors[1][c]);
		planes_free(photo->colors[1], 3);
		photo->projector = halve_projector(&photo->projector);
	}
	for (int level = 1; level < PHOTO_LEVELS; level++)
		if (!halve(photo->colors[level], photo->colors[level - 1], threads, err))
			return false;
	return true;
}

/* Nearness changes evenly across a plane, so an outline is a step far steeper than those beside it.
 */
static bool
jumps(const float *at, ptrdiff_t step, float pixel)
{
	const float beside = greater(fabsf(at[0] - at[-step]), fabsf(at[2 * step] - at[step]));

	return fabsf(at[step] - at[0]) > 2 * beside + 3 * pixel * greater(at[0], at[step]);
}

/* One of the two passes of a chamfer distance. */
static void
spread(const struct plane *margins, int way)
{
	const ptrdiff_t back = -way * margins->stride;

	for (int y = way > 0 ? 0 : margins->height - 1; y >= 0 && y < margins->height; y += way)
		for (int x = way > 0 ? 0 : margins->width - 1; x >= 0 && x < margins->width;
		     x += way) {
			float *at = plane_row(margins, y) + x;

			*at = lesser(lesser(*at, lesser(at[-way], at[back]) + 1),
			             lesser(at[back - 1], at[back + 1]) + 1.4f);
		}
}

bool
facade_photo_measure_margins(struct photo *photo, struct error *err)
{
	const struct plane *nearness = &photo->nearness;
	const float pixel = (float)photo->projector.pixel;

	if (!planes_resize(&photo->margins, 1, nearness->width, nearness->height, err))
		return false;
	plane_fill(&photo->margins, 1);
	for (int y = 0; y < nearness->height; y++)
		for (int x = 0; x < nearness->width; x++) {
			const float *at = plane_row(nearness, y) + x;
			const bool is_outline = jumps(at, 1, pixel) || jumps(at, -1, pixel) ||
			                        jumps(at, nearness->stride, pixel) ||
			                        jumps(at, -nearness->stride, pixel);

			plane_row(&photo->margins, y)[x] = is_outline ? 0.5f : 1e6f;
		}
	spread(&photo->margins, 1);
	spread(&photo->margins, -1);
	plane_pad(&photo->margins);
	return true;
}

void
facade_photo_free(struct photo *photo)
{
	for (int level = 0; level < PHOTO_LEVELS; level++)
		planes_free(photo->colors[level], 3);
	planes_free(&photo->nearness, 1);
	planes_free(&photo->margins, 1);
}
