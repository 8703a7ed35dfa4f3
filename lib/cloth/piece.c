#include "cloth/piece.h"

#include "cloth/batches.h"
#include "cloth/rests.h"
#include "geom/drape.h"
#include "math/noise.h"
#include "scene/sheet.h"

/* Takes the cut into metres and the world's axes, but leaves it about its own origin. */
static bool
make_weave(struct piece *piece, const struct thing *thing, struct mesh_buffer *cut,
           struct affine pose, struct error *err)
{
	const struct mesh mesh = mesh_buffer_view(cut);
	float *vertices = cut->vertices.items;
	double length = 0;

	pose.origin = vec3(0, 0, 0);
	for (size_t i = 0; i < cut->vertices.count; i += 3) {
		vec3_store_floats(vertices + i,
		                  affine_point(&pose, vec3_load_floats(vertices + i)));
		length += i > 0 ? vec3_distance(vec3_load_floats(vertices + i),
		                                vec3_load_floats(vertices + i - 3))
		                : 0;
	}
	if (thing->kind == KIND_ROPE)
		return weave_rope(&piece->weave, mesh.vertex_count - 1,
		                  thing_find(thing, KEY_LENGTH)
		                          ? piece->scale * thing_real(thing, KEY_LENGTH)
		                          : length,
		                  err);
	return thing_target(thing, KEY_FROM)
	               ? weave_mesh(&piece->weave, &mesh, err)
	               : weave_grid(&piece->weave, &mesh, (size_t)thing_numbers(thing, KEY_GRID)[0],
	                            err);
}

static bool
make_arrays(struct piece *piece, struct error *err)
{
	const size_t count = piece->padded = (piece->weave.knots.count / BATCH + 1) * BATCH;

	piece->places = memory_new_aligned(count, sizeof *piece->places, err);
	piece->velocities = memory_new_aligned(count, sizeof *piece->velocities, err);
	piece->guesses = memory_new_aligned(count, sizeof *piece->guesses, err);
	piece->balls = memory_new(count, sizeof *piece->balls, err);
	piece->nearness = memory_new(count, sizeof *piece->nearness, err);
	for (size_t i = 0; i < COUNT_OF(piece->air); i++)
		piece->air[i] = memory_new_aligned(count, sizeof(float), err);
	piece->areas = memory_new_aligned(count, sizeof(float), err);
	for (size_t i = 0; i < COUNT_OF(piece->around); i++)
		piece->around[i] = memory_new(count, sizeof(uint32_t), err);
	if (error_failed(err))
		return false;
	for (size_t i = 0; i < piece->weave.knots.count; i++) {
		piece->areas[i] = (float)piece->weave.knots.items[i].area;
		for (size_t k = 0; k < COUNT_OF(piece->around); k++)
			piece->around[k][i] = piece->weave.knots.items[i].around[k];
	}
	return true;
}

bool
piece_cut(struct piece *piece, const struct thing *thing, const struct setting *setting,
          struct error *err)
{
	const struct affine pose = setting_pose(setting, thing);
	struct mesh_buffer cut = {0};

	piece->scale = fmax(vec3_length(pose.x), fmax(vec3_length(pose.y), vec3_length(pose.z)));
	piece->seed = noise_seed(setting->seed, thing->id);
	piece->cut_at = setting->scene->tick;
	const bool is_cut = sheet_cut(&cut, thing, err) &&
	                    make_weave(piece, thing, &cut, pose, err) && make_arrays(piece, err) &&
	                    batches_arrange(piece, err);

	mesh_buffer_free(&cut);
	return is_cut ? piece_lay(piece, thing, setting, err) : thing_blame(thing, err);
}

/* Without it, a straight rope that lands on its end would stand there. */
static struct bead
quiver(const struct piece *piece, uint32_t knot)
{
	float speeds[3];

	for (int axis = 0; axis < 3; axis++)
		speeds[axis] = (float)(2e-4 * (noise_random(piece->seed, 3.0 * knot + axis) - 0.5));
	return (struct bead){speeds[0], speeds[1], speeds[2], 0};
}

bool
piece_lay(struct piece *piece, const struct thing *thing, const struct setting *setting,
          struct error *err)
{
	const struct affine pose = setting_pose(setting, thing);
	struct mesh_buffer now = {0};
	const bool is_placed = sheet_place(&now, thing, err);

