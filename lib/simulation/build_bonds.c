/* Joints, ties and springs as bonds. */
#include <string.h>

#include "scene/joint.h"
#include "scene/pose.h"
#include "simulation/build.h"

/* The narrowest cone, in radians, whose rim a joint can keep to. */
#define NARROWEST 0.01

/* Fixes one end to the body under a node, at a site in the world as the scene has it. */
static bool
attach(struct build *build, struct bond_end *end, struct thing *node, struct site site,
       struct error *err)
{
	end->body = build_body_under(build, node, err);
	if (end->body == NO_BODY)
		return false;
	const struct body_role *role = &build->cast->bodies.items[end->body];
	const struct site own =
		role->node ? site_within(site_of_node(role->node, build->unit), site) : site;

	end->arm = vec3_sub(own.origin, role->centre);
	end->turn = own.turn;
	return true;
}

/* `length` is one of the record's lengths, in metres. */
static void
read_freedom(struct bond *bond, const struct thing *record, double length)
{
	const double unit =
		bond->type == BOND_SLIDER || bond->type == BOND_DISTANCE ? length : radians(1);

	bond->axis = pose_joint_axis(record);
	bond->min = thing_real_or(record, KEY_MIN, -INFINITY) * unit;
	bond->max = thing_real_or(record, KEY_MAX, INFINITY) * unit;
	bond->motor = thing_real_or(record, KEY_MOTOR, 0) * unit;
	bond->torque =
		thing_real_or(record, KEY_TORQUE, thing_find(record, KEY_MOTOR) ? INFINITY : 0);
	if (bond->type != BOND_BALL && bond->type != BOND_SADDLE)
		return;
	bond->has_socket = joint_socket(record, QUAT_IDENTITY, &bond->socket);
	bond->axis = bond->socket.axis;
	bond->min = bond->socket.least_twist;
	bond->max = bond->socket.most_twist;
	for (int i = 0; i < 2; i++)
		bond->socket.cone[i] = fmax(bond->socket.cone[i], NARROWEST);
}

static bool
add_bond(struct build *build, struct bond *bond, struct bond_role role, struct error *err)
{
	struct body *a = &build->world->bodies.items[bond->ends[0].body],
		    *b = &build->world->bodies.items[bond->ends[1].body];
	const size_t place = roll_find(&build->cast_before.bond_roll, role.id);
	const struct body_role *roles = build->cast->bodies.items;
	const struct bond *old = place != SIZE_MAX ? &build->before.bonds.items[place] : NULL;

	if (old && old->type == bond->type) {
		memcpy(bond->impulses, old->impulses, sizeof bond->impulses);
		bond->seconds =
			roles[bond->ends[0].body].is_lighter || roles[bond->ends[1].body].is_lighter
				? 0
				: old->seconds;
		bond->angle = old->angle;
		bond->behind = old->behind;
	}
	bond->is_idle = a == b || !(a->is_dynamic || b->is_dynamic);
	a->is_restless |= bond->motor != 0;
	b->is_restless |= bond->motor != 0;
	return list_push(&build->world->bonds, *bond, err) &&
	       list_push(&build->cast->bonds, role, err);
}

_Static_assert((int)BOND_FIXED == JOINT_FIXED && (int)BOND_DISTANCE == TIE_DISTANCE,
               "the types of joints and ties are those of bonds");

