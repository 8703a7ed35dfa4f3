#include "filter/layers.h"

#include "color/srgb.h"

struct bending {
	const struct layers *layers;
	double (*curve)(double);
};

static void
bend_row(const void *context, int y)
{
	const struct bending *job = context;

	for (int c = 0; c < job->layers->colors; c++) {
		float *row = plane_row(&job->layers->planes[c], y);

		for (int x = 0; x < job->layers->planes[c].width; x++)
			row[x] = (float)job->curve(row[x]);
	}
}

static void
change_colors(const struct layers *layers, row_task *task, const void *job)
{
	each_row(layers->threads, layers->planes[0].height, task, job);
	planes_pad(layers->planes, layers->colors);
}

bool
layers_load(struct layers *layers, const struct image *frame, bool encode, int threads,
            struct error *err)
{
	layers->colors = image_has_color(frame) ? 3 : 1;
	layers->has_alpha = image_has_alpha(frame);
	layers->is_transparent = image_is_transparent(frame);
	layers->is_encoded = encode && image_is_linear(frame);
	layers->threads = threads;
	if (!planes_from_image(layers->planes, frame->channels, frame, threads, err))
		return false;
	if (layers->is_encoded)
		change_colors(layers, bend_row, &(struct bending){layers, srgb_encode});
	return true;
}

const struct image *
layers_store(struct layers *layers, const struct image *frame, struct error *err)
{
	const int channels = layers->colors + layers->has_alpha;
	if (!image_resize(&layers->result, frame->width, frame->height, channels, frame->type, err))
		return NULL;
	layers->result.tag = frame->tag;
	if (layers->is_encoded)
		change_colors(layers, bend_row, &(struct bending){layers, srgb_decode});
	planes_to_image(&layers->result, layers->planes, channels, layers->threads);
	return &layers->result;
}

static void
multiply_row(const void *context, int y)
{
	const struct layers *layers = context;
	const float *alpha = plane_row(&layers->planes[layers->colors], y);

	for (int c = 0; c < layers->colors; c++) {
		float *row = plane_row(&layers->planes[c], y);

		for (int x = 0; x < layers->planes[c].width; x++)
			row[x] *= alpha[x];
	}
}

static void
divide_row(const void *context, int y)
{
	const struct layers *layers = context;
	const float *alpha = plane_row(&layers->planes[layers->colors], y);

	for (int c = 0; c < layers->colors; c++) {
		float *row = plane_row(&layers->planes[c], y);

		for (int x = 0; x < layers->planes[c].width; x++)
			row[x] = alpha[x] > 0 ? row[x] / alpha[x] : 0;
	}
}

void
layers_premultiply(const struct layers *layers)
{
	if (layers->is_transparent)
		change_colors(layers, multiply_row, layers);
}

void
layers_unpremultiply(const struct layers *layers)
{
	if (layers->is_transparent)
		change_colors(layers, divide_row, layers);
}

bool
layers_add_color(struct layers *layers, struct error *err)
{
	if (layers->colors == 1 && !planes_add_color(layers->planes, err))
		return false;
	layers->colors = 3;
	return true;
}

void
layers_free(struct layers *layers)
{
	planes_free(layers->planes, COUNT_OF(layers->planes));
	image_free(&layers->result);
}
