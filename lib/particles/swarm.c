#include "particles/swarm.h"

#include <string.h>

#include "base/limits.h"
#include "math/noise.h"
#include "scene/cloud.h"

#define USUAL_AIR 1.225
#define WATER_DENSITY 1000

static bool
grow_column(void *column, size_t capacity, size_t needed, struct error *err)
{
	return memory_grow(column, &capacity, needed, sizeof(float), err);
}

static bool
make_room(struct swarm *swarm, size_t count, struct error *err)
{
	if (count + SWARM_SPARE <= swarm->capacity)
		return true;
	const size_t old = swarm->capacity,
		     room = (count > 2 * old ? count : 2 * old) + SWARM_SPARE;

	for (int axis = 0; axis < 3; axis++)
		if (!grow_column(&swarm->place[axis], old, room, err) ||
		    !grow_column(&swarm->velocity[axis], old, room, err))
			return false;
	if (!grow_column(&swarm->age, old, room, err) ||
	    !grow_column(&swarm->life, old, room, err) || !grow_column(&swarm->id, old, room, err))
		return false;
	swarm->capacity = room;
	return true;
}

/* Spare lanes are worked on with the rest, so they hold plain numbers, and are dead. */
static void
clear_spares(struct swarm *swarm)
{
	const size_t size = SWARM_SPARE * sizeof(float);

	for (int axis = 0; axis < 3; axis++) {
		memset(swarm->place[axis] + swarm->count, 0, size);
		memset(swarm->velocity[axis] + swarm->count, 0, size);
	}
	memset(swarm->age + swarm->count, 0, size);
	memset(swarm->life + swarm->count, 0, size);
	memset(swarm->id + swarm->count, 0, size);
}

bool
swarm_extend(struct swarm *swarm, double count, const struct setting *setting, struct error *err)
{
	if ((double)swarm->count + count > LIMIT_CLOUD_POINTS)
		return setting_refuse(setting, swarm->thing, err,
		                      "there would be %.0f particles, and the limit is %d; lower a "
		                      "rate, a burst or a life",
		                      (double)swarm->count + count, LIMIT_CLOUD_POINTS);
	if ((double)swarm->next_id + count > 0x1p32)
		return setting_refuse(setting, swarm->thing, err, "all %.0f ids have been used",
		                      0x1p32);
	const size_t end = swarm->count + (size_t)count;

	if (!make_room(swarm, end, err))
		return false;
	while (swarm->count < end)
		swarm->id[swarm->count++] = (uint32_t)swarm->next_id++;
	clear_spares(swarm);
	return true;
}

/* Its radius in metres. */
static double
radius_of(const struct thing *thing, const struct setting *setting)
{
	return cloud_radius(thing) * setting_scale(setting, thing);
}

static void
read_contact(struct manner *manner, const struct thing *thing, const struct setting *setting)
{
	const enum cloud_drawing drawing = cloud_drawing(thing);
	const bool is_flat = drawing == DRAW_POINTS || drawing == DRAW_BILLBOARDS;
	const double clear = manner->is_liquid ? LIQUID_CLEARANCE * manner->spacing
	                                       : radius_of(thing, setting) * (is_flat ? 0.05 : 1);

	manner->impact = (enum particle_impact)thing_int(thing, KEY_IMPACT);
	manner->bounce = thing_real_or(thing, KEY_BOUNCE, manner->is_liquid ? 0 : 0.3);
	manner->friction = thing_real_or(thing, KEY_FRICTION, manner->is_liquid ? 0.001 : 0.5);
	manner->clear = thing_real_or(thing, KEY_CLEAR, clear / setting->unit) * setting->unit;
	manner->mass = thing_real_or(
		thing, KEY_MASS, manner->is_liquid ? WATER_DENSITY * pow(manner->spacing, 3) : 0);
}

static struct manner
read_manner(const struct thing *thing, const struct setting *setting)
{
	const double spacing = fmax(1.5 * radius_of(thing, setting), 1e-6) / setting->unit;
	const double drag = thing_real(thing, KEY_TURBULENCE) > 0 ? 2 : 0;
	struct manner manner = {
		.gravity = vec3_scale(setting->air->gravity, thing_real(thing, KEY_GRAVITY)),
		.drag = thing_real_or(thing, KEY_DRAG, drag) * setting->air->density / USUAL_AIR,
		.cohesion = thing_real(thing, KEY_COHESION),
		.noise = thing_real(thing, KEY_NOISE) * setting->unit,
		.is_liquid = thing_int(thing, KEY_LIQUID),
		.spacing = thing_real_or(thing, KEY_SPACING, spacing) * setting->unit,
		.viscosity = thing_real(thing, KEY_VISCOSITY),
		.tension = thing_real(thing, KEY_TENSION),
		.seed = noise_seed(setting->seed, (uint64_t)thing_int(thing, KEY_SEED)),
	};

	manner.seed = setting_seed_by_name(manner.seed, thing);
	read_contact(&manner, thing, setting);
	return manner;
}

