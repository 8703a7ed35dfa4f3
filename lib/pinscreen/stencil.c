#include "pinscreen/stencil.h"

#include "math/order.h"
#include "math/vec3.h"
#include "plane/plane.h"

/* A light must cover this share of what it can, and its shadows are then so much longer. */
#define COVERED 0.997
#define AMPLE 1.05

/* A pin, from a part's middle: along the light, and to the side. */
struct nearby {
	double along, aside;
	int right, down;
};

struct cutting {
	struct stencil *stencil;
	const struct lattice *lattice;
	const struct pin_params *params;
	const struct pin_light *light;
	double share;          /* that light's, of them all */
	double way[2];         /* of its shadows */
	double depth, breadth; /* of a part, taken as a rectangle along that */
	LIST(struct nearby) pins;
	LIST(double) cuts;
};

static int
by_along(const void *first, const void *second)
{
	const struct nearby *a = first, *b = second;

	return order_then(ORDER(a->along, b->along), ORDER(a->aside, b->aside));
}

/* The cells that a distance along an axis may cross, or none if it is negative, and a margin. */
static int
cells_within(double distance, double margin, double cell)
{
	return (int)fmin(ceil((fmax(distance, 0) + margin) / cell), PLANE_BORDER - 1);
}

/* Those whose shadows can touch the part with this middle, and where their sides cut it. */
static bool
find_pins(struct cutting *job, int row, double x, double y, struct error *err)
{
	const double radius = job->params->diameter / 2,
		     reach = job->light->length + radius + job->depth, half = job->breadth / 2;
	const double *cell = job->lattice->cell;
	const double margin = half + job->depth + 2 * radius;
	int before[2], after[2];

	for (int axis = 0; axis < 2; axis++) {
		before[axis] = cells_within(reach * job->way[axis], margin, cell[axis]);
		after[axis] = cells_within(-reach * job->way[axis], margin, cell[axis]);
	}
	job->pins.count = job->cuts.count = 0;
	for (int down = -before[1]; down <= after[1]; down++)
		for (int right = -before[0]; right <= after[0]; right++) {
			const double to[] = {(right + lattice_shift(job->lattice, row + down) - x) *
			                             cell[0],
			                     (down + 0.5 - y) * cell[1]};
			const struct nearby pin = {to[0] * job->way[0] + to[1] * job->way[1],
			                           to[1] * job->way[0] - to[0] * job->way[1], right,
			                           down};

			if (fabs(pin.aside) < half + radius && pin.along > -reach &&
			    pin.along < job->depth / 2 + radius &&
			    !(list_push(&job->pins, pin, err) &&
			      list_push(&job->cuts, fmax(pin.aside - radius, -half), err) &&
			      list_push(&job->cuts, fmin(pin.aside + radius, half), err)))
				return false;
		}
	if (!list_push(&job->cuts, half, err) || !list_reserve(&job->pins, 1, err))
		return false;
	qsort(job->pins.items, job->pins.count, sizeof *job->pins.items, by_along);
	qsort(job->cuts.items, job->cuts.count, sizeof *job->cuts.items, order_doubles);
	return true;
}

static bool
add_strip(struct cutting *job, double from, double to, struct error *err)
{
	const double radius = job->params->diameter / 2, length = job->light->length;
	struct strip strip = {(float)(job->share * (to - from) / job->breadth), 0};

	for (size_t i = 0; i < job->pins.count; i++) {
		const struct nearby *pin = &job->pins.items[i];
		const double off = fabs((from + to) / 2 - pin->aside) / radius;

		if (off >= 1)
			continue;
		const double half =
			job->params->shape == PIN_SQUARE ? radius : radius * sqrt(1 - off * off);
		const double end =
			pin->along - job->stencil->sunk * length +
			(job->params->shape == PIN_POINTED ? -PIN_TIP * length * off : half);
		const struct caster caster = {
			(int16_t)pin->right, (int16_t)pin->down,
			(float)fmax((pin->along - half) / job->depth + 0.5, 0),
			(float)(end / job->depth + 0.5), (float)(length / job->depth)};

		if (caster.base < 1 &&
		    caster.least + caster.gain * (1 + job->stencil->sunk) > caster.base) {
			if (!list_push(&job->stencil->casters, caster, err))
				return false;
			strip.count++;
		}
	}
	return strip.count == 0 || list_push(&job->stencil->strips, strip, err);
}

