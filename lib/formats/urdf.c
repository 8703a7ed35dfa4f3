/* The links and joints of a robot. */
#include <string.h>

#include "base/words.h"
#include "formats/urdf_parts.h"
#include "scene/settle.h"

enum { REVOLUTE, CONTINUOUS, PRISMATIC, FIXED, FLOATING, PLANAR, SPHERICAL };
static const char *const joint_types[] = {"revolute", "continuous", "prismatic", "fixed",
                                          "floating", "planar",     "spherical", NULL};
static const enum joint_type our_types[] = {JOINT_HINGE, JOINT_HINGE, JOINT_SLIDER, JOINT_FIXED,
                                            JOINT_BALL,  JOINT_HINGE, JOINT_BALL};

/* A link or a joint. */
struct part {
	const struct xml_element *element;
	struct thing *thing;
	const struct part *joint; /* that carries a link */
	int type;                 /* of a joint */
};

struct parts {
	LIST(struct part) list;
	struct names by_name;
};

struct robot {
	struct urdf urdf;
	struct parts joints, links;
};

static bool
is_unexpanded(const struct xml_element *element)
{
	const struct buffer *texts = &element->texts;

	for (size_t at = 0; at < texts->length; at += strlen(texts->bytes + at) + 1)
		if (strstr(texts->bytes + at, "${") || strstr(texts->bytes + at, "$(arg "))
			return true;
	return words_start(xml_name(element), "xacro:");
}

static bool
check_document(const struct xml *xml, struct error *err)
{
	const struct xml_element *root = xml->elements.items[0];

	if (!xml_is(root, "robot"))
		return error_at(err, root->where, "a URDF file starts with <robot>, not <%.40s>",
		                xml_name(root));
	for (size_t i = 0; i < xml->elements.count; i++)
		if (is_unexpanded(xml->elements.items[i]))
			return error_at(err, xml->elements.items[i]->where,
			                "this is xacro, which must be expanded first: xacro FILE | "
			                "sceneconv");
	return xml_child(root, "link") || error_at(err, root->where, "the robot has no links");
}

static bool
declare_parts(struct urdf *urdf, struct parts *parts, const char *tag, enum kind kind,
              struct error *err)
{
	for (const struct xml_element *at = xml_child(urdf->robot, tag); at; at = xml_next(at))
		if (!list_push(&parts->list, (struct part){.element = at}, err))
			return false;
	for (size_t i = 0; i < parts->list.count; i++) {
		struct part *part = &parts->list.items[i];
		const char *name = urdf_require(part->element, "name", err);

		if (name && names_find(&parts->by_name, name))
			return error_at(err, part->element->where,
			                "there are two %ss called \"%.60s\"", tag, name);
		if (!name || !names_add(&parts->by_name, name, part, err) ||
		    !(part->thing = scene_declare_unique(urdf->scene, kind, name, err)))
			return false;
		part->thing->where = part->element->where;
	}
	return true;
}

/* The part that an attribute of a child of the joint names; NULL on error. */
static struct part *
follow(const struct parts *parts, const struct part *joint, const char *tag, const char *key,
       struct error *err)
{
	const struct xml_element *element = xml_child(joint->element, tag);
	const char *name = element ? urdf_require(element, key, err) : NULL;
	struct part *part = name ? names_find(&parts->by_name, name) : NULL;
	struct suggestion near = {.word = name};

	if (!element)
		error_at(err, joint->element->where, "joint \"%.60s\" needs a <%s>",
		         joint->thing->name, tag);
	if (part || !name)
		return part;
	for (size_t i = 0; i < parts->list.count; i++)
		suggestion_offer(&near, xml_attribute(parts->list.items[i].element, "name"));
	error_at(err, element->where, "there is no %s \"%.60s\"%s", key, name,
	         suggestion_text(&near));
	return NULL;
}

static bool
read_type(struct robot *robot, struct part *joint, struct error *err)
{
	const char *type = urdf_require(joint->element, "type", err);
	struct part *child = follow(&robot->links, joint, "child", "link", err);
	char list[WORDS_LENGTH];

	if (!type || !child)
		return false;
	joint->type = words_find(joint_types, type);
	if (joint->type < 0)
		return error_at(err, joint->element->where, "a joint is %s, not \"%.40s\"",
		                words_join(list, joint_types), type);
	if (child->joint)
		return error_at(err, joint->element->where,
		                "link \"%.60s\" is the child of two joints", child->thing->name);
	child->joint = joint;
	scene_set_target(robot->urdf.scene, child->thing, KEY_PARENT, joint->thing, err);
	return scene_set_real(robot->urdf.scene, joint->thing, KEY_TYPE, our_types[joint->type],
	                      err);
}

