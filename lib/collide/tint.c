#include "collide/tint.h"

#include "scene/settle.h"

bool
tint_open(struct tint *tint, struct scene *scene, struct error *err)
{
	tint->red = scene_declare_unique(scene, KIND_MATERIAL, "collide/tint", err);
	tint->plain = scene_declare_unique(scene, KIND_MATERIAL, "collide/plain", err);
	return scene_set_vector(scene, tint->red, KEY_COLOR, vec3(0.85, 0.04, 0.03), err) &&
	       scene_settle(scene, err);
}

bool
tint_begin(struct tint *tint, struct scene *scene, struct error *err)
{
	overrides_expire(&tint->overrides, scene);
	if (!list_reserve(&tint->marks, scene->things.count, err))
		return false;
	for (size_t i = 0; i < scene->things.count; i++)
		tint->marks.items[i] = false;
	return true;
}

/* A node that had no material gets the empty name back. */
static bool
dress(struct tint *tint, struct scene *scene, struct thing *node, const struct thing *material,
      struct error *err)
{
	const struct thing *own = thing_target(node, KEY_MATERIAL);
	struct override made = {node,
	                        {.spec = schema_key(node->kind, KEY_MATERIAL),
	                         .text = memory_copy_text(own ? own->name : "", err)}};

	if (made.given.text && list_push(&tint->overrides.made, made, err))
		return scene_set_target(scene, node, KEY_MATERIAL, material, err);
	value_free(&made.given);
	return false;
}

static bool
shield_heirs(struct tint *tint, struct scene *scene, struct error *err)
{
	for (size_t i = 0; i < tint->after.count; i++) {
		const struct placement *placed = &tint->after.items[i];
		const struct thing *former = tint->before.items[i].material;
		const size_t owner = placed->owner->index;

		if (placed->material != tint->red || tint->marks.items[owner] ||
		    !(schema_is_shape(placed->node->kind) || placed->node->kind == KIND_PLANE))
			continue;
		tint->marks.items[owner] = true;
		if (!dress(tint, scene, scene->things.items[owner], former ? former : tint->plain,
		           err))
			return false;
	}
	return true;
}

bool
tint_apply(struct tint *tint, struct scene *scene, struct error *err)
{
	if (!placements_list(&tint->before, scene, err))
		return false;
	for (size_t i = 0; i < scene->things.count; i++)
		if (tint->marks.items[i] &&
		    !dress(tint, scene, scene->things.items[i], tint->red, err))
			return false;
	return scene_settle(scene, err) && placements_list(&tint->after, scene, err) &&
	       shield_heirs(tint, scene, err) && scene_settle(scene, err);
}

bool
tint_lift(struct tint *tint, struct scene *scene, struct error *err)
{
	const bool is_lifted = overrides_lift(&tint->overrides, scene, err);

	/* The scene has taken the names over. */
	for (size_t i = 0; i < tint->overrides.made.count; i++)
		tint->overrides.made.items[i].given.text = NULL;
	return is_lifted && scene_settle(scene, err);
}

void
tint_free(struct tint *tint)
{
	for (size_t i = 0; i < tint->overrides.made.count; i++)
		value_free(&tint->overrides.made.items[i].given);
	overrides_free(&tint->overrides);
	list_free(&tint->marks);
	list_free(&tint->before);
	list_free(&tint->after);
}
