#include "path/bsdf.h"

#include "math/lanes_search.h"
#include "path/microfacet.h"

/* The least cosine between the eye and the normal. */
#define GRAZE 1e-3f

/* A place between two entries of a table. */
struct place {
	ints index;
	floats share;
};

static inline struct place
place_among(floats fraction, int count)
{
	const floats at = lanes_clamp(fraction, 0, 0.99999f) * (float)(count - 1);
	const ints index = lanes_to_int(at);

	return (struct place){index, at - lanes_to_float(index)};
}

static inline struct pair
look_up(const albedo_table *tables, ints table, struct place row, struct place column)
{
	const float *rows[LANES];
	floats low[4], high[4], between[4];

	for (int lane = 0; lane < LANES; lane++)
		rows[lane] = tables[table[lane]][row.index[lane]][column.index[lane]];
	lanes_gather_rows(low, rows, 0);
	lanes_gather_rows(high, rows, 2 * ALBEDO_STEPS);
	for (int i = 0; i < 4; i++)
		between[i] = low[i] + (high[i] - low[i]) * row.share;
	return (struct pair){between[0] + (between[2] - between[0]) * column.share,
	                     between[1] + (between[3] - between[1]) * column.share};
}

static floats
mean_of(struct lanes3 color)
{
	return (color.x + color.y + color.z) * (1.0f / 3);
}

static void
add_glass(struct bsdf *bsdf, const struct albedos *albedos, struct place row, struct place column,
          floats eta)
{
	/* With no change of index at all, the facet could not be told from the two directions. */
	bsdf->eta = lanes_select(lanes_abs(eta - 1) < 0.002f, lanes_of(1.002f), eta);
	const struct place kind = place_among(
		0.5f + (0.5f / ALBEDO_CONTRAST) * (eta - 1) / (eta + 1), ALBEDO_GLASSES);
	const floats low = look_up(albedos->glasses, kind.index, row, column).u;
	const floats high = look_up(albedos->glasses, kind.index + 1, row, column).u;

	bsdf->glass /= low + (high - low) * kind.share;
}

static void
add_gloss(struct bsdf *bsdf, const struct albedos *albedos, const struct look *look, floats eta,
          ints active)
{
	const struct place row = place_among(look->roughness, ALBEDO_STEPS),
			   column = place_among(lanes_sqrt(bsdf->eye.z), ALBEDO_STEPS);
	const struct pair single = look_up(&albedos->mirror, (ints){0}, row, column);
	const floats lost = 1 / single.u - 1;
	const floats glass = (1 - look->metallic) * look->transmission,
		     plastic = 1 - look->metallic - glass;
	const floats coat = look_varnish(look);
	const floats coat_head_on = coat * (1 + coat * lost);
	const floats coat_grazing = lanes_min(50 * coat, lanes_of(1)) * (1 + coat * lost);
	const floats coat_albedo = coat_head_on * (single.u - single.v) + coat_grazing * single.v;
	const struct lanes3 metal =
		lanes3_step(lanes3_grey(look->metallic), look->color, look->metallic * lost);

	bsdf->alpha = microfacet_alpha(look->roughness);
	bsdf->eye_stretch = microfacet_stretch(bsdf->eye, bsdf->alpha);
	bsdf->head_on =
		lanes3_add(lanes3_mul(metal, look->color), lanes3_grey(plastic * coat_head_on));
	bsdf->grazing = lanes3_add(metal, lanes3_grey(plastic * coat_grazing));
	bsdf->matte = lanes3_scale(look->color, plastic * (1 - coat_albedo));
	bsdf->tint = look->color;
	bsdf->glass = glass;
	bsdf->has_glass = lanes_any(active & (glass > 0));
	if (bsdf->has_glass)
		add_glass(bsdf, albedos, row, column, eta);

	/* A faint coat still shows bright things, so it gets more than its share of the rays. */
	const floats shine = 2 * (mean_of(bsdf->head_on) * (single.u - single.v) +
	                          mean_of(bsdf->grazing) * single.v);
	const floats scale = 1 / (mean_of(bsdf->matte) + shine + glass + 1e-20f);
	bsdf->matte_chance = mean_of(bsdf->matte) * scale;
	bsdf->gloss_chance = shine * scale;
	bsdf->glass_chance = glass * scale;
}

