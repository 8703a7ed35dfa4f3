/*
 * The pins' motion (Habibi and Luciani 1993). Each is a mass on a damped spring, between stops at 0
 * and 1, linked to its neighbours. Its own spring is solved exactly, and the links are a force that
 * is found half way through each step.
 */
#pragma once

#include "base/simd.h"
#include "math/spring.h"
#include "pinscreen/params.h"
#include "plane/plane.h"

/* For a unit of mass. */
struct spring_law {
	bool is_physical;
	double stiffness, viscosity;
	double link_stiffness, link_viscosity;
	int links;
	double rest;    /* how far in a pin is that nothing holds */
	double develop; /* the seconds in which a pin gives way half way to a marker */
	double grain;
};

struct spring_law spring_law_for(const struct pin_params *params, const struct lattice *lattice);

enum { SPRINGS_MOST_LINKS = 8 };

struct springs {
	struct spring_law law;
	struct plane depth, speed;
	struct plane strain; /* what the links even out: force is the sum of its differences */
	ptrdiff_t neighbours[3][SPRINGS_MOST_LINKS]; /* for each row of the lattice's period */
	int period, threads;

	double seconds; /* of a frame, which the rest is for */
	int steps;
	struct spring_step step;
	float pulls[2]; /* the strain, for a unit of depth and of speed */
	float give;     /* the share of the way to a marker that a step goes */
};

bool springs_prepare(struct springs *springs, const struct spring_law *law,
                     const struct lattice *lattice, int threads, struct error *err);

/* Puts every pin at rest. */
void springs_reset(struct springs *springs);

/* Moves on by a frame, throughout which markers reach so far in. */
void springs_advance(struct springs *springs, const struct plane *markers, double seconds,
                     const struct error *err);

SIMD_DECLARE(void, springs_take_step, (const struct springs *springs, const struct plane *markers));

void springs_free(struct springs *springs);
