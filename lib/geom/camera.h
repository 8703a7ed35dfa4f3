/* How points of the world fall on a picture, and the ray that each point of a picture sees. */
#pragma once

#include "math/quat.h"

enum projection {
	PROJECTION_PERSPECTIVE,
	PROJECTION_ORTHOGRAPHIC,
	PROJECTION_CYLINDRICAL,
	PROJECTION_EQUIRECTANGULAR,
	PROJECTION_CUBE,
};

/* In the order of the enum, and ending with NULL. */
extern const char *const projection_names[];
