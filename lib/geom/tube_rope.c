/* Threads that are made of several tubes: twisted plies, and chains. */
#include "geom/tube.h"

enum { PLIES = 3, BEND_RINGS = 9, LINK_RINGS = 2 * BEND_RINGS + 1 };

/* Of the whole thread's radius. Plies press into each other a little. */
#define PLY_RADIUS 0.55

/* The radius of a chain's wire: of half a link's width, and at most of its pitch. */
#define WIRE_OF_WIDTH 0.24
#define WIRE_OF_PITCH 0.18

/* How far a link's wire lies beyond its joint, in its radii. Above 1, it has room to bend. */
#define WIRE_REACH 1.25

static void
wind_ply(struct tube *ply, const struct tube *tube, double start, double turns)
{
	for (size_t i = 0; i < tube->count; i++) {
		const struct tube_ring *ring = &tube->rings[i];
		const double angle =
			2 * M_PI * (start + turns * (double)i / (double)(tube->count - 1));
		const struct vec3 outward = tube_ring_outward(ring, angle);

		ply->rings[i] = *ring;
		ply->rings[i].centre =
			vec3_step(ring->centre, outward, (1 - PLY_RADIUS) * ring->radius);
		ply->rings[i].across = outward;
		ply->rings[i].radius *= PLY_RADIUS;
	}
	tube_find_tangents(ply);
	for (size_t i = 0; i < ply->count; i++)
		ply->rings[i].across = vec3_across(ply->rings[i].tangent, ply->rings[i].across);
}

bool
tube_add_plies(struct mesh_buffer *buffer, const struct tube *tube, double turns, struct error *err)
{
	struct tube ply = *tube;

	ply.rings = memory_new(tube->count, sizeof *ply.rings, err);
	for (int i = 0; ply.rings && i < PLIES && !error_failed(err); i++) {
		wind_ply(&ply, tube, (double)i / PLIES, turns);
		tube_add(buffer, &ply, err);
	}
	free(ply.rings);
	return !error_failed(err);
}

/* Two half circles and the straights between them, in the plane of the tangent and `side`. */
static void
bend_link(struct tube_ring rings[LINK_RINGS], const struct tube_ring *from,
          const struct tube_ring *to, struct vec3 side)
{
	const double pitch = vec3_distance(from->centre, to->centre);
	const double wire = fmin(WIRE_OF_WIDTH * from->radius, WIRE_OF_PITCH * pitch);
	const double reach = pitch / 2 + WIRE_REACH * wire, bend = fmin(from->radius - wire, reach);
	const struct vec3 middle = vec3_mix(from->centre, to->centre, 0.5);

	for (int i = 0; i < 2 * BEND_RINGS; i++) {
		const double angle = M_PI * (i % BEND_RINGS) / (BEND_RINGS - 1);
		const double end = i < BEND_RINGS ? 1 : -1;
		const struct vec3 x = vec3_scale(side, end), y = vec3_scale(from->tangent, end);
		const struct vec3 outward = vec3_step(vec3_scale(x, cos(angle)), y, sin(angle));

		rings[i] = (struct tube_ring){
			.centre = vec3_step(vec3_step(middle, y, reach - bend), outward, bend),
			.tangent = vec3_step(vec3_scale(y, cos(angle)), x, -sin(angle)),
			.across = outward,
			.radius = wire,
			.v = end > 0 ? to->v : from->v,
		};
	}
	rings[LINK_RINGS - 1] = rings[0];
}

bool
tube_add_chain(struct mesh_buffer *buffer, const struct tube *tube, struct error *err)
{
	struct tube_ring rings[LINK_RINGS];
	const struct tube link = {rings, LINK_RINGS, tube->sides, TUBE_JOINED, tube->is_wrapped};

	if (!tube_check_size((double)(tube->count - 1) * LINK_RINGS * (tube->sides + 1), err))
		return false;
	for (size_t i = 0; i + 1 < tube->count; i++) {
		const struct tube_ring *from = &tube->rings[i];

		bend_link(rings, from, from + 1,
		          i % 2 ? vec3_cross(from->tangent, from->across) : from->across);
		if (!tube_add(buffer, &link, err))
			return false;
	}
	return true;
}
