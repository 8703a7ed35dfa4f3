/* Adding the photographs to the cylinder at their full size, as a running mean. */
#include <string.h>

#include "panorama/crop.h"
#include "panorama/gaze.h"
#include "panorama/mosaic.h"

/* The weight of a whole share. */
#define WHOLE 16384.0f

struct painter {
	const struct mosaic *mosaic;
	struct image *picture;
	uint16_t *weights;  /* so far, for each pixel */
	float across, down; /* cells a pixel */

	const struct mosaic_layer *layer;
	int (*spans)[2];
	struct image photo;
	struct atlas atlas;
	struct gaze gaze;
};

/* Two neighbouring cells along one axis, and how far it is from the first to the second. */
struct between {
	int first, second;
	float share;
};

static inline struct between
between(float place, int count)
{
	const float at = clampf(place - 0.5f, 0, (float)count - 1);
	const int first = (int)at;

	return (struct between){first, first + (first + 1 < count), at - (float)first};
}

static struct between
rows_at(const struct painter *painter, int y)
{
	return between(((float)y + 0.5f) * painter->down, painter->mosaic->rows);
}

/* A cell's gain, and its offset with its share in place of alpha. */
struct treatment {
	rgba gain, offset;
};

static inline struct treatment
mix_treatments(struct treatment a, struct treatment b, float share)
{
	return (struct treatment){a.gain + (b.gain - a.gain) * share,
	                          a.offset + (b.offset - a.offset) * share};
}

static inline struct treatment
treatment_at(const struct mosaic_layer *layer, int column, struct between rows)
{
	const struct mosaic_cell *a = mosaic_row(layer, rows.first) + column,
				 *b = mosaic_row(layer, rows.second) + column;

	return mix_treatments((struct treatment){a->gain, a->offset + (rgba){0, 0, 0, a->share}},
	                      (struct treatment){b->gain, b->offset + (rgba){0, 0, 0, b->share}},
	                      rows.share);
}

/* Mixes so many new pixels into the picture. `x` may be a lap out, but they cross no side. */
static void
mix_run(const struct painter *painter, const rgba *run, int x, int y, int count)
{
	const struct mosaic_layer *layer = painter->layer;
	const struct between rows = rows_at(painter, y);
	const int column = atlas_resolve(x, painter->picture->width, true);
	uint16_t *weights = painter->weights + (ptrdiff_t)y * painter->picture->width + column;
	struct treatment sides[2] = {0};
	rgba mixed[GAZE_RUN];

	SIMD_PICK(rgba_load)(mixed, painter->picture, column, y, count);
	for (int i = 0, last = -1; i < count; i++) {
		const struct between at =
			between(((float)(x + i) + 0.5f) * painter->across - (float)layer->left,
		                layer->width);

		if (at.first != last) {
			sides[0] = treatment_at(layer, last = at.first, rows);
			sides[1] = treatment_at(layer, at.second, rows);
		}
		struct treatment here = mix_treatments(sides[0], sides[1], at.share);
		const float alpha = lesser(run[i][RGBA_ALPHA], 1.0f), square = alpha * alpha;
		const float weight = here.offset[RGBA_ALPHA] * square * square * WHOLE;

		if (!(weight > 0 && alpha > 0))
			continue;
		here.offset[RGBA_ALPHA] = 0;
		mixed[i] += (run[i] * here.gain + here.offset * alpha - mixed[i]) *
		            (weight / (weight + (float)weights[i]));
		weights[i] = (uint16_t)lesser((float)weights[i] + weight + 1, (float)UINT16_MAX);
	}
	SIMD_PICK(rgba_store)(painter->picture, column, y, mixed, count);
}

static void
paint_row(const void *context, int y)
{
	const struct painter *painter = context;
	const int width = painter->picture->width, end = painter->spans[y][1];
	rgba run[GAZE_RUN];

	for (int x = painter->spans[y][0]; x < end; x += GAZE_RUN) {
		const int count = gaze_run(x, end), first = painter->gaze.aim.left + x;
		const int room = width - atlas_resolve(first, width, true);

		SIMD_PICK(gaze_draw)(run, &painter->gaze, &painter->atlas, x, y, count);
		mix_run(painter, run, first, y, lesser_int(count, room));
		if (count > room)
			mix_run(painter, run + room, first + room, y, count - room);
	}
}

