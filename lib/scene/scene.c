#include "scene/scene.h"

#include <stdarg.h>
#include <string.h>

#include "base/words.h"

void
scene_init(struct scene *scene)
{
	*scene = (struct scene){.world.kind = KIND_WORLD,
	                        .clip.kind = KIND_CLIP,
	                        .frame_keys.kind = KIND_FRAME,
	                        .tick = TICK_DECLARATIONS};
}

static void
destroy(struct thing *thing)
{
	thing_free(thing);
	free(thing);
}

void
scene_sweep(struct scene *scene)
{
	size_t kept = 0;

	for (size_t i = 0; i < scene->things.count; i++)
		if (!scene->things.items[i]->dropped)
			scene->things.items[kept++] = scene->things.items[i];
	scene->things.count = kept;
}

static void
forget_dropped(struct scene *scene)
{
	if (scene->dropped.count > 0)
		scene_sweep(scene);
	while (scene->dropped.count > 0)
		destroy(scene->dropped.items[--scene->dropped.count]);
}

void
scene_begin_frame(struct scene *scene, long frame, bool cut)
{
	forget_dropped(scene);
	notes_clear(&scene->notes);
	thing_clear(&scene->frame_keys);
	scene->framed = true;
	scene->frame = frame;
	scene->cut = cut;
	scene->tick++;
}

struct thing *
scene_find(const struct scene *scene, const char *name)
{
	return names_find(&scene->names, name);
}

struct thing *
scene_require(const struct scene *scene, const char *name, struct error *err)
{
	struct thing *thing = scene_find(scene, name);

	if (thing)
		return thing;
	for (size_t i = 0; i < scene->dropped.count; i++)
		if (strcmp(scene->dropped.items[i]->name, name) == 0) {
			error_set(err, "\"%.60s\" has been dropped", name);
			return NULL;
		}
	struct suggestion near = {.word = name};
	for (size_t i = 0; i < scene->things.count; i++)
		if (!scene->things.items[i]->dropped)
			suggestion_offer(&near, scene->things.items[i]->name);
	error_set(err, "unknown name \"%.60s\"%s", name, suggestion_text(&near));
	return NULL;
}

static bool
name_is_free(const struct scene *scene, const char *name, struct location where, struct error *err)
{
	const struct thing *first = scene_find(scene, name);

	if (!*name)
		return error_at(err, where, "a name cannot be empty");
	if (first && first->where.file)
		return error_at(err, where, "\"%.60s\" is declared twice; the first is at %s:%ld",
		                name, first->where.file, first->where.line);
	return !first || error_at(err, where, "\"%.60s\" is declared twice", name);
}

struct thing *
scene_declare(struct scene *scene, enum kind kind, const char *name, struct location where,
              struct error *err)
{
	if (error_failed(err) || !name_is_free(scene, name, where, err) ||
	    !list_reserve(&scene->things, scene->things.count + 1, err))
		return NULL;
	struct thing *thing = memory_new(1, sizeof *thing, err);
	if (!thing)
		return NULL;
	*thing = (struct thing){
		.kind = kind,
		.name = memory_copy_text(name, err),
		.where = where,
		.id = ++scene->last_id,
		.born = scene->tick,
		.stamp = scene->tick,
	};
	if (!thing->name || !names_add(&scene->names, thing->name, thing, err)) {
		destroy(thing);
		return NULL;
	}
	scene->things.items[scene->things.count++] = thing;
	scene->links_stale = true;
	return thing;
}

struct thing *
scene_declare_unique(struct scene *scene, enum kind kind, const char *name, struct error *err)
{
	char *unused = names_unused(&scene->names, name, err);
	struct thing *thing = unused ? scene_declare(scene, kind, unused, NOWHERE, err) : NULL;

	free(unused);
	return thing;
}

struct thing *
scene_declare_print(struct scene *scene, enum kind kind, struct error *err, const char *format, ...)
{
	struct buffer name = {0};
	va_list arguments;

	va_start(arguments, format);
	buffer_print_list(&name, format, arguments);
	va_end(arguments);

	struct thing *thing = buffer_check(&name, err)
	                              ? scene_declare_unique(scene, kind, name.bytes, err)
	                              : NULL;
	buffer_free(&name);
	return thing;
}

bool
scene_drop(struct scene *scene, struct thing *thing, struct error *err)
{
	if (!list_push(&scene->dropped, thing, err))
		return false;
	names_remove(&scene->names, thing->name);
	thing->dropped = true;
	scene->links_stale = true;
	return true;
}

/* The value that this one would replace, or NULL. */
static struct value *
find_slot(struct thing *thing, const struct value *value)
{
	const struct value *slot = thing_find_like(thing, value);

	return slot ? &thing->values.items[slot - thing->values.items] : NULL;
}

bool
scene_set(struct scene *scene, struct thing *thing, struct value *value, struct error *err)
{
	struct value *slot = find_slot(thing, value);

	if (slot ? value_equal(slot, value) : !list_push(&thing->values, (struct value){0}, err)) {
		value_free(value);
		return slot != NULL;
	}
	if (!slot)
		slot = &thing->values.items[thing->values.count - 1];
	value_free(slot);
	*slot = *value;
	*value = (struct value){0};

	slot->stamp = thing->stamp = scene->tick;
	thing->pose_stale = true;
	if (schema_is_link(slot->spec->type) || thing == &scene->world)
		scene->links_stale = true;
	return true;
}

void
scene_unset(struct thing *thing, enum key key)
{
	const struct value *value = thing_find(thing, key);

	if (!value)
		return;
	struct value *slot = &thing->values.items[value - thing->values.items];
	value_free(slot);
	*slot = thing->values.items[--thing->values.count];
	thing->pose_stale = true;
}

struct rate
scene_rate(const struct scene *scene)
{
	return value_rate(thing_numbers(&scene->clip, KEY_FPS));
}

double
scene_time(const struct scene *scene)
{
	return rate_time(scene_rate(scene), scene->frame);
}

long
scene_last_frame(const struct scene *scene)
{
	const long last = scene->framed ? (long)thing_real_or(&scene->clip, KEY_FRAMES, 0) - 1 : 0;

	return last >= scene->frame ? last : -1;
}

struct vec3
scene_up(const struct scene *scene)
{
	return vec3_axis(thing_int(&scene->world, KEY_UP) == UP_Z ? 2 : 1);
}

double
scene_metre(const struct scene *scene)
{
	return 1 / thing_real(&scene->world, KEY_UNIT);
}

void
scene_free(struct scene *scene)
{
	forget_dropped(scene);
	for (size_t i = 0; i < scene->things.count; i++)
		destroy(scene->things.items[i]);
	thing_free(&scene->world);
	thing_free(&scene->clip);
	thing_free(&scene->frame_keys);
	list_free(&scene->things);
	list_free(&scene->nodes);
	list_free(&scene->dropped);
	names_free(&scene->names);
	notes_free(&scene->notes);
	notes_free(&scene->trailer);
	*scene = (struct scene){0};
}
