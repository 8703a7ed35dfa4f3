#include "particles/swarm.h"

#include "math/lanes_shuffle.h"

static inline void
close_up(void *column, size_t to, size_t from, ints order)
{
	lanes_store((float *)column + to, lanes_permute(lanes_load((float *)column + from), order));
}

void
SIMD(swarm_sweep)(struct swarm *swarm)
{
	size_t kept = 0;

	for (size_t i = 0; i < swarm->count; i += LANES) {
		const unsigned living =
			lanes_bits(lanes_load(swarm->age + i) < lanes_load(swarm->life + i));

		if (kept < i || living != (1U << LANES) - 1) {
			const ints order = lanes_packing(living);

			for (int axis = 0; axis < 3; axis++) {
				close_up(swarm->place[axis], kept, i, order);
				close_up(swarm->velocity[axis], kept, i, order);
			}
			close_up(swarm->age, kept, i, order);
			close_up(swarm->life, kept, i, order);
			close_up(swarm->id, kept, i, order);
		}
		kept += (size_t)__builtin_popcount(living);
	}
	for (size_t i = kept; swarm->count > 0 && i < kept + SWARM_SPARE; i++)
		swarm->age[i] = swarm->life[i] = 0;
	swarm->count = kept;
}
