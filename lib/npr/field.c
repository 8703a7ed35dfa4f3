/* The ways that geometry gives to a field. */
#include "npr/field.h"

struct slicing {
	const struct plane *broad;
	const struct subject *subject;
	struct vec3 axis;
	struct way usual;
};

static struct way
slice_at(const struct slicing *job, float x, float y)
{
	const struct projector *projector = &job->subject->projector;
	const struct gbuffer_pixel *pixel = subject_surface(job->subject, x, y);

	if (!isfinite(pixel->depth))
		return job->usual;
	const struct sightline line = projector_sightline(projector, x, y);
	const struct vec3 along = vec3_cross(vec3_load_floats(pixel->normal), job->axis);
	const struct projected next = projector_place(
		projector, vec3_step(vec3_step(line.origin, line.step, pixel->depth), along,
	                             1e-4 * pixel->depth));
	const struct way way =
		way_unit((float)projector_wrap(projector, next.x - x), (float)(next.y - y));

	return way_turned(way, way);
}

static void
slice_row(const void *context, int y)
{
	const struct slicing *job = context;
	const float cell = 1 << BROAD_HALVINGS;

	for (int x = 0; x < job->broad->width; x++) {
		const struct way way =
			slice_at(job, cell * ((float)x + 0.5f), cell * ((float)y + 0.5f));

		plane_row(&job->broad[0], y)[x] = way.x;
		plane_row(&job->broad[1], y)[x] = way.y;
	}
}

bool
field_slice(struct plane broad[2], const struct subject *subject, struct vec3 axis,
            struct habit habit, struct error *err)
{
	const int cell = 1 << BROAD_HALVINGS;

	if (!planes_resize(broad, 2, (subject->width + cell - 1) / cell,
	                   (subject->height + cell - 1) / cell, err))
		return false;
	each_row(subject->threads, broad->height, slice_row,
	         &(struct slicing){broad, subject, axis,
	                           habit_doubled((struct habit){habit.degrees, 1})});
	planes_pad(broad, 2);
	return true;
}

void
field_free(struct field *field)
{
	planes_free(&field->contours, 1);
	planes_free(&field->nearness, 1);
	planes_free(&field->creases, 1);
	planes_free(&field->thicket, 1);
	planes_free(field->fine, 2);
	planes_free(&field->hue_edges, 1);
	planes_free(field->spare, 3);
}
