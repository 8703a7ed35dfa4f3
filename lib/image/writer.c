#include "image/writer.h"

#include <assert.h>
#include <limits.h>
#include <stdio.h>

#include "base/limits.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/words.h"
#include "color/space.h"
#include "image/encode.h"

const char *const image_format_names[] = {IMAGE_FORMAT_NAMES, NULL};

static bool
choose_format(struct image_writer *writer, const struct image_writer_params *params,
              struct error *err)
{
	const char *suffix = path_suffix(params->path);

	writer->format = params->format;
	if (params->format != IMAGE_FORMAT_AUTO)
		return true;
	if (!*suffix || words_equal(suffix, "pnm")) {
		writer->format = params->fallback;
		return true;
	}
	writer->format = words_find(image_format_names, suffix);
	writer->keeps_depth = params->fallback == IMAGE_FORMAT_AUTO;
	return writer->format != IMAGE_FORMAT_AUTO ||
	       error_misuse(err,
	                    "%s: cannot write images as \".%s\"; name the file .ppm, .pgm, .pam, "
	                    ".png or .pfm, or give --format",
	                    params->path, suffix);
}

static bool
begin_file(struct image_writer *writer, long frame, struct error *err)
{
	return series_begin(&writer->series, frame, err) &&
	       (!writer->series.fresh || output_allow_binary(&writer->series.output, err));
}

bool
image_writer_open(struct image_writer *writer, const struct image_writer_params *params,
                  struct error *err)
{
	*writer = (struct image_writer){.series.path = params->path,
	                                .converter.threads = params->threads,
	                                .to_opaque.threads = params->threads};
	if (!choose_format(writer, params, err))
		return false;
	if (!series_is_numbered(params->path))
		return begin_file(writer, 0, err);
	writer->numbered = memory_new(LIMIT_FRAMES / CHAR_BIT, 1, err);
	return writer->numbered != NULL;
}

/* The format that loses least. Floats go as plain PFM unless their tag has something to say. */
static enum image_format
format_keeping(const struct image *image)
{
	const struct image_tag *tag = &image->tag;

	if (image_is_transparent(image))
		return IMAGE_FORMAT_PAM;
	if (image->type != SAMPLE_FLOAT)
		return !image_has_color(image)    ? IMAGE_FORMAT_PGM
		       : image->type == SAMPLE_U8 ? IMAGE_FORMAT_PPM
		                                  : IMAGE_FORMAT_PPM16;
	if (tag->frame != TAG_UNKNOWN || tag->left != TAG_UNKNOWN || rate_known(tag->fps) ||
	    *tag->others || !image_is_linear(image))
		return IMAGE_FORMAT_FLOAT;
	return IMAGE_FORMAT_PFM;
}

static enum image_format
format_for(const struct image_writer *writer, const struct image *image)
{
	if (writer->format == IMAGE_FORMAT_PPM && writer->keeps_depth && image->type == SAMPLE_U16)
		return IMAGE_FORMAT_PPM16;
	return writer->format == IMAGE_FORMAT_AUTO ? format_keeping(image) : writer->format;
}

static struct pixel_format
pixels_for(enum image_format format, const struct image *image)
{
	const enum sample_type depth = image->type == SAMPLE_U16 ? SAMPLE_U16 : SAMPLE_U8;
	const int colors = image_has_color(image) ? 3 : 1;

	switch (format) {
	case IMAGE_FORMAT_PPM:
		return (struct pixel_format){3, SAMPLE_U8};
	case IMAGE_FORMAT_PPM16:
		return (struct pixel_format){3, SAMPLE_U16};
	case IMAGE_FORMAT_PGM:
		return (struct pixel_format){1, depth};
	case IMAGE_FORMAT_PAM:
		return (struct pixel_format){colors + 1, depth};
	case IMAGE_FORMAT_PNG:
		return (struct pixel_format){colors + image_is_transparent(image), depth};
	case IMAGE_FORMAT_GBUFFER:
		return (struct pixel_format){4, SAMPLE_U16};
	default:
		return (struct pixel_format){colors, SAMPLE_FLOAT};
	}
}

enum sample_type
image_writer_type(const struct image_writer *writer, const struct image *image)
{
	return pixels_for(format_for(writer, image), image).type;
}

/* Two clips end to end both count from 0, and the second must not overwrite the first. */
static bool
claim_number(struct image_writer *writer, long frame, struct error *err)
{
	assert(frame >= 0);
	if (frame >= LIMIT_FRAMES)
		return error_set(err, "frame %ld is over the limit of %d frames", frame,
		                 LIMIT_FRAMES);

	const unsigned bit = 1U << frame % CHAR_BIT;
	if (writer->numbered[frame / CHAR_BIT] & bit)
		return error_set(err, "%s: frame %ld came twice, and would overwrite its own file",
		                 writer->series.path, frame);
	writer->numbered[frame / CHAR_BIT] |= bit;
	return true;
}

