#include "collide/roster_parts.h"
#include "scene/form.h"

static struct shell *
find_shell(struct roster *roster, uint64_t node, struct error *err)
{
	size_t low = 0, high = roster->shells.count;

	while (low < high) {
		const size_t middle = (low + high) / 2;

		if (roster->shells.items[middle]->node < node)
			low = middle + 1;
		else
			high = middle;
	}
	if (low < roster->shells.count && roster->shells.items[low]->node == node)
		return roster->shells.items[low];

	struct shell *shell = list_reserve(&roster->shells, roster->shells.count + 1, err)
	                              ? memory_new(1, sizeof *shell, err)
	                              : NULL;

	if (!shell)
		return NULL;
	*shell = (struct shell){{.kind = roster->params.volume, .split = roster->params.split},
	                        .node = node};
	for (size_t i = roster->shells.count++; i > low; i--)
		roster->shells.items[i] = roster->shells.items[i - 1];
	return roster->shells.items[low] = shell;
}

static bool
take_mesh(struct roster *roster, struct part *part, const struct placement *placed,
          const struct mesh *mesh, const struct scene *scene, struct error *err)
{
	if (mesh->face_count == 0)
		return error_at(err, placed->node->where,
		                "\"%.60s\" has no faces in frame %ld; give it some, or hide it",
		                placed->node->name, scene->frame);

	struct shell *shell = find_shell(roster, placed->node->id, err);

	if (!shell || (shell->tick != scene->tick &&
	               !shell_update(shell, mesh, placed->shape_stamp, roster->follows_on, err)))
		return false;
	shell->tick = scene->tick;
	convex_free(&part->convex);
	part->has_changed |= shell->has_changed || shell != part->shell;
	part->shell = shell;
	part->world = placed->world;
	return true;
}

static bool
take_solid(struct part *part, const struct placement *placed, const struct shape *shape,
           const struct scene *scene, struct error *err)
{
	const bool is_reshaped =
		part->shell || part->shape_stamp == 0 || part->shape_stamp < placed->shape_stamp;

	part->shell = NULL;
	part->shape = *shape;
	part->shape_stamp = scene->tick;
	part->has_changed |= is_reshaped;
	return !part->has_changed || part_place_solid(part, &placed->world, is_reshaped, err) ||
	       error_prefix(err, placed->node->where,
	                    "\"%.60s\" in frame %ld: ", placed->node->name, scene->frame);
}

/* A texture makes no solid into a mesh here, as it does for a renderer. */
static bool
take_shape(struct roster *roster, struct part *part, const struct placement *placed,
           const struct scene *scene, struct error *err)
{
	struct shape shape = {SHAPE_MESH, .mesh = {0}};

	if (form_is_needed(placed->node)) {
		const struct form *form = form_evaluate(placed->node, err);

		if (!form)
			return false;
		shape.mesh = form->mesh;
	} else {
		form_plain_shape(placed->node, &shape);
	}
	return shape.type == SHAPE_MESH ? take_mesh(roster, part, placed, &shape.mesh, scene, err)
	                                : take_solid(part, placed, &shape, scene, err);
}

/* One that has changed its parents goes straight from its old place in the world to its new. */
static bool
add_glides(struct roster *roster, struct part *part, size_t serial, size_t old_serial,
           struct error *err)
{
	glides *list = &roster->glides;
	enum passage passage;

	part->first_glide = list->count;
	if (!footings_glide(list, (struct foothold){&roster->before.footings, old_serial},
	                    (struct foothold){&roster->now.footings, serial}, &passage, err))
		return false;
	if (passage != PASSAGE_MOVES)
		list->count = part->first_glide;
	if (passage == PASSAGE_BROKEN &&
	    !glides_add(list, part->first_glide, &part->start, &part->world, err))
		return false;
	part->glide_count = list->count - part->first_glide;
	return true;
}

/* The part of the old object that this placement was, or NULL. It is most likely in its place. */
static struct part *
find_old_part(struct roster *roster, const struct object *old, size_t place, uint64_t identity)
{
	for (size_t i = 0; old && i < old->count; i++) {
		struct part *part =
			&roster->before.parts.items[old->first + (place + i) % old->count];

		if (part->identity == identity)
			return part;
	}
	return NULL;
}

