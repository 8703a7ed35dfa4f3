/* Animations, as tracks in seconds. */
#include <string.h>

#include "base/limits.h"
#include "formats/assimp_parts.h"
#include "formats/recorder.h"

/* An FBX counts its ticks in frames, unless it has no rate. */
enum { SLOWEST_RATE = 10, FASTEST_RATE = 240 };

struct sample {
	double tick;
	double numbers[4];
};

struct playing {
	struct assimp *model;
	const struct aiAnimation *source;
	LIST(struct sample) samples; /* of one key of one thing */
	double end;                  /* in seconds */
};

static double
seconds_of(const struct aiAnimation *source, double ticks)
{
	return ticks / (source->mTicksPerSecond > 0 ? source->mTicksPerSecond : 25);
}

static bool
agree(const double *a, const double *b, size_t width)
{
	for (size_t i = 0; i < width; i++)
		if (!(fabs(a[i] - b[i]) <= 1e-6 * fmax(fabs(a[i]), 1)))
			return false;
	return true;
}

/* Exporters key all that they could. What never changes needs one sample, or none if at rest. */
static size_t
count_needed(const struct playing *playing, const struct thing *thing, const struct key_spec *spec)
{
	const struct sample *samples = playing->samples.items;
	const size_t width = schema_width(spec->type);

	for (size_t i = 1; i < playing->samples.count; i++)
		if (!agree(samples[0].numbers, samples[i].numbers, width))
			return playing->samples.count;
	return playing->samples.count > 0 &&
	       !agree(samples[0].numbers, thing_numbers(thing, spec->key), width);
}

static bool
write_samples(struct playing *playing, struct thing *thing, enum key key, struct error *err)
{
	const struct key_spec *spec = schema_key(thing->kind, key);
	const size_t count = count_needed(playing, thing, spec);
	struct recorder recorder = {.scene = playing->model->scene};

	recorder_add_channel(&recorder, thing, key, err);
	for (size_t i = 0; i < playing->samples.count && !error_failed(err); i++) {
		const struct sample *sample = &playing->samples.items[i];
		const double time = seconds_of(playing->source, sample->tick);

		if (!(fabs(time) <= SCHEMA_LARGEST) || !value_numbers_legal(spec, sample->numbers))
			error_at(err, playing->model->where,
			         "a key of \"%.60s\" has an impossible time or %s", thing->name,
			         spec->name);
		float *row = i < count ? recorder_add_row(&recorder, time, err) : NULL;
		for (size_t j = 0; row && j < recorder.width; j++)
			row[j] = (float)sample->numbers[j];
		playing->end = fmax(playing->end, time);
	}
	recorder_finish(&recorder, err);
	recorder_free(&recorder);
	playing->samples.count = 0;
	return !error_failed(err);
}

static bool
add_sample(struct playing *playing, struct sample sample, struct error *err)
{
	return list_push(&playing->samples, sample, err);
}

static bool
read_vectors(struct playing *playing, const struct aiVectorKey *keys, size_t count,
             struct thing *thing, enum key key, struct error *err)
{
	for (size_t i = 0; i < count; i++)
		add_sample(playing,
		           (struct sample){keys[i].mTime,
		                           {keys[i].mValue.x, keys[i].mValue.y, keys[i].mValue.z}},
		           err);
	return write_samples(playing, thing, key, err);
}

static bool
read_turns(struct playing *playing, const struct aiQuatKey *keys, size_t count, struct thing *thing,
           struct error *err)
{
	struct quat turn = thing_rotation(thing);

	for (size_t i = 0; i < count; i++) {
		const struct aiQuaternion q = keys[i].mValue;

		turn = quat_near(quat_unit((struct quat){q.w, q.x, q.y, q.z}), turn);
		add_sample(playing,
		           (struct sample){keys[i].mTime, {turn.w, turn.x, turn.y, turn.z}}, err);
	}
	return write_samples(playing, thing, KEY_QUAT, err);
}

static bool
read_channel(struct playing *playing, const struct aiNodeAnim *channel, struct error *err)
{
	const struct assimp_node *node =
		names_find(&playing->model->by_name, channel->mNodeName.data);

	return !node || !node->thing ||
	       (read_vectors(playing, channel->mPositionKeys, channel->mNumPositionKeys,
	                     node->thing, KEY_POS, err) &&
	        read_turns(playing, channel->mRotationKeys, channel->mNumRotationKeys, node->thing,
	                   err) &&
	        read_vectors(playing, channel->mScalingKeys, channel->mNumScalingKeys, node->thing,
	                     KEY_SCALE, err));
}

