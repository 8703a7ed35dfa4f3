/* Cameras that a program has worked out, as records. */
#pragma once

#include "geom/camera.h"
#include "scene/scene.h"

/* Declares one in perspective, as scene_declare_unique does. `aspect` is its picture's. */
bool scene_add_camera(struct scene *scene, const char *name, const struct camera *camera,
                      double aspect, struct error *err);
