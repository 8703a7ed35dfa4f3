/* Between pixels and directions, a vector at a time and with derivatives. For *_simd.c files. */
#pragma once

#include "base/simd.h"
#include "math/lanes3.h"
#include "math/lanes_angle.h"
#include "panorama/vista.h"

/* A vista in floats. A cube's size is that of a face. */
struct optics {
	enum projection projection;
	float width, height;
	float middle_x, middle_y; /* where the camera's axis is */
	float pixel, focal;       /* as a projector's, and one over that */
	float distortion, field;  /* for a square of the distance in pixels, and the largest such */
};

static inline struct optics
optics_of(const struct vista *vista)
{
	const struct projector *projector = &vista->projector;
	const enum projection projection = projector->camera.projection;
	const double width =
		projector->width / (projection == PROJECTION_CUBE ? (double)CUBE_COLUMNS : 1);
	const double height =
		projector->height / (projection == PROJECTION_CUBE ? (double)CUBE_ROWS : 1);
	const double shifting = projection == PROJECTION_PERSPECTIVE ? 1 / projector->pixel : 0;
	const double corner = (width * width + height * height) / 4;

	return (struct optics){
		projection,
		(float)width,
		(float)height,
		(float)(width / 2 - projector->camera.shift[0] * shifting),
		(float)(height / 2 + projector->camera.shift[1] * shifting + vista->horizon),
		(float)projector->pixel,
		(float)(1 / projector->pixel),
		(float)(vista->distortion / corner),
		(float)(VISTA_FIELD * corner),
	};
}

/* A direction of any length, and how it changes from one pixel to the next. */
struct rays {
	struct lanes3 way, right, down;
};

/* The matrix that takes one camera's space to another's. */
static inline void
turn_between(float turn[3][3], const struct projector *from, const struct projector *to)
{
	const struct vec3 columns[] = {from->right, from->up, from->back};
	const struct vec3 rows[] = {to->right, to->up, to->back};

	for (int i = 0; i < 3; i++)
		for (int j = 0; j < 3; j++)
			turn[i][j] = (float)vec3_dot(rows[i], columns[j]);
}

ALWAYS_INLINE struct rays
rays_turn(const float turn[3][3], struct rays rays)
{
	return (struct rays){lanes3_transform(turn, rays.way), lanes3_transform(turn, rays.right),
	                     lanes3_transform(turn, rays.down)};
}

/* The index, in the whole picture, of each sheet's first pixel. */
ALWAYS_INLINE ints
sheet_corner(const struct optics *optics, ints sheet)
{
	const ints is_lower = sheet >= CUBE_COLUMNS;

	return (sheet + (is_lower & CUBE_COLUMNS * ((int)optics->height - 1))) * (int)optics->width;
}

/* From a face's right, down and ahead to the camera's space, as cube_faces has them. */
ALWAYS_INLINE struct lanes3
face_out(ints face, floats right, floats down, floats ahead)
{
	const floats sign = lanes_to_float(1 - 2 * (face & 1));
	const struct lanes3 side = {sign * ahead, -down, sign * right};
	const struct lanes3 pole = {right, sign * ahead, -sign * down};
	const struct lanes3 end = {sign * right, -down, -sign * ahead};

	return lanes3_select(face < 2, side, lanes3_select(face < 4, pole, end));
}

/* The reverse, as the right, up and back of a camera that looks at the face. */
ALWAYS_INLINE struct lanes3
face_in(ints face, struct lanes3 v)
{
	const floats sign = lanes_to_float(1 - 2 * (face & 1));
	const struct lanes3 side = {sign * v.z, v.y, -sign * v.x};
	const struct lanes3 pole = {v.x, sign * v.z, -sign * v.y};
	const struct lanes3 end = {sign * v.x, v.y, sign * v.z};

	return lanes3_select(face < 2, side, lanes3_select(face < 4, pole, end));
}

ALWAYS_INLINE struct rays
rays_of_cube(const struct optics *optics, floats x, float y)
{
	const floats zero = {0}, u = x / optics->width,
		     column = lanes_min(lanes_floor(u), lanes_of(2));
	const float v = y / optics->height, row = v < 1 ? 0 : 1;
	const ints face = lanes_to_int(column + row * CUBE_COLUMNS);

	return (struct rays){
		face_out(face, 2 * (u - column) - 1, lanes_of(2 * (v - row) - 1), zero + 1),
		face_out(face, zero + 2 / optics->width, zero, zero),
		face_out(face, zero, zero + 2 / optics->height, zero)};
}

