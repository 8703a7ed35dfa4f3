/* Solid textures, from gradient noise (Perlin 1985, with the smoother blend of Perlin 2002). */
#include "paint/textured.h"

/* The mean size of the noise, which stands in for an octave that is too fine to draw. */
#define MEAN_SIZE 0.245f

/* The dot product of an offset with a gradient that a hash of its corner picks. */
static inline floats
corner_slope(uints hash, floats x, floats y, floats z)
{
	hash = (hash ^ hash >> 15) * 0x2c1b3c6du;
	hash = (hash ^ hash >> 13) * 0x297a2d39u;
	return lanes_to_float((ints)hash) * x + lanes_to_float((ints)(hash << 8)) * y +
	       lanes_to_float((ints)(hash << 16)) * z;
}

static inline floats
ease(floats t)
{
	return t * t * t * (10 + t * (6 * t - 15));
}

/* From about -1 to 1, with a mean of 0 and features a unit apart. */
static floats
noise(struct lanes3 point, uint32_t seed)
{
	static const uint32_t strides[] = {0x8da6b343u, 0xd8163841u, 0xcb1ab31fu};
	floats within[] = {point.x, point.y, point.z}, edges[4];
	uints hash = (uints){0} + seed * 0x9e3779b9u;

#pragma GCC unroll 3
	for (int axis = 0; axis < 3; axis++) {
		const floats place = lanes_clamp(within[axis], -1e9f, 1e9f),
			     cell = lanes_floor(place);

		within[axis] = place - cell;
		hash += (uints)lanes_to_int(cell) * strides[axis];
	}
#pragma GCC unroll 4
	for (uint32_t i = 0; i < 4; i++) {
		const uint32_t up = i % 2, back = i / 2;
		const uints corner = hash + (up * strides[1] + back * strides[2]);
		const floats y = within[1] - (float)up, z = within[2] - (float)back;

		edges[i] = lanes_mix(corner_slope(corner, within[0], y, z),
		                     corner_slope(corner + strides[0], within[0] - 1, y, z),
		                     ease(within[0]));
	}
	return 0x1.9p-31f * lanes_mix(lanes_mix(edges[0], edges[1], ease(within[1])),
	                              lanes_mix(edges[2], edges[3], ease(within[1])),
	                              ease(within[2]));
}

/* Where a pattern is asked for, in the texture's own space. */
struct probe {
	const struct texture *texture;
	struct lanes3 point;
	floats width; /* of the patch; huge in idle lanes */
};

/* How much is kept of a detail, given the patch's width in the detail's own size. */
static inline floats
clarity(floats width)
{
	return lanes_clamp(2 - 3 * width, 0, 1);
}

/* A layer of noise within a pattern. */
struct layer {
	float frequency[3];
	int octaves;    /* at most */
	bool is_folded; /* it sums the sizes of the octaves, less their mean */
	uint32_t seed;
};

/* Each octave is turned against the last, so that their lattices do not show. */
static floats
fractal(const struct probe *probe, struct layer layer, float detail)
{
	static const float turn[3][3] = {{4.0f / 3, -2.0f / 3, 4.0f / 3},
	                                 {4.0f / 3, 4.0f / 3, -2.0f / 3},
	                                 {-2.0f / 3, 4.0f / 3, 4.0f / 3}};
	static const float shift[] = {0.37f, 0.61f, 0.23f};
	struct lanes3 point = lanes3_mul(probe->point, lanes3_of(layer.frequency));
	floats width = probe->width * fmaxf(layer.frequency[0], layer.frequency[2]), sum = {0};
	float weight = 1;

	for (int i = 0; i < layer.octaves && i < probe->texture->octaves; i++, width *= 2) {
		const floats kept = clarity(width);

		if (!lanes_any(kept > 0))
			break;
		point = lanes3_add(point, lanes3_of(shift));
		const floats value =
			noise(point, probe->texture->seed * 128 + layer.seed * 16 + (uint32_t)i);
		sum += weight * kept * (layer.is_folded ? lanes_abs(value) - MEAN_SIZE : value);
		weight *= i == 0 ? 0.5f * detail : 0.5f;
		point = lanes3_transform(turn, point);
	}
	return sum;
}