static bool
begin_frame(struct image_writer *writer, const struct image_tag *tag, struct error *err)
{
	const long frame = tag->frame == TAG_UNKNOWN ? writer->count : tag->frame;

	if (writer->numbered)
		return claim_number(writer, frame, err) && begin_file(writer, frame, err);
	if (writer->format == IMAGE_FORMAT_PNG && writer->series.output.draft &&
	    (writer->count > 0 || tag->left > 0))
		return error_set(
			err,
			"%s: a PNG file holds one frame; choose it with -r, or put %%04d in "
			"the name for a file each",
			writer->series.path);
	return true;
}

static bool
format_tag(char text[TAG_LENGTH], const struct image_writer *writer, const struct image *image,
           struct error *err)
{
	struct image_tag tag = image->tag;

	snprintf(tag.space, sizeof tag.space, "%s", image_space(image));
	tag.backdrop = writer->format == IMAGE_FORMAT_GBUFFER && image->has_backdrop;
	if (writer->numbered || (writer->count == 0 && tag.left == 0))
		tag.left = TAG_UNKNOWN;
	return image_tag_format(text, &tag, err);
}

static void
warn_of_space(struct image_writer *writer, const char *warning, struct error *err)
{
	if (!writer->warned_of_space)
		error_warn(err, NOWHERE, "%s", warning);
	writer->warned_of_space = true;
}

/* Looks for what the format would lose of the colours' meaning. */
static bool
check_space(struct image_writer *writer, enum image_format format, const struct image *image,
            struct error *err)
{
	struct color_space space;

	if (format != IMAGE_FORMAT_PNG && image_has_foreign_profile(image))
		warn_of_space(
			writer,
			"only PNG keeps an ICC profile, so these colours will be taken for sRGB; "
			"put them through colorconv or gamut first",
			err);
	if (format == IMAGE_FORMAT_PGM && image_has_color(image) &&
	    space_parse(&space, image_space(image), &(struct error){0}) && space.model != COLOR_RGB)
		return error_set(err, "PGM has one channel, and %s needs three", space.name);
	return true;
}

static bool
encode(struct image_writer *writer, enum image_format format, const struct image *image,
       struct error *err)
{
	struct output *output = &writer->series.output;
	char tag[TAG_LENGTH];

	if (format == IMAGE_FORMAT_PFM) {
		if (!image_is_linear(image))
			warn_of_space(
				writer,
				"plain PFM cannot say that these colours are not linear Rec. 709; "
				"--format float can",
				err);
		return pfm_encode(output, image, NULL, err);
	}
	if (!format_tag(tag, writer, image, err))
		return false;
	if (format == IMAGE_FORMAT_FLOAT)
		return pfm_encode(output, image, tag, err);
	if (format == IMAGE_FORMAT_PNG)
		return png_encode(output, image, tag, err);
	if (format == IMAGE_FORMAT_GBUFFER)
		return gbuffer_encode(output, image, tag, err);
	return pnm_encode(output, image, tag, err);
}

static const struct image *
convert(struct image_writer *writer, enum image_format format, const struct image *image,
        struct error *err)
{
	const struct pixel_format pixels = pixels_for(format, image);

	if (format == IMAGE_FORMAT_GBUFFER && image->geometry.count != image_pixel_count(image)) {
		error_set(err,
		          "this picture has no geometry, so it cannot be written as a G-buffer; "
		          "trace --format gbuffer makes pictures that have");
		return NULL;
	}
	if (format == IMAGE_FORMAT_PAM && image->has_backdrop)
		image = image_convert(&writer->to_opaque, image,
		                      (struct pixel_format){pixels.channels - 1, pixels.type}, err);
	return image ? image_convert(&writer->converter, image, pixels, err) : NULL;
}

bool
image_write(struct image_writer *writer, const struct image *image, struct error *err)
{
	const enum image_format format = format_for(writer, image);
	const struct image *converted = convert(writer, format, image, err);

	if (!converted)
		return false;
	const struct image ready = image_with_geometry(converted, image);
	if (!check_space(writer, format, image, err) || !begin_frame(writer, &image->tag, err) ||
	    !encode(writer, format, &ready, err) || !series_end(&writer->series, err))
		return false;
	writer->count++;
	writer->owes_frames = format != IMAGE_FORMAT_PFM && image->tag.left > 0;
	return true;
}

bool
image_writer_close(struct image_writer *writer, struct error *err)
{
	struct output *output = &writer->series.output;

	/* Where left= cannot tell a failure from a short clip, a frame that breaks off does. */
	if (error_failed(err) && output->file && writer->count > 0 && !writer->owes_frames)
		fputs("P6\n# the program that was writing this stream failed\n", output->file);

	const bool kept = series_close(&writer->series, err);
	converter_free(&writer->converter);
	converter_free(&writer->to_opaque);
	free(writer->numbered);
	*writer = (struct image_writer){0};
	return kept;
}
