#include "grade/codec.h"

#include "base/memory.h"
#include "image/quantize.h"

void
codec_free_decoder(struct decoder_tables *tables)
{
	free(tables->levels[0]);
	*tables = (struct decoder_tables){0};
}

bool
codec_prepare_decoder(struct decoder_tables *tables, const struct color_space *space,
                      const struct image *image, struct error *err)
{
	const size_t count = (size_t)image->maxval + 1;

	codec_free_decoder(tables);
	*tables = (struct decoder_tables){.space = space, .maxval = image->maxval};
	if (image->type == SAMPLE_FLOAT || space->model != COLOR_RGB ||
	    (space->profile && !space->profile->is_separable && image_has_color(image)))
		return true;
	float *levels = memory_new(3 * count, sizeof *levels, err);
	if (!levels)
		return false;
	for (size_t code = 0; code < count; code++) {
		const double stored = (double)code / image->maxval;
		const struct vec3 linear = space_decode(space, vec3(stored, stored, stored));

		levels[code] = (float)linear.x;
		levels[count + code] = (float)linear.y;
		levels[2 * count + code] = (float)linear.z;
	}
	for (size_t i = 0; i < 3; i++)
		tables->levels[i] = levels + i * count;
	return true;
}

static struct vec3
stored_color(const struct image *image, size_t pixel)
{
	const size_t at = pixel * (size_t)image->channels, step = image_has_color(image);

	return vec3(image_sample(image, at), image_sample(image, at + step),
	            image_sample(image, at + 2 * step));
}

static struct vec3
within(struct bounds range, struct vec3 shares)
{
	const struct vec3 size = bounds_size(range);

	return vec3_add(range.low, vec3_mul(size, shares));
}

static bool
decode_each(const struct color_space *space, const struct image *image, size_t first,
            struct fit_span *span)
{
	const struct bounds range = color_model_range(space->model, image->maxval);
	const bool is_linear =
		codec_is_plain(space) && transfer_equal(space->transfer, TRANSFER_LINEAR);
	const double largest = 1e30; /* infinity times a matrix's zero would be NaN */
	bool found_nan = false;

	for (size_t i = 0; i < span->count; i++) {
		struct vec3 color = stored_color(image, first + i);

		if (image->type != SAMPLE_FLOAT)
			color = within(range, color);
		if (!is_linear)
			color = space_decode(space, color);
		if (isnan(color.x) || isnan(color.y) || isnan(color.z)) {
			color = vec3(0, 0, 0);
			found_nan = true;
		}
		span->channels[0][i] = (float)clamp(color.x, -largest, largest);
		span->channels[1][i] = (float)clamp(color.y, -largest, largest);
		span->channels[2][i] = (float)clamp(color.z, -largest, largest);
	}
	return found_nan;
}

bool
codec_decode(const struct decoder_tables *tables, const struct image *image, size_t first,
             struct fit_span *span)
{
	const size_t channels = (size_t)image->channels, step = image_has_color(image),
		     count = span->count;
	const float *red = tables->levels[0], *green = tables->levels[1], *blue = tables->levels[2];

	if (!red)
		return decode_each(tables->space, image, first, span);
	if (image->type == SAMPLE_U8) {
		const uint8_t *pixel = (const uint8_t *)image->samples + first * channels;

		for (size_t i = 0; i < count; i++, pixel += channels) {
			span->channels[0][i] = red[pixel[0]];
			span->channels[1][i] = green[pixel[step]];
			span->channels[2][i] = blue[pixel[2 * step]];
		}
		return false;
	}
	const uint16_t *pixel = (const uint16_t *)image->samples + first * channels;
	for (size_t i = 0; i < count; i++, pixel += channels) {
		span->channels[0][i] = red[pixel[0]];
		span->channels[1][i] = green[pixel[step]];
		span->channels[2][i] = blue[pixel[2 * step]];
	}
	return false;
}

void
codec_free_encoder(struct encoder_tables *tables)
{
	free(tables->bytes);
	free(tables->words);
	*tables = (struct encoder_tables){0};
}

bool
codec_prepare_encoder(struct encoder_tables *tables, const struct color_space *space,
                      enum sample_type type, struct error *err)
{
	codec_free_encoder(tables);
	*tables = (struct encoder_tables){.space = space, .level = simd_level()};
	if (type == SAMPLE_U8 && codec_is_plain(space))
		tables->bytes = quantize_table_new(space->transfer, err);
	if (type == SAMPLE_U16 && codec_is_plain(space))
		tables->words = curve_table_new(space->transfer, err);
	return !error_failed(err);
}

static size_t
encode_each(const struct color_space *space, const struct fit_span *span, struct image *image,
            size_t first)
{
	const struct bounds range = color_model_range(space->model, image->maxval);
	const struct vec3 size = bounds_size(range);
	const bool is_linear =
		codec_is_plain(space) && transfer_equal(space->transfer, TRANSFER_LINEAR);
	const size_t colors = image_has_color(image) ? 3 : 1;
	size_t clipped = 0;

	for (size_t i = 0; i < span->count; i++) {
		struct vec3 color = {span->channels[0][i], span->channels[1][i],
		                     span->channels[2][i]};
		bool fits = true;

		if (!is_linear)
			color = space_encode(space, color);
		if (image->type != SAMPLE_FLOAT)
			color = vec3((color.x - range.low.x) / size.x,
			             (color.y - range.low.y) / size.y,
			             (color.z - range.low.z) / size.z);
		const double values[] = {color.x, color.y, color.z};
		for (size_t channel = 0; channel < colors; channel++)
			fits &= image_set_sample(image,
			                         (first + i) * (size_t)image->channels + channel,
			                         values[channel]);
		clipped += !fits;
	}
	return codec_is_plain(space) ? 0 : clipped;
}

static void
encode_bytes(const struct encoder_tables *tables, const struct fit_span *span, struct image *image,
             size_t first)
{
	const size_t channels = (size_t)image->channels;
	uint8_t *pixels = (uint8_t *)image->samples + first * channels, codes[FIT_SPAN];

	if (channels == 3) {
		SIMD_AT(tables->level, quantize_rgb)
		(tables->bytes,
		 (const float *[]){span->channels[0], span->channels[1], span->channels[2]}, pixels,
		 span->count);
		return;
	}
	for (size_t channel = 0; channel < (channels > 2 ? 3 : 1); channel++) {
		SIMD_AT(tables->level, quantize_run)
		(tables->bytes, span->channels[channel], codes, span->count);
		for (size_t i = 0; i < span->count; i++)
			pixels[i * channels + channel] = codes[i];
	}
}

static void
encode_words(const struct encoder_tables *tables, struct fit_span *span, struct image *image,
             size_t first)
{
	const size_t channels = (size_t)image->channels;
	uint16_t *pixels = (uint16_t *)image->samples + first * channels;

	for (size_t channel = 0; channel < (channels > 2 ? 3 : 1); channel++) {
		SIMD_AT(tables->level, curve_table_apply)
		(tables->words, span->channels[channel], span->count);
		for (size_t i = 0; i < span->count; i++)
			pixels[i * channels + channel] = (uint16_t)span->channels[channel][i];
	}
}

size_t
codec_encode(const struct encoder_tables *tables, struct fit_span *span, struct image *image,
             size_t first)
{
	if (tables->bytes)
		encode_bytes(tables, span, image, first);
	else if (tables->words)
		encode_words(tables, span, image, first);
	else
		return encode_each(tables->space, span, image, first);
	return 0;
}
