/* The cracks that a blow sends across a rectangle, and the convex pieces that they cut it into. */
#pragma once

#include <stdint.h>

#include "base/memory.h"
#include "math/vec3.h"

#define CRACK_NO_PIECE UINT32_MAX

/* The rectangle is centred in the plane z = 0. */
struct crack_params {
	double width, height;
	struct vec3 impact; /* it is moved inside if it is not */
	double finest;      /* the least radius of the first ring, unless `bore` is less */
	double bore; /* the greatest, so that a small striker makes a small hole; 0 for none */
	int spokes;  /* the cracks that start at the impact; at least 4 */
	int rings;   /* at least 1 */
	uint64_t seed;
};

/* A straight stretch of a crack, or of the rim, that no other meets but at its ends. */
struct crack_edge {
	uint32_t from, to;    /* points */
	double start;         /* how far the first cracks have run when this one opens at `from` */
	bool is_rim;          /* then the rectangle is on its left */
	uint32_t left, right; /* pieces */
};

struct crack_piece {
	size_t first, count; /* of the corners, which go anticlockwise */
	struct vec3 centre;
	double area;
	double freed; /* how far the first cracks have run when the last around it is done */
	bool is_on_rim;
};

/* Empty when zeroed. */
struct cracks {
	struct vec3 impact;
	double reach; /* from there to the furthest corner */
	LIST(struct vec3) points, corners;
	LIST(struct crack_edge) edges;
	LIST(struct crack_piece) pieces;
};

/* Fills in all but the pieces. */
bool crack_spread(struct cracks *cracks, const struct crack_params *params, struct error *err);

/* Finds the pieces, and tells the edges which they lie between. */
bool crack_cut(struct cracks *cracks, struct error *err);

/* From a piece to a stretch of line in its plane; 0 if they meet. */
double crack_piece_distance(const struct cracks *cracks, const struct crack_piece *piece,
                            struct vec3 from, struct vec3 to);

void crack_free(struct cracks *cracks);
