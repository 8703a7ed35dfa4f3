/* The key to a pseudo-coloured picture: its scale, upright, with labelled ticks. */
#pragma once

#include "color/scale.h"
#include "draw/canvas.h"

enum { LEGEND_LEAST_HEIGHT = 96 };

/* What one of this height needs. It is even, for the sake of video. */
int legend_width(const struct scale_map *map, int height);

/* Draws it on the white canvas, over the full height from this column on. */
void legend_draw(const struct canvas *canvas, const struct scale_map *map, int left);
