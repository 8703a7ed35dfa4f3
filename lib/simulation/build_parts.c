/* Shapes as parts of bodies. */
#include "scene/form.h"
#include "simulation/build.h"

/* A skin would collide with the very bones that move it, unless they are all one body. */
static bool
is_on_dynamic_bones(const struct build *build, const struct thing *shape, size_t carrier)
{
	for (const struct thing *deformer = NULL;
	     (deformer = form_next_deformer(shape, deformer));) {
		size_t count;
		struct thing *const *joints = thing_targets(deformer, KEY_JOINTS, &count);

		for (size_t i = 0; i < count; i++) {
			const size_t place = build->places.items[joints[i]->index];

			if (place != SIZE_MAX && build->heritages.items[place].carrier != NO_BODY &&
			    build->heritages.items[place].carrier != carrier)
				return true;
		}
	}
	return false;
}

static bool
make_terrain(struct part *part, const struct mesh *mesh, const struct affine *stretch,
             struct error *err)
{
	part->flex = (struct flex){
		.to = memory_new(3 * mesh->vertex_count, sizeof(float), err),
		.mesh = {.vertex_count = mesh->vertex_count, .face_count = mesh->face_count}};
	if (!part->flex.to)
		return false;
	stretch_vertices(stretch, mesh, part->flex.to);
	part->terrain = terrain_create(mesh, stretch, err);
	return part->terrain != NULL;
}

static bool
make_geometry(struct part *part, struct part_role *role, const struct placement *placed,
              bool is_carried, struct error *err)
{
	struct placement formed = *placed;
	struct shape shape;

	formed.form = form_is_needed(placed->node) ? form_evaluate(placed->node, err) : NULL;
	if (error_failed(err) || !placement_shape(&formed, &shape))
		return false;
	role->shape = shape.type == SHAPE_MESH ? (struct shape){.type = SHAPE_MESH} : shape;
	if (shape.type == SHAPE_MESH && shape.mesh.face_count == 0)
		return error_set(err, "its mesh is empty");
	if (shape.type == SHAPE_MESH && !is_carried)
		return make_terrain(part, &shape.mesh, &role->stretch, err);
	if (!convex_make(&part->convex, &shape, &role->stretch, err))
		return false;
	role->bulk = is_carried ? convex_bulk(&part->convex) : (struct bulk){0};
	return true;
}

/* Takes over the geometry of the part that it was, if that still holds. */
static bool
take_over(struct build *build, struct part *part, struct part_role *role, bool is_carried,
          bool is_mesh)
{
	const size_t place = roll_find(&build->cast_before.part_roll, role->identity);
	struct part *old = place != SIZE_MAX ? &build->before.parts.items[place] : NULL;
	const struct part_role *was = old ? &build->cast_before.parts.items[place] : NULL;

	if (!old || build->before.bodies.items[old->body].is_dynamic != is_carried)
		return false;

	/* A terrain's pairs have room for more touches than a solid's. */
	if (!old->terrain == (is_carried || !is_mesh))
		build->moved.items[place] = build->world->parts.count;
	if (was->shape_stamp != role->shape_stamp ||
	    !stretch_is_same(&was->stretch, &role->stretch))
		return false;
	*part = *old;
	*old = (struct part){0};
	role->stretch = was->stretch;
	role->shape = was->shape;
	role->bulk = was->bulk;
	return true;
}

/* A plane has no end for a spin to swing. */
static double
reach_of(const struct part *part)
{
	if (!part->terrain)
		return part->convex.type == CONVEX_PLANE ? 1 : part->convex.reach;
	const struct bounds box = terrain_bounds(part->terrain);

	return vec3_length(bounds_centre(box)) + vec3_length(bounds_size(box)) / 2;
}

bool
build_part(struct build *build, const struct placement *placed, struct heritage *heritage,
           struct error *err)
{
	const struct thing *node = placed->node;
	const bool is_carried = heritage->carrier != NO_BODY;

	if (!(schema_is_shape(node->kind) || (node->kind == KIND_PLANE && !is_carried)) ||
	    schema_is_soft(node->kind) || !(is_carried || heritage->is_solid) ||
	    is_on_dynamic_bones(build, node, heritage->carrier))
		return true;
	const size_t place =
		is_carried ? heritage->carrier : build_follower(build, placed, heritage, err);

	if (place == NO_BODY ||
	    !list_reserve(&build->world->parts, build->world->parts.count + 1, err))
		return false;
	struct body *body = &build->world->bodies.items[place];
	const struct site site = site_of_placement(placed, build->unit);
	const struct site local =
		site_within((struct site){body->state.centre, body->state.turn}, site);
	struct part_role role = {placed->identity, placed->shape_stamp,
	                         site_stretch(&placed->world, site.turn, build->unit),
	                         .weighed_by = heritage->weighed_by};
	struct part part = {0};

	if (!take_over(build, &part, &role, is_carried,
	               node->kind == KIND_MESH || form_is_needed(node)) &&
	    !make_geometry(&part, &role, placed, is_carried, err)) {
		part_free(&part);
		return error_prefix(err, node->where, "\"%.60s\" in frame %ld: ", node->name,
		                    build->scene->frame);
	}
	part.body = place;
	part.next = body->first_part;
	part.surface = heritage->surface;
	part.is_solid = heritage->is_solid;
	part.local = affine_rigid(local.origin, local.turn);
	body->first_part = build->world->parts.count;
	body->reach = reach_of(&part);
	build->world->parts.items[build->world->parts.count++] = part;
	return list_push(&build->cast->parts, role, err);
}
