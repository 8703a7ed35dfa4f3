#include "anim/take.h"

#include <string.h>

#include "base/number.h"

bool
take_blends(const struct key_spec *spec)
{
	switch (spec->type) {
	case VALUE_REAL:
	case VALUE_PAIR:
	case VALUE_VECTOR:
	case VALUE_DIRECTION:
	case VALUE_SIZE:
	case VALUE_COLOR:
	case VALUE_QUAT:
	case VALUE_REALS:
		return true;
	default:
		return false;
	}
}

static bool
create(struct take *take, const struct key_spec *spec, size_t count, size_t width,
       struct error *err)
{
	*take = (struct take){.spec = spec, .scratch = memory_new(width, sizeof(double), err)};
	if (!curve_create(&take->curve, count, width, err))
		return false;
	take->curve.min = spec->min;
	take->curve.max = spec->max;
	take->curve.is_rotation = spec->type == VALUE_QUAT;
	return true;
}

/* Steady motion keeps only the first and last of its times. An array's is just linear. */
static bool
fit(struct take *take, struct error *err)
{
	const struct curve *curve = &take->curve;

	if (!curve_fit(&take->curve, err))
		return false;
	if (curve->interps[0] != INTERP_STEADY || take->spec->type == VALUE_REALS ||
	    !(take->route = memory_new(1, sizeof *take->route, err)))
		return !error_failed(err);
	*take->route = (struct route){
		.spline = {.straight = curve->width == 1, .is_rotation = curve->is_rotation},
		.pace = {curve->times[0], curve->times[curve->count - 1] - curve->times[0], {0}},
		.loops = 1,
	};
	return spline_fit(&take->route->spline, curve->values, curve->count, curve->width, err);
}

static const struct key_spec *
quat_spec(void)
{
	return schema_key(KIND_NODE, KEY_QUAT);
}

/* Half a turn or more between two `rot` keys is a spin, which the short way would undo. */
static bool
spins(const struct keyframe *keys, size_t count)
{
	bool far = false;

	for (size_t i = 0; i < count; i++) {
		if (keys[i].value.spec->key != KEY_ROT || keys[i].order != keys[0].order)
			return false;
		for (int axis = 0; i > 0 && axis < 3; axis++)
			far |= fabs(keys[i].value.numbers[axis] -
			            keys[i - 1].value.numbers[axis]) >= 180;
	}
	return far;
}

static bool
load_key(struct take *take, size_t knot, const struct keyframe *key, struct error *err)
{
	const struct value *value = &key->value;
	struct curve *curve = &take->curve;
	double *values = curve->values + knot * curve->width;

	curve->times[knot] = key->time;
	curve->interps[knot] = key->interp;
	if (take->steps)
		return value_copy(&take->steps[knot], value, err);
	if (curve->is_rotation && value->spec->key == KEY_ROT)
		quat_store(values, quat_from_euler(value->numbers, key->order));
	else if (value->spec->type != VALUE_REALS)
		memcpy(values, value->numbers, curve->width * sizeof *values);
	else if (value->array.count != curve->width)
		return error_at(err, value->where,
		                "%s holds %zu numbers, but %zu in its first key; they must agree",
		                value->spec->name, value->array.count, curve->width);
	for (size_t i = 0; i < value->array.count; i++)
		values[i] = value->array.reals[i];
	return true;
}

static bool
only_steps(const struct keyframe *keys, size_t count)
{
	for (size_t i = 0; i + 1 < count; i++)
		if (keys[i].interp != INTERP_STEP)
			return !take_blends(keys[0].value.spec);
	return true;
}

bool
take_from_keys(struct take *take, const struct keyframe *keys, size_t count, struct error *err)
{
	const struct key_spec *spec = keys[0].value.spec;
	const bool steps = only_steps(keys, count);

	if (spec->key == KEY_ROT && !spins(keys, count))
		spec = quat_spec();
	const size_t width =
		spec->type == VALUE_REALS ? keys[0].value.array.count : schema_width(spec->type);
	if (!create(take, spec, count, steps ? 0 : width, err))
		return false;
	take->where = keys[0].value.where;
	if (steps)
		take->steps = memory_new(count, sizeof *take->steps, err);
	for (size_t i = 0; i < count && !error_failed(err); i++)
		load_key(take, i, &keys[i], err);
	return !error_failed(err) && (steps || fit(take, err));
}

