/* How far marks miss their edges, and the descent that lessens it. */
#include "blocks/fitting.h"

#include <string.h>

#include "math/least.h"

/* Of the pull on a lens toward the usual one, in square mils. */
#define LENS_PULL 0.5

bool
fitting_create(struct fitting *fitting, const struct brief *brief, struct error *err)
{
	const size_t count = 7 * brief->photos.count + brief->unknowns.count;

	*fitting = (struct fitting){.brief = brief, .count = (int)count};
	return (fitting->uses = memory_new(brief->marks.count, sizeof *fitting->uses, err)) &&
	       (fitting->step = memory_new(count, sizeof *fitting->step, err)) &&
	       (fitting->tried = memory_new(count, sizeof *fitting->tried, err)) &&
	       normal_create(&fitting->normal, fitting->count, err);
}

void
fitting_free(struct fitting *fitting)
{
	free(fitting->uses);
	free(fitting->step);
	free(fitting->tried);
	normal_free(&fitting->normal);
}

struct vec3
fitting_ray(const struct brief *brief, const struct brief_mark *mark, int end, double lens)
{
	const struct brief_photo *photo = &brief->photos.items[mark->photo];
	const double mils =
		FITTING_MILS / sqrt(photo->width * photo->width + photo->height * photo->height);

	return vec3((mark->ends[end].x - photo->center.x) * mils,
	            (photo->center.y - mark->ends[end].y) * mils, -FITTING_MILS * exp(lens));
}

static double
flat_length(struct vec3 normal)
{
	return sqrt(normal.x * normal.x + normal.y * normal.y) + 1e-30;
}

struct sighting
fitting_sight(const struct fitting *fitting, const double *estimate, const struct brief_mark *mark)
{
	const struct block *block = &fitting->brief->blocks.items[mark->block];
	struct sighting seen = {
		.rotation = quat_from_spin(vec3_load(estimate + fitting_spin(mark->photo)))};

	for (int end = 0; end < 2; end++) {
		seen.rays[end] = fitting_ray(fitting->brief, mark, end,
		                             estimate[fitting_lens(fitting, mark->photo)]);
		seen.ends[end] = vec3_sub(block_corner(block, mark->edge.corners[end],
		                                       estimate + fitting_lengths(fitting)),
		                          vec3_load(estimate + fitting_position(mark->photo)));
	}
	seen.along =
		brief_mark_slopes(mark) ? vec3_sub(seen.ends[1], seen.ends[0]) : mark->direction;
	seen.normal =
		quat_rotate(quat_inverse(seen.rotation), vec3_cross(seen.ends[0], seen.along));
	for (int end = 0; end < 2; end++)
		seen.misses[end] = vec3_dot(seen.normal, seen.rays[end]) / flat_length(seen.normal);
	return seen;
}

double
fitting_square_miss(const struct fitting *fitting, const double *estimate,
                    const struct brief_mark *mark)
{
	const struct sighting seen = fitting_sight(fitting, estimate, mark);

	return lesser(sighting_square_miss(&seen), 1e12);
}

void
fitting_add_end(const struct fitting *fitting, struct normal_row *row,
                const struct brief_mark *mark, int end, struct vec3 vector)
{
	const struct block *block = &fitting->brief->blocks.items[mark->block];
	const struct vec3 own = block_turn(block, vector, -1);

	for (int axis = 0; axis < 3; axis++) {
		const struct sum *sum = block_coordinate(block, mark->edge.corners[end], axis);
		const double slope = vec3_part(own, axis);

		normal_row_add(row, fitting_position(mark->photo) + axis, -vec3_part(vector, axis));
		for (int i = 0; i < sum->count && slope != 0; i++)
			normal_row_add(row, fitting_lengths(fitting) + sum->terms[i].unknown,
			               slope * sum->terms[i].factor);
	}
}

