/* Cuts a clip into streams that each stand alone, so that any can be drawn without the others. */
#pragma once

#include "scene/reader.h"

struct chunker_params {
	const char *path; /* numbered: by the first frame of each */
	int frames;       /* in each, but perhaps the last */
	bool leads;       /* each also holds the frame before its first */
	bool plain;
};

/* Reads an open reader to its end. A still is one chunk. */
bool chunker_cut(struct scene_reader *reader, const struct chunker_params *params,
                 struct error *err);
