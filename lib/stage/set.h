/* The floor, lights and camera, as records. Each joins the scene under a name not yet taken. */
#pragma once

#include "scene/scene.h"
#include "stage/follow.h"
#include "stage/ground.h"

/* The subject's `size` sets that of the tiles, and the `breadth` of the view where they fade. */
bool set_add_floor(struct scene *scene, const struct ground *ground, double size, double breadth,
                   struct error *err);

/* Returns the sun, or NULL on error. */
struct thing *set_add_lights(struct scene *scene, double size, struct error *err);

/* Places the sun for a camera that lies this way from the subject. */
bool set_turn_sun(struct scene *scene, struct thing *sun, struct vec3 back, struct error *err);

/* Returns the camera, or NULL on error. */
struct thing *set_add_camera(struct scene *scene, double fov, double aspect, struct error *err);

bool set_aim_camera(struct scene *scene, struct thing *camera, const struct aim *aim,
                    struct error *err);
