/* What one ray meets in a coat. For files named *_simd.c. */
#pragma once

#include "base/simd.h"
#include "texel/pile.h"
#include "texel/walk.h"

enum { GLIMPSES_MOST = 6, MARCH_MOST_CELLS = 1024 };

/* Some of the surface that a ray sees, which is near enough together to be lit as one. */
struct glimpse {
	float weight;      /* the share of the ray that it stops */
	float color[3];    /* times that */
	union voxel voxel; /* of all that it stops, in the axes below; only its shape matters */

	/* Of its weightiest step. */
	float most, solidity, grain; /* the last is a voxel's width, in texels */
	uint32_t cell;
	const struct texel_coat *coat;
	struct vec3 at;
	double distance;
	struct mat3 to_texels; /* from the world to lengths of texels along u, v and w */
};

struct passing {
	float clarity; /* the share of the ray that has come through */
	float enough;  /* it stops once that is less */

	struct glimpse *glimpses; /* NULL if they are not wanted */
	int count;
	bool keeps_last; /* only: the glimpse is the step at which it stopped */

	float openness; /* of a surface at its end, if that is in a coat; else 1 */
};

/* Takes the walk as far as the ray goes in this coat. Its wall is negative if it could go on. */
#define texel_march SIMD(texel_march)
void texel_march(const struct pile *pile, struct texel_walk *walk, struct passing *passing);

/* The share of a lamp's light that it sends to the eye; a matte sheet facing both sends 1. */
#define glimpse_answer SIMD(glimpse_answer)
double glimpse_answer(const struct glimpse *glimpse, struct vec3 to_eye, struct vec3 to_lamp);

/* The mean of the normals that are seen, which is shorter the more they differ. */
#define glimpse_normal SIMD(glimpse_normal)
struct vec3 glimpse_normal(const struct glimpse *glimpse, struct vec3 to_eye);

/* One of them, picked by two even numbers. */
#define glimpse_pick_normal SIMD(glimpse_pick_normal)
struct vec3 glimpse_pick_normal(const struct glimpse *glimpse, struct vec3 to_eye, double u,
                                double v);

/* How far one of its voxels reaches in a direction of the world. */
static inline double
glimpse_voxel_length(const struct glimpse *glimpse, struct vec3 way)
{
	return glimpse->grain / (vec3_length(mat3_apply(glimpse->to_texels, way)) + 1e-30);
}

/* How far along a normal a ray must start, to be clear of the glimpse's own sheet. */
static inline double
glimpse_clearance(const struct glimpse *glimpse, struct vec3 normal)
{
	return 1.3 * sqrtf(glimpse->solidity) * glimpse_voxel_length(glimpse, normal);
}

/* The share of the sky that it sees, for a mean normal. */
#define glimpse_openness SIMD(glimpse_openness)
float glimpse_openness(const struct glimpse *glimpse, struct vec3 normal);

/* The share of light that its own coat lets by. `exit` is where that ray leaves the coat. */
#define glimpse_clarity SIMD(glimpse_clarity)
double glimpse_clarity(const struct pile *pile, const struct glimpse *glimpse, struct vec3 to_lamp,
                       double reach, struct vec3 *exit);

static inline float
coat_openness(const struct texel_coat *coat, double height, double tilt)
{
	const double row = clamp(height, 0, 0.9999) * VOLUME_FLOORS,
		     column = (clamp(tilt, -1, 0.9999) + 1) / 2 * (OPENNESS_TILTS - 1);
	const float *low = &coat->openness[(int)row][(int)column],
		    *high = &coat->openness[(int)row + 1][(int)column];
	const double up = row - (int)row, on = column - (int)column;

	return (float)((low[0] * (1 - on) + low[1] * on) * (1 - up) +
	               (high[0] * (1 - on) + high[1] * on) * up);
}
