#include "render/denoise.h"

bool
denoise(const struct estimate *estimate, float *pixels, int channels, int threads,
        struct error *err)
{
	(void)estimate, (void)pixels, (void)channels, (void)threads, (void)err;
	return true;
}
