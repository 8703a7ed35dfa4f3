/* A study of the skeletons in a scene: their bones, and a sample of the poses they take. */
#pragma once

#include "anim/anatomy.h"
#include "math/bounds.h"
#include "scene/scene.h"

enum { NO_BONE = -1 };

/* A joint, with the link that joins it to its parent. */
struct bone {
	char *name;
	int parent; /* always an earlier bone, or NO_BONE */
	int first_child, next_sibling, child_count, descendants; /* of those in the body */
	enum side side; /* its name's, or else its parent's */
	enum part part;
	bool is_body; /* and not a mark on the ground or a helper */
	bool is_bare; /* its tree has hardly any shapes on it */

	/* Known once measured. */
	bool is_linked; /* to its parent */
	double length;  /* of that link, in world space; otherwise 0 */
	int top;        /* the bone at which the links above it end */
	double carried; /* the length of all the links below it */
	double reach;   /* the length of the longest chain of them */
	int heir;       /* the child with which that chain starts, or NO_BONE */
};

/* Empty when zeroed. */
struct skeleton {
	LIST(struct bone) bones;

	/* World transforms, a bone after another, evenly spread over all that were watched. */
	LIST(struct affine) samples;
	size_t pose_count;
	long watched;
	int halvings; /* of the share of poses that are kept */

	double size; /* the usual diagonal of the box around the body; known once measured */
};

/*
 * Lists the joints, and the empty nodes that end their chains. A large tree of empty nodes is a
 * skeleton too, as is a scene of nothing else. It must be settled.
 */
bool skeleton_find(struct skeleton *skeleton, const struct scene *scene, struct error *err);

/* Fills in each bone's world transform. That of a bone not in the scene is left as it is. */
void skeleton_read_pose(const struct skeleton *skeleton, struct scene *scene, struct affine *pose);

/* Takes note of the scene's present pose. Memory stays bounded, however many there are. */
bool skeleton_watch(struct skeleton *skeleton, struct scene *scene, struct error *err);

/* Whether the next skeleton_watch will look at the scene, or only count it. */
bool skeleton_wants_pose(const struct skeleton *skeleton);

/* Forgets so many of the first poses watched, unless no other is left. */
void skeleton_forget_opening(struct skeleton *skeleton, long frames);

/*
 * Many rigs hang the body from a joint that stays on the ground or at the origin. This takes such
 * marks out of the body; finding and measuring both call it.
 */
void skeleton_set_marks_aside(struct skeleton *skeleton);

/* Ends the watching. */
void skeleton_measure(struct skeleton *skeleton);

/* Which way the measured skeleton stands. */
enum up_axis skeleton_guess_up(const struct skeleton *skeleton);

/* Of the usual units, the one that makes it most nearly life size; in metres. */
double skeleton_guess_unit(const struct skeleton *skeleton);

static inline const struct affine *
skeleton_pose(const struct skeleton *skeleton, size_t pose)
{
	return skeleton->samples.items + pose * skeleton->bones.count;
}

/* From one bone to another in a pose. */
static inline struct vec3
bones_apart(const struct affine *pose, int from, int to)
{
	return vec3_sub(pose[to].origin, pose[from].origin);
}

/* The same as a unit vector, or zero if they are at one place. */
static inline struct vec3
bones_direction(const struct affine *pose, int from, int to)
{
	return vec3_unit(bones_apart(pose, from, to), vec3(0, 0, 0));
}

/* The lowest bone that is at or above both, or NO_BONE. */
int skeleton_fork(const struct skeleton *skeleton, int a, int b);

/* Whether a bone is at or under another. */
bool skeleton_is_within(const struct skeleton *skeleton, int bone, int ancestor);

/* Over the poses that are kept. */
double skeleton_mean_distance(const struct skeleton *skeleton, int a, int b);

/* The box around the body in one pose. */
struct bounds skeleton_bounds(const struct skeleton *skeleton, const struct affine *pose);

void skeleton_free(struct skeleton *skeleton);
