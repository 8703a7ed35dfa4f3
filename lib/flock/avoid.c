/* Steering round obstacles before they are met. */
#include "flock/flock.h"
#include "math/ease.h"

enum { MOST_BESIDE = 3 };

static bool
is_wall(const struct habits *habits, struct vec3 normal)
{
	return !habits->walks || vec3_dot(normal, habits->up) < FLOCK_WALKABLE;
}

/* Along the surface, or if it is met head on, further the way that it is already turning. */
static void
turn_from(struct swerve *swerve, const struct boid *boid, const struct habits *habits,
          struct vec3 normal, double urgency)
{
	const struct vec3 side = vec3_cross(habits->up, boid->heading);
	const double head_on = fmax(-vec3_dot(normal, boid->heading), 0);
	const double lean = vec3_dot(vec3_step(normal, boid->effort, 0.5 / habits->agility), side);
	const struct vec3 off = vec3_step(normal, side, copysign(0.7 * head_on * head_on, lean));

	swerve->way = vec3_step(swerve->way, vec3_across(boid->heading, off), urgency);
	swerve->way =
		vec3_step(swerve->way, boid->heading,
	                  -0.4 * urgency * urgency * head_on * boid->speed / habits->most_speed);
	swerve->urgency = fmax(swerve->urgency, urgency);
}

static void
look_ahead(struct swerve *swerve, const struct boid *boid, const struct habits *habits,
           const struct surroundings *surroundings, struct vec3 way)
{
	/* A walker's ball cannot grow, or it would meet the ground. */
	const double berth = habits->girth + (habits->walks ? 0 : 0.4 * habits->spacing);
	struct brush brush;
	const double share =
		surroundings_sweep(surroundings, boid_centre(boid, habits), way, berth, 0, &brush);

	if (share <= 1 && is_wall(habits, brush.normal) && vec3_dot(way, brush.normal) < 0)
		turn_from(swerve, boid, habits, brush.normal, fmin(1.5 * (1 - share), 1));
}

static void
look_beside(struct swerve *swerve, const struct boid *boid, const struct habits *habits,
            const struct surroundings *surroundings, double margin)
{
	struct brush brushes[MOST_BESIDE];
	const int count = surroundings_near(surroundings, boid_centre(boid, habits),
	                                    habits->girth + margin, brushes, MOST_BESIDE);

	for (int i = 0; i < count; i++) {
		const double closeness = ease(1 - (brushes[i].gap - habits->girth) / margin);

		if (is_wall(habits, brushes[i].normal))
			swerve->way = vec3_step(swerve->way, brushes[i].normal, 0.6 * closeness);
	}
}

static bool
has_ground_at(const struct boid *boid, const struct habits *habits,
              const struct surroundings *surroundings, struct vec3 way)
{
	const double leeway = vec3_length(way);
	const struct vec3 from = vec3_step(vec3_add(boid->place, way), habits->up, leeway);

	return surroundings_sweep(surroundings, from, vec3_scale(habits->up, -2 * leeway), 0, 0,
	                          &(struct brush){0}) <= 1;
}

/* A walker feels for a brink ahead, and then for the side on which the ground goes on. */
static void
look_down(struct swerve *swerve, const struct boid *boid, const struct habits *habits,
          const struct surroundings *surroundings, struct vec3 way)
{
	if (has_ground_at(boid, habits, surroundings, way))
		return;
	const struct vec3 side = vec3_cross(habits->up, way);
	const int lean =
		has_ground_at(boid, habits, surroundings, vec3_mix(way, side, 0.6)) -
		has_ground_at(boid, habits, surroundings, vec3_mix(way, vec3_negate(side), 0.6));
	const struct vec3 back = vec3_unit(vec3_step(vec3_negate(way), side, lean), habits->up);

	turn_from(swerve, boid, habits, back,
	          has_ground_at(boid, habits, surroundings, vec3_scale(way, 0.5)) ? 0.5 : 1);
}

struct swerve
flock_avoid(const struct boid *boid, const struct habits *habits,
            const struct surroundings *surroundings)
{
	struct swerve swerve = {0};

	if (surroundings->obstacles.count == 0)
		return swerve;
	const double seconds = fmin(0.4 + 2 * boid->speed / habits->agility, 5);
	const double margin = habits->walks ? 0.5 * habits->spacing : habits->spacing;
	const struct vec3 ahead = boid_ahead(boid, habits, boid->footing);
	const struct vec3 way =
		vec3_step(vec3_scale(boid->flow, seconds), ahead, boid->speed * seconds + margin);

	look_ahead(&swerve, boid, habits, surroundings, way);
	look_beside(&swerve, boid, habits, surroundings, margin);
	if (habits->walks && vec3_dot(boid->footing, habits->up) > 0)
		look_down(&swerve, boid, habits, surroundings, way);
	return swerve;
}
