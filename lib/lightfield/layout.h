/* The head of a pack: what its views are, and where. See pegbar-lightfield(5). */
#pragma once

#include <stdint.h>

#include "base/buffer.h"
#include "geom/camera.h"
#include "image/tag.h"
#include "math/least.h"

enum {
	LF_VERSION = 1,
	LF_MOST_SIDE = 128,       /* views along a grid */
	LF_MOST_PIXELS = 1 << 25, /* of a view */
	LF_MOST_SLABS = 6,
	LF_MOST_REFERENCES = 4,
	LF_MOST_LINEAGE = 16, /* the views that decoding one takes, with itself */
	LF_TIERS = 8,
	LF_LEVELS = 4096, /* of depth: 0 is furthest, and they are even in its inverse */
	LF_PIXEL = 65536, /* the unit of struct lf_parallax */
	LF_PREAMBLE = 40, /* the bytes that tell the size of the head */
};

/* How far right and down a point moves in the next view: base + span × level / LF_LEVELS. */
struct lf_parallax {
	int32_t base[2], span[2];
};

struct lf_slab {
	struct lf_parallax across, down; /* to the next column, and to the next row */
	struct camera camera;            /* at the middle of the grid */
	double far, near;                /* the inverse depths of level 0 and of LF_LEVELS */
};

struct lf_entry {
	uint64_t offset; /* in the file */
	uint32_t size, checksum;
	int tier; /* above that of each reference */
	int reference_count;
	int references[LF_MOST_REFERENCES]; /* views of the same slab */
};

/* Views are numbered in row order, slab after slab. */
struct lf_layout {
	int width, height, columns, rows, slab_count;
	bool is_lossless, is_grey;
	bool is_placed; /* the cameras came with the views, and were not made up */
	uint8_t background[3];
	char space[TAG_SPACE_LENGTH], curve[TAG_CURVE_LENGTH];
	struct lf_slab slabs[LF_MOST_SLABS];
	struct lf_entry *entries;
};

struct lf_spot {
	int slab, column, row;
};

static inline int
lf_grid_size(const struct lf_layout *layout)
{
	return layout->columns * layout->rows;
}

static inline int
lf_view_count(const struct lf_layout *layout)
{
	return layout->slab_count * lf_grid_size(layout);
}

static inline struct lf_spot
lf_spot_of(const struct lf_layout *layout, int view)
{
	return (struct lf_spot){view / lf_grid_size(layout), view % layout->columns,
	                        view / layout->columns % layout->rows};
}

static inline int
lf_view_at(const struct lf_layout *layout, struct lf_spot spot)
{
	return (spot.slab * layout->rows + spot.row) * layout->columns + spot.column;
}

/* Where the count along an axis is even, it is the first of the middle two. */
static inline struct lf_spot
lf_middle_spot(const struct lf_layout *layout, int slab)
{
	return (struct lf_spot){slab, (layout->columns - 1) / 2, (layout->rows - 1) / 2};
}

/* The bytes of all the views as 8-bit RGB, which ratios are measured against. */
static inline double
lf_raw_size(const struct lf_layout *layout)
{
	return 3.0 * layout->width * layout->height * lf_view_count(layout);
}

/* Fails, as misuse of --grid, if a pack cannot have so many views. */
bool lf_check_grid(int columns, int rows, struct error *err);

/* As struct lf_parallax, but between any two views of a slab, and in 64ths of a pixel. */
struct lf_shift {
	int32_t base[2], span[2];
};

struct lf_shift lf_shift_between(const struct lf_layout *layout, int from, int to);

/* In 64ths of a pixel. */
static inline int32_t
lf_shift_at(const struct lf_shift *shift, int axis, int level)
{
	return shift->base[axis] + (shift->span[axis] * level >> 12);
}

/* How many pixels the nearest level moves against the furthest, from one view to the next. */
double lf_slab_span(const struct lf_slab *slab);

/* Lists the view and all that it is decoded from. Returns how many, or 0 if that is too many. */
int lf_lineage(const struct lf_layout *layout, int view, int lineage[LF_MOST_LINEAGE]);
int lf_longest_lineage(const struct lf_layout *layout);

/* CRC-32, as in PNG. */
uint32_t lf_checksum(const void *bytes, size_t count);

size_t lf_head_size(const struct lf_layout *layout);

/* The entries' offsets are not stored: the views follow the head in their order. */
void lf_head_write(const struct lf_layout *layout, struct buffer *bytes);

/* Reads as much as lf_head_size needs. `count` is under LF_PREAMBLE only if the file is shorter. */
bool lf_preamble_read(struct lf_layout *layout, const uint8_t *bytes, size_t count,
                      struct error *err);

/* Then reads and checks the whole head. The caller frees the entries, even on failure. */
bool lf_head_read(struct lf_layout *layout, const uint8_t *bytes, struct error *err);
