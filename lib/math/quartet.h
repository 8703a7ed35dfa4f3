/* Four or eight floats that are worked on as one, at any width of lanes. They need no alignment. */
#pragma once

typedef float quartet __attribute__((vector_size(16), aligned(4), may_alias));
typedef float octet __attribute__((vector_size(32), aligned(4), may_alias));
