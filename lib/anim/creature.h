/* A body for any skeleton at all: a hand, an animal, a chain or a lone marker. */
#pragma once

#include "anim/sketch.h"

/* The most pieces that one bone gets. */
enum { CREATURE_PIECES = 2 };

/* Empty when zeroed. */
struct creature {
	struct girth *girths; /* one a bone, of every tree */
};

/* The skeleton must be measured and its sides known. */
bool creature_fit(struct creature *creature, const struct skeleton *skeleton, double marker_radius,
                  struct error *err);

/* Adds the pieces of one bone. */
void creature_sketch(const struct creature *creature, const struct skeleton *skeleton, int bone,
                     const struct affine *pose, sketch *pieces);

void creature_free(struct creature *creature);
