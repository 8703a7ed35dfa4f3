/* The size of the cylinder, and each photograph's place on it. */
#include "panorama/mosaic.h"

#include "base/limits.h"
#include "base/parallel.h"
#include "math/order.h"

enum { RIM_STEPS = 32, FEATHER = 6 /* cells */, SPARE = 2 };

/* The tangent of the steepest angle that a cylinder goes to. */
#define STEEPEST 3.0

/* Radians right of yaw 0, and the largest tangent up or down. */
struct extent {
	double middle, left, right, height;
};

static double
yaw_of(struct vec3 way)
{
	return atan2(way.x, -way.z);
}

/* `near` is a yaw that its middle is within half a circle of. */
static struct extent
extent_of(const struct turn *turn, size_t index, double near)
{
	const struct photo *photo = &turn->photos.items[index];
	const double middle =
		near +
		remainder(yaw_of(quat_rotate(turn->turns[index], vec3(0, 0, -1))) - near, 2 * M_PI);
	struct extent extent = {middle, middle, middle, 0};

	for (int i = 0; i < 4 * (RIM_STEPS + 1); i++) {
		const int step = i / 4;
		const double along = (double)step / RIM_STEPS - 0.5, side = i % 2 - 0.5;
		const struct spot spot = {(i & 2 ? along : side) * photo->width,
		                          (i & 2 ? side : along) * photo->height};
		const struct vec3 way =
			quat_rotate(turn->turns[index], lens_way(&turn->lens, spot));
		const double yaw = middle + remainder(yaw_of(way) - middle, 2 * M_PI);

		extent.left = fmin(extent.left, yaw);
		extent.right = fmax(extent.right, yaw);
		extent.height =
			fmax(extent.height, fmin(fabs(way.y) / hypot(way.x, way.z), STEEPEST));
	}
	return extent;
}

/* Pixels a radian: as asked, or the most that the limits allow. */
static double
fit_limits(double focal, double span, double height, struct error *err)
{
	const double most = fmin((LIMIT_IMAGE_SIDE - 2) / fmax(span, height),
	                         0.999 * sqrt(LIMIT_IMAGE_PIXELS / (span * height)));

	if (focal > most)
		error_warn(err, NOWHERE,
		           "the cylinder would be over the limits of a picture, so it is scaled by "
		           "%.3g",
		           most / focal);
	return fmin(focal, most);
}

static void
choose_vista(struct mosaic *mosaic, const struct extent *extents, double scale, struct error *err)
{
	const struct turn *turn = mosaic->turn;
	struct extent whole = extents[0];

	for (size_t i = 1; i < turn->photos.count; i++) {
		whole.left = fmin(whole.left, extents[i].left);
		whole.right = fmax(whole.right, extents[i].right);
		whole.height = fmax(whole.height, extents[i].height);
	}
	const bool wraps = turn->is_closed || whole.right - whole.left >= 2 * M_PI;
	const double span = wraps ? 2 * M_PI : whole.right - whole.left;
	const double middle = wraps ? 0 : (whole.left + whole.right) * 90 / M_PI;
	const double focal = fit_limits(turn->lens.focal * turn->scale.reduction * scale, span,
	                                2 * whole.height, err);
	const int width = (int)fmax(round(span * focal), 1),
		  height = (int)fmax(round(2 * whole.height * focal), 1);
	const struct camera camera = {.rotation = quat_about(vec3_axis(1), -middle),
	                              .projection = PROJECTION_CYLINDRICAL,
	                              .span = wraps ? 360 : in_degrees(span)};
	const double cells = turn->lens.focal * turn->photos.items[0].cells_per_pixel;

	mosaic->vista = (struct vista){.projector = projector_make(&camera, width, height),
	                               .heading = -middle};
	mosaic->columns = (int)clamp(round(span * cells), 1, width);
	mosaic->rows = (int)clamp(round(2 * whole.height * cells), 1, height);
}

