/* A foreign material, on its way to being one of ours. */
#pragma once

#include "scene/scene.h"

struct finish {
	char *name;
	struct vec3 color, emit;
	double specular, roughness, metallic, opacity;

	char *picture;         /* the path as the file has it, or NULL */
	struct location where; /* of that path */
	int wrap;
	double uv_scale[2], uv_offset[2];
};

/* As a material is when none of its keys is given. */
struct finish finish_plain(void);

/* The roughness that spreads a highlight as this exponent of Phong's does. */
double finish_roughness(double shininess);

/* Sets those of a material's keys that differ from the plain, all but its texture. */
bool finish_store(const struct finish *finish, struct scene *scene, struct thing *material,
                  struct error *err);

/*
 * Declares a texture with the bytes of a picture's file or, if those are NULL, with the file itself
 * from near `where`. TGA and BMP become PNG. One that is missing or broken warns, and is grey.
 */
struct thing *finish_add_texture(const struct finish *finish, const void *bytes, size_t count,
                                 struct scene *scene, struct error *err);

void finish_free(struct finish *finish);
