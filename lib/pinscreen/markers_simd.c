#include "pinscreen/markers.h"
#include "plane/sample.h"
#include "ray/cast.h"

#define ENDLESS 1e30f

/* Rays start this share of a pin above the plate: what stands on it presses, and a floor does not.
 */
#define LIFT 1e-4

enum { MOST_CROSSINGS = 64 };

struct casting {
	const struct markers *markers;
	const struct plane *pressed;
	const struct lattice *lattice;
};

/* `x` and `y` are shares of the screen. Its pins run one step from its plate to their tips. */
static struct sightline
line_at(const struct markers *markers, double x, double y)
{
	if (!markers->screen)
		return projector_sightline(&markers->projector, x * markers->projector.width,
		                           y * markers->projector.height);
	const struct affine *world = &markers->screen->pose.world;
	const double *size = thing_numbers(markers->screen, KEY_SIZE);
	const double length = thing_real(markers->screen, KEY_LENGTH);

	return (struct sightline){
		affine_point(world, vec3((x - 0.5) * size[0], (0.5 - y) * size[1], LIFT * length)),
		vec3_scale(world->z, length)};
}

/* Also gives the length of each lane's step. */
static struct rays
rays_at(const struct casting *job, int x, int y, floats *steps)
{
	const struct lattice *lattice = job->lattice;
	struct rays rays = {.reach = lanes_of(ENDLESS),
	                    .active = lanes_index() + x < lattice->columns};

	for (int i = 0; i < LANES; i++) {
		const struct sightline line =
			line_at(job->markers,
		                fmin((x + i + lattice_shift(lattice, y)) / lattice->columns, 1),
		                (y + 0.5) / lattice->rows);

		lanes3_set_vector(&rays.origin, i, vec3_sub(line.origin, job->markers->anchor));
		lanes3_set_vector(&rays.direction, i, line.step);
	}
	*steps = lanes3_length(rays.direction);
	rays.direction = lanes3_scale(rays.direction, 1 / *steps);
	return rays;
}

/* The item at which each ray has left more shapes than it has entered, or RAY_NOTHING. */
static ints
way_out(const struct ray_world *world, struct rays rays)
{
	ints item = lanes_of_int(RAY_NOTHING), entered = {0};

	for (int i = 0; i < MOST_CROSSINGS && lanes_any(rays.active); i++) {
		struct hits hits;
		struct landing landing;

		ray_nearest(world, &rays, &hits);
		rays.active &= hits.item != RAY_NOTHING;
		if (!lanes_any(rays.active))
			break;
		ray_land(world, &rays, &hits, &landing);
		entered +=
			lanes_select_int(landing.from_outside, lanes_of_int(1), lanes_of_int(-1));
		item = lanes_select_int(rays.active & (entered < 0), hits.item, item);
		rays.origin =
			lanes3_select(rays.active, ray_beyond(&rays, &hits, &landing), rays.origin);
		rays.active &= entered >= 0;
	}
	return item;
}

/* Whether a marker is around a pin's foot. A mesh may be open, so it must be there both ways. */
static ints
is_buried(const struct markers *markers, struct rays up, const struct hits *ahead)
{
	struct rays down = up;

	down.active &= ahead->item != RAY_NOTHING;
	down.direction = lanes3_negate(up.direction);
	const ints below = way_out(markers->world, down);

	for (int i = 0; i < LANES; i++)
		up.active[i] = -(below[i] != RAY_NOTHING &&
		                 markers->items.items[below[i]].shape.type == SHAPE_MESH);
	return ((below != RAY_NOTHING) & ~up.active) | (way_out(markers->world, up) != RAY_NOTHING);
}

static void
cast_row(const void *context, int y)
{
	const struct casting *job = context;
	const struct ray_world *world = job->markers->world;

	for (int x = 0; x < job->lattice->columns; x += LANES) {
		floats steps = {0};
		const struct rays rays = rays_at(job, x, y, &steps);
		struct hits hits;

		ray_nearest(world, &rays, &hits);
		const floats depth = lanes_select(rays.active & (hits.item != RAY_NOTHING),
		                                  hits.distance / steps, lanes_of(INFINITY));

		if (job->markers->screen)
			plane_store(job->pressed, x, y,
			            lanes_select(is_buried(job->markers, rays, &hits), lanes_of(1),
			                         lanes_clamp(1 - (float)LIFT - depth, 0, 1)));
		else
			plane_store(job->pressed, x, y,
			            lanes_select(rays.active, depth, lanes_of(0)));
	}
}

void
SIMD(markers_cast)(const struct markers *markers, const struct plane *pressed,
                   const struct lattice *lattice, int threads)
{
	each_row(threads, lattice->rows, cast_row, &(struct casting){markers, pressed, lattice});
}
