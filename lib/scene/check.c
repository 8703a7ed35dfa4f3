#include "scene/check.h"

#include "scene/kinds.h"
#include "scene/spectrum.h"

/* The line of the latest change, which is the one that broke the thing. */
static struct location
last_change(const struct thing *thing)
{
	struct location latest = NOWHERE;

	for (size_t i = 0; i < thing->values.count; i++) {
		const struct value *value = &thing->values.items[i];

		if (value->stamp == thing->stamp && value->where.line > latest.line)
			latest = value->where;
	}
	return latest.file ? latest : thing->where;
}

static bool
changed(const struct thing *thing, enum key key)
{
	const struct value *value = thing_find(thing, key);

	return value && value->stamp == thing->stamp;
}

static size_t
count_of(const struct thing *thing, enum key key)
{
	return thing_array(thing, key)->count;
}

static const char *
name_of(const struct thing *thing, enum key key)
{
	return schema_key(thing->kind, key)->name;
}

bool
check_groups(const struct thing *thing, enum key key, size_t size, const char *each,
             struct error *err)
{
	return count_of(thing, key) % size == 0 ||
	       error_set(err, "%s holds %zu numbers, not %s", name_of(thing, key),
	                 count_of(thing, key), each);
}

bool
check_matches(const struct thing *thing, enum key key, size_t width, size_t count,
              const char *things, struct error *err)
{
	return count_of(thing, key) == 0 || count_of(thing, key) == width * count ||
	       error_set(err, "%s holds %zu numbers, not %zu for each of %zu %s",
	                 name_of(thing, key), count_of(thing, key), width, count, things);
}

bool
check_below(const struct thing *thing, enum key key, size_t limit, const char *what,
            struct error *err)
{
	const struct array *array = thing_array(thing, key);

	for (size_t i = 0; array->indices && i < array->count; i++)
		if (array->indices[i] >= limit)
			return error_set(err,
			                 "%s names %s %u, but there are only %zu, counted from 0",
			                 name_of(thing, key), what, array->indices[i], limit);
	return true;
}

bool
check_corners(const struct thing *thing, struct error *err)
{
	const struct value *min = thing_find(thing, KEY_MIN), *max = thing_find(thing, KEY_MAX);

	for (int axis = 0; min && max && axis < 3; axis++)
		if (min->numbers[axis] > max->numbers[axis])
			return error_set(err, "min is above max");
	return true;
}

static bool
check_morph(const struct thing *morph, struct error *err)
{
	if (!morph->parent || morph->parent->kind != KIND_MESH)
		return error_set(err, "its parent must be a mesh");
	const size_t vertices = count_of(morph->parent, KEY_VERTICES) / 3;
	const size_t listed = count_of(morph, KEY_INDICES), moved = listed > 0 ? listed : vertices;

	return check_matches(morph, KEY_OFFSETS, 3, moved, "vertices", err) &&
	       check_matches(morph, KEY_NORMALS, 3, moved, "vertices", err) &&
	       check_below(morph, KEY_INDICES, vertices, "vertex", err);
}

static bool
check_mesh(const struct thing *mesh, struct error *err)
{
	const size_t vertices = count_of(mesh, KEY_VERTICES) / 3,
		     weights = count_of(mesh, KEY_WEIGHTS);
	const bool resized = changed(mesh, KEY_VERTICES);

	if (weights != count_of(mesh, KEY_BONES) ||
	    (weights > 0 && (vertices == 0 || weights % vertices != 0)))
		return error_set(err,
		                 "bones holds %zu numbers and weights %zu, but each of the %zu "
		                 "vertices needs equally many of both",
		                 count_of(mesh, KEY_BONES), weights, vertices);
	for (const struct thing *child = mesh->first_child; child && resized;
	     child = child->next_sibling)
		if (child->kind == KIND_MORPH && child->stamp < mesh->stamp &&
		    !check_morph(child, err))
			return error_prefix(err, NOWHERE, "morph \"%.60s\": ", child->name);
	return check_groups(mesh, KEY_VERTICES, 3, "three for each vertex", err) &&
	       check_groups(mesh, KEY_FACES, 3, "three for each triangle", err) &&
	       check_matches(mesh, KEY_NORMALS, 3, vertices, "vertices", err) &&
	       check_matches(mesh, KEY_UVS, 2, vertices, "vertices", err) &&
	       check_matches(mesh, KEY_COLORS, 3, vertices, "vertices", err) &&
	       (!(resized || changed(mesh, KEY_FACES)) ||
	        check_below(mesh, KEY_FACES, vertices, "vertex", err));
}

static bool
check_patch(const struct thing *patch, struct error *err)
{
	if (count_of(patch, KEY_INDICES) == 0)
		return check_groups(patch, KEY_POINTS, 48, "16 points of three for each patch",
		                    err);
	return check_groups(patch, KEY_POINTS, 3, "three for each point", err) &&
	       check_groups(patch, KEY_INDICES, 16, "16 for each patch", err) &&
	       check_below(patch, KEY_INDICES, count_of(patch, KEY_POINTS) / 3, "point", err);
}

static bool
check_lattice(const struct thing *lattice, struct error *err)
{
	const struct vec3 grid = thing_vector(lattice, KEY_GRID);

	if (grid.x != floor(grid.x) || grid.y != floor(grid.y) || grid.z != floor(grid.z))
		return error_set(err, "grid wants whole numbers");
	return check_corners(lattice, err) &&
	       check_matches(lattice, KEY_OFFSETS, 3, (size_t)(grid.x * grid.y * grid.z), "points",
	                     err);
}

