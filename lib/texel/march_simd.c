/*
 * Stepping through the volume, at the level whose voxels suit the ray's width. Specks hide each
 * other at random, so their clarities multiply. The parts of one sheet do not, so their depths add
 * up.
 */
#include "texel/marching.h"

/* The width of a voxel that suits a ray, as a share of that ray's. */
#define SHARPNESS 0.62f

/* A shadow ray's voxels may be this share of its way so far; a dimmer ray's are twice as wide. */
#define WIDENING 0.4f
#define DIM 0.35f

/* The share of each level's range in which it is blended into the next. */
#define BLENDED 0.3f

static void
enter_cell(struct marching *job)
{
	const struct texel_walk *walk = job->walk;
	const float *repeats = walk->coat->cells.items[walk->cell].repeats;

	vec3_store_floats(job->from,
	                  vec3(walk->at.x * repeats[0], walk->at.y * repeats[1], walk->at.z));
	vec3_store_floats(job->pace,
	                  vec3(walk->pace.x * repeats[0], walk->pace.y * repeats[1], walk->pace.z));
	job->fineness = sqrtf((float)(vec3_dot(walk->to_cell.rows[0], walk->to_cell.rows[0]) *
	                                      repeats[0] * repeats[0] +
	                              vec3_dot(walk->to_cell.rows[1], walk->to_cell.rows[1]) *
	                                      repeats[1] * repeats[1]) /
	                      2);
	job->steps.cell = walk->cell;
}

/* The width of the voxels that are wanted, in texels. Only detail is given up for speed. */
static float
wanted_width(const struct marching *job)
{
	const struct texel_walk *walk = job->walk;
	const struct passing *passing = job->passing;
	const double distance =
		vec3_distance(vec3_step(walk->origin, walk->direction, job->next), job->pile->eye);
	const float seen = SHARPNESS * (float)(job->pile->pixel + job->pile->spread * distance) *
	                   job->fineness;
	const float enough = !passing->glimpses
	                             ? WIDENING * (float)(job->next - job->start) * job->fineness
	                     : passing->clarity < DIM && !passing->keeps_last ? 2 * seen
	                                                                      : 0;

	return greater(seen, lesser(enough, 0.5f / BRICK_CELLS));
}

/* Exact at powers of two, and straight between. */
static inline float
rough_log2(float x)
{
	return (float)((ints)lanes_of(x))[0] * 0x1p-23f - 127;
}

/* A step crosses one layer of voxels. */
static void
choose_level(struct marching *job)
{
	struct steps *steps = &job->steps;
	const struct texel_volume *volume = job->walk->coat->reel->volumes.items;
	const float wanted = wanted_width(job);
	const float level = clampf(0.45f + BLENDED / 2 - rough_log2(wanted * BRICK_CELLS),
	                           -1 + BLENDED, (float)volume->depth + BLENDED);
	const float across = greater(fabsf(job->pace[0]), fabsf(job->pace[1])),
		    up = fabsf(job->pace[2]);

	steps->level = (int)(level + 1) - 1;
	steps->coarser = greater(0.999f - (level - (float)steps->level) / BLENDED, 0);
	job->variety = lesser(0.6f / wanted, 1);
	if (steps->level < 0) {
		job->solidity = volume->wholeness;
		job->width = 2.0f / BRICK_CELLS;
		job->stride = 1 / greater(up * VOLUME_FLOORS, across * lesser(0.7f / wanted, 2));
		return;
	}
	const float cells = (float)(BRICK_CELLS << steps->level);

	job->solidity =
		volume->solidity[steps->level] * (1 - steps->coarser) +
		(steps->level > 0 ? volume->solidity[steps->level - 1] : volume->wholeness) *
			steps->coarser;
	job->width = (1 + steps->coarser) / cells;
	job->stride = 1 / (greater(across, up) * cells);
}

/* How far along the ray the last step's octant ends. A turned texel has the same octants. */
static float
way_out(const struct marching *job)
{
	const float octants = (float)(1 << job->steps.void_depth);
	float least = INFINITY;

	for (int axis = 0; axis < 3; axis++) {
		const float place = job->steps.last[axis] * octants,
			    part = place - lesser(floorf(place), octants - 1);
		const float way = (job->pace[axis] > 0 ? 1 - part : part) /
		                  (octants * fabsf(job->pace[axis]));

		least = lesser(way, least);
	}
	return least;
}

