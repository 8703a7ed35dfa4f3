#include "collide/footing.h"

#include "scene/pose.h"

static struct swivel
hinge_of(const struct thing *node)
{
	if (node->kind != KIND_JOINT || thing_int(node, KEY_TYPE) != JOINT_HINGE)
		return (struct swivel){vec3_axis(0), 0};
	return (struct swivel){pose_joint_axis(node), pose_joint_value(node)};
}

static struct footing
footing_of(const struct thing *node, uint64_t identity, size_t above, struct vec3 up)
{
	const struct quat inward = quat_inverse(pose_above(node)->turn);

	return (struct footing){
		.identity = identity,
		.above = above,
		.leader = PLACEMENT_NONE,
		.local = node->pose.local,
		.scale = thing_vector(node, KEY_SCALE),
		.rotation = quat_mul(inward, node->pose.turn),
		.hinge = hinge_of(node),
		.orbit = {quat_rotate(inward, up), thing_real_or(node, KEY_ORBIT, 0)},
		.arm = thing_vector(node, KEY_POS),
		.offset = node->pose.local.origin,
	};
}

/* The footings of all things begin at `base`. Returns whether the node follows one. */
static bool
find_leader(struct footing *footing, const struct thing *node, size_t base)
{
	const struct thing *leader = thing_target(node, KEY_FOLLOW);
	struct affine inward;

	if (!leader || !affine_invert(&pose_above(node)->world, &inward))
		return false;
	footing->leader = base + leader->index;
	footing->offset = affine_vector(
		&inward, vec3_sub(node->pose.world.origin, leader->pose.world.origin));
	return true;
}

/* A leader may be hidden, and so have no placement. */
static bool
list_things(footings *list, const struct scene *scene, struct error *err)
{
	const size_t base = list->count;

	for (size_t i = 0; i < scene->things.count; i++) {
		const struct thing *thing = scene->things.items[i];
		struct footing footing = {0};

		if (thing_is_node(thing)) {
			footing = footing_of(thing, thing->id,
			                     thing->parent ? base + thing->parent->index
			                                   : PLACEMENT_NONE,
			                     scene_up(scene));
			find_leader(&footing, thing, base);
		}
		if (!list_push(list, footing, err))
			return false;
	}
	return true;
}

bool
footings_list(footings *list, const placements *placed, const struct scene *scene,
              struct error *err)
{
	const struct vec3 up = scene_up(scene);
	bool has_leaders = false;

	for (size_t i = 0; i < placed->count; i++) {
		const struct placement *one = &placed->items[i];
		struct footing footing = {.identity = one->identity,
		                          .above = one->above,
		                          .leader = PLACEMENT_NONE,
		                          .local = AFFINE_IDENTITY};

		if (!one->is_original)
			footing = footing_of(one->node, one->identity, one->above, up);
		has_leaders |= !one->is_copy && find_leader(&footing, one->node, placed->count);
		if (!list_push(list, footing, err))
			return false;
	}
	return !has_leaders || list_things(list, scene, err);
}

/* The glides of one placement, as they are gathered. */
struct climb {
	glides *list;
	size_t first; /* of the present stage */
	bool moves;
	struct error *err;
};

static struct quat
swivel_turn(struct swivel swivel)
{
	return quat_about(swivel.axis, swivel.degrees);
}

/* A glide that turns about the last axis, through all the angle between. */
static struct glide
swivel_glide(struct swivel from, struct swivel to)
{
	return (struct glide){AFFINE_IDENTITY, AFFINE_IDENTITY, quat_about(to.axis, from.degrees),
	                      vec3_scale(to.axis, radians(to.degrees - from.degrees)),
	                      .turns = true};
}

/* The scale comes first, then the hinge, and then the rest of the rotation, the short way. */
static bool
add_turn(struct climb *climb, const struct footing *from, const struct footing *to,
         const struct vec3 origins[2])
{
	struct glide glide = {affine_compose(vec3(0, 0, 0), QUAT_IDENTITY, from->scale),
	                      affine_compose(vec3(0, 0, 0), QUAT_IDENTITY, to->scale),
	                      from->rotation, .turns = true};
	struct quat end = to->rotation;

	if (from->hinge.degrees != to->hinge.degrees) {
		struct glide hinge = swivel_glide(from->hinge, to->hinge);

		hinge.from = glide.from;
		hinge.to = glide.to;
		if (!list_push(climb->list, hinge, climb->err))
			return false;
		glide.from = glide.to = AFFINE_IDENTITY;
		glide.turn = quat_mul(glide.turn, quat_inverse(hinge.turn));
		end = quat_mul(end, quat_inverse(swivel_turn(to->hinge)));
	}
	glide.spin = quat_spin(quat_mul(end, quat_inverse(glide.turn)));
	glide.from.origin = origins[0];
	glide.to.origin = origins[1];
	return list_push(climb->list, glide, climb->err);
}

