/*
 * A gain for each photograph and one vignette for all, in each colour, by least squares on the
 * logarithms of what overlaps. Under a power curve a gain in light is a gain in stored values.
 */
#include <string.h>

#include "math/dense.h"
#include "panorama/turn.h"

enum { STEPS = 32, ROUNDS = 6, TERMS = 4 };

/* One point, as two photographs show it. */
struct reading {
	int photos[2];
	float squares[2]; /* of its distances from their middles */
	rgba ratio;       /* the logarithm of the second over the first */
	rgba weight;
};

typedef LIST(struct reading) readings;

static float
square_of(const struct turn *turn, struct spot spot)
{
	return lesser((float)((spot.x * spot.x + spot.y * spot.y) / turn->lens.corner), 1.0f);
}

static struct reading
read_point(const struct turn *turn, const struct link *link, struct spot from, struct spot to)
{
	const struct photo *a = &turn->photos.items[link->from], *b = &turn->photos.items[link->to];
	const rgba own = photo_color(a, from), other = photo_color(b, to);
	struct reading reading = {
		{link->from, link->to}, {square_of(turn, from), square_of(turn, to)}, {0}, {0}};

	for (int i = 0; i < 3 && lesser(own[RGBA_ALPHA], other[RGBA_ALPHA]) > 0.9f; i++) {
		const float least = lesser(lesser(own[i], other[i]), 0.4f);

		if (least > 1e-4f && own[i] < a->white && other[i] < b->white) {
			reading.ratio[i] = logf(other[i] / own[i]);
			reading.weight[i] = least * least;
		}
	}
	return reading;
}

static bool
read_overlap(readings *all, const struct turn *turn, const struct link *link, struct error *err)
{
	const struct photo *a = &turn->photos.items[link->from], *b = &turn->photos.items[link->to];
	const struct mat3 across = lens_turn(turn->turns[link->from], turn->turns[link->to]);

	for (int row = 0; row < STEPS; row++)
		for (int column = 0; column < STEPS; column++) {
			const struct spot from = photo_grid_spot(a, column, row, STEPS, STEPS);
			const struct spot to = lens_carry(&turn->lens, across, from);

			if (photo_margin(b, to) * b->cells_per_pixel > 1 &&
			    !list_push(all, read_point(turn, link, from, to), err))
				return false;
		}
	return true;
}

/* The unknowns are the gains, and then the vignette. */
struct fitting {
	int size;
	double *known, *values, *matrix;
};

/* What is further out than `tolerance` has moved, or is an edge that is not quite in place. */
static void
add_reading(const struct fitting *fit, const struct reading *reading, int channel, double tolerance)
{
	const double a = reading->squares[0], b = reading->squares[1];
	const int unknowns[TERMS] = {reading->photos[0], reading->photos[1], fit->size - 2,
	                             fit->size - 1};
	const double factors[TERMS] = {1, -1, a - b, a * a - b * b};
	double off = -reading->ratio[channel];

	for (int i = 0; i < TERMS; i++)
		off += factors[i] * fit->known[unknowns[i]];
	const double weight = reading->weight[channel] / (1 + off * off / (tolerance * tolerance));

	for (int i = 0; i < TERMS; i++) {
		fit->values[unknowns[i]] += weight * factors[i] * reading->ratio[channel];
		for (int j = 0; j < TERMS; j++)
			fit->matrix[unknowns[i] * fit->size + unknowns[j]] +=
				weight * factors[i] * factors[j];
	}
}

/* A slight pull towards no change keeps the mean of the gains at none. */
static void
fit_channel(const struct fitting *fit, const readings *all, int channel)
{
	const size_t size = (size_t)fit->size;

	memset(fit->known, 0, size * sizeof(double));
	for (int round = 0; round < ROUNDS; round++) {
		memset(fit->values, 0, size * sizeof(double));
		memset(fit->matrix, 0, size * size * sizeof(double));
		for (size_t i = 0; i < size; i++)
			fit->matrix[i * size + i] = i + 2 < size ? 1e-4 : 1e-2;
		for (size_t i = 0; i < all->count; i++)
			add_reading(fit, &all->items[i], channel,
			            fmax(0.5 * pow(0.3, round), 0.015));
		dense_solve(fit->matrix, fit->values, fit->size);
		memcpy(fit->known, fit->values, size * sizeof(double));
	}
}

bool
turn_expose(struct turn *turn, struct error *err)
{
	const size_t count = turn->photos.count, size = count + 2;
	double *memory = memory_new(size * (size + 2), sizeof(double), err);
	readings all = {0};
	bool is_done = memory != NULL;

	for (size_t i = 0; is_done && i < turn->links.count; i++)
		is_done = read_overlap(&all, turn, &turn->links.items[i], err);
	for (int channel = 0; is_done && channel < 3; channel++) {
		fit_channel(&(struct fitting){(int)size, memory, memory + size, memory + 2 * size},
		            &all, channel);
		for (size_t i = 0; i < size; i++)
			(i < count ? &turn->gains[i] : &turn->vignette[i - count])[0][channel] =
				(float)memory[i];
	}
	free(memory);
	list_free(&all);
	return is_done;
}

rgba
turn_gain(const struct turn *turn, size_t photo, struct spot spot)
{
	const float square = square_of(turn, spot);
	const rgba sum =
		turn->gains[photo] + square * (turn->vignette[0] + square * turn->vignette[1]);

	return (rgba){expf(sum[0]), expf(sum[1]), expf(sum[2]), 1};
}
