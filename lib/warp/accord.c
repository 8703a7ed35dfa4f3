#include "warp/accord.h"

#include "math/correlation.h"
#include "warp/transfer.h"

/* So many places a side are compared, and at least a third must be in both pictures. */
enum { SIDE = 32, FEWEST = SIDE * SIDE / 3 };

/* The factors that are tried, as powers of 2, reach the scales of maps of 16 bits. */
enum { OCTAVES = 10, STEPS_AN_OCTAVE = 24 };

#define GOOD 0.7

/* Between pixels along a row, which is where disparity goes. */
static double
brightness_at(const struct reference *reference, double x, int y)
{
	const double left = floor(x - 0.5);
	const quartet *pixels = reference_row(reference, y) + (int)left;
	const quartet color = pixels[0] + (pixels[1] - pixels[0]) * (float)(x - 0.5 - left);

	return color[0] + color[1] + color[2];
}

double
accord_measure(const struct reference pair[2], double factor)
{
	const struct projector *from = &pair[0].projector, *to = &pair[1].projector;
	const struct transfer transfer = transfer_between(from, to);
	struct correlation sums = {0};

	for (int i = 0; i < SIDE * SIDE; i++) {
		const int x = (2 * (i % SIDE) + 1) * from->width / (2 * SIDE),
			  y = (2 * (i / SIDE) + 1) * from->height / (2 * SIDE);
		const struct vec3 at = transfer_apply(&transfer, x + 0.5, y + 0.5,
		                                      factor * plane_row(&pair->nearness, y)[x]);
		const double u = at.x / at.z, v = at.y / at.z;

		if (!(at.z > 0 && u >= 0 && u < to->width && v >= 0 && v < to->height))
			continue;
		correlation_add(&sums, brightness_at(&pair[0], x + 0.5, y),
		                brightness_at(&pair[1], u, (int)v));
	}
	return sums.count >= FEWEST ? correlation_of(&sums, 1e-3, NAN) : NAN;
}

double
accord_find_factor(const struct reference pair[2])
{
	/* It must leave less than a third of the discord, and a little is always left. */
	double best = 1, bar = fmax(1 - (0.97 - accord_measure(pair, 1)) / 3, GOOD);

	for (int i = -OCTAVES * STEPS_AN_OCTAVE; i <= OCTAVES * STEPS_AN_OCTAVE && bar < 1; i++)
		for (int sign = 1; sign >= -1; sign -= 2) {
			const double factor = sign * exp2((double)i / STEPS_AN_OCTAVE),
				     accord = accord_measure(pair, factor);

			if (accord > bar) {
				bar = accord;
				best = factor;
			}
		}
	return best;
}
