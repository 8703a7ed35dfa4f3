#include "shot/deposit.h"

/* Leaves room for sums and squares. */
#define BRIGHTEST 1e18f

static inline void
interleave(float *pixels, const floats channels[4], int count, int first, int end, bool adds)
{
	for (int lane = first; lane < end; lane++)
		for (int i = 0; i < count; i++, pixels++)
			*pixels = channels[i][lane] + (adds ? *pixels : 0);
}

void
deposit(const struct shot *shot, const struct haul *sums, int x, int y, int first, int end)
{
	const struct pass *pass = &shot->pass;
	const struct lanes3 finite = {lanes_clamp(sums->color.x * pass->weight, 0, BRIGHTEST),
	                              lanes_clamp(sums->color.y * pass->weight, 0, BRIGHTEST),
	                              lanes_clamp(sums->color.z * pass->weight, 0, BRIGHTEST)};
	const struct lanes3 rgb = lanes3_transform(shot->to_rgb, finite);
	const floats channels[] = {rgb.x, rgb.y, rgb.z,
	                           sums->coverage * (pass->weight * shot->palette_share)};
	float *pixels = pass->pixels + ((size_t)y * (size_t)shot->width + (size_t)(x + first)) *
	                                       (size_t)pass->channels;

	if (pass->channels == 3 && !pass->adds)
		interleave(pixels, channels, 3, first, end, false);
	else
		interleave(pixels, channels, pass->channels, first, end, pass->adds);
}
