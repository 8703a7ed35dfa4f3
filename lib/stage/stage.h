/* Adds what a bare scene lacks: a body for each skeleton, a floor, lights and a camera. */
#pragma once

#include "anim/mannequin.h"
#include "scene/writer.h"

/* Bits, in the order of their names. */
enum stage_part {
	STAGE_BODY = 1,
	STAGE_FLOOR = 2,
	STAGE_LIGHTS = 4,
	STAGE_CAMERA = 8,
	STAGE_ALL = 15
};

extern const char *const stage_part_names[];

/* What is NaN, or unknown, is found from the scene. */
struct stage_params {
	unsigned only, without; /* sets of parts; an empty `only` holds them all */
	unsigned replace;       /* those of the scene's own that are to be hidden */
	enum up_axis up;
	enum figure figure;
	double unit;               /* metres */
	double floor;              /* its height, in the scene's unit */
	double girth;              /* a factor of the body's thickness */
	double azimuth, elevation; /* of the camera, in degrees from the subject's front */
	double turntable;          /* seconds a turn; 0 for none */
	bool fixed;                /* the camera does not follow */

	int strobe;                /* how many poses go into one still; 0 for a film */
	bool row;                  /* the operands are clips to set side by side */
	double spacing;            /* between those poses or clips, as a share of their size */
	const char *const *trails; /* the names of nodes that leave one */
	size_t trail_count;
	double trail_time; /* seconds */
};

struct stage_params stage_defaults(void);

/* Reads the scenes at these paths to their end, and then writes the staged scene. */
bool stage_run(const struct stage_params *params, const char *const *paths,
               struct scene_writer *writer, struct error *err);