/* Lines at the whole numbers, `reach` wide each way. A wide patch spreads them to their mean. */
static floats
veins(floats phase, floats reach, floats width)
{
	const floats spread = lanes_sqrt(reach * reach + width * width);
	const floats near = lanes_max(1 - lanes_abs(phase - lanes_floor(phase + 0.5f)) /
	                                              lanes_min(spread, lanes_of(0.5f)),
	                              lanes_of(0));

	return lanes_mix(reach * (2.0f / 3),
	                 near * near * reach / lanes_min(spread, lanes_of(0.5f)), clarity(width));
}

static floats
cloud(const struct probe *probe, bool is_folded)
{
	const float detail = probe->texture->turbulence;
	const floats sum = fractal(probe, (struct layer){{4, 4, 4}, 12, is_folded, 0}, detail) /
	                   sqrtf(0.75f + 0.25f * detail * detail);

	return is_folded ? 0.42f + 1.05f * sum : 0.5f + 0.62f * sum;
}

/* Strata that turbulence has crumpled, crossed by finer cracks, in a clouded stone. */
static floats
marble(const struct probe *probe)
{
	const float stir = probe->texture->turbulence;
	const struct lanes3 at = probe->point;
	const floats crumple =
		fractal(probe, (struct layer){{1.7f, 1.7f, 1.7f}, 12, true, 0}, 1.2f);
	const floats drift = fractal(probe, (struct layer){{2.3f, 2.3f, 2.3f}, 12, false, 1}, 1.2f);
	const floats strata = 1.3f * at.x + 1.1f * at.y + 0.8f * at.z + 0.6f * stir * crumple;
	const floats cracks =
		-0.9f * at.x + 2.3f * at.y + 1.9f * at.z + stir * (0.45f * drift + 0.3f * crumple);
	const floats width = probe->width * (2 + 2 * stir);
	const floats strength = lanes_clamp(0.75f + 0.9f * drift, 0.25f, 1);

	return (1 - 0.85f * strength * veins(strata, 0.03f + 0.06f * strength, width)) *
	       (1 - 0.6f * strength * veins(strata, lanes_of(0.45f), width)) *
	       (1 - lanes_clamp(0.35f - 1.2f * crumple, 0, 0.7f) *
	                    veins(cracks, lanes_of(0.06f), 1.5f * width)) *
	       (0.93f - 0.16f * drift);
}

/* Wood darkens through each year, and then ends sharply. This is the integral of that darkness. */
static floats
ring_integral(floats years)
{
	const floats whole = lanes_floor(years), part = years - whole, square = part * part;

	return (whole + square * square) * 0.25f;
}

/* Rings about a pith that runs near the x axis, and fibres along it. */
static floats
wood(const struct probe *probe)
{
	const float stir = probe->texture->turbulence, rings = 16;
	const struct lanes3 at = probe->point;
	const floats y = at.y + 0.07f * at.x + 0.12f, z = at.z - 0.03f * at.x + 0.08f;
	const floats warp = fractal(probe, (struct layer){{0.6f, 2.2f, 2.2f}, 4, false, 0}, 0.6f);
	const floats radius = lanes_sqrt(y * y + z * z) + 0.09f * stir * warp;
	const struct probe age = {probe->texture, {radius, {0}, {0}}, probe->width};
	const floats seasons = fractal(&age, (struct layer){{5, 5, 5}, 2, false, 1}, 1);
	const floats fibres = fractal(probe, (struct layer){{2.5f, 70, 70}, 3, false, 2}, 1.6f);
	const floats years = rings * radius + 0.8f * seasons + 0.12f * stir * fibres;
	const floats width = probe->width * rings, reach = lanes_clamp(0.7f * width, 0.06f, 0.5f);
	const floats part = years - lanes_floor(years);
	const floats late =
		(ring_integral(part + reach) - ring_integral(part - reach)) / (2 * reach);

	return 0.8f - 0.7f * lanes_mix(lanes_of(0.25f), late, clarity(width)) + 0.22f * fibres +
	       0.16f * seasons + 0.12f * warp;
}

/* How far up its shape a point is, from 0 to 1, and how far to one side of the face's middle. */
struct hearth {
	floats height, aside;
};

