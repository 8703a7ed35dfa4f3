/* Rows of samples, written as tracks in blocks so that no program holds the whole clip. */
#pragma once

#include "anim/skeleton.h"
#include "scene/scene.h"

struct recorder_channel {
	struct thing *thing;
	const struct key_spec *spec;
};

/* Start with the first three, then add the channels, then the rows. */
struct recorder {
	struct scene *scene;
	struct rate rate; /* of the rows; if unknown, each has a time of its own */
	bool plain;       /* as for array_format */

	LIST(struct recorder_channel) channels;
	size_t width; /* of a row: the numbers of every channel, in order */

	LIST(float) block; /* the rows from `first` up to `count` */
	LIST(double) times;
	long first, count;
	struct buffer line;
};

/* Channels of one thing that are added together share a track. */
bool recorder_add_channel(struct recorder *recorder, struct thing *thing, enum key key,
                          struct error *err);

/* Room for the caller to fill, or NULL. Times must rise, and count only where there is no rate. */
float *recorder_add_row(struct recorder *recorder, double time, struct error *err);

/* Gives the things the values of the latest row. */
bool recorder_strike_pose(const struct recorder *recorder, struct error *err);

/* Writes the rows that are left. */
bool recorder_finish(struct recorder *recorder, struct error *err);

void recorder_free(struct recorder *recorder);

/* Measures a skeleton that has been watched, and states its likely unit and up axis. */
bool recorder_guess_world(struct scene *scene, struct skeleton *skeleton, struct error *err);
