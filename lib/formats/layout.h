/* How the points of an array or a table are joined into a skeleton. */
#pragma once

#include <stddef.h>

#include "base/error.h"

enum { NO_PARENT = -1 };

struct layout {
	int *parents;             /* one a point; the caller frees them */
	const char *const *names; /* NULL if the layout has none */
	bool is_joined;           /* some point has a parent */
	bool is_assumed;          /* from the count alone */
};

/*
 * `wish` is a list such as -1,0,0,1 or the name of a layout. Without one, points that have no names
 * of their own are taken for SMPL's if there are as many.
 */
bool layout_choose(struct layout *layout, const char *wish, size_t count, bool are_named,
                   struct error *err);