/* The sheen is wide, and is picked along with the matte base. */
static void
add_cloth(struct bsdf *bsdf, const struct look *look)
{
	bsdf->nap = nap_of(look, bsdf->eye.z);
	bsdf->translucency = look->translucency;
	bsdf->back_chance = bsdf->matte_chance * bsdf->nap.beneath * look->translucency;
	if (!bsdf->has_gloss)
		return;
	bsdf->matte_chance += (1 - bsdf->nap.beneath) * (1 - bsdf->matte_chance);
	bsdf->gloss_chance *= bsdf->nap.beneath;
	bsdf->glass_chance *= bsdf->nap.beneath;
}

void
bsdf_make(struct bsdf *bsdf, const struct albedos *albedos, const struct look *look,
          const struct lanes3 *toward_eye, const floats *eta, const ints *active)
{
	const floats short_by = GRAZE - lanes3_dot(look->normal, *toward_eye);
	struct lanes3 normal = look->normal;

	/* A smoothed or bumped normal may face away, near a silhouette. */
	if (lanes_any(*active & (short_by > 0)))
		normal = lanes3_unit(
			lanes3_step(normal, *toward_eye, lanes_max(short_by, lanes_of(0))));
	bsdf->basis = basis_around(normal);
	bsdf->eye = basis_into(&bsdf->basis, *toward_eye);
	bsdf->eye.z = lanes_max(bsdf->eye.z, lanes_of(GRAZE));
	bsdf->matte = look->color;
	bsdf->matte_chance = lanes_of(1);
	bsdf->has_glass = false;
	bsdf->has_gloss =
		lanes_any(*active & (look->specular + look->metallic + look->transmission > 0));
	if (bsdf->has_gloss)
		add_gloss(bsdf, albedos, look, *eta, *active);
	bsdf->is_cloth = look->is_cloth;
	if (bsdf->is_cloth)
		add_cloth(bsdf, look);
}

static void
add_reflection(struct scattering *sum, const struct bsdf *bsdf, struct lanes3 way, floats openness)
{
	const struct lanes3 facet = lanes3_unit(lanes3_add(bsdf->eye, way));
	const floats cosine = lanes3_dot(bsdf->eye, facet);
	const floats density =
		lanes_keep(way.z > 0, microfacet_density(facet, bsdf->alpha) /
	                                      (2 * (bsdf->eye.z + bsdf->eye_stretch)));
	struct lanes3 color = lanes3_mix(bsdf->head_on, bsdf->grazing, microfacet_graze(cosine));
	floats chance = bsdf->gloss_chance;

	if (bsdf->has_glass) {
		const floats reflectance = microfacet_fresnel(cosine, bsdf->eta);

		color = lanes3_add(color, lanes3_grey(bsdf->glass * reflectance));
		chance += bsdf->glass_chance * reflectance;
	}
	sum->value = lanes3_step(sum->value, color, density * openness);
	sum->density += density * chance;
}

static void
add_refraction(struct scattering *sum, const struct bsdf *bsdf, struct lanes3 way, floats openness)
{
	const struct lanes3 half = lanes3_step(bsdf->eye, way, bsdf->eta);
	const struct lanes3 facet = lanes3_flip(lanes3_unit(half), half.z);
	const floats outer = lanes3_dot(bsdf->eye, facet), inner = -lanes3_dot(way, facet);
	const floats seen = 2 * outer * microfacet_density(facet, bsdf->alpha) /
	                    (bsdf->eye.z + bsdf->eye_stretch);
	const floats density =
		lanes_keep((way.z < 0) & (outer > 0) & (inner > 0),
	                   seen * (1 - microfacet_fresnel(outer, bsdf->eta)) * bsdf->eta *
	                           bsdf->eta * inner / lanes3_dot(half, half));

	sum->value = lanes3_step(sum->value, bsdf->tint, bsdf->glass * density * openness);
	sum->density += bsdf->glass_chance * density;
}