static bool
add_part(struct roster *roster, const struct object *old_object, const struct placement *placed,
         const struct scene *scene, struct error *err)
{
	struct roster_frame *now = &roster->now;
	struct object *object = &now->objects.items[now->objects.count - 1];
	struct part *old = find_old_part(roster, old_object, object->count++, placed->identity);
	struct part *part = &now->parts.items[now->parts.count];

	now->serials.items[now->parts.count++] = placed->serial;
	*part = old ? *old : (struct part){.identity = placed->identity};
	part->has_changed =
		!old || old->glide_count > 0 || !affine_equal(&old->world, &placed->world);
	part->is_new = !old || !roster->follows_on;
	part->start = part->is_new ? placed->world : old->world;
	part->glide_count = 0;
	if (old)
		old->convex = (struct convex){0};
	return take_shape(roster, part, placed, scene, err) &&
	       (part->is_new ||
	        add_glides(roster, part, placed->serial,
	                   roster->before.serials.items[old - roster->before.parts.items], err));
}

static bool
add_objects(struct roster *roster, const struct scene *scene, struct error *err)
{
	const struct roster_frame *before = &roster->before;
	size_t next_old = 0;

	for (size_t i = 0; i < roster->shapes.count;) {
		const struct placement *first = roster->shapes.items[i];
		const uint64_t id = first->owner->id;
		struct object *object = &roster->now.objects.items[roster->now.objects.count++];

		while (next_old < before->objects.count && before->objects.items[next_old].id < id)
			next_old++;

		const struct object *old =
			next_old < before->objects.count && before->objects.items[next_old].id == id
				? &before->objects.items[next_old]
				: NULL;

		*object = (struct object){scene->things.items[first->owner->index], id, i,
		                          .group = roster->groups.items[first->serial]};
		for (; i < roster->shapes.count && roster->shapes.items[i]->owner == first->owner;
		     i++)
			if (!add_part(roster, old, roster->shapes.items[i], scene, err))
				return false;
		object->has_changed = !old || old->count != object->count;
	}
	return true;
}

static void
measure_object(struct roster *roster, struct object *object)
{
	size_t faces = 0;

	for (size_t i = 0; i < object->count; i++) {
		struct part *part = &roster->now.parts.items[object->first + i];

		part->glides =
			part->glide_count > 0 ? roster->glides.items + part->first_glide : NULL;
		if (part->has_changed || part->glide_count > 0)
			part_measure(part);
		part->first_face = faces;
		faces += part->shell ? part->shell->mesh.face_count : 0;
		object->box = i == 0 ? part->box : bounds_join(object->box, part->box);
		object->has_changed |= part->has_changed;
	}
	object->has_mesh = faces > 0;
}

static void
forget_parts(struct roster_frame *frame)
{
	for (size_t i = 0; i < frame->parts.count; i++)
		convex_free(&frame->parts.items[i].convex);
	frame->parts.count = frame->objects.count = frame->footings.count = 0;
}

static void
forget_unused_shells(struct roster *roster, uint64_t tick)
{
	size_t kept = 0;

	for (size_t i = 0; i < roster->shells.count; i++)
		if (roster->shells.items[i]->tick == tick)
			roster->shells.items[kept++] = roster->shells.items[i];
		else
			shell_destroy(roster->shells.items[i]);
	roster->shells.count = kept;
}

bool
roster_update(struct roster *roster, struct scene *scene, struct error *err)
{
	const struct roster_frame spare = roster->before;
	struct roster_frame *now = &roster->now;

	roster->follows_on = roster->params.sweeps && roster->seen && !scene->cut &&
	                     scene->frame == roster->frame + 1;
	roster->frame = scene->frame;
	roster->before = *now;
	*now = spare;
	forget_parts(now);
	roster->glides.count = 0;
	if (!placements_list(&roster->placed, scene, err) || !roster_choose(roster, scene, err) ||
	    !list_reserve(&now->objects, roster->shapes.count, err) ||
	    !list_reserve(&now->parts, roster->shapes.count, err) ||
	    !list_reserve(&now->serials, roster->shapes.count, err) ||
	    (roster->params.sweeps &&
	     !footings_list(&now->footings, &roster->placed, scene, err)) ||
	    !add_objects(roster, scene, err))
		return false;
	for (size_t i = 0; i < now->objects.count; i++)
		measure_object(roster, &now->objects.items[i]);
	forget_unused_shells(roster, scene->tick);
	return true;
}

static void
free_frame(struct roster_frame *frame)
{
	forget_parts(frame);
	list_free(&frame->objects);
	list_free(&frame->parts);
	list_free(&frame->footings);
	list_free(&frame->serials);
}

void
roster_free(struct roster *roster)
{
	free_frame(&roster->now);
	free_frame(&roster->before);
	forget_unused_shells(roster, UINT64_MAX);
	list_free(&roster->shells);
	list_free(&roster->placed);
	list_free(&roster->groups);
	list_free(&roster->shapes);
	list_free(&roster->glides);
	free(roster->seen);
}
