#include "cloth/folds.h"

/* The radius of a knot's ball, as a share of the length of its threads. */
#define BALL 0.46

/* How far the search goes, in the widths of the largest ball. */
#define SEARCH 2.6

void
folds_measure(struct piece *piece)
{
	const struct weave *weave = &piece->weave;

	piece->widest_ball = 0;
	for (size_t i = 0; i < weave->knots.count; i++) {
		const struct knot *knot = &weave->knots.items[i];
		const double radius = fmax(piece->stuff.thickness / 2,
		                           BALL * fmin(knot->width, 2 * weave->spacing));

		vec3_store_floats(piece->balls[i].rest, knot->rest);
		piece->balls[i].radius = (float)radius;
		piece->widest_ball = fmax(piece->widest_ball, 2 * radius);
	}
}

static bool
gather(struct folds *folds, struct piece *const *pieces, uint32_t place, struct error *err)
{
	const struct piece *piece = pieces[place];
	const struct vec3 offset = vec3_sub(piece->origin, pieces[0]->origin);

	if (!list_reserve(&folds->knots, folds->knots.count + piece->weave.knots.count, err))
		return false;
	for (uint32_t i = 0; i < piece->weave.knots.count; i++) {
		struct fold_knot *knot = &folds->knots.items[folds->knots.count++];

		*knot = (struct fold_knot){.piece = place, .knot = i};
		vec3_store_floats(knot->place, vec3_add(offset, bead_vector(piece->places[i])));
	}
	return true;
}

static bool
fill_columns(struct folds *folds, struct piece *const *pieces, struct error *err)
{
	const size_t count = folds->knots.count;

	for (int k = 0; k < FOLD_COLUMNS; k++) {
		if (!list_reserve(&folds->columns[k], count + POINT_GRID_SPARE, err))
			return false;
		for (size_t i = count; i < count + POINT_GRID_SPARE; i++)
			folds->columns[k].items[i] = 0;
	}
	for (size_t i = 0; i < count; i++) {
		const struct fold_knot *knot = &folds->knots.items[folds->grid.order.items[i]];
		const struct ball *ball = &pieces[knot->piece]->balls[knot->knot];
		const struct bead *velocity = &pieces[knot->piece]->velocities[knot->knot];
		const float row[FOLD_COLUMNS] = {ball->rest[0], ball->rest[1],     ball->rest[2],
		                                 velocity->x,   velocity->y,       velocity->z,
		                                 ball->radius,  (float)knot->piece};

#pragma GCC unroll 8
		for (int k = 0; k < FOLD_COLUMNS; k++)
			folds->columns[k].items[i] = row[k];
	}
	return true;
}

bool
folds_find(struct folds *folds, struct piece *const *pieces, size_t count, double seconds,
           struct error *err)
{
	double widest = 0;

	folds->list.count = folds->knots.count = 0;
	folds->leeway = INFINITY;
	for (uint32_t i = 0; i < count; i++) {
		if (pieces[i]->stuff.meets_itself && !gather(folds, pieces, i, err))
			return false;
		widest = fmax(widest, pieces[i]->stuff.meets_itself ? pieces[i]->widest_ball : 0);
	}
	if (folds->knots.count == 0)
		return true;
	const float *places = folds->knots.items->place;

	folds->leeway = (SEARCH - 1) * widest;
	return point_grid_build(&folds->grid, places, places + 1, places + 2,
	                        sizeof(struct fold_knot) / sizeof(float), folds->knots.count,
	                        (float)(SEARCH * widest), err) &&
	       fill_columns(folds, pieces, err) &&
	       SIMD_PICK(folds_search)(folds, pieces, (float)seconds, err);
}

static void
part(const struct fold *fold)
{
	struct piece *first = fold->pieces[0], *second = fold->pieces[1];
	struct bead *a = &first->places[fold->knots[0]], *b = &second->places[fold->knots[1]];
	const struct vec3 apart =
		vec3_sub(piece_place(second, fold->knots[1]), piece_place(first, fold->knots[0]));
	const double square = vec3_dot(apart, apart), lightness = a->lightness + b->lightness;

	if (square >= fold->distance * fold->distance || square == 0 || lightness == 0)
		return;
	const double length = sqrt(square), depth = fold->distance - length;
	const struct vec3 normal = vec3_scale(apart, 1 / length);
	const struct vec3 slip = vec3_reject(
		vec3_sub(piece_way(second, fold->knots[1]), piece_way(first, fold->knots[0])),
		normal);
	const double grip = sqrt(first->stuff.friction * second->stuff.friction /
	                         (vec3_dot(slip, slip) + 1e-300)) *
	                    depth;
	const struct vec3 way = vec3_step(vec3_scale(normal, depth), slip, grip < 1 ? -grip : -1);

	bead_move(a, way, -a->lightness / lightness);
	bead_move(b, way, b->lightness / lightness);
}

void
folds_solve(const struct folds *folds)
{
	for (size_t i = 0; i < folds->list.count; i++)
		part(&folds->list.items[i]);
}

void
folds_free(struct folds *folds)
{
	list_free(&folds->list);
	list_free(&folds->knots);
	point_grid_free(&folds->grid);
	for (int k = 0; k < FOLD_COLUMNS; k++)
		list_free(&folds->columns[k]);
}
