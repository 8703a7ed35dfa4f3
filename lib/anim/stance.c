/* Guesses at a skeleton's up axis and unit, for files that state neither. */
#include "anim/skeleton.h"

/* The nearest joint above where the body branches. */
static int
hub_above(const struct skeleton *skeleton, int index)
{
	const struct bone *bones = skeleton->bones.items;

	while (bones[index].is_linked) {
		index = bones[index].parent;
		if (bones[index].child_count > 1 && bones[index].part != PART_FOOT)
			break;
	}
	return index;
}

/* The mean direction from the feet to the trunk; zero if nothing is called a foot. */
static struct vec3
leg_direction(const struct skeleton *skeleton)
{
	struct vec3 sum = {0};
	double count = 0;

	for (size_t i = 0; i < skeleton->bones.count; i++) {
		if (skeleton->bones.items[i].part != PART_FOOT)
			continue;
		const int hub = hub_above(skeleton, (int)i);
		for (size_t j = 0; j < skeleton->pose_count; j++) {
			const struct affine *pose = skeleton_pose(skeleton, j);

			sum = vec3_add(sum, vec3_unit(vec3_sub(pose[hub].origin, pose[i].origin),
			                              vec3(0, 0, 0)));
			count++;
		}
	}
	return vec3_scale(sum, 1 / fmax(count, 1));
}

/*
 * Along the true up axis the legs point, the lowest joint stays at one height, that height is
 * near zero, and the body is tall. Any one of these may fail, so they vote.
 */
static double
votes_for(const struct skeleton *skeleton, struct vec3 up)
{
	const double count = (double)skeleton->pose_count, size = skeleton->size;
	double mean = 0, square = 0, height = 0;

	for (size_t i = 0; i < skeleton->pose_count; i++) {
		const struct bounds box = skeleton_bounds(skeleton, skeleton_pose(skeleton, i));
		const double lowest = vec3_dot(box.low, up) / size;

		mean += lowest / count;
		square += lowest * lowest / count;
		height += vec3_dot(bounds_size(box), up) / size / count;
	}
	const double wander = sqrt(fmax(square - mean * mean, 0));
	return 0.7 * vec3_dot(leg_direction(skeleton), up) + 0.6 * exp(-wander / 0.03) +
	       0.9 * exp(-fabs(mean) / 0.06) + 0.4 * height;
}

enum up_axis
skeleton_guess_up(const struct skeleton *skeleton)
{
	const double habit = 0.45; /* most files have y up */

	return skeleton->size > 0 && votes_for(skeleton, vec3_axis(2)) >
	                                     votes_for(skeleton, vec3_axis(1)) + habit
	               ? UP_Z
	               : UP_Y;
}

static bool
is_only_hands(const struct skeleton *skeleton)
{
	size_t fingers = 0;

	for (size_t i = 0; i < skeleton->bones.count; i++) {
		const enum part part = skeleton->bones.items[i].part;

		if (part == PART_FOOT || part == PART_HEAD || part == PART_PELVIS)
			return false;
		fingers += part == PART_FINGER;
	}
	return fingers > 0;
}

/* How far the farthest joint usually is from the top of its tree: a leg's length, in a person. */
static double
usual_reach(const struct skeleton *skeleton)
{
	const struct bone *bones = skeleton->bones.items;
	double sum = 0;

	for (size_t i = 0; i < skeleton->pose_count; i++) {
		const struct affine *pose = skeleton_pose(skeleton, i);
		double reach = 0;

		for (size_t j = 0; j < skeleton->bones.count; j++)
			reach = fmax(reach,
			             vec3_distance(pose[j].origin, pose[bones[j].top].origin));
		sum += reach;
	}
	return sum / fmax((double)skeleton->pose_count, 1);
}

double
skeleton_guess_unit(const struct skeleton *skeleton)
{
	/* The last is the 1/0.45 inch of the Carnegie Mellon collection. */
	static const double units[] = {1, 0.1, 0.01, 0.001, 0.0254, 0.0254 / 0.45};
	const double reach = usual_reach(skeleton),
		     lifelike = is_only_hands(skeleton) ? 0.18 : 0.98;
	double best = units[0];

	for (size_t i = 1; i < COUNT_OF(units) && reach > 0; i++)
		if (fabs(log(units[i] * reach / lifelike)) < fabs(log(best * reach / lifelike)))
			best = units[i];
	return best;
}
