/* The camera that took a picture, among the further fields of its tag: see pegbar-camera(5). */
#pragma once

#include "geom/camera.h"
#include "image/tag.h"

/* Replaces any camera that the tag has. Other fields stay, if there is room for them. */
void image_tag_set_camera(struct image_tag *tag, const struct camera *camera);

/* For a filter that changes what the picture shows where. */
void image_tag_drop_camera(struct image_tag *tag);

/* False if the tag has no camera, which is no error, or has a faulty one, which is. */
bool image_tag_camera(const struct image_tag *tag, struct camera *camera, struct error *err);
