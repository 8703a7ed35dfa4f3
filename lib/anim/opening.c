#include "anim/opening.h"

/* Resampling spreads the jump over one frame of the original, which is seldom longer than this. */
static const double longest_jump = 0.05; /* seconds */

/* The joints' mean movement, apart from that of the whole, as a share of the body's size. */
static double
change_of_shape(const struct skeleton *skeleton, const struct affine *from, const struct affine *to)
{
	const struct bounds box = skeleton_bounds(skeleton, to);
	const size_t count = skeleton->bones.count;
	struct vec3 drift = {0};
	double sum = 0;

	for (size_t i = 0; i < count; i++)
		drift = vec3_step(drift, vec3_sub(to[i].origin, from[i].origin), 1 / (double)count);
	for (size_t i = 0; i < count; i++)
		if (skeleton->bones.items[i].is_body)
			sum += vec3_distance(to[i].origin, vec3_add(from[i].origin, drift));
	return sum > 0 ? sum / (double)count / fmax(vec3_length(bounds_size(box)), 1e-100) : 0;
}

bool
opening_watch(struct opening *opening, const struct skeleton *skeleton, struct scene *scene,
              struct error *err)
{
	const size_t count = skeleton->bones.count;

	if (opening->step_count == OPENING_STEPS)
		return true;
	if (opening->held == 0) {
		opening->fps = rate_value(scene_rate(scene));
		opening->pose = memory_new(count, sizeof *opening->pose, err);
		opening->previous = memory_new(count, sizeof *opening->previous, err);
		if (!opening->pose || !opening->previous)
			return false;
	}
	skeleton_read_pose(skeleton, scene, opening->pose);

	const double step =
		opening->held > 0 ? change_of_shape(skeleton, opening->previous, opening->pose) : 0;
	if (opening->step_count == 0 && step < 1e-6)
		opening->held++;
	else
		opening->steps[opening->step_count++] = step;
	for (size_t i = 0; i < count; i++)
		opening->previous[i] = opening->pose[i];
	return true;
}

/* Whether the first steps make a long way, and far more quickly than those that follow. */
static bool
is_jump(const struct opening *opening, int length)
{
	double way = 0, after = 0;

	for (int i = 0; i < length; i++)
		way += opening->steps[i];
	for (int i = length; i < opening->step_count && i < 2 * length + 4; i++)
		after = fmax(after, opening->steps[i]);
	return way > 0.03 && way / length > 3 * after;
}

long
opening_length(const struct opening *opening)
{
	const double longest = ceil(longest_jump * opening->fps) + 1;

	for (int length = 1; length <= longest && length < opening->step_count; length++)
		if (is_jump(opening, length))
			return opening->held + length - 1;
	return 0;
}

void
opening_free(struct opening *opening)
{
	free(opening->pose);
	free(opening->previous);
	*opening = (struct opening){0};
}
