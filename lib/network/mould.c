#include "network/mould.h"

#include "volume/point_grid.h"
#include "volume/triangle.h"
#include "volume/winding.h"

/* In spacings: the least depth of a point that is kept, and how far points push each other. */
#define LEAST_DEPTH 0.1
#define ELBOW_ROOM 1.25

/* How far a point looks for the surface, in spacings. */
#define SIGHT 0.8

/* After so many, it looks again. The last rounds are short, for a corner has several walls. */
static const int nudges[] = {4, 6, 6, 6, 6, 2, 1, 1};

static struct triangle
face_of(const struct mould *mould, size_t face)
{
	struct triangle triangle;

	mesh_place_face(mould->mesh, face, mould->map, triangle.corners);
	return triangle;
}

bool
mould_make(struct mould *mould, const struct mesh *mesh, const struct affine *map,
           struct error *err)
{
	double volume = 0;

	*mould = (struct mould){.mesh = mesh, .map = map};
	mould->box = shape_bounds(&(struct shape){SHAPE_MESH, .mesh = *mesh}, map);
	for (size_t i = 0; i < mesh->face_count; i++) {
		const struct triangle face = face_of(mould, i);
		const struct vec3 *at = face.corners;

		volume += vec3_dot(vec3_sub(at[0], bounds_centre(mould->box)),
		                   vec3_normal(at[0], at[1], at[2]));
	}
	mould->volume = fabs(volume) / 6;
	return mesh->face_count == 0 || box_tree_build_faces(&mould->tree, mesh, map, err);
}

/*
 * It looks both ways, for the mesh may be open, along a line that is put a little aside so that it
 * meets no edge of a regular one.
 */
static bool
is_inside(const struct mould *mould, struct vec3 place)
{
	const struct vec3 near = vec3_step(place, vec3(0, M_SQRT2, M_PI), 1e-5 * mould->spacing);

	return winding_count(&mould->tree, mould->mesh, mould->map, near, 1) != 0 &&
	       winding_count(&mould->tree, mould->mesh, mould->map, near, -1) != 0;
}

/* The nearest bit of the surface. */
struct wall {
	const struct mould *mould;
	struct vec3 place, point;
	double distance;
};

static bool
measure_face(void *context, uint32_t face)
{
	struct wall *wall = context;
	const struct triangle triangle = face_of(wall->mould, face);
	const struct triangle_gap gap = triangles_gap(
		&triangle, &(struct triangle){{wall->place, wall->place, wall->place}});

	if (gap.distance < wall->distance) {
		wall->distance = gap.distance;
		wall->point = gap.on_a;
	}
	return true;
}

/* Its distance is infinite, or beyond the reach, if none is within that. */
static struct wall
wall_near(const struct mould *mould, struct vec3 place, double reach)
{
	struct wall wall = {mould, place, .distance = INFINITY};

	box_tree_near(&mould->tree, bounds_around(place, vec3(reach, reach, reach)), measure_face,
	              &wall);
	return wall;
}

bool
mould_holds(const struct mould *mould, struct vec3 place)
{
	const double depth = LEAST_DEPTH * mould->spacing;

	return is_inside(mould, place) && wall_near(mould, place, depth).distance > depth;
}

static struct vec3
kept_within(const struct wall *wall, struct vec3 place)
{
	if (wall->distance == INFINITY)
		return place;
	const struct vec3 inward = vec3_unit(vec3_sub(wall->place, wall->point), vec3(0, 0, 0));
	const double depth = vec3_dot(vec3_sub(place, wall->point), inward);

	return vec3_step(place, inward, fmax(wall->mould->spacing / 2 - depth, 0));
}

static struct vec3
push_of_others(const struct point_grid *grid, const float place[3], double room)
{
	struct point_run runs[POINT_GRID_MOST_RUNS];
	const int count = point_grid_near(grid, place[0], place[1], place[2], runs);
	struct vec3 sum = {0};

	for (int run = 0; run < count; run++)
		for (uint32_t i = runs[run].first; i < runs[run].end; i++) {
			const struct vec3 way =
				vec3(place[0] - grid->x.items[i], place[1] - grid->y.items[i],
			             place[2] - grid->z.items[i]);
			const double square = vec3_dot(way, way);

			if (square > 0 && square < room * room)
				sum = vec3_step(sum, way, room / sqrt(square) - 1);
		}
	return sum;
}

struct pressing {
	struct wall *walls;
	float *places; /* from the middle of the mould */
	struct point_grid grid;
};

static bool
nudge(const struct mould *mould, mote_list *motes, struct pressing *pressing, struct error *err)
{
	const double room = ELBOW_ROOM * mould->spacing;
	float *places = pressing->places;

	for (size_t i = 0; i < motes->count; i++)
		vec3_store_floats(places + 3 * i,
		                  vec3_sub(motes->items[i].place, bounds_centre(mould->box)));
	if (!point_grid_build(&pressing->grid, places, places + 1, places + 2, 3, motes->count,
	                      (float)room, err))
		return false;
	for (size_t i = 0; i < motes->count; i++)
		motes->items[i].place = kept_within(
			&pressing->walls[i],
			vec3_step(motes->items[i].place,
		                  push_of_others(&pressing->grid, places + 3 * i, room), 0.2));
	return true;
}

/* A point that has slipped out, past a wall that it did not know of, is put back. */
static bool
press_round(const struct mould *mould, mote_list *motes, struct pressing *pressing, int count,
            struct error *err)
{
	const double sight = SIGHT * mould->spacing;

	for (size_t i = 0; i < motes->count; i++)
		pressing->walls[i] = wall_near(mould, motes->items[i].place, sight);
	for (int i = 0; i < count; i++)
		if (!nudge(mould, motes, pressing, err))
			return false;
	for (size_t i = 0; i < motes->count; i++) {
		const struct wall *wall = &pressing->walls[i];
		struct vec3 *place = &motes->items[i].place;

		if (vec3_distance(*place, wall->place) >= fmin(wall->distance, sight) &&
		    !is_inside(mould, *place))
			*place = wall->place;
	}
	return true;
}

bool
mould_press(const struct mould *mould, mote_list *motes, struct error *err)
{
	struct pressing pressing = {.walls = memory_new(motes->count, sizeof(struct wall), err),
	                            .places = memory_new(motes->count, 3 * sizeof(float), err)};
	bool ok = pressing.walls && pressing.places;

	for (size_t round = 0; ok && round < COUNT_OF(nudges); round++)
		ok = press_round(mould, motes, &pressing, nudges[round], err);
	free(pressing.walls);
	free(pressing.places);
	point_grid_free(&pressing.grid);
	return ok;
}

void
mould_free(struct mould *mould)
{
	box_tree_free(&mould->tree);
}
