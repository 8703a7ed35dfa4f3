/* Bounding volumes: spheres, oriented boxes, and polytopes with fixed directions (k-DOPs). */
#pragma once

#include "math/bounds.h"
#include "volume/obb.h"

enum volume_kind {
	VOLUME_WIDE, /* oriented boxes, which a hierarchy keeps eight to a node */
	VOLUME_SPHERE,
	VOLUME_AABB,
	VOLUME_OBB,
	VOLUME_DOP6,
	VOLUME_DOP8,
	VOLUME_DOP14,
	VOLUME_DOP18,
	VOLUME_DOP26,
};

/* Ends with NULL. */
extern const char *const volume_names[];

enum { VOLUME_MOST_SLABS = 13 };

/* The least and greatest dot product with one of a k-DOP's directions. */
struct slab {
	double low, high;
};

union volume {
	struct {
		struct vec3 centre;
		double radius;
	} sphere;
	struct affine box;
	struct slab slabs[VOLUME_MOST_SLABS];
};

/* Unit vectors. A kind that is no k-DOP has none. */
struct volume_axes {
	const struct vec3 *items;
	int count;
};

struct volume_axes volume_axes(enum volume_kind kind);

/* How many bytes of the union a kind uses. */
size_t volume_size(enum volume_kind kind);

/* Around one or more points. */
void volume_fit(union volume *volume, enum volume_kind kind, const struct vec3 *points,
                size_t count);

/* Grows with the space enclosed. A k-DOP's is the cube of the geometric mean of its widths. */
double volume_bulk(const union volume *volume, enum volume_kind kind);

/* Grows with its width, and is quicker. */
double volume_girth(const union volume *volume, enum volume_kind kind);

/* No more than the distance between the two; 0 or less if they may overlap. */
double volume_gap(const union volume *a, const union volume *b, enum volume_kind kind);

/* A map, made ready to carry many volumes of one kind. */
struct volume_map {
	enum volume_kind kind;
	struct affine map;
	double stretch;

	/* Each direction, taken back through the map, as a sum of three of the directions. */
	struct tumble {
		int slabs[3];
		double weights[3], offset;
	} tumbles[VOLUME_MOST_SLABS];
};

void volume_map_init(struct volume_map *carrier, enum volume_kind kind, const struct affine *map);

/* A volume of the same kind around the mapped one. */
void volume_carry(union volume *carried, const union volume *volume,
                  const struct volume_map *carrier);
