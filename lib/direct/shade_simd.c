/* A matte base under a coat, whose highlights are GGX's or Phong's. */
#include "direct/lamp.h"

/* No highlight is so small that pixels would miss it. */
#define LEAST_ALPHA 0.02f

/*
 * The exponent is that of `shininess`, but for the width that the lamp adds. Dividing by the larger
 * cosine keeps the lobe's energy toward a graze, as GGX does (Neumann and others 1999).
 */
static floats
phong_lobe(const struct surfaces *surfaces, const struct arrival *arrival, floats alpha,
           floats to_lamp, floats to_eye)
{
	const floats exponent = lanes_max(0.5f / (alpha * alpha) - 0.5f, lanes_of(1e-3f));
	const floats cosine = lanes_clamp(
		lanes3_dot(mirror_direction(surfaces, to_eye), arrival->toward_lamp), 0, 1);
	floats power = {0};

	for (unsigned bits = lanes_bits((surfaces->phong > 0) & (cosine > 0) &
	                                ((1 - cosine) * exponent < 20));
	     bits; bits &= bits - 1) {
		const int lane = __builtin_ctz(bits);

		power[lane] = powf(cosine[lane], exponent[lane]);
	}
	return (exponent + 2) / 2 * power / lanes_max(to_lamp, to_eye);
}

static struct lanes3
lamp_highlight(const struct surfaces *surfaces, const struct lamp *lamp,
               const struct arrival *arrival)
{
	const struct lanes3 normal = surfaces->spots.normal;
	const struct lanes3 half =
		lanes3_unit(lanes3_add(arrival->toward_lamp, surfaces->toward_eye));
	const floats to_half = lanes3_dot(normal, half);
	const floats to_lamp = lanes_clamp(lanes3_dot(normal, arrival->toward_lamp), 1e-3f, 1);
	const floats to_eye = lanes_clamp(lanes3_dot(normal, surfaces->toward_eye), 1e-3f, 1);

	/* A highlight is no smaller than the lamp. */
	const floats size =
		lamp->type == LIGHT_SUN ? lanes_of(lamp->radius) : lamp->radius / arrival->distance;
	const floats alpha = lanes_clamp(surfaces->alpha + size / 3, LEAST_ALPHA, 1);
	const floats peak = to_half * to_half * (alpha * alpha - 1) + 1;
	const floats masking = 4 * to_lamp * to_eye * (1 - alpha) + 2 * (to_lamp + to_eye) * alpha;
	floats lobe = alpha * alpha / (peak * peak * masking);

	if (lanes_any(surfaces->phong > 0))
		lobe += surfaces->phong *
		        (phong_lobe(surfaces, arrival, alpha, to_lamp, to_eye) - lobe);
	return lanes3_scale(coat_reflectance(surfaces->gloss,
	                                     lanes3_dot(half, surfaces->toward_eye), lanes_of(1)),
	                    lobe * arrival->strength);
}

/*
 * A cosine lobe, squeezed about the mirror direction, is close to GGX, and an area's share of it is
 * known exactly (Heitz and others 2016). Toward a graze it narrows across the plane of the rays.
 */
static struct lanes3
area_highlight(const struct surfaces *surfaces, const struct lamp *lamp)
{
	const struct lanes3 normal = surfaces->spots.normal;
	const floats to_eye = lanes_clamp(lanes3_dot(normal, surfaces->toward_eye), 1e-3f, 1);
	const floats alpha = lanes_max(surfaces->alpha, lanes_of(LEAST_ALPHA / 2));
	const floats width = 2 * alpha / (1 + alpha * alpha), polish = 1 - lanes_sqrt(alpha);
	const struct lanes3 middle =
		lanes3_unit(lanes3_mix(mirror_direction(surfaces, to_eye), normal, alpha * alpha));
	const struct lanes3 side = lanes3_unit(
		lanes3_step(lanes3_cross(middle, normal), basis_around(middle).x, lanes_of(1e-4f)));
	const struct basis axes = {
		lanes3_scale(side, 1 / (width * (to_eye + alpha * (1 - to_eye)))),
		lanes3_scale(lanes3_cross(middle, side), 1 / width), middle};

	return lanes3_scale(coat_reflectance(surfaces->gloss, to_eye, polish),
	                    area_cover(lamp, &surfaces->spots.origin, &axes));
}

/* Adds the sheen to an answer, or where the lamp is behind a sheet, replaces it. */
static __attribute__((noinline)) void
dress(struct lanes3 *answer, const struct surfaces *surfaces, const struct arrival *arrival)
{
	const struct lanes3 normal = surfaces->spots.normal;
	const floats to_lamp = lanes3_dot(normal, arrival->toward_lamp);
	const floats to_half = lanes3_dot(
		normal, lanes3_unit(lanes3_add(arrival->toward_lamp, surfaces->toward_eye)));

	*answer = lanes3_select((surfaces->spots.depth > 0) & (to_lamp < 0),
	                        lanes3_scale(surfaces->passed, arrival->strength),
	                        lanes3_step(*answer, nap_answer(&surfaces->nap, to_half, to_lamp),
	                                    arrival->strength));
}

void
shade_lamp(struct lanes3 *color, const struct surfaces *surfaces, const struct beacon *beacon,
           const struct arrival *arrival, const floats *share)
{
	const ints lit = arrival->strength > 0;
	const floats unseen = beacon->shown == SHOWN_NEVER      ? lanes_of(1)
	                      : beacon->shown == SHOWN_IF_SHARP ? 1 - surfaces->sharpness
	                                                        : 1 - surfaces->traced;
	struct lanes3 answer = lanes3_scale(surfaces->diffuse, arrival->strength);

	if (lanes_any(lit & (lanes3_largest(surfaces->gloss) * unseen > 0)))
		answer = lanes3_step(answer,
		                     beacon->lamp.type == LIGHT_AREA
		                             ? area_highlight(surfaces, &beacon->lamp)
		                             : lamp_highlight(surfaces, &beacon->lamp, arrival),
		                     unseen);
	if (surfaces->is_cloth)
		dress(&answer, surfaces, arrival);
	answer = lanes3_mul(lanes3_mul(answer, surfaces->weight), lanes3_of(beacon->lamp.color));
	*color = lanes3_add(*color, lanes3_keep(lit, lanes3_scale(answer, *share)));
}
