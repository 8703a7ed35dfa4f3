/* The contours that geometry and alpha give to a field. */
#include "npr/field.h"
#include "plane/filter.h"

/* The cosine of the least crease, and the least step in depth as a share of it. */
#define CREASE 0.8f
#define STEP 0.012f

/* Between two objects far less is enough, but those that lie flush are taken as one. */
#define SEAM 0.99f

/* Creases are a thicket where they cover from this to that share of the pixels within a reach. */
#define SPARSE 0.2f
#define DENSE 0.35f
#define THICKET_REACH 5.0f

/* An outline with so many times its depth behind it is drawn even there. */
#define CLEAR 1.1f

struct finding {
	const struct field *field;
	const struct subject *subject;
};

static void
nearness_row(const void *context, int y)
{
	const struct finding *job = context;
	const struct gbuffer_pixel *pixels = subject_surface(job->subject, 0, (float)y);
	float *row = plane_row(&job->field->nearness, y);

	for (int x = 0; x < job->subject->width; x++)
		row[x] = pixels[x].depth > 1e-20f ? 1 / pixels[x].depth : 0;
}

/* Nearness is linear across a flat face, however that slants, so a step shows as a bend in it. */
static inline bool
parts(const struct gbuffer_pixel *a, const struct gbuffer_pixel *b, const float *near,
      ptrdiff_t apart)
{
	const float step = near[apart] - near[0], before = near[0] - near[-apart],
		    after = near[2 * apart] - near[apart];
	const float least = (a->id == b->id ? STEP : STEP / 10) * (near[0] + near[apart]) / 2;
	const float cosine = surface_agreement(a, b);

	if (a->id == 0 || b->id == 0)
		return a->id != b->id;
	return cosine < (a->id == b->id ? CREASE : SEAM) ||
	       (fabsf(step) > least + 2 * fabsf(before) && fabsf(step) > least + 2 * fabsf(after));
}

/* Whether one is the outline of an object against another that is well behind it. */
static inline bool
stands_clear(const struct gbuffer_pixel *a, const struct gbuffer_pixel *b)
{
	return a->id != b->id && greater(a->depth, b->depth) > CLEAR * lesser(a->depth, b->depth);
}

static void
mark_partings(const struct finding *job, float *row, int y)
{
	const struct subject *subject = job->subject;
	const struct gbuffer_pixel *pixels = subject_surface(subject, 0, (float)y),
				   *below = subject_surface(subject, 0, (float)y + 1);
	const float *near = plane_row(&job->field->nearness, y);
	float *creases = plane_row(&job->field->creases, y);

	for (int x = 0; x < subject->width; x++) {
		const bool right = x + 1 < subject->width &&
		                   parts(pixels + x, pixels + x + 1, near + x, 1),
			   down = parts(pixels + x, below + x, near + x,
		                        job->field->nearness.stride);

		row[x] = (right && stands_clear(pixels + x, pixels + x + 1)) ||
		         (down && stands_clear(pixels + x, below + x));
		creases[x] = (right || down) && row[x] == 0;
	}
}

/* A little inside the edge, where the line will show. */
static void
mark_rim(const struct plane *alpha, float *row, int y)
{
	for (int x = 0; x < alpha->width; x++) {
		const float *at = plane_row(alpha, y) + x;
		float least[2];

		for (ptrdiff_t i = 1; i <= 2; i++)
			least[i - 1] = lesser(lesser(at[-i], at[i]), lesser(at[-i * alpha->stride],
			                                                    at[i * alpha->stride]));
		row[x] = clampf(least[0] - least[1] + 0.5f * (*at - least[0]) - 0.1f, row[x], 1);
	}
}

static void
contour_row(const void *context, int y)
{
	const struct finding *job = context;

	plane_clear_band(&job->field->contours, y, y + 1);
	if (job->subject->geometry)
		mark_partings(job, plane_row(&job->field->contours, y), y);
	if (job->subject->is_transparent)
		mark_rim(&job->subject->canvas[3], plane_row(&job->field->contours, y), y);
}

/* Blades that are as fine as the lines would be drawn as one blot. */
static void
crease_row(const void *context, int y)
{
	const struct field *field = context;
	const float *creases = plane_row(&field->creases, y);
	float *contours = plane_row(&field->contours, y), *thicket = plane_row(&field->thicket, y);

	for (int x = 0; x < field->contours.width; x++) {
		thicket[x] = clampf((thicket[x] - SPARSE) * (1 / (DENSE - SPARSE)), 0, 1);
		contours[x] = greater(creases[x] * (1 - thicket[x]), contours[x]);
	}
}

bool
field_find_contours(struct field *field, const struct subject *subject, struct error *err)
{
	const struct finding job = {field, subject};

	field->has_contours = subject->geometry || subject->is_transparent;
	if (!field->has_contours)
		return true;
	if (!planes_resize(&field->contours, 1, subject->width, subject->height, err) ||
	    !planes_resize(&field->creases, subject->geometry != NULL, subject->width,
	                   subject->height, err) ||
	    !planes_resize(&field->nearness, subject->geometry != NULL, subject->width,
	                   subject->height, err))
		return false;
	if (subject->geometry) {
		each_row(subject->threads, subject->height, nearness_row, &job);
		plane_pad(&field->nearness);
	}
	each_row(subject->threads, subject->height, contour_row, &job);
	if (subject->geometry) {
		plane_pad(&field->creases);
		if (!plane_blur(&field->thicket, &field->creases, THICKET_REACH, subject->threads,
		                err))
			return false;
		each_row(subject->threads, subject->height, crease_row, field);
	}
	plane_pad(&field->contours);
	return true;
}
