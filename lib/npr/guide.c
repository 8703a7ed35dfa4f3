#include "npr/guide.h"

#include "image/decode.h"

bool
guide_load(struct plane *guide, const char *path, struct error *err)
{
	struct image mask = {0};
	double light = 0, cover = 0;

	if (image_load(&mask, path, err) && planes_resize(guide, 1, mask.width, mask.height, err)) {
		const size_t count = image_pixel_count(&mask), channels = (size_t)mask.channels;
		const size_t tone = image_has_color(&mask), alpha = channels - 1;

		for (size_t i = 0; i < count; i++) {
			light += image_sample(&mask, i * channels + tone);
			cover += image_has_alpha(&mask) ? image_sample(&mask, i * channels + alpha)
			                                : 1;
		}
		const bool is_cut_out = cover < (double)count / 2,
			   is_dark = !is_cut_out && light > (double)count / 2;

		for (size_t i = 0; i < count; i++) {
			const float value =
				clampf((float)image_sample(
					       &mask, i * channels + (is_cut_out ? alpha : tone)),
			               0, 1);

			plane_row(guide, (int)(i / (size_t)mask.width))[i % (size_t)mask.width] =
				is_dark ? 1 - value : value;
		}
	}
	image_free(&mask);
	return !error_failed(err);
}
