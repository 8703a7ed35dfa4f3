/* The animations of a glTF file, one of which becomes tracks. */
#include <string.h>

#include "base/limits.h"
#include "base/words.h"
#include "formats/gltf_parts.h"

/* Tracks are cut into blocks of this many spans, so that no reader holds the whole clip. */
enum { BLOCK_SPANS = 1024 };

/* Evenly spaced keys are taken for frames if there are so many, and so many a second. */
enum { FEWEST_FRAMES = 4, SLOWEST_RATE = 10, FASTEST_RATE = 1000 };

static const char *const paths[] = {"translation", "rotation", "scale", "weights", NULL};
static const enum key path_keys[] = {KEY_POS, KEY_QUAT, KEY_SCALE, KEY_WEIGHT};

static const char *const interpolations[] = {"LINEAR", "STEP", "CUBICSPLINE", NULL};
static const char *const interps[] = {"linear", "step", "hermite"};
enum { CUBIC = 2 };

/* For each time, a cubic one holds an incoming slope, a value and an outgoing slope. */
struct sampler {
	struct array times, values;
	int interpolation;
	size_t width; /* of a value: for morphs, all of a mesh's weights */
};

/* The part of each of a sampler's values that moves one key of one thing. */
struct strand {
	const struct thing *thing;
	enum key key;
	size_t offset;
};

/* Writers give a time twice to make a jump, which a hair's delay keeps. */
static bool
read_times(struct gltf *gltf, struct gltf_value sampler, struct array *times, struct error *err)
{
	const struct gltf_value input = gltf_require(sampler, "input", err);
	float before = -INFINITY;

	if (!gltf_read_accessor(gltf, input, ARRAY_REALS, 1, times, err))
		return false;
	for (size_t i = 0; i < times->count; i++) {
		if (times->reals[i] < before)
			return error_set(err, "the times of %s must rise, but item %zu falls",
			                 sampler.path, i);
		before = times->reals[i];
		if (i > 0 && before <= times->reals[i - 1])
			times->reals[i] = nextafterf(times->reals[i - 1], INFINITY);
	}
	return times->count > 0 || error_set(err, "%s has no times", sampler.path);
}

static size_t
values_per_time(const struct sampler *sampler)
{
	return sampler->interpolation == CUBIC ? 3 : 1;
}

/* Ours have w first. */
static bool
reorder_rotations(struct sampler *sampler, struct gltf_value source, struct error *err)
{
	const size_t each = values_per_time(sampler);

	for (size_t i = 0; i < sampler->values.count / 4; i++) {
		float *q = sampler->values.reals + 4 * i;
		const float ours[] = {q[3], q[0], q[1], q[2]};

		memcpy(q, ours, sizeof ours);
		if (i % each == each / 2 && q[0] == 0 && q[1] == 0 && q[2] == 0 && q[3] == 0)
			return error_set(err, "rotation %zu of %s is all zeros", i / each,
			                 source.path);
	}
	return true;
}

static bool
read_sampler(struct gltf *gltf, struct gltf_value source, enum key key, struct sampler *sampler,
             struct error *err)
{
	sampler->interpolation =
		gltf_word(gltf_get(source, "interpolation", err), interpolations, err);
	if (!read_times(gltf, source, &sampler->times, err) ||
	    !gltf_read_accessor(gltf, gltf_require(source, "output", err), ARRAY_REALS,
	                        key == KEY_WEIGHT ? 1 : sampler->width, &sampler->values, err))
		return false;
	const size_t each = values_per_time(sampler) * sampler->width;
	if (sampler->values.count != each * sampler->times.count)
		return error_set(err, "%s puts out %zu numbers, not %zu for each of %zu times",
		                 source.path, sampler->values.count, each, sampler->times.count);
	return key != KEY_QUAT || reorder_rotations(sampler, source, err);
}

/* Adds a strand's values at so many times from the first, or else the slopes on either side. */
static void
add_samples(struct buffer *line, const struct sampler *sampler, struct strand strand, size_t first,
            size_t count, bool slopes, bool plain, struct error *err)
{
	const struct key_spec *spec = schema_key(strand.thing->kind, strand.key);
	const size_t width = schema_width(spec->type), each = values_per_time(sampler);
	struct array samples;

	if (!array_create(&samples, ARRAY_REALS, count * width * (slopes ? 2 : 1), err))
		return;
	float *to = samples.reals;
	for (size_t i = first * each; i < (first + count) * each; i++)
		if ((i % each != each / 2) == slopes) {
			memcpy(to, sampler->values.reals + i * sampler->width + strand.offset,
			       width * sizeof *to);
			to += width;
		}
	record_add_key(line, slopes ? "slopes" : spec->name);
	array_format(&samples, plain, line);
	array_free(&samples);
}

/* Each block ends with the key that opens the next. */
static bool
write_tracks(struct gltf *gltf, const struct sampler *sampler, struct strand strand,
             struct error *err)
{
	const size_t last = sampler->times.count - 1;
	const bool plain = gltf->params->plain;
	struct buffer line = {0};

	for (size_t first = 0; (first == 0 || first < last) && !error_failed(err);
	     first += BLOCK_SPANS) {
		const size_t count = 1 + (last - first < BLOCK_SPANS ? last - first : BLOCK_SPANS);
		const struct array times = {ARRAY_REALS, count,
		                            .reals = sampler->times.reals + first};

		buffer_truncate(&line, 0);
		record_begin(&line, schema_kinds[KIND_TRACK].name, strand.thing->name);
		record_add_key(&line, "times");
		array_format(&times, plain, &line);
		record_add_field(&line, "interp", interps[sampler->interpolation]);
		if (sampler->interpolation == CUBIC)
			add_samples(&line, sampler, strand, first, count, true, plain, err);
		add_samples(&line, sampler, strand, first, count, false, plain, err);
		notes_add(&gltf->scene->notes, KIND_TRACK, gltf->where, NULL, &line, err);
	}
	buffer_free(&line);
	return !error_failed(err);
}

