/* Finds which points of a matter are neighbours, and which hang together. */
#include <string.h>

#include "base/sets.h"
#include "network/grains.h"

/* How far neighbours are looked for: short of the third shell of a close packing. */
#define SIGHT 1.7f
#define LOOSE_SIGHT 1.45f

enum {
	USUAL_NEIGHBOURS = 32, /* with more, a point's forces are eased to keep the step stable */
	MOST_NEIGHBOURS = 256,
};

struct neighbours {
	uint32_t items[MOST_NEIGHBOURS + 1];
	size_t count;
};

static float
distance_between(const struct grains *grains, size_t a, size_t b)
{
	const struct grain *p = &grains->places[a], *q = &grains->places[b];
	const float x = p->x - q->x, y = p->y - q->y, z = p->z - q->z;

	return sqrtf(x * x + y * y + z * z);
}

static bool
look_around(const struct grains *grains, size_t point, float sight, struct neighbours *found)
{
	const struct point_grid *grid = &grains->grid;
	const struct grain own = grains->places[point];
	struct point_run runs[POINT_GRID_MOST_RUNS];
	const int run_count = point_grid_near(grid, own.x, own.y, own.z, runs);
	size_t count = 0;

	for (int run = 0; run < run_count; run++)
		for (uint32_t i = runs[run].first; i < runs[run].end; i++) {
			const float x = grid->x.items[i] - own.x, y = grid->y.items[i] - own.y,
				    z = grid->z.items[i] - own.z;

			found->items[count] = grid->order.items[i];
			count += (x * x + y * y + z * z < sight * sight) &
			         (grid->order.items[i] != point);
			if (count > MOST_NEIGHBOURS)
				return false;
		}
	found->count = count;
	return true;
}

/* The row at this depth in the last block, which is added if need be; NULL on error. */
static struct grain_row *
row_at(struct grains *grains, size_t block, size_t depth, struct error *err)
{
	struct grain_rows *near = &grains->near;
	const size_t place = near->starts.items[block] + depth;

	if (place == near->rows.count) {
		if (!list_push(&near->rows, (struct grain_row){0}, err) ||
		    (grains->law.type == MATTER_AGGLOMERATE &&
		     !list_push(&near->slips, (struct grain_slips){0}, err)))
			return NULL;
		for (size_t lane = 0; lane < GRAIN_BLOCK; lane++)
			near->rows.items[place].other[lane] = (int32_t)(block * GRAIN_BLOCK + lane);
	}
	return &near->rows.items[place];
}

static float
first_rest(const struct grains *grains, float distance)
{
	switch (grains->law.type) {
	case MATTER_JELLY:
		return !grains->is_begun && distance < GRAIN_REACH ? distance : 0;
	case MATTER_AGGLOMERATE:
		return !grains->is_begun && distance < 1 ? distance : 1;
	default:
		return distance;
	}
}

/* A point's list as it is made. `marks` is that point + 1 for each that is yet to be listed. */
struct listing {
	struct grains *grains;
	uint32_t *marks;
	size_t point, depth;
};

/* The bonds of jelly are for good, however far they stretch. */
static bool
keep_old(struct listing *listing, struct error *err)
{
	struct grains *grains = listing->grains;
	const size_t block = listing->point / GRAIN_BLOCK, lane = listing->point % GRAIN_BLOCK;
	const size_t *starts = grains->spare.starts.items + block;

	for (size_t i = starts[0]; i < starts[1]; i++) {
		const struct grain_row *old = &grains->spare.rows.items[i];
		uint32_t *mark = &listing->marks[old->other[lane]];

		if (*mark != listing->point + 1 &&
		    !(grains->law.type == MATTER_JELLY && old->rest[lane] > 0))
			continue;
		struct grain_row *row = row_at(grains, block, listing->depth++, err);

		if (!row)
			return false;
		*mark = 0;
		row->other[lane] = old->other[lane];
		row->rest[lane] = old->rest[lane];
		for (int axis = 0; grains->law.type == MATTER_AGGLOMERATE && axis < 3; axis++)
			grains->near.slips.items[row - grains->near.rows.items].along[axis][lane] =
				grains->spare.slips.items[i].along[axis][lane];
	}
	return true;
}

static bool
add_new(struct listing *listing, const struct neighbours *found, struct error *err)
{
	struct grains *grains = listing->grains;
	const size_t block = listing->point / GRAIN_BLOCK, lane = listing->point % GRAIN_BLOCK;

	for (size_t i = 0; i < found->count; i++) {
		const uint32_t other = found->items[i];

		if (listing->marks[other] == 0)
			continue;
		struct grain_row *row = row_at(grains, block, listing->depth++, err);

		if (!row)
			return false;
		row->other[lane] = (int32_t)other;
		row->rest[lane] =
			first_rest(grains, distance_between(grains, listing->point, other));
	}
	return true;
}

static bool
list_point(struct grains *grains, size_t point, float sight, struct error *err)
{
	struct listing listing = {grains, grains->pieces, point, 0};
	struct neighbours found = {0};

	if (!look_around(grains, point, sight, &found))
		return error_set(err,
		                 "a point has over %d neighbours; its points start too close "
		                 "for their spacing, or have been crushed",
		                 MOST_NEIGHBOURS);
	for (size_t i = 0; i < found.count; i++)
		listing.marks[found.items[i]] = (uint32_t)point + 1;
	if ((grains->is_begun && !keep_old(&listing, err)) || !add_new(&listing, &found, err))
		return false;
	grains->velocities[point].more =
		listing.depth > USUAL_NEIGHBOURS ? USUAL_NEIGHBOURS / (float)listing.depth : 1;
	return true;
}

static void
join_neighbours(struct grains *grains, uint32_t point)
{
	const size_t *starts = grains->near.starts.items + point / GRAIN_BLOCK;
	uint32_t *pieces = grains->pieces, own = point;

	pieces[point] = point;
	for (size_t i = starts[0]; i < starts[1]; i++) {
		const uint32_t other =
			(uint32_t)grains->near.rows.items[i].other[point % GRAIN_BLOCK];

		if (other >= point || pieces[other] == own ||
		    distance_between(grains, point, other) > GRAIN_CLING)
			continue;
		own = sets_join(pieces, own, other);
	}
	pieces[point] = own;
}

static void
find_pieces(struct grains *grains)
{
	for (uint32_t i = 0; i < grains->count; i++)
		join_neighbours(grains, i);
	sets_settle(grains->pieces, grains->count);
}

bool
grains_find_neighbours(struct grains *grains, struct error *err)
{
	const float sight = grains->law.type == MATTER_AGGLOMERATE ? LOOSE_SIGHT : SIGHT;
	const struct grain_rows old = grains->near;
	struct grain_rows *near = &grains->near;

	*near = grains->spare;
	grains->spare = old;
	near->rows.count = near->slips.count = near->starts.count = 0;
	memcpy(grains->listed, grains->places, grains->count * sizeof *grains->listed);
	memset(grains->pieces, 0, grains->block_count * GRAIN_BLOCK * sizeof *grains->pieces);
	if (!point_grid_build(&grains->grid, &grains->places->x, &grains->places->y,
	                      &grains->places->z, sizeof(struct grain) / sizeof(float),
	                      grains->count, sight, err))
		return false;
	for (size_t i = 0; i < grains->count; i++)
		if ((i % GRAIN_BLOCK == 0 && !list_push(&near->starts, near->rows.count, err)) ||
		    !list_point(grains, i, sight, err))
			return false;
	if (!list_push(&near->starts, near->rows.count, err))
		return false;
	find_pieces(grains);
	return true;
}
