/* The photographs of a turning camera, and all that is found out about them. */
#pragma once

#include "image/reader.h"
#include "panorama/album.h"
#include "panorama/link.h"

enum { TURN_MOST = 400 };

/* Start with the first four members. */
struct turn {
	int threads, seed;
	double given_focal;      /* in the photographs' own pixels, or 0 */
	double given_film_focal; /* or in millimetres on 35 mm film */

	struct photo_scale scale;
	struct album album; /* a page for each photograph */
	LIST(struct photo) photos;
	LIST(struct link) links;  /* first from each photograph to the next, and then any others */
	double focals[TURN_MOST]; /* what each of the former says by itself */
	struct lens lens;
	struct belief belief;
	struct quat
		turns[TURN_MOST]; /* of each camera, in a level world where the first has yaw 0 */
	bool is_closed;

	rgba gains[TURN_MOST]; /* logarithms of what evens each photograph's exposure, */
	rgba vignette[2];      /* and of what evens r² and r⁴, in half diagonals */
};

/* Reads the photographs and links each to the next. Those that add next to nothing are left out. */
bool turn_gather(struct turn *turn, const struct image_reader_params *input, struct error *err);

/* Finds the lens and the turns, and closes the circle if it is one. */
bool turn_align(struct turn *turn, struct error *err);

/* Follows that: stands the whole upright, and turns it so that the first photograph has yaw 0. */
void turn_level(struct turn *turn);

/* Follows that too, and finds the gains and the vignette. */
bool turn_expose(struct turn *turn, struct error *err);

/* What to multiply a photograph's colour by. */
rgba turn_gain(const struct turn *turn, size_t photo, struct spot spot);

void turn_free(struct turn *turn);

static inline struct pairing
turn_pairing(const struct turn *turn, const struct photo *from, const struct photo *to)
{
	return (struct pairing){from, to, turn->lens, turn->belief, turn->seed, turn->threads};
}
