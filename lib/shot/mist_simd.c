#include "shot/mist.h"

#include "math/least.h"

/* The length of a step through a fog, in cells. */
#define STEP 1.25f

static floats
gather_plane(const float *const pixels[LANES], size_t offset)
{
	floats values = {0};

	for (int lane = 0; lane < LANES; lane++)
		values[lane] = pixels[lane][offset];
	return values;
}

static void
add_slab(struct mist *mist, const float *const pixels[LANES], size_t first, size_t stride,
         floats distance)
{
	const floats start = gather_plane(pixels, (first + SLAB_START) * stride);

	if (!lanes_any(distance > start))
		return;
	const floats end = gather_plane(pixels, (first + SLAB_END) * stride);
	const floats share = lanes_keep(
		distance > start,
		lanes_clamp((distance - start) / lanes_max(end - start, lanes_of(1e-20f)), 0, 1));
	const struct lanes3 light = {gather_plane(pixels, (first + SLAB_LIGHT) * stride),
	                             gather_plane(pixels, (first + SLAB_LIGHT + 1) * stride),
	                             gather_plane(pixels, (first + SLAB_LIGHT + 2) * stride)};

	mist->light = lanes3_step(mist->light, light, share * mist->clarity);
	mist->clarity *= 1 - share * (1 - gather_plane(pixels, (first + SLAB_CLARITY) * stride));
}

struct mist
mist_seen(const struct shot *shot, const ints *x, const ints *y, const floats *distance)
{
	const struct overlay *overlay = shot->overlay;
	struct mist mist = {.clarity = lanes_of(1)};
	const float *pixels[LANES];

	for (int lane = 0; lane < LANES; lane++)
		pixels[lane] = overlay_row(overlay, clamp_int((*y)[lane], 0, shot->height - 1)) +
		               clamp_int((*x)[lane], 0, shot->width - 1);
	for (size_t first = 0; first < OVERLAY_PLANES; first += SLAB_PLANES)
		add_slab(&mist, pixels, first, (size_t)overlay->stride, *distance);
	mist.cover = lanes_clamp(lanes3_largest(mist.light), 0, 1);
	mist.cover = lanes_max(mist.cover, 1 - mist.clarity);
	mist.light = lanes3_transform(shot->paintwork.from_rgb, mist.light);
	if (shot->hides_overlay)
		mist.light = (struct lanes3){0};
	return mist;
}

/* Rays on their way through a fog, in its cells. Each has steps of its own length. */
struct march {
	struct lanes3 place, step;
	floats length; /* of a step */
	floats left;   /* how many are to come */
};

static inline void
clip(floats *enter, floats *leave, floats from, floats along, int size)
{
	const floats pace = 1 / lanes_flip(lanes_max(lanes_abs(along), lanes_of(1e-12f)), along);
	const floats a = -from * pace, b = ((float)size - 1 - from) * pace;

	*enter = lanes_max(lanes_min(a, b), *enter);
	*leave = lanes_min(lanes_max(a, b), *leave);
}

static inline struct march
march_begin(const struct fog *fog, const struct rays *rays, floats reach)
{
	const struct lanes3 from = lanes3_scale(lanes3_sub(rays->origin, lanes3_of(fog->origin)),
	                                        lanes_of(1 / fog->cell));
	floats enter = {0}, leave = reach / fog->cell;

	clip(&enter, &leave, from.x, rays->direction.x, fog->size[0]);
	clip(&enter, &leave, from.y, rays->direction.y, fog->size[1]);
	clip(&enter, &leave, from.z, rays->direction.z, fog->size[2]);
	const floats whole = lanes_keep(
		rays->active,
		lanes_clamp(leave - enter, 0, (float)(fog->size[0] + fog->size[1] + fog->size[2])));
	const floats count = -lanes_floor(whole * (-1 / STEP)),
		     length = whole / lanes_max(count, lanes_of(1));

	return (struct march){lanes3_step(from, rays->direction, enter + length / 2),
	                      lanes3_scale(rays->direction, length), length, count};
}

/* The first of the eight nodes around each ray, and how far it is toward the last. */
struct cell {
	ints node;
	struct lanes3 share;
};

static inline ints
split(floats place, int size, floats *share)
{
	const floats inside = lanes_clamp(place, 0, (float)size - 1.001f);
	const ints whole = lanes_to_int(inside);

	*share = inside - lanes_to_float(whole);
	return whole;
}

