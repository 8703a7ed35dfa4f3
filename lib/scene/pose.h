/* Forward kinematics. */
#pragma once

#include "scene/scene.h"

/* Brings every node's `pose` up to date, touching only what moved. The scene must be settled. */
void scene_pose(struct scene *scene);
