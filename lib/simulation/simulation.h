/* Runs a scene's bodies and all that is soft, in one world, frame after frame. */
#pragma once

#include "scene/scene.h"

struct simulation_params {
	int threads;
	uint64_t seed;
	bool never_sleeps;
	int quality; /* so many times the usual number of steps */
};

struct simulation;

/* NULL on error. */
struct simulation *simulation_create(const struct simulation_params *params, struct error *err);

/* Takes on what has been declared since the last call, and marks it as simulated. */
bool simulation_adopt(struct simulation *simulation, struct scene *scene, struct error *err);

/* Does that, moves the bodies on to the scene's frame, and then heeds what the frame has changed.
 */
bool simulation_advance(struct simulation *simulation, struct scene *scene, struct error *err);

/* Whether there is anything for it to move. */
bool simulation_has_motion(const struct simulation *simulation);

/* Safe on NULL. */
void simulation_destroy(struct simulation *simulation);
