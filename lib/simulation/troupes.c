#include "simulation/troupes.h"

#include "scene/pose.h"
#include "scene/settle.h"

/* Masses come before all that may hang from them. */
static const struct solver *const solvers[SOLVER_COUNT] = {&pane_solver,     &network_solver,
                                                           &cloth_solver,    &flock_solver,
                                                           &particle_solver, &sway_solver};

static struct troupe *
troupe_for(struct troupes *troupes, enum kind kind)
{
	size_t i = 0;

	while (i + 1 < SOLVER_COUNT && solvers[i]->kinds[0] != kind && solvers[i]->kinds[1] != kind)
		i++;
	return &troupes->each[i];
}

bool
troupes_adopt(struct troupes *troupes, struct scene *scene, struct error *err)
{
	for (size_t i = 0; i < scene->things.count; i++) {
		struct thing *thing = scene->things.items[i];

		if (thing->stamp != scene->tick || !schema_has_solver(thing->kind) ||
		    thing_int(thing, KEY_SIMULATED))
			continue;
		struct troupe *troupe = troupe_for(troupes, thing->kind);
		size_t place = thing->born == scene->tick ? troupe->members.count : 0;

		while (place < troupe->members.count && troupe->members.items[place].thing != thing)
			place++;
		troupes->any = true;
		troupes->any_moving |= thing_real_or(thing, KEY_DYNAMIC, 1) != 0;
		if ((place == troupe->members.count &&
		     !list_push(&troupe->members, (struct member){.thing = thing}, err)) ||
		    !scene_set_real(scene, thing, KEY_SIMULATED, 1, err))
			return false;
	}
	return true;
}

void
troupes_aim(struct troupes *troupes, struct scene *scene)
{
	struct setting *setting = &troupes->setting;

	scene_pose(scene);
	for (size_t i = 0; i < setting->anchors.count; i++) {
		struct anchor *anchor = &setting->anchors.items[i];

		if (!anchor->node->dropped)
			anchor->to = setting_pose(setting, anchor->node);
		if (scene->cut)
			anchor->from = anchor->to;
	}
}

static void
follow_live(struct setting *setting, bool is_start)
{
	for (size_t i = 0; i < setting->anchors.count; i++) {
		struct anchor *anchor = &setting->anchors.items[i];

		if (anchor->is_live && !anchor->node->dropped)
			anchor->to = setting_pose(setting, anchor->node);
		if (anchor->is_live && is_start)
			anchor->from = anchor->to;
	}
}

bool
troupes_open(struct troupes *troupes, struct world *world, struct error *err)
{
	troupes->setting.time = world->time;
	follow_live(&troupes->setting, true);
	return !troupes->any || surroundings_open(&troupes->setting.surroundings, world, err);
}

bool
troupes_step(struct troupes *troupes, long slice, long slices, struct error *err)
{
	struct setting *setting = &troupes->setting;

	setting->from = (double)slice / (double)slices;
	setting->to = (double)(slice + 1) / (double)slices;
	if (!troupes->any)
		return true;
	if (!surroundings_trace(&setting->surroundings, setting->seconds, setting->from,
	                        setting->to, err))
		return false;
	for (size_t i = 0; i < SOLVER_COUNT; i++) {
		if (troupes->each[i].members.count == 0)
			continue;
		if (!solvers[i]->step(&troupes->each[i], setting, err) ||
		    !surroundings_settle(&setting->surroundings, err))
			return false;
		follow_live(setting, false);
	}
	return true;
}

static bool
changes_obstacles(const struct troupe *troupe, uint64_t tick)
{
	for (size_t i = 0; i < troupe->members.count; i++) {
		const struct thing *thing = troupe->members.items[i].thing;

		if (thing->stamp == tick &&
		    (thing->kind == KIND_PANE || (thing->kind == KIND_MASS && thing->first_child)))
			return true;
	}
	return false;
}

bool
troupes_publish(struct troupes *troupes, bool *is_news, struct error *err)
{
	struct setting *setting = &troupes->setting;
	struct scene *scene = setting->scene;

	if (!troupes->any)
		return true;
	const uint64_t last_id = scene->last_id;

	setting->time = scene_time(scene);
	for (size_t i = 0; i < SOLVER_COUNT; i++) {
		scene_pose(scene);
		if (troupes->each[i].members.count > 0 &&
		    !solvers[i]->publish(&troupes->each[i], setting, err))
			return false;
		if (scene->links_stale && !scene_settle(scene, err))
			return false;
		*is_news |= changes_obstacles(&troupes->each[i], scene->tick);
	}
	*is_news |= scene->last_id != last_id;
	return true;
}

static void
dismiss(struct troupe *troupe, const struct solver *solver, bool all)
{
	size_t kept = 0;

	for (size_t i = 0; i < troupe->members.count; i++)
		if (all || troupe->members.items[i].thing->dropped)
			solver->free_state(troupe->members.items[i].state);
		else
			troupe->members.items[kept++] = troupe->members.items[i];
	troupe->members.count = kept;
}

static bool
is_moved_mass(struct troupes *troupes, const struct thing *node)
{
	if (node->kind != KIND_MASS || thing_real_or(node, KEY_DYNAMIC, 1) == 0)
		return false;
	const struct troupe *troupe = troupe_for(troupes, KIND_MASS);

	for (size_t i = 0; i < troupe->members.count; i++)
		if (troupe->members.items[i].thing == node)
			return true;
	return false;
}

/* By whatever is nearest above it that this run moves. */
static void
attach(struct troupes *troupes, const struct build *build, struct anchor *anchor)
{
	for (const struct thing *node = anchor->node; node && !anchor->is_live;
	     node = node->parent) {
		const size_t body = roll_find(&build->cast->body_roll, node->id);
		struct affine inward;

		anchor->is_live = is_moved_mass(troupes, node);
		if (body == SIZE_MAX || !build->world->bodies.items[body].is_dynamic)
			continue;
		const struct affine pose = state_pose(&build->world->bodies.items[body].state);

		if (affine_invert(&pose, &inward)) {
			anchor->body = body;
			anchor->local = affine_mul(&inward, &anchor->from);
		}
		return;
	}
}

bool
troupes_heed(struct troupes *troupes, const struct build *build, struct error *err)
{
	struct setting *setting = &troupes->setting;
	const double frame_seconds = rate_time(scene_rate(build->scene), 1);

	if (!troupes->any)
		return true;
	setting->scene = build->scene;
	setting->unit = build->unit;
	setting->air = &build->world->air;
	setting->time = scene_time(build->scene);
	setting->seconds = frame_seconds / (double)world_slices(build->world, frame_seconds);
	setting->anchors.count = 0;
	if (!surroundings_open(&setting->surroundings, build->world, err) ||
	    !surroundings_trace(&setting->surroundings, 0, 1, 1, err))
		return false;
	for (size_t i = 0; i < SOLVER_COUNT; i++) {
		dismiss(&troupes->each[i], solvers[i], false);
		scene_pose(build->scene);
		if (troupes->each[i].members.count > 0 &&
		    !solvers[i]->heed(&troupes->each[i], setting, err))
			return false;
	}
	for (size_t i = 0; i < setting->anchors.count; i++)
		attach(troupes, build, &setting->anchors.items[i]);
	return true;
}

void
troupes_free(struct troupes *troupes)
{
	for (size_t i = 0; i < SOLVER_COUNT; i++) {
		dismiss(&troupes->each[i], solvers[i], true);
		list_free(&troupes->each[i].members);
		if (solvers[i]->free_shared)
			solvers[i]->free_shared(troupes->each[i].shared);
	}
	setting_free(&troupes->setting);
}
