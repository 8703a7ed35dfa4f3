/* A scene, held still, as a clip with one frame for each view of a light field. */
#pragma once

#include "scene/writer.h"

struct lf_rig_params {
	int columns, rows;
	const char *camera; /* the middle of the slab, or NULL for the first visible one */
	const char *focus;  /* the text of the window's depth, or NULL */
	double spacing;     /* or 0 */
	bool is_around;     /* six slabs */
	int frame;          /* to hold, or -1 for the first */
};

/* `paths` ends with NULL. The caller closes the writer. */
bool lf_rig_write(const struct lf_rig_params *params, const char *const *paths,
                  struct scene_writer *writer, struct error *err);