/* Moves some of the matte light to the far side, and puts the sheen over all. */
static void
dress(struct scattering *sum, const struct bsdf *bsdf, struct lanes3 way)
{
	const floats lambert = way.z * (1 / PI_FLOAT),
		     to_half = lanes3_unit(lanes3_add(bsdf->eye, way)).z;
	const struct lanes3 beneath =
		lanes3_step(sum->value, bsdf->matte, -bsdf->translucency * lambert);

	sum->value = lanes3_step(lanes3_scale(beneath, bsdf->nap.beneath),
	                         nap_answer(&bsdf->nap, to_half, way.z), lambert);
	sum->density -= bsdf->back_chance * lambert;
}

struct scattering
bsdf_evaluate(const struct bsdf *bsdf, const struct lanes3 *way)
{
	const floats lambert = lanes_max(way->z, lanes_of(0)) * (1 / PI_FLOAT);
	struct scattering sum = {lanes3_scale(bsdf->matte, lambert), bsdf->matte_chance * lambert};

	if (bsdf->has_gloss) {
		const floats openness =
			microfacet_openness(bsdf->eye, bsdf->eye_stretch, *way, bsdf->alpha);

		add_reflection(&sum, bsdf, *way, openness);
		if (bsdf->has_glass)
			add_refraction(&sum, bsdf, *way, openness);
	}
	if (bsdf->is_cloth)
		dress(&sum, bsdf, *way);
	return sum;
}

static inline struct lanes3
pick_by_cosine(struct pair at)
{
	const floats ring = lanes_sqrt(at.v);

	return (struct lanes3){ring * lanes_cos(at.u), ring * lanes_sin(at.u),
	                       lanes_sqrt(1 - at.v)};
}

static inline ints
pick_lobe(const struct bsdf *bsdf, const struct pair *at, const floats *choice, struct lanes3 *way)
{
	if (!bsdf->has_gloss) {
		*way = pick_by_cosine(*at);
		return lanes_of_int(-1);
	}

	/* The number that chooses the lobe is stretched and used again, so strata stay whole. */
	const floats opaque = bsdf->matte_chance + bsdf->gloss_chance;
	const ints is_matte = at->u < bsdf->matte_chance,
		   is_glass = (at->u >= opaque) & (bsdf->glass_chance > 0);
	const floats start =
		lanes_select(is_glass, opaque, lanes_keep(~is_matte, bsdf->matte_chance));
	const floats width =
		lanes_select(is_glass, bsdf->glass_chance,
	                     lanes_select(is_matte, bsdf->matte_chance, bsdf->gloss_chance));
	const struct pair again = {lanes_clamp((at->u - start) / width, 0, ALMOST_ONE), at->v};
	const struct lanes3 facet = microfacet_pick(bsdf->eye, bsdf->alpha, again);

	*way = lanes3_select(is_matte, pick_by_cosine(again), microfacet_reflect(bsdf->eye, facet));
	if (!bsdf->has_glass)
		return way->z > 0;
	const ints passes =
		is_glass & (*choice >= microfacet_fresnel(lanes3_dot(bsdf->eye, facet), bsdf->eta));
	*way = lanes3_select(passes, microfacet_refract(bsdf->eye, facet, bsdf->eta), *way);
	return lanes_select_int(passes, (way->z < 0), (way->z > 0));
}

ints
bsdf_pick(const struct bsdf *bsdf, const struct pair *at, const floats *choice, struct lanes3 *way)
{
	const ints picked = pick_lobe(bsdf, at, choice, way);

	if (bsdf->is_cloth)
		way->z = lanes_select((at->u < bsdf->matte_chance) &
		                              (*choice * bsdf->matte_chance < bsdf->back_chance),
		                      -way->z, way->z);
	return picked;
}