/* The columns of the aim in which the layer has a share of a row. */
static void
find_span(const struct painter *painter, const struct gaze_aim *aim, int y, int span[2])
{
	const struct mosaic_layer *layer = painter->layer;
	const struct between rows = rows_at(painter, y);
	const struct mosaic_cell *a = mosaic_row(layer, rows.first),
				 *b = mosaic_row(layer, rows.second);
	int first = 0, end = layer->width;

	while (first < end && a[first].share + b[first].share == 0)
		first++;
	while (first < end && a[end - 1].share + b[end - 1].share == 0)
		end--;
	span[0] = (int)clamp((layer->left + first - 1.0) / painter->across - aim->left, 0,
	                     aim->width) /
	          GAZE_STEP * GAZE_STEP;
	span[1] = first == end ? 0
	                       : (int)clamp((layer->left + end + 1.0) / painter->across - aim->left,
	                                    0, aim->width);
}

static struct gaze_aim
aim_layer(const struct painter *painter)
{
	const struct mosaic_layer *layer = painter->layer;
	const int width = painter->picture->width,
		  spare = vista_wraps(&painter->mosaic->vista) ? width : 0;
	const int left = (int)fmax(floor(layer->left / (double)painter->across), -spare);
	const int right = (int)fmin(ceil((layer->left + layer->width) / (double)painter->across),
	                            width + spare);
	const struct gaze_aim aim = {.vista = painter->mosaic->vista,
	                             .left = left,
	                             .width = clamp_int(right - left, 1, width),
	                             .height = painter->picture->height,
	                             .spans = (const int(*)[2])painter->spans};

	for (int y = 0; y < aim.height; y++)
		find_span(painter, &aim, y, painter->spans[y]);
	return aim;
}

static struct vista
vista_of(const struct turn *turn, size_t index, const struct image *image)
{
	const struct photo *photo = &turn->photos.items[index];
	const struct camera camera = {.rotation = turn->turns[index],
	                              .fov = atan(photo->height / 2 / turn->lens.focal) * 360 /
	                                     M_PI};
	const double corner = (photo->width * photo->width + photo->height * photo->height) / 4;

	return (struct vista){.projector = projector_make(&camera, image->width, image->height),
	                      .distortion = turn->lens.distortion * corner / turn->lens.corner};
}

static bool
paint_layer(struct painter *painter, const struct mosaic_layer *layer, struct error *err)
{
	const struct turn *turn = painter->mosaic->turn;

	painter->layer = layer;
	if (!album_fetch(&turn->album, layer->photo, &painter->photo, err))
		return false;
	const struct vista vista = vista_of(turn, layer->photo, &painter->photo);
	const struct gaze_aim aim = aim_layer(painter);

	if (!atlas_set(&painter->atlas, &painter->photo, &vista, err) ||
	    !gaze_plan(&painter->gaze, &aim, &painter->atlas, turn->threads, err) ||
	    !atlas_fill(&painter->atlas, painter->gaze.tiles.items, turn->threads, err))
		return false;
	each_row(turn->threads, aim.height, paint_row, painter);
	return true;
}

bool
mosaic_paint(const struct mosaic *mosaic, struct image *picture, bool has_alpha, bool crops,
             struct error *err)
{
	struct vista vista = mosaic->vista;
	const int width = vista.projector.width, height = vista.projector.height;

	if (!album_shape(&mosaic->turn->album, picture, width, height, has_alpha, err))
		return false;
	struct painter painter = {
		.mosaic = mosaic,
		.picture = picture,
		.weights = memory_new((size_t)width * (size_t)height, sizeof(uint16_t), err),
		.across = (float)mosaic->columns / (float)width,
		.down = (float)mosaic->rows / (float)height,
		.spans = memory_new((size_t)height, sizeof *painter.spans, err)};
	bool is_done = painter.weights && painter.spans;

	memset(picture->samples, 0, image_size(picture));
	for (size_t i = 0; is_done && i < mosaic->layers.count; i++)
		is_done = paint_layer(&painter, &mosaic->layers.items[i], err);
	is_done = is_done && (!crops || crop_cylinder(picture, &vista, painter.weights, err));
	picture->tag.frame = picture->tag.left = TAG_UNKNOWN;
	picture->tag.fps = (struct rate){0};
	vista_write(&vista, &picture->tag);
	free(painter.weights);
	free(painter.spans);
	image_free(&painter.photo);
	atlas_free(&painter.atlas);
	gaze_free(&painter.gaze);
	return is_done;
}
