/* Gathering the steps of a march into glimpses. */
#include "texel/marching.h"

/* The weights at which a glimpse is full: among specks, and between two sheets. */
#define HEAVY 0.34f
#define LIGHT 0.1f

/* The solidity from which a level is taken for sheets. */
#define SOLID 0.9f

static struct glimpse *
open_glimpse(struct passing *passing)
{
	struct glimpse *glimpse = &passing->glimpses[passing->count++];

	glimpse->weight = glimpse->most = glimpse->color[0] = glimpse->color[1] =
		glimpse->color[2] = 0;
	glimpse->voxel = (union voxel){0};
	return glimpse;
}

/*
 * Among specks it stands where it has half its full weight, which varies smoothly from ray to ray.
 * Until then, and on a sheet, it stands at its weightiest step.
 */
static void
place_glimpse(const struct marching *job, struct glimpse *glimpse, floats weight)
{
	const struct texel_walk *walk = job->walk;
	const float *repeats = walk->coat->cells.items[walk->cell].repeats;
	float lacking = job->solidity < SOLID ? HEAVY / 2 - glimpse->weight : INFINITY,
	      most = glimpse->most, gone = 0;

	for (unsigned bits = lanes_bits(weight > 0); bits && lacking > 0; bits &= bits - 1) {
		const int i = __builtin_ctz(bits);

		if (weight[i] >= lacking) {
			most = 1;
			gone = job->gone[i] + job->stride * (lacking / weight[i] - 0.5f);
		} else if (weight[i] > most) {
			most = weight[i];
			gone = job->gone[i];
		}
		lacking -= weight[i];
	}
	if (most == glimpse->most)
		return;
	if (glimpse->most > 0 && (glimpse->cell != walk->cell || glimpse->coat != walk->coat))
		glimpse->voxel = (union voxel){0};
	glimpse->most = most;
	glimpse->solidity = job->solidity;
	glimpse->grain = job->width;
	glimpse->coat = walk->coat;
	glimpse->cell = walk->cell;
	glimpse->at = vec3_step(walk->at, walk->pace, gone);
	glimpse->distance = walk->gone + gone;
	glimpse->to_texels.rows[0] = vec3_scale(walk->to_cell.rows[0], repeats[0]);
	glimpse->to_texels.rows[1] = vec3_scale(walk->to_cell.rows[1], repeats[1]);
	glimpse->to_texels.rows[2] = walk->to_cell.rows[2];
}

/* Its ellipsoid is only of the cell that it is placed in, as others have other axes. */
static void
add_to_glimpse(const struct marching *job, struct glimpse *glimpse, floats share)
{
	const struct steps *steps = &job->steps;
	const floats weight = lanes_max(share, lanes_of(0));
	const floats shade = lanes_to_float((ints)LUCK_SHADE(steps->luck)),
		     hue = lanes_to_float((ints)LUCK_HUE(steps->luck));
	const floats for_area = lanes_keep(weight > 0, weight / VOXEL_AREA(steps->terms)),
		     for_density = lanes_keep(weight > 0, weight / job->density);
	const int first = lanes_any(weight > 0) ? lanes_first(weight > 0) : 0;
	float color[3];

	vec3_store_floats(color, coat_color(steps->coat, steps->cell, steps->at.x[first],
	                                    steps->at.y[first]));
	place_glimpse(job, glimpse, weight);
	glimpse->weight += lanes_sum(weight);
#pragma GCC unroll 3
	for (int c = 0; c < 3; c++)
		glimpse->color[c] += color[c] * lanes_sum(for_area * steps->terms[VOXEL_RED + c] *
		                                          (1 + job->variety * steps->coat->variety *
		                                                       LUCK_TINT(shade, hue, c)));
	if (glimpse->cell != steps->cell || glimpse->coat != steps->coat)
		return;
#pragma GCC unroll 6
	for (int i = 0; i < VOXEL_FRONT; i++)
		glimpse->voxel.terms[i] += lanes_sum(for_density * steps->terms[i]);
}

/* Specks fill one glimpse after another, and each sheet has its own. */
void
marching_note(const struct marching *job, bool follows_gap)
{
	const floats density = job->density, before = job->before, after = job->after;
	struct passing *passing = job->passing;
	const bool is_solid = job->solidity >= SOLID;
	float clarity = before[0];

	if (passing->keeps_last) {
		const ints stops =
			(before > passing->enough) & (after <= passing->enough) & (density > 0);

		if (lanes_any(stops))
			add_to_glimpse(job, open_glimpse(passing),
			               lanes_keep(stops, before - after));
		return;
	}
	for (int i = 0; i <= GLIMPSES_MOST && clarity - passing->clarity > FAINT; i++) {
		const float full = !is_solid ? HEAVY - FAINT : follows_gap ? LIGHT : INFINITY;
		struct glimpse *glimpse = passing->glimpses + passing->count;

		if (passing->count == 0 || (passing->count < GLIMPSES_MOST && clarity > LIGHT &&
		                            glimpse[-1].weight >= full))
			open_glimpse(passing);
		else
			glimpse--;
		const float until = is_solid || glimpse->weight >= full
		                            ? 0
		                            : clarity - (HEAVY - glimpse->weight);

		add_to_glimpse(job, glimpse,
		               lanes_keep(density > 0, lanes_min(before, lanes_of(clarity)) -
		                                               lanes_max(after, lanes_of(until))));
		clarity = until;
	}
}
