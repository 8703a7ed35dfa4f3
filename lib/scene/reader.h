/* Reads scene streams frame by frame, merging several into one. */
#pragma once

#include "base/range.h"
#include "scene/loader.h"

struct scene_reader_params {
	const char *const *paths; /* ends with NULL */
	struct input *opened;     /* if not NULL, taken over and read in place of the first path */
	bool opened_is_scene;     /* so do not judge it by its looks */
	bool leave_packed;        /* the program only copies geometry, so do not decode it */
	bool plain;               /* it will write with --plain */
	bool shows_poses;         /* warn, once, of keys, goals and bodies that were never run */
	bool holds_quietly;       /* do not warn when the frames end before the clip does */
};

/* One operand. */
struct reader_stream {
	struct source source;
	enum { STREAM_BETWEEN_FRAMES, STREAM_AT_FRAME, STREAM_ENDED } state;
	long frame;        /* the one it is at, or the last that it had; -1 if none */
	struct thing keys; /* of the frame record that it is at */
};

struct scene_reader {
	struct scene scene;
	bool has_frames; /* known once the reader is open */

	struct loader loader;
	struct reader_stream *streams;
	size_t stream_count;
	long first_frame;
	bool started, warn_of_motion, warn_of_goals, warn_of_bodies, warn_of_hold;
	bool any_chosen;
};

/* Reads the declarations into reader->scene. The reader must not move, and must be closed. */
bool scene_reader_open(struct scene_reader *reader, const struct scene_reader_params *params,
                       struct error *err);

/* The number of the first frame that an open reader yields, which for a still is 0. */
long scene_reader_first_frame(const struct scene_reader *reader);

/*
 * Moves the scene to its next frame, and reads no further. A still yields one frame, and a frame
 * that the stream leaves out is one in which nothing changes. False at the end, or on error.
 */
bool scene_reader_next(struct scene_reader *reader, struct error *err);

/*
 * The same, for a program that takes -r. It yields the frames outside the range too, for their
 * state, up to the range's last; then it drains any pipe. A range that holds no frame is an error.
 */
bool scene_reader_next_within(struct scene_reader *reader, struct range range, struct error *err);

/* Reads all that is left, so that the seal is checked and the scene's trailer is known. */
bool scene_reader_finish(struct scene_reader *reader, struct error *err);

/* Safe on a zeroed struct. */
void scene_reader_close(struct scene_reader *reader);
