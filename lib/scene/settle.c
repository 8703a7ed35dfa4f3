#include "scene/settle.h"

#include "scene/binding.h"
#include "scene/check.h"
#include "scene/name_list.h"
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

static struct thing *
find_target(const struct scene *scene, enum value_type type, const char *name, struct error *err)
{
	const enum kind wanted = type == VALUE_MATERIAL   ? KIND_MATERIAL
	                         : type == VALUE_TEXTURE  ? KIND_TEXTURE
	                         : type == VALUE_SPECTRUM ? KIND_SPECTRUM
	                                                  : KIND_NODE;
	struct thing *target = scene_require(scene, name, err);

	if (target && (wanted == KIND_NODE ? !thing_is_node(target) : target->kind != wanted))
		error_set(err, "\"%.60s\" is a %s, not a %s", name, schema_kinds[target->kind].name,
		          schema_kinds[wanted].name);
	return target;
}

static void
find_targets(const struct scene *scene, struct value *value, struct error *err)
{
	struct buffer name = {0};
	size_t count = 0;

	free(value->targets);
	value->targets = memory_new(name_list_count(value->text) + 1, sizeof(struct thing *), err);
	for (const char *rest = value->text; !error_failed(err) && name_list_next(&rest, &name);)
		value->targets[count++] = find_target(scene, VALUE_NODE, buffer_text(&name), err);
	buffer_free(&name);
}

static bool
resolve(const struct scene *scene, const struct thing *thing, struct value *value,
        struct error *err)
{
	if (value->spec->type == VALUE_NODES)
		find_targets(scene, value, err);
	else
		value->target = *value->text
		                        ? find_target(scene, value->spec->type, value->text, err)
		                        : NULL;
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

			if (schema_is_link(value->spec->type) && !resolve(scene, thing, value, err))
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
	if (scene->links_stale)
		return false;
	binding_link(scene);
	return true;
}

static bool
complete_deformers(struct scene *scene, struct error *err)
{
	for (size_t i = 0; i < scene->things.count; i++) {
		struct thing *thing = scene->things.items[i];

		if (thing->stamp == scene->tick && schema_is_deformer(thing->kind) &&
		    !binding_complete(scene, thing, err))
			return false;
	}
	return true;
}

bool
scene_settle(struct scene *scene, struct error *err)
{
	do {
		if (error_failed(err) || (scene->links_stale && !relink(scene, err)) ||
		    !complete_deformers(scene, err))
			return false;
	} while (scene->links_stale);
	for (size_t i = 0; i < scene->things.count; i++)
		if (scene->things.items[i]->stamp == scene->tick &&
		    !thing_check(scene->things.items[i], err))
			return false;
	return true;
}