/* One of the file's radians or metres, in the unit of this joint. */
static double
unit_of(const struct part *joint)
{
	return joint->type == PRISMATIC ? 1 : in_degrees(1);
}

static bool
set_bounded(struct scene *scene, struct thing *thing, enum key key, double value, struct error *err)
{
	return scene_set_real(scene, thing, key, clamp(value, -SCHEMA_LARGEST, SCHEMA_LARGEST),
	                      err);
}

static bool
read_limits(struct scene *scene, const struct part *joint, struct error *err)
{
	const struct xml_element *limit = xml_child(joint->element, "limit");
	double lower = 0, upper = 0;

	if (!urdf_numbers(limit, "lower", &lower, 1, err) ||
	    !urdf_numbers(limit, "upper", &upper, 1, err))
		return false;
	if (lower > upper || !(xml_attribute(limit, "lower") || xml_attribute(limit, "upper"))) {
		error_warn(err, joint->element->where,
		           "joint \"%.60s\" has no range from lower to upper; leaving it free",
		           joint->thing->name);
		return true;
	}
	set_bounded(scene, joint->thing, KEY_MIN, lower * unit_of(joint), err);
	return set_bounded(scene, joint->thing, KEY_MAX, upper * unit_of(joint), err);
}

/* Our mimics must lead straight to a joint that is none, so a chain of them is multiplied out. */
static bool
read_mimic(struct robot *robot, const struct part *joint, struct error *err)
{
	const struct part *leader = joint;
	double ratio = 1, offset = 0;
	size_t steps = 0;

	for (const struct xml_element *mimic;
	     leader->type <= PRISMATIC && (mimic = xml_child(leader->element, "mimic"));) {
		double times = 1, plus = 0;

		if (steps++ == robot->joints.list.count)
			return error_at(err, mimic->where, "the mimics from \"%.60s\" form a loop",
			                joint->thing->name);
		if (!urdf_numbers(mimic, "multiplier", &times, 1, err) ||
		    !urdf_numbers(mimic, "offset", &plus, 1, err) ||
		    !(leader = follow(&robot->joints, leader, "mimic", "joint", err)))
			return false;
		offset = clamp(offset + ratio * plus, -SCHEMA_LARGEST, SCHEMA_LARGEST);
		ratio = clamp(ratio * times, -SCHEMA_LARGEST, SCHEMA_LARGEST);
	}
	if (leader == joint)
		return true;
	scene_set_target(robot->urdf.scene, joint->thing, KEY_MIMIC, leader->thing, err);
	set_bounded(robot->urdf.scene, joint->thing, KEY_RATIO,
	            ratio * unit_of(joint) / unit_of(leader), err);
	return set_bounded(robot->urdf.scene, joint->thing, KEY_OFFSET, offset * unit_of(joint),
	                   err);
}

/* A planar or floating joint is sliders, and then the joint itself to turn. Returns the topmost. */
static struct thing *
add_sliders(struct scene *scene, const struct part *joint, struct vec3 normal, struct error *err)
{
	const struct vec3 x = vec3_across(normal, vec3_axis(fabs(normal.x) < 0.9 ? 0 : 1));
	const struct vec3 axes[] = {x, vec3_cross(normal, x), normal};
	struct thing *top = joint->thing;

	for (int i = joint->type == FLOATING ? 3 : joint->type == PLANAR ? 2 : 0; i-- > 0;) {
		struct thing *slider = scene_declare_print(scene, KIND_JOINT, err, "%s/%c",
		                                           joint->thing->name, 'x' + i);

		scene_set_real(scene, slider, KEY_TYPE, JOINT_SLIDER, err);
		scene_set_vector(scene, slider, KEY_AXIS, axes[i], err);
		scene_set_target(scene, top, KEY_PARENT, slider, err);
		top = slider;
	}
	return top;
}

