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

/* The mean direction from the feet to the trunk, and on to the head; zero if none is named. */
static struct vec3
body_direction(const struct skeleton *skeleton)
{
	struct vec3 sum = {0};
	double count = 0;

	for (size_t i = 0; i < skeleton->bones.count; i++) {
		const enum part part = skeleton->bones.items[i].part;

		if (part != PART_FOOT && part != PART_HEAD)
			continue;
		const int hub = hub_above(skeleton, (int)i);
		for (size_t j = 0; j < skeleton->pose_count; j++) {
			const struct affine *pose = skeleton_pose(skeleton, j);
			const struct vec3 way = bones_direction(pose, (int)i, hub);

			sum = vec3_step(sum, way, part == PART_FOOT ? 1 : -1);
			count++;
		}
	}
	return vec3_scale(sum, 1 / fmax(count, 1));
}

/* Whether places are measured from the body's own top joint, and so tell nothing of a floor. */
static bool
is_centred(const struct skeleton *skeleton)
{
	size_t top = 0;

	while (!skeleton->bones.items[top].is_body)
		top++;
	for (size_t i = 0; i < skeleton->pose_count; i++)
		if (vec3_length(skeleton_pose(skeleton, i)[top].origin) > 0.03 * skeleton->size)
			return false;
	return true;
}

/* Along the true up axis the lowest joint stays at one height, and that height is near zero. */
static double
votes_of_floor(const struct skeleton *skeleton, struct vec3 up)
{
	const double count = (double)skeleton->pose_count;
	double mean = 0, square = 0;

	for (size_t i = 0; i < skeleton->pose_count; i++) {
		const struct bounds box = skeleton_bounds(skeleton, skeleton_pose(skeleton, i));
		const double lowest = vec3_dot(box.low, up) / skeleton->size;

		mean += lowest / count;
		square += lowest * lowest / count;
	}
	return 0.6 * exp(-sqrt(fmax(square - mean * mean, 0)) / 0.08) +
	       0.9 * exp(-fabs(mean) / 0.06);
}

/* Along it, too, a body stands and is tall, unless it lies down. */
static double
votes_of_posture(const struct skeleton *skeleton, struct vec3 up)
{
	double height = 0;

	for (size_t i = 0; i < skeleton->pose_count; i++)
		height += vec3_dot(
			bounds_size(skeleton_bounds(skeleton, skeleton_pose(skeleton, i))), up);
	return 0.3 * (vec3_dot(body_direction(skeleton), up) +
	              height / skeleton->size / (double)skeleton->pose_count);
}

enum up_axis
skeleton_guess_up(const struct skeleton *skeleton)
{
	const struct vec3 y = vec3_axis(1), z = vec3_axis(2);

	if (!(skeleton->size > 0))
		return UP_Y;
	const double posture = votes_of_posture(skeleton, z) - votes_of_posture(skeleton, y);
	const double floor = votes_of_floor(skeleton, z) - votes_of_floor(skeleton, y);

	/* Most files have y up, so where there is a floor, posture alone is not enough. */
	return (is_centred(skeleton) ? posture > 0.3 : posture + floor > 0.62) ? UP_Z : UP_Y;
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
