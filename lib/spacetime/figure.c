#include "spacetime/figure.h"

#include "scene/pose.h"
#include "spacetime/parts.h"

#define ASKEW 1e-3   /* radians by which a hinge may miss its direction */
#define ROCKING 0.01 /* the sole is what touches the ground when tipped by so many radians */

/* Its linkage is in the scene's units, and measured from the top node, until the last step. */
struct study {
	struct figure *figure;
	parts parts;
	int *links; /* that of each part */
	const struct thing *joints[MOST_LINKS];
};

struct vec3
figure_map_axis(const struct affine *map, struct vec3 axis)
{
	const double handedness = affine_determinant(map);

	return vec3_unit(vec3_scale(affine_vector(map, axis), copysign(1, handedness)), axis);
}

static struct vec2
flatten(const struct figure *figure, struct vec3 point)
{
	const struct vec3 offset = vec3_sub(point, figure->origin);

	return vec2(vec3_dot(offset, figure->ahead), vec3_dot(offset, figure->up));
}

static bool
is_free_hinge(const struct part *part)
{
	return !part->is_copy && part->node->kind == KIND_JOINT &&
	       thing_int(part->node, KEY_TYPE) == JOINT_HINGE &&
	       thing_real_or(part->node, KEY_MIN, -INFINITY) <
	               thing_real_or(part->node, KEY_MAX, INFINITY);
}

/* Whether what turns under this node keeps its shape. */
static bool
is_evenly_scaled(const struct affine *map)
{
	const double x = vec3_length(map->x), y = vec3_length(map->y), z = vec3_length(map->z);

	return fabs(x - y) + fabs(x - z) < ASKEW * x && !affine_is_sheared(map);
}

static bool
check_hinge(const struct study *study, const struct thing *joint, struct vec3 axis,
            struct error *err)
{
	const struct figure *figure = study->figure;

	if (figure->linkage.count == MOST_LINKS)
		return error_set(err, "its figure has over %d hinges; make some type=fixed",
		                 MOST_LINKS - 1);
	if (thing_target(joint, KEY_MIMIC))
		return error_set(err, "the hinge \"%.60s\" is a mimic, which cannot jump",
		                 joint->name);
	if (!is_evenly_scaled(&pose_above(joint)->world))
		return error_set(err, "the hinge \"%.60s\" is under an uneven scale", joint->name);
	if (fabs(vec3_dot(axis, figure->up)) > ASKEW)
		return error_set(err,
		                 "the axis of the hinge \"%.60s\" is not level; turn it, or make "
		                 "it type=fixed",
		                 joint->name);
	if (figure->linkage.count > 1 && vec3_length(vec3_cross(axis, figure->side)) > ASKEW)
		return error_set(err,
		                 "the hinges \"%.60s\" and \"%.60s\" are not parallel; turn one, "
		                 "or make it type=fixed",
		                 study->joints[1]->name, joint->name);
	return true;
}

static bool
add_link(struct study *study, const struct thing *joint, int parent, struct error *err)
{
	struct figure *figure = study->figure;
	const struct vec3 axis =
		figure_map_axis(&pose_above(joint)->world,
	                        quat_rotate(thing_rotation(joint), thing_vector(joint, KEY_AXIS)));

	if (!check_hinge(study, joint, axis, err))
		return false;
	const int index = figure->linkage.count++;
	if (index == 1) {
		figure->side = vec3_across(figure->up, axis);
		figure->ahead = vec3_cross(figure->up, figure->side);
	}
	const double min = thing_real_or(joint, KEY_MIN, -INFINITY),
		     max = thing_real_or(joint, KEY_MAX, INFINITY);
	const double rest = clamp(thing_real(joint, KEY_ANGLE), min, max);
	const double degree = copysign(in_degrees(1), vec3_dot(axis, figure->side));

	study->joints[index] = joint;
	figure->hinges[index] = (struct hinge){joint->id, rest, degree};
	figure->linkage.links[index] = (struct link){
		.parent = parent,
		.pivot = flatten(figure, joint->pose.world.origin),
		.low = fmax(fmin((min - rest) / degree, (max - rest) / degree), -M_PI),
		.high = fmin(fmax((min - rest) / degree, (max - rest) / degree), M_PI),
		.strength = thing_find(joint, KEY_MOTOR)
	                            ? thing_real_or(joint, KEY_TORQUE, INFINITY)
	                            : INFINITY,
	};
	return true;
}

