#include "ik/blend.h"

#include <string.h>

#include "ik/descent.h"

/* Leaves only the goals of full weight, and the links that they move. */
static void
narrow(struct rig *rig)
{
	rig->active_count = rig->firm_count;
	for (size_t i = 0; i < rig->links.count; i++)
		if (!rig->links.items[i].is_firm)
			rig->links.items[i].ease = 0;
}

/* The joints that are shared lean back to the given pose, so that they are there when a weight
 * ends. */
static bool
solve_firm(struct blend *blend, struct solver *solver, struct rig *rig, const struct recall *recall,
           struct error *err)
{
	if (!list_reserve(&blend->firm, rig->links.count, err))
		return false;
	memcpy(blend->firm.items, rig->links.items, rig->links.count * sizeof *rig->links.items);
	solver->lead = recall_start(recall, rig, PASS_FIRM);
	rig->anchor.holds = rig->anchor.weight == 1;
	narrow(rig);
	for (size_t i = 0; i < rig->links.count; i++)
		rig->links.items[i].prefer =
			fmax(rig->links.items[i].prefer, rig->links.items[i].part_weight > 0);
	if (rig->firm_count > 0 && !solver_run(solver, rig, err))
		return false;
	recall_keep(recall, rig, PASS_FIRM);
	return true;
}

/* Notes the solved links, and puts back the ones that were built. */
static void
swap_links(struct blend *blend, struct rig *rig)
{
	for (size_t i = 0; i < rig->links.count; i++) {
		const struct link built = blend->firm.items[i];

		blend->firm.items[i] = rig->links.items[i];
		rig->links.items[i] = built;
	}
}

static void
mix(const struct blend *blend, struct rig *rig, struct footing firm)
{
	struct footing *footing = &rig->anchor.footing;
	double most = 0;

	for (size_t i = rig->firm_count; i < rig->goals.count; i++)
		most = fmax(most, rig->goals.items[i].weight);
	for (size_t i = 0; i < rig->links.count; i++) {
		struct link *link = &rig->links.items[i];
		const struct setting mixed =
			setting_mix(&blend->firm.items[i].setting, &link->setting,
		                    link->part_weight > 0 ? link->part_weight : most);

		link_set(link, &mixed);
	}
	if (rig->anchor.holds)
		*footing = (struct footing){
			vec3_mix(firm.position, footing->position, rig->anchor.weight),
			quat_slerp(firm.turn, footing->turn, rig->anchor.weight)};
}

static bool
solve_all(struct solver *solver, struct rig *rig, const struct recall *recall,
          struct residual *left, struct error *err)
{
	const bool is_blended = rig->firm_count < rig->goals.count;

	solver->lead = recall_start(recall, rig, is_blended ? PASS_ALL : PASS_MIXED);
	rig->active_count = rig->goals.count;
	rig->anchor.holds = rig->anchor.link != NO_LINK;
	if (!solver_run(solver, rig, err))
		return false;
	*left = solver->stepper.left;
	if (solver->params.roams)
		return true;
	for (enum pass pass = is_blended ? PASS_ALL : PASS_FIRM; pass < PASS_COUNT; pass++)
		recall_keep(recall, rig, pass);
	recall_close(recall, rig, !stepper_is_met(&solver->stepper));
	return true;
}

bool
blend_solve(struct blend *blend, struct solver *solver, struct rig *rig,
            const struct recall *recall, struct residual *left, struct error *err)
{
	if (rig->firm_count == rig->goals.count)
		return solve_all(solver, rig, recall, left, err);
	if (!solve_firm(blend, solver, rig, recall, err))
		return false;
	const struct footing firm =
		rig->anchor.link != NO_LINK ? rig_find_footing(rig) : (struct footing){0};

	swap_links(blend, rig);
	if (!solve_all(solver, rig, recall, left, err))
		return false;
	mix(blend, rig, firm);
	narrow(rig);
	rig->uses_poles = false;
	if (!stepper_take(&solver->stepper, rig, err))
		return false;
	descend_warily(&solver->stepper);
	recall_keep(recall, rig, PASS_MIXED);
	return true;
}

void
blend_free(struct blend *blend)
{
	list_free(&blend->firm);
}
