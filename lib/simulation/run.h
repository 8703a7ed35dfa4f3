/* A whole stream through every solver, in their order. */
#pragma once

#include "anim/timeline.h"
#include "scene/writer.h"
#include "simulation/simulation.h"

/* Writes the whole stream, but leaves the writer open. */
bool simulate_stream(const struct simulation_params *params, const struct timeline_params *input,
                     struct scene_writer *writer, struct error *err);
