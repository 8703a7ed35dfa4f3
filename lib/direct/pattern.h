/*
 * Where rays are sent. Nothing here is random, and every pixel of every frame uses the same
 * patterns: that is why the direct mode has no noise, and why nothing in it shimmers.
 */
#pragma once

enum {
	PATTERN_EDGE = 16, /* camera rays in a pixel that an edge runs through */
	PATTERN_GRAIN = 8, /* the same among the grains of a cloud, where every pixel may be such */
	PATTERN_MOST = 256, /* shadow rays toward one lamp */
	PATTERN_SKY = 48,
};

/* The things that a pixel's samples are spread over, each in an order of its own. */
enum pattern_use { FOR_PIXEL, FOR_LENS, FOR_LAMP, FOR_SKY, FOR_LOBE, FOR_HUE, FOR_BRANCH };

/* Shuffles the numbers below `count`, so that no two uses, and none and time, keep in step. */
int pattern_rank(int index, int count, enum pattern_use use);

/* One of `count` points spread over a pixel's square, from -0.5 to 0.5, whose mean is 0. */
void pattern_in_pixel(int index, int count, float offset[2]);

/* One of `count` points spread over the unit disc; its middle if there is only one. */
void pattern_on_lens(int index, int count, float point[2]);

/* Points that between them meet any penumbra, by row and column of a tiled square of pixels. */
struct scouts {
	float on_disc[4][4][2], on_square[4][4][2]; /* both reach from -1 to 1 */
};

void pattern_make_scouts(struct scouts *scouts);

/* How many rays a light of this softness, in degrees, needs to show no bands. */
int pattern_rays_for(double softness);
