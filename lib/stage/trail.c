#include "stage/trail.h"

#include <string.h>

#include "scene/pose.h"
#include "stage/palette.h"

struct link {
	struct thing *capsule;
	double time;
};

struct trail {
	char *node;
	const struct thing *paint;
	struct vec3 end;
	bool has_end;
	size_t serial;
	LIST(struct link) links; /* the oldest first */
};

static bool
answers_to(const struct thing *node, const char *name)
{
	const size_t length = strlen(node->name), wanted = strlen(name);

	return thing_is_node(node) && strncmp(node->name, "stage/", 6) != 0 && length >= wanted &&
	       strcmp(node->name + length - wanted, name) == 0 &&
	       (length == wanted || strchr("/:", node->name[length - wanted - 1]));
}

static bool
add_trail(struct trails *trails, struct scene *canvas, const struct thing *node, struct vec3 color,
          struct error *err)
{
	struct thing *paint = scene_declare_unique(canvas, KIND_MATERIAL, "stage/trail", err);
	const struct trail trail = {.node = memory_copy_text(node->name, err), .paint = paint};

	scene_set_vector(canvas, paint, KEY_COLOR, color, err);
	if (!error_failed(err) && list_push(&trails->trails, trail, err))
		return true;
	free(trail.node);
	return false;
}

/* The colours start after the two that bodies have. */
static bool
find_nodes(struct trails *trails, struct scene *canvas, const struct scene *scene,
           struct error *err)
{
	for (size_t i = 0; i < trails->name_count; i++) {
		const size_t before = trails->trails.count;

		for (size_t j = 0; j < scene->nodes.count; j++)
			if (answers_to(scene->nodes.items[j], trails->names[i]) &&
			    !add_trail(trails, canvas, scene->nodes.items[j], palette_color(i + 2),
			               err))
				return false;
		if (trails->trails.count > before)
			continue;
		if (scene_require(scene, trails->names[i], err))
			error_set(err, "\"%.60s\" has no path", trails->names[i]);
		return error_prefix(err, NOWHERE, "--trail: ");
	}
	return true;
}

static bool
add_link(struct trail *trail, struct scene *canvas, struct vec3 to, double radius, double time,
         struct error *err)
{
	const struct vec3 y = vec3_unit(vec3_sub(to, trail->end), vec3_axis(1)),
			  x = vec3_across(y, vec3_axis(0));
	struct thing *capsule = scene_declare_print(canvas, KIND_CAPSULE, err, "stage/trail/%s/%zu",
	                                            trail->node, trail->serial++);

	scene_set_target(canvas, capsule, KEY_MATERIAL, trail->paint, err);
	scene_set_vector(canvas, capsule, KEY_POS, vec3_mix(trail->end, to, 0.5), err);
	scene_set_quat(canvas, capsule, quat_from_axes(x, y, vec3_cross(x, y)), err);
	scene_set_real(canvas, capsule, KEY_LENGTH, vec3_distance(trail->end, to), err);
	return scene_set_real(canvas, capsule, KEY_RADIUS, radius, err) &&
	       list_push(&trail->links, ((struct link){capsule, time}), err);
}

static void
remove_links_before(struct trail *trail, struct scene *canvas, double time, struct error *err)
{
	size_t old = 0;

	while (old < trail->links.count && trail->links.items[old].time < time)
		scene_drop(canvas, trail->links.items[old++].capsule, err);
	if (old > 0)
		memmove(trail->links.items, trail->links.items + old,
		        (trail->links.count -= old) * sizeof(struct link));
}

bool
trails_extend(struct trails *trails, struct scene *canvas, struct scene *scene, struct vec3 offset,
              bool apart, struct error *err)
{
	if (trails->trails.count == 0 && !find_nodes(trails, canvas, scene, err))
		return false;
	scene_pose(scene);
	for (size_t i = 0; i < trails->trails.count && !error_failed(err); i++) {
		struct trail *trail = &trails->trails.items[i];
		const struct thing *node = scene_find(scene, trail->node);
		const struct vec3 place =
			node ? vec3_add(node->pose.world.origin, offset) : trail->end;
		const bool goes_on = node && trail->has_end && !apart;

		remove_links_before(trail, canvas, scene_time(scene) - trails->lifetime, err);
		if (goes_on && vec3_distance(place, trail->end) < 2 * trails->radius)
			continue;
		if (goes_on)
			add_link(trail, canvas, place, trails->radius, scene_time(scene), err);
		trail->end = place;
		trail->has_end = node != NULL;
	}
	return !error_failed(err);
}

void
trails_free(struct trails *trails)
{
	for (size_t i = 0; i < trails->trails.count; i++) {
		free(trails->trails.items[i].node);
		list_free(&trails->trails.items[i].links);
	}
	list_free(&trails->trails);
}
