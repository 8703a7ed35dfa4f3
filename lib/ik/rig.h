/* The joints that some goals can move, taken out of a scene to be posed many times over. */
#pragma once

#include "scene/scene.h"

enum { RIG_NONE = -1 };

/* What a solver may change about a bone. */
struct setting {
	double value;     /* a hinge's degrees, or a slider's slide */
	struct quat turn; /* within the parent, but for a hinge's angle */
};

struct bone {
	struct thing *node;
	int parent;           /* or RIG_NONE, if all above it stands still */
	enum joint_type type; /* fixed unless some goal may move it */
	struct vec3 position, scale, axis;
	bool is_rigid; /* nothing scales or mirrors it */
	double min, max;
	struct quat given, half_turned; /* as it came; and a hinge's at 180 degrees */
	int leader;                     /* the bone that it mimics, or RIG_NONE */
	double ratio, offset;
	int freedom; /* the first of its own, or its leader's */

	struct setting setting;
	struct affine world;
	struct quat turn;
};

struct goal {
	const struct thing *node;
	int end;
	bool turns; /* it asks for an orientation too */
	struct vec3 position;
	struct quat turn;
	double reach; /* a length to compare its distances with angles by */
	bool is_too_far;
};

/* Empty when zeroed. */
struct rig {
	LIST(struct bone) bones; /* parents first */
	LIST(struct goal) goals;
	int freedom_count;
	double metre;
	LIST(int) places; /* of each of the scene's things among the bones */
};

/* Takes these goals, and the present pose of a posed scene. */
bool rig_build(struct rig *rig, const struct scene *scene, const struct thing *const *goals,
               size_t count, struct error *err);

/* Brings `world` and `turn` up to date with the settings. */
void rig_pose(struct rig *rig);

/* Gives the scene's joints their settings. */
bool rig_store(const struct rig *rig, struct scene *scene, struct error *err);

void rig_free(struct rig *rig);

static inline int
bone_freedoms(const struct bone *bone)
{
	return bone->type == JOINT_FIXED    ? 0
	       : bone->type == JOINT_BALL   ? 3
	       : bone->type == JOINT_SADDLE ? 2
	                                    : 1;
}
