/* The visible shapes and the skin that a doll's bones move. */
#include "math/mat3.h"
#include "ragdoll/doll.h"
#include "scene/form.h"
#include "scene/placement.h"

/* Two capsules side by side leave a gap in anything flatter. */
static const double flattest = 2.2;

enum { FEWEST_SPECKS = 4, AXIS_ROUNDS = 64 };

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
		filled * size.x * size.y * size.z *
		fabs(vec3_dot(vec3_cross(world->x, world->y), world->z));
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
		const struct speck b = speck_of(placement, mesh->faces[i % 3 < 2 ? i + 1 : i - 2], bones);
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

/* The specks that one body carries. */
struct swarm {
	const struct doll *doll;
	const specks *skin;
	int body;
};

static bool
swarm_has(const struct swarm *swarm, size_t index)
{
	return swarm->doll->members[swarm->skin->items[index].bone].carrier == swarm->body;
}

/* Their covariance, times their count; false if they are too few. */
static bool
scatter_of(const struct swarm *swarm, struct mat3 *scatter)
{
	struct vec3 mean = {0}, *rows = scatter->rows;
	double count = 0;

	*scatter = (struct mat3){0};
	for (size_t i = 0; i < swarm->skin->count; i++)
		if (swarm_has(swarm, i))
			mean = vec3_mix(mean, swarm->skin->items[i].place, 1 / ++count);
	for (size_t i = 0; i < swarm->skin->count; i++) {
		const struct vec3 off = vec3_sub(swarm->skin->items[i].place, mean);

		for (int j = 0; j < 3 && swarm_has(swarm, i); j++)
			rows[j] = vec3_step(rows[j], off, vec3_dot(off, vec3_axis(j)));
	}
	return count >= FEWEST_SPECKS;
}

/* The way of most scatter that is square to `taken`, which may be zero; by power iteration. */
static struct vec3
chief_axis(struct mat3 scatter, struct vec3 start, struct vec3 taken)
{
	for (int round = 0; round < AXIS_ROUNDS; round++)
		start = vec3_unit(vec3_reject(mat3_apply(scatter, start), taken), start);
	return start;
}

/* The box around them, in the space of three axes. */
static struct bounds
box_along(const struct swarm *swarm, const struct affine *axes)
{
	struct bounds box = BOUNDS_EMPTY;

	for (size_t i = 0; i < swarm->skin->count; i++) {
		const struct vec3 place = swarm->skin->items[i].place;

		if (swarm_has(swarm, i))
			box = bounds_add(box,
			                 vec3(vec3_dot(place, axes->x), vec3_dot(place, axes->y),
			                      vec3_dot(place, axes->z)));
	}
	return box;
}

bool
flesh_wrap(const struct doll *doll, const specks *skin, int body, struct piece *piece)
{
	const struct swarm swarm = {doll, skin, body};
	const struct vec3 start = vec3(0.48, 0.6, 0.64);
	struct affine axes = AFFINE_IDENTITY;
	struct mat3 scatter;

	if (!scatter_of(&swarm, &scatter))
		return false;
	axes.y = chief_axis(scatter, start, vec3(0, 0, 0));
	axes.x = vec3_across(axes.y, chief_axis(scatter, vec3_across(axes.y, start), axes.y));
	axes.z = vec3_cross(axes.x, axes.y);

	const struct bounds box = box_along(&swarm, &axes);
	const struct vec3 half = vec3_scale(bounds_size(box), 0.5);
	const struct vec3 centre = affine_vector(&axes, bounds_centre(box));
	const double radius = fmax(fmin(half.x, half.z), fmax(half.x, half.z) / flattest);
	const double straight = fmax(half.y - radius, 0);

	if (radius == 0)
		return false;
	*piece = (struct piece){.bone = body,
	                        .label = "skin",
	                        .from = vec3_step(centre, axes.y, -straight),
	                        .to = vec3_step(centre, axes.y, straight),
	                        .from_radius = radius,
	                        .to_radius = radius,
	                        .across = axes.x,
	                        .wide = fmax(half.x / radius, 1),
	                        .deep = fmax(half.z / radius, 1)};
	return true;
}