static bool
find_links(struct study *study, struct error *err)
{
	for (size_t i = 1; i < study->parts.count; i++) {
		const struct part *part = &study->parts.items[i];
		const int above = study->links[part->above];

		study->links[i] = is_free_hinge(part) ? study->figure->linkage.count : above;
		if (study->links[i] != above && !add_link(study, part->node, above, err))
			return false;
	}
	return study->figure->linkage.count > 1 ||
	       error_set(err, "its figure has no hinge to jump with; give it joints of type=hinge");
}

/* Joins a part to a link, by the theorem of parallel axes. */
static void
add_mass(const struct figure *figure, const struct part *part, struct link *link)
{
	const struct vec2 apart = vec2_sub(flatten(figure, part->bulk.centre), link->centre);
	const double share = part->mass / (link->mass + part->mass);

	link->inertia += link->mass * share * vec2_dot(apart, apart) +
	                 vec3_dot(figure->side, mat3_apply(part->bulk.inertia, figure->side)) *
	                         part->mass / part->bulk.volume;
	link->centre = vec2_step(link->centre, apart, share);
	link->mass += part->mass;
}

/* How far a link reaches in the direction that is at this angle from straight down. */
static double
reach_of(const struct study *study, int link, double angle)
{
	const struct figure *figure = study->figure;
	const struct vec3 way =
		vec3_step(vec3_scale(figure->ahead, sin(angle)), figure->up, -cos(angle));
	double reach = -INFINITY;

	for (size_t i = 0; i < study->parts.count; i++) {
		const struct part *part = &study->parts.items[i];

		if (study->links[i] == link && part->has_shape)
			reach = fmax(reach, shape_reach(&part->shape, &part->world, way));
	}
	return reach - vec3_dot(figure->origin, way);
}

/* Where a link's tangents meet, that face two such directions. */
static struct vec2
corner_of(const struct study *study, int link, double from, double to)
{
	const double a = reach_of(study, link, from), b = reach_of(study, link, to);

	return vec2_scale(vec2(b * cos(from) - a * cos(to), b * sin(from) - a * sin(to)),
	                  1 / sin(to - from));
}

static void
trace_outline(const struct study *study, int index)
{
	struct link *link = &study->figure->linkage.links[index];
	const double step = 2 * M_PI / OUTLINE_CORNERS;

	if (!isfinite(reach_of(study, index, 0)))
		link->corners[link->corner_count++] = link->pivot;
	else
		for (int i = 0; i < OUTLINE_CORNERS; i++)
			link->corners[link->corner_count++] =
				corner_of(study, index, i * step, (i + 1) * step);
}

/* Finds the sole, and whether the figure can stand on it. */
static bool
stand(struct study *study, struct error *err)
{
	struct linkage *linkage = &study->figure->linkage;
	double mass = 0, moment = 0;

	if (!isfinite(reach_of(study, 0, 0)))
		return error_set(err,
		                 "its figure has no foot; give it a shape that is under no hinge");
	const struct vec2 heel = corner_of(study, 0, -ROCKING, 0),
			  toe = corner_of(study, 0, 0, ROCKING);
	linkage->links[0].pivot = vec2_scale(vec2_add(heel, toe), 0.5);
	linkage->sole = (toe.x - heel.x) / 2;
	for (int i = 0; i < linkage->count; i++) {
		if (-reach_of(study, i, 0) < heel.y - ASKEW * linkage->sole && i > 0)
			return error_set(err, "what hangs from \"%.60s\" reaches below the foot",
			                 study->joints[i]->name);
		mass += linkage->links[i].mass;
		moment += linkage->links[i].mass *
		          (linkage->links[i].centre.x - linkage->links[0].pivot.x);
	}
	study->figure->mass = mass;
	if (!(mass > linkage->links[0].mass))
		return error_set(
			err,
			"its figure has nothing to push with; hang solid shapes from its hinges");
	return fabs(moment) < SOLE_MARGIN * linkage->sole * mass ||
	       error_set(err, "its figure would topple; bring its centre of mass over the flat of "
	                      "its foot");
}

