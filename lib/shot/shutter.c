#include "shot/shutter.h"

#include <string.h>

#include "math/dense.h"

/* The stamps of instants start here, far beyond any tick. */
#define FIRST_STAMP (UINT64_C(1) << 62)

bool
shutter_remember(struct shutter *shutter, const struct scene *scene, const struct moment *now,
                 struct error *err)
{
	shutter->frame = scene->frame;
	shutter->tick = scene->tick;
	shutter->eye = now->eye;
	shutter->follows = false;
	return past_keep(&shutter->past, now->placed, err) && throngs_remember(now->clouds, err);
}

static bool
same_view(const struct eye *a, const struct eye *b)
{
	return vec3_equal(a->position, b->position) && vec3_equal(a->back, b->back) &&
	       vec3_equal(a->up, b->up) && a->fov == b->fov && a->aspect == b->aspect &&
	       a->height == b->height && a->span == b->span && a->shift[0] == b->shift[0] &&
	       a->shift[1] == b->shift[1];
}

static void
stretch(struct affine *map, struct vec3 factors)
{
	map->x = vec3_scale(map->x, factors.x);
	map->y = vec3_scale(map->y, factors.y);
	map->z = vec3_scale(map->z, factors.z);
}

/* Vertices can be followed only while they make the same triangles. */
static bool
has_flexed(const struct shutter *shutter, const struct past_mesh *before,
           const struct placement *placement, const struct mesh *mesh)
{
	const struct value *faces = thing_find(placement->node, KEY_FACES);
	const size_t count = 3 * mesh->vertex_count;

	return before->stamp != placement->shape_stamp && count > 0 &&
	       before->points.vertices.count == count && before->face_count == mesh->face_count &&
	       !(faces && faces->stamp > shutter->tick) &&
	       memcmp(before->points.vertices.items, mesh->vertices, count * sizeof(float)) != 0;
}

static const struct flex *
find_flex(struct shutter *shutter, const struct placement *placement, const struct throng *throng)
{
	const struct past_mesh *before = past_find_mesh(&shutter->past, placement->node);
	struct shape shape;

	if (!before || !placement_shape(placement, &shape) || shape.type != SHAPE_MESH)
		return NULL;
	struct flex *flex = &shutter->flexes.items[before - shutter->past.meshes.items];
	if (!flex->is_compared) {
		flex->is_compared = true;
		flex->has_changed = throng ? throng->has_moved
		                           : has_flexed(shutter, before, placement, &shape.mesh);
		flex->before = throng ? &throng->melt.before : &before->points;
		flex->now = placement->form ? *placement->form
		                            : (struct form){.rest = shape.mesh, .mesh = shape.mesh};
	}
	return flex->has_changed ? flex : NULL;
}

static double
growth_of(double before, double now)
{
	return before > 0 && now > 0 ? fmin(before / now, SCHEMA_LARGEST) : 1;
}

static struct change
find_change(struct shutter *shutter, const struct moment *moment, const struct placement *placement)
{
	const placements *placed = moment->placed;
	struct change change = {.before = past_find_place(&shutter->past, placement->identity),
	                        .flex = find_flex(shutter, placement,
	                                          throngs_find(moment->clouds, placement->node)),
	                        .growth = {1, 1, 1},
	                        .world_before = placement->world};

	if (!change.before)
		return change;
	const struct vec3 then = change.before->size, now = past_place_of(placed, placement).size;
	change.growth =
		vec3(growth_of(then.x, now.x), growth_of(then.y, now.y), growth_of(then.z, now.z));
	change.world_before = change.before->world;
	stretch(&change.world_before, change.growth);
	change.has_moved = !affine_equal(&change.world_before, &placement->world);
	return change;
}

/* The list never shrinks, so that the memory for blends is used again. */
static bool
reset_flexes(struct shutter *shutter, struct error *err)
{
	while (shutter->flexes.count < shutter->past.meshes.count)
		if (!list_push(&shutter->flexes, (struct flex){0}, err))
			return false;
	for (size_t i = 0; i < shutter->flexes.count; i++)
		shutter->flexes.items[i].is_compared = shutter->flexes.items[i].has_changed = false;
	return true;
}

bool
shutter_compare(struct shutter *shutter, const struct scene *scene, const struct moment *now,
                struct error *err)
{
	const placements *placed = now->placed;

	shutter->follows = shutter->tick > 0 && scene->frame == shutter->frame + 1 && !scene->cut &&
	                   now->eye.identity == shutter->eye.identity &&
	                   now->eye.projection == shutter->eye.projection;
	if (!throngs_compare(now->clouds, shutter->follows, err))
		return shutter->follows = false;
	if (!shutter->follows)
		return true;
	if (!reset_flexes(shutter, err) || !list_reserve(&shutter->changes, placed->count, err))
		return shutter->follows = false;
	shutter->eye_has_moved = !same_view(&shutter->eye, &now->eye);
	shutter->changes.count = placed->count;
	for (size_t i = 0; i < placed->count; i++)
		shutter->changes.items[i] = find_change(shutter, now, &placed->items[i]);
	return true;
}

/*
 * Turns both maps to the same rotation on the way from one to the other, and mixes what is left.
 * A map that passes through a mirror has no rotation to follow.
 */