static void
add_miss(const struct fitting *fitting, const struct brief_mark *mark, const struct sighting *seen,
         int end, double weight)
{
	const struct vec3 normal = seen->normal, ray = seen->rays[end];
	const double length = flat_length(normal);

	/* How the miss grows with the normal, in the camera's space and in the world's. */
	const struct vec3 own =
		vec3_scale(vec3_step(ray, vec3(normal.x, normal.y, 0), -seen->misses[end] / length),
	                   1 / length);
	const struct vec3 slope = quat_rotate(seen->rotation, own), spin = vec3_cross(own, normal);
	struct normal_row row;

	row.count = 0;
	row.target = -seen->misses[end];
	for (int axis = 0; axis < 3; axis++)
		normal_row_add(&row, fitting_spin(mark->photo) + axis, vec3_part(spin, axis));
	if (fitting->brief->photos.items[mark->photo].focal == 0)
		normal_row_add(&row, fitting_lens(fitting, mark->photo), ray.z * normal.z / length);
	if (brief_mark_slopes(mark)) {
		fitting_add_end(fitting, &row, mark, 0, vec3_cross(seen->ends[1], slope));
		fitting_add_end(fitting, &row, mark, 1, vec3_cross(slope, seen->ends[0]));
	} else {
		fitting_add_end(fitting, &row, mark, 0, vec3_cross(seen->along, slope));
	}
	normal_add(&fitting->normal, &row, weight);
}

static bool
is_pulled(const struct fitting *fitting, size_t photo)
{
	return !fitting->ties_lenses && fitting->brief->photos.items[photo].focal == 0;
}

double
fitting_cost(const struct fitting *fitting, const double *estimate, double tolerance)
{
	const struct brief *brief = fitting->brief;
	const double square = tolerance * tolerance;
	double cost = 0;

	for (size_t i = 0; i < brief->marks.count; i++)
		if (fitting->uses[i])
			cost += log1p(
				fitting_square_miss(fitting, estimate, &brief->marks.items[i]) /
				square);
	for (size_t i = 0; i < brief->photos.count; i++)
		if (is_pulled(fitting, i))
			cost += LENS_PULL / (2 * square) *
			        pow(estimate[fitting_lens(fitting, i)] - FITTING_USUAL_LENS, 2);
	return cost;
}

void
fitting_linearize(const struct fitting *fitting, const double *estimate, double tolerance)
{
	const struct brief *brief = fitting->brief;

	normal_clear(&fitting->normal);
	for (size_t i = 0; i < brief->marks.count; i++) {
		if (!fitting->uses[i])
			continue;
		const struct sighting seen =
			fitting_sight(fitting, estimate, &brief->marks.items[i]);

		for (int end = 0; end < 2; end++)
			add_miss(fitting, &brief->marks.items[i], &seen, end,
			         sighting_trust(&seen, tolerance));
	}
	for (size_t i = 0; i < brief->photos.count; i++)
		if (is_pulled(fitting, i))
			normal_pull(&fitting->normal, fitting_lens(fitting, i),
			            FITTING_USUAL_LENS - estimate[fitting_lens(fitting, i)],
			            LENS_PULL);
}

static void
try_step(const struct fitting *fitting, const double *estimate, double damping)
{
	memcpy(fitting->step, fitting->normal.values, (size_t)fitting->count * sizeof *estimate);
	normal_factor(&fitting->normal, damping, 1e-3 + 1e3 * damping);
	normal_solve(&fitting->normal, fitting->step);
	for (int i = 0; i < fitting->count; i++)
		fitting->tried[i] = estimate[i] + fitting->step[i];
	for (size_t photo = 0; photo < fitting->brief->photos.count; photo++) {
		const int at = fitting_spin(photo);

		vec3_store(fitting->tried + at,
		           quat_spin(quat_mul(quat_from_spin(vec3_load(estimate + at)),
		                              quat_from_spin(vec3_load(fitting->step + at)))));
	}
}

void
fitting_adjust(const struct fitting *fitting, double *estimate, double tolerance, int rounds)
{
	double cost = fitting_cost(fitting, estimate, tolerance), damping = 1e-4;

	fitting_linearize(fitting, estimate, tolerance);
	for (int round = 0; round < rounds && damping < 1e3; round++) {
		try_step(fitting, estimate, damping);
		const double lower = fitting_cost(fitting, fitting->tried, tolerance);

		if (!(lower < cost)) {
			damping *= 8;
			continue;
		}
		memcpy(estimate, fitting->tried, (size_t)fitting->count * sizeof *estimate);
		if (cost - lower < 1e-5 * cost && damping < 1e-6)
			break;
		cost = lower;
		damping = greater(damping / 6, 1e-11);
		fitting_linearize(fitting, estimate, tolerance);
	}
}
