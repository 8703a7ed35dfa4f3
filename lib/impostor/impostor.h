/* Frames for less, from imagery that earlier ones have left: see pegbar-impostor(1). */
#pragma once

#include "base/buffer.h"
#include "impostor/bsp.h"
#include "impostor/layers.h"
#include "impostor/priority.h"
#include "impostor/sprites.h"

/* Start with the cache's params. */
struct impostor {
	struct cache cache;
	struct bsp bsp;
	struct sprites sprites;
	struct priority priority;
	struct layers layers;

	uint64_t camera;  /* the identity of the last frame's */
	long whole_count; /* of frames */
	bool has_warned;
	struct buffer stats;
};

/* Checks what the options say together. */
bool impostor_check(const struct impostor_params *params, struct error *err);

/* A renderer's shortcut, whose context is the impostor. */
bool impostor_develop(void *context, struct renderer *renderer, struct error *err);

/* Writes the statistics, if they are wanted and there has been no error. */
void impostor_close(struct impostor *impostor, struct error *err);