static struct affine
mix_maps(struct affine a, struct affine b, double share)
{
	if (affine_equal(&a, &b))
		return a;
	if (affine_determinant(&a) * affine_determinant(&b) > 0) {
		const struct quat from = affine_rotation(&a), to = affine_rotation(&b);
		const struct quat between = quat_slerp(from, to, share);

		a = affine_turn(&a, quat_mul(between, quat_inverse(from)));
		b = affine_turn(&b, quat_mul(between, quat_inverse(to)));
	}
	return (struct affine){vec3_mix(a.x, b.x, share), vec3_mix(a.y, b.y, share),
	                       vec3_mix(a.z, b.z, share), vec3_mix(a.origin, b.origin, share)};
}

/* It goes with its parent, which must have been rewound, so that a limb stays on its joint. */
static struct affine
rewind_map(const struct shutter *shutter, const placements *placed, size_t index, double ago)
{
	const struct placement *placement = &placed->items[index];
	const struct past_place *before = shutter->changes.items[index].before;
	const struct past_place now = past_place_of(placed, placement);

	if (now.above == 0 || now.above != before->above)
		return mix_maps(now.world, before->world, ago);
	const struct affine local = mix_maps(now.local, before->local, ago);
	return affine_mul(&shutter->between.items[placement->above].world, &local);
}

static bool
rewind_flex(struct flex *flex, float ago, struct error *err)
{
	const struct mesh_buffer *before = flex->before;
	struct mesh_buffer *blend = &flex->blend;

	if (!mesh_buffer_copy_points(blend, &flex->now.mesh, err))
		return false;
	flex->between = flex->now;
	dense_approach(blend->vertices.items, before->vertices.items, before->vertices.count, ago);
	flex->between.mesh.vertices = blend->vertices.items;
	if (blend->normals.count == before->vertices.count) {
		dense_approach(blend->normals.items, before->normals.items, before->normals.count,
		               ago);
		flex->between.mesh.normals = blend->normals.items;
	}
	if (flex->now.rest.vertices == flex->now.mesh.vertices)
		flex->between.rest = flex->between.mesh;
	return true;
}

static void
rewind_placements(struct shutter *shutter, const struct moment *now, double ago)
{
	const placements *placed = now->placed;
	const uint64_t stamp = FIRST_STAMP + shutter->rewind_count++;

	shutter->between.count = placed->count;
	for (size_t i = 0; i < placed->count; i++) {
		const struct change *change = &shutter->changes.items[i];
		const struct throng *throng = throngs_find(now->clouds, placed->items[i].node);
		struct placement *then = &shutter->between.items[i];

		*then = placed->items[i];
		if (change->has_moved) {
			then->world = rewind_map(shutter, placed, i, ago);
			then->stamp = stamp;
		}
		if (change->flex)
			then->form = &change->flex->between;
		if (change->flex || (throng && throng->has_moved))
			then->stamp = then->shape_stamp = stamp;
	}

	/* Only now, since a solid's children do not grow with it. */
	for (size_t i = 0; i < placed->count; i++)
		if (shutter->changes.items[i].has_moved)
			stretch(&shutter->between.items[i].world,
			        vec3_mix(vec3(1, 1, 1), shutter->changes.items[i].growth, ago));
}

static struct affine
map_of(const struct eye *eye)
{
	return (struct affine){vec3_cross(eye->up, eye->back), eye->up, eye->back, eye->position};
}

/* A camera that is among the placements goes with its parents, and keeps them sharp. */
static void
rewind_eye(const struct shutter *shutter, struct eye *eye, double ago)
{
	const struct eye *before = &shutter->eye;
	struct affine world = mix_maps(map_of(eye), map_of(before), ago);

	for (size_t i = 0; i < shutter->between.count; i++)
		if (shutter->between.items[i].identity == eye->identity &&
		    shutter->changes.items[i].before)
			world = shutter->between.items[i].world;
	eye_place(eye, &world);
	eye->fov += (before->fov - eye->fov) * ago;
	eye->aspect += (before->aspect - eye->aspect) * ago;
	eye->height += (before->height - eye->height) * ago;
	eye->span += (before->span - eye->span) * ago;
	for (int i = 0; i < 2; i++)
		eye->shift[i] += (before->shift[i] - eye->shift[i]) * ago;
}

bool
shutter_rewind(struct shutter *shutter, const struct moment *now, double ago, struct moment *then,
               struct error *err)
{
	*then = *now;
	if (!shutter->follows)
		return true;
	if (!list_reserve(&shutter->between, now->placed->count, err))
		return false;
	for (size_t i = 0; i < shutter->flexes.count; i++)
		if (shutter->flexes.items[i].has_changed &&
		    !rewind_flex(&shutter->flexes.items[i], (float)ago, err))
			return false;
	rewind_placements(shutter, now, ago);
	then->placed = &shutter->between;
	then->ago = ago;
	if (shutter->eye_has_moved)
		rewind_eye(shutter, &then->eye, ago);
	return true;
}

void
shutter_free(struct shutter *shutter)
{
	for (size_t i = 0; i < shutter->flexes.count; i++)
		mesh_buffer_free(&shutter->flexes.items[i].blend);
	past_free(&shutter->past);
	list_free(&shutter->changes);
	list_free(&shutter->flexes);
	list_free(&shutter->between);
}
