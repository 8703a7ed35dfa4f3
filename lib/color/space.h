/*
 * Colour spaces. Each has a linear form, which is linear RGB or XYZ; conversion decodes to that,
 * applies one matrix, and encodes.
 */
#pragma once

#include "base/buffer.h"
#include "color/model.h"
#include "color/transfer.h"

/* CIE x and y. */
struct chromaticity {
	double x, y;
};

#define WHITE_D65 ((struct chromaticity){0.3127, 0.3290})

enum { SPACE_NAME_LENGTH = 112 };

/* The name of a space that only an ICC profile describes. */
#define SPACE_OF_PROFILE "icc"

/*
 * Takes the place of a transfer curve: see color/icc.h. It is safe on several threads. One that can
 * only be read has no `encode`.
 */
struct color_profile {
	struct vec3 (*decode)(const struct color_profile *profile, struct vec3 values);
	struct vec3 (*encode)(const struct color_profile *profile, struct vec3 linear);
	void (*destroy)(struct color_profile *profile);
	bool is_separable; /* each channel decodes on its own */
	bool is_grey;      /* its three numbers are equal */
	struct buffer bytes;
};

struct color_space {
	char name[SPACE_NAME_LENGTH]; /* as space_parse reads it */
	enum color_model model;
	struct chromaticity white;
	bool adapts; /* colours keep their look beside its white, not their XYZ */

	/* For the models made from RGB. */
	struct chromaticity primaries[3];
	struct transfer transfer, own_transfer; /* the second goes with the name */
	struct color_profile *profile;          /* owned; usually NULL */
};

/* Ends with NULL. */
extern const char *const space_names[];

/* One of those, or rgb:xr,yr,xg,yg,xb,yb,xw,yw. An unknown name is an error that lists them. */
bool space_parse(struct color_space *space, const char *text, struct error *err);

/* One that is known to exist. */
struct color_space space_named(const char *name);

/* XYZ, with a Y of 1. */
struct vec3 chromaticity_xyz(struct chromaticity point);

/* The colour must not be black. */
struct chromaticity chromaticity_of(struct vec3 xyz);

/* From the linear form to XYZ, unadapted, where a white surface has a Y of 1. */
struct mat3 space_to_xyz(const struct color_space *space);

/* Bradford's adaptation of XYZ from one white to another (Lam 1985). */
struct mat3 space_adaptation(struct chromaticity from, struct chromaticity to);

/* From one linear form to another, adapting if both spaces do. */
struct mat3 space_matrix(const struct color_space *from, const struct color_space *to);

/* From a space's own numbers to its linear form, and back. Nothing is clipped. */
struct vec3 space_decode(const struct color_space *space, struct vec3 values);
struct vec3 space_encode(const struct color_space *space, struct vec3 linear);

/* All three steps. For many colours, keep the matrix. */
struct vec3 space_convert(const struct color_space *from, const struct color_space *to,
                          struct vec3 values);

/* Only a space with a profile needs it. Safe on a zeroed struct. */
void space_free(struct color_space *space);