/* From the sole to its furthest point, if it were stretched out. */
static double
size_of(const struct linkage *linkage)
{
	double lengths[MOST_LINKS] = {0}, size = 0;

	for (int i = 0; i < linkage->count; i++) {
		const struct link *link = &linkage->links[i];
		const struct vec2 bone = vec2_sub(link->pivot, linkage->links[link->parent].pivot);

		lengths[i] = lengths[link->parent] + hypot(bone.x, bone.y);
		for (int k = 0; k < link->corner_count; k++)
			size = fmax(size, lengths[i] + hypot(link->corners[k].x - link->pivot.x,
			                                     link->corners[k].y - link->pivot.y));
	}
	return size;
}

static void
change_units(struct figure *figure, double metre, double gravity)
{
	struct linkage *linkage = &figure->linkage;
	const struct vec2 sole = linkage->links[0].pivot;

	figure->origin =
		vec3_step(vec3_step(figure->origin, figure->ahead, sole.x), figure->up, sole.y);
	figure->length = size_of(linkage);
	figure->time = sqrt(figure->length / metre / gravity);
	const double scale = 1 / figure->length;
	linkage->sole *= scale;
	for (int i = linkage->count - 1; i >= 0; i--) {
		struct link *link = &linkage->links[i];

		for (int k = 0; k < link->corner_count; k++)
			link->corners[k] =
				vec2_scale(vec2_sub(link->corners[k], link->pivot), scale);
		link->centre = vec2_scale(vec2_sub(link->centre, link->pivot), scale);
		link->pivot = vec2_scale(vec2_sub(link->pivot, linkage->links[link->parent].pivot),
		                         scale);
		link->mass /= figure->mass;
		link->inertia *= scale * scale / figure->mass;
		link->strength *= scale * metre / (figure->mass * gravity);
	}
}

/* That of the first shape of the foot to have any, or else of the figure's node. */
static double
friction_of(const struct study *study)
{
	for (size_t i = 0; i < study->parts.count; i++)
		if (study->links[i] == 0 && thing_find(study->parts.items[i].node, KEY_FRICTION))
			return thing_real(study->parts.items[i].node, KEY_FRICTION);
	return thing_real(study->parts.items[0].node, KEY_FRICTION);
}

static bool
build(struct study *study, struct error *err)
{
	struct linkage *linkage = &study->figure->linkage;

	study->links = memory_new(study->parts.count, sizeof *study->links, err);
	if (!study->links || !find_links(study, err))
		return false;
	for (size_t i = 0; i < study->parts.count; i++)
		if (study->parts.items[i].mass > 0)
			add_mass(study->figure, &study->parts.items[i],
			         &linkage->links[study->links[i]]);
	for (int i = 0; i < linkage->count; i++)
		trace_outline(study, i);
	linkage->friction = friction_of(study);
	return stand(study, err);
}

bool
figure_read(struct figure *figure, const struct scene *scene, struct thing *top, struct error *err)
{
	const double gravity = thing_real(&scene->world, KEY_GRAVITY);
	struct study study = {.figure = figure};

	*figure = (struct figure){
		.linkage.count = 1, .origin = top->pose.world.origin, .up = scene_up(scene)};
	if (!(gravity > 0))
		return error_set(err, "it needs a world whose gravity is above 0");
	if (!is_evenly_scaled(&pose_above(top)->world))
		return error_set(err, "its figure is under an uneven scale");
	if (parts_collect(&study.parts, scene, top, err) && build(&study, err))
		change_units(figure, scene_metre(scene), gravity);
	list_free(&study.parts);
	free(study.links);
	return !error_failed(err);
}

bool
figure_bend(const struct figure *figure, struct scene *scene, const struct posture *posture,
            struct error *err)
{
	for (size_t k = 0; k < scene->nodes.count; k++)
		for (int i = 1; i < figure->linkage.count; i++) {
			const struct hinge *hinge = &figure->hinges[i];

			if (scene->nodes.items[k]->id == hinge->id)
				scene_set_real(scene, scene->nodes.items[k], KEY_ANGLE,
				               hinge->rest + hinge->degree * posture->angles[i],
				               err);
		}
	return !error_failed(err);
}