static bool
drive_node(struct gltf *gltf, const struct gltf_node *node, enum key key, struct gltf_value source,
           struct error *err)
{
	struct sampler sampler = {.width = key == KEY_WEIGHT ? node->target_count
	                                   : key == KEY_QUAT ? 4
	                                                     : 3};

	if (!node->thing || sampler.width == 0)
		return true;
	if (read_sampler(gltf, source, key, &sampler, err) && key != KEY_WEIGHT)
		write_tracks(gltf, &sampler, (struct strand){node->thing, key, 0}, err);
	for (size_t i = 0; key == KEY_WEIGHT && i < node->morphs.count && !error_failed(err); i++)
		write_tracks(gltf, &sampler,
		             (struct strand){node->morphs.items[i], key, i % sampler.width}, err);
	array_free(&sampler.times);
	array_free(&sampler.values);
	return !error_failed(err);
}

static bool
read_channels(struct gltf *gltf, struct gltf_value animation, struct error *err)
{
	const struct gltf_value channels = gltf_get(animation, "channels", err);
	size_t strange = 0;

	for (size_t i = 0; i < gltf_count(channels, err); i++) {
		const struct gltf_value channel = gltf_at(channels, i);
		const struct gltf_value target = gltf_require(channel, "target", err);
		const struct gltf_value node = gltf_link(gltf, target, "node", "nodes", err);
		const struct gltf_value sampler =
			gltf_follow(gltf_require(channel, "sampler", err),
		                    gltf_get(animation, "samplers", err), err);
		const int path =
			words_find(paths, gltf_text(gltf_require(target, "path", err), "", err));

		if (!node.json || path < 0)
			strange++;
		else
			drive_node(gltf, &gltf->nodes.items[node.index], path_keys[path], sampler,
			           err);
	}
	if (strange > 0 && !error_failed(err))
		error_warn(err, gltf->where,
		           "%zu channels of %s move no node's place or morphs, and are left out",
		           strange, animation.path);
	return !error_failed(err);
}

/* The rate of the frames that these times were baked at; unknown if they do not look baked. */
static struct rate
baked_rate(const struct array *times)
{
	if (times->count < FEWEST_FRAMES)
		return (struct rate){0};
	const double start = times->reals[0], spans = (double)times->count - 1,
		     period = (times->reals[times->count - 1] - start) / spans;

	if (period * SLOWEST_RATE > 1.001 || period * FASTEST_RATE < 0.999)
		return (struct rate){0};
	for (size_t i = 0; i < times->count; i++)
		if (fabs((times->reals[i] - start) / period - (double)i) > 0.05)
			return (struct rate){0};
	return rate_snap(period, 0);
}

struct timing {
	double end;       /* the last time of any sampler */
	struct rate rate; /* that of the sampler with the most times */
};

static struct timing
read_timing(struct gltf *gltf, struct gltf_value animation, struct error *err)
{
	const struct gltf_value samplers = gltf_get(animation, "samplers", err);
	struct timing timing = {0};
	size_t most = 0;

	for (size_t i = 0; i < gltf_count(samplers, err); i++) {
		struct array times;

		if (read_times(gltf, gltf_at(samplers, i), &times, err))
			timing.end = fmax(timing.end, times.reals[times.count - 1]);
		if (times.count > most) {
			most = times.count;
			timing.rate = baked_rate(&times);
		}
		array_free(&times);
	}
	return timing;
}

/* The length is stated where it is whole frames, as a float's rounding might add another. */
static bool
set_clip(struct gltf *gltf, struct timing timing, struct error *err)
{
	struct scene *scene = gltf->scene;
	const struct rate rate = rate_known(gltf->params->fps) ? gltf->params->fps : timing.rate;

	if (!rate_known(rate))
		return !error_failed(err);
	const double last = timing.end * rate_value(rate);
	if (last > 0 && rint(last) < LIMIT_FRAMES && fabs(last - rint(last)) < 0.05)
		scene_set_real(scene, &scene->clip, KEY_FRAMES, rint(last) + 1, err);
	return scene_set_rate(scene, rate, err);
}

static const char *
name_of(struct gltf_value animation, struct error *err)
{
	return gltf_text(gltf_get(animation, "name", err), "", err);
}

static struct gltf_value
choose(struct gltf_value animations, const struct import_params *params, struct error *err)
{
	const size_t count = gltf_count(animations, err);
	const char **names = memory_new(count, sizeof *names, err);
	size_t clip = 0;

	for (size_t i = 0; names && i < count; i++)
		names[i] = name_of(gltf_at(animations, i), err);
	if (names && !import_choose_clip(params, names, count, &clip, err))
		clip = 0;
	free((void *)names);
	return gltf_at(animations, clip);
}

bool
gltf_read_animation(struct gltf *gltf, struct error *err)
{
	const struct gltf_value animations = gltf_table(gltf, "animations", err);
	const struct gltf_value chosen = choose(animations, gltf->params, err);

	for (size_t i = 0; gltf->params->listing && i < gltf_count(animations, err); i++)
		import_list_clip(gltf->params, i, name_of(gltf_at(animations, i), err),
		                 read_timing(gltf, gltf_at(animations, i), err).end);
	return read_channels(gltf, chosen, err) &&
	       set_clip(gltf, read_timing(gltf, chosen, err), err);
}
