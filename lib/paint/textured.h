/* The steps from a hit to what its textures show there. For the *_simd.c files of lib/paint. */
#pragma once

#include "paint/look.h"

/* The vertices of the faces that were hit. Other lanes get those of the first face. */
struct corners {
	ints vertices[3];
};

static inline struct corners
corners_of(const struct mesh *mesh, const struct hits *hits, ints where)
{
	const int32_t *faces = (const int32_t *)mesh->faces;
	const ints first = 3 * (hits->face & where);

	return (struct corners){{lanes_gather_int(faces, first), lanes_gather_int(faces + 1, first),
	                         lanes_gather_int(faces + 2, first)}};
}

static inline struct lanes3
corners_gather(const float *triples, ints vertex)
{
	return (struct lanes3){lanes_gather(triples, 3 * vertex),
	                       lanes_gather(triples + 1, 3 * vertex),
	                       lanes_gather(triples + 2, 3 * vertex)};
}

/* One float of the dyes of the balls that were hit. Other lanes get the first ball's. */
static inline floats
dyes_gather(const float *first, const struct hits *hits, ints where)
{
	return lanes_gather(first,
	                    (hits->face & where) * (int)(sizeof(struct dye) / sizeof(float)));
}

/* A number that varies over a surface, and how fast it does along each of a site's tangents. */
struct sloped {
	floats at, slopes[2];
};

/* The same for a point. */
struct sloped3 {
	struct lanes3 at, slopes[2];
};

/* Where rays landed on one item. */
struct site {
	const struct finish *finish;
	ints where; /* the lanes that did */
	/* Of the face, in the world: of unit length and at right angles. */
	struct lanes3 tangents[2];
	floats steps[2][2];   /* the two sides of the patch, along each tangent */
	struct sloped3 point; /* in the shape's own space, before it was deformed */
	struct sloped uv[2];  /* if the shape is a mesh that has them */

	/*
	 * Of a coat on the face that is 1 deep in the own space, if there is relief or no uvs. It
	 * is negative where the cross product of the slopes of the point leads into the shape.
	 */
	floats thickness;
};

/* Straight colour, or the channels of other contents. */
struct sample {
	struct lanes3 color;
	floats alpha;
};

/* A place on a picture, and the two sides of the patch to average it over. */
struct footprint {
	floats at[2], steps[2][2];
};

#define site_find SIMD(site_find)
void site_find(struct site *site, const struct paintwork *paintwork, int item,
               const struct hits *hits, const struct landing *landing, const struct patch *patch);

/* The site's point in a texture's own space. */
#define site_place SIMD(site_place)
struct sloped3 site_place(const struct site *site, const struct texture *texture);

/* Its place on a picture, which runs from 0 to 1 each way. */
#define site_map SIMD(site_map)
void site_map(struct sloped uv[2], const struct site *site, const struct texture *texture);

/* A picture that is missing is mid grey. The result is finite whatever the footprint. */
#define picture_sample SIMD(picture_sample)
struct sample picture_sample(const struct texture *texture, const struct footprint *footprint,
                             ints where);

/* A solid texture, without the detail that is too fine for the site's patch. */
#define pattern_sample SIMD(pattern_sample)
struct sample pattern_sample(const struct texture *texture, const struct site *site);

/* How fast the mean of its three colours rises along each of the site's tangents. */
#define pattern_slopes SIMD(pattern_slopes)
void pattern_slopes(floats slopes[2], const struct texture *texture, const struct site *site);

/* Applies every texture of the site's finish, in the site's lanes. */
#define textured_vary SIMD(textured_vary)
void textured_vary(struct look *look, const struct site *site, const struct landing *landing);

/* Only the opacity. */
#define textured_opacity SIMD(textured_opacity)
floats textured_opacity(const struct site *site);
