/* The tree of rays that mirrors, glass and veils make (Whitted 1980). For files named *_simd.c. */
#pragma once

#include "direct/surface.h"

/* Glass that disperses sends the first channel by BRANCH_REFRACTED, and the others by their own. */
enum branch {
	BRANCH_REFLECTED,
	BRANCH_REFRACTED,
	BRANCH_SECOND_HUE,
	BRANCH_THIRD_HUE,
	BRANCH_STRAIGHT,
	BRANCH_COUNT
};

/* Where a beam has met something that sends it on. */
struct fork {
	const struct direct *direct;
	const struct beam *beam;
	const struct surfaces *surfaces;
	const struct meeting *meeting;
	float offset[2]; /* from there to where it goes on, in pixels */
};

/* Fills in the meeting's `bend`, at the cost of two more rays. */
#define fork_measure_bend SIMD(fork_measure_bend)
void fork_measure_bend(const struct shot *shot, const struct beam *beam, struct meeting *meeting);

/*
 * Makes one branch in these lanes, and returns whether it has any ray. Those that are too faint or
 * too deep are not sent, and add the sky to `color` instead.
 */
#define fork_branch SIMD(fork_branch)
bool fork_branch(const struct fork *fork, enum branch branch, const ints *lanes,
                 const struct sample *sample, struct beam *child, struct lanes3 *color);

/* All that a beam sees, as one of many samples that share the work of lighting it. */
#define follow_beam SIMD(follow_beam)
struct haul follow_beam(const struct direct *direct, const struct beam *beam,
                        const struct sample *sample);

/* The same once it has met something, of which this much is open to the sky. */
#define follow_on SIMD(follow_on)
struct haul follow_on(const struct fork *fork, const struct sample *sample, const floats *openness);

/* What a fork reflects and refracts in these lanes, by as many rays as a rough surface needs. */
#define follow_lobes SIMD(follow_lobes)
struct lanes3 follow_lobes(const struct fork *fork, const ints *lanes, const struct sample *sample,
                           bool fills_pixel);
