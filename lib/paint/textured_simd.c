/* What each of a material's textures does to its look. */
#include "paint/textured.h"

/* The default height of white: of a picture's side, and of a solid texture's size. */
#define USUAL_PICTURE_BUMP 0.01f
#define USUAL_SOLID_BUMP 0.04f

/* The cosine of the furthest that a normal may lean from its face's. */
#define LEAST_FACING 0.05f

static struct sample
sample_mapped(const struct texture *texture, const struct site *site, const struct sloped uv[2])
{
	struct footprint footprint;

	for (int axis = 0; axis < 2; axis++) {
		footprint.at[axis] = uv[axis].at;
		for (int i = 0; i < 2; i++)
			footprint.steps[i][axis] = uv[axis].slopes[0] * site->steps[i][0] +
			                           uv[axis].slopes[1] * site->steps[i][1];
	}
	return picture_sample(texture, &footprint, site->where);
}

static struct sample
sample_of(const struct texture *texture, const struct site *site)
{
	struct sloped uv[2];

	if (texture->type != TEXTURE_IMAGE)
		return pattern_sample(texture, site);
	site_map(uv, site, texture);
	return sample_mapped(texture, site, uv);
}

static floats
share_of(floats x)
{
	return lanes_clamp(x, 0, 1);
}

static floats
mask_of(const struct site *site)
{
	const struct texture *texture = site->finish->slots[SLOT_OPACITY];
	const struct sample mask = sample_of(texture, site);

	/* White must not be rounded to just short of opaque. */
	return texture->type == TEXTURE_FLAME
	               ? mask.alpha
	               : share_of((mask.color.x + mask.color.y + mask.color.z) * (1.00001f / 3));
}

floats
textured_opacity(const struct site *site)
{
	const struct finish *finish = site->finish;
	floats opacity = lanes_of(finish->numbers.opacity);

	for (enum slot slot = SLOT_COLOR; slot <= SLOT_EMIT; slot++)
		if (finish->veils & 1u << slot)
			opacity *= sample_of(finish->slots[slot], site).alpha;
	if (finish->slots[SLOT_OPACITY])
		opacity *= mask_of(site);
	return finish->cutoff > 0 ? lanes_keep(opacity >= finish->cutoff, lanes_of(1)) : opacity;
}

/* Returns the product of those of their alphas that count. */
static floats
vary_colors(struct look *look, const struct site *site)
{
	const struct finish *finish = site->finish;
	floats alpha = lanes_of(1);

	if (finish->slots[SLOT_COLOR]) {
		const struct sample tint = sample_of(finish->slots[SLOT_COLOR], site);
		const struct lanes3 shares = {share_of(tint.color.x), share_of(tint.color.y),
		                              share_of(tint.color.z)};

		look->color =
			lanes3_select(site->where, lanes3_mul(look->color, shares), look->color);
		if (finish->veils & 1u << SLOT_COLOR)
			alpha = tint.alpha;
	}
	if (finish->slots[SLOT_EMIT]) {
		const struct sample glow = sample_of(finish->slots[SLOT_EMIT], site);

		look->emit =
			lanes3_select(site->where, lanes3_mul(look->emit, glow.color), look->emit);
		if (finish->veils & 1u << SLOT_EMIT)
			alpha *= glow.alpha;
	}
	return alpha;
}

static void
vary_opacity(struct look *look, const struct site *site, floats alpha)
{
	floats opacity = look->opacity * alpha;

	if (site->finish->cutoff > 0) {
		struct site point = *site;

		memset(point.steps, 0, sizeof point.steps);
		opacity = textured_opacity(&point);
	} else if (site->finish->slots[SLOT_OPACITY]) {
		opacity *= mask_of(site);
	}
	look->opacity = lanes_select(site->where, opacity, look->opacity);
}

static void
vary_shine(struct look *look, const struct site *site)
{
	const struct texture *rough = site->finish->slots[SLOT_ROUGHNESS],
			     *metal = site->finish->slots[SLOT_METALLIC];
	struct lanes3 data = lanes3_grey(lanes_of(1));

	if (rough) {
		data = sample_of(rough, site).color;
		look->roughness *= lanes_select(site->where, share_of(data.y), lanes_of(1));
	}
	if (metal) {
		if (metal != rough)
			data = sample_of(metal, site).color;
		look->metallic *= lanes_select(site->where, share_of(data.z), lanes_of(1));
	}
}

/* -1 on the tiles that are turned round, and otherwise 1. */
static floats
tile_sign(const struct texture *texture, floats at)
{
	const ints is_odd = at - 2 * lanes_floor(at * 0.5f) >= 1;

	return texture->picture.wrap == WRAP_MIRROR ? 1 - lanes_keep(is_odd, lanes_of(2))
	                                            : lanes_of(1);
}

