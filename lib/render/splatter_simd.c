#include "render/splatter.h"

#include "paint/textured.h"
#include "shot/sight.h"

/* Nothing is drawn behind what lets less light by than this. */
#define OPAQUE 2e-4f

/* How far a sprite reaches each way in the noise, and how far toward the light its relief is felt.
 */
#define GRAIN (0.36f * SPLATTER_NOISE)
#define RELIEF 0.09f

enum { LOOK_AHEAD = 8 };

struct band {
	const struct splatter *splatter;
	int top, bottom;
	size_t stride;
	float *depths; /* negative until they are needed */
};

static void
clear_band(const struct band *band)
{
	static const float empty[SLAB_PLANES] = {[SLAB_CLARITY] = 1, [SLAB_START] = INFINITY};
	const struct splatter *splatter = band->splatter;
	const size_t first = (size_t)band->top * band->stride,
		     count = (size_t)(band->bottom - band->top) * band->stride;

	for (int y = band->top; y < band->bottom; y++)
		for (size_t plane = 0; plane < OVERLAY_PLANES; plane++)
			for (size_t x = 0; x < band->stride; x += LANES)
				lanes_store(overlay_row(&splatter->overlay, y) +
				                    plane * band->stride + x,
				            lanes_of(empty[plane % SLAB_PLANES]));
	for (size_t i = 0; i < count; i += LANES)
		lanes_store(band->depths + i, lanes_of(-1));
	if (splatter->finds_owners) {
		memset(splatter->owners.weights.items + first, 0, count * sizeof(float));
		memset(splatter->owners.sprites.items + first, 0, count * sizeof(int32_t));
	}
}

static __attribute__((noinline)) void
sound_depths(float *depths, const struct shot *shot, int x, int y)
{
	const floats half = lanes_of(0.5f);
	const struct aim aim = {lanes_to_float(lanes_index() + x) + half, (float)y + half,
	                        .active = lanes_of_int(-1)};
	struct sight sight;
	struct hits hits;

	sight_take(&sight, &shot->view, &aim);
	look_nearest(&shot->paintwork, &sight.rays, &half, &hits);
	lanes_store(depths, hits.distance);
}

/* What a sprite puts on a packet of pixels. */
struct dab {
	struct lanes3 light;
	floats alpha;
};

static inline floats
noise_at(const float *noise, const struct sprite *sprite, floats u, floats v)
{
	const ints x = lanes_to_int(u * GRAIN + (sprite->grain[0] + 1) * SPLATTER_NOISE),
		   y = lanes_to_int(v * GRAIN + (sprite->grain[1] + 1) * SPLATTER_NOISE);

	return lanes_gather(noise, (y & (SPLATTER_NOISE - 1)) * SPLATTER_NOISE +
	                                   (x & (SPLATTER_NOISE - 1)));
}

static inline floats
shade_at(const struct sprite *sprite, floats u, floats v)
{
	return 1 + sprite->lean[0] * u + sprite->lean[1] * v;
}

/* A billow is brighter where it thins out toward the light. */
static inline struct dab
dab_puff(const float *noise, const struct sprite *sprite, floats u, floats v)
{
	const floats square = u * u + v * v, rest = lanes_max(1 - square, lanes_of(0));
	floats strength = rest * rest * rest, shade = shade_at(sprite, u, v);

	if (sprite->ragged > 0) {
		const floats billow = noise_at(noise, sprite, u, v);

		strength *= lanes_clamp(1 + sprite->ragged * billow * (1.2f + 5 * square), 0, 3);
		if (sprite->opacity > 0)
			shade += sprite->ragged *
			         (billow - noise_at(noise, sprite, u + RELIEF * sprite->lean[0],
			                            v + RELIEF * sprite->lean[1]));
	}
	const floats alpha = lanes_min(strength * sprite->opacity, lanes_of(1));
	return (struct dab){lanes3_step(lanes3_scale(lanes3_of(sprite->glow), strength),
	                                lanes3_of(sprite->color),
	                                alpha * lanes_max(shade, lanes_of(0))),
	                    alpha};
}

