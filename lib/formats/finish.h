/* A foreign material, on its way to being one of ours. */
#pragma once

#include "scene/scene.h"

enum finish_map {
	MAP_COLOR,
	MAP_EMIT,
	MAP_ROUGHNESS,
	MAP_METALLIC,
	MAP_OPACITY,
	MAP_NORMAL,
	MAP_BUMP,
	MAP_COUNT
};

struct finish_picture {
	char *path;            /* as the file has it, or NULL */
	struct location where; /* of that path */
	enum texture_wrap wrap;
	double scale[2], offset[2]; /* a mesh works those of the colour's into its uvs */
};

struct finish {
	char *name;
	struct vec3 color, emit;
	double specular, roughness, metallic, opacity;
	double transmission, ior, normal_scale;
	struct finish_picture maps[MAP_COUNT];
};

/* The material's key for each map. */
extern const enum key finish_map_keys[MAP_COUNT];

/* As a material is when none of its keys is given. */
struct finish finish_plain(void);

/* The roughness that spreads a highlight as this exponent of Phong's does. */
double finish_roughness(double shininess);

/* Sets those of a material's keys that differ from the plain, all but its textures. */
bool finish_store(const struct finish *finish, struct scene *scene, struct thing *material,
                  struct error *err);

/* Whether two maps of finishes can share a texture. The first must have a picture. */
bool finish_maps_match(const struct finish *a, enum finish_map a_map, const struct finish *b,
                       enum finish_map b_map);

/*
 * Declares a texture with the bytes of a picture's file or, if those are NULL, with the file itself
 * from near its `where`. TGA and BMP become PNG. One that is missing or broken warns, and is grey
 * if it is the colour's, and otherwise NULL.
 */
struct thing *finish_add_texture(const struct finish *finish, enum finish_map map,
                                 const void *bytes, size_t count, struct scene *scene,
                                 struct error *err);

/* Gives a material a texture for each map, or NULL. Alpha counts only if one is for opacity. */
bool finish_store_textures(struct thing *const textures[MAP_COUNT], struct scene *scene,
                           struct thing *material, struct error *err);

/* Whether the header of a texture's picture allows for alpha. False for NULL. */
bool finish_has_alpha(const struct thing *texture);

void finish_free(struct finish *finish);
