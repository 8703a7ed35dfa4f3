/* Pictures from a pack, for any camera. */
#pragma once

#include "image/image.h"
#include "lightfield/cache.h"
#include "lightfield/sight.h"

enum { LF_MOST_SAMPLES = 1024 };

struct lf_viewer {
	struct lf_cache cache;
	enum simd_level level;
	struct lf_sight sight;
	struct lf_sample samples[LF_MOST_SAMPLES];
	int sample_count;
	struct lf_reach shared[LF_MOST_SAMPLES]; /* by sample, */
	bool is_shared;                          /* if each has one for the whole picture */
	int tile_columns, tile_rows;
	_Atomic bool *is_needed; /* by view */
	int *batch;              /* the views that are being drawn from, in order, */
	int batch_count;
	bool is_first, is_last;      /* and whether that batch is */
	LIST(struct lf_light) light; /* by tile, when there are several batches */
	struct image picture;
};

/* `memory` is for decoded views, in bytes. */
bool lf_viewer_open(struct lf_viewer *viewer, const struct lf_file *file, double memory,
                    int threads, struct error *err);

/* Makes viewer->picture, in 8-bit RGB and without touching its tag. */
bool lf_viewer_draw(struct lf_viewer *viewer, const struct projector *eye,
                    const struct lf_lens *lens, struct error *err);

/* Finds the inverse of the depth at which a pixel of the eye meets a surface. */
bool lf_viewer_probe(struct lf_viewer *viewer, const struct projector *eye, double x, double y,
                     double *inverse_depth, struct error *err);

/* Safe on a zeroed struct. */
void lf_viewer_close(struct lf_viewer *viewer);
