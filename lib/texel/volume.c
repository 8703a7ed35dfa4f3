/* Every level is made from the triangles, as specks that are shared among eight corners. */
#include "texel/volume.h"

#include <string.h>

/* Specks along a cell. */
#define FINENESS 1.6

/* The area in a corner, over that of a cell's face, of what counts as specks and as a sheet. */
#define SPECKS 0.12
#define SHEET 0.5

enum { MOST_BRICKS = 100000, PLAN_SIDE = 32 };

struct building {
	struct texel_volume *volume;
	int level;
	float (*plan)[PLAN_SIDE]; /* the finest level's depth from above, at each place */
	struct error *err;
};

static bool
add_node(struct texel_volume *volume, struct error *err)
{
	if (volume->nodes.count == MOST_BRICKS)
		return error_set(
			err, "its sample fills too much of the volume; give a lower resolution");
	if (!list_push(&volume->nodes, (struct octant){0}, err) ||
	    !list_reserve(&volume->bricks, volume->nodes.count, err))
		return false;
	memset(&volume->bricks.items[volume->bricks.count++], 0, sizeof(struct brick));
	return true;
}

/* NULL on error. */
static struct brick *
require_brick(const struct building *job, const int place[3])
{
	struct texel_volume *volume = job->volume;
	uint32_t node = VOLUME_ROOT;

	for (int bit = job->level - 1; bit >= 0; bit--) {
		const int child = (place[0] >> bit & 1) | (place[1] >> bit & 1) << 1 |
		                  (place[2] >> bit & 1) << 2;

		if (!volume->nodes.items[node].children[child]) {
			if (!add_node(volume, job->err))
				return NULL;
			volume->nodes.items[node].children[child] =
				(uint32_t)volume->nodes.count - 1;
		}
		node = volume->nodes.items[node].children[child];
	}
	return &volume->bricks.items[node];
}

/* A corner on a face of the cube stands for half as much volume. */
static float
share_of(double place, int corner, int cells)
{
	return (float)fmax(1 - fabs(place - corner), 0) *
	       (corner == 0 || corner == cells ? 2.0f : 1) * (float)cells;
}

/* Corners on a brick's faces are in its neighbours too. */
static void
add_speck(const struct building *job, struct vec3 point, const union voxel *speck)
{
	const int bricks = 1 << job->level, cells = BRICK_CELLS * bricks;
	const double at[] = {point.x * cells, point.y * cells, point.z * cells};
	int whole[3], low[3], high[3], place[3];

	for (int axis = 0; axis < 3; axis++) {
		whole[axis] = at[axis] < cells ? (int)at[axis] : cells - 1;
		low[axis] = whole[axis] > 0 ? (whole[axis] - 1) / BRICK_CELLS : 0;
		high[axis] = whole[axis] + 1 < cells ? (whole[axis] + 1) / BRICK_CELLS : bricks - 1;
	}
	for (place[2] = low[2]; place[2] <= high[2]; place[2]++)
		for (place[1] = low[1]; place[1] <= high[1]; place[1]++)
			for (place[0] = low[0]; place[0] <= high[0]; place[0]++) {
				struct brick *brick = require_brick(job, place);

				for (int i = 0; brick && i < 8; i++) {
					int within[3];
					float share = 1;

					for (int axis = 0; axis < 3; axis++) {
						within[axis] = whole[axis] + (i >> axis & 1) -
						               BRICK_CELLS * place[axis];
						share *= within[axis] < 0 ||
						                         within[axis] > BRICK_CELLS
						                 ? 0
						                 : share_of(at[axis],
						                            whole[axis] +
						                                    (i >> axis & 1),
						                            cells);
					}
					if (share > 0)
						voxel_add(&brick->voxels[BRICK_INDEX(
								  within[0], within[1], within[2])],
						          speck, share);
				}
			}
}

static void
add_to_floors(struct texel_volume *volume, struct vec3 point, const union voxel *speck)
{
	const double height = point.z * VOLUME_FLOORS;

	for (int floor = (int)height; floor <= (int)height + 1 && floor <= VOLUME_FLOORS; floor++)
		voxel_add(&texel_volume_floors(volume)[floor], speck,
		          share_of(height, floor, VOLUME_FLOORS));
}

static void
add_to_plan(const struct building *job, struct vec3 point, const union voxel *speck)
{
	const float *terms = speck->terms;

	job->plan[(int)fmin(point.y * PLAN_SIDE, PLAN_SIDE - 1)]
		 [(int)fmin(point.x * PLAN_SIDE, PLAN_SIDE - 1)] +=
		sqrtf(terms[VOXEL_ZZ] * VOXEL_AREA(terms)) * PLAN_SIDE * PLAN_SIDE;
}

/* A sheet right across the texel lets less through than as many specks would. */
static float
wholeness_of(float plan[PLAN_SIDE][PLAN_SIDE])
{
	double depth = 0, clarity = 0;

	for (int i = 0; i < PLAN_SIDE * PLAN_SIDE; i++) {
		depth += plan[i / PLAN_SIDE][i % PLAN_SIDE] / (PLAN_SIDE * PLAN_SIDE);
		clarity +=
			fmax(1 - plan[i / PLAN_SIDE][i % PLAN_SIDE], 0) / (PLAN_SIDE * PLAN_SIDE);
	}
	return (float)clamp((exp(-depth) - clarity - 0.1) / 0.15, 0, 1);
}

