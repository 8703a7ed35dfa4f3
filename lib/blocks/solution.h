/* The lengths and cameras that fit a brief's marks, and how well. */
#pragma once

#include "blocks/fitting.h"
#include "geom/camera.h"

/* What the first length is taken to be when none is given. */
#define SOLUTION_ASSUMED 10.0

/* Empty when zeroed. */
struct solution {
	struct fitting fitting; /* its `uses` are the marks that were believed */
	double *estimate;
	double *lengths; /* the brief's unknowns, in metres */
	double metres;   /* in a unit of the estimate */
	int anchor;      /* the unknown that gives the scale: SUM_METRE, unless one was assumed */
	double noise;    /* of the marks' ends, in mils */
};

/*
 * Warns of marks that fit badly, of lengths that are loosely held, and of an assumed scale. What
 * the marks leave undetermined is an error that names it. The brief is borrowed.
 */
bool solution_find(struct solution *solution, const struct brief *brief, uint64_t seed,
                   struct error *err);

struct camera solution_camera(const struct solution *solution, size_t photo);

/* The root of the mean square distance of a mark's ends from its edge, in pixels. */
double solution_error(const struct solution *solution, const struct brief_mark *mark);

/* The standard deviation of a length, in metres, and of a focal length, as a share of it. */
double solution_deviation(const struct solution *solution, const struct sum *sum);
double solution_lens_deviation(const struct solution *solution, size_t photo);

void solution_free(struct solution *solution);
