/*
 * Surfaces made of tiny mirrors whose slopes follow the GGX law (Walter and others 2007). Vectors
 * are of unit length, with the normal along z and the eye above. For files named *_simd.c.
 */
#pragma once

#include "math/lanes3.h"
#include "math/lanes_angle.h"
#include "path/sampler.h"

/* Polished surfaces get a lobe too narrow to see, and so need no case of their own. */
static inline floats
microfacet_alpha(floats roughness)
{
	return lanes_clamp(roughness * roughness, 4e-4f, 1);
}

/* The density of facets with this normal, by solid angle and by their own area. */
static inline floats
microfacet_density(struct lanes3 facet, floats alpha)
{
	const floats spread =
		facet.x * facet.x + facet.y * facet.y + alpha * alpha * facet.z * facet.z;

	return alpha * alpha / (PI_FLOAT * spread * spread);
}

/* Smith's masking function is 2 |z| / (|z| + this). */
static inline floats
microfacet_stretch(struct lanes3 way, floats alpha)
{
	return lanes_sqrt(alpha * alpha * (way.x * way.x + way.y * way.y) + way.z * way.z);
}

/* Of the facets that the eye sees, the share that is also open in this direction (Heitz 2014). */
static inline floats
microfacet_openness(struct lanes3 eye, floats eye_stretch, struct lanes3 way, floats alpha)
{
	const floats height = lanes_abs(way.z);

	return height * (eye.z + eye_stretch) /
	       (eye.z * microfacet_stretch(way, alpha) + height * eye_stretch);
}

/* A facet, as likely as it is to be seen (Dupuy and Benyoub 2023). */
static inline struct lanes3
microfacet_pick(struct lanes3 eye, floats alpha, struct pair at)
{
	const struct lanes3 upright =
		lanes3_unit((struct lanes3){alpha * eye.x, alpha * eye.y, eye.z});
	const floats rise = (1 - at.v) * (1 + upright.z), height = rise - upright.z;
	const floats ring = lanes_sqrt(lanes_max(1 - height * height, lanes_of(0)));

	return lanes3_unit((struct lanes3){alpha * (ring * lanes_cos(at.u) + upright.x),
	                                   alpha * (ring * lanes_sin(at.u) + upright.y), rise});
}

/* `eta` is the far side's index over the near side's. 0 where the light cannot get through. */
static inline floats
microfacet_inner_cosine(floats cosine, floats eta)
{
	return lanes_sqrt(lanes_max(1 - (1 - cosine * cosine) / (eta * eta), lanes_of(0)));
}

/* The reflectance of glass, by Fresnel's equations. */
static inline floats
microfacet_fresnel(floats cosine, floats eta)
{
	const floats inner = microfacet_inner_cosine(cosine, eta);
	const floats across = (cosine - eta * inner) / (cosine + eta * inner);
	const floats along = (eta * cosine - inner) / (eta * cosine + inner);

	return lanes_min((across * across + along * along) / 2, lanes_of(1));
}

/* How far Schlick's reflectance has gone from its value head on to that at a graze. */
static inline floats
microfacet_graze(floats cosine)
{
	const floats rest = lanes_clamp(1 - cosine, 0, 1);

	return rest * rest * (rest * rest) * rest;
}

static inline struct lanes3
microfacet_reflect(struct lanes3 eye, struct lanes3 facet)
{
	return lanes3_sub(lanes3_scale(facet, 2 * lanes3_dot(eye, facet)), eye);
}

static inline struct lanes3
microfacet_refract(struct lanes3 eye, struct lanes3 facet, floats eta)
{
	const floats cosine = lanes3_dot(eye, facet);

	return lanes3_step(lanes3_scale(eye, -1 / eta), facet,
	                   cosine / eta - microfacet_inner_cosine(cosine, eta));
}