/* The numbers of an array that the input gave along with its points, or NULL. */
static const struct array *
given_with_points(const struct swarm *swarm, enum key key, size_t width)
{
	const struct value *value = thing_find(swarm->thing, key);

	return value && value->stamp > swarm->given_at && value->array.count > 0 &&
	                       value->array.count == width * swarm->count
	               ? &value->array
	               : NULL;
}

static void
take_ids(struct swarm *swarm, const struct array *ids, uint64_t first_unused)
{
	swarm->next_id = first_unused;
	for (size_t i = 0; i < swarm->count; i++) {
		swarm->id[i] = ids->indices[i];
		if (swarm->id[i] >= swarm->next_id)
			swarm->next_id = (uint64_t)swarm->id[i] + 1;
	}
}

static bool
take_points(struct swarm *swarm, const struct array *points, const struct setting *setting,
            struct error *err)
{
	const struct affine pose = setting_pose(setting, swarm->thing);
	const double life = thing_real_or(swarm->thing, KEY_LIFE, SWARM_FOR_EVER);
	const uint64_t first_unused = swarm->next_id;
	const size_t count = points->count / 3;

	swarm->count = 0;
	if (!swarm_extend(swarm, (double)count, setting, err))
		return false;
	const struct array *velocities = given_with_points(swarm, KEY_VELOCITIES, 3),
			   *ages = given_with_points(swarm, KEY_AGES, 1),
			   *ids = given_with_points(swarm, KEY_IDS, 1);

	for (size_t i = 0; i < count; i++) {
		const struct vec3 velocity =
			velocities ? vec3_load_floats(velocities->reals + 3 * i) : vec3(0, 0, 0);

		swarm_store(swarm->place, i,
		            affine_point(&pose, vec3_load_floats(points->reals + 3 * i)));
		swarm_store(swarm->velocity, i, affine_vector(&pose, velocity));
		swarm->age[i] = ages ? (float)(clamp(ages->reals[i], 0, 0.999999) * life) : 0;
		swarm->life[i] = (float)life;
	}
	if (ids)
		take_ids(swarm, ids, first_unused);
	return true;
}

bool
swarm_heed(struct swarm *swarm, struct setting *setting, struct error *err)
{
	const struct value *points = thing_find(swarm->thing, KEY_POINTS);

	swarm->manner = read_manner(swarm->thing, setting);
	if (points && points->stamp > swarm->given_at &&
	    !take_points(swarm, &points->array, setting, err))
		return false;
	return currents_heed(&swarm->currents, swarm->thing, swarm->manner.seed, setting, err);
}

static bool
publish_vectors(const struct swarm *swarm, enum key key, float *const columns[3],
                const struct setting *setting, struct error *err)
{
	const struct scatter scatter = {columns[0], columns[1],   columns[2],
	                                1,          swarm->count, key == KEY_VELOCITIES};

	return setting_publish(setting, swarm->thing, key, &scatter, err);
}

static bool
publish_ages(const struct swarm *swarm, const struct setting *setting, struct error *err)
{
	struct array ages;

	if (array_create(&ages, ARRAY_REALS, swarm->count, err))
		for (size_t i = 0; i < swarm->count; i++)
			if (swarm->age[i] > 0x1p-60f * swarm->life[i])
				ages.reals[i] = swarm->age[i] / swarm->life[i];
	return scene_set_array(setting->scene, swarm->thing, KEY_AGES, &ages, err);
}

bool
swarm_publish(struct swarm *swarm, const struct setting *setting, struct error *err)
{
	struct thing *thing = swarm->thing;

	swarm->given_at = setting->scene->tick;
	if (cloud_wants_velocities(thing) &&
	    !publish_vectors(swarm, KEY_VELOCITIES, swarm->velocity, setting, err))
		return false;
	if (cloud_wants_ages(thing) && !publish_ages(swarm, setting, err))
		return false;
	return publish_vectors(swarm, KEY_POINTS, swarm->place, setting, err) &&
	       scene_set_indices(setting->scene, thing, KEY_IDS, swarm->id, swarm->count, err);
}

void
swarm_free(struct swarm *swarm)
{
	for (int axis = 0; axis < 3; axis++) {
		free(swarm->place[axis]);
		free(swarm->velocity[axis]);
	}
	free(swarm->age);
	free(swarm->life);
	free(swarm->id);
	list_free(&swarm->carried);
	list_free(&swarm->legs);
	currents_free(&swarm->currents);
	liquid_free(&swarm->liquid);
	*swarm = (struct swarm){0};
}
