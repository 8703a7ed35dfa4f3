/* The pictures and their maps, which are read side by side. */
#pragma once

#include "image/reader.h"
#include "shot/tour.h"
#include "warp/matches.h"
#include "warp/params.h"
#include "warp/reference.h"

enum { SOURCES_MOST = 1024 };

/* An operand or a map. One that has ended keeps its last image. */
struct feed {
	const char *paths[2];
	struct image_reader reader;
	bool has_ended;
};

/* Start with the first member. */
struct sources {
	const struct warp_params *params;
	LIST(struct reference) references;

	struct feed *feeds; /* the operands, and then their maps */
	size_t operand_count, feed_count;
	LIST(struct image) maps; /* beside the references, if there are any */
	LIST(struct eye) poses;
	warp_matches matches;
	bool is_stale, has_prepared;
};

/* Reads the first images. They have only their pictures until they are prepared. */
bool sources_open(struct sources *sources, struct error *err);

/* Reads the next of each operand. False if all have ended, or on error. */
bool sources_advance(struct sources *sources, struct error *err);

bool sources_prepare(struct sources *sources, struct error *err);

void sources_close(struct sources *sources);
