/* From a flock's keys to its habits. Every default follows from the size of a member. */
#include "flock/flock.h"
#include "math/noise.h"
#include "scene/cloud.h"
#include "scene/form.h"

enum { USUAL_COUNT = 100, MOST_PARTS = 1 << 16 };

struct part_of_model {
	struct thing *node;
	struct affine map;
};

/* The box around what an instance of a node would show, before any deformer. */
static bool
measure_model(struct thing *model, struct bounds *box, struct error *err)
{
	LIST(struct part_of_model) parts = {0};
	bool ok = list_push(&parts, ((struct part_of_model){model, AFFINE_IDENTITY}), err);

	for (size_t i = 0; ok && i < parts.count && parts.count < MOST_PARTS; i++) {
		const struct part_of_model part = parts.items[i];
		struct shape shape;

		if (schema_is_shape(part.node->kind) &&
		    (ok = form_rest_shape(part.node, &shape, err)))
			*box = bounds_join(*box, shape_bounds(&shape, &part.map));
		if (part.node->kind == KIND_INSTANCE) {
			const struct part_of_model original = {thing_target(part.node, KEY_OF),
			                                       part.map};

			ok = list_push(&parts, original, err);
		}
		for (struct thing *child = part.node->first_child; ok && child;
		     child = child->next_sibling) {
			const struct part_of_model under = {
				child, affine_mul(&part.map, &child->pose.local)};

			ok = !thing_int(child, KEY_VISIBLE) || list_push(&parts, under, err);
		}
	}
	list_free(&parts);
	return ok;
}

/* A model is measured once, so that its beating wings do not change the flock's habits. */
static bool
measure_member(struct flock *flock, const struct thing *thing, struct error *err)
{
	struct thing *model =
		cloud_drawing(thing) == DRAW_INSTANCES ? thing_target(thing, KEY_OF) : NULL;
	struct bounds box = BOUNDS_EMPTY;

	if (model && model->id == flock->model_id)
		return true;
	if (model && !measure_model(model, &box, err))
		return false;
	const struct vec3 size = bounds_size(box);

	flock->model_id = model ? model->id : 0;
	flock->length = bounds_empty(box) ? 2 * cloud_radius(thing) : vec3_greatest(size);
	return true;
}

size_t
flock_count(const struct thing *thing)
{
	const size_t points = thing_array(thing, KEY_POINTS)->count / 3;

	return (size_t)thing_real_or(thing, KEY_COUNT, points > 0 ? (double)points : USUAL_COUNT);
}

const struct thing *
flock_family(const struct thing *thing)
{
	return thing_target(thing, KEY_KIN) ? thing_target(thing, KEY_KIN) : thing;
}

static uint64_t
seed_of(const struct thing *thing, uint64_t seed)
{
	return noise_seed(setting_seed_by_name(seed, thing), (uint64_t)thing_int(thing, KEY_SEED));
}

static double
in_metres(const struct thing *thing, enum key key, double unit, double fallback)
{
	return thing_find(thing, key) ? thing_real(thing, key) * unit : fallback;
}

static void
read_speeds(struct habits *habits, const struct thing *thing, double unit)
{
	habits->speed =
		in_metres(thing, KEY_SPEED, unit, (habits->walks ? 0.6 : 6) * habits->spacing);
	habits->least_speed = habits->walks ? 0 : 0.6 * habits->speed;
	habits->most_speed = (habits->walks ? 4 : 1.6) * habits->speed;
	if (thing_find(thing, KEY_SPEEDS)) {
		habits->least_speed = thing_numbers(thing, KEY_SPEEDS)[0] * unit;
		habits->most_speed = thing_numbers(thing, KEY_SPEEDS)[1] * unit;
		habits->speed = clamp(habits->speed, habits->least_speed, habits->most_speed);
	}
	habits->agility =
		in_metres(thing, KEY_AGILITY, unit, (habits->walks ? 6 : 3) * habits->speed);
}

static void
read_distances(struct habits *habits, const struct thing *thing, size_t kindred, double unit)
{
	const double turning = habits->speed * habits->speed / habits->agility;

	habits->bulk = 0.7 * habits->spacing *
	               (habits->walks ? sqrt((double)kindred + 1) : cbrt((double)kindred + 1));
	habits->sight = in_metres(thing, KEY_SIGHT, unit, 6 * habits->spacing);
	habits->fear = in_metres(thing, KEY_FEAR, unit, 5 * habits->spacing);
	habits->range =
		in_metres(thing, KEY_RANGE, unit,
	                  thing_target(thing, KEY_GOAL) ? 0 : 2.5 * habits->bulk + 4 * turning);
}

bool
flock_read_habits(struct flock *flock, struct thing *thing, size_t kindred,
                  const struct setting *setting, struct error *err)
{
	if (!measure_member(flock, thing, err))
		return error_locate(err, thing->where);
	const double length = flock->length * setting_scale(setting, thing);
	const double gravity = vec3_length(setting->air->gravity);
	const bool walks = thing_int(thing, KEY_GROUND);
	const double spacing = in_metres(thing, KEY_SPACING, setting->unit,
	                                 length > 1e-9 ? (walks ? 1.5 : 2) * length : 1);

	flock->size = length;
	flock->habits = (struct habits){
		.count = flock_count(thing),
		.seed = seed_of(thing, setting->seed),
		.shared_seed = ~seed_of(flock_family(thing), setting->seed),
		.walks = walks,
		.up = scene_up(setting->scene),
		.girth = fmax(length / 2, spacing / 20),
		.spacing = spacing,
		.separation = thing_real(thing, KEY_SEPARATION),
		.alignment = thing_real(thing, KEY_ALIGNMENT),
		.cohesion = thing_real(thing, KEY_COHESION),
		.wander = thing_real(thing, KEY_WANDER),
		.pull = thing_target(thing, KEY_GOAL) ? thing_real(thing, KEY_PULL) : 0,
		.graze = walks ? thing_real(thing, KEY_GRAZE) : 0,
		.bank = thing_real_or(thing, KEY_BANK, !walks) /
	                (gravity > 0 ? gravity : USUAL_GRAVITY),
		.drift = thing_real(thing, KEY_DRIFT),
	};
	read_speeds(&flock->habits, thing, setting->unit);
	read_distances(&flock->habits, thing, kindred, setting->unit);
	return true;
}
