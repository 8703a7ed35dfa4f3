/*
 * A scene's shapes and the photographs of them, as view, bake and refine use them. Places are
 * measured from the anchor, so that they keep their digits as floats.
 */
#pragma once

#include "facade/photo.h"
#include "geom/mesh_buffer.h"
#include "ray/world.h"
#include "scene/reader.h"

/* A run of one shape's triangles that lie in one plane. */
struct facet {
	size_t first, count; /* among the faces */
	size_t part;
	struct vec3 normal, across, up; /* of unit length; the last two lie in it */
	struct vec3 corner;             /* the top left of the rectangle around it, */
	double width, height;           /* which is so large */
};

struct site_params {
	const char *const *paths; /* ends with NULL */
	int detail;               /* photographs are halved until no side is longer */
	int threads;
};

/* Empty when zeroed. */
struct site {
	struct scene_reader reader;
	placements placed;
	struct vec3 anchor; /* the middle of the shapes, in the world */
	struct vec3 up;
	struct mesh_buffer mesh;  /* each face has three vertices of its own */
	LIST(const char *) parts; /* the name of each shape */
	LIST(struct facet) facets;
	LIST(uint32_t) facet_numbers; /* for each face */
	LIST(struct photo) photos;
	struct ray_world *world;
	int threads;
};

/* The scene must be a still, with a shape and a photograph. The site must not move. */
bool site_open(struct site *site, const struct site_params *params, struct error *err);

/* Adds a shape's triangles and facets. Its map is to the site's space. */
bool site_add_shape(struct site *site, const char *name, const struct shape *shape,
                    const struct affine *map, struct error *err);

/* The one that the named camera took, or with no name the first. Absence is an error. */
const struct photo *site_require_photo(const struct site *site, const char *name,
                                       struct error *err);

/* A photograph's camera, in the world. */
struct camera site_camera(const struct site *site, const struct photo *photo);

void site_close(struct site *site);

static inline struct vec3
site_vertex(const struct site *site, size_t index)
{
	return vec3_load_floats(site->mesh.vertices.items + 3 * index);
}
