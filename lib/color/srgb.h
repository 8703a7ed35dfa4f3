/* The sRGB transfer curve of IEC 61966-2-1, mirrored for negative values. */
#pragma once

/* Stored value to linear light. */
double srgb_decode(double stored);

/* Linear light to stored value. */
double srgb_encode(double linear);
