/* What a flock knows of: its kin, its home, its goal and its predators. */
#include "flock/flock.h"

/* Those that are far off are sensed through a sample, which leaves at least so many. */
enum { LEAST_SAMPLE = 64 };

/* In spacings: how far off every single neighbour is sensed. */
#define NEAR 1.8

/* The seconds by which a predator's place is foreseen. */
#define FORESIGHT 0.2

static struct crowd_point
point_of(struct vec3 place, struct vec3 velocity)
{
	struct crowd_point point;

	vec3_store_floats(point.place, place);
	vec3_store_floats(point.velocity, velocity);
	return point;
}

static bool
find_mark(struct mark *mark, struct thing *node, const struct troupe *troupe,
          struct setting *setting, struct error *err)
{
	*mark = (struct mark){node, .points = {mark->points.items, 0, mark->points.capacity}};
	if (!node)
		return true;
	for (size_t i = 0; i < troupe->members.count; i++)
		if (troupe->members.items[i].thing == node)
			mark->flock = troupe->members.items[i].state;
	const bool is_given = schema_is_cloud(node->kind) && !mark->flock;
	const float *points = is_given ? thing_reals(node, KEY_POINTS) : NULL;
	const struct affine pose = setting_pose(setting, node);

	for (size_t i = 0; points && i + 2 < thing_array(node, KEY_POINTS)->count; i += 3) {
		const struct vec3 place = affine_point(&pose, vec3_load_floats(points + i));

		if (!list_push(&mark->points, point_of(place, vec3(0, 0, 0)), err))
			return false;
	}
	mark->is_cloud = schema_is_cloud(node->kind);
	mark->anchor = setting_anchor(setting, node, err);
	return mark->anchor != NO_ANCHOR;
}

static void
forget_predators(struct flock *flock)
{
	while (flock->predators.count > 0) {
		struct mark *mark = &flock->predators.items[--flock->predators.count];

		list_free(&mark->points);
	}
}

bool
flock_find_marks(struct flock *flock, struct thing *thing, const struct troupe *troupe,
                 struct setting *setting, struct error *err)
{
	size_t count;
	struct thing *const *predators = thing_targets(thing, KEY_PREDATORS, &count);

	forget_predators(flock);
	for (size_t i = 0; i < count && flock->habits.fear > 0; i++)
		if (predators[i] != thing && predators[i]->pose.visible &&
		    !(list_push(&flock->predators, (struct mark){0}, err) &&
		      find_mark(&flock->predators.items[flock->predators.count - 1], predators[i],
		                troupe, setting, err)))
			return false;
	flock->home = setting_anchor(setting, thing, err);
	return flock->home != NO_ANCHOR &&
	       find_mark(&flock->goal, thing_target(thing, KEY_GOAL), troupe, setting, err);
}

static size_t
count_of_mark(const struct mark *mark)
{
	return mark->flock ? mark->flock->boids.count : mark->is_cloud ? mark->points.count : 1;
}

static struct crowd_point
point_of_mark(const struct mark *mark, size_t index, const struct setting *setting)
{
	if (mark->flock) {
		const struct boid *boid = &mark->flock->boids.items[index];

		return point_of(boid->place, boid_velocity(boid));
	}
	if (mark->is_cloud)
		return mark->points.items[index];
	const struct vec3 from = setting_anchor_pose(setting, mark->anchor, 0).origin;
	const struct vec3 to = setting_anchor_pose(setting, mark->anchor, 1).origin;

	return point_of(from, vec3_scale(vec3_sub(to, from), 1 / setting->seconds));
}

