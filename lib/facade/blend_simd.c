/* Blending photographs by the angle of view, after Debevec, Taylor and Malik (1996). */
#include "facade/sight.h"

/* A photograph fades toward its outlines over this share of its width, so that no seam shows. */
#define FEATHER 0.03f

/* The square of the angle within which photographs count alike. */
#define ALIGNED 1e-4f

/* And that within which a background fades more narrowly, as it comes to fit around the shapes. */
#define NEARBY 0.03f

struct lens *
site_lenses(const struct site *site, struct error *err)
{
	struct lens *lenses = memory_new_aligned(site->photos.count, sizeof *lenses, err);

	for (size_t i = 0; lenses && i < site->photos.count; i++)
		lenses[i] = lens_of(&site->photos.items[i].projector);
	return lenses;
}

/* Averaged over so many of its pixels, between the two levels that are nearest to that. */
static struct lanes3
look_up(const struct photo *photo, const struct falling *at, floats pixels, ints is_wanted)
{
	/* The bits of a float are nearly its logarithm. */
	const floats level =
		lanes_clamp(lanes_to_float((ints)lanes_max(pixels, lanes_of(1)) - (127 << 23)) *
	                                    (0.5f / (1 << 23)) -
	                            0.5f,
	                    0, PHOTO_LEVELS - 1);
	struct lanes3 color = {0};

	for (int i = 0; i < PHOTO_LEVELS && lanes_any(is_wanted & (level > (float)i - 1)); i++) {
		const floats share = lanes_max(1 - lanes_abs(level - (float)i), lanes_of(0));
		const struct plane *colors = photo->colors[i];

		if (!lanes_any(is_wanted & (share > 0)))
			continue;
		const struct taps taps =
			plane_taps(colors, at->x / (float)(1 << i), at->y / (float)(1 << i));

		color = lanes3_step(color, planes_gather3(colors, &taps), share);
	}
	return color;
}

/* All see the background along one line, so there it is the cameras' angle from the site's middle.
 */
static floats
square_angle(const struct lens *lens, const struct glimpse *seen, const struct spots *spots)
{
	const struct lanes3 apart = lanes3_sub(seen->way, spots->way),
			    aside = lanes3_sub(lens->origin, spots->point);

	return lanes_select(spots->facet == RAY_NOTHING,
	                    lanes3_dot(aside, aside) /
	                            (lanes3_dot(lens->origin, lens->origin) + 1e-9f),
	                    lanes3_dot(apart, apart));
}

struct blend
site_blend(const struct site *site, const struct lens *lenses, const struct spots *spots,
           bool is_choosy)
{
	struct blend blend = {0};
	floats total = lanes_of(1e-30f);

	for (size_t i = 0; i < site->photos.count; i++) {
		const struct lens *lens = &lenses[i];
		const struct glimpse seen = photo_glimpse(&site->photos.items[i], lens, spots);
		const ints is_seen = seen.margin > 0.5f;

		if (!lanes_any(is_seen))
			continue;
		const floats scale = seen.at.nearness / lens->pixel,
			     pixels = spots->area * scale * scale * seen.facing /
		                      lanes3_dot(seen.way, lens->ahead);
		const floats feather = lanes_ease(seen.margin, 0, FEATHER * lens->width),
			     apart = square_angle(lens, &seen, spots),
			     trust = lanes_ramp(seen.margin, 0.5f, 1.5f) *
		                     lanes_select(spots->facet == RAY_NOTHING,
		                                  lanes_min(feather / lanes_clamp(apart / NEARBY,
		                                                                  1e-3f, 1),
		                                            lanes_of(1)),
		                                  lanes_ramp(seen.facing, 0.02f, 0.08f));
		const floats merit = pixels / (1 + pixels) / (apart + ALIGNED),
			     weight = lanes_keep(
				     is_seen,
				     trust * feather * (is_choosy ? merit * merit * merit : merit));

		blend.color = lanes3_step(
			blend.color, look_up(&site->photos.items[i], &seen.at, pixels, is_seen),
			weight);
		blend.trust = lanes_max(blend.trust, lanes_keep(is_seen, trust));
		total += weight;
	}
	blend.color = lanes3_scale(blend.color, 1 / total);
	return blend;
}
