#include "npr/cartoon.h"
#include "plane/channels.h"
#include "plane/sample.h"

/* The difference in colour that flattening does not cross, and how far it reaches at a scale of 1.
 */
#define LIKENESS 0.24f
#define REACH 7.0f

#define SATURATION 1.25f

/* The share of the shading within a band that is taken away. */
#define FLATNESS 0.8f

struct flattening {
	const struct plane *to, *from;
	ptrdiff_t apart;
	float strictness;
};

/* One direction of a bilateral filter whose five taps are spread out (Dammertz and others 2010). */
static void
flatten_row(const void *context, int y)
{
	const struct flattening *job = context;
	const float *from[] = {plane_row(&job->from[0], y), plane_row(&job->from[1], y),
	                       plane_row(&job->from[2], y)};
	float *to[] = {plane_row(&job->to[0], y), plane_row(&job->to[1], y),
	               plane_row(&job->to[2], y)};
	const ptrdiff_t offsets[] = {-2 * job->apart, -job->apart, job->apart, 2 * job->apart};
	const float strictness = job->strictness;
	const int width = job->from->width;

	for (int x = 0; x < width; x += LANES) {
		const floats own[] = {lanes_load(from[0] + x), lanes_load(from[1] + x),
		                      lanes_load(from[2] + x)};
		floats red = {0}, green = {0}, blue = {0}, total = lanes_of(1);

#pragma GCC unroll 4
		for (int i = 0; i < 4; i++) {
			const floats r = lanes_load(from[0] + x + offsets[i]) - own[0],
				     g = lanes_load(from[1] + x + offsets[i]) - own[1],
				     b = lanes_load(from[2] + x + offsets[i]) - own[2];
			const floats alike = lanes_max(1 - strictness * (r * r + g * g + b * b),
			                               lanes_of(0)),
				     weight = alike * alike * (i % 3 ? 0.9f : 0.5f);

			red += weight * r;
			green += weight * g;
			blue += weight * b;
			total += weight;
		}
		total = 1 / total;
		lanes_store(to[0] + x, own[0] + red * total);
		lanes_store(to[1] + x, own[1] + green * total);
		lanes_store(to[2] + x, own[2] + blue * total);
	}
}

static void
flatten_once(const struct subject *subject, const struct plane *to, const struct plane *from,
             ptrdiff_t apart, float likeness)
{
	each_row(subject->threads, subject->height, flatten_row,
	         &(struct flattening){to, from, apart, 1 / (likeness * likeness)});
	planes_pad(to, 3);
}

/* Leaves the result in the canvas. The wider steps are stricter, or they would cross soft edges. */
static void
flatten(const struct subject *subject, float detail)
{
	static const struct {
		float step, likeness;
	} passes[] = {{0.15f, 1.2f}, {0.4f, 1}, {1, 0.6f}};

	for (size_t i = 0; i < COUNT_OF(passes); i++) {
		const int step = (int)clampf(REACH * subject->scale * passes[i].step + 0.5f, 1,
		                             PLANE_BORDER / 2.0f);
		const float likeness = LIKENESS * passes[i].likeness / sqrtf(greater(detail, 0.1f));

		flatten_once(subject, subject->scratch, i == 0 ? subject->color : subject->canvas,
		             step, likeness);
		flatten_once(subject, subject->canvas, subject->scratch,
		             step * subject->canvas->stride, likeness);
	}
}

struct banding {
	const struct subject *subject;
	const struct lines *lines; /* or NULL */
	float bands;
};

/* A band's edge is at least a pixel wide, however steep the shading. */
static inline floats
band_of(const struct banding *job, int x, int y)
{
	const struct plane *green = &job->subject->scratch[1];
	const floats luma = LUMA_OF(plane_load(green - 1, x, y), plane_load(green, x, y),
	                            plane_load(green + 1, x, y));
	const floats slope = lanes_abs(plane_load(green, x + 1, y) - plane_load(green, x - 1, y)) +
	                     lanes_abs(plane_load(green, x, y + 1) - plane_load(green, x, y - 1));
	const floats level = luma * job->bands, whole = lanes_floor(level);
	const floats width = lanes_min(0.05f + 0.6f * slope * job->bands, lanes_of(0.5f));

	return (whole + lanes_ease((level - whole - 0.5f) / width, -1, 1)) / job->bands;
}

/* The darkest band keeps its shading, or a dark picture would be lost in it. */
static void
band_row(const void *context, int y)
{
	const struct banding job = *(const struct banding *)context;
	const struct subject *subject = job.subject;

	for (int x = 0; x < subject->width; x += LANES) {
		const floats flat[] = {plane_load(&subject->scratch[0], x, y),
		                       plane_load(&subject->scratch[1], x, y),
		                       plane_load(&subject->scratch[2], x, y)};
		const floats luma = LUMA_OF(flat[0], flat[1], flat[2]),
			     banded = job.bands > 0
		                              ? lanes_mix(luma, band_of(&job, x, y),
		                                          FLATNESS * lanes_ramp(luma * job.bands, 0,
		                                                                0.7f))
		                              : luma;
		const floats lifted = banded + 0.35f * banded * (1 - banded),
			     vivid = SATURATION * lanes_sqrt((lifted + 0.05f) / (luma + 0.05f));
		const floats line =
			job.lines ? job.lines->weight *
					    lanes_ease(plane_load(&job.lines->strength, x, y),
		                                       LINES_EDGE - 0.08f, LINES_EDGE + 0.12f)
				  : lanes_of(0);

#pragma GCC unroll 3
		for (int c = 0; c < 3; c++) {
			const floats color = lifted + vivid * (flat[c] - luma);

			plane_store(&subject->canvas[c], x, y,
			            lanes_mix(color, 0.04f + 0.14f * color, line));
		}
	}
}

bool
SIMD(cartoon_draw)(struct cartoon *cartoon, struct easel *easel, struct error *err)
{
	struct subject *subject = &easel->subject;
	const struct lines_style lines = {cartoon_line_width(easel),
	                                  0.85f * (float)easel->params.detail};

	if (!field_find(&cartoon->field, subject, err) ||
	    (lines.width > 0 && !lines_find(&cartoon->lines, &cartoon->field, subject, lines, err)))
		return false;
	flatten(subject, (float)easel->params.detail);
	field_comb(subject->scratch, subject->canvas, 3, &cartoon->field, 2.2f * subject->scale, 0,
	           subject->threads);
	each_row(subject->threads, subject->height, band_row,
	         &(struct banding){subject, lines.width > 0 ? &cartoon->lines : NULL,
	                           (float)easel->params.bands});
	return true;
}
