#include "warp/map.h"

#include "plane/channels.h"
#include "plane/resample.h"

/* The disparities that a relative map is given, as shares of the picture's width. */
#define FARTHEST 0.004
#define NEAREST 0.03

/* Shapes that differ by less are the same, but for rounding. */
#define SAME_SHAPE 0.02

/* Over this, in shares of white, the colours of a map are not told by their brightness. */
#define MOTLEY 0.06

/* As it is stored. A map in false colours is taken by its brightness. */
static double
value_at(const struct image *map, size_t pixel)
{
	const size_t first = pixel * (size_t)map->channels;
	const double red = image_sample(map, first),
		     scale = map->type == SAMPLE_FLOAT ? 1 : map->maxval;

	if (image_is_transparent(map) && image_sample(map, first + (size_t)map->channels - 1) == 0)
		return NAN;
	if (!image_has_color(map) ||
	    (red == image_sample(map, first + 1) && red == image_sample(map, first + 2)))
		return scale * red;
	return scale * LUMA_OF(red, image_sample(map, first + 1), image_sample(map, first + 2));
}

/* 0 for a relative map. Two pictures must agree, so theirs never are. */
static double
scale_of(const struct image *map, const struct warp_params *params)
{
	const double given = warp_maps_of(params)->scale;

	if (given > 0)
		return given;
	return warp_operand_count(params) > 1 || params->gathers ||
	                       (params->depths.count > 0 && map->type == SAMPLE_FLOAT)
	               ? 1
	               : 0;
}

/* `unit` is the nearness of a disparity of one pixel. */
static float
nearness_of(double value, double scale, bool is_depth, double unit)
{
	if (is_depth)
		return value > 1e-20 * scale ? (float)(scale / value) : NAN;
	return value != 0 && fabs(value / scale) < 1e6 ? (float)(value / scale * unit) : NAN;
}

/* Its ends are taken as they are, so that the frames of a film agree as well as their maps do. */
static void
stretch(const struct plane *plane, bool is_depth, double far, double near)
{
	float low = INFINITY, high = -INFINITY;

	for (int y = 0; y < plane->height; y++)
		for (const float *at = plane_row(plane, y); at < plane_row(plane, y) + plane->width;
		     at++) {
			low = lesser(*at, low);
			high = greater(*at, high);
		}
	for (int y = 0; y < plane->height; y++)
		for (float *at = plane_row(plane, y); at < plane_row(plane, y) + plane->width;
		     at++) {
			const double share =
				high > low ? ((double)*at - low) / ((double)high - low) : 0.5;

			*at = (float)(is_depth ? 1 / ((1 - share) / near + share / far)
			                       : far + share * (near - far));
		}
}

/* A sensor gives 0 where it has no reading, far under all else. An estimator's 0 is its nearest. */
static bool
is_from_sensor(const struct image *map)
{
	double least = INFINITY, most = 0;

	if (map->type != SAMPLE_U16)
		return false;
	for (size_t i = 0; i < (size_t)map->width * (size_t)map->height; i++) {
		const double value = value_at(map, i);

		least = value > 0 ? lesser(value, least) : least;
		most = greater(value, most);
	}
	return least < most && least > most / 256;
}

static bool
read_values(struct plane *plane, const struct image *map, const struct projector *projector,
            const struct warp_params *params, struct error *err)
{
	const double scale = scale_of(map, params), unit = projector->pixel / params->baseline;
	const bool is_depth = params->depths.count > 0;
	const double unknown = is_depth && scale == 0 && is_from_sensor(map) ? 0 : NAN;

	if (!planes_resize(plane, 1, map->width, map->height, err))
		return false;
	for (int y = 0; y < map->height; y++)
		for (int x = 0; x < map->width; x++) {
			const double value =
				value_at(map, (size_t)y * (size_t)map->width + (size_t)x);

			plane_row(plane, y)[x] =
				scale > 0 ? nearness_of(value, scale, is_depth, unit)
				: isfinite(value) && value != unknown ? (float)value
								      : NAN;
		}
	if (!relief_complete(plane))
		return error_set(err, "nothing in it is known, since 0 stands for unknown");
	if (scale == 0)
		stretch(plane, is_depth, FARTHEST * projector->width * unit,
		        NEAREST * projector->width * unit);
	return true;
}

