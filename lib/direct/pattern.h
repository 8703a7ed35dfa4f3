/*
 * Where rays are sent. Nothing here is random, and every pixel of every frame uses the same
 * patterns: that is why the direct mode has no noise, and why nothing in it shimmers.
 */
#pragma once

enum {
	PATTERN_GRADES = 4,
	PATTERN_FEWEST = 16, /* rays of grade 0; each grade has twice as many as the last */
	PATTERN_MOST = PATTERN_FEWEST << (PATTERN_GRADES - 1),
	PATTERN_SKY = 96,
};

/* A point on the unit disc of a light, and one in the square of a pixel, from -0.5 to 0.5. */
struct pattern_ray {
	float light[2], pixel[2];
};

struct patterns {
	struct pattern_ray penumbra[PATTERN_GRADES][PATTERN_MOST];
	float scouts[4][4]
		    [2]; /* on the light's disc, by row and column of a tiled square of pixels */
	float sky[PATTERN_SKY][3]; /* directions all round */
};

void patterns_make(struct patterns *patterns);

/* The grade that a light of this softness, in degrees, needs to show no bands. */
int pattern_grade(double softness);

/* One of `count` points spread over a pixel's square, whose mean is its centre. */
void pattern_in_pixel(int index, int count, float offset[2]);
