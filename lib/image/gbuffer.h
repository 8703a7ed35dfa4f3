/* What a G-buffer holds beside its picture: see pegbar-image(5). */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define GBUFFER_TUPLE_TYPE "PEGBAR_GBUFFER" /* and then the version */

enum { GBUFFER_VERSION = 1, GBUFFER_CHANNELS = 13 };

/* Of the surface at a pixel's centre. */
struct gbuffer_pixel {
	float depth;     /* infinity where nothing is hit */
	float normal[3]; /* in the world; zero where nothing is hit */
	uint32_t id;     /* 0 for none */
	float motion[2]; /* to where it was in the previous frame, in pixels right and down */
};

/*
 * Joins four samples of colour and the geometry of each pixel into its channels, in the machine's
 * byte order. Normals and motion are rounded to nearest and saturate, and there NaN counts as 0.
 */
void gbuffer_pack(const uint16_t *colors, const struct gbuffer_pixel *geometry, uint16_t *channels,
                  size_t count);

/* The reverse. Packing the result gives the same bits again. */
void gbuffer_unpack(const uint16_t *channels, uint16_t *colors, struct gbuffer_pixel *geometry,
                    size_t count);
