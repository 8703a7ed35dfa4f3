#include "geom/camera.h"

#include <stddef.h>

const char *const projection_names[] = {"perspective",     "orthographic", "cylindrical",
                                        "equirectangular", "cube",         NULL};
