/* The visible shapes and the skin that a doll's bones move. */
#include "ragdoll/doll.h"
#include "scene/form.h"
#include "scene/placement.h"

enum { FEWEST_SPECKS = 4 };
enum { DIRECTIONS = 64 }; /* in which a hull touches the skin */

static void
reach_to(struct doll *doll, int bone, struct vec3 place)
{
	doll->members[bone].span =
		fmax(doll->members[bone].span, vec3_distance(place, doll->pose[bone].origin));
}

static void
take_shape(struct doll *doll, const struct placement *placement, const struct shape *shape)
{
	const struct affine *world = &placement->world;
	const struct bounds box = shape_bounds(shape, &AFFINE_IDENTITY);
	const int bone = doll_bone_over(doll, placement->owner);

	if (bone == NO_BONE || bounds_empty(box) ||
	    thing_real_or(placement->node, KEY_SOLID, 1) == 0)
		return;
	const struct vec3 size = bounds_size(box);
	const double filled = shape->type == SHAPE_BOX ? 1 : 0.65;

	doll->members[bone].shape_volume +=
		filled * size.x * size.y * size.z * fabs(affine_determinant(world));
	reach_to(doll, bone, affine_point(world, box.low));
	reach_to(doll, bone, affine_point(world, box.high));
}

/* A vertex goes with the joint that has most say in it. `bones` has the doll's bone for each. */
static struct speck
speck_of(const struct placement *placement, size_t vertex, const int *bones)
{
	const struct influences *all = &placement->form->influences;
	const float *place = placement->form->mesh.vertices + 3 * vertex;
	size_t chief = vertex * all->width;

	for (size_t i = chief; i < (vertex + 1) * all->width; i++)
		if (all->weights[i] > all->weights[chief])
			chief = i;
	return (struct speck){affine_point(&placement->world, vec3_load_floats(place)),
	                      all->weights[chief] > 0 ? bones[all->bones[chief]] : NO_BONE};
}

static void
take_speck(struct doll *doll, struct speck speck, specks *skin, struct error *err)
{
	if (speck.bone != NO_BONE && list_push(skin, speck, err))
		reach_to(doll, speck.bone, speck.place);
}

/* A coarse mesh may give a bone one ring of vertices, so two bones share the edges between them. */
static void
take_mesh(struct doll *doll, const struct placement *placement, const int *bones, specks *skin,
          struct error *err)
{
	const struct mesh *mesh = &placement->form->mesh;

	for (size_t i = 0; i < mesh->vertex_count && !error_failed(err); i++)
		take_speck(doll, speck_of(placement, i, bones), skin, err);
	for (size_t i = 0; i < 3 * mesh->face_count && !error_failed(err); i++) {
		const struct speck a = speck_of(placement, mesh->faces[i], bones);
		const struct speck b =
			speck_of(placement, mesh->faces[i % 3 < 2 ? i + 1 : i - 2], bones);
		const struct vec3 middle = vec3_mix(a.place, b.place, 0.5);

		if (a.bone == b.bone)
			continue;
		take_speck(doll, (struct speck){middle, a.bone}, skin, err);
		take_speck(doll, (struct speck){middle, b.bone}, skin, err);
	}
}

static bool
take_skin(struct doll *doll, const struct placement *placement, specks *skin, struct error *err)
{
	size_t count;
	struct thing *const *joints = thing_targets(placement->form->skin, KEY_JOINTS, &count);
	int *bones = memory_new(count, sizeof *bones, err);
	bool is_ours = false;

	for (size_t i = 0; i < count && bones; i++) {
		bones[i] = doll_bone_over(doll, joints[i]);
		is_ours |= bones[i] != NO_BONE;
	}
	if (is_ours)
		take_mesh(doll, placement, bones, skin, err);
	free(bones);
	return !error_failed(err);
}

bool
flesh_survey(struct doll *doll, struct scene *scene, specks *skin, struct error *err)
{
	placements placed = {0};

	for (int i = 0; i < doll_size(doll); i++)
		doll->members[i].span = doll->members[i].shape_volume = 0;
	placements_collect(&placed, scene, err);
	for (size_t i = 0; i < placed.count && !error_failed(err); i++) {
		const struct placement *placement = &placed.items[i];
		struct shape shape;

		if (placement->form && placement->form->skin) {
			if (!placement->is_copy)
				take_skin(doll, placement, skin, err);
		} else if (placement_shape(placement, &shape)) {
			take_shape(doll, placement, &shape);
		}
	}
	list_free(&placed);
	return !error_failed(err);
}

/* One of the directions of a Fibonacci spiral, which are spread evenly. */
static struct vec3
direction(int index)
{
	const double y = 1 - (2 * index + 1.0) / DIRECTIONS, angle = index * M_PI * (3 - sqrt(5));

	return vec3(sqrt(1 - y * y) * cos(angle), y, sqrt(1 - y * y) * sin(angle));
}

struct hull *
flesh_wrap(const struct doll *doll, const specks *skin, int body, struct error *err)
{
	struct vec3 ways[DIRECTIONS], furthest[DIRECTIONS];
	struct affine inverse;
	size_t count = 0;

	if (!affine_invert(&doll->pose[body], &inverse))
		return NULL;
	for (int i = 0; i < DIRECTIONS; i++)
		ways[i] = direction(i);
	for (size_t i = 0; i < skin->count; i++) {
		if (doll->members[skin->items[i].bone].carrier != body)
			continue;
		const struct vec3 place = affine_point(&inverse, skin->items[i].place);

		for (int j = 0; j < DIRECTIONS; j++)
			if (count == 0 || vec3_dot(vec3_sub(place, furthest[j]), ways[j]) > 0)
				furthest[j] = place;
		count++;
	}
	return count >= FEWEST_SPECKS ? hull_create(furthest, DIRECTIONS, err) : NULL;
}
