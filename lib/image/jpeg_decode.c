#include <limits.h>
#include <math.h>
#include <setjmp.h>
#include <stdio.h> /* jpeglib.h needs FILE */
#include <string.h>

#include <jpeglib.h>

#include <jerror.h>

#include "image/decode.h"
#include "image/exif.h"

enum { EXIF_MARKER = JPEG_APP0 + 1, MULTI_PICTURE_MARKER = JPEG_APP0 + 2, EXIF_PREFIX = 6 };

/* libjpeg works straight from the input's buffer, so what it leaves is there for the next image. */
struct decoder {
	struct jpeg_decompress_struct jpeg;
	struct jpeg_source_mgr source;
	struct jpeg_error_mgr errors;
	struct input *input;
	struct error *err;
	jmp_buf escape;
	struct orientation orientation;
	bool has_extras; /* previews or gain maps follow, as further JPEGs */
};

static void
fail(j_common_ptr jpeg)
{
	struct decoder *decoder = jpeg->client_data;
	char message[JMSG_LENGTH_MAX];

	jpeg->err->format_message(jpeg, message);
	error_set(decoder->err, "cannot read this JPEG: %s", message);
	longjmp(decoder->escape, 1);
}

/* libjpeg would only warn of lost data, and paint it grey. Cameras' usual quirks lose nothing. */
static void
judge_message(j_common_ptr jpeg, int level)
{
	const int code = jpeg->err->msg_code;

	if (level < 0 && code != JWRN_EXTRANEOUS_DATA && code != JWRN_JFIF_MAJOR &&
	    code != JWRN_ADOBE_XFORM && code != JWRN_NOT_SEQUENTIAL)
		fail(jpeg);
}

static boolean
refill(j_decompress_ptr jpeg)
{
	struct decoder *decoder = jpeg->client_data;
	struct input *input = decoder->input;

	jpeg->src->bytes_in_buffer = input_peek(input, 1, decoder->err);
	jpeg->src->next_input_byte = input->at;
	input->at = input->end;
	if (jpeg->src->bytes_in_buffer == 0) {
		decode_cut_off(decoder->err);
		longjmp(decoder->escape, 1);
	}
	return TRUE;
}

static void
skip(j_decompress_ptr jpeg, long count)
{
	size_t left = count > 0 ? (size_t)count : 0;

	while (left > jpeg->src->bytes_in_buffer) {
		left -= jpeg->src->bytes_in_buffer;
		refill(jpeg);
	}
	jpeg->src->next_input_byte += left;
	jpeg->src->bytes_in_buffer -= left;
}

static void
give_back_unused(j_decompress_ptr jpeg)
{
	const struct decoder *decoder = jpeg->client_data;

	decoder->input->at -= jpeg->src->bytes_in_buffer;
	jpeg->src->bytes_in_buffer = 0;
}

static void
begin_source(j_decompress_ptr jpeg)
{
	jpeg->src->bytes_in_buffer = 0;
}

static bool
is_marker(jpeg_saved_marker_ptr marker, int code, const char *name, size_t length)
{
	return marker->marker == code && marker->data_length >= length &&
	       memcmp(marker->data, name, length) == 0;
}

static bool
read_markers(struct decoder *decoder, struct image *image)
{
	for (jpeg_saved_marker_ptr at = decoder->jpeg.marker_list; at; at = at->next) {
		if (is_marker(at, EXIF_MARKER, "Exif\0", EXIF_PREFIX)) {
			decoder->orientation = exif_orientation(at->data + EXIF_PREFIX,
			                                        at->data_length - EXIF_PREFIX);
			image->focal =
				exif_focal(at->data + EXIF_PREFIX, at->data_length - EXIF_PREFIX) *
				hypot(decoder->jpeg.image_width, decoder->jpeg.image_height);
		}
		decoder->has_extras |= is_marker(at, MULTI_PICTURE_MARKER, "MPF", sizeof "MPF");
		if (at->marker == JPEG_COM &&
		    !decode_comment(at->data, at->data_length, &image->tag, decoder->err))
			return false;
	}
	return true;
}

