/* Where frames go: one output for them all, or a file each when the path holds %d or %04d. */
#pragma once

#include "base/output.h"

/* Start with {.path = the value of -o, or NULL}. Nothing is created before the first frame. */
struct series {
	const char *path;
	struct output output; /* open between series_begin and series_end */
	bool fresh;           /* this frame is the first in its file */
};

/* Whether the path names a file per frame. */
bool series_is_numbered(const char *path);

/* The file that a frame goes to, with %% made a percent sign. The caller frees it. */
char *series_name(const char *path, long frame, struct error *err);

bool series_begin(struct series *series, long frame, struct error *err);

/* Flushes the frame, or completes its file. */
bool series_end(struct series *series, struct error *err);

/* As output_close. The files of frames already ended stay. */
bool series_close(struct series *series, struct error *err);
