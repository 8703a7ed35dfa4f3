/* The masses of a doll's bodies, and the friction of its joints. */
#include "ragdoll/doll.h"

/* Of a person's mass, near to the usual tables; a hand has more, for the solver's sake. */
static const double shares[] = {
	[ROLE_PELVIS] = 0.21, [ROLE_CHEST] = 0.28,    [ROLE_HEAD] = 0.08,
	[ROLE_ARM] = 0.035,   [ROLE_FOREARM] = 0.018, [ROLE_HAND] = 0.008,
	[ROLE_THIGH] = 0.092, [ROLE_SHIN] = 0.046,    [ROLE_FOOT] = 0.016,
};

static const double person_volume = 0.07; /* cubic metres, when 1.75 m tall */

/* Between a body and the one that it hangs from. An iterative solver is slow to settle more. */
static const double widest_ratio = 10;

/* A joint's friction, as a share of what it would take to hold its limb out level. */
static const double stiffness = 0.12;
static const double gravity = 9.81;

static bool
is_weighty_link(const struct thing *node)
{
	return node->kind == KIND_NODE && thing_real_or(node, KEY_MASS, 0) > 0 &&
	       !thing_int(node, KEY_DYNAMIC);
}

double
doll_mass_of_links(const struct thing *joint)
{
	double sum = 0;

	for (const struct thing *link = joint->first_child; link; link = link->next_sibling)
		sum += is_weighty_link(link) ? thing_real(link, KEY_MASS) : 0;
	return sum;
}

static double
mass_given_to(const struct doll *doll, int body)
{
	double sum = 0;

	for (int i = body; i < doll_size(doll); i++)
		if (doll->members[i].carrier == body)
			sum += doll->members[i].given_mass;
	return sum;
}

static double
natural_mass(const struct doll *doll, int body, double metre, double density)
{
	const struct member *member = &doll->members[body];
	const double volume =
		member->human ? shares[member->role] * person_volume * pow(member->human->metre, 3)
			      : member->volume;
	const double given = mass_given_to(doll, body);

	return given > 0 ? given : density * volume / pow(metre, 3);
}

/* Raises the lighter of each pair: first toward the top, and then from it. Returns the sum. */
static double
even_out(struct doll *doll)
{
	const int count = doll_size(doll);
	double sum = 0;

	for (int step = 0; step < 2 * count; step++) {
		const int i = step < count ? count - 1 - step : step - count;
		const int above = doll_body_above(doll, i);
		double *own = &doll->members[i].mass;

		if (doll->members[i].role == ROLE_NONE || above == NO_BONE)
			continue;
		double *other = &doll->members[above].mass;
		*other = fmax(*other, *own / widest_ratio);
		*own = fmax(*own, *other / widest_ratio);
	}
	for (int i = 0; i < count; i++)
		sum += doll->members[i].mass;
	return sum;
}

/* In newtons for a slider, and otherwise in newton metres. */
static double
friction_of(const struct doll *doll, int body, double metre)
{
	const struct member *member = &doll->members[body];
	const struct bone *bone = &doll->skeleton.bones.items[body];
	const double lever = fmax(fmax(bone->reach, member->span) / 2,
	                          vec3_distance(member->centre, doll->pose[body].origin));
	double load = 0;

	for (int i = body; i < doll_size(doll); i++) {
		int above = doll->members[i].carrier;

		while (above > body)
			above = doll_body_above(doll, above);
		load += above == body ? doll->members[i].mass : 0;
	}
	return stiffness * gravity * load *
	       (thing_int(member->node, KEY_TYPE) == JOINT_SLIDER
	                ? 1
	                : fmax(lever, cbrt(member->volume) / 2) / metre);
}

/* The solver goes by the masses of a robot's links, so those must add up to the body's. */
static void
reweigh_links(const struct doll *doll, struct scene *scene, int body, struct error *err)
{
	const double given = mass_given_to(doll, body);

	for (int i = body; i < doll_size(doll) && given > 0; i++) {
		const struct member *member = &doll->members[i];
		const double links = member->carrier == body ? doll_mass_of_links(member->node) : 0;
		const double wanted = doll->members[body].mass * member->given_mass / given;

		if (!(links > 0 && wanted > 0))
			continue;
		for (struct thing *link = member->node->first_child; link;
		     link = link->next_sibling)
			if (is_weighty_link(link))
				scene_set_real(scene, link, KEY_MASS,
				               thing_real(link, KEY_MASS) * wanted / links, err);
	}
}

bool
doll_weigh(struct doll *doll, struct scene *scene, double density, struct error *err)
{
	const double metre = scene_metre(scene);
	double natural = 0;

	for (int i = 0; i < doll_size(doll); i++) {
		struct member *member = &doll->members[i];

		member->mass =
			member->role == ROLE_NONE ? 0 : natural_mass(doll, i, metre, density);
		natural += member->mass;
	}
	const double factor = (doll->mass > 0 ? doll->mass : natural) / even_out(doll);

	for (int i = doll_size(doll); i-- > 0;) {
		struct member *member = &doll->members[i];

		if (member->role == ROLE_NONE)
			continue;
		member->mass *= factor;
		if (!(member->mass > 0 && member->mass < SCHEMA_LARGEST))
			return error_at(
				err, member->node->where,
				"\"%.60s\" has no size that can be weighed; check its scale",
				member->node->name);
		scene_set_real(scene, member->node, KEY_MASS, member->mass, err);
		reweigh_links(doll, scene, i, err);
		if (member->wants_friction && !member->is_loose)
			scene_set_real(scene, member->node, KEY_TORQUE,
			               fmin(friction_of(doll, i, metre), SCHEMA_LARGEST), err);
	}
	return !error_failed(err);
}
