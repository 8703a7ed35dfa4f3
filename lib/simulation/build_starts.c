/* How each dynamic body moves from now on: as it did, or as its keys have just said. */
#include "physics/launch.h"
#include "scene/pose.h"
#include "simulation/build.h"

/* A body that was only followed is where the scene has it. */
static void
carry_on(struct body *body, const struct body_role *role, const struct body *old,
         const struct body_role *was)
{
	const struct vec3 moved = quat_rotate(old->state.turn, vec3_sub(role->centre, was->centre));

	body->state.velocity = state_velocity_at(&old->state, moved);
	body->state.spin = old->state.spin;
	if (!old->is_dynamic)
		return;
	body->state.centre = vec3_add(old->state.centre, moved);
	body->state.turn = old->state.turn;
	body->state.pull = old->state.pull;
	body->is_asleep = old->is_asleep;
	body->still_time = old->still_time;
	body->lag = old->lag;
}

static bool
read_forces(const struct build *build, struct body *body, struct body_role *role, struct error *err)
{
	const struct thing *node = role->node;

	if (thing_real(node, KEY_FUEL) >= body->mass)
		return build_refuse(build, node, err, "its fuel must be less than its mass, %g kg",
		                    body->mass);
	body->drag = thing_real(node, KEY_DRAG);
	body->damping = thing_real(node, KEY_DAMPING);
	body->thrust = thing_vector(node, KEY_THRUST);
	body->burn = thing_real(node, KEY_BURN);
	role->fuel = body->fuel = fmax(thing_real(node, KEY_FUEL) - role->burnt, 0);
	body->mass -= thing_real(node, KEY_FUEL) - body->fuel;
	body->is_restless =
		(vec3_length(body->thrust) > 0 && (body->burn == 0 || body->fuel > 0)) ||
		(body->drag + body->damping > 0 && build->world->air.winds.count > 0);
	body->is_asleep &= !body->is_restless;
	body_weigh(body);
	return true;
}

static bool
is_news(const struct body_role *role, enum key key)
{
	const struct value *value = thing_find(role->node, key);

	return value && value->stamp > role->heeded;
}

static bool
aim(const struct build *build, struct body *body, const struct body_role *role, struct error *err)
{
	struct thing *node = role->node;
	const struct affine *above = &pose_above(node)->world;
	const struct vec3 target =
		vec3_scale(affine_point(above, thing_vector(node, KEY_TARGET)), build->unit);
	struct affine inward;

	if (!affine_invert(above, &inward) ||
	    !launch_aim(build->world, body, target, thing_real(node, KEY_FLIGHT)))
		return build_refuse(
			build, node, err,
			"no launch reaches its target in %g seconds against so much drag",
			thing_real(node, KEY_FLIGHT));
	return scene_set_vector(
		build->scene, node, KEY_VELOCITY,
		vec3_scale(affine_vector(&inward, body->state.velocity), 1 / build->unit), err);
}

static bool
heed_keys(const struct build *build, struct body *body, struct body_role *role, struct error *err)
{
	const struct pose *above = pose_above(role->node);

	if (is_news(role, KEY_VELOCITY)) {
		body->state.velocity = vec3_scale(
			affine_vector(&above->world, thing_vector(role->node, KEY_VELOCITY)),
			build->unit);
		body->lag = 0;
	}
	if (is_news(role, KEY_SPIN))
		body->state.spin =
			quat_rotate(site_turn_above(role->node),
		                    vec3_scale(thing_vector(role->node, KEY_SPIN), radians(1)));
	if (is_news(role, KEY_SPIN) && !is_news(role, KEY_VELOCITY) && role->hangs)
		body->state.velocity =
			vec3_cross(body->state.spin, quat_rotate(body->state.turn, role->centre));
	if (is_news(role, KEY_TARGET) && !aim(build, body, role, err))
		return false;
	role->heeded = build->scene->tick;
	return true;
}

static void
check_lighter(struct build *build, const struct body *body, struct body_role *role,
              const struct body *old)
{
	role->is_lighter = 2 * body->mass < old->mass;
	for (size_t i = 0; i < build->before.parts.count && role->is_lighter; i++)
		if (build->moved.items[i] != NO_PART &&
		    &build->world->bodies
		                    .items[build->world->parts.items[build->moved.items[i]].body] ==
		            body)
			build->moved.items[i] = NO_PART;
}

bool
build_starts(struct build *build, struct error *err)
{
	for (size_t i = 0; i < build->world->bodies.count; i++) {
		struct body *body = &build->world->bodies.items[i];
		struct body_role *role = &build->cast->bodies.items[i];
		const size_t place = roll_find(&build->cast_before.body_roll, role->identity);

		if (place != SIZE_MAX) {
			const struct body_role *was = &build->cast_before.bodies.items[place];

			role->heeded = was->heeded;
			role->burnt =
				was->burnt + was->fuel - build->before.bodies.items[place].fuel;
		}
		if (!body->is_dynamic)
			continue;
		body->state.centre =
			vec3_add(body->state.centre, quat_rotate(body->state.turn, role->centre));
		if (place != SIZE_MAX)
			carry_on(body, role, &build->before.bodies.items[place],
			         &build->cast_before.bodies.items[place]);
		if (!read_forces(build, body, role, err) || !heed_keys(build, body, role, err))
			return false;
		if (place != SIZE_MAX)
			check_lighter(build, body, role, &build->before.bodies.items[place]);
	}
	return true;
}
