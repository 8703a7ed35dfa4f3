/* Writes a sealed scene stream: the declarations, and then only what each frame changed. */
#pragma once

#include "base/series.h"
#include "scene/scene.h"

/* Start with {.series.path = the value of -o, .plain = ...}. */
struct scene_writer {
	struct series series;
	bool plain;
	bool ignores_suffix; /* else a path that promises another format is refused */
	bool restarts; /* the first write declares a new clip, even if it is of a later frame */

	uint64_t written; /* the last tick */
	uint64_t last_id; /* that a reader of this file has given out */
	bool is_midway;
	struct buffer text;
	struct note note;
	struct notes declared_notes;
};

/*
 * Writes and flushes the scene's present tick: call it after the declarations and after each
 * frame, which for a still is the same tick again. With a numbered path, each frame's whole state
 * goes to a file of its own, as a still.
 */
bool scene_write(struct scene_writer *writer, const struct scene *scene, struct error *err);

/*
 * Starts a stream at the present frame, by declaring all as it is now, and under the same ids.
 * scene_write goes on.
 */
bool scene_write_midway(struct scene_writer *writer, const struct scene *scene,
                        const struct notes *declared, struct error *err);

/*
 * Passes on the x- records that followed the last frame: call it with the reader's scene once the
 * reader has ended. A numbered series has no place for them.
 */
bool scene_write_trailer(struct scene_writer *writer, const struct scene *scene, struct error *err);

/* Closes the seal and keeps the file, unless err holds an error. Safe on a zeroed struct. */
bool scene_writer_close(struct scene_writer *writer, struct error *err);
