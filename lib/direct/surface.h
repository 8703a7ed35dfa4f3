/* What rays see, and how it answers light. For files named *_simd.c. */
#pragma once

#include "direct/direct.h"
#include "direct/sample.h"
#include "paint/nap.h"
#include "shot/deposit.h"
#include "shot/sight.h"
#include "shot/sky.h"

/* The GGX alpha up to which a surface is taken for perfectly smooth. */
#define SMOOTH_ALPHA 0.004f

/* Rays on their way from the camera, straight or by mirrors and glass. */
struct beam {
	struct sight sight;
	struct lanes3 weight; /* the share of what they see that reaches the camera */
	floats travelled;
	floats blur;        /* the alpha of the lobe that each stands for */
	floats gleam;       /* the share of a beacon's own light that no highlight has counted */
	floats wavelength;  /* once glass has parted the colours; until then 0 */
	ints x, y;          /* of their pixels */
	int bounces, veils; /* so far */
};

/* What further rays need to know of a point. */
struct spots {
	struct lanes3 origin; /* just clear of the surface */
	struct lanes3 normal;
	struct lanes3 across, down; /* how far it moves from one pixel to the next */
	floats depth; /* along the normal, to just behind a translucent sheet; else 0 */
	ints item;
	ints active; /* light on it matters */
};

/* What lamps and the sky need. */
struct surfaces {
	struct spots spots;
	struct lanes3 toward_eye;
	struct lanes3 weight;         /* the beam's, less what haze and transparency take */
	struct lanes3 diffuse, gloss; /* the matte colour, and the reflectance head on */
	floats alpha;                 /* for highlights; wider where they are seen in a blur */
	floats phong;                 /* the share of those that is Phong's */
	floats traced;                /* the share of its reflection that rays are sent for */
	floats sharpness;             /* how far it shows beacons themselves, and not highlights */
	struct lanes3 ambient;        /* what the open sky would add, weighted */
	ints wants_sky;

	bool is_cloth;        /* in any lane; if not, the rest is not set */
	struct nap nap;       /* scaled to go with `weight`, which has only what is beneath it */
	struct lanes3 passed; /* the matte colour for light from behind */
};

/* The rest of what a beam has met, which is needed only at once. */
struct meeting {
	struct haul haul; /* all that needs no light, weighted: emission, haze, or the background */
	struct lanes3 misted; /* the part of that which clouds and texels add */
	struct hits hits;
	bool any_hit, has_texels, forks;

	/* If anything was hit. */
	struct landing landing;
	struct look look;
	floats alpha; /* the roughness squared */

	/* If it forks: the weights of what it mirrors, what meets glass, and what goes straight on.
	 */
	struct lanes3 mirror, glass, veil;
	struct lanes3 bend[2]; /* of the normal from one pixel to the next; 0 unless measured */
};

static inline void
haul_add(struct haul *sum, struct haul haul)
{
	sum->color = lanes3_add(sum->color, haul.color);
	sum->coverage += haul.coverage;
}

static inline floats
sharpness_of(floats alpha)
{
	return lanes_clamp((0.01f - alpha) * (1 / (0.01f - SMOOTH_ALPHA)), 0, 1);
}

/* `to_eye` is the cosine between the normal and the eye. */
static inline struct lanes3
mirror_direction(const struct surfaces *surfaces, floats to_eye)
{
	return lanes3_sub(lanes3_scale(surfaces->spots.normal, 2 * to_eye), surfaces->toward_eye);
}

/* Schlick's reflectance, which for a Lambertian surface stays 0 even at a graze. */
static inline struct lanes3
coat_reflectance(struct lanes3 gloss, floats cosine, floats strength)
{
	const floats rest = lanes_clamp(1 - cosine, 0, 1), square = rest * rest;
	const floats graze = lanes_min(50 * lanes3_largest(gloss), lanes_of(1));

	return lanes3_mix(gloss, lanes3_grey(graze), square * square * rest * strength);
}

/* Patterns will be blurred over `blur` pixels. */
#define beam_from_camera SIMD(beam_from_camera)
void beam_from_camera(struct beam *beam, const struct view *view, const struct aim *aim,
                      float blur);

#define beam_meet SIMD(beam_meet)
void beam_meet(const struct direct *direct, const struct beam *beam, struct surfaces *surfaces,
               struct meeting *meeting);

/* What a beam sees of texels, up to the surface that it meets. */
struct texels_seen {
	struct lanes3 light;
	floats clarity;
	floats cover;    /* for alpha */
	floats openness; /* that they leave to that surface */
};

#define beam_cross_texels SIMD(beam_cross_texels)
void beam_cross_texels(struct texels_seen *seen, const struct direct *direct,
                       const struct beam *beam, const floats *distance);

/* What a matte white surface shows under the open sky, without a panorama's peaks. */
#define dome_irradiance SIMD(dome_irradiance)
struct lanes3 dome_irradiance(const struct direct *direct, const struct lanes3 *normal);

/* The sky in a lobe of this alpha. Only so much as is sharp has the peaks. */
#define dome_radiance SIMD(dome_radiance)
struct lanes3 dome_radiance(const struct direct *direct, const struct lanes3 *direction,
                            const floats *alpha, const floats *sharpness);

/* How much of the sky nearby things leave in sight, by `count` rays that these points aim. */
#define contact_openness SIMD(contact_openness)
floats contact_openness(const struct shot *shot, const struct spots *spots,
                        const struct lanes3 *on_sphere, int count);
