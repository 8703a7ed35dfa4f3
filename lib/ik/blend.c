#include "ik/blend.h"

#include <string.h>

#include "ik/descent.h"
#include "ik/relax.h"

/* Leaves only the goals of full weight, and the links that they move. */
static void
narrow(struct rig *rig)
{
	rig->active_count = rig->firm_count;
	for (size_t i = 0; i < rig->links.count; i++)
		if (!rig->links.items[i].is_firm)
			rig->links.items[i].ease = 0;
}

/* As a goal fades, the joints that it shares go back by as much toward the pose that they are
 * given. */
static void
let_go(struct stepper *stepper, struct rig *rig)
{
	stepper_save(stepper, SLOT_BEST);
	for (size_t i = 0; i < rig->links.count; i++)
		rig->links.items[i].prefer =
			fmax(rig->links.items[i].prefer, rig->links.items[i].part_weight > 0);
	relax(stepper, NULL, INFINITY);
	for (size_t i = 0; i < rig->links.count; i++) {
		const struct setting eased = setting_mix(&stepper_saved(stepper, SLOT_BEST)[i],
		                                         &rig->links.items[i].setting, rig->fading);

		link_set(&rig->links.items[i], &eased);
	}
	descend_warily(stepper);
}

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
	if (rig->firm_count > 0 && !solver_run(solver, rig, err))
		return false;
	if (rig->firm_count > 0 && rig->fading > 0)
		let_go(&solver->stepper, rig);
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

/* The short way round changes sides at a half turn, so this goes the way that it went last. */
static struct vec3
way_round(struct quat from, struct quat to, struct vec3 last)
{
	const struct vec3 spin = quat_spin(quat_mul(quat_inverse(from), to));
	const struct vec3 axis = vec3_unit(spin, vec3_unit(last, vec3_axis(0)));

	if (vec3_length(last) < M_PI / 2)
		return spin;
	return vec3_step(spin, axis,
	                 2 * M_PI * round(vec3_dot(vec3_sub(last, spin), axis) / (2 * M_PI)));
}

static void
mix_joints(const struct blend *blend, struct rig *rig, struct footing firm)
{
	struct footing *footing = &rig->anchor.footing;
	double most = 0;

	for (size_t i = rig->firm_count; i < rig->goals.count; i++)
		most = fmax(most, rig->goals.items[i].weight);
	for (size_t i = 0; i < rig->links.count; i++) {
		struct link *link = &rig->links.items[i];
		const struct link *from = &blend->firm.items[i];
		const double share = link->part_weight > 0 ? link->part_weight : most;
		struct setting mixed = setting_mix(&from->setting, &link->setting, share);

		link->blended = way_round(from->setting.turn, link->setting.turn, link->blended);
		mixed.turn = quat_mul(from->setting.turn,
		                      quat_from_spin(vec3_scale(link->blended, share)));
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
	mix_joints(blend, rig, firm);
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
