#include "spacetime/linkage.h"

#include <math.h>

static struct point_motion
carry(const struct link_motion *link, struct vec2 point)
{
	const struct vec2 arm = vec2_turn(point, link->turn);
	const struct vec2 whirl = vec2(-link->rate * link->rate, link->acceleration);

	return (struct point_motion){
		vec2_add(link->pivot.place, arm),
		vec2_step(link->pivot.velocity, vec2(-arm.y, arm.x), link->rate),
		vec2_add(link->pivot.acceleration, vec2_turn(arm, whirl)),
	};
}

static void
sum_up(const struct linkage *linkage, struct movement *movement)
{
	struct point_motion sum = {0};
	double momentum = 0;

	for (int i = 0; i < linkage->count; i++) {
		const struct link *link = &linkage->links[i];
		const struct point_motion *centre = &movement->links[i].centre;

		sum.place = vec2_step(sum.place, centre->place, link->mass);
		sum.velocity = vec2_step(sum.velocity, centre->velocity, link->mass);
		sum.acceleration = vec2_step(sum.acceleration, centre->acceleration, link->mass);
		momentum += link->inertia * movement->links[i].rate +
		            link->mass * vec2_cross(centre->place, centre->velocity);
	}
	movement->centre = sum;
	movement->momentum = momentum - vec2_cross(sum.place, sum.velocity);
}

void
linkage_move(const struct linkage *linkage, const struct posture *posture,
             struct movement *movement)
{
	static const struct link_motion ground = {.turn.x = 1};

	for (int i = 0; i < linkage->count; i++) {
		const struct link *link = &linkage->links[i];
		const struct link_motion *above = i > 0 ? &movement->links[link->parent] : &ground;
		struct link_motion *motion = &movement->links[i];

		motion->pivot = carry(above, link->pivot);
		motion->angle = above->angle + posture->angles[i];
		motion->rate = above->rate + posture->rates[i];
		motion->acceleration = above->acceleration + posture->accelerations[i];
		motion->turn = vec2(cos(motion->angle), sin(motion->angle));
		motion->centre = carry(motion, link->centre);
	}
	sum_up(linkage, movement);
}

/* Newton and Euler's backward pass, from the linear and angular acceleration of each link. */
static void
gather(const struct linkage *linkage, const struct movement *movement, const struct vec2 *linear,
       const double *angular, struct loads *loads)
{
	struct vec2 forces[MOST_LINKS] = {0};
	double moments[MOST_LINKS] = {0}; /* about the foot's pivot */

	for (int i = linkage->count - 1; i >= 0; i--) {
		const struct link *link = &linkage->links[i];
		const struct link_motion *motion = &movement->links[i];

		forces[i] = vec2_step(forces[i], linear[i], link->mass);
		moments[i] += link->inertia * angular[i] +
		              link->mass * vec2_cross(motion->centre.place, linear[i]);
		loads->torques[i] = moments[i] - vec2_cross(motion->pivot.place, forces[i]);
		if (i > 0) {
			forces[link->parent] = vec2_add(forces[link->parent], forces[i]);
			moments[link->parent] += moments[i];
		}
	}
	loads->force = forces[0];
}

void
linkage_loads(const struct linkage *linkage, const struct movement *movement, struct vec2 felt,
              struct loads *loads)
{
	struct vec2 linear[MOST_LINKS];
	double angular[MOST_LINKS];

	for (int i = 0; i < linkage->count; i++) {
		linear[i] = vec2_add(movement->links[i].centre.acceleration, felt);
		angular[i] = movement->links[i].acceleration;
	}
	gather(linkage, movement, linear, angular, loads);
}

void
linkage_blow(const struct linkage *linkage, const struct movement *before, struct vec2 velocity,
             const struct movement *after, struct loads *impulses)
{
	struct vec2 linear[MOST_LINKS] = {0};
	double angular[MOST_LINKS] = {0};

	for (int i = 0; i < linkage->count; i++) {
		linear[i] = vec2_sub(after->links[i].centre.velocity,
		                     vec2_add(before->links[i].centre.velocity, velocity));
		angular[i] = after->links[i].rate - before->links[i].rate;
	}
	gather(linkage, after, linear, angular, impulses);
}
