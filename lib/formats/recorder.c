#include "formats/recorder.h"

#include <string.h>

/* A block has about so many rows, or fewer if they would hold more than so many numbers. */
enum { BLOCK_ROWS = 1024, BLOCK_NUMBERS = 1 << 22 };

bool
recorder_add_channel(struct recorder *recorder, struct thing *thing, enum key key,
                     struct error *err)
{
	if (error_failed(err))
		return false;
	const struct recorder_channel channel = {thing, schema_key(thing->kind, key)};
	recorder->width += schema_width(channel.spec->type);
	return list_push(&recorder->channels, channel, err);
}

static size_t
rows_held(const struct recorder *recorder)
{
	return (size_t)(recorder->count - recorder->first);
}

static void
add_array(struct recorder *recorder, const char *key, struct array *array)
{
	record_add_key(&recorder->line, key);
	array_format(array, recorder->plain, &recorder->line);
	array_free(array);
}

/* Times too close for a float to tell apart, as the two sides of a jump are, still rise. */
static void
add_times(struct recorder *recorder, struct error *err)
{
	struct array times;

	if (!array_create(&times, ARRAY_REALS, rows_held(recorder), err))
		return;
	for (size_t i = 1; i < times.count; i++)
		times.reals[i] = fmaxf((float)(recorder->times.items[i] - recorder->times.items[0]),
		                       nextafterf(fmaxf(times.reals[i - 1], 1e-9f), INFINITY));
	add_array(recorder, "times", &times);
}

static void
begin_track(struct recorder *recorder, const struct thing *thing, struct error *err)
{
	const bool even = rate_known(recorder->rate);
	const double start =
		even ? rate_time(recorder->rate, recorder->first) : recorder->times.items[0];
	char rate[RATE_LENGTH];

	buffer_truncate(&recorder->line, 0);
	record_begin(&recorder->line, schema_kinds[KIND_TRACK].name, thing->name);
	if (even)
		record_add_field(&recorder->line, "fps", rate_format(rate, recorder->rate));
	if (start != 0)
		record_add_numbers(&recorder->line, "start", &start, 1);
	if (!even)
		add_times(recorder, err);
}

static void
add_samples(struct recorder *recorder, const struct key_spec *spec, const float *column,
            struct error *err)
{
	const size_t width = schema_width(spec->type);
	struct array samples;

	if (!array_create(&samples, ARRAY_REALS, rows_held(recorder) * width, err))
		return;
	for (size_t i = 0; i < samples.count; i++)
		samples.reals[i] = column[i / width * recorder->width + i % width];
	add_array(recorder, spec->name, &samples);
}

static bool
write_block(struct recorder *recorder, struct error *err)
{
	const struct recorder_channel *channels = recorder->channels.items;
	const size_t count = recorder->channels.count;
	const float *column = recorder->block.items;

	for (size_t i = 0; i < count && !error_failed(err); i++) {
		const struct thing *thing = channels[i].thing;

		if (i == 0 || channels[i - 1].thing != thing)
			begin_track(recorder, thing, err);
		add_samples(recorder, channels[i].spec, column, err);
		column += schema_width(channels[i].spec->type);
		if (i + 1 == count || channels[i + 1].thing != thing)
			notes_add(&recorder->scene->notes, KIND_TRACK, thing->where, NULL,
			          &recorder->line, err);
	}
	return !error_failed(err);
}

/* Whole seconds make a block's start exact in few digits. */
static bool
is_full(const struct recorder *recorder)
{
	const long frames = recorder->rate.frames;
	const size_t second = frames > 0 && frames <= 4 * BLOCK_ROWS ? (size_t)frames : 1;
	const size_t rows = rows_held(recorder);

	return rows > (BLOCK_ROWS + second - 1) / second * second ||
	       (rows > 1 && rows * recorder->width > BLOCK_NUMBERS);
}

/* The last row stays, to open the next block: the span between the two must be in one of them. */
static void
keep_last_row(struct recorder *recorder)
{
	const size_t last = rows_held(recorder) - 1;

	memmove(recorder->block.items, recorder->block.items + last * recorder->width,
	        recorder->width * sizeof(float));
	recorder->times.items[0] = recorder->times.items[last];
	recorder->first = recorder->count - 1;
}

float *
recorder_add_row(struct recorder *recorder, double time, struct error *err)
{
	if (is_full(recorder) && write_block(recorder, err))
		keep_last_row(recorder);
	const size_t row = rows_held(recorder);
	if (error_failed(err) || !list_reserve(&recorder->times, row + 1, err) ||
	    !list_reserve(&recorder->block, (row + 1) * recorder->width, err))
		return NULL;
	recorder->times.items[row] = time;
	recorder->count++;
	return recorder->block.items + row * recorder->width;
}

bool
recorder_strike_pose(const struct recorder *recorder, struct error *err)
{
	const float *samples = recorder->block.items + (rows_held(recorder) - 1) * recorder->width;

	for (size_t i = 0; i < recorder->channels.count; i++) {
		const struct recorder_channel channel = recorder->channels.items[i];
		double numbers[4] = {0};

		for (size_t j = 0; j < schema_width(channel.spec->type); j++)
			numbers[j] = *samples++;
		scene_set_numbers(recorder->scene, channel.thing, channel.spec->key, numbers, err);
	}
	return !error_failed(err);
}

bool
recorder_finish(struct recorder *recorder, struct error *err)
{
	return !error_failed(err) && (recorder->count == 0 || write_block(recorder, err));
}

void
recorder_free(struct recorder *recorder)
{
	list_free(&recorder->channels);
	list_free(&recorder->block);
	list_free(&recorder->times);
	buffer_free(&recorder->line);
}

bool
recorder_guess_world(struct scene *scene, struct skeleton *skeleton, struct error *err)
{
	skeleton_measure(skeleton);
	scene_set_real(scene, &scene->world, KEY_UNIT, skeleton_guess_unit(skeleton), err);
	return scene_set_real(scene, &scene->world, KEY_UP, skeleton_guess_up(skeleton), err);
}
