/* What the parts of the URDF reader share. */
#pragma once

#include "formats/urdf.h"
#include "formats/xml.h"

struct urdf {
	const struct xml_element *robot;
	struct scene *scene;
	struct names materials; /* from the file's names to things */

	size_t mesh_count, missing_count;
	const struct xml_element *first_missing;
};

/* An attribute that must be there; NULL on error. */
const char *urdf_require(const struct xml_element *element, const char *name, struct error *err);

/* Reads just so many numbers. If the element or the attribute is absent they stay as they are. */
bool urdf_numbers(const struct xml_element *element, const char *name, double *numbers,
                  size_t count, struct error *err);

/* Places a node by the <origin> in this element. */
bool urdf_place(struct scene *scene, struct thing *node, const struct xml_element *element,
                struct error *err);

/* Hangs a link's shapes from its node. */
bool urdf_read_visuals(struct urdf *urdf, const struct xml_element *link, const struct thing *node,
                       struct error *err);