/* A key lists only the targets that have a key of their own at that time. */
static bool
read_weights(struct playing *playing, const struct aiMeshMorphAnim *channel, struct thing *mesh,
             struct error *err)
{
	unsigned target = 0;

	for (struct thing *morph = mesh->first_child; morph && !error_failed(err);
	     morph = morph->next_sibling) {
		if (morph->kind != KIND_MORPH)
			continue;
		for (size_t i = 0; i < channel->mNumKeys; i++) {
			const struct aiMeshMorphKey *key = &channel->mKeys[i];

			for (size_t j = 0; j < key->mNumValuesAndWeights; j++)
				if (key->mValues[j] == target)
					add_sample(playing,
					           (struct sample){key->mTime, {key->mWeights[j]}},
					           err);
		}
		write_samples(playing, morph, KEY_WEIGHT, err);
		target++;
	}
	return !error_failed(err);
}

/* The channel is named after a node, with "*0" after that. */
static bool
read_morph_channel(struct playing *playing, const struct aiMeshMorphAnim *channel,
                   struct error *err)
{
	struct aiString name = channel->mName;
	char *star = strrchr(name.data, '*');

	if (star)
		*star = '\0';
	const struct assimp_node *node = names_find(&playing->model->by_name, name.data);
	if (!node || !node->thing)
		return true;
	if (node->thing->kind == KIND_MESH)
		return read_weights(playing, channel, node->thing, err);
	for (struct thing *child = node->thing->first_child; child; child = child->next_sibling)
		if (child->kind == KIND_MESH && child->id > playing->model->last_node_id)
			read_weights(playing, channel, child, err);
	return !error_failed(err);
}

static bool
play(struct playing *playing, const struct aiAnimation *source, struct error *err)
{
	playing->source = source;
	for (size_t i = 0; i < source->mNumChannels && !error_failed(err); i++)
		read_channel(playing, source->mChannels[i], err);
	for (size_t i = 0; i < source->mNumMorphMeshChannels && !error_failed(err); i++)
		read_morph_channel(playing, source->mMorphMeshChannels[i], err);
	return !error_failed(err);
}

/* The length is stated where it is whole frames, as a float's rounding might add another. */
static bool
set_clip(const struct playing *playing, struct error *err)
{
	const double ticks = playing->source->mTicksPerSecond;
	const bool has_rate = playing->model->format == MODEL_FBX && ticks >= SLOWEST_RATE &&
	                      ticks <= FASTEST_RATE;
	const struct rate rate = has_rate ? rate_snap(1 / ticks, 0) : playing->model->params->fps;
	struct scene *scene = playing->model->scene;

	if (!rate_known(rate))
		return true;
	const double last = playing->end * rate_value(rate);
	if (rint(last) > 0 && rint(last) < LIMIT_FRAMES && fabs(last - rint(last)) < 0.05)
		scene_set_real(scene, &scene->clip, KEY_FRAMES, rint(last) + 1, err);
	return scene_set_rate(scene, rate, err);
}

/* assimp parts COLLADA's animations by their lengths. Those that the mender left are one clip. */
static bool
play_together(struct playing *playing, struct error *err)
{
	const struct assimp *model = playing->model;
	size_t clip;

	for (size_t i = 0; i < model->source->mNumAnimations; i++)
		if (!play(playing, model->source->mAnimations[i], err))
			return false;
	if (model->mended->chose_clip)
		return true;
	if (playing->source)
		import_list_clip(model->params, 0, "", playing->end);
	return import_choose_clip(model->params, (const char *const[]){""}, playing->source != NULL,
	                          &clip, err);
}

static bool
play_chosen(struct playing *playing, struct error *err)
{
	const struct assimp *model = playing->model;
	const size_t count = model->source->mNumAnimations;
	const char **names = memory_new(count, sizeof *names, err);
	size_t clip;

	for (size_t i = 0; names && i < count; i++) {
		const struct aiAnimation *source = model->source->mAnimations[i];

		names[i] = source->mName.data;
		import_list_clip(model->params, i, names[i], seconds_of(source, source->mDuration));
	}
	if (names && import_choose_clip(model->params, names, count, &clip, err) && count > 0)
		play(playing, model->source->mAnimations[clip], err);
	free(names);
	return !error_failed(err);
}

bool
assimp_read_animation(struct assimp *model, struct error *err)
{
	struct playing playing = {.model = model};
	const bool played =
		(model->format == MODEL_COLLADA ? play_together : play_chosen)(&playing, err);

	list_free(&playing.samples);
	return played && (!playing.source || set_clip(&playing, err));
}
