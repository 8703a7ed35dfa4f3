#include "pinscreen/markers.h"
#include "plane/sample.h"
#include "ray/cast.h"

#define ENDLESS 1e30f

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

	return (struct sightline){
		affine_point(world, vec3((x - 0.5) * size[0], (0.5 - y) * size[1], 0)),
		vec3_scale(world->z, thing_real(markers->screen, KEY_LENGTH))};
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
		const struct vec3 origin = vec3_sub(line.origin, job->markers->anchor);

		rays.origin.x[i] = (float)origin.x;
		rays.origin.y[i] = (float)origin.y;
		rays.origin.z[i] = (float)origin.z;
		rays.direction.x[i] = (float)line.step.x;
		rays.direction.y[i] = (float)line.step.y;
		rays.direction.z[i] = (float)line.step.z;
	}
	*steps = lanes_sqrt(lanes3_dot(rays.direction, rays.direction));
	rays.direction = lanes3_scale(rays.direction, 1 / *steps);
	return rays;
}

static ints
is_inward(const struct ray_world *world, const struct rays *rays, const struct hits *hits)
{
	const ints has_hit = rays->active & (hits->item != RAY_NOTHING);
	struct landing landing;

	if (!lanes_any(has_hit))
		return has_hit;
	ray_land(world, rays, hits, &landing);
	return has_hit & ~landing.from_outside;
}

/* A marker that goes through the plate is around a pin's foot, and is seen from inside both ways.
 */
static ints
is_buried(const struct ray_world *world, struct rays rays, const struct hits *ahead)
{
	struct hits behind;

	rays.active = is_inward(world, &rays, ahead);
	if (!lanes_any(rays.active))
		return rays.active;
	rays.direction = lanes3_scale(rays.direction, lanes_of(-1));
	ray_nearest(world, &rays, &behind);
	return is_inward(world, &rays, &behind);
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
			            lanes_select(is_buried(world, rays, &hits), lanes_of(1),
			                         lanes_clamp(1 - depth, 0, 1)));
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
