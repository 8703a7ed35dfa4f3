/*
 * Threads as triangles: tubes swept along lines of rings, and the ropes and chains made of them.
 * Each adds to a buffer. Its faces depend only on counts, so it can be made again in another pose.
 */
#pragma once

#include "geom/mesh_buffer.h"

enum {
	TUBE_MOST_SIDES = 32,
	TUBE_MOST_VERTICES = 1 << 24, /* in one buffer */
};

struct tube_ring {
	struct vec3 centre;
	struct vec3 tangent, across; /* of unit length, and at right angles */
	double radius;
	double u, v;
};

/* The unit vector so many radians round a ring from its `across`, as a right-handed screw. */
static inline struct vec3
tube_ring_outward(const struct tube_ring *ring, double angle)
{
	return vec3_step(vec3_scale(ring->across, cos(angle)),
	                 vec3_cross(ring->tangent, ring->across), sin(angle));
}

enum tube_ends {
	TUBE_OPEN,
	TUBE_ROUND,
	TUBE_JOINED, /* the last ring is the first again */
};

struct tube {
	struct tube_ring *rings;
	size_t count; /* at least 2 */
	int sides;
	enum tube_ends ends;
	bool is_wrapped; /* u runs round it from 0 to 1, and is not that of its rings */
};

/* Fails if so many vertices are more than a buffer may have. */
bool tube_check_size(double vertices, struct error *err);

/* Sets the tangents from the centres. */
void tube_find_tangents(struct tube *tube);

/* Carries the first ring's `across`, which is only a wish, along the tangents without twist. */
void tube_carry_frames(struct tube *tube);

/*
 * Gives frames without twist both to a tube and to the same one at rest. The tube is turned about
 * itself as little as can be from there, so that it does not spin as it moves.
 */
void tube_steady_frames(struct tube *tube, struct tube *rest);

/* The skin of a ball that rolls through the rings and takes each one's radius. */
bool tube_add(struct mesh_buffer *buffer, const struct tube *tube, struct error *err);

/* Three plies that fill the tube, and wind so many times round it as a right-handed screw. */
bool tube_add_plies(struct mesh_buffer *buffer, const struct tube *tube, double turns,
                    struct error *err);

/*
 * A chain with an oval link from each ring to the next, twice the radius wide. A ring's frame is
 * that of the link after it, and every other link is turned from that by a quarter.
 */
bool tube_add_chain(struct mesh_buffer *buffer, const struct tube *tube, struct error *err);
