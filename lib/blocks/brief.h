/* What the user knows of a building: its blocks, photographs and marks. See pegbar-blocks(5). */
#pragma once

#include "base/memory.h"
#include "blocks/block.h"
#include "draw/outline.h"
#include "math/bounds.h"
#include "stream/array.h"
#include "stream/record.h"

enum { BRIEF_VERSION = 1, BRIEF_MOST_UNKNOWNS = 500, BRIEF_MOST_PHOTOS = 100 };

struct brief_unknown {
	char *name;
	double guess; /* as a share of the building: it stands in only until marks say better */
};

struct brief_length {
	char *name;
	struct sum sum;
};

struct brief_photo {
	char *name;
	struct location where;
	struct array file;    /* its bytes; empty if it has only a size */
	double width, height; /* in the pixels of its marks */
	struct point center;  /* where the lens's axis meets it */
	double focal;         /* over its diagonal; 0 if that is to be found */
	size_t lens;          /* the first photograph with the same, which may be itself */
	size_t mark_count;
};

struct brief_mark {
	size_t photo, block;
	struct block_edge edge;
	struct vec3 direction; /* in the world, if it lies along an axis; zero if it slopes */
	struct point ends[2];  /* in pixels */
	char *name;
	struct location where;
};

/* Empty when zeroed. */
struct brief {
	const char *name;                    /* of its first file */
	LIST(struct brief_unknown) unknowns; /* the first is the metre */
	LIST(struct brief_length) lengths;
	LIST(struct block) blocks;
	LIST(struct brief_photo) photos;
	LIST(struct brief_mark) marks;
};

/* Reads files, of which the list ends with NULL, as if they were one. It borrows their names. */
bool brief_read(struct brief *brief, const char *const *paths, struct error *err);

/* Around all its blocks, when the unknowns have these values. */
struct bounds brief_bounds(const struct brief *brief, const double *unknowns);

void brief_free(struct brief *brief);

static inline double
brief_diagonal(const struct brief_photo *photo)
{
	return hypot(photo->width, photo->height);
}

static inline bool
brief_mark_slopes(const struct brief_mark *mark)
{
	return vec3_dot(mark->direction, mark->direction) == 0;
}
