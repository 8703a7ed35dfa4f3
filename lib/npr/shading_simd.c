/* An artist stretches the range of tones, keeps the middle light, and sets each against its
 * neighbours. */
#include "npr/shading.h"
#include "plane/sample.h"

#define CONTRAST 0.55f

/* Where the middle tone is brought to, and how far. */
#define MIDDLE 0.6f
#define PULL 0.7f

struct shading_job {
	const struct shading *shading;
	const struct shading_style *style;
	const struct plane *luma;
	float bias; /* of Schlick's curve */
};

/* Unless the user has drawn the guides, solid black is left whole. */
static void
shade_row(const void *context, int y)
{
	const struct shading_job job = *(const struct shading_job *)context;
	const struct shading *shading = job.shading;
	const struct shading_style style = *job.style;

	for (int x = 0; x < job.luma->width; x += LANES) {
		const floats luma = plane_load(job.luma, x, y);
		const floats level =
			lanes_ramp(luma + CONTRAST * (luma - plane_magnify(&shading->around,
		                                                           BROAD_HALVINGS, x, y)),
		                   shading->levels[0], shading->levels[2]);
		floats darkness =
			style.weight *
			lanes_ramp(1 - level / (job.bias * (1 - level) + level), style.blank, 1);

		if (style.indication > 0)
			darkness *= 1 - style.indication *
			                        (style.guide ? lanes_of(1)
			                                     : lanes_ramp(darkness, 1, 0.75f)) *
			                        (1 - lanes_ease(plane_magnify(&shading->guided,
			                                                      BROAD_HALVINGS, x, y),
			                                        0, 0.9f));
		plane_store(&shading->darkness, x, y, lanes_min(darkness, lanes_of(1)));
	}
}

bool
SIMD(shading_find)(struct shading *shading, const struct subject *subject,
                   const struct field *field, const struct lines *lines,
                   const struct shading_style *style, struct error *err)
{
	if (!planes_resize(&shading->darkness, 1, subject->width, subject->height, err) ||
	    (style->indication > 0 &&
	     !shading_find_guides(shading, subject, field, lines, style->guide, err)))
		return false;
	const float *levels = shading->levels;
	const float middle = clampf((levels[1] - levels[0]) / (levels[2] - levels[0]), 0.25f,
	                            MIDDLE),
		    aim = middle + PULL * (MIDDLE - middle);

	each_row(subject->threads, subject->height, shade_row,
	         &(struct shading_job){shading, style, &lines->soft,
	                               middle * (1 - aim) / (aim * (1 - middle))});
	plane_pad(&shading->darkness);
	return true;
}
