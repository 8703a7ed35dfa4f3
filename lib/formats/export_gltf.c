/* The glTF writer as a whole, and its walk through each frame. */
#include "formats/export_gltf.h"

#include "scene/pose.h"

#include <inttypes.h>

/* A node as the walk meets it. */
struct visit {
	struct thing *node;
	struct slot *slot;
	const struct thing *material;
	bool is_visible, is_copy;
	bool material_is_imposed; /* by the node itself, so it outranks that of its original */
};

typedef LIST(struct visit) visits;

void *
registry_require(struct registry *registry, uint64_t a, uint64_t b, size_t size, bool *is_new,
                 struct error *err)
{
	char text[40];

	snprintf(text, sizeof text, "%" PRIx64 " %" PRIx64, a, b);
	void *item = names_find(&registry->by_key, text);
	*is_new = !item;
	if (item || !list_reserve(&registry->keys, registry->keys.count + 1, err) ||
	    !list_reserve(&registry->items, registry->items.count + 1, err))
		return item;
	char *key = memory_copy_text(text, err);
	item = memory_new(1, size, err);
	if (!key || !item || !names_add(&registry->by_key, key, item, err)) {
		free(key);
		free(item);
		return NULL;
	}
	registry->keys.items[registry->keys.count++] = key;
	return registry->items.items[registry->items.count++] = item;
}

static void
registry_free(struct registry *registry)
{
	for (size_t i = 0; i < registry->items.count; i++) {
		free(registry->keys.items[i]);
		free(registry->items.items[i]);
	}
	names_free(&registry->by_key);
	list_free(&registry->keys);
	list_free(&registry->items);
}

static struct change
change_of(const double *numbers, size_t count)
{
	struct change change = {0};

	for (size_t i = 0; i < count; i++)
		change.numbers[i] = (float)numbers[i];
	return change;
}

void
gltf_note(struct gltf_writer *writer, struct history *history, const double *numbers, size_t count,
          struct error *err)
{
	struct change change = change_of(numbers, count);

	change.frame = (uint32_t)writer->exporter->count - 1;
	history_note(history, &writer->changes, change, err);
}

void
slot_use(struct slot *slot)
{
	for (; slot && !slot->is_used; slot = slot->parent)
		slot->is_used = true;
}

/* Of a rotation's two quaternions, the one nearer the last keeps a player off the long way. */
static void
note_transform(struct gltf_writer *writer, struct slot *slot, const struct thing *node,
               struct error *err)
{
	const float *last = slot->paths[PATH_ROTATION].latest.numbers;
	const struct quat above = pose_above(node)->turn;
	const struct quat q = quat_near(quat_unit(quat_mul(quat_inverse(above), node->pose.turn)),
	                                (struct quat){last[3], last[0], last[1], last[2]});
	const struct vec3 at = node->pose.local.origin, scale = thing_vector(node, KEY_SCALE);
	const double numbers[PATH_COUNT][4] = {
		{at.x, at.y, at.z}, {q.x, q.y, q.z, q.w}, {scale.x, scale.y, scale.z}};

	if (!(vec3_length(at) <= 2 * SCHEMA_LARGEST)) {
		error_at(err, node->where, "\"%.60s\" is too far away", node->name);
		return;
	}
	slot->has_rest |= writer->exporter->count == 0 && slot->is_joint;
	for (int path = 0; path < PATH_COUNT; path++)
		if (writer->exporter->count == 0)
			slot->rest[path] = change_of(numbers[path], 4);
		else
			gltf_note(writer, &slot->paths[path], numbers[path], 4, err);
}

static void
visit_child(struct gltf_writer *writer, visits *queue, const struct visit *above,
            struct thing *child, struct error *err)
{
	const struct thing *material = thing_target(child, KEY_MATERIAL);
	const bool is_visible = above->is_visible && thing_int(child, KEY_VISIBLE);
	bool is_new;

	if (above->is_copy && !is_visible)
		return;
	struct slot *slot = registry_require(&writer->slots, (uintptr_t)above->slot, child->id,
	                                     sizeof *slot, &is_new, err);
	if (!slot)
		return;
	if (is_new)
		*slot = (struct slot){.name = memory_copy_text(child->name, err),
		                      .parent = above->slot,
		                      .is_joint = child->kind == KIND_JOINT};
	if (!above->is_copy)
		writer->originals.items[child->index] = slot;
	note_transform(writer, slot, child, err);
	const struct visit visit = {
		child,      slot,           material ? material : above->material,
		is_visible, above->is_copy, material != NULL};
	(void)list_push(queue, visit, err);
}

/* The original lends its shape and its children to the instance's slot. */
static void
visit_original(visits *queue, struct visit visit, struct error *err)
{
	visit.node = thing_target(visit.node, KEY_OF);
	visit.is_copy = true;
	if (!visit.material_is_imposed && thing_target(visit.node, KEY_MATERIAL)) {
		visit.material = thing_target(visit.node, KEY_MATERIAL);
		visit.material_is_imposed = true;
	}
	(void)list_push(queue, visit, err);
}

