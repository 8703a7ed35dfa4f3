/* Ways from the structure tensor, as Kyprianidis and Döllner (2008) find them. */
#include "npr/field.h"
#include "plane/filter.h"
#include "plane/sample.h"

/* The strength of an edge that has half the say of the strongest in a broad field. */
#define MODEST 6e-4f

struct finding {
	const struct field *field;
	const struct plane *channels[4];
	int count;
};

static void
tensor_row(const void *context, int y)
{
	const struct finding *job = context;

	for (int x = 0; x < job->channels[0]->width; x += LANES) {
		floats cosine = {0}, sine = {0}, all = {0}, grey[2] = {{0}};

		for (int c = 0; c < job->count; c++) {
			const ptrdiff_t stride = job->channels[c]->stride;
			const float *at = plane_row(job->channels[c], y) + x;
			const floats falling = lanes_load(at + stride + 1) -
			                       lanes_load(at - stride - 1),
				     rising = lanes_load(at - stride + 1) -
			                      lanes_load(at + stride - 1);
			const floats across = 0.3125f * (lanes_load(at + 1) - lanes_load(at - 1)) +
			                      0.09375f * (falling + rising),
				     down = 0.3125f * (lanes_load(at + stride) -
			                               lanes_load(at - stride)) +
			                    0.09375f * (falling - rising);

			cosine += down * down - across * across;
			sine -= 2 * across * down;
			if (c < 3) {
				all += across * across + down * down;
				grey[0] += across;
				grey[1] += down;
			}
		}
		plane_store(
			&job->field->hue_edges, x, y,
			lanes_sqrt(lanes_abs(all - (grey[0] * grey[0] + grey[1] * grey[1]) / 3)));
		plane_store(&job->field->spare[0], x, y, cosine);
		plane_store(&job->field->spare[1], x, y, sine);
	}
}

bool
SIMD(field_find)(struct field *field, const struct subject *subject, struct error *err)
{
	const struct plane *half = subject->half;

	if (!field_find_contours(field, subject, err) ||
	    !planes_resize(&field->hue_edges, 1, half->width, half->height, err) ||
	    !planes_resize(field->spare, 2, half->width, half->height, err) ||
	    (field->has_contours &&
	     !plane_halve(&field->spare[2], &field->contours, subject->threads, err)))
		return false;
	each_row(subject->threads, half->height, tensor_row,
	         &(struct finding){field,
	                           {half, half + 1, half + 2, &field->spare[2]},
	                           3 + field->has_contours});
	plane_pad(&field->hue_edges);
	for (int i = 0; i < 2; i++) {
		plane_pad(&field->spare[i]);
		if (!plane_blur(&field->fine[i], &field->spare[i], 1.4f * subject->scale,
		                subject->threads, err))
			return false;
	}
	return true;
}

struct evening {
	const struct field *field;
	struct way usual;
};

static void
even_row(const void *context, int y)
{
	const struct evening *job = context;
	const struct field *field = job->field;

	for (int x = 0; x < field->fine->width; x += LANES) {
		const floats cosine = plane_load(&field->fine[0], x, y),
			     sine = plane_load(&field->fine[1], x, y);
		const floats scale = 1 / (lanes_sqrt(cosine * cosine + sine * sine) + MODEST);

		plane_store(&field->spare[0], x, y, cosine * scale + job->usual.x);
		plane_store(&field->spare[1], x, y, sine * scale + job->usual.y);
	}
}

bool
SIMD(field_spread)(struct plane broad[2], struct field *field, const struct subject *subject,
                   float reach, struct habit habit, struct error *err)
{
	each_row(subject->threads, field->fine->height, even_row,
	         &(struct evening){field, habit_doubled(habit)});
	for (int i = 0; i < 2; i++) {
		plane_pad(&field->spare[i]);
		if (!plane_halve(&field->spare[2], &field->spare[i], subject->threads, err) ||
		    !plane_blur(&broad[i], &field->spare[2], reach / (1 << BROAD_HALVINGS),
		                subject->threads, err))
			return false;
	}
	return true;
}

struct combing {
	const struct plane *to, *from;
	int count;
	const struct field *field;
	float step, faintest;
};

static inline void
comb_run(const struct combing *job, int x, int y, floats share)
{
	const floats cosine = plane_magnify(&job->field->fine[0], FINE_HALVINGS, x, y),
		     sine = plane_magnify(&job->field->fine[1], FINE_HALVINGS, x, y);
	const floats sum = lanes_sqrt(cosine * cosine + sine * sine) + lanes_abs(cosine) + 1e-12f;
	const floats scale = job->step * lanes_inverse_sqrt(sum * sum + sine * sine);
	const floats right = lanes_select(cosine >= 0, sum, sine) * scale,
		     down = lanes_select(cosine >= 0, sine, sum) * scale;
	const floats here[] = {lanes_centres(x), lanes_of((float)y + 0.5f)};
	const struct taps ahead = plane_taps(job->from, here[0] + right, here[1] + down),
			  behind = plane_taps(job->from, here[0] - right, here[1] - down);

	for (int c = 0; c < job->count; c++) {
		const floats around = (plane_gather(&job->from[c], &ahead) +
		                       plane_gather(&job->from[c], &behind)) /
		                      2;

		plane_store(&job->to[c], x, y,
		            lanes_mix(plane_load(&job->from[c], x, y), around, 0.62f * share));
	}
}

/* Values under `faintest` are left as they are, which saves most of the work on lines. */
static void
comb_row(const void *context, int y)
{
	const struct combing job = *(const struct combing *)context;

	for (int x = 0; x < job.from->width; x += LANES) {
		const floats own = plane_load(job.from, x, y);

		if (job.faintest <= 0)
			comb_run(&job, x, y, lanes_of(1));
		else if (lanes_any(own > job.faintest))
			comb_run(&job, x, y, lanes_ramp(own, job.faintest, 2 * job.faintest));
		else
			plane_store(job.to, x, y, own);
	}
}

void
SIMD(field_comb)(const struct plane *to, const struct plane *from, int count,
                 const struct field *field, float step, float faintest, int threads)
{
	each_row(threads, from->height, comb_row,
	         &(struct combing){to, from, count, field, step, faintest});
	planes_pad(to, count);
}
