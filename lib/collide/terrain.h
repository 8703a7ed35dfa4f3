/*
 * A mesh of any shape, as something for convex shapes to rest, roll and slide on. Both its sides
 * are hard.
 */
#pragma once

#include "convex/contact.h"
#include "volume/box_tree.h"

enum { TERRAIN_MOST_PATCHES = 8 };

struct terrain;

/* Copies the mesh, after `stretch`. NULL on error, which is not located. */
struct terrain *terrain_create(const struct mesh *mesh, const struct affine *stretch,
                               struct error *err);

/* Takes new places for the vertices of the same faces. */
bool terrain_refit(struct terrain *terrain, const struct mesh *mesh, const struct affine *stretch,
                   struct error *err);

/* In its own space. */
struct bounds terrain_bounds(const struct terrain *terrain);

/*
 * As convex_contact with the terrain first, but gives a patch for each way that it faces, and
 * returns how many. Edges between faces that are level, or that make a hollow, catch nothing.
 * Several threads may call it at once.
 */
int terrain_contact(const struct terrain *terrain, const struct affine *terrain_pose,
                    const struct convex *convex, const struct affine *pose, double margin,
                    struct contact_patch patches[TERRAIN_MOST_PATCHES]);

/* Visits the faces that may be in a box of its own space. */
void terrain_near(const struct terrain *terrain, struct bounds box, box_visitor *visit,
                  void *context);

/* A face's corners, and the three vertices that they are. */
const uint32_t *terrain_corners(const struct terrain *terrain, uint32_t face,
                                struct vec3 corners[3]);

/* Safe on NULL. */
void terrain_destroy(struct terrain *terrain);
