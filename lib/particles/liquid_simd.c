/* Lengths here are shares of the reach, and a neighbour at q adds (1 - q)^3 to the density. */
#include "particles/liquid.h"

#include "math/lanes3.h"
#include "math/least.h"
#include "particles/swarm.h"

/* Of particles that have a cube of one spacing each, whether they are stacked square or close. */
#define REST_DENSITY 1.07f

#define RELAXATION 0.4f  /* of a pass, which at 1 would overshoot */
#define LEAST_SLOPE 4.0f /* the squared gradient of the density, at rest */
#define MOST_EXCESS 0.3f /* of density that gives speed; any more only parts them */
/* For each unit of crush, so that what is crushed stops closing. */
#define CRUSHED_VISCOSITY 50.0f
#define MOST_SHIFT 0.15f
#define TENSION 400.0f /* m/s^2 */

/* So that a heap of points in one place costs no more than a liquid does. */
enum { LONGEST_RUN = 256 };

static void
find_neighbours(const struct point_grid *grid, uint32_t self, const float place[3],
                struct neighbours *found)
{
	struct point_run runs[POINT_GRID_MOST_RUNS];
	const int run_count = point_grid_near(grid, place[0], place[1], place[2], runs);
	const float reach = 1 / grid->fineness;
	int count = 0;

	for (int r = 0; r < run_count; r++) {
		const struct point_run run = point_run_sample(runs[r], LONGEST_RUN, self);

		for (uint32_t j = run.first; j < run.end && count < LIQUID_MOST_NEIGHBOURS;
		     j += LANES) {
			const struct lanes3 apart =
				lanes3_sub((struct lanes3){lanes_load(grid->x.items + j),
			                                   lanes_load(grid->y.items + j),
			                                   lanes_load(grid->z.items + j)},
			                   lanes3_of(place));
			const ints index = lanes_index() + (int32_t)j;
			const unsigned near =
				lanes_bits((lanes3_dot(apart, apart) < reach * reach) &
			                   (index < (int32_t)run.end) & (index != (int32_t)self));

			lanes_store_int(found->items + count, lanes_packing(near) + (int32_t)j);
			count += __builtin_popcount(near);
		}
	}
	found->count = count < LIQUID_MOST_NEIGHBOURS ? count : LIQUID_MOST_NEIGHBOURS;
	lanes_store_int(found->items + found->count, lanes_of_int((int32_t)self));
}

/* Some of a droplet's neighbours, as it sees them. */
struct company {
	struct lanes3 away; /* unit vectors from them to it */
	floats closeness;   /* 1 - q, and 0 in spare lanes */
};

/* Two in the very same place are parted along a line that depends on which they are. */
static inline struct company
meet(struct lanes3 apart, ints others, int32_t self, float fineness)
{
	const ints turn = others - self, is_other = turn != 0;
	const ints hash = (ints)((uints)(others + self) * 0x9e3779b9U);
	const floats hair = lanes_flip(lanes_of(0x1p-50f), lanes_to_float(turn));
	const struct lanes3 line = {lanes_to_float(hash), lanes_to_float((ints)((uints)hash << 10)),
	                            lanes_to_float((ints)((uints)hash << 20))};
	const struct lanes3 way = lanes3_step(lanes3_scale(apart, lanes_of(fineness)), line, hair);
	const floats square = lanes3_dot(way, way) + 1e-30f, inverse = lanes_inverse_sqrt(square);

	return (struct company){lanes3_scale(way, inverse),
	                        lanes_keep(is_other, lanes_max(1 - square * inverse, lanes_of(0)))};
}

static void
find_pressure(const struct point_grid *grid, int32_t self, struct neighbours *neighbours,
              struct droplet *droplet)
{
	floats density = {0}, slopes = {0};
	struct lanes3 slope = {0};

	for (int n = 0; n < neighbours->count; n += LANES) {
		const ints others = lanes_load_int(neighbours->items + n);
		const struct lanes3 places = {lanes_gather(grid->x.items, others),
		                              lanes_gather(grid->y.items, others),
		                              lanes_gather(grid->z.items, others)};
		const struct company company = meet(lanes3_sub(lanes3_of(droplet->place), places),
		                                    others, self, grid->fineness);
		const floats steepness = 3 * company.closeness * company.closeness;

		density += company.closeness * company.closeness * company.closeness;
		slopes += steepness * steepness;
		slope = lanes3_step(slope, company.away, steepness);
	}
	const float x = lanes_sum(slope.x), y = lanes_sum(slope.y), z = lanes_sum(slope.z);
	const float excess = greater_float(lanes_sum(density) - REST_DENSITY, 0);
	const float give =
		RELAXATION / greater_float(lanes_sum(slopes) + x * x + y * y + z * z, LEAST_SLOPE);

