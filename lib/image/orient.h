/* Turning upright a picture that was stored mirrored or on its side. */
#pragma once

#include "image/image.h"

/* How the stored raster lies in the upright picture. Zeroed means that it is upright. */
struct orientation {
	bool transposed;  /* stored rows are columns */
	bool from_right;  /* the first stored pixel is at the right, */
	bool from_bottom; /* or at the bottom */
};

/* A picture that is turned or mirrored loses its geometry, and the camera in its tag. */
bool image_orient(struct image *image, struct orientation orientation, struct error *err);
