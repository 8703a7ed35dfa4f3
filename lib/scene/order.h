/* Puts a scene's nodes in an order in which they can be posed. */
#pragma once

#include "scene/scene.h"

/*
 * Fills scene->nodes from the links that scene_settle has made. Loops, and hierarchies or instances
 * beyond the limits, are errors.
 */
bool scene_order_nodes(struct scene *scene, struct error *err);
