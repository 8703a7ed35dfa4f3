/* A whole pin screen: markers in, and frames of pictures, heights or a scene out. */
#pragma once

#include "image/writer.h"
#include "pinscreen/model.h"
#include "pinscreen/plate.h"
#include "pinscreen/springs.h"

struct pinscreen {
	struct pin_params params;
	struct lattice lattice; /* it has no columns until pinscreen_build */
	struct plane
		pressed; /* how far in the markers reach, which the caller sets for each frame */
	struct springs springs;
	struct plate plate;

	struct image picture;
	struct image_writer writer;
	struct pin_model model;
};

/* It must be closed, even after failure. */
bool pinscreen_open(struct pinscreen *screen, const struct pin_params *params, const char *path,
                    enum image_format format, struct error *err);

/* The size is the one that the input suggests. The params' own comes first. */
bool pinscreen_build(struct pinscreen *screen, int width, int height, struct error *err);

/* The seconds of a frame with this tag, which is given the params' rate if they have one. */
double pinscreen_period(const struct pinscreen *screen, struct image_tag *tag);

void pinscreen_advance(struct pinscreen *screen, double seconds, const struct error *err);

bool pinscreen_write(struct pinscreen *screen, const struct image_tag *tag, struct error *err);

bool pinscreen_close(struct pinscreen *screen, struct error *err);
