#include "spacetime/jumps.h"

#include "scene/pose.h"
#include "scene/settle.h"
#include "spacetime/plan.h"

#define INSTANT 1e-9 /* seconds that are lost in rounding */

/* Things are kept by their ids, since any frame may drop them. */
struct jump {
	uint64_t record, figure;
	double start, duration, end;
	struct vec3 to;
	struct plan *plan; /* while it is under way */
	bool is_over;
};

static struct thing *
find(const struct scene *scene, uint64_t id)
{
	for (size_t i = 0; i < scene->things.count; i++)
		if (scene->things.items[i]->id == id && !scene->things.items[i]->dropped)
			return scene->things.items[i];
	return NULL;
}

static bool
blame(const struct thing *record, struct error *err)
{
	return error_prefix(err, record->where, "jump \"%.60s\": ", record->name);
}

/* The rigid-body solver then takes the figure as given motion. One that is not dynamic yet may
 * become so. */
static bool
claim_bodies(struct scene *scene, const struct thing *top, struct error *err)
{
	for (size_t i = 0; i < scene->nodes.count; i++) {
		struct thing *node = scene->nodes.items[i];

		if (thing_is_dynamic(node) && thing_is_within(node, top))
			scene_set_real(scene, node, KEY_SIMULATED, 1, err);
	}
	return !error_failed(err);
}

/* The figure's last jump to start by this time, or NULL. */
static const struct jump *
jump_before(const struct jumps *jumps, const struct thing *top, double time)
{
	for (size_t i = jumps->plans.count; i-- > 0;) {
		const struct jump *jump = jumps->plans.items[i];

		if (jump->figure == top->id && jump->start <= time && !jump->is_over)
			return jump;
	}
	return NULL;
}

static bool
check_alone(const struct jumps *jumps, const struct scene *scene, const struct jump *jump,
            struct error *err)
{
	const struct thing *top = find(scene, jump->figure);

	for (size_t i = 0; i < jumps->plans.count; i++) {
		const struct jump *other = jumps->plans.items[i];

		if (fmin(jump->end, other->end) - fmax(jump->start, other->start) < INSTANT)
			continue;
		const struct thing *record = find(scene, other->record),
				   *figure = find(scene, other->figure);
		if (record && figure &&
		    (thing_is_within(top, figure) || thing_is_within(figure, top)))
			return error_set(err,
			                 "it overlaps \"%.60s\", which lasts from %g to %g "
			                 "seconds; change a start or a duration",
			                 record->name, other->start, other->end);
	}
	return true;
}

/* Keeps the list in the order of starting. */
static bool
insert(struct jumps *jumps, const struct jump *jump, struct error *err)
{
	if (!list_reserve(&jumps->plans, jumps->plans.count + 1, err))
		return false;
	struct jump *copy = memory_new(1, sizeof *copy, err);
	if (!copy)
		return false;
	size_t place = jumps->plans.count++;
	for (; place > 0 && jumps->plans.items[place - 1]->start > jump->start; place--)
		jumps->plans.items[place] = jumps->plans.items[place - 1];
	*copy = *jump;
	jumps->plans.items[place] = copy;
	jumps->end = fmax(jumps->end, jump->end);
	return true;
}

/* Settles when a jump starts and ends, and writes that into its record. */
static bool
schedule(struct jumps *jumps, struct scene *scene, struct thing *record, struct error *err)
{
	const struct thing *top = thing_target(record, KEY_FIGURE);
	const double asked = thing_real_or(record, KEY_START, INFINITY);
	const struct jump *before = jump_before(jumps, top, asked);
	struct jump jump = {
		.record = record->id,
		.figure = top->id,
		.start = fmax(scene_time(scene), isfinite(asked) ? asked
	                                         : before        ? before->end
	                                                         : 0),
		.to = thing_vector(record, KEY_TO),
	};
	struct plan plan;

	if (!plan_prepare(&plan, scene, record, before ? before->to : thing_vector(top, KEY_POS),
	                  &jump.duration, err))
		return false;
	jump.end = jump.start + jump.duration;
	scene_set_real(scene, record, KEY_START, jump.start, err);
	scene_set_real(scene, record, KEY_DURATION, jump.duration, err);
	scene_set_real(scene, record, KEY_SIMULATED, 1, err);
	return claim_bodies(scene, top, err) && check_alone(jumps, scene, &jump, err) &&
	       insert(jumps, &jump, err);
}

static bool
refresh(struct scene *scene, struct error *err)
{
	if (!scene_settle(scene, err))
		return false;
	scene_pose(scene);
	return true;
}

bool
jumps_adopt(struct jumps *jumps, struct scene *scene, struct error *err)
{
	for (size_t i = 0; i < scene->things.count; i++) {
		struct thing *record = scene->things.items[i];

		if (record->kind != KIND_JUMP || thing_int(record, KEY_SIMULATED))
			continue;
		if (!refresh(scene, err))
			return false;
		if (!schedule(jumps, scene, record, err))
			return blame(record, err);
	}
	return true;
}

/* The motion is found only now, when it is known how the figure stands. */
static bool
begin(struct jump *jump, struct scene *scene, struct thing *record, const struct thing *top,
      struct error *err)
{
	double duration, flight;

	jump->plan = memory_new(1, sizeof *jump->plan, err);
	if (!jump->plan || !refresh(scene, err))
		return false;
	scene_set_real(scene, record, KEY_DURATION, jump->duration, err);
	if (!plan_prepare(jump->plan, scene, record, thing_vector(top, KEY_POS), &duration, err) ||
	    !plan_solve(jump->plan, &flight, err))
		return blame(record, err);
	return claim_bodies(scene, top, err) &&
	       scene_set_real(scene, record, KEY_FLIGHT, flight, err);
}

static bool
play(struct jump *jump, struct scene *scene, double time, struct error *err)
{
	struct thing *record = find(scene, jump->record), *top = find(scene, jump->figure);
	const bool is_wanted = record && top && thing_target(record, KEY_FIGURE) == top;

	jump->is_over = !is_wanted || time > jump->end - INSTANT;
	if (is_wanted && (jump->plan || begin(jump, scene, record, top, err)))
		plan_play(jump->plan, scene, top, jump->is_over ? INFINITY : time - jump->start,
		          err);
	if (jump->is_over) {
		free(jump->plan);
		jump->plan = NULL;
	}
	return !error_failed(err);
}

bool
jumps_apply(struct jumps *jumps, struct scene *scene, struct error *err)
{
	const double time = scene_time(scene);

	for (size_t i = 0; i < jumps->plans.count; i++) {
		struct jump *jump = jumps->plans.items[i];

		if (!jump->is_over && time >= jump->start && !play(jump, scene, time, err))
			return false;
	}
	return true;
}

void
jumps_free(struct jumps *jumps)
{
	for (size_t i = 0; i < jumps->plans.count; i++) {
		free(jumps->plans.items[i]->plan);
		free(jumps->plans.items[i]);
	}
	list_free(&jumps->plans);
}
