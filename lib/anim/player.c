#include "anim/player.h"

#include <string.h>

#include "anim/posing.h"

static struct value
key_of(const struct channel *channel)
{
	return (struct value){.spec = channel->spec, .user_key = channel->user_key};
}

/* The tops of two trees stand for each other, whatever they are called. */
static const struct thing *
twin_of(const struct scene *source, const struct thing *thing, const struct scene *target)
{
	const struct thing *twin = puppet_namesake(source, thing, target);

	return !twin && thing == puppet_top(source) ? puppet_top(target) : twin;
}

/* Whether a bone's link and axes are those of its twin. A root may stand anywhere. */
static bool
is_built_like(const struct thing *joint, const struct thing *twin)
{
	const struct vec3 link = thing_vector(joint, KEY_POS);

	if (!twin || twin->kind != joint->kind)
		return false;
	if (joint->parent->kind != KIND_JOINT)
		return !twin->parent ||
		       fabs(quat_dot(joint->parent->pose.turn, twin->parent->pose.turn)) > 1 - 1e-8;
	return vec3_distance(link, thing_vector(twin, KEY_POS)) <= 1e-4 * vec3_length(link) &&
	       fabs(quat_dot(thing_rotation(joint), thing_rotation(twin))) > 1 - 1e-8;
}

static bool
can_copy(const struct puppet *source, const struct scene *target)
{
	for (size_t i = 0; i < source->strings.count; i++) {
		const struct puppet_string *string = &source->strings.items[i];
		const struct key_spec *spec = string->channel->spec;
		const struct thing *twin = twin_of(&source->scene, string->thing, target);

		if (!twin || (spec->key != KEY_USER && schema_key(twin->kind, spec->key) != spec))
			return false;
	}
	for (size_t i = 1; i < source->scene.nodes.count; i++) {
		const struct thing *node = source->scene.nodes.items[i];
		const struct thing *twin = twin_of(&source->scene, node, target);

		if ((node->kind == KIND_JOINT || (twin && twin->kind == KIND_JOINT)) &&
		    !is_built_like(node, twin))
			return false;
	}
	return true;
}

static bool
moves_only_points(const struct puppet *source)
{
	for (size_t i = 0; i < source->strings.count; i++)
		if (source->strings.items[i].thing->kind != KIND_NODE ||
		    source->strings.items[i].channel->spec->key != KEY_POS)
			return false;
	return true;
}

/* What takes a model's unit and up axis to those around it. Any other node has none of its own. */
static struct affine
conversion_of(const struct scene *copy)
{
	const struct thing *top = puppet_top(copy);
	const bool is_model = top->name[strlen(top->name) - 1] == '/';

	return is_model ? top->pose.local : AFFINE_IDENTITY;
}

/* Points have no links or axes to agree in, so their places are converted as they are copied. */
static void
find_conversion(struct player *player, const struct scene *target)
{
	const struct affine from = conversion_of(&player->source.scene), to = conversion_of(target);
	struct affine inward;

	player->converts = !player->is_own && moves_only_points(&player->source) &&
	                   affine_invert(&to, &inward);
	if (player->converts)
		player->conversion = affine_mul(&inward, &from);
}

static struct vec3
converted(const struct player *player, const struct thing *point)
{
	return affine_vector(&player->conversion, thing_vector(point, KEY_POS));
}

/* Links that were estimated, or made by a network, wander by a few percent within one clip. */
static bool
has_other_proportions(const struct player *player, const struct scene *target)
{
	const struct scene *source = &player->source.scene;
	double total = 0, difference = 0;

	for (size_t i = 1; i < source->nodes.count; i++) {
		const struct thing *point = source->nodes.items[i];
		const struct thing *twin = twin_of(source, point, target);

		if (!twin || point->parent == puppet_top(source))
			continue;
		const double length = vec3_length(thing_vector(twin, KEY_POS));
		total += length;
		difference += fabs(vec3_length(converted(player, point)) - length);
	}
	return difference > 0.03 * total;
}

static bool
is_person(const struct player_job *job, const struct thing *node, struct error *err)
{
	struct puppet puppet = {0};
	struct person person = {0};
	const bool found = puppet_open(&puppet, job->score, job->scene, node, err) &&
	                   person_study(&person, &puppet, err) && person.found;

	person_free(&person);
	puppet_free(&puppet);
	return found;
}

/* The names in another thing's keys mean nothing to this one. */
static bool
is_passed_on(const struct player *player, const struct channel *channel)
{
	return player->is_own || !schema_is_link(channel->spec->type);
}