/* A cloud stands for the mean of its points, and an empty one for its node. */
static void
look_at_goal(struct flock *flock, const struct setting *setting)
{
	const size_t count = count_of_mark(&flock->goal);
	struct vec3 place = {0}, velocity = {0};

	for (size_t i = 0; i < count; i++) {
		const struct crowd_point point = point_of_mark(&flock->goal, i, setting);

		place = vec3_step(place, vec3_load_floats(point.place), 1 / (double)count);
		velocity = vec3_step(velocity, vec3_load_floats(point.velocity), 1 / (double)count);
	}
	flock->goal_place =
		count ? place : setting_anchor_pose(setting, flock->goal.anchor, 0).origin;
	flock->goal_speed = vec3_length(velocity);
}

static bool
look_at_predators(struct flock *flock, const struct setting *setting, struct error *err)
{
	flock->threats.points.count = 0;
	for (size_t i = 0; i < flock->predators.count; i++)
		for (size_t j = 0; j < count_of_mark(&flock->predators.items[i]); j++) {
			struct crowd_point point =
				point_of_mark(&flock->predators.items[i], j, setting);
			const struct vec3 velocity = vec3_load_floats(point.velocity);
			const double lead =
				fmin(FORESIGHT, 0.3 * flock->habits.fear / vec3_length(velocity));

			vec3_store_floats(point.place,
			                  vec3_step(vec3_load_floats(point.place), velocity, lead));
			if (!list_push(&flock->threats.points, point, err))
				return false;
		}
	return crowd_sort(&flock->threats, flock->habits.fear, err);
}

/* Their velocities are through the air, or over the ground, for that is what they can match. */
static bool
add_members(struct crowd *crowd, const struct flock *flock, struct error *err)
{
	if (!list_reserve(&crowd->points, crowd->points.count + flock->boids.count, err))
		return false;
	for (size_t i = 0; i < flock->boids.count; i++) {
		const struct boid *boid = &flock->boids.items[i];

		crowd->points.items[crowd->points.count++] =
			point_of(boid->place, vec3_scale(boid->heading, boid->speed));
	}
	return true;
}

/* It leaves about as many in sight as are near. */
static bool
take_sample(struct flock *flock, struct error *err)
{
	const struct habits *habits = &flock->habits;
	const size_t count = flock->near.points.count;
	const double wanted = pow(habits->sight / flock->near.reach, habits->walks ? 2 : 3);
	const size_t stride = (size_t)fmax(fmin(wanted, (double)count / LEAST_SAMPLE), 1);

	flock->far.points.count = 0;
	for (size_t i = 0; i < count; i += stride)
		if (!list_push(&flock->far.points, flock->near.points.items[i], err))
			return false;
	return crowd_sort(&flock->far, habits->sight, err);
}

static struct vec3
middle_of(const struct crowd *crowd)
{
	struct vec3 middle = {0};

	for (size_t i = 0; i < crowd->points.count; i++)
		middle = vec3_step(middle, vec3_load_floats(crowd->points.items[i].place),
		                   1 / (double)crowd->points.count);
	return middle;
}

bool
flock_look(struct flock *flock, const struct troupe *troupe, const struct setting *setting,
           struct error *err)
{
	flock->home_place = setting_anchor_pose(setting, flock->home, 0).origin;
	if (flock->goal.node)
		look_at_goal(flock, setting);
	flock->near.points.count = 0;
	if (!add_members(&flock->near, flock, err))
		return false;
	for (size_t i = 0; i < troupe->members.count; i++) {
		const struct flock *other = troupe->members.items[i].state;

		if (other != flock && other->family == flock->family &&
		    !add_members(&flock->near, other, err))
			return false;
	}
	flock->middle = middle_of(&flock->near);
	return crowd_sort(&flock->near, fmin(flock->habits.sight, NEAR * flock->habits.spacing),
	                  err) &&
	       take_sample(flock, err) && look_at_predators(flock, setting, err);
}

void
flock_free_senses(struct flock *flock)
{
	forget_predators(flock);
	list_free(&flock->predators);
	list_free(&flock->goal.points);
	crowd_free(&flock->near);
	crowd_free(&flock->far);
	crowd_free(&flock->threats);
}