/* A joint hangs from the joint before it, so that a chain holds nothing but joints. */
static bool
read_joint(struct robot *robot, const struct part *joint, struct error *err)
{
	struct scene *scene = robot->urdf.scene;
	const struct part *parent = follow(&robot->links, joint, "parent", "link", err);
	const bool has_axis = joint->type <= PRISMATIC || joint->type == PLANAR;
	double given[3] = {1, 0, 0};

	if (!parent ||
	    (has_axis && !urdf_numbers(xml_child(joint->element, "axis"), "xyz", given, 3, err)))
		return false;
	const struct vec3 axis =
		has_axis ? vec3_unit(vec3_load(given), vec3(0, 0, 0)) : vec3_axis(2);
	if (vec3_length(axis) == 0)
		return error_at(err, joint->element->where, "the axis of \"%.60s\" has no length",
		                joint->thing->name);
	struct thing *top = add_sliders(scene, joint, axis, err);

	scene_set_target(scene, top, KEY_PARENT, (parent->joint ? parent->joint : parent)->thing,
	                 err);
	urdf_place(scene, top, joint->element, err);
	if (has_axis)
		scene_set_vector(scene, joint->thing, KEY_AXIS, axis, err);
	if (joint->type == REVOLUTE || joint->type == PRISMATIC)
		read_limits(scene, joint, err);
	return !error_failed(err) && read_mimic(robot, joint, err);
}

/*
 * It moves nothing until a rag doll is asked for. The root link has none: nothing carries it, and
 * a `body` record on it is to speak for the whole robot.
 */
static bool
read_mass(struct scene *scene, const struct part *link, struct error *err)
{
	const struct xml_element *inertial = xml_child(link->element, "inertial");
	const char *text = xml_attribute(xml_child(inertial, "mass"), "value");
	struct error fault = {0};
	double mass = 0;

	if (!link->joint || !text)
		return true;
	if (!urdf_numbers(xml_child(inertial, "mass"), "value", &mass, 1, &fault) || mass < 0)
		error_warn(err, link->element->where,
		           "link \"%.60s\" cannot weigh \"%.40s\"; leaving that out",
		           link->thing->name, text);
	else if (mass > 0 && scene_set_real(scene, link->thing, KEY_DYNAMIC, 0, err))
		set_bounded(scene, link->thing, KEY_MASS, mass, err);
	return !error_failed(err);
}

static bool
read_robot(struct robot *robot, struct error *err)
{
	struct urdf *urdf = &robot->urdf;
	struct part *joints, *links;

	if (!declare_parts(urdf, &robot->joints, "joint", KIND_JOINT, err) ||
	    !declare_parts(urdf, &robot->links, "link", KIND_NODE, err))
		return false;
	joints = robot->joints.list.items;
	links = robot->links.list.items;
	for (size_t i = 0; i < robot->joints.list.count && !error_failed(err); i++)
		read_type(robot, &joints[i], err);
	for (size_t i = 0; i < robot->joints.list.count && !error_failed(err); i++)
		read_joint(robot, &joints[i], err);
	for (size_t i = 0; i < robot->links.list.count && !error_failed(err); i++)
		if (urdf_read_visuals(urdf, links[i].element, links[i].thing, err))
			read_mass(urdf->scene, &links[i], err);
	scene_set_real(urdf->scene, &urdf->scene->world, KEY_UNIT, 1, err);
	return scene_set_real(urdf->scene, &urdf->scene->world, KEY_UP, UP_Z, err) &&
	       scene_settle(urdf->scene, err);
}

static void
free_parts(struct parts *parts)
{
	list_free(&parts->list);
	names_free(&parts->by_name);
}

bool
urdf_read(struct scene *scene, struct input *input, struct error *err)
{
	struct xml xml = {0};
	struct robot robot = {.urdf.scene = scene};
	struct urdf *urdf = &robot.urdf;

	if (xml_read(&xml, input, err) && check_document(&xml, err)) {
		urdf->robot = xml.elements.items[0];
		if (read_robot(&robot, err) && urdf->first_missing)
			error_warn(err, urdf->first_missing->where,
			           "\"%.200s\" is not there; leaving out %zu of the %zu meshes",
			           xml_attribute(urdf->first_missing, "filename"),
			           urdf->missing_count, urdf->mesh_count);
	}
	free_parts(&robot.joints);
	free_parts(&robot.links);
	names_free(&urdf->materials);
	xml_free(&xml);
	return !error_failed(err);
}
