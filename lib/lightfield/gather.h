/*
 * The light along the rays of one tile. Each ray is followed through the levels of each view near
 * it until it meets a surface, so no picture is stretched and no hole is left to fill.
 */
#pragma once

#include "lightfield/chart.h"
#include "lightfield/view.h"

enum { LF_TILE_WIDTH = 32, LF_TILE_HEIGHT = 8, LF_TILE = LF_TILE_WIDTH * LF_TILE_HEIGHT };

/* The weighted sums of the squares of the codes, which stand for light, and of the weights. */
struct lf_light {
	float colors[3][LF_TILE], weights[LF_TILE];
};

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

/* A tile's rays, in one slab's terms. Their depths are shares of the levels. */
struct lf_rays {
	/* The column and row, kept within the reach. */
	_Alignas(64) float grid[2][LF_TILE];

	/* The pixel of the middle view that shows level 0, and what all the levels add. */
	float start[2][LF_TILE], slope[2][LF_TILE];

	float share[LF_TILE]; /* 1, or 0 if it is another slab's */
	float sharp[LF_TILE]; /* the depth that is in focus */

	/* Between samples, in a view's pixels: at the focus, and for all the levels from it. */
	float least_gap[LF_TILE], gap[LF_TILE];

	float dither;  /* multiplies gaps before they are rounded down to a halving; 0 for none */
	float nearest; /* what is nearer than this is behind the eye */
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
             (struct lf_light * light, const struct lf_rays *rays, const struct lf_chart *chart,
              const struct lf_view *view, struct lf_spot spot));

/* Where the first ray meets a surface in the view, as a share of the levels. */
SIMD_DECLARE(float, lf_rays_probe,
             (const struct lf_rays *rays, const struct lf_chart *chart, const struct lf_view *view,
              struct lf_spot spot));

/* Turns a tile into RGB, and may spoil four bytes more. What has no light is background. */
SIMD_DECLARE(void, lf_light_develop,
             (uint8_t * rgb, const struct lf_light *light, const uint8_t background[3]));