/* A profile may be cut into numbered pieces. That of inks is no use once they are mixed. */
static bool
read_profile(j_decompress_ptr jpeg, struct image *image, struct error *err)
{
	static const char name[] = "ICC_PROFILE";
	const size_t header = sizeof name + 2;
	int found = 0, promised = 0;

	for (int number = 1; number <= found + 1 && jpeg->out_color_space != JCS_CMYK; number++)
		for (jpeg_saved_marker_ptr at = jpeg->marker_list; at; at = at->next) {
			if (!is_marker(at, MULTI_PICTURE_MARKER, name, sizeof name) ||
			    at->data_length < header)
				continue;
			promised = at->data[header - 1];
			if (at->data[header - 2] == number && found < number) {
				buffer_add(&image->profile, at->data + header,
				           at->data_length - header);
				found++;
			}
		}
	image->profile_is_broken = found != promised;
	return buffer_check(&image->profile, err);
}

/* With no profile of the inks, each just multiplies the light. Adobe stores them inverted. */
static void
mix_inks(struct image *image, bool inverted)
{
	const uint8_t *inks = image->samples, *end = inks + image_size(image);
	const int flip = inverted ? 0 : UINT8_MAX;

	for (uint8_t *rgb = image->samples; inks < end; inks += 4, rgb += 3) {
		const int light = inks[3] ^ flip;

		for (int c = 0; c < 3; c++)
			rgb[c] = (uint8_t)(((inks[c] ^ flip) * light + UINT8_MAX / 2) / UINT8_MAX);
	}
	image->channels = 3;
}

/* Huffman codes spend a bit or more on each block of the first scan; arithmetic ones need not. */
static double
least_bytes(j_decompress_ptr jpeg)
{
	double blocks = 0;

	for (int i = 0; i < jpeg->comps_in_scan && !jpeg->arith_code; i++)
		blocks += (double)jpeg->cur_comp_info[i]->width_in_blocks *
		          jpeg->cur_comp_info[i]->height_in_blocks;
	return blocks / CHAR_BIT;
}

static bool
read_pixels(j_decompress_ptr jpeg, struct image *image, struct error *err)
{
	const struct decoder *decoder = jpeg->client_data;

	if (jpeg->out_color_space == JCS_UNKNOWN)
		return error_set(err, "a JPEG of %d channels is neither grey, RGB nor CMYK",
		                 jpeg->num_components);
	give_back_unused(jpeg);
	if (!decode_resize(decoder->input, least_bytes(jpeg), image, jpeg->image_width,
	                   jpeg->image_height, jpeg->num_components, SAMPLE_U8, err))
		return false;
	jpeg_start_decompress(jpeg);
	while (jpeg->output_scanline < jpeg->output_height)
		jpeg_read_scanlines(jpeg, &(JSAMPROW){image_row(image, (int)jpeg->output_scanline)},
		                    1);
	if (jpeg->out_color_space == JCS_CMYK)
		mix_inks(image, jpeg->saw_Adobe_marker);
	jpeg_finish_decompress(jpeg);
	return true;
}

static bool
decompress(struct decoder *decoder, struct image *image)
{
	j_decompress_ptr jpeg = &decoder->jpeg;

	if (setjmp(decoder->escape))
		return false;
	jpeg_create_decompress(jpeg);
	jpeg->src = &decoder->source;
	jpeg_save_markers(jpeg, EXIF_MARKER, UINT16_MAX);
	jpeg_save_markers(jpeg, MULTI_PICTURE_MARKER, UINT16_MAX); /* profiles share this marker */
	jpeg_save_markers(jpeg, JPEG_COM, DECODE_LINE_LENGTH);
	jpeg_read_header(jpeg, TRUE);
	return read_markers(decoder, image) && read_profile(jpeg, image, decoder->err) &&
	       read_pixels(jpeg, image, decoder->err);
}

bool
jpeg_decode(struct input *input, struct image *image, struct error *err)
{
	struct decoder decoder = {.input = input,
	                          .err = err,
	                          .source = {.init_source = begin_source,
	                                     .fill_input_buffer = refill,
	                                     .skip_input_data = skip,
	                                     .resync_to_restart = jpeg_resync_to_restart,
	                                     .term_source = give_back_unused}};

	decoder.jpeg.client_data = &decoder;
	decoder.jpeg.err = jpeg_std_error(&decoder.errors);
	decoder.errors.error_exit = fail;
	decoder.errors.emit_message = judge_message;

	const bool read = decompress(&decoder, image);
	jpeg_destroy_decompress(&decoder.jpeg);
	if (read && decoder.has_extras && input->is_file)
		decode_drain(input, err);
	return read && image_orient(image, decoder.orientation, err);
}
