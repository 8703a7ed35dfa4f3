/* Forward kinematics, with the nodes that follow and watch others. */
#pragma once

#include "scene/scene.h"

/* Brings every node's `pose` up to date, touching only what moved. The scene must be settled. */
void scene_pose(struct scene *scene);

/* The same for one node of a posed scene and those under it, but not for their followers. */
void scene_pose_under(const struct scene *scene, struct thing *top);

/* A hinge's angle or a slider's slide, after any leader and its limits. */
double pose_joint_value(const struct thing *joint);

/* The unit axis of a joint or a tie, in its own space. */
struct vec3 pose_joint_axis(const struct thing *joint);

/* The pose of a node's parent, or of the world if it has none. */
const struct pose *pose_above(const struct thing *node);

/*
 * The rotation that turns a node's front along `ahead`, with its top as near to `top` as can be.
 * Cameras and lights have their front at -z and their top at +y. Other nodes have theirs at +z and
 * +y, or at -y and +z in a world whose `up` is z.
 */
struct quat pose_facing(enum kind kind, struct vec3 up, struct vec3 ahead, struct vec3 top);
