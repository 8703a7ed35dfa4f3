/* From B to B', coarse to fine. */
#pragma once

#include "analogy/match.h"

/*
 * There are ANALOGY_MOST_LEVELS canvases. Takes the guide and `stirred` of the first canvas, and
 * fills its result: the luma, and the chroma if the example's weights have it. Pixels that are not
 * stirred keep the matches of the last call.
 */
bool analogy_synthesize(struct analogy_canvas *canvases, const struct analogy_example *example,
                        struct error *err);

void analogy_canvas_free(struct analogy_canvas *canvas);