static struct mosaic_cell
cell_at(const struct turn *turn, size_t index, struct spot spot)
{
	const struct photo *photo = &turn->photos.items[index];
	const double margin = photo_margin(photo, spot) * photo->cells_per_pixel;
	struct mosaic_cell cell = {.gain = turn_gain(turn, index, spot)};

	if (margin < -SPARE)
		return cell;
	cell.color = photo_color(photo, spot) * cell.gain;
	const float alpha = clampf(cell.color[RGBA_ALPHA], 0, 1), solid = powf(alpha, 8);

	cell.cover = alpha > 0 ? clampf((float)(margin - 0.5) / FEATHER * solid, 1e-3f, 1) : 0;
	if (margin > 0)
		cell.tent = (float)((1 - 2 * fabs(spot.x) / photo->width) *
		                    (1 - 2 * fabs(spot.y) / photo->height)) *
		            solid;
	return cell;
}

static void
fill_layer(void *context, size_t index, int worker)
{
	const struct mosaic *mosaic = context;
	const struct mosaic_layer *layer = &mosaic->layers.items[index];
	const struct projector *projector = &mosaic->vista.projector;
	const struct mat3 inward =
		lens_turn(projector->camera.rotation, mosaic->turn->turns[layer->photo]);

	(void)worker;
	for (int x = 0; x < layer->width; x++) {
		const double yaw = ((layer->left + x + 0.5) / mosaic->columns - 0.5) *
		                   radians(projector->camera.span);
		struct vec3 way = vec3(sin(yaw), 0, -cos(yaw));

		for (int y = 0; y < mosaic->rows; y++) {
			way.y = (0.5 - (y + 0.5) / mosaic->rows) * projector->height *
			        projector->pixel;
			mosaic_row(layer, y)[x] =
				cell_at(mosaic->turn, layer->photo,
			                lens_spot(&mosaic->turn->lens, mat3_apply(inward, way)));
		}
	}
}

static struct mosaic_layer
layer_for(const struct mosaic *mosaic, size_t photo, struct extent extent)
{
	const double per_radian = mosaic->columns / radians(mosaic->vista.projector.camera.span);
	const double middle = (extent.middle + radians(mosaic->vista.heading)) * per_radian +
	                      mosaic->columns / 2.0;
	const double laps = vista_wraps(&mosaic->vista) ? floor(middle / mosaic->columns) : 0;
	struct mosaic_layer layer = {.photo = photo, .middle = middle - laps * mosaic->columns};

	layer.left = (int)floor(layer.middle - (extent.middle - extent.left) * per_radian) - SPARE;
	layer.width = (int)ceil(layer.middle + (extent.right - extent.middle) * per_radian) +
	              SPARE - layer.left;
	if (vista_wraps(&mosaic->vista) && layer.width > mosaic->columns)
		layer.width = mosaic->columns;
	return layer;
}

static int
by_middle(const void *first, const void *second)
{
	const struct mosaic_layer *a = first, *b = second;

	return order_then(ORDER(a->middle, b->middle), ORDER(a->photo, b->photo));
}

bool
mosaic_lay(struct mosaic *mosaic, const struct turn *turn, double scale, struct error *err)
{
	const size_t count = turn->photos.count;
	struct extent extents[TURN_MOST] = {0};

	mosaic->turn = turn;
	for (size_t i = 0; i < count; i++)
		extents[i] = extent_of(turn, i, i ? extents[i - 1].middle : 0);
	choose_vista(mosaic, extents, scale, err);
	if (!list_reserve(&mosaic->layers, count, err))
		return false;
	for (size_t i = 0; i < count; i++) {
		struct mosaic_layer layer = layer_for(mosaic, i, extents[i]);

		layer.cells = memory_new((size_t)layer.width * (size_t)mosaic->rows,
		                         sizeof *layer.cells, err);
		if (!layer.cells)
			return false;
		mosaic->layers.items[mosaic->layers.count++] = layer;
	}
	qsort(mosaic->layers.items, count, sizeof *mosaic->layers.items, by_middle);
	parallel_for(turn->threads, count, fill_layer, mosaic);
	return true;
}

void
mosaic_free(struct mosaic *mosaic)
{
	for (size_t i = 0; i < mosaic->layers.count; i++)
		free(mosaic->layers.items[i].cells);
	list_free(&mosaic->layers);
}
