/* How different two colours look. */
#pragma once

#include "math/vec3.h"

enum difference_formula { DIFFERENCE_2000, DIFFERENCE_94, DIFFERENCE_76 };

extern const char *const difference_formula_names[];

/* Both are CIELAB. The formula of 1994 has its weights for graphic arts, and is not symmetric. */
double color_difference(enum difference_formula formula, struct vec3 reference, struct vec3 sample);
