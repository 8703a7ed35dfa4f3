#include "npr/chance.h"
#include "npr/grain.h"
#include "plane/sample.h"

struct blending {
	const struct grain *grain;
	const struct plane *squares; /* of the weights */
	uint32_t drawing;
};

static void
add_scrap(const struct blending *job, struct scrap scrap, int top, int bottom)
{
	const struct plane *tooth = &job->grain->tooth, *sheet = &job->grain->sheet;
	const float reach = grain_reach(job->grain), inverse = 1 / (reach * reach),
		    room = GRAIN_SHEET - 2 * reach - 24;
	const uint32_t seed = chance_seed(scrap.seed, job->drawing);
	const float shift[] = {floorf(reach + 2 + room * chance_share(seed, 0)) - scrap.x,
	                       floorf(reach + 2 + room * chance_share(seed, 1)) - scrap.y};
	const floats right = lanes_of(shift[0] - floorf(shift[0])),
		     down = lanes_of(shift[1] - floorf(shift[1]));
	const ptrdiff_t offset = (int)floorf(shift[1]) * sheet->stride + (int)floorf(shift[0]);
	const int left = (int)clampf(scrap.x - reach, 0, (float)tooth->width),
		  end = (int)clampf(scrap.x + reach + 1, 0, (float)tooth->width);

	bottom = (int)clampf(scrap.y + reach + 1, (float)top, (float)bottom);
	for (int y = (int)clampf(scrap.y - reach, (float)top, (float)bottom); y < bottom; y++)
		for (int x = left; x < end; x += LANES) {
			const floats across = lanes_centres(x) - scrap.x;
			const float below = (float)y + 0.5f - scrap.y;
			const floats inside = lanes_max(1 - (across * across + below * below) *
			                                                inverse,
			                                lanes_of(0)),
				     weight = inside * inside;

			plane_store(tooth, x, y,
			            plane_load(tooth, x, y) +
			                    weight * lanes_bilinear(sheet->pixels +
			                                                    (offset +
			                                                     y * sheet->stride + x),
			                                            sheet->stride, right, down));
			plane_store(job->squares, x, y,
			            plane_load(job->squares, x, y) + weight * weight);
		}
}

static void
blend_band(const void *context, int top, int bottom)
{
	const struct blending *job = context;
	const struct grain *grain = job->grain;
	const float reach = grain_reach(grain);

	plane_clear_band(&grain->tooth, top, bottom);
	plane_clear_band(job->squares, top, bottom);
	for (size_t i = 0; i < grain->scraps.count; i++)
		if (grain->scraps.items[i].y + reach > (float)top &&
		    grain->scraps.items[i].y - reach < (float)bottom)
			add_scrap(job, grain->scraps.items[i], top, bottom);
	for (int y = top; y < bottom; y++)
		for (int x = 0; x < grain->tooth.width; x += LANES)
			plane_store(
				&grain->tooth, x, y,
				plane_load(&grain->tooth, x, y) *
					lanes_inverse_sqrt(plane_load(job->squares, x, y) + 1e-9f));
}

void
SIMD(grain_blend)(const struct grain *grain, const struct subject *subject)
{
	each_band(subject->threads, subject->height, blend_band,
	          &(struct blending){grain, subject->scratch, (uint32_t)subject->drawing});
}
