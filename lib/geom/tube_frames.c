/* Which way the rings of a tube face. */
#include "geom/tube.h"

/* Along no axis, and in no plane of two, as those are where ropes are laid and swung. */
#define OBLIQUE vec3(0.64, 0.48, 0.6)

void
tube_find_tangents(struct tube *tube)
{
	struct tube_ring *rings = tube->rings;
	const size_t last = tube->count - 1;
	const bool wraps = tube->ends == TUBE_JOINED;

	for (size_t i = 0; i <= last; i++) {
		const size_t before = i > 0 ? i - 1 : wraps ? last - 1 : 0;
		const size_t after = i < last ? i + 1 : wraps ? 1 : last;

		rings[i].tangent = vec3_unit(vec3_sub(rings[after].centre, rings[before].centre),
		                             i > 0 ? rings[i - 1].tangent : vec3(0, 1, 0));
	}
}

/*
 * A ring's `across` after the least rotation onto another tangent, times the squared cosine of half
 * that turn. So it fades smoothly to nothing for a reversal, which has no least rotation.
 */
static struct vec3
carried_onto(const struct tube_ring *ring, struct vec3 tangent)
{
	return vec3_step(vec3_scale(ring->across, (1 + vec3_dot(ring->tangent, tangent)) / 2),
	                 vec3_add(ring->tangent, tangent), -vec3_dot(ring->across, tangent) / 2);
}

/* The turn that takes a frame once round a loop back to itself is spread along the loop. */
static void
close_frames(struct tube *tube)
{
	const size_t last = tube->count - 1;
	const struct tube_ring *start = &tube->rings[0], *end = &tube->rings[last];
	const double angle = atan2(vec3_dot(vec3_cross(end->across, start->across), start->tangent),
	                           vec3_dot(end->across, start->across));

	for (size_t i = 1; i < last; i++)
		tube->rings[i].across =
			tube_ring_outward(&tube->rings[i], angle * (double)i / (double)last);
	tube->rings[last].across = start->across;
}

void
tube_carry_frames(struct tube *tube)
{
	struct tube_ring *rings = tube->rings;

	rings[0].across = vec3_across(rings[0].tangent, rings[0].across);
	for (size_t i = 1; i < tube->count; i++) {
		const struct vec3 wish = carried_onto(&rings[i - 1], rings[i].tangent);

		rings[i].across = vec3_across(rings[i].tangent, wish);
	}
	if (tube->ends == TUBE_JOINED)
		close_frames(tube);
}

/*
 * All the rings vote, so that no whipping end decides. A small vote for not turning at all settles
 * the case of a tube that has come to lie end for end.
 */
void
tube_steady_frames(struct tube *tube, struct tube *rest)
{
	double cosine = 0, sine = 0;

	rest->rings[0].across = tube->rings[0].across = OBLIQUE;
	tube_carry_frames(rest);
	tube_carry_frames(tube);
	for (size_t i = 0; i < tube->count; i++) {
		const struct tube_ring *ring = &tube->rings[i], *was = &rest->rings[i];
		const struct vec3 wish =
			vec3_step(carried_onto(was, ring->tangent), was->across, 0.15);

		cosine += vec3_dot(wish, ring->across);
		sine += vec3_dot(wish, vec3_cross(ring->tangent, ring->across));
	}
	const double angle = atan2(sine, cosine);
	for (size_t i = 0; i < tube->count; i++)
		tube->rings[i].across = tube_ring_outward(&tube->rings[i], angle);
}
