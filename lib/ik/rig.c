#include "ik/rig.h"

#include "scene/pose.h"

/* The solver's time goes here, and this is several times as quick as composing two maps. */
static inline void
place_link(struct link *link, const struct affine *above, struct vec3 position, struct quat q)
{
	const double xx = 2 * q.x * q.x, yy = 2 * q.y * q.y, zz = 2 * q.z * q.z;
	const double xy = 2 * q.x * q.y, yz = 2 * q.y * q.z, zx = 2 * q.z * q.x;
	const double wx = 2 * q.w * q.x, wy = 2 * q.w * q.y, wz = 2 * q.w * q.z;

	link->world = (struct affine){
		vec3_scale(affine_vector(above, vec3(1 - yy - zz, xy + wz, zx - wy)),
	                   link->scale.x),
		vec3_scale(affine_vector(above, vec3(xy - wz, 1 - zz - xx, yz + wx)),
	                   link->scale.y),
		vec3_scale(affine_vector(above, vec3(zx + wy, yz - wx, 1 - xx - yy)),
	                   link->scale.z),
		affine_point(above, position)};
}

static inline struct quat
hinge_turn(const struct link *link)
{
	const double half = radians(link->setting.value) / 2;
	const struct vec3 v = vec3_scale(link->axis, sin(half));

	return quat_mul(link->setting.turn, (struct quat){cos(half), v.x, v.y, v.z});
}

/* With `outside` in place of all that is above the rig, unless it is NULL. */
static void
place_links(struct rig *rig, const struct pose *outside)
{
	struct link *const links = rig->links.items;

	for (struct link *link = links; link < links + rig->links.count; link++) {
		const struct pose *above = link->parent != NO_LINK ? NULL
		                           : outside               ? outside
		                                                   : pose_above(link->node);
		struct vec3 position = link->setting.position;

		if (link->leader != NO_LINK)
			link->setting.value = clamp(
				links[link->leader].setting.value * link->ratio + link->offset,
				link->min, link->max);
		const struct quat turn =
			link->type == JOINT_HINGE ? hinge_turn(link) : link->setting.turn;

		if (link->type == JOINT_SLIDER)
			position = vec3_step(position, quat_rotate(turn, link->axis),
			                     link->setting.value);
		place_link(link, above ? &above->world : &links[link->parent].world, position,
		           turn);
		link->turn = quat_mul(above ? above->turn : links[link->parent].turn, turn);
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
