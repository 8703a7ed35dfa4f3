/*
 * Contact shading within a coat, as if it were level and the same all over. It is what the direct
 * mode's rays would find among the triangles: a hit hides the sky less as it nears the reach.
 */
#include "texel/coat.h"

enum { SLOPES = 12, TURNS = 8 };

/* The share of the sky that what is hit takes away. */
#define HIDDEN 0.95

static double
hidden_along(const struct texel_coat *coat, const double *depths, int floor, double rise,
             double reach, bool is_grounded)
{
	const double stride = coat->height / VOLUME_FLOORS / fabs(rise);
	const int way = rise > 0 ? 1 : -1;
	double clear = 1, hidden = 0, gone = 0;

	for (; floor + way >= 0 && floor + way <= VOLUME_FLOORS; floor += way) {
		const double stopped =
			clear * (1 - exp(-(depths[floor] + depths[floor + way]) / 2 * stride));

		hidden += stopped * fmax(1 - (gone + stride / 2) / reach, 0);
		clear -= stopped;
		gone += stride;
	}
	return hidden + (way < 0 && is_grounded ? clear * fmax(1 - gone / reach, 0) : 0);
}

/* How much of the cosine's weight about a normal falls on the directions of one rise. */
static double
weight_of(double tilt, double rise)
{
	double sum = 0;

	for (int turn = 0; turn < TURNS; turn++)
		sum += fmax(tilt * rise + sqrt((1 - tilt * tilt) * (1 - rise * rise)) *
		                                  cos(M_PI * (turn + 0.5) / TURNS),
		            0);
	return 4 * sum / (TURNS * SLOPES);
}

void
texel_coat_measure_sky(struct texel_coat *coat, double reach)
{
	const struct texel_volume *volume = coat->reel->volumes.items;
	const bool is_grounded = !thing_int(coat->texels->node, KEY_ALONE);

	for (int floor = 0; floor <= VOLUME_FLOORS; floor++)
		for (int tilt = 0; tilt < OPENNESS_TILTS; tilt++)
			coat->openness[floor][tilt] = 1;
	for (int slope = 0; slope < SLOPES && reach > 0 && coat->width * coat->height > 0;
	     slope++) {
		const double rise = (2 * slope + 1.0) / SLOPES - 1,
			     across = sqrt((1 - rise * rise) / 2) / coat->width;
		double depths[VOLUME_FLOORS + 1], weights[OPENNESS_TILTS];

		for (int floor = 0; floor <= VOLUME_FLOORS; floor++)
			depths[floor] =
				0.5 * (voxel_depth(&texel_volume_floors(volume)[floor],
			                           vec3(across, across, rise / coat->height)) +
			               voxel_depth(&texel_volume_floors(volume)[floor],
			                           vec3(across, -across, rise / coat->height)));
		for (int tilt = 0; tilt < OPENNESS_TILTS; tilt++)
			weights[tilt] = weight_of(2.0 * tilt / (OPENNESS_TILTS - 1) - 1, rise);
		for (int floor = 0; floor <= VOLUME_FLOORS; floor++) {
			const double hidden = HIDDEN * hidden_along(coat, depths, floor, rise,
			                                            reach, is_grounded);

			for (int tilt = 0; tilt < OPENNESS_TILTS; tilt++)
				coat->openness[floor][tilt] -= (float)(weights[tilt] * hidden);
		}
	}
}
