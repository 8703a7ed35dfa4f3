#include "video/writer.h"

#include <string.h>

#include "base/memory.h"
#include "base/series.h"

static const struct pixel_format rgb_bytes = {3, SAMPLE_U8}, rgb_floats = {3, SAMPLE_FLOAT};

bool
video_writer_open(struct video_writer *writer, const struct video_writer_params *params,
                  struct error *err)
{
	*writer = (struct video_writer){
		.recipe = {.format = params->format, .quality = params->quality},
		.to_floats.threads = params->threads,
		.to_bytes.threads = params->threads,
	};
	if (series_is_numbered(params->path))
		return error_misuse(err, "%s: a video is one file, so its name takes no number",
		                    params->path);

	char *name = series_name(params->path, 0, err);
	const bool opened = name && output_open(&writer->output, name, err);
	free(name);
	return opened && output_allow_binary(&writer->output, err);
}

static bool
locate(const struct video_writer *writer, struct error *err)
{
	return error_locate(err, ((struct location){.file = writer->output.name}));
}

static bool
begin_film(struct video_writer *writer, const struct image *first, struct error *err)
{
	struct video_recipe *recipe = &writer->recipe;
	const bool pads = recipe_needs_even_size(recipe->format);

	writer->width = first->width;
	writer->height = first->height;
	recipe->width = first->width + (pads ? first->width % 2 : 0);
	recipe->height = first->height + (pads ? first->height % 2 : 0);
	recipe->rate = rate_or_default(first->tag.fps);
	if (recipe->format == VIDEO_GIF && rate_value(recipe->rate) > VIDEO_GIF_TOP_RATE)
		error_warn(err, NOWHERE,
		           "a GIF shows at most %d frames a second, so some are left out",
		           VIDEO_GIF_TOP_RATE);
	return encoder_start(&writer->encoder, recipe, err);
}

static bool
check_frame(struct video_writer *writer, const struct image *image, struct error *err)
{
	char film_rate[RATE_LENGTH], frame_rate[RATE_LENGTH];

	if (image->width != writer->width || image->height != writer->height)
		return error_set(err,
		                 "the size changes from %dx%d to %dx%d at image %ld; a video "
		                 "has one size",
		                 writer->width, writer->height, image->width, image->height,
		                 writer->count + 1);
	if (!writer->warned_of_rate && rate_known(image->tag.fps) &&
	    !rate_equal(image->tag.fps, writer->recipe.rate)) {
		error_warn(err, NOWHERE, "frames made for %s a second will be shown at %s",
		           rate_format(frame_rate, image->tag.fps),
		           rate_format(film_rate, writer->recipe.rate));
		writer->warned_of_rate = true;
	}
	if (!writer->warned_of_space && !image_is_srgb(image) && !image_is_linear(image)) {
		error_warn(err, NOWHERE, "colours in %s%s%s will be shown as if they were sRGB",
		           image_space(image), *image->tag.curve ? " with the curve " : "",
		           image->tag.curve);
		writer->warned_of_space = true;
	}
	if (!writer->warned_of_space && image_has_foreign_profile(image)) {
		error_warn(err, NOWHERE, "the colour profile is ignored; gamut converts from it");
		writer->warned_of_space = true;
	}
	return true;
}

/* Linear integers go by way of floats, since only that conversion applies the sRGB curve. */
static const struct image *
to_srgb(struct video_writer *writer, const struct image *image, struct error *err)
{
	if (image->type != SAMPLE_FLOAT && image_is_linear(image))
		image = image_convert(&writer->to_floats, image, rgb_floats, err);
	return image ? image_convert(&writer->to_bytes, image, rgb_bytes, err) : NULL;
}

static const struct image *
pad(struct video_writer *writer, const struct image *image, struct error *err)
{
	const struct video_recipe *recipe = &writer->recipe;
	const size_t size = image_row_size(image), pixel = size / (size_t)image->width;

	if (image->width == recipe->width && image->height == recipe->height)
		return image;
	if (!image_resize(&writer->padded, recipe->width, recipe->height, image->channels,
	                  image->type, err))
		return NULL;
	for (int y = 0; y < recipe->height; y++) {
		char *row = image_row(&writer->padded, y);

		memcpy(row, image_row(image, y < image->height ? y : y - 1), size);
		if (recipe->width > image->width)
			memcpy(row + size, row + size - pixel, pixel);
	}
	return &writer->padded;
}

bool
video_write(struct video_writer *writer, const struct image *image, struct error *err)
{
	if (writer->count == 0 && !begin_film(writer, image, err))
		return false;

	const struct image *srgb =
		check_frame(writer, image, err) ? to_srgb(writer, image, err) : NULL;
	const struct image *frame = srgb ? pad(writer, srgb, err) : NULL;
	if (!frame || !encoder_add(&writer->encoder, frame, err))
		return locate(writer, err);
	writer->count++;
	return true;
}

static bool
deliver(struct video_writer *writer, struct error *err)
{
	struct input film = {0};

	if (writer->count == 0)
		return error_set(err, "%s: a video needs at least one frame", writer->output.name);
	if (!encoder_finish(&writer->encoder, &film, err))
		return locate(writer, err);
	while (input_peek(&film, 1, err) &&
	       output_write(&writer->output, film.at, (size_t)(film.end - film.at), err))
		film.at = film.end;
	input_close(&film);
	return !error_failed(err);
}

bool
video_writer_close(struct video_writer *writer, struct error *err)
{
	if (writer->output.file && !error_failed(err))
		deliver(writer, err);
	encoder_free(&writer->encoder);
	converter_free(&writer->to_floats);
	converter_free(&writer->to_bytes);
	image_free(&writer->padded);

	const bool kept = output_close(&writer->output, err);
	*writer = (struct video_writer){0};
	return kept;
}
