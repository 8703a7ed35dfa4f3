/* The air, on a cloth or a rope. */
#include "cloth/beads.h"
#include "cloth/passes.h"
#include "soft/breeze.h"

/* The drag of air that runs along the surface, as a share of that of air that meets it square. */
#define SKIN 0.02f

/*
 * The eddies that a cloth sheds: their size as a share of its own, and their speed as one of the
 * air's.
 */
#define EDDY_SIZE 0.6
#define EDDY_PACE 0.6

/* In metres a second: slower air sheds none. */
#define CALM 0.5

/*
 * Leaves the air's velocity at each knot, moved by an offset, in the last three of the scratch
 * arrays.
 */
static void
sample(struct piece *piece, const struct air *air, struct vec3 offset, double time)
{
	float *const *arrays = piece->air;

	for (size_t i = 0; i < piece->padded; i += LANES) {
		const struct lanes3 at =
			lanes3_add(beads_load_run(piece->places + i).at, lanes3_of_vector(offset));

		lanes3_store(arrays, i, at);
	}
	SIMD(breeze_sample)
	(air, time,
	 &(struct breeze){arrays[0], arrays[1], arrays[2], arrays[3], arrays[4], arrays[5],
	                  piece->weave.knots.count});
}

static struct lanes3
sampled(const struct piece *piece, size_t i)
{
	return lanes3_load(piece->air + 3, i);
}

/*
 * A flag flaps because of the eddies that it sheds itself, which forces from the wind at each point
 * cannot give. So they are added, as a frozen pattern that the air carries past. The result goes
 * into the guesses, which are free between steps.
 */
static void
find_wind(struct piece *piece, const struct air *air, struct vec3 mean, double time, double seconds)
{
	const struct vec3 passing = vec3_sub(air_velocity(air, piece->origin, time), mean);
	const double stir = piece->stuff.flutter * fmax(vec3_length(passing) - CALM, 0);
	struct wind wake = {{1, 0, 0},
	                    .turbulence = stir,
	                    .size = EDDY_SIZE * piece->weave.span,
	                    .seed = piece->seed};
	const struct air shed = {.winds = {&wake, 1, 1}};

	sample(piece, air, piece->origin, time);
	for (size_t i = 0; i < piece->padded; i += LANES)
		beads_store_run(piece->guesses + i, (struct beads){.at = sampled(piece, i)});
	piece->drift = vec3_step(piece->drift, passing, EDDY_PACE * seconds);
	if (stir == 0)
		return;
	sample(piece, &shed, vec3_negate(piece->drift), 0);
	for (size_t i = 0; i < piece->padded; i += LANES)
		beads_store_run(
			piece->guesses + i,
			beads_step(beads_load_run(piece->guesses + i),
		                   lanes3_sub(sampled(piece, i), lanes3_of_vector(wake.velocity)),
		                   lanes_of(1)));
}

static struct lanes3
run_of(const struct piece *piece, size_t i, int first)
{
	return lanes3_sub(beads_load(piece->places, piece->around[first] + i).at,
	                  beads_load(piece->places, piece->around[first + 1] + i).at);
}

/* The part of a flow that meets a cloth or a rope square. */
static struct lanes3
square_on(const struct piece *piece, size_t i, struct lanes3 flow)
{
	if (piece->weave.type == WEAVE_ROPE) {
		const struct lanes3 along = lanes3_unit(run_of(piece, i, 0));

		return lanes3_step(flow, along, -lanes3_dot(flow, along));
	}
	const struct lanes3 normal =
		lanes3_unit(lanes3_cross(run_of(piece, i, 0), run_of(piece, i, 2)));

	return lanes3_scale(normal, lanes3_dot(flow, normal));
}

/*
 * Drag is along the flow and goes with the area that faces it; lift is across the flow and greatest
 * at 45 degrees. With equal coefficients they add up to a push along the normal. Both are implicit.
 */
void
SIMD(cloth_blow)(struct piece *piece, const struct air *air, struct vec3 mean, double time,
                 double seconds)
{
	const struct stuff *stuff = &piece->stuff;
	const bool is_rope = piece->weave.type == WEAVE_ROPE;
	const double ease =
		air->density / 2 * (is_rope ? stuff->thickness : 1) / stuff->density * seconds;
	const float drag = (float)(ease * stuff->drag),
		    lift = is_rope ? drag : (float)(ease * stuff->lift);
	const floats calming = lanes_of((float)-expm1(-stuff->damping * seconds));

	find_wind(piece, air, mean, time, seconds);
	for (size_t i = 0; i < piece->padded; i += LANES) {
		struct beads velocity = beads_load_run(piece->velocities + i);
		const struct lanes3 flow =
			lanes3_sub(beads_load_run(piece->guesses + i).at, velocity.at);
		const struct lanes3 across = square_on(piece, i, flow);
		const floats square = lanes3_dot(flow, flow) + 1e-20f, speed = lanes_sqrt(square);
		const floats facing = lanes3_dot(across, across), meeting = lanes_sqrt(facing);
		const floats normal = lift * (is_rope ? meeting : speed);
		const floats along =
			is_rope ? SKIN * drag * speed
				: drag * (meeting + SKIN * speed) - normal * facing / square;

		velocity.at = lanes3_mix(velocity.at, lanes3_of_vector(mean), calming);
		beads_store_run(piece->velocities + i,
		                beads_step(velocity,
		                           lanes3_step(lanes3_scale(flow, along), across, normal),
		                           1 / (1 + normal + lanes_abs(along))));
	}
}