static bool
open_copy(struct player *player, const struct scene *scene, struct mixer *mixer, struct error *err)
{
	const struct puppet *source = &player->source;

	player->twins = memory_new(source->strings.count, sizeof *player->twins, err);
	for (size_t i = 0; i < source->strings.count && !error_failed(err); i++) {
		const struct puppet_string *string = &source->strings.items[i];
		const struct value like = key_of(string->channel);

		player->twins[i] = twin_of(&source->scene, string->thing, mixer->poses)->index;
		if (is_passed_on(player, string->channel))
			mixer_claim(mixer, player->twins[i], &like, scene, err);
	}
	return !error_failed(err);
}

static bool
claim(struct mixer *mixer, size_t index, enum key key, const struct scene *scene, struct error *err)
{
	const struct value like = {
		.spec = schema_key(mixer->poses[0].things.items[index]->kind, key)};

	return mixer_claim(mixer, index, &like, scene, err);
}

static bool
open_retarget(struct player *player, const struct player_job *job, struct mixer *mixer,
              struct error *err)
{
	const struct retarget *retarget = &player->retarget;
	struct puppet target = {0};
	struct scene source_rest = {0}, trial = {0};

	if (puppet_open(&target, job->score, job->scene, job->target, err) &&
	    puppet_copy(&source_rest, job->scene, job->source, err) &&
	    puppet_copy(&trial, job->scene, job->target, err))
		retarget_match(&player->retarget,
		               &(struct retarget_job){&player->source, &target, &source_rest,
		                                      &trial, job->pairs},
		               err);
	for (size_t i = 0; i < retarget->matches.count && !error_failed(err); i++) {
		const size_t index = retarget->matches.items[i].to;

		claim(mixer, index, posing_key(mixer->poses[0].things.items[index]), job->scene,
		      err);
		if (index == retarget->root.to && retarget->travels)
			claim(mixer, index, KEY_POS, job->scene, err);
	}
	puppet_free(&target);
	scene_free(&source_rest);
	scene_free(&trial);
	return !error_failed(err);
}

bool
player_open(struct player *player, const struct player_job *job, struct mixer *mixer,
            struct error *err)
{
	player->is_own = job->source == job->target;
	if (!puppet_open(&player->source, job->score, job->scene, job->source, err))
		return false;
	if (player->source.strings.count == 0)
		return error_set(err, "the clip has no keys, tracks or paths");
	if (*job->pairs || !(player->is_own || can_copy(&player->source, mixer->poses)))
		return open_retarget(player, job, mixer, err);
	find_conversion(player, mixer->poses);
	if (player->converts && has_other_proportions(player, mixer->poses) &&
	    is_person(job, job->source, err) && is_person(job, job->target, err))
		return open_retarget(player, job, mixer, err);
	return !error_failed(err) && open_copy(player, job->scene, mixer, err);
}

/* Angles are in their own thing's order, which another thing may not share. */
static bool
copy_value(const struct player *player, const struct puppet_string *string, struct scene *pose,
           struct thing *twin, struct error *err)
{
	const struct value like = key_of(string->channel);
	const struct value *value = thing_find_like(string->thing, &like);

	if (player->converts && string->thing->parent && twin->parent)
		return scene_set_vector(pose, twin, KEY_POS, converted(player, string->thing), err);
	if (value->spec->key == KEY_ROT &&
	    thing_int(string->thing, KEY_ORDER) != thing_int(twin, KEY_ORDER))
		return scene_set_quat(pose, twin, thing_rotation(string->thing), err);
	return scene_set_copy(pose, twin, value, err);
}

bool
player_pose(struct player *player, double time, int head, const struct mixer *mixer,
            struct scene *pose, struct error *err)
{
	struct puppet *source = &player->source;

	if (!puppet_seek(source, time, head, err) || !mixer_reset(mixer, pose, err))
		return false;
	if (!player->twins)
		return retarget_pose(&player->retarget, &source->scene, pose, err);
	for (size_t i = 0; i < source->strings.count && !error_failed(err); i++)
		if (is_passed_on(player, source->strings.items[i].channel))
			copy_value(player, &source->strings.items[i], pose,
			           pose->things.items[player->twins[i]], err);
	return !error_failed(err);
}

void
player_free(struct player *player)
{
	puppet_free(&player->source);
	retarget_free(&player->retarget);
	free(player->twins);
	player->twins = NULL;
}
