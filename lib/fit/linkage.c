#include "fit/linkage.h"

#include <string.h>

#include "math/dense.h"

static struct screw
screw_of(struct vec3 turn, struct vec3 shift)
{
	return (struct screw){{turn.x, turn.y, turn.z, shift.x, shift.y, shift.z}};
}

static double
screw_dot(const struct screw *a, const struct screw *b)
{
	return dense_dot(a->at, b->at, 6);
}

static void
screw_step(struct screw *restrict to, const struct screw *restrict by, double factor)
{
	for (int i = 0; i < 6; i++)
		to->at[i] += by->at[i] * factor;
}

void
linkage_clear(struct linkage_link *link)
{
	memset(link->mass, 0, sizeof link->mass);
	link->force = (struct screw){0};
	link->freedom_count = 0;
}

void
linkage_add_point(struct linkage_link *link, struct vec3 arm, struct vec3 miss, double weight)
{
	const double misses[] = {miss.x, miss.y, miss.z};

	for (int axis = 0; axis < 3; axis++) {
		const struct screw rate =
			screw_of(vec3_cross(arm, vec3_axis(axis)), vec3_axis(axis));

		screw_step(&link->force, &rate, weight * misses[axis]);
		for (int i = 0; i < 6; i++)
			screw_step(&link->mass[i], &rate, weight * rate.at[i]);
	}
}

void
linkage_add_freedom(struct linkage_link *link, struct vec3 turn, struct vec3 shift, double weight,
                    double pull)
{
	struct freedom *freedom = &link->freedoms[link->freedom_count++];

	freedom->screw = screw_of(turn, shift);
	freedom->weight = weight;
	freedom->pull = pull;
}

/* Lets a freedom take its best amount, whatever the motion above it, and keeps the cost of that. */
static void
eliminate(struct linkage_link *link, struct freedom *freedom)
{
	struct screw push;

	for (int i = 0; i < 6; i++)
		push.at[i] = screw_dot(&link->mass[i], &freedom->screw);
	const double ease = 1 / (fmax(screw_dot(&push, &freedom->screw), 0) + freedom->weight);
	freedom->alone = (screw_dot(&link->force, &freedom->screw) + freedom->pull) * ease;
	screw_step(&link->force, &push, -freedom->alone);
	for (int i = 0; i < 6; i++) {
		freedom->yield.at[i] = push.at[i] * ease;
		screw_step(&link->mass[i], &push, -freedom->yield.at[i]);
	}
}

static void
sweep_up(struct linkage_link *links, const struct armature *armature)
{
	for (size_t i = armature->struts.count; i-- > 0;) {
		const int parent = armature->struts.items[i].parent;

		for (int j = links[i].freedom_count; j-- > 0;)
			eliminate(&links[i], &links[i].freedoms[j]);
		if (parent == NO_STRUT)
			continue;
		screw_step(&links[parent].force, &links[i].force, 1);
		for (int j = 0; j < 6; j++)
			screw_step(&links[parent].mass[j], &links[i].mass[j], 1);
	}
}

double
linkage_solve(struct linkage_link *links, const struct armature *armature)
{
	double largest = 0;

	sweep_up(links, armature);
	for (size_t i = 0; i < armature->struts.count; i++) {
		const int parent = armature->struts.items[i].parent;
		struct linkage_link *link = &links[i];

		link->motion = parent == NO_STRUT ? (struct screw){0} : links[parent].motion;
		for (int j = 0; j < link->freedom_count; j++) {
			struct freedom *freedom = &link->freedoms[j];

			freedom->amount =
				freedom->alone - screw_dot(&freedom->yield, &link->motion);
			screw_step(&link->motion, &freedom->screw, freedom->amount);
		}
		largest = fmax(largest, vec3_length(vec3_load(link->motion.at)));
	}
	return largest;
}
