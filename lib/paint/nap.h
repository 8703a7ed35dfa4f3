/* A look's sheen, as the eye meets it. For files named *_simd.c. */
#pragma once

#include "paint/look.h"

struct nap {
	struct lanes3 color; /* to scale the lobe by */
	floats roughness, to_eye;
	floats albedo;  /* of the lobe: times `color`, it is what the fibres reflect in all */
	floats beneath; /* the share of light that they leave to the surface; above 0 */
};

/* The look must be of cloth. */
static inline struct nap
nap_of(const struct look *look, floats to_eye)
{
	struct nap nap = {.roughness = look->sheen_roughness,
	                  .to_eye = lanes_clamp(to_eye, 1e-3f, 1)};

	for (unsigned bits = lanes_bits(lanes3_largest(look->sheen) > 0); bits; bits &= bits - 1) {
		const int lane = __builtin_ctz(bits);

		nap.albedo[lane] =
			sheen_albedo(look->sheen_table, nap.roughness[lane], nap.to_eye[lane]);
	}
	nap.color = lanes3_scale(
		look->sheen,
		0.99f / lanes_max(nap.albedo * lanes3_largest(look->sheen), lanes_of(0.99f)));
	nap.beneath = 1 - lanes3_largest(nap.color) * nap.albedo;
	return nap;
}

/* Its BRDF times pi; 0 for light from behind. */
static inline struct lanes3
nap_answer(const struct nap *nap, floats to_half, floats to_lamp)
{
	floats lobe = {0};

	for (unsigned bits = lanes_bits((nap->albedo > 0) & (to_lamp > 0)); bits;
	     bits &= bits - 1) {
		const int lane = __builtin_ctz(bits);

		lobe[lane] = sheen_lobe(nap->roughness[lane], to_half[lane], to_lamp[lane],
		                        nap->to_eye[lane]);
	}
	return lanes3_scale(nap->color, lobe);
}
