#include "collide/part.h"

bool
part_place_solid(struct part *part, const struct affine *world, bool is_reshaped, struct error *err)
{
	struct affine stretch;

	part->world = *world;
	part->pose = glide_pose(world, &stretch);

	const struct affine change = glide_change(&part->stretch, &stretch);

	if (!is_reshaped && obb_stretch(&change) <= 1e-12 * obb_stretch(&stretch))
		return true;
	part->stretch = stretch;
	convex_free(&part->convex);
	return convex_make(&part->convex, &part->shape, &stretch, err);
}

/* A solid's box in its own space. */
static struct vec3
half_size_of(const struct shape *shape)
{
	if (shape->type == SHAPE_BOX)
		return shape->half_size;

	const double radius = fmax(shape->rod.bottom, shape->rod.top);

	return vec3(radius, shape->rod.half_length + (shape->type == SHAPE_CAPSULE ? radius : 0),
	            radius);
}

double
part_reach(const struct part *part)
{
	return part->shell ? part->shell->reach : vec3_length(half_size_of(&part->shape));
}

static struct bounds
box_at(const struct part *part, const struct affine *world)
{
	return part->shell ? bounds_map(part->shell->box, world)
	                   : shape_bounds(&part->shape, world);
}

void
part_measure(struct part *part)
{
	if (part_is_plane(part)) {
		part->size = INFINITY;
		part->box = part->glide_count > 0 ? bounds_widen((struct bounds){0}, INFINITY)
		                                  : convex_bounds(&part->convex, &part->pose);
		return;
	}
	part->box = box_at(part, &part->world);
	part->size = part->shell ? obb_stretch(&part->world) *
	                                   vec3_length(bounds_size(part->shell->box)) / 2
	                         : part->convex.reach;
	part->acceleration = 0;
	if (part->glide_count == 0)
		return;

	/* A path strays from its chord by at most an eighth of its acceleration. */
	const struct sway own = {part_reach(part), part->shell ? part->shell->stride : 0, 0};

	part->acceleration = glides_sway(part->glides, part->glide_count, own).acceleration;
	part->box = bounds_widen(bounds_join(part->box, box_at(part, &part->start)),
	                         part->acceleration / 8);
}

double
part_tolerance(const struct part *a, const struct part *b)
{
	const double far = vec3_length(a->world.origin) + vec3_length(b->world.origin) +
	                   (isfinite(a->size) ? a->size : 0) + (isfinite(b->size) ? b->size : 0);

	return 1e-7 * (a->size < b->size ? a->size : b->size) + 1e-14 * far;
}

double
part_weld(const struct part *part)
{
	return 2 * fmax(part_tolerance(part, part),
	                1e-7 * obb_stretch(&part->world) * part->shell->reach);
}

struct triangle
part_face(const struct part *part, uint32_t face, const struct affine *world, double share)
{
	const struct shell *shell = part->shell;
	struct triangle triangle;

	for (size_t i = 0; i < 3; i++) {
		const size_t first = 3 * (size_t)shell->mesh.faces[3 * (size_t)face + i];
		struct vec3 at = vec3_load_floats(shell->mesh.vertices + first);

		if (shell->earlier && share < 1)
			at = vec3_mix(vec3_load_floats(shell->earlier + first), at, share);
		triangle.corners[i] = affine_point(world, at);
	}
	return triangle;
}

/* As much of the ground as lies under and around a mesh. */
static struct affine
block_under(const struct part *plane, const struct part *mesh)
{
	const struct affine *world = &plane->world;
	const struct vec3 normal = vec3_unit(vec3_cross(world->z, world->x), plane->pose.y);
	const struct vec3 up = vec3_dot(normal, world->y) < 0 ? vec3_scale(normal, -1) : normal;
	const struct vec3 across = vec3_across(up, world->x), centre = mesh->world.origin;
	const double height = vec3_dot(vec3_sub(centre, world->origin), up);
	const double half = obb_stretch(&mesh->world) * mesh->shell->reach + fabs(height);

	return (struct affine){vec3_scale(across, half), vec3_scale(up, half),
	                       vec3_scale(vec3_cross(across, up), half),
	                       vec3_step(centre, up, -height - half)};
}

struct search_side
part_side(const struct part *part, const struct part *other, double *rounding)
{
	if (part->shell)
		return (struct search_side){&part->shell->tree, part->world};
	if (part_is_plane(part))
		return (struct search_side){.map = block_under(part, other)};

	struct vec3 half = half_size_of(&part->shape);

	if (part->convex.type == CONVEX_SPHERE || part->convex.type == CONVEX_CAPSULE) {
		*rounding += fmax(part->convex.rod.bottom, part->convex.rod.top);
		half = vec3(0, part->shape.rod.half_length, 0);
	}

	/* The convex may be a little fatter than the shape. */
	*rounding += 2e-5 * part->convex.reach + 2e-12;
	return (struct search_side){.map = {vec3_scale(part->world.x, half.x),
	                                    vec3_scale(part->world.y, half.y),
	                                    vec3_scale(part->world.z, half.z), part->world.origin}};
}
