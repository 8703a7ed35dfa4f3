/* How the pieces of a pane are thrown, and the bodies that they become. */
#include <stdio.h>
#include <string.h>

#include "geom/mesh_buffer.h"
#include "math/noise.h"
#include "pane/glass.h"

enum { STRIDES = 16, MOST_BRUSHES = 4 };

/* The width of what a blow throws, as a share of the cracks' reach, besides the striker's own. */
#define THROWN 0.16

/* The most that the pieces around its hole take from a striker, as a share of its mass. */
#define MOST_DRAGGED 0.2

/* Of a piece's speed through the pane: how much it may fly outward. */
#define SPRAY 0.45

/* As speeds of a fall from the height of the cracks' reach: how a loose piece slips out, and tips.
 */
#define SLIP 0.12
#define TIP 0.08

/* The width of a shard's bevel: as a share of its thickness, and at most of its own half width. */
#define BEVEL 0.35
#define MOST_BEVEL 0.3

#define BOUNCE 0.2

enum chance { CHANCE_SPEED = 2, CHANCE_SPRAY, CHANCE_SLIP, CHANCE_X, CHANCE_Y, CHANCE_Z };

static double
chance(const struct glass *glass, size_t piece, enum chance which, double low, double high)
{
	return low + (high - low) * noise_random(noise_seed(glass->seed, which), (double)piece);
}

static double
mass_of(const struct glass *glass, size_t piece)
{
	return glass->cracks.pieces.items[piece].area * glass->size.z *
	       thing_real(glass->thing, KEY_DENSITY);
}

static bool
is_in_the_way(const struct glass *glass, size_t piece, const struct blow *blow)
{
	return blow->radius > 0 &&
	       crack_piece_distance(&glass->cracks, &glass->cracks.pieces.items[piece], blow->from,
	                            blow->to) < 1.02 * blow->radius;
}

/* A piece's speed through the pane, over the striker's afterwards. */
static double
share_of(const struct glass *glass, size_t piece, const struct blow *blow)
{
	const double apart = vec3_distance(glass->cracks.pieces.items[piece].centre, blow->point) /
	                     (THROWN * glass->cracks.reach + blow->radius / 2);

	if (is_in_the_way(glass, piece, blow))
		return 1 +
		       0.5 * pow(chance(glass, piece, CHANCE_SPEED, 0, 1), 3) / (1 + apart * apart);
	return chance(glass, piece, CHANCE_SPEED, 0.5, 1) / (1 + apart * apart * apart);
}

