/* Cloth and ropes as they are drawn. */
#include <string.h>

#include "geom/graph.h"
#include "geom/knit.h"
#include "scene/form_parts.h"
#include "scene/sheet.h"

enum { CORD_SIDES = 12, CORD_STEPS = 4, PLY_SIDES = 8, WIRE_SIDES = 10, RINGS_PER_TURN = 16 };

/* How far a laid rope runs in one turn of its strands, in radii; and the most turns. */
#define LAY 7.0
#define MOST_TURNS 8192.0

static bool
find_points(struct mesh_buffer *buffer, const struct thing *thing, enum form_pose pose,
            struct error *err)
{
	return pose == FORM_NOW ? sheet_place(buffer, thing, err) : sheet_cut(buffer, thing, err);
}

/* Vertices that were cut in one place share a normal. */
static bool
weld_normals(struct mesh_buffer *buffer, struct mesh_buffer *cut, struct error *err)
{
	struct mesh mesh = mesh_buffer_view(cut);
	struct graph graph = {0};
	float *normals = buffer->normals.items;

	if (graph_make(&graph, &mesh, err)) {
		for (size_t i = 0; i < cut->faces.count; i++)
			cut->faces.items[i] = graph.welds[cut->faces.items[i]];
		mesh.vertices = buffer->vertices.items;
		mesh_smooth_normals(&mesh, normals);
		for (size_t i = 0; i < mesh.vertex_count; i++)
			memmove(normals + 3 * i, normals + 3 * (size_t)graph.welds[i],
			        3 * sizeof *normals);
	}
	graph_free(&graph);
	return !error_failed(err);
}

static bool
weave(struct mesh_buffer *buffer, const struct thing *cloth, enum form_pose pose, struct error *err)
{
	struct mesh_buffer cut = {0};

	if (!find_points(buffer, cloth, pose, err) ||
	    !list_reserve(&buffer->normals, buffer->vertices.count + 1, err))
		return false;
	const struct mesh mesh = mesh_buffer_view(buffer);
	const size_t count = buffer->normals.count = buffer->vertices.count;
	buffer->vertices.items[count] = buffer->normals.items[count] = 0;
	if (!thing_target(cloth, KEY_FROM))
		mesh_smooth_normals(&mesh, buffer->normals.items);
	else if (sheet_cut(&cut, cloth, err))
		weld_normals(buffer, &cut, err);
	mesh_buffer_free(&cut);
	return !error_failed(err);
}

static bool
knit(struct mesh_buffer *buffer, const struct thing *cloth, enum form_pose pose, struct error *err)
{
	const double *grid = thing_numbers(cloth, KEY_GRID), *size = thing_numbers(cloth, KEY_SIZE);
	const double *stitches = thing_numbers(cloth, KEY_KNIT);
	struct bspline sheet = {(size_t)grid[0], (size_t)grid[1], .degree = 3,
	                        .interpolates = true};
	struct mesh_buffer points = {0};

	if (find_points(&points, cloth, pose, err) &&
	    bspline_fit(&sheet, points.vertices.items, err))
		knit_add(buffer,
		         &(struct knit){&sheet, size[0], size[1], (size_t)ceil(stitches[0]),
		                        (size_t)ceil(stitches[1])},
		         err);
	bspline_free(&sheet);
	mesh_buffer_free(&points);
	return !error_failed(err);
}

bool
form_cloth(struct mesh_buffer *buffer, const struct thing *cloth, enum form_pose pose,
           struct error *err)
{
	const double *stitches = thing_numbers(cloth, KEY_KNIT);

	if (stitches[0] > 0 && stitches[1] > 0 && !thing_target(cloth, KEY_FROM))
		return knit(buffer, cloth, pose, err);
	return weave(buffer, cloth, pose, err);
}

/* By its length as it was cut, so that the strands do not wind and unwind as it stretches. */
static double
count_turns(const struct thing *rope, const struct mesh_buffer *cut)
{
	const double length = sheet_line_length(cut->vertices.items, cut->vertices.count / 3);

	return fmin(thing_real_or(rope, KEY_LENGTH, length) / (LAY * sheet_rope_radius(rope)),
	            MOST_TURNS);
}

static bool
add_rope(struct mesh_buffer *buffer, const struct thing *rope, const struct mesh_buffer *cut,
         const struct mesh_buffer *now, struct error *err)
{
	static const int sides[] = {
		[ROPE_CORD] = CORD_SIDES, [ROPE_LAID] = PLY_SIDES, [ROPE_CHAIN] = WIRE_SIDES};
	const enum rope_type type = (enum rope_type)thing_int(rope, KEY_TYPE);
	const struct bspline line = {cut->vertices.count / 3, 1,
	                             .degree = type == ROPE_CHAIN ? 1 : 3, .interpolates = true};
	const double radius = sheet_rope_radius(rope);
	const double turns = type == ROPE_LAID ? count_turns(rope, cut) : 0;
	const double for_turns = ceil(turns * RINGS_PER_TURN / (double)bspline_spans(&line));
	const size_t steps = type == ROPE_CHAIN ? 1 : (size_t)fmax(for_turns, CORD_STEPS);
	struct tube tube = {.sides = sides[type], .ends = TUBE_ROUND, .is_wrapped = true},
		    rest = tube;

	if (form_trace_line(&tube, &line, now->vertices.items, steps, err) &&
	    form_trace_line(&rest, &line, cut->vertices.items, steps, err)) {
		tube_steady_frames(&tube, &rest);
		for (size_t i = 0; i < tube.count; i++)
			tube.rings[i].radius = radius;
		if (type == ROPE_CHAIN)
			tube_add_chain(buffer, &tube, err);
		else if (type == ROPE_LAID)
			tube_add_plies(buffer, &tube, turns, err);
		else
			tube_add(buffer, &tube, err);
	}
	free(tube.rings);
	free(rest.rings);
	return !error_failed(err);
}

bool
form_rope(struct mesh_buffer *buffer, const struct thing *rope, enum form_pose pose,
          struct error *err)
{
	struct mesh_buffer cut = {0}, now = {0};

	if (sheet_cut(&cut, rope, err) && find_points(&now, rope, pose, err))
		add_rope(buffer, rope, &cut, &now, err);
	mesh_buffer_free(&cut);
	mesh_buffer_free(&now);
	return !error_failed(err);
}
