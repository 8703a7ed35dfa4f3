/*
 * The skin of texels on one shape. Over each patch stands a cell, which takes u, v and w, each from
 * 0 to 1, trilinearly to the world. Cells share their upright edges, so there are no gaps.
 */
#pragma once

#include "math/least.h"
#include "texel/ground.h"
#include "texel/pelt.h"
#include "texel/volume.h"

/* What a record's texels hold, through their cycle. */
struct texel_reel {
	uint64_t id, stamp;
	bool in_use;
	LIST(struct texel_content) contents;
	LIST(struct texel_volume) volumes;
};

/*
 * The factors of 1, u, v, uv, w, uw, vw and uvw. A quad that is not flat is drawn as two triangles,
 * so the cell bends along their seam, where u + v is 1, rather than all over.
 */
struct texel_cell {
	float terms[8][3];
	float crease[3];  /* what is taken from uv's factor for that */
	float repeats[2]; /* texels along u and v; 0 if the cell has no room for any */
};

/* A triangle of the hull: each corner's u, v and w are its bits. */
struct hull_face {
	uint32_t cell;
	uint8_t corners[3];
	uint8_t wall; /* a side of the patch, WALL_TOP or WALL_BOTTOM */
};

enum { WALL_TOP = 4, WALL_BOTTOM, OPENNESS_TILTS = 5 };

struct texel_coat {
	const struct placement *texels, *shape; /* of the moment */
	const struct texel_reel *reel;
	struct ground ground;
	LIST(struct texel_cell) cells; /* beside the ground's patches */
	double height, width;          /* of its usual texel, in the world */
	struct vec3 tightest;          /* where the skin folds through itself, if `is_folded` */
	bool is_folded;

	uint32_t seed, luck_bits; /* the mask of those that count */
	float cycle;              /* how far through it the reel is */
	float color[3], variety, translucency;
	struct pelt pelt;

	struct mesh_buffer hull; /* its outer faces; or for geometry, all its triangles */
	LIST(struct hull_face) hull_faces;
	char name[24];
	int item; /* in the shot's own world */

	/* The share of the sky that is in sight, by height and by the upward part of a normal. */
	float openness[VOLUME_FLOORS + 1][OPENNESS_TILTS];
};

/*
 * What is left to chance in one texel is 32 bits of luck. The lowest three turn it: from the cell's
 * u and v to the content's x and y, flips come first. These macros serve numbers and lanes alike.
 */
enum { LUCK_SWAPS = 1, LUCK_FLIPS_U = 2, LUCK_FLIPS_V = 4 };

#define LUCK_STIR(bits) (((bits) ^ (bits) >> 15) * 0x2c1b3c6du)
#define LUCK_OF(coat, cell, column, row)                                               \
	(LUCK_STIR(LUCK_STIR(LUCK_STIR((coat)->seed + (cell)*0x9e3779b1u) + (column) + \
	                     ((row) << 13))) >>                                        \
	         3 &                                                                   \
	 (coat)->luck_bits)

/* How much brighter it is, and how much redder; from those, how far a channel is off. */
#define LUCK_SHADE(luck) ((luck) >> 3 & 127)
#define LUCK_HUE(luck) ((luck) >> 10 & 127)
#define LUCK_TINT(shade, hue, channel) \
	(((shade) / 63.5f - 1) + 0.7f * (float)(1 - (channel)) * ((hue) / 63.5f - 1))

/* Which of the reel's stages it shows. */
static inline size_t
coat_stage(const struct texel_coat *coat, uint32_t luck)
{
	const size_t count = coat->reel->contents.count;

	return count > 1
	               ? (size_t)((coat->cycle + (float)(luck >> 17) / 4096) * (float)count) % count
	               : 0;
}

/* The record's arrays are for `total` vertices, and the shape's start at `first`. */
bool texel_coat_stand(struct texel_coat *coat, size_t first, size_t total, struct error *err);

/* Each of these follows that. */
bool texel_coat_wrap(struct texel_coat *coat, struct error *err);
bool texel_coat_spell_out(struct texel_coat *coat, struct error *err);
void texel_coat_measure_sky(struct texel_coat *coat, double reach);

void texel_coat_free(struct texel_coat *coat);

static inline struct vec3
cell_term(const struct texel_cell *cell, int term)
{
	return vec3_load_floats(cell->terms[term]);
}

/* Measured from the anchor. */
static inline struct vec3
cell_point(const struct texel_cell *cell, struct vec3 at)
{
	struct vec3 layers[2];

#pragma GCC unroll 2
	for (int i = 0; i < 2; i++)
		layers[i] = vec3_step(
			vec3_step(cell_term(cell, 4 * i), cell_term(cell, 4 * i + 1), at.x),
			vec3_step(cell_term(cell, 4 * i + 2), cell_term(cell, 4 * i + 3), at.x),
			at.y);
	return vec3_step(vec3_step(layers[0], layers[1], at.z), vec3_load_floats(cell->crease),
	                 greater(at.x + at.y - 1, 0));
}

/* Its slopes along u, v and w. */
static inline void
cell_slopes(const struct texel_cell *cell, struct vec3 at, struct vec3 slopes[3])
{
	const struct vec3 twist = vec3_step(cell_term(cell, 3), cell_term(cell, 7), at.z),
			  bend = vec3_scale(vec3_load_floats(cell->crease), at.x + at.y > 1);

	slopes[0] =
		vec3_step(vec3_step(vec3_add(cell_term(cell, 1), bend), cell_term(cell, 5), at.z),
	                  twist, at.y);
	slopes[1] =
		vec3_step(vec3_step(vec3_add(cell_term(cell, 2), bend), cell_term(cell, 6), at.z),
	                  twist, at.x);
	slopes[2] = vec3_step(vec3_step(cell_term(cell, 4), cell_term(cell, 5), at.x),
	                      vec3_step(cell_term(cell, 6), cell_term(cell, 7), at.x), at.y);
}

/* Of the texel at a place, which is counted in texels. */
static inline struct vec3
coat_color(const struct texel_coat *coat, uint32_t cell, double u, double v)
{
	const float *repeats = coat->cells.items[cell].repeats;
	const struct vec3 own = vec3_load_floats(coat->color);

	if (pelt_is_plain(&coat->pelt))
		return own;
	const struct vec3 beneath =
		pelt_color(&coat->pelt, &coat->ground.quilt.patches.items[cell],
	                   (clamp(floor(u), 0, repeats[0] - 1) + 0.5) / repeats[0],
	                   (clamp(floor(v), 0, repeats[1] - 1) + 0.5) / repeats[1]);

	return vec3_mul(own, beneath);
}