	neighbours->excess = excess;
	droplet->pressure = give * lesser_float(excess, MOST_EXCESS);
	droplet->crush = give * excess - droplet->pressure;
}

void
SIMD(liquid_crowd)(struct swarm *swarm, size_t first, size_t end)
{
	struct liquid *liquid = &swarm->liquid;
	const struct point_grid *grid = &liquid->grid;

	for (size_t k = first; k < end; k++) {
		const size_t i = liquid->living.items[grid->order.items[k]];
		struct droplet *droplet = &liquid->droplets.items[k];

		*droplet = (struct droplet){
			.place = {grid->x.items[k], grid->y.items[k], grid->z.items[k]},
			.velocity = {swarm->velocity[0][i], swarm->velocity[1][i],
		                     swarm->velocity[2][i]}};
		find_neighbours(grid, (uint32_t)k, droplet->place, &liquid->neighbours.items[k]);
		find_pressure(grid, (int32_t)k, &liquid->neighbours.items[k], droplet);
	}
}

/* What a droplet's neighbours do to it, summed in each lane. */
struct influence {
	struct lanes3 push, shift, drag;
	floats weight; /* of the drag */
};

static struct influence
sum_influence(const struct liquid *liquid, int32_t self, float tension, float viscosity)
{
	const struct neighbours *neighbours = &liquid->neighbours.items[self];
	const struct droplet *droplets = liquid->droplets.items, *own = &droplets[self];
	struct influence sum = {0};

	for (int n = 0; n < neighbours->count; n += LANES) {
		const float *rows[LANES];
		floats places[4], velocities[4];

		for (int lane = 0; lane < LANES; lane++)
			rows[lane] = (const float *)&droplets[neighbours->items[n + lane]];
		lanes_gather_rows(places, rows, 0);
		lanes_gather_rows(velocities, rows, 4);
		const struct company company =
			meet(lanes3_sub(lanes3_of(own->place),
		                        (struct lanes3){places[0], places[1], places[2]}),
		             lanes_load_int(neighbours->items + n), self, liquid->grid.fineness);
		const floats weight = company.closeness * company.closeness;
		const floats crush = velocities[3] + own->crush;
		const floats stickiness =
			weight * lanes_min(viscosity + CRUSHED_VISCOSITY * crush, lanes_of(1));
		const floats pull = tension * company.closeness *
		                    lanes_max(0.5f - company.closeness, lanes_of(0));
		const struct lanes3 slip =
			lanes3_sub((struct lanes3){velocities[0], velocities[1], velocities[2]},
		                   lanes3_of(own->velocity));

		sum.push = lanes3_step(sum.push, company.away,
		                       3 * weight * (places[3] + own->pressure) - pull);
		sum.shift = lanes3_step(sum.shift, company.away, 3 * weight * crush);
		sum.drag = lanes3_step(sum.drag, slip, stickiness);
		sum.weight += weight;
	}
	return sum;
}

void
SIMD(liquid_push)(struct swarm *swarm, size_t first, size_t end)
{
	struct liquid *liquid = &swarm->liquid;
	float *const shifts[3] = {liquid->shifts[0].items, liquid->shifts[1].items,
	                          liquid->shifts[2].items};
	const float reach = 1 / liquid->grid.fineness, seconds = liquid->seconds;
	const float tension = (float)swarm->manner.tension *
	                      lesser_float(TENSION * seconds * seconds / reach, 0.1f);

	for (size_t k = first; k < end; k++) {
		const size_t i = liquid->living.items[liquid->grid.order.items[k]];
		const struct influence sum =
			sum_influence(liquid, (int32_t)k, tension, (float)swarm->manner.viscosity);
		const struct vec3 shift = lanes3_sum(sum.shift);

		const struct vec3 change = vec3_step(
			vec3_scale(lanes3_sum(sum.push), reach / seconds), lanes3_sum(sum.drag),
			1 / greater_float(lanes_sum(sum.weight), 4));

		swarm_store(swarm->velocity, i, vec3_add(swarm_load(swarm->velocity, i), change));
		swarm_store(
			shifts, i,
			vec3_scale(shift,
		                   reach * lesser_float(MOST_SHIFT /
		                                                ((float)vec3_length(shift) + 1e-9f),
		                                        1)));
	}
}
