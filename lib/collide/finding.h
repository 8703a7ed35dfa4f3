/* One query, for one pair of objects. */
#pragma once

#include "collide/meeting.h"
#include "collide/roster.h"

/* The answer for two objects, of which a was declared first, or for one against itself. */
struct finding {
	const struct object *a, *b;
	struct meeting meeting; /* its touches are sorted by their faces */
	uint32_t parts[2];      /* those of the witness, counted within their objects */
};

/* What is kept of a finding for the next frame. */
struct memo {
	uint64_t ids[2];
	double value;
	uint32_t parts[2], witness[2];
};

/*
 * Meets the objects' parts, whose shells must be ready. The memo, which may be NULL, is tried
 * first, and is the answer if neither object has changed.
 */
void finding_answer(struct finding *finding, const struct part *parts, const struct memo *memo);

/* How much a box must grow to cover part_tolerance. */
double finding_slack(const struct bounds *box);
