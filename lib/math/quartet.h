/* Four or eight floats that are worked on as one, at any width of lanes. They need no alignment. */
#pragma once

typedef float quartet __attribute__((vector_size(16), aligned(4), may_alias));
typedef float octet __attribute__((vector_size(32), aligned(4), may_alias));

#define OCTET_LOW(eight) ((quartet){(eight)[0], (eight)[1], (eight)[2], (eight)[3]})
#define OCTET_HIGH(eight) ((quartet){(eight)[4], (eight)[5], (eight)[6], (eight)[7]})