/* An orbit moves a node without turning it, so the node is first turned back by as much. */
static bool
add_orbit(struct climb *climb, const struct footing *from, const struct footing *to,
          const struct vec3 origins[2])
{
	struct glide forth = swivel_glide(from->orbit, to->orbit), back = forth;

	back.turn = quat_inverse(forth.turn);
	back.spin = vec3_negate(forth.spin);
	back.from.origin = from->arm;
	back.to.origin = to->arm;
	forth.from.origin = vec3_sub(origins[0], quat_rotate(forth.turn, from->arm));
	forth.to.origin = vec3_sub(origins[1], quat_rotate(swivel_turn(to->orbit), to->arm));
	return list_push(climb->list, back, climb->err) &&
	       list_push(climb->list, forth, climb->err);
}

/* Where a node's origin is measured from. */
enum datum { DATUM_PARENT, DATUM_LEADER, DATUM_NONE /* a node below has left it for a leader */ };

static struct vec3
origin_of(const struct footing *footing, enum datum datum)
{
	if (datum == DATUM_NONE)
		return vec3(0, 0, 0);
	return datum == DATUM_LEADER ? footing->offset : footing->local.origin;
}

static bool
add_node(struct climb *climb, const struct footing *from, const struct footing *to,
         enum datum datum)
{
	const struct vec3 origins[2] = {origin_of(from, datum), origin_of(to, datum)};
	const bool orbits = datum != DATUM_NONE && from->orbit.degrees != to->orbit.degrees;
	const bool turns = from->hinge.degrees != to->hinge.degrees ||
	                   !glide_is_fixed(&from->local, &to->local);
	struct affine start = from->local, end = to->local;

	start.origin = orbits ? vec3(0, 0, 0) : origins[0];
	end.origin = orbits ? vec3(0, 0, 0) : origins[1];
	climb->moves |= orbits || turns || vec3_distance(origins[0], origins[1]) > 0;
	return (turns ? add_turn(climb, from, to, (const struct vec3[]){start.origin, end.origin})
	              : glides_add(climb->list, climb->first, &start, &end, climb->err)) &&
	       (!orbits || add_orbit(climb, from, to, origins));
}

/* Whether a node has the same parents in both frames. */
static bool
is_same_line(struct foothold from, struct foothold to)
{
	while (from.serial != PLACEMENT_NONE && to.serial != PLACEMENT_NONE &&
	       from.list->items[from.serial].identity == to.list->items[to.serial].identity) {
		from.serial = from.list->items[from.serial].above;
		to.serial = to.list->items[to.serial].above;
	}
	return from.serial == PLACEMENT_NONE && to.serial == PLACEMENT_NONE;
}

/* Adds a node and its parents, and goes on to the leader of the lowest that has one, or to none. */
static bool
add_stage(struct climb *climb, struct foothold *from, struct foothold *to)
{
	size_t old = from->serial, now = to->serial;
	enum datum datum = DATUM_PARENT;

	from->serial = to->serial = PLACEMENT_NONE;
	while (now != PLACEMENT_NONE) {
		const struct footing *a = &from->list->items[old], *b = &to->list->items[now];

		if (datum == DATUM_PARENT && b->leader != PLACEMENT_NONE &&
		    is_same_line((struct foothold){from->list, a->leader},
		                 (struct foothold){to->list, b->leader})) {
			datum = DATUM_LEADER;
			from->serial = a->leader;
			to->serial = b->leader;
		}
		if (!add_node(climb, a, b, datum))
			return false;
		datum = datum == DATUM_PARENT ? DATUM_PARENT : DATUM_NONE;
		old = a->above;
		now = b->above;
	}
	return true;
}

bool
footings_glide(glides *list, struct foothold from, struct foothold to, enum passage *passage,
               struct error *err)
{
	struct climb climb = {list, .err = err};

	*passage = PASSAGE_BROKEN;
	if (!is_same_line(from, to))
		return true;
	while (to.serial != PLACEMENT_NONE) {
		climb.first = list->count;
		if (!add_stage(&climb, &from, &to))
			return false;
		list->items[climb.first].begins_stage = true;
	}
	*passage = climb.moves ? PASSAGE_MOVES : PASSAGE_STILL;
	return true;
}
