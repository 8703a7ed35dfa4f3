/* The double interpolant (Steketee and Badler 1985): a spline says where, and a pace says when. */
#pragma once

#include "anim/pace.h"
#include "geom/spline.h"
#include "scene/motion.h"

/* Empty when zeroed. */
struct route {
	struct spline spline;
	struct pace pace;
	double loops;

	/* For a node that faces along it. Directions are in the space of its parent. */
	struct vec3 *tops; /* at each of the spline's marks, before banking; otherwise NULL */
	struct vec3 up, world_up;
	double lean; /* the tangent of the bank for each unit of sideways acceleration */
	enum kind kind;
	struct quat own; /* its rotation in its own space */
};

/* From a path record. The error is not located. */
bool route_from_path(struct route *route, const struct motion *path, struct error *err);

/* Makes the route yield the rotation of the path's node, which must be posed, not its position. */
bool route_face(struct route *route, const struct motion *path, const struct scene *scene,
                struct error *err);

void route_evaluate(const struct route *route, double time, double values[SPLINE_WIDTH]);

void route_free(struct route *route);
