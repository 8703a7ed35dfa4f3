/* Where the shadows of a box can fall. */
#pragma once

#include "impostor/inventory.h"

/* A long shadow is bounded in so many stretches. */
enum { SHADOW_PARTS = 6 };

/* From a point toward a lamp: a unit vector, and how far it is. */
struct vec3 shadow_way_to(const struct lamp *lamp, struct vec3 anchor, struct vec3 point,
                          double *distance);

/* Around the scenery in each stretch of a lamp's shadow. Any may be empty. */
void shadow_parts(struct bounds parts[SHADOW_PARTS], const struct inventory *inventory,
                  const struct renderer *renderer, const struct lamp *lamp, struct bounds box);

/* The same for what the box shades from the sky. */
struct bounds shadow_near(const struct inventory *inventory, const struct renderer *renderer,
                          struct bounds box);

/* Around all of those. */
struct bounds shadow_all(const struct inventory *inventory, const struct renderer *renderer,
                         struct bounds box);
