#include "analogy/luma.h"

#include <math.h>

#include "plane/channels.h"

static bool
needs_encoding(const struct image *image)
{
	return image->type == SAMPLE_FLOAT && image_is_linear(image);
}

static void
split_row(const void *job, int y)
{
	const struct plane *planes = job;
	float *first = plane_row(&planes[0], y), *second = plane_row(&planes[1], y),
	      *third = plane_row(&planes[2], y);

	for (int x = 0; x < planes->width; x++) {
		const float red = clampf(first[x], 0, 1), green = clampf(second[x], 0, 1),
			    blue = clampf(third[x], 0, 1), luma = LUMA_OF(red, green, blue);

		first[x] = luma;
		second[x] = blue - luma;
		third[x] = red - luma;
	}
}

bool
luma_split(struct luma_codec *codec, struct plane planes[3], const struct image *image,
           struct error *err)
{
	const int threads = codec->encoder.threads, colors = image_has_color(image) ? 3 : 1;

	if (needs_encoding(image))
		image = image_convert(&codec->encoder, image,
		                      (struct pixel_format){image->channels, SAMPLE_U16}, err);
	if (!image || !planes_resize(planes, 3, image->width, image->height, err) ||
	    !planes_from_image(planes, colors, image, threads, err))
		return false;
	for (int c = colors; c < 3; c++)
		plane_copy(&planes[c], &planes[0]);
	each_row(threads, image->height, split_row, planes);
	planes_pad(planes, 3);
	return true;
}

/* A colour that does not fit beside its new luma is made paler, so that black and white stay. */
static void
join_row(const void *job, int y)
{
	const struct plane *planes = job;
	float *first = plane_row(&planes[0], y), *second = plane_row(&planes[1], y),
	      *third = plane_row(&planes[2], y);

	for (int x = 0; x < planes->width; x++) {
		const float luma = clampf(first[x], 0, 1), blue = second[x], red = third[x],
			    green = -LUMA_OF(red, 0, blue) / LUMA_OF(0, 1, 0),
			    above = clampf(greater(red, blue), green, 2),
			    below = -clampf(lesser(red, blue), -2, green);
		float share = above > 1 - luma ? (1 - luma) / above : 1;

		if (below * share > luma)
			share = luma / below;
		first[x] = luma + share * red;
		second[x] = luma + share * green;
		third[x] = luma + share * blue;
	}
}

const struct image *
luma_join(struct luma_codec *codec, const struct plane planes[3], const struct image *frame,
          bool adds_color, struct error *err)
{
	const int threads = codec->encoder.threads,
		  colors = image_has_color(frame) || adds_color ? 3 : 1,
		  channels = colors + image_has_alpha(frame);
	const struct image *model = needs_encoding(frame) ? &codec->encoder.result : frame;
	struct image *picture = &codec->picture;

	if (!image_resize(picture, frame->width, frame->height, channels, model->type, err))
		return NULL;
	picture->maxval = model->maxval;
	picture->tag = model->tag;
	if (colors == 3)
		each_row(threads, frame->height, join_row, planes);
	planes_to_image(picture, planes, colors, threads);
	image_copy_alpha(model, picture, 0, image_pixel_count(picture));
	if (model == frame)
		return picture;
	return image_convert(&codec->decoder, picture, (struct pixel_format){channels, frame->type},
	                     err);
}

void
luma_codec_free(struct luma_codec *codec)
{
	converter_free(&codec->encoder);
	converter_free(&codec->decoder);
	image_free(&codec->picture);
}

struct luma_spread
luma_spread_of(const struct plane *plane)
{
	const double count = (double)plane->width * plane->height;
	double sum = 0, squares = 0;

	for (int y = 0; y < plane->height; y++)
		for (int x = 0; x < plane->width; x++) {
			const double value = plane_row(plane, y)[x];

			sum += value;
			squares += value * value;
		}
	return (struct luma_spread){(float)(sum / count),
	                            (float)sqrt(fmax(0, (squares - sum * sum / count) / count))};
}

void
luma_range(const struct plane *luma, float share, float *low, float *high)
{
	const int spared = (int)(share * (float)luma->width * (float)luma->height);
	int counts[256] = {0}, first = 0, last = 255;

	for (int y = 0; y < luma->height; y++)
		for (int x = 0; x < luma->width; x++)
			counts[(int)(clampf(plane_row(luma, y)[x], 0, 1) * 255 + 0.5f)]++;
	for (int sum = counts[first]; sum <= spared && first < 255;)
		sum += counts[++first];
	for (int sum = counts[last]; sum <= spared && last > 0;)
		sum += counts[--last];
	*low = (float)first / 255;
	*high = (float)last / 255;
}

void
luma_rescale(const struct plane *plane, float gain, float offset)
{
	for (int y = 0; y < plane->height; y++) {
		float *row = plane_row(plane, y);

		for (int x = 0; x < plane->width; x++)
			row[x] = row[x] * gain + offset;
	}
	plane_pad(plane);
}
