/* Where the points of a matter start. Errors here are not located. */
#pragma once

#include "geom/shape.h"
#include "network/mote.h"

struct filling {
	double spacing; /* between neighbours; if 0, it is found from the count */
	size_t count;   /* about how many are wished for */
	bool is_loose;  /* a little apart and in disorder, as grains are poured */
	uint64_t seed;
};

/* These add points half a spacing inside the surface, and give the volume that each stands for. */

/* The map takes a cube of edge 1 about the origin to the box. */
bool fill_box(mote_list *motes, const struct affine *map, struct filling *filling, double *share,
              struct error *err);

bool fill_mesh(mote_list *motes, const struct mesh *mesh, const struct affine *map,
               struct filling *filling, double *share, struct error *err);

/*
 * The spacing of given points: to the nearest if they are loose, and else that of a close packing
 * as dense as they are. 0 if they tell nothing.
 */
double fill_spacing(const mote_list *motes, bool is_loose);
