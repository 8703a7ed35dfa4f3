/* Bodies for the bare skeletons of a scene. */
#pragma once

#include "anim/creature.h"
#include "anim/human.h"

enum figure { FIGURE_UNKNOWN = -1, FIGURE_PERSON, FIGURE_CREATURE };

extern const char *const figure_names[];

/* Empty when zeroed. */
struct mannequin {
	const struct skeleton *skeleton; /* borrowed */
	LIST(struct human) humans;
	struct creature creature; /* every other tree */
	bool *is_human;           /* by top bone */
	bool has_person;          /* bare or not */
	double girth;
	sketch pieces;
};

/* The skeleton must be measured and its sides known. `girth` is a factor of every thickness. */
bool mannequin_fit(struct mannequin *mannequin, const struct skeleton *skeleton, struct vec3 up,
                   enum figure figure, double girth, struct error *err);

/* Fills mannequin->pieces. */
void mannequin_sketch(struct mannequin *mannequin, const struct affine *pose);

/* The map from a capsule's own space, where it runs along y, to the world. */
struct affine piece_map(const struct piece *piece);

/* The height of the lowest point of the pieces, or infinity. */
double mannequin_lowest(const struct mannequin *mannequin, struct vec3 up);

void mannequin_free(struct mannequin *mannequin);
