/* The materials of a ray world's items, in the form that the vector code wants. */
#pragma once

#include "paint/palette.h"
#include "paint/sheen.h"
#include "paint/texture.h"
#include "ray/world.h"

/* Rows of four, for lanes_gather_rows. Colours are linear Rec. 709. */
struct finish_numbers {
	float color[3], opacity;
	float emit[3], fade; /* the inverse of a plane's `fade`, or 0 */
	float specular, roughness, metallic, transmission;
	float ior, dispersion, shininess, presence; /* 0 where the camera is to see a hole, or 1 */
	float sheen[3], sheen_roughness;
	float translucency;

	/* What spectra do to each of the palette's channels. */
	float color_filter[4], emit_filter[4];
};

/* The keys of a material that name textures. */
enum slot {
	SLOT_COLOR,
	SLOT_EMIT,
	SLOT_ROUGHNESS,
	SLOT_METALLIC,
	SLOT_OPACITY,
	SLOT_NORMAL,
	SLOT_BUMP,
	SLOT_COUNT
};

/* The look of one item. */
struct finish {
	struct finish_numbers numbers;
	const struct thing *material; /* never NULL */
	struct mesh mesh;             /* zeroed for other shapes */
	bool is_varied;               /* it is not the same all over */
	bool is_sheer;                /* some of it may be less than opaque */
	bool is_grain; /* it is drawn for a cloud, and so likely to be small and one of many */

	const struct dye *dyes; /* one for each of the item's balls, or NULL */
	const float *glows;     /* one for each vertex of the mesh, as in a dye; or NULL */

	float checker; /* squares to a unit of length, or 0 */
	float checker_color[3];

	bool is_textured;
	const struct texture *slots[SLOT_COUNT]; /* each may be NULL */
	unsigned veils; /* a bit for each slot that multiplies the opacity */
	float cutoff;   /* above 0 if they make a cut-out */
	float normal_scale;
	float bump;        /* NaN for the default */
	const float *rest; /* the mesh's vertices before it was deformed, or NULL */
	/* The box around the shape at rest, if a texture needs it; or 0. */
	float middle[3], half[3];
};

/* Empty when zeroed. */
struct paintwork {
	const struct ray_world *world;
	LIST(struct finish) finishes; /* one for each of the world's items */
	bool any_varied, any_sheer, any_glass;
	bool any_cloth; /* with sheen or translucency */
	bool any_grain;
	textures pictures;
	struct sheen_table sheens; /* measured when it is first needed */

	struct palette palette;
	float from_rgb[3][3]; /* the palette's */
};

/* Forgets the finishes, and keeps the textures for those to come. */
void paintwork_begin(struct paintwork *paintwork);

/* Gives the next item the placement's material. */
bool paintwork_add(struct paintwork *paintwork, const struct placement *placement,
                   const struct shape *shape, struct error *err);

/* Dyes each of the last item's balls. `any_sheer` tells whether some dye is less than opaque. */
void paintwork_dye_balls(struct paintwork *paintwork, const struct dye *dyes, bool any_sheer);

/* The colour that a placement's dyes multiply: its material's, which `colors` make white by
 * default. */
struct vec3 paintwork_base_color(const struct placement *placement);

/* Frees the textures that no finish has asked for since the beginning. */
void paintwork_end(struct paintwork *paintwork);

/* Sets the channels that looks come out in. It must follow every paintwork_end. */
void paintwork_use(struct paintwork *paintwork, const struct palette *palette);

void paintwork_free(struct paintwork *paintwork);
