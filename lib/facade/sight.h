/* From pixels to the shapes and back, a vector at a time. For files named *_simd.c. */
#pragma once

#include "facade/site.h"
#include "plane/sample.h"
#include "ray/cast.h"

static inline struct lanes3
planes_load3(const struct plane planes[3], int x, int y)
{
	return (struct lanes3){plane_load(&planes[0], x, y), plane_load(&planes[1], x, y),
	                       plane_load(&planes[2], x, y)};
}

static inline void
planes_store3(const struct plane planes[3], int x, int y, struct lanes3 values)
{
	plane_store(&planes[0], x, y, values.x);
	plane_store(&planes[1], x, y, values.y);
	plane_store(&planes[2], x, y, values.z);
}

static inline struct lanes3
planes_gather3(const struct plane planes[3], const struct taps *taps)
{
	return (struct lanes3){plane_gather(&planes[0], taps), plane_gather(&planes[1], taps),
	                       plane_gather(&planes[2], taps)};
}

/* A camera in perspective, in floats. */
struct lens {
	struct lanes3 origin;
	struct lanes3 corner, across, down; /* a step of one depth, as in struct view */
	struct lanes3 ahead, to_x,
		to_y; /* dotted with a way: its depth, and its x and y times that */
	float pixel, width, height;
};

static inline struct lens
lens_of(const struct projector *projector)
{
	const struct vec3 corner = projector_sightline(projector, 0, 0).step;
	const struct vec3 right = vec3_scale(projector->right, 1 / projector->pixel),
			  down = vec3_scale(projector->up, -1 / projector->pixel);

	return (struct lens){
		lanes3_of_vector(projector->camera.position),
		lanes3_of_vector(corner),
		lanes3_of_vector(vec3_scale(projector->right, projector->pixel)),
		lanes3_of_vector(vec3_scale(projector->up, -projector->pixel)),
		lanes3_of_vector(vec3_negate(projector->back)),
		lanes3_of_vector(vec3_step(right, projector->back, vec3_dot(right, corner))),
		lanes3_of_vector(vec3_step(down, projector->back, vec3_dot(down, corner))),
		(float)projector->pixel,
		(float)projector->width,
		(float)projector->height};
}

static inline struct lanes3
lens_step(const struct lens *lens, floats x, float y)
{
	return lanes3_step(lanes3_step(lens->corner, lens->across, x), lens->down, lanes_of(y));
}

/* Where the end of a way from the camera falls. The rest is finite even where it is not within. */
struct falling {
	floats x, y, nearness;
	ints is_within;
};

static inline struct falling
lens_place(const struct lens *lens, struct lanes3 way)
{
	const floats depth = lanes3_dot(way, lens->ahead),
		     nearness = 1 / lanes_max(depth, lanes_of(1e-9f)),
		     x = lanes3_dot(way, lens->to_x) * nearness,
		     y = lanes3_dot(way, lens->to_y) * nearness;

	return (struct falling){x, y, nearness,
	                        (depth > 0) & (x >= 0) & (x <= lens->width) & (y >= 0) &
	                                (y <= lens->height)};
}

/* Places on the shapes, or where there are none, directions. */
struct spots {
	ints facet;           /* or RAY_NOTHING */
	struct lanes3 point;  /* on the facet; else the eye */
	struct lanes3 normal; /* on the side that is seen; else against the direction */
	struct lanes3 way;    /* in which it is looked at, of unit length */
	floats nearness;      /* from the camera that found it, or 0 */
	floats area;          /* that a pixel covers of the facet, or as a solid angle */
};

/* Those that places along a row show. */
#define site_cast SIMD(site_cast)
void site_cast(const struct site *site, const struct lens *lens, floats x, float y,
               struct spots *spots);

/* How a photograph sees spots. */
struct glimpse {
	struct falling at;
	struct lanes3 way; /* from its camera, of unit length */
	floats facing;     /* the cosine of that with the normal */
	floats margin;     /* as in a photo, and 0 where the spot is not seen */
};

static inline struct glimpse
photo_glimpse(const struct photo *photo, const struct lens *lens, const struct spots *spots)
{
	const ints is_solid = spots->facet != RAY_NOTHING;
	const struct lanes3 way =
		lanes3_select(is_solid, lanes3_sub(spots->point, lens->origin), spots->way);
	struct glimpse seen = {.at = lens_place(lens, way), .way = lanes3_unit(way)};

	seen.facing = -lanes3_dot(seen.way, spots->normal);
	const ints might = seen.at.is_within & (seen.facing > 0.02f);

	if (!lanes_any(might))
		return seen;
	const struct taps taps = plane_taps(&photo->nearness, seen.at.x, seen.at.y);
	const floats own = lanes_keep(is_solid, seen.at.nearness),
		     slack = own * lens->pixel * (1.5f + 1 / seen.facing);

	seen.margin = lanes_keep(
		might & (lanes_abs(plane_gather(&photo->nearness, &taps) - own) <= slack),
		plane_gather(&photo->margins, &taps));
	return seen;
}

/* Room for the lens of each photograph, filled in. The caller frees it. */
#define site_lenses SIMD(site_lenses)
struct lens *site_lenses(const struct site *site, struct error *err);

/* Colours in sRGB, and from 0 to 1, how far they are to be believed. */
struct blend {
	struct lanes3 color;
	floats trust;
};

/*
 * View-dependent texture mapping: the photographs that see each spot, weighted by how nearly they
 * look its way and how finely they show it. If `is_choosy`, the best counts for nearly all.
 */
#define site_blend SIMD(site_blend)
struct blend site_blend(const struct site *site, const struct lens *lenses,
                        const struct spots *spots, bool is_choosy);
