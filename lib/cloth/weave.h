/* A cloth or a rope as it was cut: its points and what joins them, in metres. */
#pragma once

#include "geom/mesh_buffer.h"

/* A point. Sizes with two units have the second on a rope. */
struct knot {
	struct vec3 rest;
	double area;  /* its share of the whole: m^2; m */
	double width; /* the mean length of its threads */

	/* The first less the second, and the third less the fourth, run along the surface. */
	uint32_t around[4];
};

struct thread {
	uint32_t ends[2];
	double length;
	double firmness; /* its spring constant, over the fabric's */
	bool is_bias;    /* it is a grid's diagonal, and so resists shear */
};

/*
 * The weighted sum of these points is 0 where they are flat, and grows as they bend (Bergou and
 * others 2006).
 */
struct crease {
	uint32_t knots[4];
	double weights[4]; /* its energy is rigidity × (that sum's change)^2 / 2 */
	double rest;       /* its length as cut */
};

enum weave_type { WEAVE_ROPE, WEAVE_GRID, WEAVE_MESH };

/* Empty when zeroed. */
struct weave {
	enum weave_type type;
	size_t columns, rows; /* of a grid */
	LIST(struct knot) knots;
	LIST(struct thread) threads;
	LIST(struct crease) creases; /* of three points, except on a mesh */
	LIST(uint32_t) faces;        /* three knots each */
	LIST(uint32_t) welds;        /* the knot of each vertex that was given */
	double spacing, span;        /* the mean length of a thread, and the size of the whole */
};

/* Each takes vertices in metres. Errors are not located. */
bool weave_rope(struct weave *weave, size_t links, double length, struct error *err);
bool weave_grid(struct weave *weave, const struct mesh *mesh, size_t columns, struct error *err);
bool weave_mesh(struct weave *weave, const struct mesh *mesh, struct error *err);

/* The parts that those share. */
bool weave_add_thread(struct weave *weave, uint32_t a, uint32_t b, double area, bool is_bias,
                      struct error *err);
bool weave_finish(struct weave *weave, struct error *err);

void weave_free(struct weave *weave);
