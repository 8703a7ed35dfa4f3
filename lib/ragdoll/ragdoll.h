/* Runs `ragdoll=1`: makes each bone under such a node a body, in the terms of pegbar-physics(5). */
#pragma once

#include "scene/scene.h"

/* Empty when zeroed. */
struct ragdolls {
	LIST(struct doll *) made;
};

/* Call it after the declarations and in every frame, before bodies are moved. It leaves the scene
 * settled. */
bool ragdolls_apply(struct ragdolls *ragdolls, struct scene *scene, struct error *err);

void ragdolls_free(struct ragdolls *ragdolls);
