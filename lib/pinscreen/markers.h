/* A scene's shapes and clouds as markers. A ray runs along each pin. */
#pragma once

#include "base/simd.h"
#include "pinscreen/relief.h"
#include "shot/throng.h"
#include "shot/view.h"

struct markers {
	placements placed;
	throngs clouds;
	LIST(struct ray_item) items;
	LIST(float) spheres;
	struct ray_world *world;
	struct vec3 anchor;
	bool has_had_any;

	const struct thing *screen; /* this frame's, or NULL to look through a camera: */
	struct viewfinder finder;
	struct projector projector;
	struct relief relief;
};

/* The first visible screen of a posed scene, or NULL. */
const struct thing *markers_find_screen(const struct scene *scene);

/* Sets how far each pin is pressed, in a plane of the lattice's size. */
bool markers_press(struct markers *markers, const struct plane *pressed, struct scene *scene,
                   const struct lattice *lattice, const struct pin_params *params,
                   struct error *err);

/* The part of that which casts the rays. Through a camera, it leaves depths. */
SIMD_DECLARE(void, markers_cast,
             (const struct markers *markers, const struct plane *pressed,
              const struct lattice *lattice, int threads));

void markers_free(struct markers *markers);
