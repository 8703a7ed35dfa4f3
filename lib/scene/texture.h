/* The pictures that texture records hold, as the bytes of their files. */
#pragma once

#include "image/image.h"
#include "scene/thing.h"

/* A file that cannot be read gives a warning, located at `where`, and an empty array. */
bool texture_read_file(struct array *data, const char *path, struct location where,
                       struct error *err);

/* The bytes of a texture's file. Its data must not have been left packed. */
bool texture_bytes(const struct thing *texture, struct buffer *bytes, struct error *err);

/* Whether it is a picture that lies where a shape's uvs put it. */
bool texture_needs_uvs(const struct thing *texture);

/* Whether any of a material's textures is. The material may be NULL. */
bool texture_any_needs_uvs(const struct thing *material);

/* False if there is no picture. Data that is none gives a warning, not an error. */
bool texture_decode(const struct thing *texture, struct image *image, struct error *err);
