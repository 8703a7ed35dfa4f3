#include "anim/drive.h"

#include <string.h>

#include "anim/curve.h"
#include "anim/take.h"
#include "math/noise.h"

static uint64_t
seed_with(uint64_t seed, const char *text)
{
	return noise_seed_bytes(seed, text, strlen(text) + 1);
}

bool
drive_create(struct drive *drive, const struct motion *motion, size_t which, uint64_t seed,
             struct error *err)
{
	const struct value *value = &motion->moved.values.items[which];

	*drive = (struct drive){
		.name = memory_copy_text(motion->target->name, err),
		.kind = motion->target->kind,
		.spec = value->spec,
		.where = value->where,
		.seeds.seed = seed,
		.seeds.own_seed =
			seed_with(seed_with(seed, motion->target->name), value->spec->name),
		.start = thing_real(&motion->timing, KEY_START),
		.duration = thing_real_or(&motion->timing, KEY_DURATION, INFINITY),
		.adds = thing_int(&motion->timing, KEY_ADD),
	};
	return drive->name && formula_parse(&drive->formula, value->text, err);
}

static struct thing *
driven_thing(const struct drive *drive, const struct scene *scene)
{
	struct thing *thing = scene_find(scene, drive->name);

	return thing && thing->kind == drive->kind ? thing : NULL;
}

/* The key's value in the scene, if it is still this one; otherwise NULL. */
static const struct value *
still_there(const struct thing *thing, const struct value *value)
{
	const struct value *now = thing && value->spec ? thing_find_like(thing, value) : NULL;

	return now && value_equal(now, value) ? now : NULL;
}

bool
drive_uncover(struct drive *drive, struct scene *scene, struct error *err)
{
	struct thing *thing = driven_thing(drive, scene);
	const struct value *now = still_there(thing, &drive->shown);

	drive->lifted = now ? *now : (struct value){0};
	drive->shown = (struct value){0};
	return !now || !drive->covered.spec || scene_set(scene, thing, &drive->covered, err);
}

static bool
evaluate(const struct drive *drive, double time, struct rate rate, double numbers[FORMULA_WIDTH],
         struct error *err)
{
	struct formula_inputs inputs = drive->seeds;

	/* Whole frames must be exact, for floor and ==. */
	inputs.time = clamp(time - drive->start, 0, drive->duration);
	inputs.frame = inputs.time * rate_value(rate);
	if (fabs(inputs.frame - round(inputs.frame)) < 1e-6)
		inputs.frame = round(inputs.frame);
	formula_evaluate(&drive->formula, &inputs, numbers);
	for (size_t i = 0; i < schema_width(drive->spec->type); i++) {
		numbers[i] = numbers[i % drive->formula.width];
		if (!isfinite(numbers[i]))
			return error_set(err, "%s %s", drive->spec->name,
			                 isnan(numbers[i]) ? "is not a number" : "is infinite");
	}
	return true;
}

/* A rotation is added by making it in the node's own space. */
static bool
add_covered(struct value *value, const struct value *covered, const struct thing *thing,
            struct error *err)
{
	if (!covered->spec)
		return error_set(err, "it has no %s to add to", value->spec->name);
	if (take_is_rotation(value->spec) && take_is_rotation(covered->spec)) {
		const char *order = euler_order_names[thing_int(thing, KEY_ORDER)];
		const struct quat turn = value->spec->key == KEY_ROT
		                                 ? quat_from_euler(value->numbers, order)
		                                 : quat_unit(quat_load(value->numbers));

		value->spec = schema_key(thing->kind, KEY_QUAT);
		quat_store(value->numbers, quat_mul(thing_rotation(thing), turn));
		return true;
	}
	if (covered->spec != value->spec)
		return error_set(err, "%s cannot be added to %s", value->spec->name,
		                 covered->spec->name);
	for (size_t i = 0; i < schema_width(value->spec->type); i++)
		value->numbers[i] += covered->numbers[i];
	return true;
}

static bool
make_legal(struct value *value, struct error *err)
{
	const struct key_spec *spec = value->spec;

	for (size_t i = 0; i < schema_width(spec->type); i++) {
		value->numbers[i] = clamp(value->numbers[i], spec->min, spec->max);
		if (spec->type == VALUE_INTEGER || spec->type == VALUE_FLAG)
			value->numbers[i] = round(value->numbers[i]);
	}
	return value_numbers_legal(spec, value->numbers) ||
	       error_set(err, "%s is all 0", spec->name);
}

bool
drive_apply(struct drive *drive, double time, struct scene *scene, struct error *err)
{
	struct thing *thing = driven_thing(drive, scene);
	struct value value = {.spec = drive->spec, .where = drive->where};

	if (!thing || time < drive->start - CURVE_INSTANT)
		return true;
	if (!thing_copy_like(thing, &value, &drive->covered, err) ||
	    !evaluate(drive, time, scene_rate(scene), value.numbers, err) ||
	    (drive->adds && !add_covered(&value, &drive->covered, thing, err)) ||
	    !make_legal(&value, err))
		return error_prefix(err, drive->where,
		                    "drive \"%.60s\" in frame %ld: ", drive->name, scene->frame);
	drive->shown = value;
	return scene_set(scene, thing, &value, err);
}

void
drive_finish(const struct drive *drive, struct scene *scene)
{
	struct thing *thing = driven_thing(drive, scene);
	const struct value *now = still_there(thing, &drive->lifted);

	if (now && drive->lifted.stamp < now->stamp)
		thing_backdate(thing, now, drive->lifted.stamp);
}

void
drive_free(struct drive *drive)
{
	free(drive->name);
	formula_free(&drive->formula);
}
