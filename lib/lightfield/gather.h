/*
 * The light along the rays of one tile. Each ray is followed through the levels of each view near
 * it until it meets a surface, so no picture is stretched and no hole is left to fill.
 */
#pragma once

#include "lightfield/chart.h"
#include "lightfield/view.h"

enum { LF_TILE_WIDTH = 32, LF_TILE_HEIGHT = 8, LF_TILE = LF_TILE_WIDTH * LF_TILE_HEIGHT };

/* The squares of the codes, which stand for light, times a weight; and last the weight. */
typedef float lf_light __attribute__((vector_size(16)));

/* One ray through every pixel. */
struct lf_sample {
	double within[2]; /* its offset from the pixel's centre */
	struct vec3 lens; /* and from the centre of the lens, in the world */
	float dither[3];  /* from -0.5 to 0.5: of the column, the row and the halving */
};

/* A picture that is wanted. */
struct lf_sight {
	const struct lf_layout *layout;
	struct lf_chart charts[LF_MOST_SLABS];
	struct projector eye;
	double focus;     /* the inverse of the depth that is sharp */
	double lens_gap;  /* between neighbouring samples on the lens, a length */
	double pixel_gap; /* and within a pixel, in pixels; 0 if views need no shrinking */
	bool is_dithered; /* each ray takes one view by chance, rather than a share of four */
};

/* The columns and rows of a slab that a tile draws on. None if low is over high. */
struct lf_reach {
	int low[2], high[2];
};

/* A tile's rays, in one slab's terms. */
struct lf_rays {
	float grid[2][LF_TILE];  /* the column and row, kept within the reach */
	float start[2][LF_TILE]; /* where level 0 is in the middle view, from its first pixel's
	                            centre */
	float slope[2][LF_TILE]; /* and what all the levels add */
	float nearest[LF_TILE];  /* the share of the levels that is ahead of the eye */
	float sharp[LF_TILE];    /* and that which is in focus */
	float share[LF_TILE];    /* 1, or 0 if it is another slab's */
	float least_gap[LF_TILE], gap[LF_TILE]; /* between samples, in a view's pixels: at the
	                                           focus, and for all the levels from it */
	float dither; /* multiplies the gaps before they are rounded down to a halving; 0 for none
	               */
};

/* The ray of a sample through a place, in the world. */
struct sightline lf_sight_line(const struct lf_sight *sight, const struct lf_sample *sample,
                               double x, double y);

/* For the tile whose first pixel is given. `slabs` has a bit for each that shares the tile. */
SIMD_DECLARE(void, lf_rays_cast,
             (struct lf_rays * rays, const struct lf_sight *sight, const struct lf_sample *sample,
              const int corner[2], int slab, unsigned slabs, const struct lf_reach *reach));

/* Adds what one view shows of the rays. */
SIMD_DECLARE(void, lf_rays_gather,
             (lf_light light[LF_TILE], const struct lf_rays *rays, const struct lf_chart *chart,
              const struct lf_view *view, struct lf_spot spot));

/* Where the first ray meets a surface in the view, as a share of the levels. */
SIMD_DECLARE(float, lf_rays_probe,
             (const struct lf_rays *rays, const struct lf_chart *chart, const struct lf_view *view,
              struct lf_spot spot));

/* Turns so many pixels into RGB, and may spoil one byte more. What has no light is background. */
SIMD_DECLARE(void, lf_light_develop,
             (uint8_t * rgb, const lf_light *light, int count, const uint8_t background[3]));