static bool
check_skin(const struct thing *skin, struct error *err)
{
	size_t count;

	thing_targets(skin, KEY_JOINTS, &count);
	if (count == 0)
		return error_set(err, "it needs root=NAME or joints=NAME,...");
	return check_matches(skin, KEY_BIND, 12, count, "joints", err);
}

static bool
check_range(const struct thing *thing, struct error *err)
{
	return thing_real_or(thing, KEY_MIN, -INFINITY) <=
	               thing_real_or(thing, KEY_MAX, INFINITY) ||
	       error_set(err, "min is above max");
}

/* One step only, so that there can be no loop. */
static bool
check_mimic(const struct thing *joint, struct error *err)
{
	const struct thing *leader = thing_target(joint, KEY_MIMIC);

	if (leader && leader->kind != KIND_JOINT)
		return error_set(err, "it can only mimic a joint, which \"%.60s\" is not",
		                 leader->name);
	if (leader && thing_target(leader, KEY_MIMIC))
		return error_set(err, "it cannot mimic \"%.60s\", which is a mimic itself",
		                 leader->name);
	return true;
}

static bool
check_goal(const struct thing *goal, struct error *err)
{
	if (!thing_target(goal, KEY_END))
		return error_set(err, "it needs end=NAME");
	return !thing_int(goal, KEY_REROOT) || thing_target(goal, KEY_BASE) ||
	       error_set(err, "reroot needs base=NAME, the node that is to stay planted");
}

static bool
check_no_body(const struct thing *thing, struct error *err)
{
	for (size_t i = 0; i < thing->values.count; i++)
		if (schema_is_of_body(thing->values.items[i].spec))
			return error_set(err, "it cannot be a rigid body, so it takes no body's %s",
			                 thing->values.items[i].spec->name);
	return true;
}

static bool
check_kind(const struct thing *thing, struct error *err)
{
	if (schema_is_deformer(thing->kind) && !thing->parent)
		return error_set(err, "it needs parent=NAME, the %s that it deforms",
		                 thing->kind == KIND_MORPH ? "mesh" : "shape or group");
	if (schema_is_soft(thing->kind) && !check_no_body(thing, err))
		return false;
	switch (thing->kind) {
	case KIND_MESH:
		return check_mesh(thing, err);
	case KIND_PATCH:
		return check_patch(thing, err);
	case KIND_LATHE:
		return check_groups(thing, KEY_POINTS, 2, "a radius and a height for each point",
		                    err);
	case KIND_INSTANCE:
		return thing_target(thing, KEY_OF) || error_set(err, "it needs of=NAME");
	case KIND_JOINT:
		return check_range(thing, err) && check_mimic(thing, err);
	case KIND_GOAL:
		return check_goal(thing, err);
	case KIND_TIE:
		return check_range(thing, err) &&
		       (thing_target(thing, KEY_TO) || error_set(err, "it needs to=NAME"));
	case KIND_SPRING:
		return (thing_target(thing, KEY_FROM) && thing_target(thing, KEY_TO)) ||
		       error_set(err, "it needs from=NAME and to=NAME");
	case KIND_JUMP:
		return (thing_target(thing, KEY_FIGURE) && thing_find(thing, KEY_TO)) ||
		       error_set(err, "it needs figure=NAME and to=X,Y,Z");
	case KIND_MORPH:
		return check_morph(thing, err);
	case KIND_TWIST:
	case KIND_TAPER:
	case KIND_BEND:
		return check_range(thing, err);
	case KIND_LATTICE:
		return check_lattice(thing, err);
	case KIND_SKIN:
		return check_skin(thing, err);
	case KIND_TEXTURE:
		if (thing_find(thing, KEY_FILE))
			return error_set(err, "file cannot have keys; declare a texture for each "
			                      "picture, and key the material's");
		if (thing_int(thing, KEY_TYPE) != TEXTURE_IMAGE && thing_find(thing, KEY_DATA))
			return error_set(err, "only type=image takes a file or data");
		if (thing_int(thing, KEY_TYPE) == TEXTURE_IMAGE && !thing_find(thing, KEY_DATA) &&
		    thing->born == thing->stamp)
			error_warn(err, thing->where,
			           "the texture has no file=PATH and no other type, so it is grey");
		return !changed(thing, KEY_DATA) ||
		       check_below(thing, KEY_DATA, 256, "byte value", err);
	case KIND_SPECTRUM:
		return spectrum_check(thing, err);
	default:
		return check_cloth(thing, err) && check_curve(thing, err) &&
		       check_cloud(thing, err) && check_texels(thing, err) &&
		       check_particles(thing, err) && check_flock(thing, err) &&
		       check_network(thing, err) && check_pane(thing, err);
	}
}

bool
thing_check(const struct thing *thing, struct error *err)
{
	bool sound = check_kind(thing, err);

	for (size_t i = 0; i < thing->values.count && sound; i++)
		if (thing->values.items[i].stamp == thing->stamp)
			sound = value_check_array(&thing->values.items[i], err);
	return sound || error_prefix(err, last_change(thing),
	                             "%s \"%.60s\": ", schema_kinds[thing->kind].name, thing->name);
}
