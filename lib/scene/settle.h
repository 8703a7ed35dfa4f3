/* Makes a changed scene whole again. */
#pragma once

#include "scene/scene.h"

/*
 * Ends a tick's changes: resolves names, orders the nodes and checks what changed. Unknown names,
 * loops and meshes that do not add up are errors. It may be called again after further changes.
 */
bool scene_settle(struct scene *scene, struct error *err);
