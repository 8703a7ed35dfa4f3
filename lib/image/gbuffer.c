#include "image/gbuffer.h"

#include <math.h>
#include <string.h>

/* The first channel of each part. */
enum { DEPTH = 4, NORMAL = 6, ID = 9, MOTION = 11 };

enum { ZERO_CODE = 32768, CODES_IN_PIXEL = 16 };

#define CODES_IN_UNIT (UINT16_MAX / 2.0f)

static inline uint16_t
nearest_code(float value)
{
	const float raised = value + 0.5f, above = raised > 0 ? raised : 0;

	return isnan(value) ? ZERO_CODE : (uint16_t)(above < UINT16_MAX ? above : UINT16_MAX);
}

static inline void
split_word(uint32_t word, uint16_t *halves)
{
	halves[0] = (uint16_t)(word >> 16);
	halves[1] = (uint16_t)word;
}

static inline uint32_t
join_halves(const uint16_t *halves)
{
	return (uint32_t)halves[0] << 16 | halves[1];
}

void
gbuffer_pack(const uint16_t *colors, const struct gbuffer_pixel *geometry, uint16_t *channels,
             size_t count)
{
	for (; count > 0; count--, colors += DEPTH, geometry++, channels += GBUFFER_CHANNELS) {
		uint32_t depth;

		memcpy(channels, colors, DEPTH * sizeof *colors);
		memcpy(&depth, &geometry->depth, sizeof depth);
		split_word(depth, channels + DEPTH);
		for (int i = 0; i < 3; i++)
			channels[NORMAL + i] =
				nearest_code((geometry->normal[i] + 1) * CODES_IN_UNIT);
		split_word(geometry->id, channels + ID);
		for (int i = 0; i < 2; i++)
			channels[MOTION + i] =
				nearest_code(ZERO_CODE + CODES_IN_PIXEL * geometry->motion[i]);
	}
}

/* Zero lies between two codes, and the one that it rounds to stands for it. */
static inline float
normal_of(uint16_t code)
{
	return code == ZERO_CODE ? 0 : (float)code / CODES_IN_UNIT - 1;
}

void
gbuffer_unpack(const uint16_t *channels, uint16_t *colors, struct gbuffer_pixel *geometry,
               size_t count)
{
	for (; count > 0; count--, colors += DEPTH, geometry++, channels += GBUFFER_CHANNELS) {
		const uint32_t depth = join_halves(channels + DEPTH);

		memcpy(colors, channels, DEPTH * sizeof *colors);
		memcpy(&geometry->depth, &depth, sizeof depth);
		for (int i = 0; i < 3; i++)
			geometry->normal[i] = normal_of(channels[NORMAL + i]);
		geometry->id = join_halves(channels + ID);
		for (int i = 0; i < 2; i++)
			geometry->motion[i] =
				(float)(channels[MOTION + i] - ZERO_CODE) / CODES_IN_PIXEL;
	}
}
