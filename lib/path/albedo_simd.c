#include "path/albedo.h"

#include "path/microfacet.h"

/* An `eta` of 0 stands for a perfect mirror. */
static void
measure(float sums[2], float roughness, float cosine, float eta, int count)
{
	const struct lanes3 eye = lanes3_of((const float[]){sqrtf(1 - cosine * cosine), 0, cosine});
	const floats alpha = microfacet_alpha(lanes_of(roughness)),
		     stretch = microfacet_stretch(eye, alpha);
	floats all = {0}, grazing = {0};

	for (int i = 0; i < count; i += LANES) {
		const floats index = lanes_to_float(lanes_index() + i) + 0.5f;
		const struct lanes3 facet = microfacet_pick(
			eye, alpha, (struct pair){index * 0.618034f, index / (float)count});
		const struct lanes3 back = microfacet_reflect(eye, facet);
		const floats facing = lanes3_dot(eye, facet);
		floats out = lanes_keep(back.z > 0, microfacet_openness(eye, stretch, back, alpha));

		if (eta > 0) {
			const struct lanes3 on = microfacet_refract(eye, facet, lanes_of(eta));
			const floats through =
				lanes_keep(on.z < 0, microfacet_openness(eye, stretch, on, alpha));

			out = through + (out - through) * microfacet_fresnel(facing, lanes_of(eta));
		}
		all += out;
		grazing += out * microfacet_graze(facing);
	}
	sums[0] = lanes_sum(all) / (float)count;
	sums[1] = lanes_sum(grazing) / (float)count;
}

static void
fill(albedo_table table, float eta, int count)
{
	for (int row = 0; row < ALBEDO_STEPS; row++)
		for (int column = 0; column < ALBEDO_STEPS; column++) {
			const float root = (float)column / (ALBEDO_STEPS - 1);

			measure(table[row][column], (float)row / (ALBEDO_STEPS - 1),
			        fmaxf(root * root, 1e-3f), eta, count);
		}
}

void
SIMD(albedos_measure_mirror)(struct albedos *albedos)
{
	fill(albedos->mirror, 0, 1024);
}

void
SIMD(albedos_measure_glasses)(struct albedos *albedos)
{
	for (int i = 0; i < ALBEDO_GLASSES; i++) {
		const float contrast = ALBEDO_CONTRAST * (2 * (float)i / (ALBEDO_GLASSES - 1) - 1);

		fill(albedos->glasses[i], (1 + contrast) / (1 - contrast), 256);
	}
}
