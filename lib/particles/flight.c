#include "particles/flight.h"

#include <string.h>

#include "base/parallel.h"
#include "math/noise.h"
#include "particles/rebound.h"
#include "soft/breeze.h"

enum { BLOCKS_IN_TASK = 16, TASK = BLOCKS_IN_TASK * FLIGHT_BLOCK };

static struct waypoint
waypoint_of(double time, struct vec3 place, struct vec3 velocity)
{
	struct waypoint waypoint = {.time = (float)time};

	vec3_store_floats(waypoint.place, place);
	vec3_store_floats(waypoint.velocity, velocity);
	return waypoint;
}

static struct hop
free_hop(const struct flight *flight, const struct block *block, size_t k)
{
	const struct swarm *swarm = flight->swarm;
	const size_t i = block->first + k;
	const struct vec3 place = swarm_load(swarm->place, i);
	struct hop hop = {.start = place,
	                  .end = vec3_add(place, swarm_load(block->way, k)),
	                  .velocity = swarm_load(swarm->velocity, i),
	                  .hastening =
	                          vec3_scale(swarm_load(block->change, k), 1.0 / block->span[k]),
	                  .seconds = block->span[k]};

	/*
	 * The obstacles start the step from the beginning, so it must ride with its own till born.
	 */
	if (i >= swarm->first_newborn && block->wait[k] > 0)
		hop.start = vec3_step(
			place,
			vec3_load_floats(swarm->carried.items + 3 * (i - swarm->first_newborn)),
			-block->wait[k]);
	return hop;
}

static void
note_blow(const struct flight *flight, struct leg *leg, const struct hop *hop, double ends)
{
	if (leg->has_struck)
		return;
	leg->has_struck = true;
	leg->blow = waypoint_of(flight->time + ends - hop->time_left, hop->place, hop->parting);
	vec3_store_floats(leg->normal, hop->normal);
}

static void
collide(const struct flight *flight, struct block *block, size_t k)
{
	struct swarm *swarm = flight->swarm;
	const size_t i = block->first + k;
	struct hop hop = free_hop(flight, block, k);

	if (!rebound_hop(&hop, &swarm->manner, &flight->setting->surroundings, flight->passing))
		return;
	if (hop.has_struck && swarm->is_source)
		note_blow(flight, &swarm->legs.items[i], &hop, block->wait[k] + block->span[k]);
	if (swarm->manner.impact == PARTICLES_DIE) {
		swarm->life[i] = 0;
		swarm->age[i] = 0;
		block->span[k] -= (float)hop.time_left;
		hop.velocity = hop.parting;
	}
	swarm_store(swarm->place, i, hop.end);
	swarm_store(swarm->velocity, i, hop.velocity);
	block->way[0][k] = block->way[1][k] = block->way[2][k] = 0;
}

static void
collide_block(const struct flight *flight, struct block *block)
{
	float *const *place = flight->swarm->place;
	const struct journeys journeys = {
		{place[0] + block->first, place[1] + block->first, place[2] + block->first},
		{block->way[0], block->way[1], block->way[2]},
		block->count};
	int32_t picked[FLIGHT_BLOCK];
	const size_t count =
		SIMD_AT(flight->level, fences_pick)(&flight->fences, &journeys, picked);

	for (size_t i = 0; i < count; i++)
		if (block->span[picked[i]] > 0)
			collide(flight, block, (size_t)picked[i]);
}

static void
begin_legs(const struct flight *flight, const struct block *block)
{
	const struct swarm *swarm = flight->swarm;

	for (size_t k = 0, i = block->first; k < block->count; k++, i++) {
		struct leg *leg = &swarm->legs.items[i];

		if (leg->has_lived || leg->has_died)
			continue;
		leg->id = swarm->id[i];
		leg->has_lived = block->span[k] > 0;
		leg->first = waypoint_of(
			flight->time + block->wait[k], swarm_load(swarm->place, i),
			vec3_sub(swarm_load(swarm->velocity, i), swarm_load(block->change, k)));
	}
}

static void
end_legs(const struct flight *flight, const struct block *block)
{
	const struct swarm *swarm = flight->swarm;

	for (size_t k = 0, i = block->first; k < block->count; k++, i++) {
		struct leg *leg = &swarm->legs.items[i];

		if (leg->has_died)
			continue;
		leg->has_died = swarm->age[i] >= swarm->life[i];
		leg->last =
			waypoint_of(flight->time + block->wait[k] + block->span[k],
		                    swarm_load(swarm->place, i), swarm_load(swarm->velocity, i));
	}
}

static void
feel_wind(const struct flight *flight, struct block *block)
{
	float *const *place = flight->swarm->place;
	const struct breeze breeze = {place[0] + block->first,
	                              place[1] + block->first,
	                              place[2] + block->first,
	                              block->wind[0],
	                              block->wind[1],
	                              block->wind[2],
	                              block->count};

	SIMD_AT(flight->level, breeze_sample)(flight->setting->air, flight->wind_time, &breeze);
}