/* As placements_list, but with the hierarchy, and with hidden nodes, which a skin may need. */
static bool
walk(struct gltf_writer *writer, visits *queue, struct error *err)
{
	const struct scene *scene = writer->exporter->scene;
	const struct visit top = {.is_visible = true};

	queue->count = 0;
	if (!list_reserve(&writer->originals, scene->things.count, err))
		return false;
	for (size_t i = 0; i < scene->things.count; i++)
		if (thing_is_node(scene->things.items[i]) && !scene->things.items[i]->parent)
			visit_child(writer, queue, &top, scene->things.items[i], err);
	for (size_t i = 0; i < queue->count && !error_failed(err); i++) {
		const struct visit above = queue->items[i];

		if (above.node->kind == KIND_INSTANCE && above.is_visible)
			visit_original(queue, above, err);
		for (struct thing *child = above.node->first_child; child;
		     child = child->next_sibling)
			visit_child(writer, queue, &above, child, err);
	}
	return !error_failed(err);
}

/* Notes that a load has been hidden ever since it was last shown, if that was before this frame. */
static void
note_absence(struct gltf_writer *writer, struct load *load, size_t frame, struct error *err)
{
	if (load->last_shown < frame)
		history_note(&load->shown, &writer->changes,
		             (struct change){.frame = (uint32_t)load->last_shown}, err);
}

static void
show_load(struct gltf_writer *writer, struct slot *slot, struct load wanted, struct error *err)
{
	size_t place = slot->loads.count;

	while (place > 0 && (slot->loads.items[place - 1].kind != wanted.kind ||
	                     slot->loads.items[place - 1].variant != wanted.variant ||
	                     slot->loads.items[place - 1].index != wanted.index))
		place--;
	if (place == 0 && !list_push(&slot->loads, wanted, err))
		return;
	struct load *load = &slot->loads.items[(place > 0 ? place : slot->loads.count) - 1];
	note_absence(writer, load, writer->exporter->count - 1, err);
	gltf_note(writer, &load->shown, (const double[]){1, 1, 1}, 3, err);
	load->last_shown = writer->exporter->count;
}

static void
show(struct gltf_writer *writer, const struct visit *visit, struct error *err)
{
	const enum kind kind = visit->node->kind;
	struct load load = {.kind = kind, .index = NO_INDEX};

	if (kind == KIND_PLANE || kind == KIND_TEXELS || schema_is_cloud(kind))
		exporter_lose_node(writer->exporter, visit->node, err);
	if (kind == KIND_CAMERA || kind == KIND_LIGHT)
		load.index = gltf_look(writer, visit->node, false, err);
	if (schema_is_shape(kind))
		load.variant = figure_follow(writer, visit->node, visit->is_copy, err);
	if (load.variant)
		load.index = gltf_look(writer, visit->material, load.variant->has_uvs, err);
	if (load.index != NO_INDEX)
		show_load(writer, visit->slot, load, err);
	if (load.index != NO_INDEX || kind == KIND_NODE || kind == KIND_JOINT)
		slot_use(visit->slot);
}

static bool
watch_frames(struct gltf_writer *writer, struct error *err)
{
	visits queue = {0};

	walk(writer, &queue, err);
	while (exporter_next(writer->exporter, err) && walk(writer, &queue, err)) {
		for (size_t i = 0; i < queue.count && !error_failed(err); i++)
			if (queue.items[i].is_visible)
				show(writer, &queue.items[i], err);
		figures_retire(writer, false, err);
	}
	list_free(&queue);
	figures_retire(writer, true, err);
	for (size_t i = 0; i < writer->slots.items.count; i++) {
		struct slot *slot = writer->slots.items.items[i];

		for (size_t j = 0; j < slot->loads.count; j++)
			note_absence(writer, &slot->loads.items[j], writer->exporter->count, err);
	}
	return !error_failed(err);
}

static void
slot_clear(struct slot *slot)
{
	for (int path = 0; path < PATH_COUNT; path++)
		history_free(&slot->paths[path]);
	for (size_t i = 0; i < slot->loads.count; i++)
		history_free(&slot->loads.items[i].shown);
	list_free(&slot->loads);
	free(slot->name);
}

static void
writer_free(struct gltf_writer *writer)
{
	for (size_t i = 0; i < writer->slots.items.count; i++)
		slot_clear(writer->slots.items.items[i]);
	for (size_t i = 0; i < writer->figures.items.count; i++)
		figure_clear(writer->figures.items.items[i]);
	registry_free(&writer->slots);
	registry_free(&writer->figures);
	registry_free(&writer->entries);
	list_free(&writer->originals);
	mesh_buffer_free(&writer->points);
	spool_free(&writer->changes);
	json_decref(writer->animation);
	gltf_document_free(&writer->document);
}

bool
export_gltf(struct exporter *exporter, struct error *err)
{
	const bool is_binary = exporter->params->format == EXPORT_GLB;
	struct gltf_writer writer = {.exporter = exporter, .all_times = NO_INDEX};
	struct output output = {0};

	if (exporter_open(exporter, &output, err) &&
	    (!is_binary || output_allow_binary(&output, err)) &&
	    gltf_document_open(&writer.document, err) && watch_frames(&writer, err) &&
	    gltf_lay_out(&writer, err))
		gltf_document_write(&writer.document, &output, is_binary, err);
	writer_free(&writer);
	return output_close(&output, err);
}
