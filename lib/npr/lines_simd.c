#include "npr/lines.h"

#include "plane/filter.h"
#include "plane/sample.h"

/* The step in luma, at mid grey, whose line has half the greatest strength. */
#define USUAL_EDGE 0.2f

/* Geometry says where things end, so but for thickets the picture's own edges count for less. */
#define BESIDE_GEOMETRY 0.4f

#define HUE_WEIGHT 0.8f
#define FAINTEST 0.09f

struct seeking {
	const struct subject *subject;
	const struct lines *lines;
	const struct field *field;
	const struct plane *contours; /* blurred, or NULL */
	float gain, contour_gain, thinness;
};

/* Two colours may be equally light, so the edges between hues are first made dark. */
static void
darken_row(const void *context, int y)
{
	const struct seeking job = *(const struct seeking *)context;

	for (int x = 0; x < job.subject->width; x += LANES)
		plane_store(
			job.subject->scratch, x, y,
			plane_load(&job.subject->luma, x, y) -
				HUE_WEIGHT * job.subject->scale *
					plane_magnify(&job.field->hue_edges, FINE_HALVINGS, x, y));
}

/* How sharply the luma bends upward across the field. */
static inline floats
valley_at(const struct seeking *job, int x, int y)
{
	const ptrdiff_t stride = job->lines->soft.stride;
	const float *at = plane_row(&job->lines->soft, y) + x;
	const floats own = lanes_load(at),
		     cosine = plane_magnify(&job->field->fine[0], FINE_HALVINGS, x, y),
		     sine = plane_magnify(&job->field->fine[1], FINE_HALVINGS, x, y);
	const floats xx = lanes_load(at - 1) + lanes_load(at + 1) - 2 * own,
		     yy = lanes_load(at - stride) + lanes_load(at + stride) - 2 * own;
	const floats xy = (lanes_load(at + stride + 1) + lanes_load(at - stride - 1) -
	                   lanes_load(at + stride - 1) - lanes_load(at - stride + 1)) /
	                  4;
	const floats turned = (cosine * (xx - yy) / 2 + sine * xy) *
	                      lanes_inverse_sqrt(cosine * cosine + sine * sine + 1e-14f);

	return lanes_max((xx + yy) / 2 - turned, lanes_of(0)) * job->gain;
}

static void
seek_row(const void *context, int y)
{
	const struct seeking job = *(const struct seeking *)context;

	for (int x = 0; x < job.lines->soft.width; x += LANES) {
		const floats heed = job.subject->geometry
		                            ? lanes_mix(lanes_of(BESIDE_GEOMETRY), lanes_of(1),
		                                        plane_load(&job.field->thicket, x, y))
		                            : lanes_of(1);
		const floats valley = valley_at(&job, x, y) * heed;
		floats strength =
			valley / (valley + 0.7f + 0.6f * plane_load(&job.subject->luma, x, y));

		if (!job.subject->geometry) {
			const floats off =
				lanes_abs(plane_magnify(&job.lines->offset, FINE_HALVINGS, x, y)) *
				job.thinness;

			strength = lanes_max(
				strength,
				0.62f * plane_magnify(&job.lines->firmness, FINE_HALVINGS, x, y) *
					lanes_max(1 - off, lanes_of(0)));
		}
		if (job.contours)
			strength = lanes_max(strength, lanes_min(plane_load(job.contours, x, y) *
			                                                 job.contour_gain,
			                                         lanes_of(1)));
		plane_store(&job.lines->strength, x, y, strength);
	}
}

/* A step of 1 under a blur of sigma bends by 0.242 / sigma^2, and a line peaks at 0.4 / sigma. */
bool
SIMD(lines_find)(struct lines *lines, const struct field *field, struct subject *subject,
                 struct lines_style style, struct error *err)
{
	const float sigma = greater(0.62f * style.width, 0.8f),
		    thin = greater(0.42f * style.width, 0.7f);

	const struct seeking job = {subject,
	                            lines,
	                            field,
	                            field->has_contours ? &subject->scratch[1] : NULL,
	                            style.detail * (sigma * sigma + 0.4f) / (0.242f * USUAL_EDGE),
	                            0.6f * thin / 0.4f,
	                            2 / greater(style.width, 1.6f)};
	const int threads = subject->threads;

	lines->weight = lesser(style.width / 1.15f, 1);
	each_row(threads, subject->height, darken_row, &job);
	plane_pad(subject->scratch);
	if (!plane_blur(&lines->soft, subject->scratch, sigma, threads, err) ||
	    !planes_resize(&lines->strength, 1, subject->width, subject->height, err) ||
	    (!subject->geometry && !SIMD(lines_find_blurred)(lines, subject, style.detail, err)) ||
	    (job.contours &&
	     !plane_blur(&subject->scratch[1], &field->contours, thin, threads, err)))
		return false;
	each_row(threads, subject->height, seek_row, &job);
	plane_pad(&lines->strength);
	field_comb(subject->scratch, &lines->strength, 1, field, 3.3f * sigma, FAINTEST, threads);
	field_comb(&lines->strength, subject->scratch, 1, field, 1.3f * sigma, FAINTEST, threads);
	return true;
}