/* For a unit of the ray. */
static inline floats
density_of(const struct marching *job)
{
	const floats *t = job->steps.terms;
	const float x = job->pace[0], y = job->pace[1], z = job->pace[2];
	const floats square =
		VOXEL_AREA(t) *
		(t[VOXEL_XX] * (x * x) + t[VOXEL_YY] * (y * y) + t[VOXEL_ZZ] * (z * z) +
	         t[VOXEL_XY] * (2 * x * y) + t[VOXEL_XZ] * (2 * x * z) + t[VOXEL_YZ] * (2 * y * z));
	const floats density = lanes_keep((square > 0) & (VOXEL_AREA(t) > 1e-6f),
	                                  lanes_sqrt(square) * VOXEL_MEAN_SHARE(t));

	if (!job->steps.is_whole)
		return density;
	return lanes_keep(density > 0,
	                  lanes_max(density - t[VOXEL_FRONT] * x - t[VOXEL_FRONT + 1] * y -
	                                    t[VOXEL_FRONT + 2] * z,
	                            lanes_of(0)));
}

/* The share that passes a depth: from exp(-depth) for specks to 1 - depth for a sheet. */
static inline floats
clarity_of(floats depth, float solidity)
{
	const floats x = lanes_min(depth, lanes_of(40)) / 4,
		     root = 1 / (1 + x * (1 + x * (0.5f + x / 6))),
		     specks = (root * root) * (root * root);

	return (1 - solidity) * specks + solidity * lanes_max(1 - depth, lanes_of(0));
}

static inline void
pass_steps(struct marching *job, floats depth)
{
	const float kept = lesser(1.6f * job->solidity, 1);
	floats earlier = {0};
	float sheet = job->sheet, clarity = job->passing->clarity;

	for (int i = 0; i < job->steps.count && kept > 0; i++) {
		earlier[i] = kept * sheet;
		sheet = depth[i] > FAINT && sheet < 2 ? kept * sheet + depth[i] : depth[i];
	}
	const floats passed =
		lanes_clamp(clarity_of(earlier + depth, job->solidity) /
	                            lanes_max(clarity_of(earlier, job->solidity), lanes_of(1e-9f)),
	                    0, 1);

#pragma GCC unroll 16
	for (int i = 0; i < LANES; i++) {
		job->before[i] = clarity;
		clarity *= passed[i];
	}
	job->after = job->before * passed;
	job->sheet = sheet;
	job->passing->clarity = clarity;
}

/* Steps run on across cells. Only where the ray ends is one cut short. False if there are none. */
static bool
take_steps(struct marching *job, bool is_last)
{
	const struct texel_walk *walk = job->walk;
	struct steps *steps = &job->steps;
	const float length = (float)walk->length, stride = job->stride;
	const floats starts =
		(float)(job->next - walk->gone) + stride * lanes_to_float(lanes_index());
	const floats strides = is_last ? lanes_clamp(length - starts, 0, stride) : lanes_of(stride);

	job->gone = starts + strides / 2;
	steps->count = __builtin_ctz(~lanes_bits((job->gone < length) & (strides > 0)));
	if (steps->count == 0)
		return false;
	steps->at = lanes3_step(lanes3_of(job->from), lanes3_of(job->pace), job->gone);
	steps_read(steps);
	job->next += (float)steps->count * stride;
	if (steps->void_depth)
		job->next = fmax(walk->gone +
		                         lesser(job->gone[steps->count - 1] + way_out(job), length),
		                 job->next);
	job->density = density_of(job);
	const bool follows_gap = job->sheet < FAINT;

	if (!lanes_any(job->density > 0)) {
		job->sheet = 0;
	} else {
		pass_steps(job, job->density * strides);
		if (job->passing->glimpses)
			marching_note(job, follows_gap);
	}
	return steps->count == LANES;
}

static void
march_cell(struct marching *job, bool is_last)
{
	enum { MOST_ROUNDS = 4096 };

	if (job->walk->coat->cells.items[job->walk->cell].repeats[0] == 0) {
		job->next = job->walk->gone + job->walk->length;
		return;
	}
	enter_cell(job);
	for (int i = 0; i < MOST_ROUNDS && job->passing->clarity > job->passing->enough; i++) {
		choose_level(job);
		if (!take_steps(job, is_last))
			return;
	}
}

void
texel_march(const struct pile *pile, struct texel_walk *walk, struct passing *passing)
{
	struct marching job;

	job.pile = pile;
	job.walk = walk;
	job.passing = passing;
	job.start = job.next = walk->gone;
	job.sheet = 0;
	job.steps.coat = walk->coat;
	job.steps.is_whole = passing->glimpses != NULL;
	for (size_t i = 0; i < walk->coat->reel->volumes.count; i++)
		job.steps.is_whole |= walk->coat->reel->volumes.items[i].has_fronts;
	walk->wall = WALL_TOP;
	for (int cells = 0;
	     cells < MARCH_MOST_CELLS && passing->clarity > passing->enough && walk_plan(walk);
	     cells++) {
		march_cell(&job, walk->wall < 0 || walk->wall >= WALL_TOP);
		if (!walk_on(walk))
			return;
	}
}