/* In the camera's space, for places along a row. */
ALWAYS_INLINE struct rays
rays_through(const struct optics *optics, floats x, float y)
{
	const floats zero = {0}, pixel = lanes_of(optics->pixel);
	const floats aside = (x - optics->middle_x) * pixel, above = (optics->middle_y - y) * pixel;

	if (optics->projection == PROJECTION_PERSPECTIVE)
		return (struct rays){
			{aside, above, zero - 1}, {pixel, zero, zero}, {zero, -pixel, zero}};
	if (optics->projection == PROJECTION_CUBE)
		return rays_of_cube(optics, x, y);
	const floats sine = lanes_sin(aside * (0.5f / PI_FLOAT)),
		     cosine = lanes_cos(aside * (0.5f / PI_FLOAT));
	const struct lanes3 level = {sine, zero, -cosine},
			    right = {cosine * pixel, zero, sine * pixel};

	if (optics->projection == PROJECTION_CYLINDRICAL)
		return (struct rays){{sine, above, -cosine}, right, {zero, -pixel, zero}};
	const floats pitch = lanes_of((optics->middle_y - y) * (0.5f / optics->height));
	const floats rise = lanes_sin(pitch), run = lanes_cos(pitch),
		     step = lanes_of(PI_FLOAT / optics->height);

	return (struct rays){
		{level.x * run, rise, level.z * run},
		lanes3_scale(right, run),
		lanes3_scale((struct lanes3){level.x * rise, -run, level.z * rise}, step)};
}

/* Where rays fall on a sheet, and how many of its columns and rows a pixel there spreads over. */
struct spots {
	floats x, y, wide, high;
	ints sheet;
};

ALWAYS_INLINE floats
lanes_hypot(floats a, floats b)
{
	return lanes_sqrt(a * a + b * b);
}

/* In tangents from the axis. What is behind lands far outside. */
ALWAYS_INLINE struct spots
spots_on_plane(struct rays rays)
{
	const floats near = 1 / lanes_max(-rays.way.z, lanes_of(1e-6f));
	const floats x = rays.way.x * near, y = rays.way.y * near;

	return (struct spots){.x = lanes_select(rays.way.z < 0, x, lanes_of(1e9f)),
	                      .y = -y,
	                      .wide = lanes_hypot(rays.right.x + x * rays.right.z,
	                                          rays.down.x + x * rays.down.z) *
	                              near,
	                      .high = lanes_hypot(rays.right.y + y * rays.right.z,
	                                          rays.down.y + y * rays.down.z) *
	                              near};
}

ALWAYS_INLINE struct spots
spots_on_cube(const struct optics *optics, struct rays rays)
{
	const struct lanes3 way = rays.way, size = lanes3_abs(way);
	const ints face = lanes_select_int(
		(size.x >= size.y) & (size.x >= size.z), -(way.x < 0),
		lanes_select_int(size.y >= size.z, 2 - (way.y < 0), 4 - (way.z > 0)));
	const struct spots on = spots_on_plane((struct rays){
		face_in(face, way), face_in(face, rays.right), face_in(face, rays.down)});

	return (struct spots){(on.x + 1) * optics->middle_x, (on.y + 1) * optics->middle_y,
	                      on.wide * optics->middle_x, on.high * optics->middle_y, face};
}

ALWAYS_INLINE struct spots
spots_in_perspective(const struct optics *optics, struct rays rays)
{
	const struct spots on = spots_on_plane(rays);
	const floats square = (on.x * on.x + on.y * on.y) * (optics->focal * optics->focal);
	const floats scale = optics->focal *
	                     (1 + optics->distortion * lanes_min(square, lanes_of(optics->field)));

	return (struct spots){optics->middle_x + on.x * scale, optics->middle_y + on.y * scale,
	                      on.wide * scale, on.high * scale, on.sheet};
}

ALWAYS_INLINE struct spots
spots_around(const struct optics *optics, struct rays rays)
{
	const struct lanes3 way = rays.way, right = rays.right, down = rays.down;
	const floats square = way.x * way.x + way.z * way.z + 1e-14f, run = lanes_sqrt(square);
	const floats inverse = 1 / square, lean = way.y * inverse;
	const floats climb = run * lanes_hypot(right.y - lean * (way.x * right.x + way.z * right.z),
	                                       down.y - lean * (way.x * down.x + way.z * down.z));
	struct spots spots = {.x = optics->middle_x +
	                           lanes_atan2(way.x, -way.z) * (2 * PI_FLOAT * optics->focal),
	                      .wide = lanes_hypot(way.x * right.z - way.z * right.x,
	                                          way.x * down.z - way.z * down.x) *
	                              inverse * optics->focal};

	if (optics->projection == PROJECTION_CYLINDRICAL) {
		spots.y = optics->middle_y - lean * run * optics->focal;
		spots.high = climb * inverse * optics->focal;
	} else {
		spots.y = optics->middle_y - lanes_atan2(way.y, run) * (2 * optics->height);
		spots.high = climb / (square + way.y * way.y) * (optics->height / PI_FLOAT);
	}
	return spots;
}

/* For rays in the camera's space. */
ALWAYS_INLINE struct spots
spots_of(const struct optics *optics, struct rays rays)
{
	return optics->projection == PROJECTION_PERSPECTIVE ? spots_in_perspective(optics, rays)
	       : optics->projection == PROJECTION_CUBE      ? spots_on_cube(optics, rays)
	                                                    : spots_around(optics, rays);
}