static void
fill_wind(struct block *block, struct vec3 wind)
{
	for (size_t k = 0; k < FLIGHT_BLOCK; k++)
		swarm_store((float *const[]){block->wind[0], block->wind[1], block->wind[2]}, k,
		            wind);
}

static void
fly_block(const struct flight *flight, struct block *block)
{
	struct swarm *swarm = flight->swarm;

	if (swarm->manner.drag > 0 && !breeze_is_even(flight->setting->air))
		feel_wind(flight, block);
	SIMD_AT(flight->level, flight_advance)(flight, block);
	if (swarm->is_source)
		begin_legs(flight, block);
	if (swarm->manner.impact != PARTICLES_PASS &&
	    flight->setting->surroundings.obstacles.count > 0)
		collide_block(flight, block);
	SIMD_AT(flight->level, flight_arrive)(swarm, block);
	if (swarm->is_source)
		end_legs(flight, block);
}

static void
fly_task(void *context, size_t task, int worker)
{
	const struct flight *flight = context;
	const size_t count = flight->swarm->count;
	struct block block;

	(void)worker;
	fill_wind(&block, air_velocity(flight->setting->air, vec3(0, 0, 0), flight->wind_time));
	for (block.first = task * TASK; block.first < count && block.first < (task + 1) * TASK;
	     block.first += FLIGHT_BLOCK) {
		block.count =
			count - block.first < FLIGHT_BLOCK ? count - block.first : FLIGHT_BLOCK;
		fly_block(flight, &block);
	}
}

static struct vec3
centre_of(const struct swarm *swarm)
{
	struct vec3 sum = {0};

	for (size_t i = 0; i < swarm->count; i++)
		sum = vec3_add(sum, swarm_load(swarm->place, i));
	return vec3_scale(sum, 1 / (double)swarm->count);
}

/* Eddies ride on the mean wind, and rise or sink with most of the speed of what they carry. */
static struct vec3
eddy_velocity(const struct manner *manner, const struct air *air)
{
	struct vec3 sum = vec3_scale(manner->gravity, 0.6 / fmax(manner->drag, 1));

	for (size_t i = 0; i < air->winds.count; i++)
		sum = vec3_add(sum, air->winds.items[i].velocity);
	return sum;
}

static bool
has_dynamic_bodies(const struct world *world)
{
	for (size_t i = 0; i < world->bodies.count; i++)
		if (world->bodies.items[i].is_dynamic)
			return true;
	return false;
}

static bool
take_step(struct flight *flight, struct error *err)
{
	struct swarm *swarm = flight->swarm;
	const struct setting *setting = flight->setting;
	const bool is_pushing = swarm->manner.mass > 0 && flight->passing > 0 &&
	                        has_dynamic_bodies(setting->surroundings.world);

	if (swarm->manner.is_liquid && !liquid_press(swarm, flight->seconds, setting->threads, err))
		return false;
	if (swarm->manner.cohesion > 0)
		vec3_store_floats(flight->centre, centre_of(swarm));
	fences_build(&flight->fences, &setting->surroundings, swarm->manner.clear);
	flight->seed = (uint32_t)noise_seed(~swarm->manner.seed, swarm->steps++);
	currents_flow(&swarm->currents, eddy_velocity(&swarm->manner, setting->air),
	              flight->seconds);
	parallel_for(is_pushing ? 1 : setting->threads, (swarm->count + TASK - 1) / TASK, fly_task,
	             flight);
	return true;
}

static bool
clear_legs(struct swarm *swarm, struct error *err)
{
	swarm->legs.count = swarm->is_source ? swarm->count : 0;
	if (!list_reserve(&swarm->legs, swarm->legs.count + 1, err))
		return false;
	memset(swarm->legs.items, 0, swarm->legs.count * sizeof *swarm->legs.items);
	return true;
}

bool
flight_run(struct swarm *swarm, double seconds, bool is_still, struct setting *setting,
           struct error *err)
{
	const int steps =
		setting->quality * (swarm->manner.is_liquid ? liquid_steps(swarm, seconds) : 1);
	struct flight flight = {.swarm = swarm,
	                        .setting = setting,
	                        .level = simd_level(),
	                        .seconds = seconds / steps,
	                        .passing = is_still ? 0 : seconds / steps};

	if (!clear_legs(swarm, err))
		return false;
	for (int step = 0; step < steps && swarm->count > 0; step++) {
		const double share = (double)step / steps;

		flight.time = share * seconds;
		flight.wind_time =
			setting->time - swarm->preroll + flight.time + flight.seconds / 2;
		if (!is_still && share != setting->surroundings.share &&
		    !surroundings_seek(&setting->surroundings, share, err))
			return false;
		if (!is_still)
			currents_place(&swarm->currents, setting, share + 0.5 / steps);
		if (!take_step(&flight, err))
			return false;
	}
	swarm->preroll = fmax(swarm->preroll - seconds, 0);
	SIMD_PICK(swarm_sweep)(swarm);
	return true;
}
