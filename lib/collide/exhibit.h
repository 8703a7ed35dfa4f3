/*
 * A scene of the bounding volumes at one level: a mesh NAME/volumes for each object with triangles.
 */
#pragma once

#include "collide/roster.h"
#include "geom/mesh_buffer.h"

/* Start with the level. */
struct exhibit {
	int level;
	struct scene scene;

	struct thing *material;
	LIST(struct showpiece) shown, spare;
	struct mesh_buffer facets;
};

/* Makes the declarations, with the world and clip of the original. */
bool exhibit_open(struct exhibit *exhibit, const struct scene *original, struct error *err);

/* Follows the original to its present frame, of which the roster must be. */
bool exhibit_update(struct exhibit *exhibit, const struct scene *original,
                    const struct roster *roster, struct error *err);

/* Safe on a zeroed struct. */
void exhibit_free(struct exhibit *exhibit);