/* A sum of the site's tangents, without its part along a normal. */
static struct lanes3
tangent_to(struct lanes3 normal, const struct site *site, floats first, floats second)
{
	const struct lanes3 sum =
		lanes3_step(lanes3_scale(site->tangents[0], first), site->tangents[1], second);

	return lanes3_step(sum, normal, -lanes3_dot(sum, normal));
}

static floats
uv_area(const struct sloped uv[2])
{
	return uv[0].slopes[0] * uv[1].slopes[1] - uv[0].slopes[1] * uv[1].slopes[0];
}

/* Red leans toward rising u, and green toward rising v. All these normals point outward. */
static struct lanes3
map_normal(struct lanes3 normal, const struct texture *texture, const struct site *site)
{
	struct sloped uv[2];

	site_map(uv, site, texture);
	const struct lanes3 data = sample_mapped(texture, site, uv).color;
	const floats area = uv_area(uv),
		     scale = lanes_keep(area != 0, lanes_of(site->finish->normal_scale));
	const struct lanes3 right = lanes3_flip(
		lanes3_unit(tangent_to(normal, site, uv[1].slopes[1], -uv[1].slopes[0])), area);
	const struct lanes3 rising =
		lanes3_flip(tangent_to(normal, site, -uv[0].slopes[1], uv[0].slopes[0]), area);
	const struct lanes3 aside = lanes3_cross(normal, right);
	const struct basis basis = {right, lanes3_flip(aside, lanes3_dot(aside, rising)), normal};

	return lanes3_unit(basis_out(
		&basis, (struct lanes3){(2 * data.x - 1) * scale * tile_sign(texture, uv[0].at),
	                                (2 * data.y - 1) * scale * tile_sign(texture, uv[1].at),
	                                lanes_max(2 * data.z - 1, lanes_of(1e-3f))}));
}

/* Returns the default height of white, in the world. */
static floats
picture_slopes(floats slopes[2], const struct texture *texture, const struct site *site)
{
	const float sides[] = {(float)texture->picture.width, (float)texture->picture.height};
	struct sloped uv[2];

	site_map(uv, site, texture);
	const struct lanes3 data = sample_mapped(texture, site, uv).color;
	slopes[0] = slopes[1] = lanes_of(0);
	for (int axis = 0; axis < 2; axis++) {
		floats rise = ((axis ? data.y : data.x) - MIPMAP_FLAT) * (2 * sides[axis]) *
		              tile_sign(texture, uv[axis].at);

		if (texture->picture.wrap == WRAP_CLAMP)
			rise = lanes_keep((uv[axis].at >= 0) & (uv[axis].at <= 1), rise);
		slopes[0] += rise * uv[axis].slopes[0];
		slopes[1] += rise * uv[axis].slopes[1];
	}
	return USUAL_PICTURE_BUMP / lanes_sqrt(lanes_abs(uv_area(uv)));
}

/* Blinn 1978, by way of the height's gradient along the surface. */
static struct lanes3
bump_normal(struct lanes3 normal, const struct texture *texture, const struct site *site,
            float bump)
{
	const floats thickness = lanes_abs(site->thickness);
	floats slopes[2], height = USUAL_SOLID_BUMP * texture->size * thickness;

	if (texture->type == TEXTURE_IMAGE)
		height = picture_slopes(slopes, texture, site);
	else
		pattern_slopes(slopes, texture, site);
	if (!isnan(bump))
		height = bump * thickness;
	height *= site->finish->normal_scale;
	return lanes3_unit(lanes3_sub(
		normal, tangent_to(normal, site, slopes[0] * height, slopes[1] * height)));
}

static void
vary_normal(struct look *look, const struct site *site, const struct landing *landing)
{
	const struct texture *map = site->finish->slots[SLOT_NORMAL],
			     *bumps = site->finish->slots[SLOT_BUMP];
	const floats side = lanes_select(landing->from_outside, lanes_of(1), lanes_of(-1));
	struct lanes3 normal = lanes3_flip(landing->normal, side);

	if (map)
		normal = map->type == TEXTURE_IMAGE ? map_normal(normal, map, site)
		                                    : bump_normal(normal, map, site, NAN);
	if (bumps)
		normal = bump_normal(normal, bumps, site, site->finish->bump);
	normal = lanes3_flip(normal, side);

	/* Degenerate uvs and absurd heights end in zero or NaN. */
	const ints is_sound = lanes3_dot(normal, normal) > 0.5f;
	const floats lack = LEAST_FACING - lanes3_dot(normal, landing->face_normal);
	normal = lanes3_unit(
		lanes3_step(normal, landing->face_normal, lanes_max(lack, lanes_of(0))));
	look->normal = lanes3_select(site->where & is_sound, normal, look->normal);
}

void
textured_vary(struct look *look, const struct site *site, const struct landing *landing)
{
	const floats alpha = vary_colors(look, site);

	if (site->finish->veils)
		vary_opacity(look, site, alpha);
	vary_shine(look, site);
	if (site->finish->slots[SLOT_NORMAL] || site->finish->slots[SLOT_BUMP])
		vary_normal(look, site, landing);
}
