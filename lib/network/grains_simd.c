/*
 * The laws between neighbours. Each lane is a point, which sums its own forces: both points of a
 * pair keep its bond, and come to the same force by the same sums.
 */
#include "base/simd.h"
#include "math/lanes3.h"
#include "network/grains.h"

/* The crowding of a point in a close packing. */
#define FULL 3.0442f

/* The pressures at which clay is packed tighter and drawn looser, in yield forces of a bond. */
#define PACKS 3.0f
#define LOOSENS 0.6f

/* Nearer than this, any two points push each other apart, by up to so much. */
#define CORE 0.7f
#define CORE_STIFFNESS 0.15f
#define CORE_FORCE 0.03f

/* Some of the points of a block. */
struct team {
	struct lanes3 place, velocity;
	floats pressure, ease;
};

struct pair {
	struct lanes3 along; /* the unit vector to the other */
	struct lanes3 velocity;
	floats distance, parting;
	floats pressure; /* of both */
};

ALWAYS_INLINE struct lanes3
gather(const struct grain *grains, const int32_t *which, floats *more)
{
	const float *rows[LANES];
	floats columns[4];

#pragma GCC unroll 16
	for (int i = 0; i < LANES; i++)
		rows[i] = &grains[which[i]].x;
	lanes_gather_rows(columns, rows, 0);
	*more = columns[3];
	return (struct lanes3){columns[0], columns[1], columns[2]};
}

ALWAYS_INLINE struct team
gather_team(const struct grains *grains, size_t first)
{
	int32_t own[LANES];
	struct team team;

	lanes_store_int(own, lanes_index() + (int32_t)first);
	team.place = gather(grains->places, own, &team.pressure);
	team.velocity = gather(grains->velocities, own, &team.ease);
	return team;
}

ALWAYS_INLINE floats
crowding_of(const struct grains *grains, size_t first)
{
	const size_t *starts = grains->near.starts.items + first / GRAIN_BLOCK;
	const struct lanes3 place = gather_team(grains, first).place;
	floats sum = {0}, unused;

	for (size_t i = starts[0]; i < starts[1]; i++) {
		const int32_t *others = grains->near.rows.items[i].other + first % GRAIN_BLOCK;
		const struct lanes3 way =
			lanes3_sub(gather(grains->places, others, &unused), place);
		const floats square = lanes3_dot(way, way);
		const floats depth = lanes_max(GRAIN_REACH - lanes_sqrt(square), lanes_of(0));

		sum += lanes_keep(square > 0, depth * depth);
	}
	return sum;
}

/*
 * Points of clay come to the surface and leave it, so the crowding that one is used to gives way
 * too, but never beyond a close packing: that is what keeps the volume.
 */
ALWAYS_INLINE floats
give_way(const struct grain_law *law, floats usual, floats crowding)
{
	const float play = law->stiffness * law->yield / law->bulk;
	const floats packed = lanes_min(crowding - PACKS * play, lanes_of(FULL));

	return lanes_min(lanes_max(usual, packed), crowding + LOOSENS * play);
}

void
SIMD(grains_press)(struct grains *grains, size_t first, size_t end)
{
	for (size_t i = first * GRAIN_BLOCK; i < end * GRAIN_BLOCK; i += LANES) {
		const floats crowding = crowding_of(grains, i);
		floats usual = grains->is_begun ? lanes_load(grains->crowdings + i) : crowding;

		if (grains->law.type == MATTER_CLAY)
			usual = give_way(&grains->law, usual, crowding);
		lanes_store(grains->crowdings + i, usual);
		lanes_store(grains->pressures + i, grains->law.bulk * (crowding - usual));
	}
}

/* The tension from the pressure and from the core. */
ALWAYS_INLINE floats
keep_apart(const struct pair *pair)
{
	return -2 * pair->pressure * lanes_max(GRAIN_REACH - pair->distance, lanes_of(0)) -
	       lanes_clamp(CORE_STIFFNESS * (CORE - pair->distance), 0, CORE_FORCE);
}

/* Bonds fade out toward the reach, so that they form and break with no jolt. */
ALWAYS_INLINE floats
strength_at(floats distance)
{
	return lanes_clamp((GRAIN_REACH - distance) * (1 / 0.3f), 0, 1);
}

ALWAYS_INLINE struct lanes3
pull_clay(const struct grain_law *law, const struct pair *pair, float *rest)
{
	const floats stretch =
		lanes_clamp(pair->distance - lanes_load(rest), -law->yield, law->yield);
	const floats bond = law->stiffness * stretch + law->damping * pair->parting;

	lanes_store(rest, pair->distance - stretch);
	return lanes3_scale(pair->along, strength_at(pair->distance) * bond + keep_apart(pair));
}

