/* The loop over neighbours. */
#include "flock/crowd.h"
#include "math/lanes3.h"

/* The most points that are looked at in a run of three cells. */
enum { LONGEST_RUN = 64 };

struct sums {
	floats weight;
	struct lanes3 offset, velocity, push;
};

static inline void
add_run(struct sums *sums, const struct crowd *crowd, const struct glance *glance,
        struct point_run run)
{
	const struct lanes3 place = lanes3_of(glance->from.place);
	const struct lanes3 own = lanes3_of(glance->from.velocity);
	const float falloff = 1 / (crowd->reach * crowd->reach), closeness = 1 / glance->room;

	for (uint32_t i = run.first; i < run.end; i += LANES) {
		const struct lanes3 other = {lanes_load(crowd->grid.x.items + i),
		                             lanes_load(crowd->grid.y.items + i),
		                             lanes_load(crowd->grid.z.items + i)};
		const struct lanes3 velocity = {lanes_load(crowd->u.items + i),
		                                lanes_load(crowd->v.items + i),
		                                lanes_load(crowd->w.items + i)};
		const struct lanes3 offset = lanes3_sub(other, place);
		const floats square = lanes3_dot(offset, offset), share = square * falloff;
		const ints is_seen =
			(lanes_index() < (int32_t)(run.end - i)) & (share < 1) & (square > 0);
		const floats weight = lanes_keep(is_seen, 1 - share);

		sums->weight += weight;
		sums->offset = lanes3_step(sums->offset, offset, weight);
		sums->velocity = lanes3_step(sums->velocity, velocity, weight);
		if (glance->room == 0)
			continue;
		const floats inverse = lanes_inverse_sqrt(square + 1e-36f);
		const floats parting = lanes3_dot(lanes3_sub(velocity, own), offset);
		const floats soon = (square + parting * glance->lead) * inverse;
		const floats near = lanes_clamp(1 - soon * closeness, 0, 1);

		sums->push = lanes3_step(sums->push, offset, -weight * near * near * inverse);
	}
}

struct sensation
SIMD(crowd_sense)(const struct crowd *crowd, const struct glance *glance)
{
	if (crowd->points.count == 0)
		return (struct sensation){0};
	const float *place = glance->from.place;
	struct point_run runs[POINT_GRID_MOST_RUNS];
	const int count = point_grid_near(&crowd->grid, place[0], place[1], place[2], runs);
	struct sums sums = {0};

	for (int i = 0; i < count; i++)
		add_run(&sums, crowd, glance,
		        point_run_sample(runs[i], LONGEST_RUN, glance->chance));
	return (struct sensation){lanes_sum(sums.weight), lanes3_sum(sums.offset),
	                          lanes3_sum(sums.velocity), lanes3_sum(sums.push)};
}
