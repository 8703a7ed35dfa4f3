#include "pinscreen/screen.h"

#include <string.h>

#include "base/limits.h"
#include "plane/channels.h"
#include "scene/suffix.h"

/* In pixels. */
#define USUAL_SPACING 2.0

bool
pinscreen_open(struct pinscreen *screen, const struct pin_params *params, const char *path,
               enum image_format format, struct error *err)
{
	const enum image_format usual =
		params->writes_heights ? IMAGE_FORMAT_AUTO : IMAGE_FORMAT_PGM;

	*screen = (struct pinscreen){.params = *params, .model.series.path = path};
	if (params->writes_scene)
		return format == IMAGE_FORMAT_AUTO
		               ? scene_check_suffix(path, err)
		               : error_misuse(err, "--format is for images, not for --scene");
	if (format == IMAGE_FORMAT_GBUFFER)
		return error_misuse(err, "a screen's picture has no geometry, so it cannot be a "
		                         "G-buffer; --heights writes its depths");
	return image_writer_open(
		&screen->writer,
		&(struct image_writer_params){path, format, usual, params->threads}, err);
}

static bool
lay_lattice(struct lattice *lattice, const struct pin_params *params, struct error *err)
{
	const double spacing = pin_or(params->spacing, USUAL_SPACING),
		     shape = sqrt(lattice_usual_shape(params->lattice));
	const double columns = params->columns > 0
	                               ? params->columns
	                               : fmax(round(params->width / (spacing * shape)), 1),
		     rows = params->rows > 0 ? params->rows
	                                     : fmax(round(params->height * shape / spacing), 1);

	if (columns * rows > PIN_MOST_PINS || fmax(columns, rows) > LIMIT_IMAGE_SIDE)
		return error_misuse(err,
		                    "there may be from 1 to %d pins, and %d a side, not %.0fx%.0f",
		                    PIN_MOST_PINS, LIMIT_IMAGE_SIDE, columns, rows);
	if (params->writes_scene && columns * rows > PIN_MODEL_MOST_PINS)
		return error_misuse(err, "a scene can hold from 1 to %d pins, not %.0fx%.0f",
		                    PIN_MODEL_MOST_PINS, columns, rows);
	const double stretch = sqrt(params->width * rows / (params->height * columns));

	*lattice =
		(struct lattice){params->lattice, (int)columns, (int)rows, {stretch, 1 / stretch}};
	return true;
}

bool
pinscreen_build(struct pinscreen *screen, int width, int height, struct error *err)
{
	struct pin_params *params = &screen->params;
	const struct lattice *lattice = &screen->lattice;

	if (params->width == 0) {
		params->width = width;
		params->height = height;
	}
	if (!image_check_size(params->width, params->height, err) ||
	    !lay_lattice(&screen->lattice, params, err))
		return false;
	const struct spring_law law = spring_law_for(params, lattice);

	params->rest = law.rest;
	return planes_resize(&screen->pressed, 1, lattice->columns, lattice->rows, err) &&
	       springs_prepare(&screen->springs, &law, lattice, params->threads, err) &&
	       stencil_fit_lights(params, lattice, err) &&
	       plate_prepare(&screen->plate, lattice, params, law.grain, err);
}

double
pinscreen_period(const struct pinscreen *screen, struct image_tag *tag)
{
	if (rate_known(screen->params.fps))
		tag->fps = screen->params.fps;
	return rate_time(rate_or_default(tag->fps), 1);
}

static void
map_tones(const void *context, int y)
{
	const struct pinscreen *screen = context;

	for (float *at = plane_row(&screen->pressed, y), *end = at + screen->pressed.width;
	     at < end; at++) {
		const float tone = clampf(*at * PLATE_TONES, 0, PLATE_TONES - 0.001f),
			    *depths = &screen->plate.depths[(int)tone];

		*at = depths[0] + (depths[1] - depths[0]) * (tone - (float)(int)tone);
	}
}

void
pinscreen_advance(struct pinscreen *screen, double seconds, const struct error *err)
{
	if (screen->params.keeps_tones)
		each_row(screen->params.threads, screen->pressed.height, map_tones, screen);
	springs_advance(&screen->springs, &screen->pressed, seconds, err);
}

static bool
take_picture(struct pinscreen *screen, struct error *err)
{
	const struct plane *light = &screen->plate.light;

	if (!SIMD_PICK(plate_shade)(&screen->plate, &screen->springs.depth, err) ||
	    !image_resize(&screen->picture, light->width, light->height, 1, SAMPLE_FLOAT, err))
		return false;
	for (int y = 0; y < light->height; y++)
		memcpy(image_row(&screen->picture, y), plane_row(light, y),
		       image_row_size(&screen->picture));
	return true;
}

static bool
take_heights(struct pinscreen *screen, struct error *err)
{
	const struct plane *depth = &screen->springs.depth;

	if (!image_resize(&screen->picture, depth->width, depth->height, 1, SAMPLE_U16, err))
		return false;
	planes_to_image(&screen->picture, depth, 1, screen->params.threads);
	strcpy(screen->picture.tag.space, "linear");
	return true;
}

bool
pinscreen_write(struct pinscreen *screen, const struct image_tag *tag, struct error *err)
{
	if (screen->params.writes_scene)
		return pin_model_write(&screen->model, &screen->springs.depth, &screen->lattice,
		                       &screen->params, tag, err);
	screen->picture.tag =
		(struct image_tag){.frame = tag->frame, .left = tag->left, .fps = tag->fps};
	return (screen->params.writes_heights ? take_heights : take_picture)(screen, err) &&
	       image_write(&screen->writer, &screen->picture, err);
}

bool
pinscreen_close(struct pinscreen *screen, struct error *err)
{
	planes_free(&screen->pressed, 1);
	springs_free(&screen->springs);
	plate_free(&screen->plate);
	image_free(&screen->picture);
	return screen->params.writes_scene ? pin_model_close(&screen->model, err)
	                                   : image_writer_close(&screen->writer, err);
}