/* A ball turns in its parent's frame, and the others in the frame that their own rotation gives. */
static bool
add_joint(struct build *build, struct thing *joint, struct error *err)
{
	const struct pose *above = pose_above(joint);
	struct bond bond = {.type = (enum bond_type)thing_int(joint, KEY_TYPE)};
	const bool turns_freely = bond.type == BOND_BALL || bond.type == BOND_SADDLE;
	const struct site seat = {
		vec3_scale(affine_point(&above->world, thing_vector(joint, KEY_POS)), build->unit),
		quat_mul(site_turn_above(joint),
	                 turns_freely ? QUAT_IDENTITY : thing_rotation(joint))};

	read_freedom(&bond, joint, vec3_length(above->world.x) * build->unit);
	if (bond.type == BOND_SLIDER)
		bond.axis = vec3_scale(bond.axis, site_handedness(joint));
	bond.angle = clamp(radians(thing_real(joint, KEY_ANGLE)), bond.min, bond.max);
	return attach(build, &bond.ends[0], joint->parent, seat, err) &&
	       attach(build, &bond.ends[1], joint, site_of_node(joint, build->unit), err) &&
	       add_bond(build, &bond, (struct bond_role){.id = joint->id}, err);
}

static bool
has_new_ends(const struct build *build, const struct thing *record)
{
	const struct value *from = thing_find(record, KEY_FROM);

	return thing_find(record, KEY_TO)->stamp == build->scene->tick ||
	       (from && from->stamp == build->scene->tick);
}

/* Where a tie or a spring holds its two nodes: as before, or else as they are now. */
static struct bond_role
find_hold(const struct build *build, const struct thing *record, struct thing *const nodes[2],
          bool at_origins)
{
	const size_t place = roll_find(&build->cast_before.bond_roll, record->id);
	struct bond_role role = {
		.id = record->id,
		.length = vec3_distance(nodes[0]->pose.world.origin, nodes[1]->pose.world.origin) *
	                  build->unit};

	if (place != SIZE_MAX && !has_new_ends(build, record))
		return build->cast_before.bonds.items[place];
	for (int i = 0; i < 2; i++)
		role.sites[i] =
			site_within(site_of_node(nodes[i], build->unit),
		                    site_of_node(at_origins ? nodes[i] : record, build->unit));
	return role;
}

/* A distance with one limit has its length for the other, unless a motor is to change it. */
static void
read_distance(struct bond *bond, double length)
{
	if (!isfinite(bond->min))
		bond->min = bond->torque > 0 ? 0 : fmin(length, bond->max);
	if (!isfinite(bond->max) && bond->torque == 0)
		bond->max = fmax(length, bond->min);
}

static bool
add_tie(struct build *build, struct thing *record, struct error *err)
{
	struct thing *from = thing_target(record, KEY_FROM), *const nodes[2] = {
								     from ? from : record,
								     thing_target(record, KEY_TO)};
	struct bond bond = {.type = record->kind == KIND_SPRING
	                                    ? BOND_SPRING
	                                    : (enum bond_type)thing_int(record, KEY_TYPE)};
	const struct bond_role role = find_hold(build, record, nodes, bond.type >= BOND_DISTANCE);

	if (bond.type == BOND_SPRING) {
		bond.min =
			thing_real_or(record, KEY_LENGTH, role.length / build->unit) * build->unit;
		bond.stiffness = thing_real(record, KEY_STIFFNESS);
		bond.damping = thing_real(record, KEY_DAMPING);
	} else {
		read_freedom(&bond, record, build->unit);
	}
	if (bond.type == BOND_DISTANCE)
		read_distance(&bond, role.length);
	for (int i = 0; i < 2; i++)
		if (!attach(build, &bond.ends[i], nodes[i],
		            site_outside(site_of_node(nodes[i], build->unit), role.sites[i]), err))
			return false;
	return add_bond(build, &bond, role, err);
}

bool
build_bonds(struct build *build, struct error *err)
{
	for (size_t i = 0, count = build->cast->bodies.count; i < count; i++)
		if (build->cast->bodies.items[i].hangs &&
		    !add_joint(build, build->cast->bodies.items[i].node, err))
			return false;
	for (size_t i = 0; i < build->scene->things.count; i++) {
		struct thing *record = build->scene->things.items[i];

		if ((record->kind == KIND_SPRING ||
		     (record->kind == KIND_TIE && record->pose.visible)) &&
		    !add_tie(build, record, err))
			return false;
	}
	return true;
}
