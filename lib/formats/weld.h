/* Makes one mesh of faces that each bring their own corners. */
#pragma once

#include "formats/polygon.h"
#include "scene/scene.h"

#define WELD_UNUSED UINT32_MAX

/* Corners that agree in all but `source` are one vertex. */
struct weld_vertex {
	float place[3], normal[3], uv[2], color[3];
	uint32_t origin; /* its number in the file; or if there are no slots, any mark of its own */
	uint32_t source; /* for the caller; WELD_UNUSED while no face has it */
};

/* Start with the first three. */
struct weld {
	bool has_normals, has_uvs, has_colors;

	LIST(struct weld_vertex) vertices;
	LIST(uint32_t) faces;
	uint32_t first_origin;
	size_t slots;

	LIST(struct polygon_corner) corners; /* of the face being added */
	uint32_t *table;                     /* hashes the vertices after the slots */
	size_t table_size;
};

/*
 * Keeps the file's order: a vertex takes the slot of its origin, and goes after all the slots only
 * if that holds another, as along a seam. The caller may fill them in, for those that no face has.
 */
bool weld_open_slots(struct weld *weld, uint32_t first_origin, size_t count, struct error *err);

bool weld_add_corner(struct weld *weld, const struct weld_vertex *corner, struct error *err);

/* Cuts the corners that were added into triangles. Points and lines give none. */
bool weld_end_face(struct weld *weld, struct error *err);

enum weld_shading { WELD_FLAT, WELD_SMOOTH, WELD_BY_SHAPE };

/* Fills in the normals that are lacking. Returns whether the mesh should be called smooth. */
bool weld_shade(struct weld *weld, enum weld_shading shading, struct error *err);

/* No corner may be added, and no shading done, after this. */
bool weld_drop_unused(struct weld *weld, struct error *err);

/* Gives a mesh its arrays. */
bool weld_store(const struct weld *weld, struct scene *scene, struct thing *mesh,
                struct error *err);

/* Stirs bytes, a multiple of four, into a hash. */
uint32_t weld_hash(uint32_t hash, const void *bytes, size_t count);

void weld_free(struct weld *weld);
