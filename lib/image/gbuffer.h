/* What a G-buffer holds beside its picture: see pegbar-image(5). */
#pragma once

#include <stdint.h>

/* Of the surface at a pixel's centre. */
struct gbuffer_pixel {
	float depth;     /* infinity where nothing is hit */
	float normal[3]; /* in the world; zero where nothing is hit */
	uint32_t id;     /* 0 for none */
	float motion[2]; /* to where it was in the previous frame, in pixels right and down */
};
