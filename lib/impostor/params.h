/* The options that impostor adds to trace's: see pegbar-impostor(1). */
#pragma once

#include <stdbool.h>

enum impostor_method { IMPOSTOR_SPRITES, IMPOSTOR_HIERARCHY, IMPOSTOR_PRIORITY, IMPOSTOR_LAYERS };
enum impostor_measure { MEASURE_SHADE, MEASURE_SCHAUFLER };

/* In the order of the enums, and ending with NULL. */
extern const char *const impostor_method_names[], *const impostor_measure_names[];

struct impostor_params {
	enum impostor_method method;
	double tolerance; /* in pixels at the middle of the picture */
	bool draws_ahead, tints;
	const char *stats; /* a path, or NULL */

	enum impostor_measure measure;
	bool uses_six;

	double shadow_size, highlight_size; /* as shares of the picture's resolution */
	int budget;                         /* 0 for none */
};

struct impostor_params impostor_defaults(void);
