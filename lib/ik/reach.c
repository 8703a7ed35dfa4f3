#include "ik/reach.h"

#include "ik/blend.h"
#include "ik/rigging.h"
#include "ik/tally.h"
#include "math/order.h"
#include "scene/pose.h"

struct reacher {
	struct scene *scene;
	LIST(uint64_t) own; /* the rising ids of the goals that came unsolved */
	uint64_t last_id;   /* of the scene, when those were listed */

	struct chains chains;
	struct rig rig;
	struct recall recall;
	struct solver solver;
	struct blend blend;
	struct overrides overrides;
	struct tally tally;
};

static bool
is_own(const struct reacher *reacher, const struct thing *goal)
{
	return reacher->own.count > 0 && bsearch(&goal->id, reacher->own.items, reacher->own.count,
	                                         sizeof goal->id, order_ids);
}

/* Takes on the things that have been declared since the last call, and marks the goals as solved.
 */
static bool
adopt(struct reacher *reacher, struct error *err)
{
	struct scene *scene = reacher->scene;

	for (size_t i = 0; i < scene->things.count && reacher->last_id != scene->last_id; i++) {
		struct thing *thing = scene->things.items[i];

		if (thing->kind == KIND_GOAL && thing->id > reacher->last_id &&
		    !thing_int(thing, KEY_SOLVED) &&
		    !(list_push(&reacher->own, thing->id, err) &&
		      scene_set_real(scene, thing, KEY_SOLVED, 1, err)))
			return false;
	}
	reacher->last_id = scene->last_id;
	return recall_begin(&reacher->recall, scene, reacher->solver.params.roams, err);
}

static bool
list_chains(struct reacher *reacher, struct error *err)
{
	const struct scene *scene = reacher->scene;

	chains_clear(&reacher->chains);
	for (size_t i = 0; i < scene->things.count; i++) {
		const struct thing *thing = scene->things.items[i];

		if (thing->kind == KIND_GOAL && thing_int(thing, KEY_VISIBLE) &&
		    thing_real(thing, KEY_WEIGHT) > 0 && is_own(reacher, thing) &&
		    !chains_add(&reacher->chains, thing, err))
			return false;
	}
	return chains_arrange(&reacher->chains, scene, err);
}

static bool
solve_team(struct reacher *reacher, size_t first, size_t count, struct error *err)
{
	struct scene *scene = reacher->scene;
	struct solver *solver = &reacher->solver;
	struct rig *rig = &reacher->rig;
	struct residual left;

	solver->frame = scene->frame;
	solver->has_flipped = false;
	solver->stepper.step_count = 0;
	if (!rig_build(rig, scene, &reacher->chains, first, count, &reacher->recall, err) ||
	    !blend_solve(&reacher->blend, solver, rig, &reacher->recall, &left, err))
		return false;
	if (!stepper_accepts(&solver->stepper, left))
		tally_miss(&reacher->tally, rig, left, scene->frame);
	if (solver->has_flipped)
		frame_count_add(&reacher->tally.flips, scene->frame);
	for (size_t i = 0; i < rig->links.count; i++)
		if (!link_store(&rig->links.items[i], scene, &reacher->overrides, err))
			return false;
	return tally_rows(&reacher->tally, rig, scene, solver->stepper.step_count, err);
}

static bool
solve_frame(struct reacher *reacher, struct error *err)
{
	overrides_expire(&reacher->overrides, reacher->scene);
	frame_count_add(&reacher->tally.frames, reacher->scene->frame);
	if (!adopt(reacher, err) || !list_chains(reacher, err))
		return false;
	const struct chain *chains = reacher->chains.list.items;

	for (size_t first = 0, end = 0; first < reacher->chains.list.count; first = end) {
		while (end < reacher->chains.list.count && chains[end].team == chains[first].team)
			end++;
		if (first == 0 || chains[first].turn != chains[first - 1].turn)
			scene_pose(reacher->scene);
		if (!solve_team(reacher, first, end - first, err))
			return false;
	}
	return true;
}

static bool
run(struct reacher *reacher, struct timeline *timeline, struct scene_writer *writer,
    struct error *err)
{
	struct scene *scene = reacher->scene = timeline->scene;

	/* A still's one frame is its declarations, so they wait to be solved. */
	const bool is_still = timeline_is_still(timeline);

	notes_warn_of_motion(&scene->notes, err);
	reacher->solver.seconds = rate_time(scene_rate(scene), 1);
	if (!tally_header(&reacher->tally, err) || !adopt(reacher, err) ||
	    !(is_still || scene_write(writer, scene, err)))
		return false;
	while (timeline_next(timeline, err) && solve_frame(reacher, err) &&
	       scene_write(writer, scene, err) && overrides_lift(&reacher->overrides, scene, err))
		continue;
	return timeline_finish(timeline, err) && !error_failed(err);
}

static void
reacher_free(struct reacher *reacher)
{
	list_free(&reacher->own);
	chains_free(&reacher->chains);
	rig_free(&reacher->rig);
	recall_free(&reacher->recall);
	stepper_free(&reacher->solver.stepper);
	blend_free(&reacher->blend);
	overrides_free(&reacher->overrides);
	tally_free(&reacher->tally);
}

bool
reach_stream(const struct reach_params *params, const struct timeline_params *input,
             struct scene_writer *writer, struct spool *report, struct error *err)
{
	struct reacher reacher = {.solver.params = {params->method, params->elbow, params->restarts,
	                                            params->seed, params->is_cold},
	                          .solver.stepper.tolerance = params->tolerance,
	                          .tally.table = report};
	struct timeline timeline;

	if (timeline_open(&timeline, input, err) && run(&reacher, &timeline, writer, err) &&
	    tally_report(&reacher.tally, params->is_strict, err))
		scene_write_trailer(writer, timeline.scene, err);
	reacher_free(&reacher);
	timeline_close(&timeline);
	return !error_failed(err);
}
