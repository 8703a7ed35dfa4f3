/* The robot descriptions of ROS. */
#pragma once

#include "formats/import.h"

/* Fills a new scene with joints, each in its child link's frame, and the links' visuals. */
bool urdf_read(struct scene *scene, struct input *input, struct error *err);
