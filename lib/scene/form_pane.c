/* A pane, with its cracks. */
#include "geom/surfaces.h"
#include "scene/form_parts.h"

bool
form_pane(struct mesh_buffer *buffer, const struct thing *pane, struct error *err)
{
	const double *size = thing_numbers(pane, KEY_SIZE);
	const struct vec3 half =
		vec3(size[0] / 2, size[1] / 2, thing_real(pane, KEY_THICKNESS) / 2);

	return surface_solid(buffer, &(struct shape){SHAPE_BOX, .half_size = half}, false, err);
}
