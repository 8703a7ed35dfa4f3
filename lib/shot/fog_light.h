/* The light of lamps on a fog. */
#pragma once

#include "shot/shot.h"

/* The shot gives the shadows, of shapes and of all its fogs, and the embers. */
struct fog_lighting {
	struct fog *fog;
	const struct shot *shot;
	const struct lighting *lighting; /* in RGB */
};

/* A parallel_task, which lights one layer of nodes across z. Its context is a fog_lighting. */
SIMD_DECLARE(void, fog_light_layer, (void *context, size_t layer, int worker));
