#include "feet/floor.h"

#include "feet/poll.h"

/* In legs. */
static const double step_height = 0.12; /* a contact so much lower is on a lower floor */
static const double least_sinking = 0.02;
static const double most_sinking = 0.6; /* any more, and the clip has its origin at the hips */

/* The heights of a figure's soles. */
struct levels {
	struct poll standing, all;
	double lowest, first; /* of the contacts' means */
	long first_frame;
};

double
floor_of_scene(const struct scene *scene)
{
	const struct vec3 up = scene_up(scene);

	for (size_t i = 0; i < scene->nodes.count; i++) {
		const struct thing *node = scene->nodes.items[i];
		const struct vec3 normal = quat_rotate(node->pose.turn, vec3_axis(1));

		if (node->kind == KIND_PLANE && vec3_dot(normal, up) > 0.9999)
			return vec3_dot(node->pose.world.origin, up);
	}
	return 0;
}

static void
add_contact(struct levels *levels, const struct walker *walker, struct tape *tape, struct span run)
{
	double mean = 0;

	for (long frame = run.first; frame < run.end; frame++)
		mean += walker_sole(walker, tape_at(tape, frame)) / (double)span_length(run);
	levels->lowest = fmin(levels->lowest, mean);
	if (run.first < levels->first_frame) {
		levels->first_frame = run.first;
		levels->first = mean;
	}
}

static void
add_foot(struct levels *levels, const struct walker *walker, struct tape *tape)
{
	const long stride = poll_stride((walker->frames + 1) * (long)walker->feet.count);
	const struct span clip = {0, walker->frames};

	for (long frame = 0; frame < walker->frames; frame += stride) {
		const struct footprint *print = tape_at(tape, frame);

		if (!print->is_idle)
			poll_add(&levels->all, walker_sole(walker, print));
		if (footprint_stands(print, POINT_ANKLE))
			poll_add(&levels->standing, walker_sole(walker, print));
	}
	for (struct span run = {0}; tape_next_run(tape, clip, footprint_stands, POINT_ANKLE, &run);)
		add_contact(levels, walker, tape, run);
}

void
floor_find(struct walker *walker, double asked, double likely)
{
	struct levels levels = {
		.lowest = INFINITY, .first = -INFINITY, .first_frame = walker->frames};

	for (size_t i = 0; i < walker->feet.count; i++)
		add_foot(&levels, walker, &walker->feet.items[i].tape);
	walker->floor = levels.standing.count > 0 ? poll_quantile(&levels.standing, 0.1)
	                                          : poll_quantile(&levels.all, 0);
	if (levels.lowest < walker->floor - step_height * walker->leg)
		walker->floor = levels.lowest;

	const double sinking = (likely - fmax(levels.first, walker->floor)) / walker->leg;
	if (!isnan(asked))
		walker->lift = asked - walker->floor;
	else if (sinking > least_sinking && sinking < most_sinking)
		walker->lift = likely - walker->floor;
}
