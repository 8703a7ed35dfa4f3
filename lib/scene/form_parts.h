/* Shapes with files of their own. Each fills an empty buffer, and does not locate its errors. */
#pragma once

#include "geom/bspline.h"
#include "geom/tube.h"
#include "scene/form.h"

/* In metres. */
#define FORM_CURVE_RADIUS 0.01

/* A shape has the same faces and uvs in both. */
enum form_pose { FORM_AT_REST, FORM_NOW };

bool form_pane(struct mesh_buffer *buffer, const struct thing *pane, struct error *err);
bool form_cloth(struct mesh_buffer *buffer, const struct thing *cloth, enum form_pose pose,
                struct error *err);
bool form_rope(struct mesh_buffer *buffer, const struct thing *rope, enum form_pose pose,
               struct error *err);
bool form_strands(struct mesh_buffer *buffer, const struct thing *strands, enum form_pose pose,
                  struct error *err);

/* A curve or a surface: at rest by its points, and now by its nodes. */
bool form_spline(struct mesh_buffer *buffer, const struct thing *shape, enum form_pose pose,
                 struct error *err);

/* Where those nodes are in its own space, as three floats each. The caller frees them. */
float *form_node_places(const struct thing *shape, struct error *err);

/*
 * Gives a tube new rings along a spline that is yet to be fitted, so many to a span, with their
 * centres, tangents and v. The caller frees them, even after a failure.
 */
bool form_trace_line(struct tube *tube, const struct bspline *wish, const float *points,
                     size_t steps, struct error *err);

/* The latest change to a shape at rest, to its bases, or to which deformers they have. */
uint64_t form_rest_stamp(const struct thing *shape);
