/* The bodies that the pieces of a pane become. */
#include <stdio.h>
#include <string.h>

#include "geom/mesh_buffer.h"
#include "pane/glass.h"

/* The width of a shard's bevel: as a share of its thickness, and at most of its own half width. */
#define BEVEL 0.35
#define MOST_BEVEL 0.3

/* How much smaller than its outline a shard's two faces are. */
static double
face_scale(const struct glass *glass, const struct crack_piece *piece)
{
	const struct vec3 *corners = glass->cracks.corners.items + piece->first;
	double nearest = BEVEL * glass->size.z / MOST_BEVEL, least = INFINITY;

	for (size_t i = 0; i < piece->count; i++) {
		const struct vec3 way = vec3_sub(corners[(i + 1) % piece->count], corners[i]);

		least = fmin(least, vec3_cross(way, vec3_sub(piece->centre, corners[i])).z /
		                            vec3_length(way));
	}
	return 1 - BEVEL * glass->size.z / fmax(least, nearest);
}

/* From three rings of so many corners: the outline, the front and the back. */
static void
join_rings(struct mesh_buffer *mesh, uint32_t count)
{
	const uint32_t front = count, back = 2 * count;

	for (uint32_t i = 0; i < count; i++) {
		const uint32_t next = (i + 1) % count;
		const uint32_t faces[][3] = {
			{i, next, front + next},
			{i, front + next, front + i},
			{next, i, back + i},
			{next, back + i, back + next},
			{front, front + i, front + next},
			{back, back + next, back + i},
		};
		const size_t used = i > 0 && next > 0 ? 18 : 12;

		memcpy(mesh->faces.items + mesh->faces.count, faces, used * sizeof(uint32_t));
		mesh->faces.count += used;
	}
}

/* Its edges are bevelled, for a square one could not tip without wedging against the next. */
static bool
make_mesh(const struct glass *glass, const struct crack_piece *piece, double unit,
          struct mesh_buffer *mesh, struct error *err)
{
	static const double depths[] = {0, 0.5, -0.5};
	const size_t count = 3 * piece->count;
	const double scale = face_scale(glass, piece);

	if (!list_reserve(&mesh->vertices, 3 * count, err) ||
	    !list_reserve(&mesh->uvs, 2 * count, err) ||
	    !list_reserve(&mesh->faces, 6 * count, err))
		return false;
	for (size_t i = 0; i < count && piece->count > 0; i++) {
		const struct vec3 corner =
			glass->cracks.corners.items[piece->first + i % piece->count];
		struct vec3 arm =
			vec3_scale(vec3_sub(corner, piece->centre), i < piece->count ? 1 : scale);

		arm.z = depths[i / piece->count] * glass->size.z;
		vec3_store_floats(mesh->vertices.items + 3 * i, vec3_scale(arm, 1 / unit));
		mesh->uvs.items[2 * i] =
			(float)((piece->centre.x + arm.x) / glass->cracked_size.x + 0.5);
		mesh->uvs.items[2 * i + 1] =
			(float)((piece->centre.y + arm.y) / glass->cracked_size.y + 0.5);
	}
	join_rings(mesh, (uint32_t)piece->count);
	return true;
}

static bool
give_shape(const struct glass *glass, const struct crack_piece *piece, struct thing *shard,
           const struct setting *setting, struct error *err)
{
	struct scene *scene = setting->scene;
	const struct thing *painted = glass->thing;
	struct mesh_buffer mesh = {0};

	while (painted && !thing_target(painted, KEY_MATERIAL))
		painted = painted->parent;
	if (painted)
		scene_set_target(scene, shard, KEY_MATERIAL, thing_target(painted, KEY_MATERIAL),
		                 err);
	if (make_mesh(glass, piece, setting->unit, &mesh, err)) {
		scene_set_reals(scene, shard, KEY_VERTICES, mesh.vertices.items, 9 * piece->count,
		                err);
		scene_set_indices(scene, shard, KEY_FACES, mesh.faces.items, mesh.faces.count, err);
		scene_set_reals(scene, shard, KEY_UVS, mesh.uvs.items, 6 * piece->count, err);
	}
	mesh_buffer_free(&mesh);
	return !error_failed(err);
}

static struct thing *
declare(const struct glass *glass, size_t piece, struct scene *scene, struct error *err)
{
	const size_t size = strlen(glass->thing->name) + sizeof "/shard4294967295";
	char *name = memory_new(size, 1, err);

	if (!name)
		return NULL;
	snprintf(name, size, "%s/shard%u", glass->thing->name, (unsigned)piece + 1);
	struct thing *shard = scene_declare_unique(scene, KIND_MESH, name, err);

	free(name);
	return shard;
}

bool
glass_shed(const struct glass *glass, size_t piece, const struct setting *setting,
           struct error *err)
{
	struct scene *scene = setting->scene;
	struct thing *shard = declare(glass, piece, scene, err);
	const struct motion_state state = glass_launch(glass, piece, setting);

	if (!shard)
		return false;
	shard->where = glass->thing->where;
	scene_set_vector(scene, shard, KEY_POS, vec3_scale(state.centre, 1 / setting->unit), err);
	scene_set_quat(scene, shard, state.turn, err);
	scene_set_real(scene, shard, KEY_MASS, glass_mass(glass, piece), err);
	scene_set_real(scene, shard, KEY_FRICTION, thing_real(glass->thing, KEY_FRICTION), err);
	scene_set_real(scene, shard, KEY_BOUNCE, thing_real(glass->thing, KEY_BOUNCE), err);
	scene_set_vector(scene, shard, KEY_VELOCITY, vec3_scale(state.velocity, 1 / setting->unit),
	                 err);
	scene_set_vector(scene, shard, KEY_SPIN, vec3_scale(state.spin, in_degrees(1)), err);
	return give_shape(glass, &glass->cracks.pieces.items[piece], shard, setting, err);
}
