#include "scene/motion.h"

#include "base/number.h"
#include "base/words.h"
#include "math/formula.h"
#include "scene/name_list.h"

/* The others say all in their own keys. */
static bool
takes_target_keys(enum kind kind)
{
	return kind == KIND_KEY || kind == KIND_TRACK || kind == KIND_DRIVE;
}

/* Whether a key belongs to the record itself. Only a key record can move x- keys. */
static bool
is_own_key(enum kind kind, const char *key)
{
	return !takes_target_keys(kind) || schema_key_named(kind, key) ||
	       (kind != KIND_KEY && words_start(key, "x-"));
}

/* Copies into motion->part the fields that belong to the record itself, or else the others. */
static bool
select_fields(struct motion *motion, const struct record *record, bool own, struct error *err)
{
	motion->part.where = record->where;
	motion->part.fields.count = 0;
	for (size_t i = 0; i < record->fields.count; i++) {
		const struct field field = record->fields.items[i];

		if (is_own_key(motion->timing.kind, field.key) == own &&
		    !list_push(&motion->part.fields, field, err))
			return false;
	}
	return true;
}

static bool
check_samples(const struct value *value, size_t width, struct error *err)
{
	double numbers[4];

	for (size_t i = 0; value->array.reals && width && i < value->array.count; i += width) {
		for (size_t j = 0; j < width; j++)
			numbers[j] = value->array.reals[i + j];
		if (!value_numbers_legal(value->spec, numbers))
			return error_set(err, "sample %zu of %s is outside the key's range",
			                 i / width + 1, value->spec->name);
	}
	return value_check_array(value, err);
}

/* How many numbers make one sample of a track. */
static size_t
sample_width(const struct motion *motion, const struct key_spec *spec)
{
	if (spec->type == VALUE_REALS)
		return thing_array(motion->target, spec->key)->count;
	return spec->type == VALUE_WORD ? 0 : schema_width(spec->type);
}

static bool
parse_samples(struct motion *motion, const struct field *field, bool leave_packed,
              struct error *err)
{
	const struct key_spec *spec = schema_find_key(motion->moved.kind, field->key, err);
	const struct value empty = {.spec = spec, .where = motion->part.where};

	if (!spec || !thing_accepts(&motion->moved, &empty, err) ||
	    !list_push(&motion->moved.values, empty, err))
		return false;
	struct value *value = &motion->moved.values.items[motion->moved.values.count - 1];
	const size_t width = sample_width(motion, spec);
	if (width == 0 && spec->type == VALUE_REALS)
		return error_set(err, "\"%.60s\" has no %s for the track to move",
		                 motion->target->name, spec->name);
	if (width == 0)
		return error_set(err,
		                 "a track moves numbers, which %s does not hold; use key records",
		                 field->key);
	if (!array_parse(&value->array, ARRAY_REALS, field->value, leave_packed, err))
		return error_prefix(err, NOWHERE, "%s: ", spec->name);

	const size_t count = value->array.count;
	if (count == 0 || count % width != 0)
		return error_set(err, "%s holds %zu numbers, not %zu for each sample", spec->name,
		                 count, width);
	if (motion->samples && motion->samples != count / width)
		return error_set(err, "%s has %zu samples, but the rest of the track has %zu",
		                 spec->name, count / width, motion->samples);
	motion->samples = count / width;
	return check_samples(value, schema_width(spec->type), err);
}

static bool
check_times(const struct thing *timing, struct error *err)
{
	const struct value *times = thing_find(timing, KEY_TIMES);

	if (!times)
		return true;
	if (times->array.count == 0)
		return error_set(err, "times is empty");
	if (thing_find(timing, KEY_FPS))
		return error_set(err, "give either fps or times, not both");
	for (size_t i = 1; times->array.reals && i < times->array.count; i++)
		if (times->array.reals[i] <= times->array.reals[i - 1])
			return error_set(err, "times must rise, but item %zu does not", i + 1);
	return value_check_array(times, err);
}

static bool
check_slopes(const struct motion *motion, struct error *err)
{
	const struct value *slopes = thing_find(&motion->timing, KEY_SLOPES);
	const struct value *moved = &motion->moved.values.items[0];

	if (thing_int(&motion->timing, KEY_INTERP) != INTERP_HERMITE)
		return !slopes || error_set(err, "slopes need interp=hermite");
	if (!slopes)
		return error_set(err, "interp=hermite needs slopes");
	if (motion->moved.values.count > 1)
		return error_set(err, "a track with slopes moves one key; give each its own track");
	if (slopes->array.count != 2 * moved->array.count)
		return error_set(err, "slopes holds %zu numbers, not two for each of the %zu in %s",
		                 slopes->array.count, moved->array.count, moved->spec->name);
	return value_check_array(slopes, err);
}

