#include "facade/backing.h"

#include "math/quartet.h"

/* The side of the atlas, unless there are too many facets for it. */
enum { SIDE = 768 };

/* The background is sampled at so many places across each photograph. */
enum { SAMPLES = 128 };

static void
add_background(quartet sums[BACKING_BANDS + 1], const struct photo *photo, struct vec3 up)
{
	for (int i = 0; i < SAMPLES * SAMPLES; i++) {
		const float x = (float)(i % SAMPLES * photo->projector.width) / SAMPLES,
			    y = floorf((float)i / SAMPLES) * (float)photo->projector.height /
		                SAMPLES;
		const struct plane *colors = photo->colors[0];
		const double sine = vec3_dot(
			vec3_unit(projector_sightline(&photo->projector, x, y).step, up), up);

		if (plane_pick(&photo->nearness, x, y) == 0 &&
		    plane_pick(&photo->margins, x, y) > 1.5f)
			sums[lround((copysign(sqrt(fabs(sine)), sine) + 1) / 2 * BACKING_BANDS)] +=
				(quartet){plane_pick(&colors[0], x, y),
			                  plane_pick(&colors[1], x, y),
			                  plane_pick(&colors[2], x, y), 1};
	}
}

bool
backing_prepare(struct backing *backing, const struct site *site, struct error *err)
{
	quartet sums[BACKING_BANDS + 1] = {0};

	for (size_t i = 0; i < site->photos.count; i++)
		add_background(sums, &site->photos.items[i], site->up);

	/* A band that was not seen takes after the nearest that were. */
	for (int band = 0; band <= BACKING_BANDS; band++) {
		quartet total = (quartet){0.5f, 0.5f, 0.5f, 1} * 1e-20f;

		for (int other = 0; other <= BACKING_BANDS; other++)
			total += sums[other] / powf(1 + (float)abs(other - band), 6);
		for (int c = 0; c < 3; c++)
			backing->bands[c][band] = total[c] / total[3];
	}
	return facade_atlas_bake(&backing->atlas, site,
	                         (int)fmax(SIDE, 8 * sqrt((double)site->facets.count)), err);
}
