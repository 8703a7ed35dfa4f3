/* A matte base under a GGX coat, lit by lamps and by a sky that varies only with height. */
#include "direct/surface.h"

static floats
fourth_power(floats x)
{
	return x * x * (x * x);
}

/* Schlick's reflectance, which for a Lambertian surface stays 0 even at a graze. */
static struct lanes3
fresnel(struct lanes3 gloss, floats cosine, floats strength)
{
	const floats rest = lanes_clamp(1 - cosine, 0, 1);
	const floats graze = lanes_min(50 * lanes3_largest(gloss), lanes_of(1));

	return lanes3_mix(gloss, (struct lanes3){graze, graze, graze},
	                  fourth_power(rest) * rest * strength);
}

void
shade_lamp(struct lanes3 *color, const struct surfaces *surfaces, const struct lamp *lamp,
           const struct arrival *arrival, const floats *share)
{
	const struct lanes3 normal = surfaces->spots.normal;
	const floats amount = arrival->strength * surfaces->clarity * *share;
	struct lanes3 answer = surfaces->diffuse;

	if (lanes_any(lanes3_largest(surfaces->gloss) > 0)) {
		const struct lanes3 half =
			lanes3_unit(lanes3_add(arrival->toward_lamp, surfaces->toward_eye));
		const floats to_half = lanes3_dot(normal, half);
		const floats to_lamp =
			lanes_clamp(lanes3_dot(normal, arrival->toward_lamp), 1e-3f, 1);
		const floats to_eye =
			lanes_clamp(lanes3_dot(normal, surfaces->toward_eye), 1e-3f, 1);

		/* A highlight is no smaller than the lamp, nor so small that pixels would miss it.
		 */
		const floats size = lamp->type == LIGHT_SUN ? lanes_of(lamp->radius)
		                                            : lamp->radius / arrival->distance;
		const floats alpha =
			lanes_clamp(surfaces->roughness * surfaces->roughness + size / 3, 0.02f, 1);
		const floats peak = to_half * to_half * (alpha * alpha - 1) + 1;
		const floats masking =
			4 * to_lamp * to_eye * (1 - alpha) + 2 * (to_lamp + to_eye) * alpha;

		answer = lanes3_step(answer,
		                     fresnel(surfaces->gloss,
		                             lanes3_dot(half, surfaces->toward_eye), lanes_of(1)),
		                     alpha * alpha / (peak * peak * masking));
	}
	*color = lanes3_step(*color, lanes3_mul(answer, lanes3_of(lamp->color)), amount);
}

/* A fit to the integral, exact for surfaces that face up, sideways and down. */
static struct lanes3
sky_irradiance(const struct sky *sky, struct lanes3 normal)
{
	const floats height = lanes3_dot(normal, lanes3_of(sky->up));
	const floats square = height * height, odd = 7.0f / 15 * height;
	const floats even = 0.37586f + square * (0.044f + square * (7.0f / 15 - 0.37586f - 0.044f));

	return sky_mix(sky, even + odd, even - odd);
}

struct lanes3
shade_sky(const struct surfaces *surfaces, const struct sky *sky, const floats *share)
{
	const struct lanes3 normal = surfaces->spots.normal, light = sky_irradiance(sky, normal);
	struct lanes3 answer = lanes3_mul(surfaces->diffuse, light);

	if (lanes_any(lanes3_largest(surfaces->gloss) > 0)) {
		const floats to_eye = lanes3_dot(normal, surfaces->toward_eye),
			     polish = 1 - surfaces->roughness;
		const struct lanes3 mirrored =
			lanes3_sub(lanes3_scale(normal, 2 * to_eye), surfaces->toward_eye);
		const struct lanes3 reflection =
			lanes3_mix(light, sky_radiance(sky, &mirrored), polish);

		/* What the coat reflects never reaches the base. */
		answer = lanes3_add(answer,
		                    lanes3_mul(fresnel(surfaces->gloss, to_eye, polish * polish),
		                               lanes3_sub(reflection, answer)));
	}
	return lanes3_step(surfaces->glow, answer, surfaces->clarity * *share);
}
