/* Colours that tell clips or trails apart. */
#pragma once

#include <stddef.h>

#include "base/memory.h"
#include "color/srgb.h"
#include "math/vec3.h"

/* Linear. These are Okabe and Ito's, which stay apart in every common kind of colour blindness. */
static inline struct vec3
palette_color(size_t index)
{
	static const unsigned char codes[][3] = {{0, 114, 178},   {230, 159, 0}, {0, 158, 115},
	                                         {204, 121, 167}, {213, 94, 0},  {86, 180, 233},
	                                         {240, 228, 66}};
	const unsigned char *code = codes[index % COUNT_OF(codes)];
	const struct vec3 color = {srgb_decode(code[0] / 255.0), srgb_decode(code[1] / 255.0),
	                           srgb_decode(code[2] / 255.0)};

	return vec3_step(vec3(0.03, 0.03, 0.03), color, 0.9);
}
