#include "spacetime/parts.h"

#include "scene/form.h"

enum { MOST_PARTS = 100000 };

static bool
has_own_weight(const struct thing *node)
{
	return thing_find(node, KEY_MASS) || thing_find(node, KEY_DENSITY);
}

static bool
add_child(parts *list, size_t index, struct thing *child, struct error *err)
{
	const struct part *above = &list->items[index];
	const bool is_body =
		has_own_weight(child) || (thing_is_body(child) && thing_int(child, KEY_DYNAMIC));
	const struct part part = {
		.node = child,
		.world = affine_mul(&above->world, &child->pose.local),
		.above = index,
		.body = is_body ? list->count : above->body,
		.is_copy = above->is_copy,
		.is_visible = above->is_visible && thing_int(child, KEY_VISIBLE),
	};

	return list_push(list, part, err);
}

/* An instance weighs what its original does, unless it says otherwise. */
static bool
add_original(parts *list, size_t index, struct error *err)
{
	struct part part = list->items[index];
	struct thing *original = thing_target(part.node, KEY_OF);

	if (has_own_weight(original) && !has_own_weight(part.node))
		part.body = list->count;
	part.node = original;
	part.above = index;
	part.is_copy = true;
	return list_push(list, part, err);
}

/* It is measured without its turn, so that a plain solid stays one. */
static bool
find_bulk(struct part *part, struct error *err)
{
	const struct affine *world = &part->world;
	const struct affine turn =
		affine_compose(world->origin, affine_rotation(world), vec3(1, 1, 1));
	const struct mat3 back = {{turn.x, turn.y, turn.z}};
	const struct affine stretch = {mat3_apply(back, world->x), mat3_apply(back, world->y),
	                               mat3_apply(back, world->z), vec3(0, 0, 0)};
	struct convex convex = {0};

	if (!convex_make(&convex, &part->shape, &stretch, err))
		return error_prefix(err, NOWHERE, "\"%.60s\": ", part->node->name);
	part->bulk = convex_bulk(&convex);
	part->bulk.centre = affine_point(&turn, part->bulk.centre);
	part->bulk.inertia = mat3_mul(mat3_from_columns(turn.x, turn.y, turn.z),
	                              mat3_mul(part->bulk.inertia, back));
	convex_free(&convex);
	return true;
}

static bool
measure(struct part *part, struct error *err)
{
	struct thing *node = part->node;

	if (!schema_is_shape(node->kind) ||
	    !(part->is_visible || thing_real_or(node, KEY_SOLID, 0) != 0))
		return true;
	if (form_is_needed(node) || !form_plain_shape(node, &part->shape)) {
		const struct form *form = form_evaluate(node, err);

		if (!form || form->skin)
			return form != NULL;
		part->shape = (struct shape){SHAPE_MESH, .mesh = form->mesh};
	}
	part->has_shape = true;
	return find_bulk(part, err);
}

static bool
check_body(const struct thing *body, double volume, struct error *err)
{
	if (!(thing_real_or(body, KEY_MASS, thing_real(body, KEY_DENSITY)) > 0))
		return error_set(err, "the body \"%.60s\" needs a mass or density above 0",
		                 body->name);
	return volume > 0 || !thing_find(body, KEY_MASS) ||
	       error_set(err, "the body \"%.60s\" has a mass, but no solid shape to hold it",
	                 body->name);
}

static bool
weigh(parts *list, double metre, struct error *err)
{
	double *volumes = memory_new(list->count, sizeof *volumes, err);

	if (!volumes)
		return false;
	for (size_t i = 0; i < list->count; i++)
		volumes[list->items[i].body] += list->items[i].bulk.volume;
	for (size_t i = 0; i < list->count; i++) {
		struct part *part = &list->items[i];
		const struct thing *body = list->items[part->body].node;

		if (!check_body(body, volumes[part->body], err))
			break;
		part->mass = part->bulk.volume *
		             (thing_find(body, KEY_MASS)
		                      ? thing_real(body, KEY_MASS) / volumes[part->body]
		                      : thing_real(body, KEY_DENSITY) / (metre * metre * metre));
	}
	free(volumes);
	return !error_failed(err);
}

bool
parts_collect(parts *list, const struct scene *scene, struct thing *top, struct error *err)
{
	const struct part first = {.node = top, .world = top->pose.world, .is_visible = true};

	if (!list_push(list, first, err))
		return false;
	for (size_t i = 0; i < list->count; i++) {
		const struct thing *node = list->items[i].node;

		if (list->count > MOST_PARTS)
			return error_set(err, "its figure has over %d parts", MOST_PARTS);
		if (!measure(&list->items[i], err) ||
		    (node->kind == KIND_INSTANCE && !add_original(list, i, err)))
			return false;
		for (struct thing *child = node->first_child; child; child = child->next_sibling)
			if (!add_child(list, i, child, err))
				return false;
	}
	return weigh(list, scene_metre(scene), err);
}
