#include "feet/walker.h"

#include "anim/posing.h"

/* A hip that goes further and faster than this, as at the seam of a loop, has been put there. */
static const double longest_move = 0.5, fastest_move = 20; /* legs, and legs a second */

bool
foot_nodes(const struct foot *foot, const struct scene *scene, struct thing *nodes[LEG_JOINT_COUNT])
{
	for (int i = 0; i < LEG_JOINT_COUNT; i++) {
		nodes[i] = foot->names[i] ? scene_find(scene, foot->names[i]) : NULL;
		if (foot->names[i] && !(nodes[i] && thing_is_node(nodes[i])))
			return false;
	}
	return true;
}

struct leg
foot_leg(const struct foot *foot, struct thing *const nodes[LEG_JOINT_COUNT])
{
	return (struct leg){nodes[LEG_HIP], nodes[LEG_KNEE], nodes[LEG_ANKLE], foot->bend_axis};
}

static bool
read_print(const struct foot *foot, const struct scene *scene, struct footprint *print)
{
	struct thing *nodes[LEG_JOINT_COUNT];

	if (!foot_nodes(foot, scene, nodes))
		return false;
	const struct leg leg = foot_leg(foot, nodes);
	print->hip = posing_place(leg.hip);
	for (enum point point = POINT_ANKLE; point < POINT_COUNT; point++)
		print->points[point] =
			posing_place(nodes[LEG_ANKLE + (point < foot->last ? point : foot->last)]);
	print->longest = leg_stretch(&leg) * vec3_distance(print->hip, posing_place(leg.ankle));
	return isfinite(print->longest);
}

void
walker_watch(struct walker *walker, const struct scene *scene, bool is_idle)
{
	const long frame = walker->frames++;
	struct tape *first = &walker->feet.items[0].tape;
	const struct vec3 before = tape_at(first, frame > 0 ? frame - 1 : 0)->hip;

	for (size_t i = 0; i < walker->feet.count; i++) {
		struct foot *foot = &walker->feet.items[i];

		is_idle |= !read_print(foot, scene, tape_at(&foot->tape, frame));
	}
	const double move = vec3_distance(before, tape_at(first, frame)->hip) / walker->leg;
	for (size_t i = 0; i < walker->feet.count; i++) {
		struct footprint *print = tape_at(&walker->feet.items[i].tape, frame);

		print->is_idle = is_idle;
		print->starts_shot =
			scene->cut || move > fmax(longest_move, fastest_move / walker->fps);
	}
}

bool
walker_next_shot(struct walker *walker, struct span *shot)
{
	struct tape *tape = &walker->feet.items[0].tape;

	shot->first = shot->end;
	while (shot->first < walker->frames && tape_at(tape, shot->first)->is_idle)
		shot->first++;
	for (shot->end = shot->first + 1; shot->end < walker->frames; shot->end++) {
		const struct footprint *print = tape_at(tape, shot->end);

		if (print->is_idle || print->starts_shot)
			break;
	}
	return shot->first < walker->frames;
}

long
walker_frames(const struct walker *walker, double seconds)
{
	return lround(fmax(seconds * walker->fps, 1));
}

double
walker_sole(const struct walker *walker, const struct footprint *print)
{
	double height = INFINITY;

	for (enum point point = POINT_ANKLE; point < POINT_COUNT; point++)
		height = fmin(height, vec3_dot(print->points[point], walker->up));
	return height;
}

void
walker_free(struct walker *walker)
{
	for (size_t i = 0; i < walker->feet.count; i++)
		tape_free(&walker->feet.items[i].tape);
	list_free(&walker->feet);
	free(walker->root);
	*walker = (struct walker){0};
}
