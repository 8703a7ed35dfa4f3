/* The ffmpeg commands that make each kind of video file. */
#pragma once

#include "base/rate.h"
#include "video/ffmpeg.h"

enum video_format { VIDEO_MP4, VIDEO_MOV, VIDEO_MKV, VIDEO_WEBM, VIDEO_GIF };

#define VIDEO_FORMAT_NAMES "mp4", "mov", "mkv", "webm", "gif"

enum {
	VIDEO_QUALITY_DEFAULT = 80,
	VIDEO_GIF_TOP_RATE = 50, /* browsers show a faster GIF at ten frames a second */
};

struct video_recipe {
	enum video_format format;
	int quality; /* from 0 to 100 */
	int width, height;
	struct rate rate;
};

/* Whether the format needs an even width and height. */
bool recipe_needs_even_size(enum video_format format);

/* From raw 8-bit sRGB on standard input to a film on standard output, which must be a file. */
struct ffmpeg recipe_encode(const struct video_recipe *recipe);

/*
 * A GIF's palette depends on the whole clip, so it takes two passes. The first writes the frames,
 * packed without loss, to standard output and the palette to a descriptor that it inherits. The
 * second reads both in the same way, and writes the GIF.
 */
struct ffmpeg recipe_gather_palette(const struct video_recipe *recipe, int palette);
struct ffmpeg recipe_apply_palette(int palette);
