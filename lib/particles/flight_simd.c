#include "particles/flight.h"

#include "math/lanes3.h"
#include "math/lanes_angle.h"

/* The acceleration is `push` less `drag` times the velocity. */
struct forces {
	struct lanes3 push;
	floats drag;
};

static inline struct lanes3
eddies_at(const struct wave *waves, struct lanes3 place)
{
	struct lanes3 sum = {0};

	for (const struct wave *wave = waves; wave < waves + CURRENT_WAVES; wave++)
		sum = lanes3_step(
			sum, lanes3_of(wave->swing),
			lanes_sin(lanes3_dot(place, lanes3_of(wave->along)) + wave->phase));
	return sum;
}

/* Near 1 for the first half of its reach, and falling smoothly to 0 at the end. */
static inline floats
fade(const struct force_field *field, floats square)
{
	const floats far = square * (field->nearness * field->nearness);
	const floats left = lanes_max(1 - far * far, lanes_of(0));

	return left * left;
}

/* As a ball of even density does. */
static inline void
attract(const struct force_field *field, struct lanes3 offset, struct forces *forces)
{
	const floats square = lanes3_dot(offset, offset);
	const floats inverse =
		lanes_inverse_sqrt(lanes_max(square, lanes_of(field->radius * field->radius)));

	forces->push =
		lanes3_step(forces->push, offset,
	                    -field->strength * fade(field, square) * inverse * inverse * inverse);
}

/*
 * Scully's vortex, which turns as a solid at its core and ever more slowly outside it. What it has
 * set turning it also holds on its circle, as the low pressure in a real one does.
 */
static inline void
swirl(const struct force_field *field, struct lanes3 offset, struct lanes3 velocity,
      struct forces *forces)
{
	const struct lanes3 axis = lanes3_of(field->axis);
	const struct lanes3 out = lanes3_step(offset, axis, -lanes3_dot(offset, axis));
	const struct lanes3 round = lanes3_cross(axis, out);
	const float core = field->radius * field->radius;
	const floats square = lanes3_dot(out, out), bell = core / (core + square);
	const floats profile = bell * (2 / field->radius),
		     weight = fade(field, lanes3_dot(offset, offset));
	const floats grip = weight * field->strength;
	const struct lanes3 flow =
		lanes3_step(lanes3_step(lanes3_scale(round, profile * field->speed), out,
	                                -profile * field->pull),
	                    axis, bell * field->lift);
	const floats turning = lanes3_dot(velocity, round) / (square + 1e-4f * core);

	forces->push =
		lanes3_step(lanes3_step(forces->push, flow, grip), out,
	                    -weight * lanes_min(turning * turning,
	                                        profile * profile * (field->speed * field->speed)));
	forces->drag += grip;
}

static inline struct forces
forces_at(const struct swarm *swarm, struct lanes3 place, struct lanes3 velocity,
          struct lanes3 wind)
{
	const struct currents *currents = &swarm->currents;
	struct forces forces = {lanes3_of_vector(swarm->manner.gravity),
	                        lanes_of((float)swarm->manner.drag)};

	if (currents->has_eddies)
		wind = lanes3_add(wind, eddies_at(currents->waves, place));
	forces.push = lanes3_step(forces.push, wind, forces.drag);
	for (size_t i = 0; i < currents->fields.count; i++) {
		const struct force_field *field = &currents->fields.items[i];
		const struct lanes3 offset = lanes3_sub(place, lanes3_of(field->centre));

		if (field->is_vortex)
			swirl(field, offset, velocity, &forces);
		else
			attract(field, offset, &forces);
	}
	return forces;
}

/* Of a decay by exp(-x): what is left at the end, its mean, and the mean of its integral. */
struct decay {
	floats left, mean, area;
};

/* From 1 over the series for exp(x), which is right both for small x and in the limit. */
static inline struct decay
decay_by(floats x)
{
	x = lanes_min(x, lanes_of(1e8f));
	const floats series = 1 + x * (1.0f / 2 + x * (1.0f / 6 + x * (1.0f / 24)));
	const floats left = 1 / (1 + x * series);

	return (struct decay){left, series * left,
	                      (1.0f / 2 + x * (1.0f / 3 + x * (1.0f / 8 + x * (1.0f / 24)))) *
	                              left};
}

