#include "formats/morph_basis.h"

#include <math.h>
#include <string.h>

/* In all the targets of one shape; but any shape may have a few. */
enum { MOST_NUMBERS = 1 << 26, FEW_TARGETS = 8 };

bool
morph_basis_open(struct morph_basis *basis, const float *shape, size_t size, float tolerance,
                 struct error *err)
{
	*basis = (struct morph_basis){.size = size,
	                              .tolerance = tolerance,
	                              .base = memory_new(size, sizeof(float), err),
	                              .rest = memory_new(size, sizeof(float), err)};
	if (!basis->base || !basis->rest)
		return false;
	memcpy(basis->base, shape, size * sizeof(float));
	return true;
}

static double
dot(const float *a, const float *b, size_t size)
{
	double sum = 0;

	for (size_t i = 0; i < size; i++)
		sum += (double)a[i] * b[i];
	return sum;
}

/* Moves what the targets can make from the rest into the weights. True if that is enough. */
static bool
project(struct morph_basis *basis)
{
	float worst = 0;

	for (size_t t = 0; t < basis->targets.count; t++) {
		const float *target = basis->targets.items[t];
		const float share = (float)dot(basis->rest, target, basis->size);

		for (size_t i = 0; i < basis->size; i++)
			basis->rest[i] -= share * target[i];
		basis->weights[t] += share;
	}
	for (size_t i = 0; i < basis->size; i++)
		worst = fmaxf(worst, fabsf(basis->rest[i]));
	return worst <= basis->tolerance;
}

static bool
add_target(struct morph_basis *basis, struct error *err)
{
	const size_t count = basis->targets.count;
	const double length = sqrt(dot(basis->rest, basis->rest, basis->size));

	if (count == MORPH_BASIS_MOST ||
	    (count >= FEW_TARGETS && count * basis->size > MOST_NUMBERS)) {
		basis->is_short = true;
		return true;
	}
	float *target = list_reserve(&basis->targets, count + 1, err)
	                        ? memory_new(basis->size, sizeof *target, err)
	                        : NULL;
	if (!target)
		return false;
	for (size_t i = 0; i < basis->size; i++)
		target[i] = (float)(basis->rest[i] / length);
	basis->weights[count] = length;
	basis->targets.items[basis->targets.count++] = target;
	return true;
}

bool
morph_basis_fit(struct morph_basis *basis, const float *shape, struct error *err)
{
	for (size_t i = 0; i < basis->size; i++)
		basis->rest[i] = shape[i] - basis->base[i];
	memset(basis->weights, 0, sizeof basis->weights);

	/* One pass leaves enough rounding to tilt a new target, and a second takes it out. */
	for (int pass = 0; pass < 2; pass++)
		if (project(basis))
			return true;
	return add_target(basis, err);
}

void
morph_basis_free(struct morph_basis *basis)
{
	for (size_t i = 0; i < basis->targets.count; i++)
		free(basis->targets.items[i]);
	list_free(&basis->targets);
	free(basis->base);
	free(basis->rest);
	*basis = (struct morph_basis){0};
}
