#include "warp/canvas.h"

#include "base/limits.h"

enum { MOST_FINENESS = 8 };

/* How far a picture may shrink before it is drawn finer and averaged. */
#define SHRINKING 1.25

/* In steps: how far apart two references may put one surface, and two layers must be. */
#define TOLERANCE 1.5f

/* Eyes count by their distance, and by their turn as if that had moved them around the subject. */
static double
weight_of(const struct reference *reference, const struct projector *view)
{
	const struct projector *own = &reference->projector;
	const double apart = vec3_distance(own->camera.position, view->camera.position) *
	                             (reference->range.near + 1e-9) +
	                     0.2 * vec3_distance(own->back, view->back);

	return 1 / (apart + 1e-9);
}

/* Keeps the weightiest in order, and each one's planes where they are. */
static void
offer(struct canvas *canvas, const struct reference *reference, double weight, int most)
{
	int place = canvas->throw_count;

	canvas->throw_count += canvas->throw_count < most;
	for (; place > 0 && weight > canvas->throws[place - 1].weight; place--)
		if (place < most) {
			canvas->throws[place].reference = canvas->throws[place - 1].reference;
			canvas->throws[place].weight = canvas->throws[place - 1].weight;
		}
	if (place < most) {
		canvas->throws[place].reference = reference;
		canvas->throws[place].weight = weight;
	}
}

static struct projector
sized(const struct projector *projector, const struct plane *plane)
{
	return projector_make(&projector->camera, plane->width, plane->height);
}

static int
fineness_for(const struct reference *reference, const struct projector *view)
{
	const struct projector *own = &reference->projector;
	const struct transfer transfer = transfer_between(own, view);
	const double depth = transfer_apply(&transfer, own->width / 2.0, own->height / 2.0,
	                                    reference->range.middle)
	                             .z;
	const double most = fmin(LIMIT_IMAGE_SIDE / fmax(view->width, view->height),
	                         sqrt(LIMIT_IMAGE_PIXELS / ((double)view->width * view->height)));

	return (int)fmin(fmax(ceil(depth * view->pixel / own->pixel / SHRINKING), 1),
	                 fmin(most, MOST_FINENESS));
}

/* Chen and Williams's pixels go straight toward where the other picture has them. */
static void
aim_between(struct canvas *canvas, const struct reference *references, size_t count, double at)
{
	const size_t first = (size_t)clamp(at, 0, (double)count - 2);
	const double share = at - (double)first;

	canvas->throw_count = 0;
	offer(canvas, &references[first], fmax(1 - share, 1e-9), 2);
	offer(canvas, &references[first + 1], fmax(share, 1e-9), 2);
	for (struct volley *job = canvas->throws; job < canvas->throws + 2; job++) {
		const bool is_first = job->reference == &references[first];
		const struct projector other =
			sized(&references[first + is_first].projector, &canvas->nearness);

		job->transfer = transfer_between(&job->reference->projector, &other);
		job->share = is_first ? share : 1 - share;
		job->start[0] = (double)other.width / job->reference->projector.width;
		job->start[1] = (double)other.height / job->reference->projector.height;
	}
}

static void
throw_all(const struct canvas *canvas)
{
	for (int i = 0; i < canvas->throw_count; i++)
		SIMD_PICK(volley_throw)(&canvas->throws[i], canvas->threads);
	SIMD_PICK(canvas_blend_throws)(canvas);
}

bool
canvas_paint(struct canvas *canvas, const struct reference *references, size_t count,
             const struct outlook *outlook, const struct warp_params *params, struct error *err)
{
	const struct projector *view = &outlook->projector;
	const int most = params->layers > 1 ? CANVAS_MOST_THROWS : CANVAS_USUAL_THROWS;

	canvas->threads = params->threads;
	canvas->throw_count = 0;
	for (size_t i = 0; i < count; i++)
		offer(canvas, &references[i], weight_of(&references[i], view), most);
	canvas->fineness = params->layers > 1 ? 1 : fineness_for(canvas->throws->reference, view);
	canvas->step = TOLERANCE * canvas->throws->reference->step;
	const int width = view->width * canvas->fineness, height = view->height * canvas->fineness;

	if (!planes_resize(&canvas->nearness, 1, width, height, err) ||
	    !list_reserve(&canvas->colors, (size_t)width * (size_t)height, err))
		return false;
	const struct projector fine = sized(view, &canvas->nearness);

	for (struct volley *job = canvas->throws; job < canvas->throws + canvas->throw_count;
	     job++) {
		job->transfer = transfer_between(&job->reference->projector, &fine);
		job->share = 1;
		job->ceiling = NULL;
		job->trusts_order = params->trusts_order;
		if (!planes_resize(job->landed, LANDED_PLANES, width, height, err))
			return false;
	}
	if (params->method == WARP_INTERPOLATE)
		aim_between(canvas, references, count, outlook->at);
	throw_all(canvas);
	return true;
}

/* Splats overlap by a pixel, so a surface reaches as far back as it does beside. */
static void
lower_row(const void *context, int y)
{
	const struct canvas *canvas = context;
	const ptrdiff_t ways[] = {-1, 1, -canvas->nearness.stride, canvas->nearness.stride};

	for (int x = 0; x < canvas->nearness.width; x++) {
		const float *own = plane_row(&canvas->nearness, y) + x;
		float slope = 0;

		for (size_t i = 0; i < COUNT_OF(ways); i += 2)
			slope += lesser(
				lesser(fabsf(own[ways[i]] - *own), fabsf(own[ways[i + 1]] - *own)),
				4 * canvas->step);
		plane_row(&canvas->ceiling, y)[x] = *own - canvas->step - 2 * slope;
	}
}

bool
canvas_peel(struct canvas *canvas, struct error *err)
{
	if (!planes_resize(&canvas->ceiling, 1, canvas->nearness.width, canvas->nearness.height,
	                   err))
		return false;
	plane_pad(&canvas->nearness);
	each_row(canvas->threads, canvas->nearness.height, lower_row, canvas);
	for (int i = 0; i < canvas->throw_count; i++)
		canvas->throws[i].ceiling = &canvas->ceiling;
	throw_all(canvas);
	return true;
}

void
canvas_free(struct canvas *canvas)
{
	for (int i = 0; i < CANVAS_MOST_THROWS; i++)
		planes_free(canvas->throws[i].landed, LANDED_PLANES);
	planes_free(&canvas->nearness, 1);
	planes_free(&canvas->weights, 1);
	planes_free(&canvas->ceiling, 1);
	list_free(&canvas->colors);
}
