/* Texture records, in the form that the vector code wants. */
#pragma once

#include "paint/mipmap.h"
#include "scene/thing.h"

struct texture {
	uint64_t id, stamp, data_stamp; /* of the record */
	enum mipmap_content content;
	bool in_use;

	enum texture_type type;
	float from_shape[3][3], origin[3]; /* its space, by rows, and where that is centred */

	/* Of a picture. */
	struct mipmap picture; /* empty if it is missing or broken */
	enum texture_mapping mapping;
	float repeat[2], offset[2];
	bool smooth;

	/* Of a solid texture. */
	float low[3], high[3], turbulence;
	float size; /* the geometric mean of its three */
	int octaves;
	uint32_t seed;
};

/* The textures of a scene, decoded once for each content that is asked for. Empty when zeroed. */
typedef LIST(struct texture *) textures;

/* The record's texture, marked as in use; NULL on error. */
const struct texture *textures_require(textures *all, const struct thing *record,
                                       enum mipmap_content content, struct error *err);

/* Frees those that are not marked, and unmarks the rest. */
void textures_sweep(textures *all);

void textures_free(textures *all);
