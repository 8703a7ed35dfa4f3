/* The rotation that best takes some vectors to others, in the least-squares sense. */
#pragma once

#include "math/quat.h"

enum { ALIGN_MOST = 16 };

struct alignment {
	struct vec3 from[ALIGN_MOST], to[ALIGN_MOST];
	int count;
};

/* The degrees about a unit axis that are best made before `turn`; 0 if the vectors hardly tell. */
double align_about(const struct alignment *pairs, struct quat turn, struct vec3 axis);

/* Whatever the vectors leave free stays as near to `turn` as can be. There must be at least one. */
struct quat align_turn(const struct alignment *pairs, struct quat turn);
