#include "scene/settle.h"

#include "scene/order.h"

static void
adopt(struct thing *parent, struct thing *child)
{
	child->next_sibling = parent->first_child;
	parent->first_child = child;
}

/* The links of the last settling are no guide: a parent may have been named since. */
static void
link_by_name(struct scene *scene, const struct names *gone)
{
	for (size_t i = 0; i < scene->things.count; i++)
		scene->things.items[i]->first_child = NULL;
	for (size_t i = 0; i < scene->things.count; i++) {
		struct thing *child = scene->things.items[i];
		const struct value *name = thing_find(child, KEY_PARENT);

		if (!name || child->dropped)
			continue;
		struct thing *parent = scene_find(scene, name->text);
		if (!parent)
			parent = names_find(gone, name->text);
		if (parent && thing_is_node(parent))
			adopt(parent, child);
	}
}

/* Lists by name what has been dropped in this tick. */
static bool
list_dropped(const struct scene *scene, struct names *gone, struct error *err)
{
	for (size_t i = 0; i < scene->dropped.count; i++) {
		struct thing *thing = scene->dropped.items[i];

		thing->first_child = NULL;
		if (!names_find(gone, thing->name) && !names_add(gone, thing->name, thing, err))
			return false;
	}
	return true;
}

/* Drops everything under each dropped node. The list grows as it is walked. */
static bool
drop_orphans(struct scene *scene, struct error *err)
{
	struct names gone = {0};

	if (scene->dropped.count > 0 && list_dropped(scene, &gone, err))
		link_by_name(scene, &gone);
	names_free(&gone);
	for (size_t i = 0; i < scene->dropped.count && !error_failed(err); i++)
		for (struct thing *child = scene->dropped.items[i]->first_child;
		     child && scene_drop(scene, child, err); child = child->next_sibling)
			continue;
	return !error_failed(err);
}

static bool
resolve(const struct scene *scene, const struct thing *thing, struct value *value,
        struct error *err)
{
	const bool wants_node = value->spec->type == VALUE_NODE;

	value->target = *value->text ? scene_require(scene, value->text, err) : NULL;
	if (value->target &&
	    (wants_node ? !thing_is_node(value->target) : value->target->kind != KIND_MATERIAL))
		error_set(err, "\"%.60s\" is a %s, not a %s", value->text,
		          schema_kinds[value->target->kind].name, wants_node ? "node" : "material");
	return !error_failed(err) ||
	       error_prefix(err, value->where, "%s= on \"%.60s\": ", value->spec->name,
	                    thing->name);
}

static bool
link_things(struct scene *scene, struct error *err)
{
	for (size_t i = 0; i < scene->things.count; i++) {
		struct thing *thing = scene->things.items[i];

		for (size_t j = 0; j < thing->values.count; j++) {
			struct value *value = &thing->values.items[j];
			const enum value_type type = value->spec->type;

			if ((type == VALUE_NODE || type == VALUE_MATERIAL) &&
			    !resolve(scene, thing, value, err))
				return false;
		}
		thing->index = i;
		thing->parent = thing_target(thing, KEY_PARENT);
		thing->first_child = thing->next_sibling = NULL;
		thing->pose_stale = true;
	}
	for (size_t i = scene->things.count; i-- > 0;) {
		struct thing *thing = scene->things.items[i];

		if (thing->parent)
			adopt(thing->parent, thing);
	}
	return true;
}

static bool
relink(struct scene *scene, struct error *err)
{
	if (!drop_orphans(scene, err))
		return false;
	scene_sweep(scene);
	scene->links_stale = !(link_things(scene, err) && scene_order_nodes(scene, err));
	return !scene->links_stale;
}

bool
scene_settle(struct scene *scene, struct error *err)
{
	if (error_failed(err) || (scene->links_stale && !relink(scene, err)))
		return false;
	for (size_t i = 0; i < scene->things.count; i++)
		if (scene->things.items[i]->stamp == scene->tick &&
		    !thing_check(scene->things.items[i], err))
			return false;
	return true;
}