static bool
parse_track(struct motion *motion, const struct scene *scene, bool leave_packed, struct error *err)
{
	const struct array *times = thing_array(&motion->timing, KEY_TIMES);
	const struct rate rate = rate_known(motion->rate) ? motion->rate : scene_rate(scene);

	if (!check_times(&motion->timing, err))
		return false;
	motion->samples = times->count;
	for (size_t i = 0; i < motion->part.fields.count; i++)
		if (!parse_samples(motion, &motion->part.fields.items[i], leave_packed, err))
			return false;
	if (!check_slopes(motion, err))
		return false;
	if (times->count || thing_find(&motion->timing, KEY_FPS))
		return true;

	/* Spell the rate out, since a later program may change the clip's. */
	const struct value fps = {.spec = schema_key(KIND_TRACK, KEY_FPS),
	                          .numbers = {(double)rate.frames, (double)rate.seconds}};
	return list_push(&motion->timing.values, fps, err);
}

static bool
check_formula(const struct key_spec *spec, const char *text, struct error *err)
{
	const size_t width = schema_width(spec->type);
	const bool spreads = schema_spreads(spec->type);
	struct formula formula;

	if (formula_parse(&formula, text, err) && formula.width != width &&
	    !(spreads && formula.width == 1))
		error_set(err, "expected %s%zu expression%s, not %zu", spreads ? "1 or " : "",
		          width, width > 1 ? "s joined by commas" : "", formula.width);
	formula_free(&formula);
	return !error_failed(err) || error_prefix(err, NOWHERE, "%s=\"%.60s\": ", spec->name, text);
}

static bool
parse_drive(struct motion *motion, struct error *err)
{
	for (size_t i = 0; i < motion->part.fields.count; i++) {
		const struct field *field = &motion->part.fields.items[i];
		struct value value = {.spec = schema_find_key(motion->moved.kind, field->key, err),
		                      .where = motion->part.where};

		if (!value.spec || !thing_accepts(&motion->moved, &value, err))
			return false;
		if (schema_width(value.spec->type) == 0 || value.spec->type == VALUE_WORD)
			return error_set(err, "a formula cannot give %s; use key records",
			                 value.spec->name);
		if (!check_formula(value.spec, field->value, err))
			return false;
		value.text = memory_copy_text(field->value, err);
		if (!value.text || !list_push(&motion->moved.values, value, err)) {
			value_free(&value);
			return false;
		}
	}
	return true;
}

static bool
not_both(const struct thing *record, enum key one, enum key other, struct error *err)
{
	return !thing_find(record, one) || !thing_find(record, other) ||
	       error_set(err, "give either %s or %s, not both", schema_key(record->kind, one)->name,
	                 schema_key(record->kind, other)->name);
}

static bool
check_pace(const struct thing *record, struct error *err)
{
	const struct array *ramps = thing_array(record, KEY_EASE);
	const struct array *speeds = thing_array(record, KEY_SPEEDS);
	bool moves = speeds->count == 0;

	for (size_t i = 0; i < record->values.count; i++)
		if (!value_check_array(&record->values.items[i], err))
			return false;
	for (size_t i = 0; i < ramps->count; i++)
		if (i > 1 || ramps->reals[i] < 0)
			return error_set(err, "ease wants one or two times, from 0");
	for (size_t i = 0; i < speeds->count; i++) {
		if (speeds->reals[i] < 0)
			return error_set(err, "speeds cannot be below 0");
		moves |= speeds->reals[i] > 0;
	}
	return (moves || error_set(err, "speeds cannot all be 0")) &&
	       not_both(record, KEY_EASE, KEY_SPEEDS, err) &&
	       not_both(record, KEY_DURATION, KEY_SPEED, err);
}

static bool
check_path(const struct thing *path, struct error *err)
{
	const size_t count = thing_array(path, KEY_POINTS)->count;

	if (count < 6 || count % 3 != 0)
		return error_set(err, "points holds %zu numbers, not three for each of two or more",
		                 count);
	if (!thing_find(path, KEY_DURATION) && !thing_find(path, KEY_SPEED))
		return error_set(err, "the path needs duration=SECONDS or speed=");
	if (thing_real(path, KEY_LOOPS) > 1 && !thing_int(path, KEY_CLOSED))
		return error_set(err, "only a path with closed=1 can loop");
	return check_pace(path, err);
}

