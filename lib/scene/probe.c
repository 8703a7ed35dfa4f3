#include "scene/probe.h"

#include "math/order.h"
#include "scene/form.h"
#include "scene/pose.h"
#include "scene/sheet.h"
#include "stream/cell.h"

static bool
end_row(struct probe *probe, const double *numbers, size_t count, struct error *err)
{
	for (size_t i = 0; i < count; i++)
		cell_add_number(&probe->text, numbers[i]);
	buffer_add_char(&probe->text, '\n');
	return output_send(&probe->series.output, &probe->text, err);
}

static bool
write_pose(struct probe *probe, const struct scene *scene, const struct thing *node,
           struct error *err)
{
	const struct vec3 at = node->pose.world.origin;
	const struct quat turn = quat_near(node->pose.turn, QUAT_IDENTITY);

	if (!isfinite(vec3_length(at)))
		return error_at(err, node->where, "the scales above \"%.60s\" put it too far away",
		                node->name);
	buffer_add_number(&probe->text, (double)scene->frame);
	cell_add_number(&probe->text, scene_time(scene));
	cell_add_name(&probe->text, node->name);
	return end_row(probe, (const double[]){at.x, at.y, at.z, turn.w, turn.x, turn.y, turn.z}, 7,
	               err);
}

/* The points to list for a node; none if it has no vertices. */
static bool
find_points(struct probe *probe, struct thing *node, struct mesh *points, struct error *err)
{
	*points = (struct mesh){0};
	if (schema_is_cloud(node->kind)) {
		points->vertices = thing_reals(node, KEY_POINTS);
		points->vertex_count = thing_array(node, KEY_POINTS)->count / 3;
	} else if (node->kind == KIND_CLOTH || node->kind == KIND_ROPE) {
		if (!sheet_place(&probe->sheet, node, err))
			return thing_blame(node, err);
		*points = mesh_buffer_view(&probe->sheet);
	} else if (node->kind == KIND_MESH || (node->kind != KIND_MASS && form_is_needed(node))) {
		const struct form *form = form_evaluate(node, err);

		if (!form)
			return false;
		*points = form->mesh;
	}
	return true;
}

/* An instance's vertices are those of all the meshes that it copies, numbered on. */
static bool
write_vertices(struct probe *probe, const struct scene *scene, const struct placement *placed,
               size_t *index, struct error *err)
{
	const struct array *ids = schema_is_cloud(placed->node->kind) && !placed->is_copy
	                                  ? thing_array(placed->node, KEY_IDS)
	                                  : NULL;
	struct mesh points;

	if (!find_points(probe, placed->node, &points, err))
		return false;
	for (size_t i = 0; i < points.vertex_count; i++, ++*index) {
		const struct vec3 at =
			affine_point(&placed->world, vec3_load_floats(points.vertices + 3 * i));

		buffer_add_number(&probe->text, (double)scene->frame);
		cell_add_name(&probe->text, placed->owner->name);
		cell_add_whole(&probe->text, ids && ids->count > 0 ? ids->indices[i] : *index);
		if (!end_row(probe, (const double[]){at.x, at.y, at.z}, 3, err))
			return false;
	}
	return true;
}

static int
by_owner(const void *first, const void *second)
{
	const struct placement *a = first, *b = second;

	return order_then(ORDER(a->owner->index, b->owner->index), ORDER(a->serial, b->serial));
}

static bool
write_node(struct probe *probe, const struct scene *scene, const struct thing *node,
           struct error *err)
{
	size_t low = 0, high = probe->placed.count, index = 0;

	if (!probe->vertices)
		return write_pose(probe, scene, node, err);
	while (low < high) {
		const size_t middle = (low + high) / 2;

		if (probe->placed.items[middle].owner->index < node->index)
			low = middle + 1;
		else
			high = middle;
	}
	for (; low < probe->placed.count && probe->placed.items[low].owner == node; low++)
		if (!write_vertices(probe, scene, &probe->placed.items[low], &index, err))
			return false;
	return true;
}

static bool
write_rows(struct probe *probe, const struct scene *scene, struct error *err)
{
	for (size_t i = 0; probe->name_count == 0 && i < scene->things.count; i++)
		if (thing_is_node(scene->things.items[i]) &&
		    !write_node(probe, scene, scene->things.items[i], err))
			return false;
	for (size_t i = 0; i < probe->name_count; i++) {
		const struct thing *node = scene_find(scene, probe->names[i]);

		if (!node)
			continue;
		if (!thing_is_node(node))
			return error_at(err, node->where, "\"%.60s\" is a %s, which has no place",
			                node->name, schema_kinds[node->kind].name);
		probe->seen[i] = true;
		if (!write_node(probe, scene, node, err))
			return false;
	}
	return true;
}

bool
probe_write(struct probe *probe, struct scene *scene, struct error *err)
{
	if (!probe->seen)
		probe->seen = memory_new(probe->name_count, sizeof *probe->seen, err);
	scene_pose(scene);
	if (!probe->seen || (probe->vertices && !placements_list(&probe->placed, scene, err)) ||
	    !series_begin(&probe->series, scene->frame, err))
		return false;
	if (probe->placed.count > 0)
		qsort(probe->placed.items, probe->placed.count, sizeof *probe->placed.items,
		      by_owner);
	if (probe->series.fresh)
		buffer_add_text(&probe->text,
		                probe->vertices ? "frame\tname\tindex\tx\ty\tz\n"
		                                : "frame\ttime\tname\tx\ty\tz\tqw\tqx\tqy\tqz\n");
	return write_rows(probe, scene, err) &&
	       output_send(&probe->series.output, &probe->text, err) &&
	       series_end(&probe->series, err);
}

bool
probe_close(struct probe *probe, const struct scene *scene, struct error *err)
{
	for (size_t i = 0; probe->seen && i < probe->name_count && !error_failed(err); i++)
		if (!probe->seen[i] && scene_require(scene, probe->names[i], err))
			error_set(err, "unknown name \"%.60s\" in the chosen frames",
			          probe->names[i]);
	free(probe->seen);
	list_free(&probe->placed);
	mesh_buffer_free(&probe->sheet);
	buffer_free(&probe->text);
	return series_close(&probe->series, err);
}