static bool
resample(struct plane *plane, int width, int height, int threads, struct error *err)
{
	struct resizer resizer = {.period = 1};
	struct plane sized = {0};

	plane_pad(plane);
	if (resampling_prepare(resizer.across, RESAMPLE_TENT, width, plane->width, 0,
	                       (double)plane->width / width, err) &&
	    resampling_prepare(&resizer.down, RESAMPLE_TENT, height, plane->height, 0,
	                       (double)plane->height / height, err) &&
	    plane_resample(&sized, plane, &resizer, threads, err))
		plane_swap(plane, &sized);
	planes_free(&sized, 1);
	resizer_free(&resizer);
	return !error_failed(err);
}

/* In nearly every photograph, the ground comes nearer as it comes down. */
static bool
is_upside_down(const struct plane *plane)
{
	const int part = (plane->height + 3) / 4;
	struct plane top = *plane, bottom = *plane;

	top.height = bottom.height = part;
	bottom.pixels = plane_row(plane, plane->height - part);
	return relief_measure(&top).middle > 2 * relief_measure(&bottom).middle;
}

/* Whether one brightness comes in many colours, as in a rainbow or a photograph. */
static bool
is_motley(const struct image *map)
{
	enum { BINS = 64, MOST_SAMPLES = 20011 };
	const size_t pixels = (size_t)map->width * (size_t)map->height;
	double counts[BINS] = {0}, sums[BINS] = {0}, squares = 0, total = 0;

	if (!image_has_color(map) || map->type == SAMPLE_FLOAT)
		return false;
	for (size_t i = 0; i < pixels; i += pixels / MOST_SAMPLES + 1) {
		const size_t first = i * (size_t)map->channels;
		const double warmth = image_sample(map, first) - image_sample(map, first + 2),
			     value = value_at(map, i);

		if (isnan(value))
			continue;
		const int bin = lesser_int((int)(BINS * value / map->maxval), BINS - 1);

		counts[bin]++;
		sums[bin] += warmth;
		squares += warmth * warmth;
		total++;
	}
	for (int i = 0; i < BINS; i++)
		squares -= sums[i] * sums[i] / fmax(counts[i], 1);
	return squares > MOTLEY * MOTLEY * total;
}

static bool
has_shape(const struct image *map, int width, int height)
{
	return fabs(log((double)map->width * height / ((double)map->height * width))) <=
	       SAME_SHAPE + 1 / fmin(map->width, map->height);
}

static void
warn_of_doubts(const struct reference *reference, const struct image *map, struct location where,
               const struct warp_params *params, const struct error *err)
{
	const int across = reference->projector.width, down = reference->projector.height;

	if (!has_shape(map, across, down))
		error_warn(err, where,
		           "it is %dx%d, and is stretched to the other shape of %s, %dx%d%s",
		           map->width, map->height, reference->name, across, down,
		           has_shape(map, down, across)
		                   ? "; if it lies on its side, turn it upright with pamflip"
		                   : "");
	if (is_motley(map))
		error_warn(err, where,
		           "its colours are taken by their brightness, which does not tell them "
		           "apart; give a map in grey");
	else if (scale_of(map, params) == 0 && is_upside_down(&reference->nearness))
		error_warn(err, where,
		           "by this map the top is nearer than the bottom; if %s is near, give it "
		           "as %s",
		           params->depths.count > 0 ? "white" : "black",
		           params->depths.count > 0 ? "--disparity" : "--depth");
}

bool
warp_take_map(struct reference *reference, const struct image *map, const char *name,
              const struct warp_params *params, bool warns, struct error *err)
{
	const int width = reference->projector.width, height = reference->projector.height;
	const struct location where = {.file = name};

	if (reference->layers > 1)
		return error_at(err, where, "%s has layers, which take no map", reference->name);
	if (!read_values(&reference->nearness, map, &reference->projector, params, err))
		return error_locate(err, where);
	if (warns)
		warn_of_doubts(reference, map, where, params, err);
	reference->is_exact = false;
	return (map->width == width && map->height == height) ||
	       resample(&reference->nearness, width, height, params->threads, err);
}
