#include "grade/field.h"

#include "base/parallel.h"
#include "grade/legend.h"
#include "image/convert.h"
#include "image/tag_camera.h"

struct measuring {
	struct image *field;
	const struct image *frame;
	const struct meter *meter;
	struct transfer curve; /* that a grey would be stored under */
};

static double
number_at(const struct measuring *task, size_t pixel, double luminance)
{
	const struct image *frame = task->frame;
	const size_t at = pixel * (size_t)frame->channels;
	const double first = image_sample(frame, at), second = image_sample(frame, at + 1),
		     third = image_sample(frame, at + 2);

	if (!isfinite(first + second + third))
		return first + second + third;
	if (first == second && first == third && task->meter->space.model == COLOR_RGB)
		return first;
	return transfer_encode(task->curve, luminance * transfer_white(task->curve));
}

static void
measure_row(void *context, size_t row, int worker)
{
	const struct measuring *task = context;
	const struct image *frame = task->frame;
	const size_t width = (size_t)frame->width, first = row * width;
	const bool has_color = image_has_color(frame);
	struct vec3 xyz[FIT_SPAN];

	(void)worker;
	for (size_t x = 0; x < width; x++) {
		if (has_color && x % FIT_SPAN == 0)
			meter_read(task->meter, frame, first + x,
			           width - x < FIT_SPAN ? width - x : FIT_SPAN, xyz);
		image_set_sample(
			task->field, (first + x) * (size_t)task->field->channels,
			has_color ? number_at(task, first + x, xyz[x % FIT_SPAN].y)
				  : image_sample(frame, (first + x) * (size_t)frame->channels));
	}
	image_copy_alpha(frame, task->field, first, width);
}

static struct transfer
grey_curve(const struct color_space *space, const struct image *frame)
{
	if (codec_is_plain(space))
		return space->transfer;
	return frame->type == SAMPLE_FLOAT ? TRANSFER_LINEAR
	                                   : (struct transfer){.type = TRANSFER_SRGB};
}

bool
field_measure(struct image *field, const struct image *frame, struct meter *meter, int threads,
              struct error *err)
{
	if ((image_has_color(frame) && !meter_prepare(meter, frame, err)) ||
	    !image_resize(field, frame->width, frame->height, 1 + image_has_alpha(frame),
	                  SAMPLE_FLOAT, err))
		return false;
	field->tag = frame->tag;
	parallel_for(threads, (size_t)frame->height, measure_row,
	             &(struct measuring){field, frame, meter, grey_curve(&meter->space, frame)});
	return true;
}

void
palette_prepare(struct palette *palette, struct scale_map map)
{
	palette->map = map;
	for (int i = 0; i <= PALETTE_STEPS; i++)
		palette->colors[i] = scale_color(map.scale, (double)i / PALETTE_STEPS);
}

static struct vec3
palette_color(const struct palette *palette, double number)
{
	if (isnan(number))
		return CANVAS_BLACK;
	const double place = scale_share(&palette->map, number) * PALETTE_STEPS;
	const int step = place < PALETTE_STEPS ? (int)place : PALETTE_STEPS - 1;

	return vec3_mix(palette->colors[step], palette->colors[step + 1], place - step);
}

struct painting {
	struct image *picture;
	const struct image *field;
	const struct palette *palette;
};

/* The field is level with the middle of the picture, and all around it is opaque white. */
static void
paint_row(void *context, size_t row, int worker)
{
	const struct painting *task = context;
	const struct image *field = task->field;
	const int y = (int)row - (task->picture->height - field->height) / 2;
	const int width = y >= 0 && y < field->height ? field->width : 0;
	float *pixel = image_row(task->picture, (int)row);

	(void)worker;
	for (int x = 0; x < task->picture->width; x++, pixel += task->picture->channels) {
		const float *source =
			x < width ? (const float *)image_row(field, y) + x * field->channels : NULL;

		vec3_store_floats(pixel,
		                  source ? palette_color(task->palette, source[0]) : CANVAS_WHITE);
		if (image_has_alpha(field))
			pixel[3] = source ? source[1] : 1;
	}
}

bool
field_paint(struct image *picture, const struct image *field, const struct palette *palette,
            bool has_legend, int threads, struct error *err)
{
	const int height = has_legend && field->height < LEGEND_LEAST_HEIGHT ? LEGEND_LEAST_HEIGHT
	                                                                     : field->height;
	const int width = field->width + (has_legend ? legend_width(&palette->map, height) : 0);

	if (!image_resize(picture, width, height, field->channels + 2, SAMPLE_FLOAT, err))
		return false;
	parallel_for(threads, (size_t)height, paint_row,
	             &(struct painting){picture, field, palette});
	if (has_legend) {
		const struct canvas canvas = canvas_on(picture, err);

		legend_draw(&canvas, &palette->map, field->width);
	}
	picture->tag = field->tag;
	if (has_legend)
		image_tag_drop_camera(&picture->tag);
	picture->tag.space[0] = picture->tag.curve[0] = '\0';
	return !error_failed(err);
}
