/* Running ffmpeg and ffprobe, and turning their complaints into one line. */
#pragma once

#include "base/input.h"
#include "base/process.h"

enum { FFMPEG_COMPLAINT_LENGTH = 256 };

struct ffmpeg {
	const char *program;
	struct buffer words; /* the arguments, each terminated */
	struct process process;

	/* Once it has ended: all that it said, and the gist, which is "" if all went well. */
	struct buffer log;
	char complaint[FFMPEG_COMPLAINT_LENGTH];
};

/* A command for "ffmpeg" or "ffprobe" that will print only errors. */
struct ffmpeg ffmpeg_command(const char *program);

/* Adds arguments, split at spaces. Never for text that comes from the user. */
void ffmpeg_add(struct ffmpeg *ffmpeg, const char *format, ...) PRINTF_LIKE(2, 3);

/*
 * Adds the file to read. No name is taken for an option, a protocol or a pattern, and no network is
 * used. A file with a percent sign in its name is read as one picture, of the kind that its suffix
 * says.
 */
void ffmpeg_add_input(struct ffmpeg *ffmpeg, const char *path);

/* The descriptors become its standard input and output, and stay the caller's to close. */
bool ffmpeg_start(struct ffmpeg *ffmpeg, int input, int output, struct error *err);

/* The same, opening `output` under this name on a pipe from it. */
bool ffmpeg_start_reading(struct ffmpeg *ffmpeg, int input, struct input *output, const char *name,
                          struct error *err);

/* Fails if it did. It ends with status 0 after many errors, so look at the complaint as well. */
bool ffmpeg_wait(struct ffmpeg *ffmpeg, struct error *err);

/* Kills it if it is running. Safe on a zeroed struct. */
void ffmpeg_free(struct ffmpeg *ffmpeg);