ALWAYS_INLINE struct lanes3
pull_jelly(const struct grain_law *law, const struct pair *pair, const float *rest)
{
	const floats length = lanes_load(rest);
	const floats bond =
		law->stiffness * (pair->distance - length) + law->damping * pair->parting;
	const floats buffer = CORE_STIFFNESS * lanes_min(pair->distance - 0.9f, lanes_of(0));

	return lanes3_scale(pair->along,
	                    lanes_select(length > 0, strength_at(length) * bond, buffer) +
	                            keep_apart(pair));
}

/* A spring across the contact, which slips at Coulomb's limit (Cundall and Strack 1979). */
ALWAYS_INLINE struct lanes3
rub(const struct grain_law *law, const struct pair *pair, floats load, struct grain_slips *slips,
    size_t lane)
{
	const struct lanes3 was = lanes3_load(slips->along, lane);
	const struct lanes3 sum = lanes3_add(was, pair->velocity);
	const struct lanes3 wish = lanes3_step(sum, pair->along, -lanes3_dot(sum, pair->along));
	const float stiffness = law->stiffness / 3;
	const floats most = law->friction / stiffness * load;
	const struct lanes3 slip = lanes3_scale(
		wish,
		lanes_min(most * lanes_inverse_sqrt(lanes3_dot(wish, wish) + 1e-30f), lanes_of(1)));

	lanes3_store(slips->along, lane, slip);
	return lanes3_scale(slip, lanes_of(stiffness));
}

/* Grains that start overlapped touch at that distance, until they have parted. */
ALWAYS_INLINE struct lanes3
pull_agglomerate(const struct grain_law *law, const struct pair *pair, struct grain_row *row,
                 struct grain_slips *slips, size_t lane)
{
	const floats rest =
		lanes_max(lanes_load(row->rest + lane), lanes_min(pair->distance, lanes_of(1)));
	const floats push = law->stiffness * (rest - pair->distance) - law->damping * pair->parting;
	const floats load = lanes_keep(pair->distance < rest, lanes_max(push, lanes_of(0)));
	const floats cling = lanes_clamp((GRAIN_CLING - pair->distance) / (GRAIN_CLING - 1), 0, 1);
	const floats drag =
		lanes_keep(pair->distance >= rest, lanes_clamp(law->damping * pair->parting,
	                                                       -law->cohesion, law->cohesion));

	lanes_store(row->rest + lane, rest);
	return lanes3_step(rub(law, pair, load, slips, lane), pair->along,
	                   cling * (law->cohesion + drag) - load);
}

ALWAYS_INLINE struct lanes3
pull_row(const struct grains *grains, const struct grain_law *law, enum matter_type type,
         const struct team *team, size_t place, size_t lane)
{
	struct grain_row *row = &grains->near.rows.items[place];
	struct pair pair;
	floats ease;
	const struct lanes3 way =
		lanes3_sub(gather(grains->places, row->other + lane, &pair.pressure), team->place);
	const floats square = lanes3_dot(way, way), inverse = lanes_inverse_sqrt(square + 1e-30f);

	pair.along = lanes3_scale(way, inverse);
	pair.distance = square * inverse;
	pair.pressure += team->pressure;
	pair.velocity =
		lanes3_sub(gather(grains->velocities, row->other + lane, &ease), team->velocity);
	pair.parting = lanes3_dot(pair.velocity, pair.along);
	return lanes3_scale(
		type == MATTER_CLAY ? pull_clay(law, &pair, row->rest + lane)
		: type == MATTER_JELLY
			? pull_jelly(law, &pair, row->rest + lane)
			: pull_agglomerate(law, &pair, row, &grains->near.slips.items[place], lane),
		lanes_min(ease, team->ease));
}

ALWAYS_INLINE void
pull_blocks(struct grains *grains, enum matter_type type, size_t first, size_t end)
{
	const struct grain_law law = grains->law;

	for (size_t i = first * GRAIN_BLOCK; i < end * GRAIN_BLOCK; i += LANES) {
		const size_t *starts = grains->near.starts.items + i / GRAIN_BLOCK;
		const struct team team = gather_team(grains, i);
		struct lanes3 force = {0};

		for (size_t row = starts[0]; row < starts[1]; row++)
			force = lanes3_add(
				force, pull_row(grains, &law, type, &team, row, i % GRAIN_BLOCK));
		lanes3_store(grains->forces, i, force);
	}
}

void
SIMD(grains_pull)(struct grains *grains, size_t first, size_t end)
{
	if (grains->law.type == MATTER_CLAY)
		pull_blocks(grains, MATTER_CLAY, first, end);
	else if (grains->law.type == MATTER_JELLY)
		pull_blocks(grains, MATTER_JELLY, first, end);
	else
		pull_blocks(grains, MATTER_AGGLOMERATE, first, end);
}
