/* What the parts of the BVH reader share. */
#pragma once

#include "base/text.h"
#include "scene/scene.h"

enum { BVH_MOST_CHANNELS = 9, BVH_NO_PARENT = -1 };

struct bvh_channel {
	enum { BVH_POSITION, BVH_ROTATION, BVH_SCALE } type;
	int axis;
};

struct bvh_joint {
	char *name; /* as the file has it; NULL for an End Site */
	int parent;
	struct location where;
	double offset[3];
	struct bvh_channel channels[BVH_MOST_CHANNELS];
	int channel_count;
	bool has_channels;
	struct thing *node;
};

struct bvh {
	struct text_reader text;
	struct buffer line;
	char *rest; /* the unread part of the line */
	LIST(struct bvh_joint) joints;
	size_t channel_count;
};

/* Passes over blanks, and tells whether the present line holds more than a comment after them. */
bool bvh_line_has_text(struct bvh *bvh);

/* Moves to the next line that holds anything, unless this one still does. False at the end. */
bool bvh_find_text(struct bvh *bvh, struct error *err);

/* Consumes this keyword if it comes next, in any letter case, and any colon after it. */
bool bvh_accept(struct bvh *bvh, const char *keyword, struct error *err);

/* Consumes a number on the present line, with a decimal point or comma. */
bool bvh_number(struct bvh *bvh, double *number, struct error *err);

/* Fails, saying that this was wanted and what stands there instead. */
bool bvh_expected(struct bvh *bvh, const char *wanted, struct error *err);

/* Reads through the word MOTION, or to the end of a file without it, and declares the nodes. */
bool bvh_read_hierarchy(struct bvh *bvh, struct scene *scene, bool *has_motion, struct error *err);
