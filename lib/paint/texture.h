/* Pictures on surfaces, filtered over what a pixel covers. */
#pragma once

#include "scene/thing.h"

enum { TEXTURE_LEVELS = 16 };

/* Linear RGB, from the bottom row up. Each level is half the size of the one before. */
struct texture_level {
	int width, height;
	uint16_t (*texels)[3];
};

struct texture {
	uint64_t id, stamp; /* of the record and its data */
	bool in_use;
	enum texture_wrap wrap;
	bool smooth;
	int level_count; /* 0 if there is no picture */
	struct texture_level levels[TEXTURE_LEVELS];
};

/* The textures of a scene, decoded once. Empty when zeroed. */
typedef LIST(struct texture *) textures;

/* The record's texture, marked as in use; NULL on error. */
const struct texture *textures_require(textures *all, const struct thing *record,
                                       struct error *err);

/* Frees those that are not marked, and unmarks the rest. */
void textures_sweep(textures *all);

void textures_free(textures *all);

/* A place on a texture, and how far that moves from one pixel to the next, across and down. */
struct footprint {
	float at[2], steps[2][2];
};

/* The mean colour there. A texture with no picture is mid grey. */
void texture_sample(const struct texture *texture, const struct footprint *footprint,
                    float color[3]);