static bool
add_light(struct cutting *job, int row, double x, double y, struct error *err)
{
	const double angle = radians(job->light->degrees);
	const double size[] = {job->lattice->cell[0] / job->stencil->across,
	                       job->lattice->cell[1] / job->stencil->down};

	job->way[0] = cos(angle);
	job->way[1] = -sin(angle);
	job->depth = hypot(size[0] * job->way[0], size[1] * job->way[1]);
	job->breadth = hypot(size[0] * job->way[1], size[1] * job->way[0]);
	if (!find_pins(job, row, x, y, err))
		return false;
	double from = -job->breadth / 2;

	for (size_t i = 0; i < job->cuts.count; i++)
		if (job->cuts.items[i] > from) {
			if (!add_strip(job, from, job->cuts.items[i], err))
				return false;
			from = job->cuts.items[i];
		}
	return true;
}

bool
stencil_cut(struct stencil *stencil, const struct lattice *lattice, const struct pin_params *params,
            int across, int down, struct error *err)
{
	struct cutting job = {.stencil = stencil, .lattice = lattice, .params = params};
	const int parts = lattice_period(lattice) * across * down;
	double power = 0;

	stencil_free(stencil);
	*stencil =
		(struct stencil){.across = across, .down = down, .period = lattice_period(lattice)};
	for (int i = 0; i < params->light_count; i++) {
		power += params->lights[i].power;
		stencil->sunk =
			greater((float)(params->diameter / fmax(params->lights[i].length, 1e-3)),
		                stencil->sunk);
	}
	for (int part = 0;
	     list_push(&stencil->starts,
	               ((struct stencil_start){stencil->strips.count, stencil->casters.count}),
	               err) &&
	     part < parts;
	     part++)
		for (int i = 0, line = part / across; i < params->light_count && !error_failed(err);
		     i++) {
			job.light = &params->lights[i];
			job.share = job.light->power / power;
			add_light(&job, line / down, (part % across + 0.5) / across,
			          (line % down + 0.5) / down, err);
		}
	list_free(&job.pins);
	list_free(&job.cuts);
	return !error_failed(err);
}

double
stencil_light(const struct stencil *stencil, double out)
{
	const double emergence = out + stencil->sunk * fmin(out / STENCIL_EMERGING, 1);
	double dark = 0;

	for (size_t i = 0, next = 0; i < stencil->strips.count; i++) {
		const struct strip *strip = &stencil->strips.items[i];
		double front = 0;

		for (uint32_t k = 0; k < strip->count; k++) {
			const struct caster *caster = &stencil->casters.items[next++];
			const double start = fmax(front, caster->base);

			front = fmax(fmin(caster->least + caster->gain * emergence, 1), start);
			dark += strip->light * (front - start);
		}
	}
	return 1 - dark / (stencil->period * stencil->across * stencil->down);
}

static double
cover_at(struct stencil *stencil, const struct lattice *lattice, struct pin_params *alone,
         double length, struct error *err)
{
	alone->lights->length = length;
	return stencil_cut(stencil, lattice, alone, 6, 6, err) ? 1 - stencil_light(stencil, 1) : 0;
}

bool
stencil_fit_lights(struct pin_params *params, const struct lattice *lattice, struct error *err)
{
	struct stencil stencil = {0};
	struct pin_params alone = *params;

	alone.light_count = 1;
	for (struct pin_light *light = params->lights; light < params->lights + params->light_count;
	     light++) {
		if (light->length > 0)
			continue;
		alone.lights[0] = *light;
		const double enough =
			COVERED * cover_at(&stencil, lattice, &alone, PIN_LONGEST_SHADOW, err);
		double low = 0;

		light->length = PIN_LONGEST_SHADOW;
		while (light->length - low > 0.05) {
			const double middle = (low + light->length) / 2;

			*(cover_at(&stencil, lattice, &alone, middle, err) < enough
			          ? &low
			          : &light->length) = middle;
		}
		light->length = fmin(AMPLE * light->length, PIN_LONGEST_SHADOW);
	}
	stencil_free(&stencil);
	return !error_failed(err);
}

void
stencil_free(struct stencil *stencil)
{
	list_free(&stencil->strips);
	list_free(&stencil->casters);
	list_free(&stencil->starts);
}
