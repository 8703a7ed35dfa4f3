/* Stockinette: one yarn that runs to and fro, each course of loops drawn through the one below. */
#pragma once

#include "geom/bspline.h"
#include "geom/tube.h"

struct knit {
	/* Seen from the face, its columns count to the right and its rows downward. */
	const struct bspline *sheet;
	double width, height;  /* of the sheet at rest, which set the yarn's thickness */
	size_t wales, courses; /* at least 1 of each */
};

/*
 * The middle line of the yarn, with so many rings to a stitch. Each has the uv of the middle of its
 * stitch. The caller frees the rings, even after a failure.
 */
bool knit_yarn(struct tube *yarn, const struct knit *knit, size_t stitch_rings, struct error *err);

/* Adds the yarn, in less detail the more stitches there are. */
bool knit_add(struct mesh_buffer *buffer, const struct knit *knit, struct error *err);
