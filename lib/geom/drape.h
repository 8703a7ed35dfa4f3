/* A grid of cloth hung from pins, as catenaries and then relaxed (Weil 1986). */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"
#include "math/vec3.h"

struct drape {
	size_t columns, rows;
	double across, along; /* a thread's lengths to the next column and row; above 0 */
	const uint32_t *pins; /* at least one; each is row × columns + column */
	size_t pin_count;
	struct vec3 down; /* of unit length */
};

/*
 * Takes the cloth as it lies flat, with the pinned points where they are held, and moves the rest.
 * It knows of no obstacles, and tight folds may pass through each other.
 */
bool drape_cloth(const struct drape *drape, struct vec3 *points, struct error *err);

/*
 * Fills in the points between the first and the last, so that they hang with equal chords of this
 * length. With no slack they are spread along the straight line.
 */
void drape_line(struct vec3 *points, size_t count, double chord, struct vec3 down);
