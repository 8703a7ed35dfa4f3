#include "simulation/build.h"

#include "math/noise.h"
#include "scene/form.h"

static bool
is_hidden_solid(const struct thing *node)
{
	return !node->pose.visible && thing_real_or(node, KEY_SOLID, 0) != 0;
}

/* A hidden node that is not solid itself is passed over. */
static size_t
place_above(const struct build *build, const struct thing *node)
{
	while (node->parent && build->places.items[node->parent->index] == SIZE_MAX)
		node = node->parent;
	return node->parent ? build->places.items[node->parent->index] : PLACEMENT_NONE;
}

bool
build_survey(struct build *build, struct error *err)
{
	struct scene *scene = build->scene;

	build->unit = thing_real(&scene->world, KEY_UNIT);
	if (!placements_list(&build->list, scene, err) ||
	    !list_reserve(&build->places, scene->things.count, err))
		return false;
	for (size_t i = 0; i < scene->things.count; i++)
		build->places.items[i] = SIZE_MAX;
	for (size_t i = 0; i < build->list.count; i++)
		if (!build->list.items[i].is_copy)
			build->places.items[build->list.items[i].node->index] = i;
	for (size_t i = 0; i < scene->nodes.count; i++) {
		struct thing *node = scene->nodes.items[i];

		if (!is_hidden_solid(node))
			continue;
		const struct placement placed = {
			.node = node,
			.owner = node,
			.world = node->pose.world,
			.shape_stamp = schema_is_shape(node->kind) ? form_stamp(node) : 0,
			.above = place_above(build, node),
			.identity = node->id};

		build->places.items[node->index] = build->list.count;
		if (!list_push(&build->list, placed, err))
			return false;
	}
	return true;
}

static size_t
add_body(struct build *build, struct body body, struct body_role role, struct error *err)
{
	body.first_part = NO_PART;
	return list_push(&build->world->bodies, body, err) &&
	                       list_push(&build->cast->bodies, role, err)
	               ? build->world->bodies.count - 1
	               : NO_BODY;
}

static struct body
body_at(struct site site, uint64_t family)
{
	return (struct body){.state = {.centre = site.origin, .turn = site.turn}, .family = family};
}

size_t
build_follower(struct build *build, const struct placement *placed, struct heritage *heritage,
               struct error *err)
{
	const struct site site = site_of_placement(placed, build->unit);

	if (heritage->own == NO_BODY)
		heritage->own =
			add_body(build, body_at(site, heritage->family),
		                 (struct body_role){.node = placed->is_copy ? NULL : placed->node,
		                                    .identity = placed->identity},
		                 err);
	return heritage->own;
}

size_t
build_body_under(struct build *build, struct thing *node, struct error *err)
{
	if (!node)
		return GROUND_BODY;
	const size_t place = build->places.items[node->index],
		     near = place != SIZE_MAX ? place : place_above(build, node);

	if (near != SIZE_MAX && build->heritages.items[near].carrier != NO_BODY)
		return build->heritages.items[near].carrier;
	if (place != SIZE_MAX)
		return build_follower(build, &build->list.items[place],
		                      &build->heritages.items[place], err);
	return add_body(build, body_at(site_of_node(node, build->unit), 0),
	                (struct body_role){.node = node, .identity = node->id}, err);
}

/* A rag doll's own node stands for its bones, and a mimic goes where its leader puts it. */
static bool
is_dynamic(const struct thing *node)
{
	return thing_int(node, KEY_DYNAMIC) && !thing_target(node, KEY_MIMIC) &&
	       (node->kind == KIND_JOINT || !thing_int(node, KEY_RAGDOLL));
}

/* An instance's own keys outrank those of its original. */
static void
inherit(struct heritage *heritage, const struct build *build, const struct placement *placed)
{
	const struct thing *node = placed->node;
	struct surface *surface = &heritage->surface;

	if (!thing_is_body(node) ||
	    (placed->is_original && thing_is_body(build->list.items[placed->above].node)))
		return;
	*surface = (struct surface){thing_real_or(node, KEY_FRICTION, surface->friction),
	                            thing_real_or(node, KEY_BOUNCE, surface->bounce),
	                            thing_real_or(node, KEY_ROLLING, surface->rolling)};
	heritage->is_solid = thing_real_or(node, KEY_SOLID, heritage->is_solid) != 0;
	if (!placed->is_copy && (thing_find(node, KEY_MASS) || thing_find(node, KEY_DENSITY)))
		heritage->weighed_by = node;
}