/* The momentum through the pane is shared out, so that none is made or lost. */
double
glass_throw(struct glass *glass, const struct blow *blow)
{
	double punched = 0, dragged = 0;

	for (size_t i = 0; i < glass->cracks.pieces.count; i++)
		if (glass->fragments[i].fate == FATE_HELD)
			*(is_in_the_way(glass, i, blow) ? &punched : &dragged) +=
				mass_of(glass, i) * share_of(glass, i, blow);
	if (blow->radius > 0 && punched == 0)
		return 1;
	const double grip = fmin(MOST_DRAGGED * blow->mass / dragged, 1);
	const double kept = 1 / (1 + (punched + grip * dragged) / blow->mass);

	glass->is_doomed = true;
	for (size_t i = 0; i < glass->cracks.pieces.count; i++) {
		struct fragment *fragment = &glass->fragments[i];

		if (fragment->fate != FATE_HELD)
			continue;
		const bool is_punched = is_in_the_way(glass, i, blow);
		const double speed = blow->velocity.z * kept * share_of(glass, i, blow) *
		                     (is_punched ? 1 : grip);
		const struct vec3 arm = vec3_sub(glass->cracks.pieces.items[i].centre, blow->point);
		const double spray = SPRAY * chance(glass, i, CHANCE_SPRAY, 0.4, 1) * fabs(speed) /
		                     (vec3_length(arm) + 0.05 * glass->cracks.reach);

		fragment->velocity = vec3(arm.x * spray, arm.y * spray, speed);
		if (is_punched)
			*fragment = (struct fragment){FATE_PUNCHED, blow->time, fragment->velocity};
	}
	return kept;
}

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
	for (size_t i = 0; i < count; i++) {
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

static double
radius_of(const struct glass *glass, const struct crack_piece *piece)
{
	double radius = glass->size.z;

	for (size_t i = piece->first; i < piece->first + piece->count; i++)
		radius = fmax(radius, vec3_distance(glass->cracks.corners.items[i], piece->centre));
	return radius;
}

/* Pieces that fell straight down would wedge each other in the frame, so each slips out and tips.
 */
static struct motion_state
motion_of(const struct glass *glass, size_t place, const struct setting *setting)
{
	const struct crack_piece *piece = &glass->cracks.pieces.items[place];
	const struct fragment *fragment = &glass->fragments[place];
	const double falling = sqrt(2 * vec3_length(setting->air->gravity) * glass->cracks.reach);
	const double slip = fragment->fate == FATE_PUNCHED
	                            ? 0
	                            : SLIP * falling * chance(glass, place, CHANCE_SLIP, 0.4, 1);
	const double tip =
		(TIP * falling + 0.15 * fabs(fragment->velocity.z)) / radius_of(glass, piece);
	const struct vec3 spin = vec3(chance(glass, place, CHANCE_X, -tip, tip),
	                              chance(glass, place, CHANCE_Y, -tip, tip), 0);
	const struct vec3 velocity =
		vec3_add(fragment->velocity, vec3(0, 0, copysign(slip, fragment->velocity.z)));
	const struct vec3 arm = affine_vector(&glass->frame, piece->centre);

	return (struct motion_state){
		.centre = vec3_add(glass->frame.origin, arm),
		.turn = affine_rotation(&glass->frame),
		.velocity = vec3_add(affine_vector(&glass->frame, velocity),
	                             vec3_add(glass->velocity, vec3_cross(glass->spin, arm))),
		.spin = vec3_add(affine_vector(&glass->frame, spin), glass->spin),
	};
}

/* Whether something immovable faces a point, within a stride. */
static bool
is_barred(const struct setting *setting, struct vec3 point, struct vec3 stride)
{
	struct brush brushes[MOST_BRUSHES];
	const int count = surroundings_near(&setting->surroundings, point,
	                                    1.5 * vec3_length(stride), brushes, MOST_BRUSHES);

	for (int i = 0; i < count; i++)
		if (brushes[i].body == NO_BODY &&
		    brushes[i].gap < -1.5 * vec3_dot(brushes[i].normal, stride))
			return true;
	return false;
}

/* A piece that was punched between frames keeps ahead of the striker, but enters no wall. */
static void
fly(struct motion_state *state, struct vec3 velocity, double seconds, const struct setting *setting)
{
	const struct vec3 stride = vec3_scale(velocity, seconds / STRIDES);

	for (int i = 0; i < STRIDES && !is_barred(setting, state->centre, stride); i++) {
		state->centre = vec3_add(state->centre, stride);
		state->turn = turned_by(state->turn, vec3_scale(state->spin, seconds / STRIDES));
	}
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
glass_shed(const struct glass *glass, size_t piece, double seconds, const struct setting *setting,
           struct error *err)
{
	struct scene *scene = setting->scene;
	struct thing *shard = declare(glass, piece, scene, err);
	struct motion_state state = motion_of(glass, piece, setting);

	if (!shard)
		return false;
	if (seconds > 0)
		fly(&state, affine_vector(&glass->frame, glass->fragments[piece].velocity), seconds,
		    setting);
	shard->where = glass->thing->where;
	scene_set_vector(scene, shard, KEY_POS, vec3_scale(state.centre, 1 / setting->unit), err);
	scene_set_quat(scene, shard, state.turn, err);
	scene_set_real(scene, shard, KEY_MASS, mass_of(glass, piece), err);
	scene_set_real(scene, shard, KEY_FRICTION, thing_real(glass->thing, KEY_FRICTION), err);
	scene_set_real(scene, shard, KEY_BOUNCE, thing_real_or(glass->thing, KEY_BOUNCE, BOUNCE),
	               err);
	scene_set_vector(scene, shard, KEY_VELOCITY, vec3_scale(state.velocity, 1 / setting->unit),
	                 err);
	scene_set_vector(scene, shard, KEY_SPIN, vec3_scale(state.spin, 1 / radians(1)), err);
	return give_shape(glass, &glass->cracks.pieces.items[piece], shard, setting, err);
}
