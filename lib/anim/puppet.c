#include "anim/puppet.h"

#include <string.h>

#include "scene/pose.h"
#include "scene/settle.h"

/* A model's own keys only place it; its clip starts with the node that has its prefix for a name.
 */
static const struct thing *
top_of(const struct scene *scene, const struct thing *node)
{
	struct buffer prefix = {0};

	buffer_print(&prefix, "%s/", node->name);
	const struct thing *converter = scene_find(scene, buffer_text(&prefix));
	buffer_free(&prefix);
	return converter && converter->parent == node ? converter : node;
}

static size_t
prefix_length(const struct thing *top)
{
	const char *slash = strrchr(top->name, '/');

	return slash ? (size_t)(slash + 1 - top->name) : 0;
}

static bool
is_within(const struct thing *top, const struct thing *thing)
{
	if (!thing_is_node(thing))
		return !top->name[prefix_length(top)] &&
		       strncmp(thing->name, top->name, prefix_length(top)) == 0;
	return thing_is_within(thing, top);
}

bool
puppet_covers(const struct scene *scene, const struct thing *node, const struct thing *thing)
{
	return is_within(top_of(scene, node), thing);
}

static bool
is_copied(const struct thing *top, const struct thing *thing, const struct value *value)
{
	if (value->spec->key == KEY_PARENT)
		return thing != top;
	if (value->spec->key == KEY_MIMIC)
		return value->target && is_within(top, value->target);
	return schema_width(value->spec->type) > 0;
}

bool
puppet_copy(struct scene *copy, const struct scene *scene, const struct thing *node,
            struct error *err)
{
	const struct thing *top = top_of(scene, node);

	scene_init(copy);
	for (size_t i = 0; i < scene->things.count && !error_failed(err); i++) {
		const struct thing *thing = scene->things.items[i];
		struct thing *twin =
			is_within(top, thing)
				? scene_declare(copy, thing->kind, thing->name, thing->where, err)
				: NULL;

		for (size_t j = 0; twin && j < thing->values.count; j++)
			if (is_copied(top, thing, &thing->values.items[j]))
				scene_set_copy(copy, twin, &thing->values.items[j], err);
	}
	scene_set_real(copy, &copy->world, KEY_UP, thing_real(&scene->world, KEY_UP), err);

	/* In a new tick nothing is checked or bound, which without their arrays they could not be.
	 */
	scene_begin_frame(copy, 0, false);
	if (!scene_settle(copy, err))
		return false;
	scene_pose(copy);
	return true;
}

static struct buffer
full_name(const struct scene *copy, const char *name)
{
	struct buffer full = {0};

	buffer_add(&full, puppet_top(copy)->name, prefix_length(puppet_top(copy)));
	buffer_add_text(&full, name);
	return full;
}

struct thing *
puppet_find(const struct scene *copy, const char *name, struct error *err)
{
	struct buffer full = full_name(copy, name);
	struct thing *thing = scene_find(copy, name);

	if (!thing && buffer_check(&full, err))
		thing = scene_require(copy, buffer_text(&full), err);
	buffer_free(&full);
	return thing;
}

struct thing *
puppet_namesake(const struct scene *copy, const struct thing *thing, const struct scene *other)
{
	const struct thing *top = puppet_top(copy);
	const size_t prefix = prefix_length(top);
	const bool has_prefix = strncmp(thing->name, top->name, prefix) == 0;
	struct buffer full = full_name(other, thing->name + (has_prefix ? prefix : 0));
	struct thing *namesake = scene_find(other, buffer_text(&full));

	buffer_free(&full);
	return namesake;
}

struct vec3
puppet_up(const struct scene *scene, const struct thing *node)
{
	const struct vec3 direction =
		quat_rotate(quat_inverse(pose_above(node)->turn), scene_up(scene));
	struct vec3 best = {0};

	for (int i = 0; i < 6; i++) {
		const struct vec3 axis = vec3_scale(vec3_axis(i / 2), i % 2 ? -1 : 1);

		if (vec3_dot(axis, direction) > vec3_dot(best, direction))
			best = axis;
	}
	return best;
}

/* A track of a mesh's vertices is read against the mesh's own, so those come along. */
static bool
tie_string(struct puppet *puppet, struct channel *channel, const struct scene *scene,
           struct error *err)
{
	const struct puppet_string string = {.channel = channel,
	                                     .thing = scene_find(&puppet->scene, channel->name)};

	if (!string.thing)
		return true;
	const struct value *own = thing_find(scene_find(scene, channel->name), channel->spec->key);
	channel->is_shared = true;
	puppet->end = fmax(puppet->end, channel->end);
	return (!own || own->spec->type != VALUE_REALS ||
	        scene_set_copy(&puppet->scene, string.thing, own, err)) &&
	       list_push(&puppet->strings, string, err);
}

bool
puppet_open(struct puppet *puppet, struct score *score, struct scene *scene,
            const struct thing *node, struct error *err)
{
	scene_pose(scene);
	*puppet = (struct puppet){.up = puppet_up(scene, node), .score = score};
	puppet_copy(&puppet->scene, scene, node, err);
	for (size_t i = 0; i < score->channels.count && !error_failed(err); i++)
		tie_string(puppet, score->channels.items[i], scene, err);
	return !error_failed(err);
}

bool
puppet_seek(struct puppet *puppet, double time, int head, struct error *err)
{
	for (size_t i = 0; i < puppet->strings.count; i++) {
		struct puppet_string *string = &puppet->strings.items[i];

		if (!score_apply(puppet->score, string->channel, &string->cursors[head], time,
		                 &puppet->scene, err))
			return false;
	}
	scene_pose(&puppet->scene);
	return true;
}

bool
puppet_sample(struct puppet *puppet, int sample, int count, struct error *err)
{
	return puppet_seek(puppet, puppet->end * (sample + 1) / (count + 1), 0, err);
}

void
puppet_rest(struct puppet *puppet)
{
	for (size_t i = 0; i < puppet->strings.count; i++)
		for (int head = 0; head < PUPPET_HEADS; head++)
			cursor_free(&puppet->strings.items[i].cursors[head]);
}

void
puppet_free(struct puppet *puppet)
{
	puppet_rest(puppet);
	list_free(&puppet->strings);
	scene_free(&puppet->scene);
}
