/*
 * Fitting blocks and cameras to marks, after Debevec, Taylor and Malik (1996): what its stages
 * share.
 *
 * An estimate is an array of numbers: a spin and a position for each camera, then the logarithm of
 * each focal length over its diagonal, then the unknown lengths. Its scale is free, and the
 * building is about 1 across. Places on a photograph are in mils, thousandths of its diagonal,
 * right and up from its centre.
 */
#pragma once

#include <stdint.h>

#include "blocks/brief.h"
#include "blocks/normal.h"

#define FITTING_MILS 1000.0

/* The miss, in mils, at which a mark counts for half while its fellows' noise is not known. */
#define FITTING_TOLERANCE 2.0

/* The logarithm of a focal length that is likelier than others, at about 35 mm. */
#define FITTING_USUAL_LENS (-0.2)

struct fitting {
	const struct brief *brief;
	int count;        /* of numbers in an estimate */
	bool *uses;       /* for each mark, whether it counts */
	bool ties_lenses; /* or else each photograph has its own, held near the usual */
	struct normal normal;
	double *step, *tried; /* room for two estimates */
};

bool fitting_create(struct fitting *fitting, const struct brief *brief, struct error *err);
void fitting_free(struct fitting *fitting);

/* Where things are in an estimate. */
static inline int
fitting_spin(size_t photo)
{
	return 6 * (int)photo;
}

static inline int
fitting_position(size_t photo)
{
	return 6 * (int)photo + 3;
}

static inline int
fitting_lens(const struct fitting *fitting, size_t photo)
{
	const struct brief *brief = fitting->brief;

	return (int)(6 * brief->photos.count +
	             (fitting->ties_lenses ? brief->photos.items[photo].lens : photo));
}

static inline int
fitting_lengths(const struct fitting *fitting)
{
	return 7 * (int)fitting->brief->photos.count;
}

/* A mark and its edge, as an estimate has them. */
struct sighting {
	struct quat rotation; /* of the camera */
	struct vec3 rays[2];  /* through the mark's ends, in the camera's space */
	struct vec3 ends[2];  /* of the edge, from the camera, along the world's axes */
	struct vec3 along;    /* the edge */
	struct vec3 normal;   /* of the plane through it and the camera, in the camera's space */
	double misses[2];     /* of the mark's ends from the edge's line, in mils */
};

static inline double
sighting_square_miss(const struct sighting *seen)
{
	return (seen->misses[0] * seen->misses[0] + seen->misses[1] * seen->misses[1]) / 2;
}

/* Cauchy's weight, which is a half at the tolerance. */
static inline double
sighting_trust(const struct sighting *seen, double tolerance)
{
	return 1 / (1 + sighting_square_miss(seen) / (tolerance * tolerance));
}

struct sighting fitting_sight(const struct fitting *fitting, const double *estimate,
                              const struct brief_mark *mark);

/* Through one end of a mark, in the camera's space, for a lens as in an estimate. */
struct vec3 fitting_ray(const struct brief *brief, const struct brief_mark *mark, int end,
                        double lens);

/* The mean of the squares of its misses. */
double fitting_square_miss(const struct fitting *fitting, const double *estimate,
                           const struct brief_mark *mark);

/* Adds the slopes of the dot product of a vector with the way from the camera to an edge's end. */
void fitting_add_end(const struct fitting *fitting, struct normal_row *row,
                     const struct brief_mark *mark, int end, struct vec3 vector);

/* Cauchy's cost of the marks in use, for a tolerance in mils. */
double fitting_cost(const struct fitting *fitting, const double *estimate, double tolerance);

/* Fills the normal equations for a step downhill on that. */
void fitting_linearize(const struct fitting *fitting, const double *estimate, double tolerance);

/* A way that a camera may be turned, and the lens that goes with it. */
struct bearing {
	struct quat rotation;
	double lens, cost;
};

enum { FITTING_MOST_BEARINGS = 12 };

/* The first stage: those under which a photograph's marks run along their axes. At least one. */
int fitting_bearings(const struct fitting *fitting, size_t photo,
                     struct bearing bearings[FITTING_MOST_BEARINGS], struct error *err);

/* The second, which is linear: from the rotations and lenses, all lengths and positions. */
void fitting_place(const struct fitting *fitting, double *estimate);

/* The third: moves everything downhill on the cost, by Levenberg and Marquardt's method. */
void fitting_adjust(const struct fitting *fitting, double *estimate, double tolerance, int rounds);

/* Runs all three from no guess. It leaves every mark in use, and the lenses tied. */
bool fitting_search(struct fitting *fitting, double *estimate, uint64_t seed, struct error *err);
