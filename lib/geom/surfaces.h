/* Curved surfaces and solids as triangles, with exact normals. Each adds to the buffer. */
#pragma once

#include "geom/mesh_buffer.h"

/* A bicubic Bezier patch: four rows of four points, cut into `steps` quads each way. */
bool surface_patch(struct mesh_buffer *buffer, const struct vec3 points[16], int steps,
                   struct error *err);

/* A profile turned about y, anticlockwise from +z. Rising, it has the outside on its right. */
struct lathe {
	const float *points; /* a radius and a height each */
	size_t count;
	bool smooth;  /* a spline runs through the points, and not straight lines */
	double angle; /* degrees */
	int steps;    /* in a whole turn */
};

bool surface_lathe(struct mesh_buffer *buffer, const struct lathe *lathe, struct error *err);

/* A capsule, a cylinder or a box. If `supple`, flat and straight parts are cut up too, to bend. */
bool surface_solid(struct mesh_buffer *buffer, const struct shape *solid, bool supple,
                   struct error *err);