	for (size_t i = 0; is_placed && i < piece->weave.welds.count; i++) {
		const struct vec3 place =
			affine_point(&pose, vec3_load_floats(now.vertices.items + 3 * i));
		const uint32_t knot = piece->weave.welds.items[i];

		if (i == 0)
			piece->origin = place;
		piece_put(piece, knot, place);
		piece->velocities[knot] =
			piece->weave.type == WEAVE_ROPE ? quiver(piece, knot) : (struct bead){0};
	}
	mesh_buffer_free(&now);
	return is_placed || thing_blame(thing, err);
}

static bool
hang(const struct piece *piece, struct vec3 *points, const uint32_t *pins, struct vec3 down,
     struct error *err)
{
	const struct weave *weave = &piece->weave;
	const struct knot *knots = weave->knots.items;

	if (weave->type == WEAVE_GRID)
		return drape_cloth(
			&(struct drape){weave->columns, weave->rows,
		                        vec3_distance(knots[0].rest, knots[1].rest),
		                        vec3_distance(knots[0].rest, knots[weave->columns].rest),
		                        pins, piece->holds.count, down},
			points, err);

	/* A rope's holds are in order. */
	for (size_t i = 1; i < piece->holds.count; i++)
		drape_line(points + pins[i - 1], pins[i] - pins[i - 1] + 1, weave->spacing, down);
	for (size_t i = pins[0]; i > 0; i--)
		points[i - 1] = vec3_step(points[i], down, weave->spacing);
	for (size_t i = pins[piece->holds.count - 1]; i + 1 < weave->knots.count; i++)
		points[i + 1] = vec3_step(points[i], down, weave->spacing);
	return true;
}

bool
piece_drape(struct piece *piece, const struct setting *setting, struct error *err)
{
	const size_t count = piece->weave.knots.count;
	struct vec3 *points = memory_new(count, sizeof *points, err);
	uint32_t *pins = memory_new(piece->holds.count, sizeof *pins, err);

	for (size_t i = 0; points && i < count; i++)
		points[i] = bead_vector(piece->places[i]);
	for (size_t i = 0; pins && i < piece->holds.count; i++)
		pins[i] = piece->holds.items[i].knot;
	const bool is_hung =
		points && pins &&
		hang(piece, points, pins,
	             vec3_unit(setting->air->gravity, vec3_negate(scene_up(setting->scene))), err);

	for (size_t i = 0; is_hung && i < count; i++)
		piece_put(piece, i, vec3_add(piece->origin, points[i]));
	free(points);
	free(pins);
	return is_hung;
}

/*
 * Straight from the piece's origin into the node's space, so that nothing is lost far from the
 * world's.
 */
bool
piece_publish(const struct piece *piece, struct thing *thing, const struct setting *setting,
              struct error *err)
{
	const size_t count = piece->weave.welds.count;
	struct bead *beads = memory_new(count, sizeof *beads, err);

	for (size_t i = 0; beads && i < count; i++)
		beads[i] = piece->places[piece->weave.welds.items[i]];
	const bool is_published =
		beads && setting_publish_from(setting, thing, KEY_VERTICES,
	                                      &(struct scatter){&beads->x, &beads->y, &beads->z, 4,
	                                                        count, false},
	                                      piece->origin, err);

	free(beads);
	return is_published;
}

void
piece_free(struct piece *piece)
{
	weave_free(&piece->weave);
	free(piece->places);
	free(piece->velocities);
	free(piece->guesses);
	free(piece->balls);
	free(piece->strained);
	free(piece->nearness);
	for (size_t i = 0; i < COUNT_OF(piece->air); i++)
		free(piece->air[i]);
	free(piece->areas);
	for (size_t i = 0; i < COUNT_OF(piece->around); i++)
		free(piece->around[i]);
	list_free(&piece->thread_order);
	list_free(&piece->crease_order);
	list_free(&piece->threads);
	list_free(&piece->creases);
	list_free(&piece->holds);
	list_free(&piece->tethers);
	list_free(&piece->stays);
	list_free(&piece->rests);
	*piece = (struct piece){0};
}