static bool
check_play(const struct thing *play, const struct scene *scene, struct error *err)
{
	const struct array *trim = thing_array(play, KEY_TRIM);
	const struct value *from = thing_find(play, KEY_FROM), *pairs = thing_find(play, KEY_PAIRS);
	const struct thing *source = from ? scene_require(scene, from->text, err) : NULL;

	if (scene->framed)
		return error_set(err, "play belongs before the first frame");
	if (from && !(source && thing_is_node(source)))
		return error_set(err, "from wants a node, which \"%.60s\" is not", from->text);
	if (trim->count > 2 || (trim->count == 2 && trim->reals[1] < trim->reals[0]))
		return error_set(err, "trim wants a time, or two that rise");
	if (pairs && name_list_count(pairs->text) % 2 != 0)
		return error_set(err, "pairs holds %zu names, not two for each pair",
		                 name_list_count(pairs->text));
	if (thing_int(play, KEY_INPLACE) &&
	    (thing_int(play, KEY_TRAVEL) || thing_int(play, KEY_TURN)))
		return error_set(err, "a clip that stays in place cannot travel or turn");
	return check_pace(play, err);
}

static bool
parse_rest(struct motion *motion, const struct scene *scene, const struct value_options *options,
           struct error *err)
{
	const enum kind kind = motion->timing.kind;

	if (takes_target_keys(kind) && motion->part.fields.count == 0)
		return error_set(err, "the %s moves nothing; give it a key of \"%.60s\"",
		                 schema_kinds[kind].name, motion->target->name);
	if (!takes_target_keys(kind) && !thing_is_node(motion->target))
		return error_set(err, "%s moves a node, which \"%.60s\" is not",
		                 schema_kinds[kind].name, motion->target->name);
	switch (kind) {
	case KIND_TRACK:
		return parse_track(motion, scene, options->leave_packed, err);
	case KIND_DRIVE:
		return parse_drive(motion, err);
	case KIND_PATH:
		return check_path(&motion->timing, err);
	case KIND_PLAY:
		return check_play(&motion->timing, scene, err);
	default:
		return thing_find(&motion->timing, KEY_TIME) ||
		       error_set(err, "the key needs time=SECONDS");
	}
}

static bool
find_target(struct motion *motion, const struct scene *scene, const struct note *note,
            struct error *err)
{
	char *name = value_scoped_name(note->prefix, note->record.name, err);

	motion->target = name ? scene_require(scene, name, err) : NULL;
	free(name);
	return motion->target || error_locate(err, note->record.where);
}

bool
motion_parse(struct motion *motion, const struct scene *scene, struct note *note, bool leave_packed,
             struct error *err)
{
	const struct value_options options = {leave_packed && takes_target_keys(note->kind),
	                                      note->prefix};
	const struct record *record = &note->record;

	thing_clear(&motion->timing);
	thing_clear(&motion->moved);
	motion->timing.kind = note->kind;
	motion->samples = 1;
	if (!note_parse(note, err) || !find_target(motion, scene, note, err) ||
	    !select_fields(motion, record, true, err) ||
	    !thing_parse(&motion->timing, &motion->part, &options, err) ||
	    !select_fields(motion, record, false, err))
		return false;
	motion->moved.kind = motion->target->kind;
	if (!parse_rest(motion, scene, &options, err))
		return error_locate(err, record->where);
	return note->kind != KIND_KEY || thing_parse(&motion->moved, &motion->part, &options, err);
}

double
motion_time(const struct motion *motion, size_t sample)
{
	const struct thing *timing = &motion->timing;

	if (timing->kind == KIND_KEY)
		return thing_real(timing, KEY_TIME);
	const struct array *times = thing_array(timing, KEY_TIMES);
	const double start = thing_real(timing, KEY_START);
	if (times->count)
		return start + number_widen(times->reals[sample]);
	return start + rate_time(value_rate(thing_numbers(timing, KEY_FPS)), (long)sample);
}

void
motion_format(const struct motion *motion, bool plain, struct buffer *line)
{
	record_begin(line, schema_kinds[motion->timing.kind].name, motion->target->name);
	for (size_t i = 0; i < motion->timing.values.count; i++)
		value_format(&motion->timing.values.items[i], plain, line);
	for (size_t i = 0; i < motion->moved.values.count; i++) {
		const struct value *value = &motion->moved.values.items[i];

		if (motion->timing.kind != KIND_TRACK) {
			value_format(value, plain, line);
		} else {
			record_add_key(line, value->spec->name);
			array_format(&value->array, plain, line);
		}
	}
}

void
motion_free(struct motion *motion)
{
	thing_free(&motion->timing);
	thing_free(&motion->moved);
	record_free(&motion->part);
}
