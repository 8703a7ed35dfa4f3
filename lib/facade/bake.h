/* photomodel bake: a scene whose meshes wear the photographs as one ordinary texture. */
#pragma once

#include "facade/site.h"
#include "scene/writer.h"

struct bake_params {
	int side;   /* the most that the texture may have */
	bool glows; /* it is emitted, rather than lit again */
};

bool facade_bake(const struct site *site, const struct bake_params *params,
                 struct scene_writer *writer, struct error *err);
