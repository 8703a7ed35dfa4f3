#include "feet/amend.h"

#include "anim/posing.h"

static const double negligible = 1e-8; /* legs */

/* Keeps a key's value, or one that does the same as its absence. The name is borrowed. */
static bool
remember(struct amendments *amendments, const char *name, const struct thing *node, enum key key,
         struct error *err)
{
	const struct value neutral = {.spec = schema_key(node->kind, key),
	                              .numbers = {key == KEY_QUAT}};
	const struct value *own = thing_find_like(node, &neutral);

	/* These keys hold only numbers, so the copy owns nothing. */
	return list_push(&amendments->originals, ((struct original){name, own ? *own : neutral}),
	                 err);
}

static bool
remember_leg(struct amendments *amendments, const struct foot *foot, struct thing *const *nodes,
             struct error *err)
{
	for (int i = LEG_HIP; i < LEG_ANKLE + (int)foot->last; i++)
		if (!remember(amendments, foot->names[i], nodes[i], posing_key(nodes[i]), err))
			return false;
	return true;
}

/* Each link of the foot keeps its own turn in the world, and then swings to its new direction. */
static bool
pose_leg(struct scene *scene, const struct foot *foot, struct thing *const *nodes,
         const struct footprint *print, struct vec3 goal, struct error *err)
{
	const struct leg leg = foot_leg(foot, nodes);
	struct thing *const *points = nodes + LEG_ANKLE;
	struct quat turns[POINT_COUNT];

	for (enum point point = POINT_TOE; point <= foot->last; point++)
		turns[point] = points[point - 1]->pose.turn;
	if (!leg_reach(scene, &leg, goal, err))
		return false;
	for (enum point point = POINT_TOE; point <= foot->last; point++) {
		struct thing *joint = points[point - 1];
		const struct vec3 end = vec3_add(posing_place(joint), footprint_link(print, point));

		if (!posing_turn(scene, joint, turns[point], err) ||
		    !posing_swing(scene, joint, points[point], end, err))
			return false;
	}
	return true;
}

static bool
amend_foot(struct amendments *amendments, const struct walker *walker, struct foot *foot,
           struct scene *scene, long frame, double crouch, struct error *err)
{
	const struct footprint *print = tape_at(&foot->tape, frame);
	struct thing *nodes[LEG_JOINT_COUNT];
	double change = crouch;

	for (enum point point = POINT_ANKLE; point < POINT_COUNT; point++)
		change += vec3_length(print->changes[point]);
	if (change < negligible * walker->leg || !foot_nodes(foot, scene, nodes))
		return true;
	const struct vec3 shift = vec3_step(print->changes[POINT_ANKLE], walker->up, crouch);
	return remember_leg(amendments, foot, nodes, err) &&
	       pose_leg(scene, foot, nodes, print, vec3_add(posing_place(nodes[LEG_ANKLE]), shift),
	                err);
}

bool
amend_walker(struct amendments *amendments, struct walker *walker, struct scene *scene, long frame,
             struct error *err)
{
	struct thing *root = scene_find(scene, walker->root);
	const double crouch = tape_at(&walker->feet.items[0].tape, frame)->crouch;
	const double rise = walker->lift - crouch;

	if (!root || !thing_is_node(root))
		return true;
	if (fabs(rise) > negligible * walker->leg &&
	    !(remember(amendments, walker->root, root, KEY_POS, err) &&
	      posing_shift(scene, root, vec3_scale(walker->up, rise), err)))
		return false;
	for (size_t i = 0; i < walker->feet.count; i++)
		if (!amend_foot(amendments, walker, &walker->feet.items[i], scene, frame, crouch,
		                err))
			return false;
	return true;
}

bool
amend_undo(const struct amendments *amendments, struct scene *scene, struct error *err)
{
	for (size_t i = amendments->originals.count; i-- > 0;) {
		const struct original *original = &amendments->originals.items[i];

		scene_set_copy(scene, scene_find(scene, original->name), &original->value, err);
	}
	return !error_failed(err);
}

void
amend_resume(struct amendments *amendments, struct scene *scene)
{
	for (size_t i = 0; i < amendments->originals.count; i++) {
		const struct original *original = &amendments->originals.items[i];
		struct thing *node = scene_find(scene, original->name);
		const struct value *value = node ? thing_find_like(node, &original->value) : NULL;

		if (value)
			thing_backdate(node, value, scene->tick);
	}
	amendments->originals.count = 0;
}

void
amend_free(struct amendments *amendments)
{
	list_free(&amendments->originals);
}