static inline struct cell
march_on(struct march *march, const struct fog *fog)
{
	struct cell cell;

	cell.node =
		split(march->place.x, fog->size[0], &cell.share.x) +
		fog->size[0] * (split(march->place.y, fog->size[1], &cell.share.y) +
	                        fog->size[1] * split(march->place.z, fog->size[2], &cell.share.z));
	march->length = lanes_keep(march->left > 0, march->length);
	march->place = lanes3_add(march->place, march->step);
	march->left -= 1;
	return cell;
}

static inline floats
weight_of(floats share, int side)
{
	return side ? share : 1 - share;
}

static floats
depth_of(const struct fog *fog, const struct rays *rays)
{
	floats depth = {0};

	for (struct march march = march_begin(fog, rays, rays->reach); lanes_any(march.left > 0);) {
		const struct cell cell = march_on(&march, fog);
		const float *rows[LANES];
		floats density = {0}, pair[4];

		for (int lane = 0; lane < LANES; lane++)
			rows[lane] = fog->densities.items + cell.node[lane];
#pragma GCC unroll 4
		for (int i = 0; i < 4; i++) {
			lanes_gather_rows(pair, rows,
			                  (size_t)fog->size[0] *
			                          (size_t)(i % 2 + i / 2 * fog->size[1]));
			density += (pair[0] + (pair[1] - pair[0]) * cell.share.x) *
			           weight_of(cell.share.y, i % 2) * weight_of(cell.share.z, i / 2);
		}
		depth += density * march.length;
	}
	return depth;
}

floats
mist_depth(const struct shot *shot, const struct rays *rays)
{
	floats depth = {0};

	for (size_t i = 0; i < shot->fog_count; i++)
		if (shot->fogs[i].is_dense)
			depth += depth_of(&shot->fogs[i], rays);
	return depth;
}

/* Its radiance, and then its density. */
static inline void
sample_cell(floats sums[4], const struct fog *fog, const struct cell *cell)
{
	const float *rows[LANES];

	for (int lane = 0; lane < LANES; lane++)
		rows[lane] = fog->nodes.items[cell->node[lane]].radiance;
#pragma GCC unroll 8
	for (int i = 0; i < 8; i++) {
		const int x = i & 1, y = i >> 1 & 1, z = i >> 2,
			  node = x + fog->size[0] * (y + fog->size[1] * z);
		const floats weight = weight_of(cell->share.x, x) * weight_of(cell->share.y, y) *
		                      weight_of(cell->share.z, z);
		floats row[4];

		lanes_gather_rows(row, rows,
		                  (size_t)node * (sizeof(struct fog_node) / sizeof(float)));
		for (int k = 0; k < 4; k++)
			sums[k] += row[k] * weight;
	}
}

static struct mist
mist_of(const struct fog *fog, const struct rays *rays, floats distance)
{
	struct mist mist = {.clarity = lanes_of(1)};

	for (struct march march = march_begin(fog, rays, distance); lanes_any(march.left > 0);) {
		const struct cell cell = march_on(&march, fog);
		floats sums[4] = {0};

		sample_cell(sums, fog, &cell);
		const floats depth = sums[3] * march.length, clarity = mist_clarity(depth);
		const floats seen =
			lanes_select(depth > 0.02f, (1 - clarity) / depth, 1 - depth / 2);
		mist.light = lanes3_step(mist.light, (struct lanes3){sums[0], sums[1], sums[2]},
		                         mist.clarity * seen * march.length);
		mist.clarity *= clarity;
	}
	return mist;
}

/* Two fogs are taken to mingle, so that each is half in front of the other. */
struct mist
mist_along(const struct shot *shot, const struct rays *rays, const floats *distance,
           const floats *density)
{
	struct mist sum = {.clarity = lanes_of(1)};

	for (size_t i = 0; i < shot->fog_count; i++) {
		if (shot->fogs[i].nodes.count == 0)
			continue;
		struct mist own = mist_of(&shot->fogs[i], rays, *distance);

		if (density && shot->fogs[i].ember) {
			const floats ratio =
				*density * mist_ember_spread(shot->fogs[i].ember, rays->origin);

			own.light = lanes3_scale(own.light, 1 - shot->fogs[i].glow_share /
			                                                    (1 + ratio * ratio));
		}
		sum.light = lanes3_step(lanes3_scale(sum.light, (1 + own.clarity) / 2), own.light,
		                        (1 + sum.clarity) / 2);
		sum.clarity *= own.clarity;
	}
	sum.light = lanes3_transform(shot->paintwork.from_rgb, sum.light);
	return sum;
}
