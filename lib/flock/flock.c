/* The solver of flocks: what it takes from the scene, and what it gives back. */
#include "flock/flock.h"

#include "math/noise.h"
#include "scene/cloud.h"
#include "scene/pose.h"

/* The least number of decisions in a second, at the usual quality. */
#define DECISIONS 19.9

/* Whether `points` has been given anew since it was last written. */
static bool
is_placed_anew(const struct flock *flock, const struct thing *thing)
{
	const struct value *points = thing_find(thing, KEY_POINTS);

	return points && points->stamp != flock->points_stamp;
}

static bool
publish_vectors(const struct flock *flock, struct thing *thing, enum key key,
                const struct setting *setting, struct error *err)
{
	const struct habits *habits = &flock->habits;
	const size_t count = flock->boids.count;
	const bool are_velocities = key == KEY_VELOCITIES;
	const double lift =
		habits->walks && cloud_drawing(thing) != DRAW_INSTANCES ? flock->size / 2 : 0;
	float *items = memory_new(3 * count + 3, sizeof *items, err);

	if (!items)
		return false;
	for (size_t i = 0; i < count; i++) {
		const struct boid *boid = &flock->boids.items[i];

		vec3_store_floats(items + 3 * i,
		                  are_velocities
		                          ? vec3_step(boid->current,
		                                      boid_ahead(boid, habits, boid->footing),
		                                      boid->speed)
		                          : vec3_step(boid->place, habits->up, lift));
	}
	const bool ok = setting_publish(
		setting, thing, key,
		&(struct scatter){items, items + 1, items + 2, 3, count, are_velocities}, err);

	free(items);
	return ok;
}

static bool
publish_turns(const struct flock *flock, struct thing *thing, const struct setting *setting,
              struct error *err)
{
	const struct habits *habits = &flock->habits;
	const struct quat front =
		pose_facing(thing->kind, habits->up, vec3(0, 0, -1), vec3(0, 1, 0));
	struct affine inward;
	struct array turns;

	if (!affine_invert(&thing->pose.world, &inward))
		inward = AFFINE_IDENTITY;
	if (!array_create(&turns, ARRAY_REALS, 4 * flock->boids.count, err))
		return false;
	for (size_t i = 0; i < flock->boids.count; i++) {
		const struct boid *boid = &flock->boids.items[i];
		const struct vec3 ahead =
			affine_vector(&inward, boid_ahead(boid, habits, boid->top));
		const struct quat turn =
			quat_mul(quat_looking(ahead, affine_vector(&inward, boid->top)), front);

		turns.reals[4 * i] = (float)turn.w;
		vec3_store_floats(turns.reals + 4 * i + 1, vec3(turn.x, turn.y, turn.z));
	}
	return scene_set_array(setting->scene, thing, KEY_TURNS, &turns, err);
}

/* Members do not age, so each is given a place of its own along the cloud's ramps. */
static bool
publish_traits(const struct flock *flock, struct thing *thing, struct scene *scene,
               struct error *err)
{
	const size_t count = flock->boids.count;
	struct array array;

	if (thing_array(thing, KEY_IDS)->count != count) {
		if (!array_create(&array, ARRAY_INDICES, count, err))
			return false;
		for (uint32_t i = 0; i < count; i++)
			array.indices[i] = i;
		if (!scene_set_array(scene, thing, KEY_IDS, &array, err))
			return false;
	}
	if (thing_array(thing, KEY_AGES)->count == count || !cloud_wants_ages(thing))
		return true;
	if (!array_create(&array, ARRAY_REALS, count, err))
		return false;
	for (size_t i = 0; i < count; i++)
		array.reals[i] = (float)noise_random(flock->habits.seed + 2, (double)i);
	return scene_set_array(scene, thing, KEY_AGES, &array, err);
}

static bool
publish_flock(struct flock *flock, struct thing *thing, const struct setting *setting,
              struct error *err)
{
	if (!publish_vectors(flock, thing, KEY_POINTS, setting, err))
		return false;
	flock->points_stamp = thing_find(thing, KEY_POINTS)->stamp;
	return (!cloud_wants_velocities(thing) ||
	        publish_vectors(flock, thing, KEY_VELOCITIES, setting, err)) &&
	       publish_turns(flock, thing, setting, err) &&
	       publish_traits(flock, thing, setting->scene, err);
}

static bool
publish(struct troupe *troupe, struct setting *setting, struct error *err)
{
	for (size_t i = 0; i < troupe->members.count; i++) {
		const struct member *member = &troupe->members.items[i];

		if (!member->thing->dropped && !is_placed_anew(member->state, member->thing) &&
		    !publish_flock(member->state, member->thing, setting, err))
			return false;
	}
	return true;
}

static size_t
count_kindred(const struct troupe *troupe, const struct thing *family)
{
	size_t count = 0;

	for (size_t i = 0; i < troupe->members.count; i++)
		if (flock_family(troupe->members.items[i].thing) == family)
			count += flock_count(troupe->members.items[i].thing);
	return count;
}

static bool
heed_flock(struct member *member, const struct troupe *troupe, const struct setting *setting,
           struct error *err)
{
	const bool is_new = !member->state;

	if (is_new && !(member->state = memory_new(1, sizeof(struct flock), err)))
		return false;
	struct flock *flock = member->state;
	struct thing *thing = member->thing;
	const bool starts = is_new || is_placed_anew(flock, thing);

	flock->family = flock_family(thing);
	if (!flock_read_habits(flock, thing, count_kindred(troupe, flock->family), setting, err))
		return false;
	if (starts)
		flock->boids.count = 0;
	else if (flock->boids.count == flock->habits.count)
		return true;
	return flock_fill(flock, thing, setting, err) && publish_flock(flock, thing, setting, err);
}

static bool
heed(struct troupe *troupe, struct setting *setting, struct error *err)
{
	for (size_t i = 0; i < troupe->members.count; i++)
		if (!heed_flock(&troupe->members.items[i], troupe, setting, err))
			return false;
	for (size_t i = 0; i < troupe->members.count; i++)
		if (!flock_find_marks(troupe->members.items[i].state,
		                      troupe->members.items[i].thing, troupe, setting, err))
			return false;
	return true;
}

/* All decide before any moves, so the order in which flocks are declared does not matter. */
static bool
step(struct troupe *troupe, struct setting *setting, struct error *err)
{
	const double between =
		fmax(floor(1 / (DECISIONS * setting->quality * setting->seconds)), 1);

	for (size_t i = 0; i < troupe->members.count; i++) {
		struct flock *flock = troupe->members.items[i].state;

		if (flock->slices % (uint64_t)between != 0)
			continue;
		if (!flock_look(flock, troupe, setting, err))
			return false;
		flock_steer(flock, setting, between * setting->seconds);
	}
	for (size_t i = 0; i < troupe->members.count; i++) {
		struct flock *flock = troupe->members.items[i].state;

		flock_move(flock, setting);
		flock->slices++;
	}
	return true;
}

static void
free_flock(void *state)
{
	struct flock *flock = state;

	if (!flock)
		return;
	flock_free_senses(flock);
	list_free(&flock->boids);
	free(flock);
}

const struct solver flock_solver = {
	{KIND_FLOCK, KIND_FLOCK}, heed, step, publish, free_flock, NULL};
