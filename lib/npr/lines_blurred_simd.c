/*
 * An edge that is out of focus has no dark side to speak of. It is found as the crest of the slope,
 * as Canny (1986) has it, and the distance to that crest lets its line be as thin as any other.
 */
#include "npr/lines.h"
#include "plane/filter.h"
#include "plane/sample.h"

/* Blurs, in the pixels of half the size, at a scale of 1. */
#define NEAR 1.7f
#define WIDE 3.6f

/* The steps in luma, at mid grey, at which a line begins and is full. */
#define FAINT 0.075f
#define PLAIN 0.17f

struct cresting {
	const struct lines *lines;
	const struct plane *near, *slope;
	float gains[2]; /* from a slope to the step that would give it */
	float square;   /* of the nearer blur */
};

struct slope {
	floats x, y, size;
};

static inline struct slope
slope_of(const struct plane *plane, int x, int y)
{
	const floats across = (plane_load(plane, x + 1, y) - plane_load(plane, x - 1, y)) / 2,
		     down = (plane_load(plane, x, y + 1) - plane_load(plane, x, y - 1)) / 2;

	return (struct slope){across, down, lanes_sqrt(across * across + down * down + 1e-14f)};
}

static void
slope_row(const void *context, int y)
{
	const struct cresting *job = context;

	for (int x = 0; x < job->near->width; x += LANES)
		plane_store(job->slope, x, y, slope_of(job->near, x, y).size);
}

/* A thin streak has slopes too, but they cancel under the wider blur, which `offset` holds so far.
 */
static void
contrast_row(const void *context, int y)
{
	const struct cresting *job = context;
	const struct plane *wide = &job->lines->offset;

	for (int x = 0; x < wide->width; x += LANES) {
		const floats step = lanes_min(plane_load(job->slope, x, y) * job->gains[0],
		                              slope_of(wide, x, y).size * job->gains[1]);

		plane_store(&job->lines->firmness, x, y,
		            lanes_ramp(step / (0.4f + 1.2f * lanes_abs(plane_load(wide, x, y))),
		                       FAINT, PLAIN));
	}
}

static void
crest_row(const void *context, int y)
{
	const struct cresting *job = context;
	const struct plane *size = job->slope;

	for (int x = 0; x < size->width; x += LANES) {
		const struct slope up = slope_of(job->near, x, y), rise = slope_of(size, x, y);
		const floats own = plane_load(size, x, y);
		const floats xx = plane_load(size, x - 1, y) + plane_load(size, x + 1, y) - 2 * own,
			     yy = plane_load(size, x, y - 1) + plane_load(size, x, y + 1) - 2 * own;
		const floats xy = plane_load(size, x + 1, y + 1) + plane_load(size, x - 1, y - 1) -
		                  plane_load(size, x + 1, y - 1) - plane_load(size, x - 1, y + 1);
		const floats bend = -(xx * up.x * up.x + xy * up.x * up.y / 2 + yy * up.y * up.y) /
		                    (up.size * up.size);
		const floats offset = (rise.x * up.x + rise.y * up.y) /
		                      (up.size * lanes_max(bend, 0.01f * own + 1e-9f));

		plane_store(&job->lines->offset, x, y, lanes_clamp(offset, -8, 8));
		plane_store(&job->lines->firmness, x, y,
		            plane_load(&job->lines->firmness, x, y) *
		                    lanes_ramp(bend / (own + 1e-9f) * job->square, 0.04f, 0.12f));
	}
}

bool
SIMD(lines_find_blurred)(struct lines *lines, const struct subject *subject, float detail,
                         struct error *err)
{
	const float scale = greater(subject->scale, 0.7f), root = sqrtf(2 * (float)M_PI) * scale;
	const struct cresting job = {lines,
	                             &lines->spare[1],
	                             &lines->spare[0],
	                             {1.3f * root * NEAR * detail, root * WIDE * detail},
	                             NEAR * NEAR * scale * scale};
	const int threads = subject->threads, height = subject->half->height;

	if (!plane_halve(&lines->spare[0], &lines->soft, threads, err) ||
	    !plane_blur(&lines->spare[1], &lines->spare[0], NEAR * scale, threads, err) ||
	    !plane_blur(&lines->offset, &lines->spare[0], WIDE * scale, threads, err) ||
	    !planes_resize(&lines->firmness, 1, subject->half->width, height, err))
		return false;
	each_row(threads, height, slope_row, &job);
	plane_pad(job.slope);
	each_row(threads, height, contrast_row, &job);
	each_row(threads, height, crest_row, &job);
	plane_pad(&lines->offset);
	plane_pad(&lines->firmness);
	return true;
}
