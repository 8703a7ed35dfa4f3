/* Papers and cloths from formulas, which never repeat. */
#pragma once

#include <stdint.h>

#include "base/simd.h"
#include "plane/plane.h"

enum paper_kind { PAPER_COLD_PRESS, PAPER_CANVAS, PAPER_LINEN };

/* Fills a plane with light and shade from the top left, as shares of the mean tone, about 0. */
SIMD_DECLARE(void, paper_draw,
             (const struct plane *relief, enum paper_kind kind, float scale, uint32_t seed,
              int threads));
#define paper_draw(...) SIMD_PICK(paper_draw)(__VA_ARGS__)
