#include "ik/rig.h"

#include "scene/pose.h"

/* As quat_about, to 1e-13 and up to its sign, in a third of the time: a series for a quarter of the
 * angle. */
static inline struct quat
hinge_turn(const struct link *link)
{
	const double value = link->setting.value;
	const double x = radians(fabs(value) <= 240 ? value : remainder(value, 360)) / 4, a = x * x,
		     b = a * a;
	const double sine = x * ((1 - a * (1.0 / 6)) + b * (1.0 / 120 - a * (1.0 / 5040)) +
	                         b * b *
	                                 ((1.0 / 362880 - a * (1.0 / 39916800)) +
	                                  b * (1.0 / 6227020800 - a * (1.0 / 1307674368000))));
	const double square = sine * sine;
	const struct vec3 v = vec3_scale(link->axis, 2 * sine * sqrt(1 - square));

	return quat_mul(link->setting.turn, (struct quat){1 - 2 * square, v.x, v.y, v.z});
}

/* Leaves each link's turn within its parent in `turn`. Apart from the rest, they overlap in the
 * processor. */
static void
turn_links(struct rig *rig)
{
	struct link *const links = rig->links.items;

	for (struct link *link = links; link < links + rig->links.count; link++) {
		if (link->leader != NO_LINK)
			link->setting.value = clamp(
				links[link->leader].setting.value * link->ratio + link->offset,
				link->min, link->max);
		link->turn = link->type == JOINT_HINGE ? hinge_turn(link) : link->setting.turn;
	}
}

static inline void
place_link(struct link *link, const struct affine *above, const struct quat *turn_above)
{
	const struct quat turn = link->turn;
	struct vec3 position = link->setting.position;

	if (link->type == JOINT_SLIDER)
		position = vec3_step(position, quat_rotate(turn, link->axis), link->setting.value);
	link->turn = quat_mul(*turn_above, turn);
	if (link->is_rigid) {
		link->world = affine_rigid(affine_point(above, position), link->turn);
	} else {
		const struct affine local = affine_compose(position, turn, link->scale);

		link->world = affine_mul(above, &local);
	}
}

/* With `outside` in place of all that is above the rig, unless it is NULL. */
static void
place_links(struct rig *rig, const struct pose *outside)
{
	struct link *const links = rig->links.items;

	turn_links(rig);
	for (struct link *link = links; link < links + rig->links.count; link++) {
		const struct pose *above = link->parent != NO_LINK ? NULL
		                           : outside               ? outside
		                                                   : pose_above(link->node);

		place_link(link, above ? &above->world : &links[link->parent].world,
		           above ? &above->turn : &links[link->parent].turn);
	}
}

struct footing
rig_find_footing(struct rig *rig)
{
	const struct link *planted = &rig->links.items[rig->anchor.link];

	place_links(rig, &(const struct pose){.world = AFFINE_IDENTITY, .turn = QUAT_IDENTITY});
	return (struct footing){planted->world.origin, planted->turn};
}

static void
hold_anchor(struct rig *rig)
{
	const struct footing found = rig_find_footing(rig), wanted = rig->anchor.footing;
	const struct quat turn = quat_mul(wanted.turn, quat_inverse(found.turn));
	struct setting *top = &rig->links.items[rig->anchor.top].setting;

	top->position = vec3_add(wanted.position,
	                         quat_rotate(turn, vec3_sub(top->position, found.position)));
	top->turn = quat_near(quat_unit(quat_mul(turn, top->turn)), top->turn);
}

void
rig_pose(struct rig *rig)
{
	if (rig->anchor.holds)
		hold_anchor(rig);
	place_links(rig, NULL);
}

void
rig_move(struct rig *rig, const double *steps)
{
	for (struct link *link = rig->links.items; link < rig->links.items + rig->links.count;
	     link++)
		if (link_freedoms(link) > 0)
			link_move(link, steps + link->freedom);
}

double
rig_slack(const struct rig *rig, const struct goal *goal)
{
	const struct link *links = rig->links.items;

	return goal->reach > 0 ? 1 - vec3_distance(links[goal->base].world.origin,
	                                           links[goal->end].world.origin) /
	                                         goal->reach
	                       : 0;
}

void
rig_free(struct rig *rig)
{
	list_free(&rig->links);
	list_free(&rig->goals);
	list_free(&rig->places);
}
