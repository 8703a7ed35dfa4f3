/*
 * Where the pins stand. A place is in cells, right and down from the top left corner. A length is
 * in spacings: the side of a square that is as large as a cell.
 */
#pragma once

#include <math.h>

enum lattice_type { LATTICE_HEXAGONAL, LATTICE_RECTANGULAR, LATTICE_ANISOTROPIC };

struct lattice {
	enum lattice_type type;
	int columns, rows;
	double cell[2]; /* its width and height, in spacings */
};

/* The rows after which their shifts repeat. */
static inline int
lattice_period(const struct lattice *lattice)
{
	return lattice->type == LATTICE_HEXAGONAL     ? 2
	       : lattice->type == LATTICE_ANISOTROPIC ? 3
	                                              : 1;
}

/* The place of a row's first pin across its cell. The row may be outside the lattice. */
static inline double
lattice_shift(const struct lattice *lattice, int row)
{
	const int period = lattice_period(lattice);

	return ((row % period + period) % period + 0.5) / period;
}

/* The usual width of a cell over its height. */
static inline double
lattice_usual_shape(enum lattice_type type)
{
	return type == LATTICE_HEXAGONAL ? 2 / sqrt(3) : type == LATTICE_ANISOTROPIC ? 0.5 : 1;
}
