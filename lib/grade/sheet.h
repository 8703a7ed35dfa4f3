/* A drawing that is a job's whole output. */
#pragma once

#include "draw/canvas.h"
#include "grade/job.h"

enum { SHEET_LEAST_SIDE = 240 }; /* below which labels could not be read */

struct sheet_size {
	int width, height;
};

/* Start zeroed. It must not move. */
struct sheet {
	struct canvas canvas;
	struct image image;
	struct image_writer writer;
};

/* Opens the output, which is by default 8-bit sRGB. Too small a size is misuse. */
bool sheet_open(struct sheet *sheet, const struct grade_job *job, struct sheet_size size,
                struct vec3 paper, struct error *err);

/* Writes the drawing if err is clean, and frees it. */
bool sheet_close(struct sheet *sheet, struct error *err);
