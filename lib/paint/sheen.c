#include "paint/sheen.h"

#include "math/least.h"

enum { RINGS = 24, SPOKES = 12 };

/* By the midpoint rule, in rings that crowd toward the horizon, where the lobe is. */
static float
integrate(float roughness, float to_eye)
{
	float sum = 0;

	for (int spoke = 0; spoke < SPOKES; spoke++) {
		const float aside = sqrtf(1 - to_eye * to_eye) *
		                    cosf((float)M_PI * ((float)spoke + 0.5f) / SPOKES);

		for (int ring = 0; ring < RINGS; ring++) {
			const float root = ((float)ring + 0.5f) / RINGS, to_lamp = root * root;
			const float between =
				to_lamp * to_eye + aside * sqrtf(1 - to_lamp * to_lamp);
			const float to_half = (to_lamp + to_eye) / sqrtf(2 + 2 * between);

			sum += sheen_lobe(roughness, to_half, to_lamp, to_eye) * 4 * to_lamp * root;
		}
	}
	return sum / (RINGS * SPOKES);
}

void
sheen_measure(struct sheen_table *table)
{
	for (int row = 0; row < SHEEN_STEPS; row++)
		for (int column = 0; column < SHEEN_STEPS; column++) {
			const float root = (float)column / (SHEEN_STEPS - 1);

			table->albedos[row][column] =
				integrate(SHEEN_SMOOTHEST + (1 - SHEEN_SMOOTHEST) * (float)row /
			                                            (SHEEN_STEPS - 1),
			                  root * root);
		}
}

/* Where a fraction lies among the steps. Returns the one before it. */
static int
locate(float fraction, float *share)
{
	const float place = clampf(fraction, 0, 0.9999f) * (SHEEN_STEPS - 1);

	*share = place - (float)(int)place;
	return (int)place;
}

float
sheen_albedo(const struct sheen_table *table, float roughness, float to_eye)
{
	float down, across;
	const int row = locate((roughness - SHEEN_SMOOTHEST) / (1 - SHEEN_SMOOTHEST), &down),
		  column = locate(to_eye > 0 ? sqrtf(to_eye) : 0, &across);
	const float *low = &table->albedos[row][column], *high = &table->albedos[row + 1][column];

	return (low[0] + (low[1] - low[0]) * across) * (1 - down) +
	       (high[0] + (high[1] - high[0]) * across) * down;
}