/* The share of a pixel that lies within a picture's two sides. */
static inline floats
within_sides(floats place, const float step[2])
{
	return lanes_clamp(0.5f + (0.5f - lanes_abs(place)) / (fabsf(step[0]) + fabsf(step[1])), 0,
	                   1);
}

static __attribute__((noinline)) struct dab
dab_picture(const struct texture *picture, const struct sprite *sprite, const floats *u,
            const floats *v)
{
	const floats inside =
		within_sides(*u, sprite->inward[0]) * within_sides(*v, sprite->inward[1]);
	const float edges[] = {0.5f / (float)picture->picture.width,
	                       0.5f / (float)picture->picture.height};
	struct footprint footprint = {.at = {lanes_clamp(0.5f + *u, edges[0], 1 - edges[0]),
	                                     lanes_clamp(0.5f - *v, edges[1], 1 - edges[1])}};

	if (!lanes_any(inside > 0))
		return (struct dab){0};
	for (int i = 0; i < 2; i++) {
		footprint.steps[i][0] = lanes_of(sprite->inward[0][i]);
		footprint.steps[i][1] = lanes_of(-sprite->inward[1][i]);
	}
	const struct sample sample = picture_sample(picture, &footprint, inside > 0);
	const floats strength = lanes_keep(inside > 0, inside * sample.alpha),
		     alpha = lanes_min(strength * sprite->opacity, lanes_of(1));
	const struct lanes3 light = lanes3_step(
		lanes3_scale(lanes3_of(sprite->glow), strength), lanes3_of(sprite->color),
		alpha * lanes_max(shade_at(sprite, *u, *v), lanes_of(0)));
	return (struct dab){lanes3_keep(inside > 0, lanes3_mul(light, sample.color)), alpha};
}

static inline void
add_to(float *plane, floats amount)
{
	lanes_store(plane, lanes_load(plane) + amount);
}

/* Puts a share of a dab behind all that the slab holds. Returns how much that shows. */
static inline floats
add_to_slab(float *slab, size_t stride, const struct dab *dab, floats share, floats start,
            floats end)
{
	float *const starts = slab + SLAB_START * stride, *const ends = slab + SLAB_END * stride;
	const floats clarity = lanes_load(slab + SLAB_CLARITY * stride), weight = clarity * share;
	const floats shown = weight * (dab->alpha + dab->light.x + dab->light.y + dab->light.z);
	const ints counts = shown > 0;

	add_to(slab + SLAB_LIGHT * stride, dab->light.x * weight);
	add_to(slab + (SLAB_LIGHT + 1) * stride, dab->light.y * weight);
	add_to(slab + (SLAB_LIGHT + 2) * stride, dab->light.z * weight);
	lanes_store(slab + SLAB_CLARITY * stride, clarity - weight * dab->alpha);
	lanes_store(starts,
	            lanes_min(lanes_select(counts, start, lanes_of(INFINITY)), lanes_load(starts)));
	lanes_store(ends, lanes_max(lanes_keep(counts, end), lanes_load(ends)));
	return shown;
}

static void
claim(const struct band *band, int x, int y, floats shown, int32_t sprite)
{
	const struct splatter_owners *owners = &band->splatter->owners;
	const size_t at = (size_t)y * band->stride + (size_t)x;
	const floats best = lanes_load(owners->weights.items + at);

	lanes_store(owners->weights.items + at, lanes_max(shown, best));
	lanes_store_int(owners->sprites.items + at,
	                lanes_select_int(shown > best, lanes_of_int(sprite),
	                                 lanes_load_int(owners->sprites.items + at)));
}

