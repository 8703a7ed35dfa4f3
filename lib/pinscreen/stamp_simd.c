#include "pinscreen/stamp.h"
#include "plane/channels.h"
#include "plane/sample.h"

struct stamping {
	const struct plane *channels;
	const struct image *frame;
};

static void
grey_row(const void *context, int y)
{
	const struct stamping *job = context;
	const struct plane *channels = job->channels,
			   *alpha = image_is_transparent(job->frame)
	                                    ? &channels[job->frame->channels - 1]
	                                    : NULL;
	const bool has_color = image_has_color(job->frame);

	for (int x = 0; x < channels->width; x += LANES) {
		floats grey = plane_load(channels, x, y);

		if (has_color)
			grey = LUMA_OF(grey, plane_load(&channels[1], x, y),
			               plane_load(&channels[2], x, y));
		plane_store(channels, x, y, alpha ? grey * plane_load(alpha, x, y) : grey);
	}
}

/* Floats press as a screen would show them. */
static bool
take_greys(struct stamp *stamp, const struct image *frame, int threads, struct error *err)
{
	stamp->converter.threads = threads;
	if (frame->type == SAMPLE_FLOAT)
		frame = image_convert(&stamp->converter, frame,
		                      (struct pixel_format){frame->channels, SAMPLE_U16}, err);
	if (!frame ||
	    !SIMD(planes_from_image)(stamp->channels, frame->channels, frame, threads, err))
		return false;
	each_row(threads, frame->height, grey_row, &(struct stamping){stamp->channels, frame});
	return true;
}

static bool
take_depths(struct stamp *stamp, const struct image *frame, const struct pin_params *params,
            double seconds, struct error *err)
{
	if (frame->geometry.count == 0)
		return error_set(err, "it has no depth; give the output of trace --format gbuffer");
	if (!planes_resize(stamp->channels, 1, frame->width, frame->height, err))
		return false;
	for (int y = 0; y < frame->height; y++)
		for (int x = 0; x < frame->width; x++) {
			const float depth =
				frame->geometry.items[(size_t)y * (size_t)frame->width + (size_t)x]
					.depth;

			plane_row(stamp->channels, y)[x] = depth > 0 ? depth : INFINITY;
		}
	relief_press(&stamp->relief, stamp->channels, params, seconds);
	plane_pad(stamp->channels);
	return true;
}

static bool
fit(struct stamp *stamp, const struct image *frame, const struct lattice *lattice,
    struct error *err)
{
	const double step = (double)frame->width / lattice->columns;

	stamp->width = frame->width;
	stamp->height = frame->height;
	stamp->resizer.period = lattice_period(lattice);
	for (int row = 0; row < stamp->resizer.period; row++)
		if (!resampling_prepare(&stamp->resizer.across[row], RESAMPLE_TENT,
		                        lattice->columns, frame->width,
		                        (lattice_shift(lattice, row) - 0.5) * step, step, err))
			return false;
	return resampling_prepare(&stamp->resizer.down, RESAMPLE_TENT, lattice->rows, frame->height,
	                          0, (double)frame->height / lattice->rows, err);
}

bool
SIMD(stamp_press)(struct stamp *stamp, struct plane *markers, const struct image *frame,
                  const struct lattice *lattice, const struct pin_params *params, double seconds,
                  struct error *err)
{
	const bool takes_depth = params->marker == MARKER_DEPTH ||
	                         (params->marker == MARKER_AUTO && frame->geometry.count > 0);

	return (takes_depth ? take_depths(stamp, frame, params, seconds, err)
	                    : take_greys(stamp, frame, params->threads, err)) &&
	       ((frame->width == stamp->width && frame->height == stamp->height) ||
	        fit(stamp, frame, lattice, err)) &&
	       SIMD(plane_resample)(markers, stamp->channels, &stamp->resizer, params->threads,
	                            err);
}