static struct hearth
hearth_of(const struct site *site)
{
	const float *half = site->finish->half;
	const struct lanes3 at = lanes3_sub(site->point.at, lanes3_of(site->finish->middle));
	const struct lanes3 normal = lanes3_cross(lanes3_unit(site->point.slopes[0]),
	                                          lanes3_unit(site->point.slopes[1]));
	const floats depth = at.x * normal.x + at.z * normal.z;
	const floats square = at.x * at.x + at.z * at.z -
	                      depth * depth / (normal.x * normal.x + normal.z * normal.z + 1e-6f);
	const float radius = fmaxf(half[0], half[2]);

	return (struct hearth){
		half[1] > 0 ? lanes_clamp(0.5f + at.y * (0.5f / half[1]), 0, 1) : lanes_of(0.35f),
		radius > 0 ? lanes_clamp(square / (radius * radius), 0, 1) : lanes_of(0)};
}

/* Heat, which is greatest low in the middle of the shape and is torn into tongues above. */
static floats
flame(const struct probe *probe, const struct site *site)
{
	const struct hearth hearth = hearth_of(site);
	const floats sway = fractal(probe, (struct layer){{3, 2.5f, 3}, 2, false, 1}, 1);
	struct probe swayed = *probe;

	swayed.point.x += 0.16f * sway;
	swayed.point.z -= 0.11f * sway;
	const floats tongues = fractal(&swayed, (struct layer){{5, 1.7f, 5}, 12, true, 0}, 0.8f);
	const floats room = (1 - hearth.height) * (1 - hearth.aside);
	const floats stir = probe->texture->turbulence * lanes_min(3 * room, lanes_of(1));

	return 1.25f * room - 0.3f - stir * (0.45f + 0.9f * hearth.height) * tongues;
}

static floats
level_at(const struct probe *probe, const struct site *site)
{
	switch (probe->texture->type) {
	case TEXTURE_MARBLE:
		return lanes_clamp(marble(probe), 0, 1);
	case TEXTURE_WOOD:
		return lanes_clamp(wood(probe), 0, 1);
	case TEXTURE_FLAME:
		return lanes_clamp(flame(probe, site), 0, 1);
	default:
		return lanes_clamp(cloud(probe, probe->texture->type == TEXTURE_TURBULENCE), 0, 1);
	}
}

static struct probe
probe_of(const struct texture *texture, const struct site *site, const struct sloped3 *point)
{
	floats square = {0};

	for (int i = 0; i < 2; i++) {
		const struct lanes3 side =
			lanes3_step(lanes3_scale(point->slopes[0], site->steps[i][0]),
		                    point->slopes[1], site->steps[i][1]);

		square = lanes_max(lanes3_dot(side, side), square);
	}
	return (struct probe){texture, point->at,
	                      lanes_select(site->where,
	                                   lanes_min(lanes_sqrt(square), lanes_of(1e3f)),
	                                   lanes_of(1e3f))};
}

struct sample
pattern_sample(const struct texture *texture, const struct site *site)
{
	const struct sloped3 point = site_place(site, texture);
	const struct probe probe = probe_of(texture, site, &point);
	const floats level = level_at(&probe, site);
	const struct lanes3 low = lanes3_of(texture->low), high = lanes3_of(texture->high);

	if (texture->type != TEXTURE_FLAME)
		return (struct sample){lanes3_mix(low, high, level), lanes_of(1)};
	return (struct sample){lanes3_mix(low, high, level * level),
	                       ease(lanes_min(level * 3.5f, lanes_of(1)))};
}

/* By differences, over a step that the patch hides and that rounding does not. */
void
pattern_slopes(floats slopes[2], const struct texture *texture, const struct site *site)
{
	const struct sloped3 point = site_place(site, texture);
	struct probe probe = probe_of(texture, site, &point);
	const floats here = level_at(&probe, site);
	const floats stride =
		lanes_max(0.25f * probe.width, 1e-4f * (1 + lanes3_largest(point.at)));
	float range = 0;

	for (int i = 0; i < 3; i++)
		range += (texture->high[i] - texture->low[i]) / 3;
	for (int i = 0; i < 2; i++) {
		const floats step = stride / lanes3_length(point.slopes[i]);

		probe.point = lanes3_step(point.at, point.slopes[i], step);
		slopes[i] = range * (level_at(&probe, site) - here) / step;
	}
}
