/* A frame taken apart into planes, and put together again. */
#pragma once

#include "plane/channels.h"

/* Empty when zeroed. */
struct layers {
	struct plane planes[4]; /* the colours, and then any alpha */
	int colors;             /* 1 or 3 */
	bool has_alpha, is_transparent;
	bool is_encoded; /* from linear light, to which it must go back */
	int threads;
	struct image result;
};

/* The planes are padded. With `encode`, linear light is put through the sRGB curve. */
bool layers_load(struct layers *layers, const struct image *frame, bool encode, int threads,
                 struct error *err);

/*
 * The picture has the frame's tag and type of sample, with that type's full maxval, as any writer
 * would give it. It lasts until the next call. NULL on error.
 */
const struct image *layers_store(struct layers *layers, const struct image *frame,
                                 struct error *err);

/* Multiply the colours of a transparent picture by its alpha, or undo that. Padding is kept. */
void layers_premultiply(const struct layers *layers);
void layers_unpremultiply(const struct layers *layers);

/* Turns grey into three equal colours. */
bool layers_add_color(struct layers *layers, struct error *err);

void layers_free(struct layers *layers);

/* How many planes a filter that mixes neighbours must treat. Mere coverage is left alone. */
static inline int
layers_visible(const struct layers *layers)
{
	return layers->colors + layers->is_transparent;
}

/* The plane of red, green or blue, which for grey are all one. */
static inline const struct plane *
layers_color(const struct layers *layers, int channel)
{
	return &layers->planes[channel % layers->colors];
}

static inline float
layers_opacity(const struct layers *layers, int x, int y)
{
	return layers->is_transparent ? plane_row(&layers->planes[layers->colors], y)[x] : 1;
}
