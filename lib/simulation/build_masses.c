/* The mass, centre and inertia that a dynamic body's parts add up to. */
#include "simulation/build.h"

/* No body turns more easily about one axis than this many times another, or a needle would spin up.
 */
#define MOST_UNEVEN 1e4

/* A shape with no volume counts as a very thin one. */
static double
volume_of(const struct build *build, size_t part)
{
	const double reach = build->world->parts.items[part].convex.reach;

	return fmax(build->cast->parts.items[part].bulk.volume, 1e-9 * reach * reach * reach);
}

static bool
find_mass(const struct build *build, const struct body *body, size_t part, double *mass,
          struct error *err)
{
	const struct thing *node = build->cast->parts.items[part].weighed_by;
	const enum key key = thing_find(node, KEY_MASS) ? KEY_MASS : KEY_DENSITY;
	double volume = 0;

	if (!(thing_real(node, key) > 0))
		return build_refuse(build, node, err, "its %s is %g, and must be above 0",
		                    schema_key(KIND_BODY, key)->name, thing_real(node, key));
	for (size_t i = body->first_part; i != NO_PART && key == KEY_MASS;
	     i = build->world->parts.items[i].next)
		volume += build->cast->parts.items[i].weighed_by == node ? volume_of(build, i) : 0;
	*mass = volume_of(build, part) > 0 ? thing_real(node, key) * volume_of(build, part) /
	                                             (key == KEY_MASS ? volume : 1)
	                                   : 0;
	return true;
}

/* Of a kilogram at a point. */
static struct mat3
point_inertia(struct vec3 p)
{
	const double square = vec3_dot(p, p);

	return mat3_step(mat3_diagonal(vec3(square, square, square)), mat3_outer(p, p), -1);
}

/* Sums the mass, and its first and second moments about the node's origin. */
static bool
add_up(const struct build *build, struct body *body, struct vec3 *moment, struct error *err)
{
	for (size_t i = body->first_part; i != NO_PART; i = build->world->parts.items[i].next) {
		const struct affine *local = &build->world->parts.items[i].local;
		const struct bulk *bulk = &build->cast->parts.items[i].bulk;
		const struct vec3 centre = affine_point(local, bulk->centre);
		const struct mat3 turned = mat3_mul(
			mat3_from_columns(local->x, local->y, local->z),
			mat3_mul(bulk->inertia, (struct mat3){{local->x, local->y, local->z}}));
		double mass;

		if (!find_mass(build, body, i, &mass, err))
			return false;
		body->mass += mass;
		*moment = vec3_step(*moment, centre, mass);
		body->inertia = mat3_step(
			mat3_step(body->inertia, turned, mass > 0 ? mass / volume_of(build, i) : 0),
			point_inertia(centre), mass);
	}
	return true;
}

static void
centre_parts(const struct build *build, struct body *body, struct vec3 centre)
{
	body->reach = body->thickness = 0;
	for (size_t i = body->first_part; i != NO_PART; i = build->world->parts.items[i].next) {
		struct part *part = &build->world->parts.items[i];

		part->local.origin = vec3_sub(part->local.origin, centre);
		body->reach =
			fmax(body->reach, vec3_length(part->local.origin) + part->convex.reach);
		body->thickness = fmax(body->thickness, part->convex.thickness);
	}
	body->thickness = fmax(body->thickness, 0.01 * body->reach);
}

static void
finish_inertia(struct body *body, struct vec3 centre)
{
	const struct mat3 own =
		mat3_step(mat3_step((struct mat3){0}, body->inertia, 1 / body->mass),
	                  point_inertia(centre), -1);
	const double mean = mat3_trace(own) / 3;
	const struct mat3 unit = mat3_diagonal(vec3(1, 1, 1)), off = mat3_step(own, unit, -mean);
	const bool is_needle = !(mat3_determinant(own) > mean * mean * mean / MOST_UNEVEN) ||
	                       mean < 1e-6 * body->thickness * body->thickness;

	body->is_even =
		vec3_length(off.rows[0]) + vec3_length(off.rows[1]) + vec3_length(off.rows[2]) <
		1e-9 * mean;
	body->inertia =
		mat3_step(own, unit, is_needle ? body->reach * body->reach / MOST_UNEVEN : 0);
	body->agility = mat3_inverse(body->inertia);
}

bool
build_masses(struct build *build, struct error *err)
{
	for (size_t i = 0; i < build->world->bodies.count; i++) {
		struct body *body = &build->world->bodies.items[i];
		struct body_role *role = &build->cast->bodies.items[i];
		struct vec3 moment = {0};

		if (!body->is_dynamic)
			continue;
		if (!add_up(build, body, &moment, err))
			return false;
		if (!(body->mass > 0))
			return build_refuse(build, role->node, err, "it is a body with %s",
			                    body->first_part == NO_PART ? "no shape at or under it"
			                                                : "no size");
		role->centre = vec3_scale(moment, 1 / body->mass);
		centre_parts(build, body, role->centre);
		finish_inertia(body, role->centre);
	}
	return true;
}