static union voxel
speck_of(struct vec3 n, int side, struct vec3 color, double area)
{
	const double terms[VOXEL_TERMS] = {n.x * n.x,  n.y * n.y, n.z * n.z,  n.x * n.y,
	                                   n.x * n.z,  n.y * n.z, side * n.x, side * n.y,
	                                   side * n.z, color.x,   color.y,    color.z};
	union voxel speck;

	for (int i = 0; i < VOXEL_TERMS; i++)
		speck.terms[i] = (float)(terms[i] * (side ? area / 2 : area));
	return speck;
}

/* In rows from the corner that faces the shortest side, so that a sliver takes few specks. */
static void
add_triangle(const struct building *job, const struct mesh *mesh, const uint32_t face[3], int side)
{
	struct vec3 corners[3], colors[3];
	double sides[3];

	for (int i = 0; i < 3; i++)
		sides[i] = vec3_distance(
			vec3_load_floats(mesh->vertices + 3 * (size_t)face[(i + 1) % 3]),
			vec3_load_floats(mesh->vertices + 3 * (size_t)face[(i + 2) % 3]));
	const int apex = sides[0] <= fmin(sides[1], sides[2]) ? 0 : sides[1] <= sides[2] ? 1 : 2;

	for (int i = 0; i < 3; i++) {
		corners[i] = vec3_load_floats(mesh->vertices + 3 * (size_t)face[(apex + i) % 3]);
		colors[i] = vec3_load_floats(mesh->colors + 3 * (size_t)face[(apex + i) % 3]);
	}
	const struct vec3 span = vec3_normal(corners[0], corners[1], corners[2]),
			  normal = vec3_unit(span, vec3(0, 0, 1));
	const double fineness = FINENESS * fmax(BRICK_CELLS << job->level, PLAN_SIDE / 2.0);
	const int rows =
		(int)clamp(ceil(fmax(sides[0], fmax(sides[1], sides[2])) * fineness), 1, 2048);

	for (int row = 0; row < rows && !error_failed(job->err); row++) {
		const double out = (row + 0.5) / rows;
		const int count = (int)clamp(ceil(sides[apex] * out * fineness), 1, 2048);

		for (int i = 0; i < count; i++) {
			const double across = (i + 0.5) / count;
			const struct vec3 point =
				vec3_mix(corners[0], vec3_mix(corners[1], corners[2], across), out);
			const union voxel speck = speck_of(
				normal, side,
				vec3_mix(colors[0], vec3_mix(colors[1], colors[2], across), out),
				vec3_length(span) * out / (rows * count));

			if (!(fabs(point.x - 0.5) <= 0.5 && fabs(point.y - 0.5) <= 0.5 &&
			      fabs(point.z - 0.5) <= 0.5))
				continue;
			add_speck(job, point, &speck);
			if (job->level == job->volume->depth)
				add_to_plan(job, point, &speck);
			if (job->level == 0)
				add_to_floors(job->volume, point, &speck);
		}
	}
}

/* The bricks of a level follow those of the last. */
static double
usual_area(const struct texel_volume *volume, size_t first, int level)
{
	double sum = 1e-30, square = 0;

	for (size_t i = first; i < volume->bricks.count; i++)
		for (int k = 0; k < BRICK_CELLS * BRICK_CELLS * BRICK_CELLS; k++) {
			const float *terms =
				volume->bricks.items[i]
					.voxels[BRICK_INDEX(k % BRICK_CELLS,
			                                    k / BRICK_CELLS % BRICK_CELLS,
			                                    k / BRICK_CELLS / BRICK_CELLS)]
					.terms;
			const double area = VOXEL_AREA(terms) +
			                    vec3_length(vec3_load_floats(terms + VOXEL_FRONT));

			sum += area;
			square += area * area;
		}
	return square / sum / (BRICK_CELLS << level);
}

/* Coarse voxels fill up with many specks, so a level is no more solid than the finer ones. */
bool
texel_volume_build(struct texel_volume *volume, const struct texel_content *content, int resolution,
                   struct error *err)
{
	const struct mesh mesh = mesh_buffer_view(&content->mesh);
	float plan[PLAN_SIDE][PLAN_SIDE] = {{0}};

	*volume = (struct texel_volume){0};
	for (size_t i = 0; i < content->sides.count; i++)
		volume->has_fronts |= content->sides.items[i] != 0;
	while (volume->depth < VOLUME_MOST_DEPTH && BRICK_CELLS << volume->depth < resolution)
		volume->depth++;
	while (volume->nodes.count <= VOLUME_ROOT)
		if (!add_node(volume, err))
			return false;
	for (int level = 0; level <= volume->depth; level++) {
		const size_t first = level == 0 ? VOLUME_ROOT : volume->bricks.count;

		for (size_t face = 0; face < mesh.face_count && !error_failed(err); face++)
			add_triangle(&(struct building){volume, level, plan, err}, &mesh,
			             mesh.faces + 3 * face,
			             content->sides.items[mesh.faces[3 * face]]);
		volume->solidity[level] = (float)clamp(
			(usual_area(volume, first, level) - SPECKS) / (SHEET - SPECKS), 0, 1);
	}
	for (int level = volume->depth - 1; level >= 0; level--)
		volume->solidity[level] =
			fminf(volume->solidity[level],
		              volume->solidity[level + 1] * (level < 2 ? 0.5f : 1));
	volume->wholeness = wholeness_of(plan);
	for (int level = 0; level <= volume->depth; level++)
		volume->solidity[level] = fmaxf(volume->solidity[level], volume->wholeness);
	return !error_failed(err);
}

void
texel_volume_free(struct texel_volume *volume)
{
	list_free(&volume->nodes);
	list_free(&volume->bricks);
}
