/* Ties deformers to the shapes that they act on. */
#pragma once

#include "scene/scene.h"

/*
 * Fills in each node's list of deformers, and writes into new curves, surfaces and strands what
 * their records leave to the scene. The nodes must be in order.
 */
void binding_link(struct scene *scene);

/*
 * Writes into a new deformer what its record leaves to the present state of the scene: a skin's
 * joints and their rest pose, or the range of a warp. Later programs then need not know that state.
 * It may leave the scene's links stale, and then wants calling again.
 */
bool binding_complete(struct scene *scene, struct thing *deformer, struct error *err);
