/* The sizes that pegbar(1) promises to handle, and refuses to exceed. */
#pragma once

enum {
	LIMIT_IMAGE_SIDE = 32768,
	LIMIT_IMAGE_PIXELS = 1 << 28,
	LIMIT_LINE_BYTES = 512 << 20,
	LIMIT_FRAMES = 1 << 24,
	LIMIT_PARENT_DEPTH = 10000,
	LIMIT_INCLUDE_DEPTH = 32,
	LIMIT_PLACEMENTS = 1 << 24,         /* nodes, counting every copy that instances make */
	LIMIT_GENERATED_VERTICES = 1 << 26, /* of one patch or lathe */
	LIMIT_TEXTURE_BYTES = 256 << 20,    /* of its file, so that packed it fits a line */
	LIMIT_CLOUD_POINTS = 1 << 24,       /* of one cloud */
	LIMIT_MATTER_POINTS = 1 << 18,      /* of one lump of matter */
	LIMIT_THREADS = 1024,
};
