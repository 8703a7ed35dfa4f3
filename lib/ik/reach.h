/* Runs a stream's goal records, frame after frame. */
#pragma once

#include "anim/timeline.h"
#include "base/spool.h"
#include "ik/method.h"
#include "scene/writer.h"

struct reach_params {
	enum method method;
	enum elbow elbow;
	double tolerance; /* in metres, and in radians */
	int restarts;
	uint64_t seed;
	bool is_cold;   /* no frame starts from the one before */
	bool is_strict; /* a goal that is missed is an error, and not a warning */
};

/* Writes the whole stream, but leaves the writer open. A table goes to `report`, unless NULL. */
bool reach_stream(const struct reach_params *params, const struct timeline_params *input,
                  struct scene_writer *writer, struct spool *report, struct error *err);
