/* The knots that are pinned: to the cloth's own node, or to pins. */
#pragma once

#include "cloth/piece.h"

/*
 * Reads them for the coming frame, in the order of their knots. Sets `have_moved` if any node has.
 */
bool holds_heed(struct piece *piece, struct thing *thing, struct setting *setting, bool *have_moved,
                struct error *err);

/* Puts the knots where they are held. */
void holds_seize(struct piece *piece, const struct setting *setting);

/* As a frame begins: finds which give, and at a cut takes the piece along with the first. */
void holds_begin(struct piece *piece, const struct setting *setting);

/* Finds their ways through a round, between two shares of the slice. */
void holds_aim(struct piece *piece, const struct setting *setting, double from, double to);

/* The end of a step. */
struct instant {
	double of_round, of_slice; /* the shares that have gone by */
	double in_round;           /* seconds */
};

/* Moves the knots that are held fast. */
void holds_lead(struct piece *piece, struct instant instant);

/* Brings together the others and the bodies that hold them. */
void holds_pull(struct piece *piece, struct setting *setting, struct instant instant);

/* Makes the tethers and stays. */
bool tethers_tie(struct piece *piece, struct error *err);
