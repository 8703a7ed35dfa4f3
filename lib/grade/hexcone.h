/* A slice of the HSV solid. */
#pragma once

#include "draw/canvas.h"

/* Draws the hexagon of sRGB colours that have this value, inside the outline of the cone's top. */
void hexcone_draw(const struct canvas *canvas, double value);