/* A surface that cuts through a sprite hides as much of it as of its thickness. */
static inline void
draw_packet(const struct band *band, const struct sprite *sprite, const struct texture *picture,
            int x, int y)
{
	const struct splatter *splatter = band->splatter;
	float *near = overlay_row(&splatter->overlay, y) + x,
	      *depths = band->depths + (size_t)(y - band->top) * band->stride + x;

	if (!lanes_any(lanes_load(near + SLAB_CLARITY * band->stride) > OPAQUE))
		return;
	if (*depths < 0)
		sound_depths(depths, splatter->shot, x, y);

	const ints column = lanes_index() + x,
		   inside = (column >= sprite->left) & (column < sprite->right);
	const floats right = lanes_to_float(column) + (0.5f - sprite->x),
		     depth = lanes_load(depths);
	const float down = (float)y + 0.5f - sprite->y;
	const floats u = sprite->inward[0][0] * right + sprite->inward[0][1] * down,
		     v = sprite->inward[1][0] * right + sprite->inward[1][1] * down;
	const struct dab dab = picture ? dab_picture(picture, sprite, &u, &v)
	                               : dab_puff(splatter->noise.items, sprite, u, v);
	const floats start = lanes_of(sprite->distance - sprite->thickness),
		     end = lanes_of(sprite->distance + sprite->thickness);
	const floats before = lanes_clamp((depth - start) * (0.5f / sprite->thickness), 0, 1);

	if (lanes_any(before > 0)) {
		const floats shown =
			add_to_slab(near, band->stride, &dab, lanes_keep(inside, before), start,
		                    lanes_min(end, depth));

		if (splatter->finds_owners)
			claim(band, x, y, shown, (int32_t)(sprite - splatter->all.items));
	}
	if (lanes_any(before < 1))
		add_to_slab(near + SLAB_PLANES * band->stride, band->stride, &dab,
		            lanes_keep(inside, 1 - before), lanes_max(start, depth), end);
}

/* Narrows a row's pixels to those within the sprite's ellipse. */
static inline void
narrow(int span[2], const struct sprite *sprite, int y)
{
	const float(*inward)[2] = sprite->inward;
	const float down = (float)y + 0.5f - sprite->y;
	const float a = inward[0][0] * inward[0][0] + inward[1][0] * inward[1][0];
	const float b = (inward[0][0] * inward[0][1] + inward[1][0] * inward[1][1]) * down;
	const float c = (inward[0][0] * inward[1][1] - inward[0][1] * inward[1][0]) * down;
	const float half = a > c * c ? sqrtf(a - c * c) / a : 0, middle = sprite->x - b / a + 0.5f;

	if (middle - half > (float)span[0])
		span[0] = middle - half < (float)span[1] ? (int)(middle - half) : span[1];
	if (middle + half < (float)span[1])
		span[1] = middle + half > (float)span[0] ? (int)(middle + half) : span[0];
}

static void
draw_sprite(const struct band *band, const struct sprite *sprite)
{
	const struct texture *picture = band->splatter->puffs.plumes.items[sprite->plume].picture;
	const int bottom = sprite->bottom < band->bottom ? sprite->bottom : band->bottom;

	for (int y = sprite->top > band->top ? sprite->top : band->top; y < bottom; y++) {
		int span[] = {sprite->left, sprite->right};

		if (span[1] - span[0] > LANES)
			narrow(span, sprite, y);
		for (int x = span[0] & -LANES; x < span[1]; x += LANES)
			draw_packet(band, sprite, picture, x, y);
	}
}

void
SIMD(splatter_draw_band)(void *context, size_t index, int worker)
{
	const struct splatter *splatter = context;
	const struct radix_key *binned = splatter->binned.items;
	const size_t stride = (size_t)splatter->overlay.stride, end = splatter->ends.items[index];
	const int top = (int)index * SPLATTER_BAND, height = splatter->shot->height;
	const struct band band = {
		splatter, top, top + SPLATTER_BAND < height ? top + SPLATTER_BAND : height, stride,
		splatter->depths.items + (size_t)worker * SPLATTER_BAND * stride};

	clear_band(&band);
	for (size_t i = index > 0 ? splatter->ends.items[index - 1] : 0; i < end; i++) {
		const size_t ahead = i + LOOK_AHEAD < end ? i + LOOK_AHEAD : i;
		const struct sprite *soon = &splatter->all.items[binned[ahead].item];

		__builtin_prefetch(soon);
		__builtin_prefetch(&soon->point);
		draw_sprite(&band, &splatter->all.items[binned[i].item]);
	}
}