static inline uints
scramble(uints bits)
{
	bits = (bits ^ bits >> 16) * 0x7feb352dU;
	bits = (bits ^ bits >> 15) * 0x846ca68bU;
	return bits ^ bits >> 16;
}

/* With a mean of 0 and a variance of 1. */
static inline floats
jitter(uints bits)
{
	return lanes_to_float((ints)(bits >> 16) - (ints)(bits & 0xffff)) * (2.4494897f / 65536);
}

/* Everson's rule: a move toward the centre and a random one, beside what the velocity gives. */
static inline struct lanes3
drift(const struct flight *flight, size_t i, struct lanes3 place, floats span)
{
	const struct manner *manner = &flight->swarm->manner;
	const struct decay pull = decay_by((float)manner->cohesion * span);
	const uints first =
		scramble(scramble((uints)lanes_load_int((const int32_t *)flight->swarm->id + i)) +
	                 flight->seed);
	const uints second = scramble(first + 1), third = scramble(second + 1);
	const floats stride =
		(float)manner->noise * lanes_sqrt(span * pull.mean * (1 + pull.left) / 2);

	return lanes3_step(
		lanes3_scale(lanes3_sub(lanes3_of(flight->centre), place), 1 - pull.left),
		(struct lanes3){jitter(first), jitter(second), jitter(third)}, stride);
}

/* Ages the particles, and returns how long each lives in this step. */
static inline floats
grow_older(const struct flight *flight, struct block *block, size_t k)
{
	const struct swarm *swarm = flight->swarm;
	const size_t i = block->first + k;
	const floats age = lanes_load(swarm->age + i), none = {0};
	const floats wait = lanes_max(-age, none),
		     left = lanes_load(swarm->life + i) - lanes_max(age, none);
	const floats span = lanes_max(lanes_min((float)flight->seconds - wait, left), none);

	lanes_store(swarm->age + i, age + (float)flight->seconds);
	lanes_store(block->wait + k, wait);
	lanes_store(block->span + k, span);
	return span;
}

/* Exact under steady forces and drag. With forces taken half way, it is the leapfrog for orbits. */
static inline struct lanes3
advance(const struct flight *flight, struct block *block, size_t k)
{
	const struct swarm *swarm = flight->swarm;
	const struct liquid *liquid = &swarm->liquid;
	const size_t i = block->first + k;
	const floats span = grow_older(flight, block, k);
	const struct lanes3 place = lanes3_load(swarm->place, i),
			    velocity = lanes3_load(swarm->velocity, i);
	const struct forces forces = forces_at(swarm, lanes3_step(place, velocity, span / 2),
	                                       velocity, lanes3_load(block->wind, k));
	const struct decay decay = decay_by(forces.drag * span);
	const struct lanes3 after =
		lanes3_step(lanes3_scale(velocity, decay.left), forces.push, span * decay.mean);
	struct lanes3 way = lanes3_step(lanes3_scale(velocity, span * decay.mean), forces.push,
	                                span * span * decay.area);

	lanes3_store(swarm->velocity, i, after);
	lanes3_store(block->change, k, lanes3_sub(after, velocity));
	if (swarm->manner.cohesion > 0 || swarm->manner.noise > 0)
		way = lanes3_add(way, drift(flight, i, place, span));
	if (swarm->manner.is_liquid)
		way = lanes3_add(way, lanes3_load(((float *const[]){liquid->shifts[0].items,
		                                                    liquid->shifts[1].items,
		                                                    liquid->shifts[2].items}),
		                                  i));
	return way;
}

void
SIMD(flight_advance)(const struct flight *flight, struct block *block)
{
	for (size_t k = 0; k < block->count; k += LANES)
		lanes3_store(block->way, k, advance(flight, block, k));
}

void
SIMD(flight_arrive)(struct swarm *swarm, const struct block *block)
{
	for (int axis = 0; axis < 3; axis++) {
		float *place = swarm->place[axis] + block->first;

		for (size_t k = 0; k < block->count; k += LANES)
			lanes_store(place + k,
			            lanes_load(place + k) + lanes_load(block->way[axis] + k));
	}
}