static bool
add_own_body(struct build *build, const struct placement *placed, struct heritage *heritage,
             struct error *err)
{
	struct thing *node = placed->node;

	/* It is followed even without a shape, so that it has a speed to carry on at. */
	if (!is_dynamic(node))
		return build_follower(build, placed, heritage, err) != NO_BODY;
	struct body body = body_at(site_of_node(node, build->unit), heritage->family);
	const struct body_role role = {.node = node,
	                               .identity = node->id,
	                               .hangs = node->kind == KIND_JOINT &&
	                                        !thing_int(node, KEY_LOOSE)};

	body.is_dynamic = true;
	body.is_jointed = node->kind == KIND_JOINT;
	heritage->weighed_by = node;
	heritage->carrier = heritage->own = add_body(build, body, role, err);
	return heritage->own != NO_BODY;
}

static bool
add_bodies(struct build *build, struct error *err)
{
	const struct heritage top = {NO_BODY, NO_BODY,
	                             .surface.friction =
	                                     schema_key(KIND_BODY, KEY_FRICTION)->fallback[0],
	                             .is_solid = true};

	if (add_body(build, body_at((struct site){.turn = QUAT_IDENTITY}, 0), (struct body_role){0},
	             err) == NO_BODY ||
	    !list_reserve(&build->heritages, build->list.count, err))
		return false;
	for (size_t i = 0; i < build->list.count; i++) {
		const struct placement *placed = &build->list.items[i];
		struct heritage *heritage = &build->heritages.items[i];

		*heritage = placed->above == PLACEMENT_NONE ? top
		                                            : build->heritages.items[placed->above];
		heritage->own = NO_BODY;
		heritage->family = heritage->family ? heritage->family : placed->identity;
		inherit(heritage, build, placed);
		if (!placed->is_copy && roll_find(build->own, placed->identity) != SIZE_MAX &&
		    !add_own_body(build, placed, heritage, err))
			return false;
	}
	return true;
}

static bool
read_air(struct air *air, const struct scene *scene, uint64_t seed, struct error *err)
{
	air->gravity = vec3_scale(scene_up(scene), -thing_real(&scene->world, KEY_GRAVITY));
	air->density = thing_real(&scene->world, KEY_AIR);
	air->winds.count = 0;
	for (size_t i = 0; i < scene->things.count; i++) {
		const struct thing *wind = scene->things.items[i];

		if (wind->kind != KIND_WIND)
			continue;
		const struct wind read = {
			thing_vector(wind, KEY_VELOCITY), thing_real(wind, KEY_GUST),
			thing_real(wind, KEY_PERIOD),     thing_real(wind, KEY_TURBULENCE),
			thing_real(wind, KEY_SIZE),       noise_seed(seed, air->winds.count)};

		if (!list_push(&air->winds, read, err))
			return false;
	}
	return true;
}

/* The contents go to `before`, and the world keeps its pairs. */
static bool
set_aside(struct build *build, struct error *err)
{
	struct world *world = build->world;

	build->before = (struct world){
		.bodies = world->bodies, .parts = world->parts, .bonds = world->bonds};
	world->bodies = (struct world){0}.bodies;
	world->parts = (struct world){0}.parts;
	world->bonds = (struct world){0}.bonds;
	build->cast_before = *build->cast;
	*build->cast = (struct cast){0};
	if (!list_reserve(&build->moved, build->before.parts.count, err))
		return false;
	for (size_t i = 0; i < build->before.parts.count; i++)
		build->moved.items[i] = NO_PART;
	return true;
}

static bool
add_parts(struct build *build, struct error *err)
{
	for (size_t i = 0; i < build->list.count; i++)
		if (!build_part(build, &build->list.items[i], &build->heritages.items[i], err))
			return false;
	return true;
}

bool
build_world(struct build *build, uint64_t seed, struct error *err)
{
	if (set_aside(build, err) && build_survey(build, err) &&
	    read_air(&build->world->air, build->scene, seed, err) && add_bodies(build, err) &&
	    add_parts(build, err) && build_masses(build, err) && build_starts(build, err) &&
	    build_bonds(build, err) && cast_index(build->cast, err))
		world_rearrange(build->world, build->moved.items, err);
	world_free(&build->before);
	cast_free(&build->cast_before);
	return !error_failed(err);
}

void
build_free(struct build *build)
{
	list_free(&build->list);
	list_free(&build->heritages);
	list_free(&build->places);
	list_free(&build->moved);
}
