/* One visible shape in its place: a mesh, which is a surface, or a solid. */
#pragma once

#include "collide/glide.h"
#include "collide/shell.h"
#include "convex/distance.h"
#include "volume/search.h"
#include "volume/triangle.h"

struct part {
	uint64_t identity; /* of its placement */
	struct affine world;
	struct bounds box; /* in the world, over all its motion */
	double size;       /* about its radius there; a plane's is endless */
	bool has_changed;

	/* Of a mesh. */
	struct shell *shell; /* borrowed; NULL for a solid */
	size_t first_face;   /* its object's faces are numbered on through the parts */

	/* Of a solid. */
	struct shape shape;
	struct convex convex;
	struct affine pose, stretch; /* of the convex */
	uint64_t shape_stamp;

	/* Its motion since the frame before, where that is asked for. Without any, no glides. */
	bool is_new; /* there is no frame before in which it was */
	size_t first_glide, glide_count;
	const struct glide *glides;
	struct affine start;
	double acceleration; /* the most of any point */
};

/* Gives a solid its place, and makes its convex again if the shape or its stretch is new. */
bool part_place_solid(struct part *part, const struct affine *world, bool is_reshaped,
                      struct error *err);

/* Sets the box and the size, and the acceleration of one that glides. */
void part_measure(struct part *part);

/* No point of it is further from its origin, in its own space. Not for planes. */
double part_reach(const struct part *part);

/* Two that are no further apart than this are touching. It allows for vertices being floats. */
double part_tolerance(const struct part *a, const struct part *b);

/* Corners of a mesh that are nearer than this are one. */
double part_weld(const struct part *part);

/* A face, at a share of the way from the frame before. */
struct triangle part_face(const struct part *part, uint32_t face, const struct affine *world,
                          double share);

/*
 * What stands for a part in a search against `other`, which must be a mesh if this is a solid. A
 * solid may reach beyond it by `rounding`, which is added to.
 */
struct search_side part_side(const struct part *part, const struct part *other, double *rounding);

static inline bool
part_is_plane(const struct part *part)
{
	return !part->shell && part->shape.type == SHAPE_PLANE;
}
