/* What the pictures of a scene say of their place in its clip. */
#pragma once

#include "base/range.h"
#include "image/tag.h"
#include "scene/scene.h"

/* For its present frame, in a stream of those in the range. */
static inline struct image_tag
scene_frame_tag(const struct scene *scene, struct range range)
{
	struct image_tag tag = image_tag_unknown();
	const long last = scene_last_frame(scene);

	tag.frame = scene->frame;
	tag.fps = scene_rate(scene);
	if (last >= 0)
		tag.left = range_count_after(range, scene->frame, last);
	return tag;
}