static bool
load_tangents(struct curve *curve, const struct array *slopes, struct error *err)
{
	if (slopes->count == 0)
		return true;
	curve->tangents = memory_new(slopes->count, sizeof *curve->tangents, err);
	for (size_t i = 0; curve->tangents && i < slopes->count; i++)
		curve->tangents[i] = slopes->reals[i];
	return curve->tangents != NULL;
}

bool
take_from_track(struct take *take, const struct motion *motion, size_t which, struct error *err)
{
	const struct value *value = &motion->moved.values.items[which];
	const size_t given = value->array.count / motion->samples;
	const struct array *slopes = thing_array(&motion->timing, KEY_SLOPES);
	const bool is_euler = value->spec->key == KEY_ROT && slopes->count == 0;
	struct curve *curve = &take->curve;

	if (!create(take, is_euler ? quat_spec() : value->spec, motion->samples,
	            is_euler ? 4 : given, err))
		return false;
	take->where = value->where;
	curve->in_motion = true;
	for (size_t i = 0; i < motion->samples; i++) {
		double *values = curve->values + i * curve->width;

		curve->times[i] = motion_time(motion, i);
		curve->interps[i] = take_blends(value->spec)
		                            ? (enum interp)thing_int(&motion->timing, KEY_INTERP)
		                            : INTERP_STEP;

		/* Adding a start can round two close times into one, and that span has no slope. */
		if (i > 0 && curve->times[i] == curve->times[i - 1])
			curve->interps[i - 1] = INTERP_STEP;
		for (size_t j = 0; j < given; j++) {
			const float sample = value->array.reals[i * given + j];

			/* Tidy digits are lost on a rotation or a mesh, and they take time. */
			values[j] = curve->is_rotation || given > 4 ? sample : number_widen(sample);
		}
		if (is_euler)
			quat_store(
				values,
				quat_from_euler(
					values,
					euler_order_names[thing_int(motion->target, KEY_ORDER)]));
	}
	return load_tangents(curve, slopes, err) && fit(take, err);
}

bool
take_from_path(struct take *take, const struct motion *path, enum key key,
               const struct scene *scene, struct error *err)
{
	*take = (struct take){.spec = schema_key(KIND_NODE, key),
	                      .where = path->part.where,
	                      .route = memory_new(1, sizeof *take->route, err)};
	return take->route && route_from_path(take->route, path, err) &&
	       (key == KEY_POS || route_face(take->route, path, scene, err));
}

static bool
evaluate(struct take *take, double time, struct value *value, struct error *err)
{
	const struct curve *curve = &take->curve;

	if (take->steps)
		return value_copy(value, &take->steps[curve_knot(curve, time)], err);
	*value = (struct value){.spec = take->spec, .where = take->where};
	if (take->route) {
		route_evaluate(take->route, time, value->numbers);
		for (size_t i = 0; i < schema_width(take->spec->type); i++)
			value->numbers[i] =
				clamp(value->numbers[i], take->spec->min, take->spec->max);
		if (value_numbers_legal(take->spec, value->numbers) || curve->count == 0)
			return true;
	}
	if (take->spec->type != VALUE_REALS) {
		curve_evaluate(curve, time, value->numbers);

		/* A direction that turns right round passes through nothing on the way. */
		if (!value_numbers_legal(take->spec, value->numbers))
			curve_evaluate(curve, curve->times[curve_knot(curve, time)],
			               value->numbers);
		return true;
	}
	if (!array_create(&value->array, ARRAY_REALS, curve->width, err))
		return false;
	curve_evaluate(curve, time, take->scratch);
	for (size_t i = 0; i < curve->width; i++)
		value->array.reals[i] = (float)take->scratch[i];
	return true;
}

bool
take_apply(struct take *take, double time, struct scene *scene, struct thing *thing,
           struct error *err)
{
	struct value value;

	return evaluate(take, time, &value, err) && scene_set(scene, thing, &value, err);
}

void
take_free(struct take *take)
{
	for (size_t i = 0; take->steps && i < take->curve.count; i++)
		value_free(&take->steps[i]);
	if (take->route)
		route_free(take->route);
	free(take->route);
	free(take->steps);
	free(take->scratch);
	curve_free(&take->curve);
	*take = (struct take){0};
}
