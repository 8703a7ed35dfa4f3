#include "warp/sources.h"

#include <string.h>

#include "image/tag_camera.h"
#include "image/tag_layers.h"
#include "warp/accord.h"
#include "warp/map.h"
#include "warp/morph.h"

/* In degrees, along a picture's longer side. */
#define USUAL_FOV 55.0

/* Two pictures of one thing have more accord than this, however badly they are matched. */
#define STRANGERS 0.5

static bool
take(struct feed *feed, struct image *image, struct error *err)
{
	feed->has_ended = feed->has_ended || !image_read(&feed->reader, err);
	if (feed->has_ended)
		return false;
	const struct image old = *image;

	*image = feed->reader.image;
	feed->reader.image = old;
	return true;
}

/* Reads an operand's next picture and map into a place, which may be the next new one. */
static bool
take_both(struct sources *sources, size_t operand, size_t place, struct error *err)
{
	const bool is_new = place == sources->references.count,
		   has_maps = sources->feed_count > sources->operand_count;

	if (is_new && !(list_push(&sources->references, (struct reference){0}, err) &&
	                list_push(&sources->maps, (struct image){0}, err)))
		return false;
	struct reference *reference = &sources->references.items[place];
	struct feed *maps = sources->feeds + sources->operand_count + operand;
	const bool has_picture = take(&sources->feeds[operand], &reference->picture, err);

	if (!has_picture && is_new) {
		sources->references.count = --sources->maps.count;
		return false;
	}
	reference->name = sources->feeds[operand].reader.name;
	reference->operand = operand;
	const bool has_map =
		has_maps && !error_failed(err) && take(maps, &sources->maps.items[place], err);

	if (is_new && has_maps && !has_map)
		return error_at(err, ((struct location){.file = maps->reader.name}),
		                "it has fewer maps than %s has pictures", reference->name);
	return place < SOURCES_MOST
	               ? has_picture || has_map
	               : error_set(err, "there may be from 1 to %d pictures at once", SOURCES_MOST);
}

static bool
read_poses(struct sources *sources, struct error *err)
{
	const struct image *first = &sources->references.items->picture;
	struct tour tour;

	if (tour_open(&tour, sources->params->poses, NULL, RANGE_ALL, err))
		while (sources->poses.count <= SOURCES_MOST &&
		       tour_next(&tour, (double)first->width / first->height, err) &&
		       list_push(&sources->poses, tour.eye, err))
			continue;
	tour_close(&tour);
	return !error_failed(err) &&
	       (sources->poses.count == sources->references.count ||
	        error_at(err, ((struct location){.file = sources->params->poses}),
	                 "it needs a frame for each of the %zu pictures, and has %zu",
	                 sources->references.count, sources->poses.count));
}

bool
sources_open(struct sources *sources, struct error *err)
{
	const struct warp_params *params = sources->params;
	const size_t count = warp_operand_count(params), all = count + warp_maps_of(params)->count;

	if (!(sources->feeds = memory_new(all, sizeof *sources->feeds, err)))
		return false;
	sources->operand_count = count;
	sources->feed_count = all;
	for (size_t i = 0; i < all; i++) {
		sources->feeds[i].paths[0] =
			i < count ? params->pictures[i] : warp_maps_of(params)->paths[i - count];
		sources->feeds[i].reader = image_reader_start(&(struct image_reader_params){
			.paths = sources->feeds[i].paths, .partial = params->partial});
	}
	for (size_t i = 0; i < count && !error_failed(err); i++)
		while (take_both(sources, i, sources->references.count, err) && params->gathers)
			continue;
	sources->is_stale = true;
	return !error_failed(err) && (!params->poses || read_poses(sources, err));
}

bool
sources_advance(struct sources *sources, struct error *err)
{
	bool has_any = false;

	for (size_t i = 0;
	     i < sources->operand_count && !sources->params->gathers && !error_failed(err); i++)
		has_any |= take_both(sources, i, i, err);
	sources->is_stale |= has_any;
	return has_any && !error_failed(err);
}

/* Pictures without cameras stand in a row, from left to right. */
static bool
place_camera(struct sources *sources, size_t index, struct error *err)
{
	const struct warp_params *params = sources->params;
	struct reference *reference = &sources->references.items[index];
	const struct image *picture = &reference->picture;
	struct camera camera;

	if (!(reference->layers = image_layers(picture, err)))
		return false;
	const int width = picture->width, height = picture->height / reference->layers;

	if (params->poses)
		camera = eye_projector(&sources->poses.items[index], width, height).camera;
	reference->has_camera =
		params->poses || (params->disparities.count == 0 && !params->matches &&
	                          image_tag_camera(&picture->tag, &camera, err));
	if (!reference->has_camera)
		camera = (struct camera){.position = {(double)index * params->baseline, 0, 0},
		                         .rotation = QUAT_IDENTITY,
		                         .fov = params->fov > 0
		                                        ? params->fov
		                                        : atan(tan(radians(USUAL_FOV) / 2) *
		                                               height / fmax(width, height)) *
		                                                  360 / M_PI};
	if (!error_failed(err) && camera.projection != PROJECTION_PERSPECTIVE)
		return error_set(err, "it is %s, and warp takes only pictures in perspective",
		                 projection_names[camera.projection]);
	reference->projector = projector_make(&camera, width, height);
	return !error_failed(err);
}

/* Their samples are blended as they are stored. */
static bool
check_kinship(const struct reference *reference, const struct reference *first, struct error *err)
{
	const struct image *own = &reference->picture, *other = &first->picture;

	if (reference->has_camera != first->has_camera)
		return error_set(err, "it has %s camera in its tag, unlike %s; give --poses",
		                 reference->has_camera ? "a" : "no", first->name);
	return (strcmp(image_space(own), image_space(other)) == 0 &&
	        strcmp(own->tag.curve, other->tag.curve) == 0) ||
	       error_set(err, "its colours are not in the space of %s; use colorconv", first->name);
}

static bool
take_depth(struct sources *sources, size_t index, struct error *err)
{
	struct reference *reference = &sources->references.items[index];

	if (sources->feed_count > sources->operand_count)
		return warp_take_map(
			reference, &sources->maps.items[index],
			sources->feeds[sources->operand_count + reference->operand].reader.name,
			sources->params, !sources->has_prepared, err);
	if (reference->picture.geometry.count == 0)
		return error_at(err, ((struct location){.file = reference->name}),
		                "it has no depth; give --depth or --disparity, a second picture, "
		                "or a G-buffer");
	return reference_take_geometry(reference, err);
}

static double
to_two_digits(double x)
{
	const double unit = pow(10, floor(log10(x)) - 1);

	return round(x / unit) * unit;
}

/* A wrong scale or order makes a double exposure, which does not show its cause. */
static void
warn_of_discord(const struct sources *sources, bool morphs, const struct error *err)
{
	const struct reference *pair = sources->references.items;
	const struct warp_maps *maps = warp_maps_of(sources->params);
	const bool is_depth = sources->params->depths.count > 0;
	const double factor = maps->count > 0 ? accord_find_factor(pair) : 1,
		     scale = maps->scale > 0 ? maps->scale : 1;

	if (morphs && accord_measure(pair, 1) < STRANGERS)
		error_warn(err, NOWHERE,
		           "%s and %s have little in common to morph; a map is given with "
		           "--disparity or --depth",
		           pair[0].name, pair[1].name);
	else if (factor < 0)
		error_warn(
			err, NOWHERE,
			"%s and %s would agree better the other way round; give the left one first",
			pair[0].name, pair[1].name);
	else if (factor != 1)
		error_warn(err, NOWHERE,
		           "%s and %s would agree better with a --%s-scale of about %g",
		           pair[0].name, pair[1].name, is_depth ? "depth" : "disparity",
		           to_two_digits(is_depth ? scale * factor : scale / factor));
}

bool
sources_prepare(struct sources *sources, struct error *err)
{
	const struct warp_params *params = sources->params;
	struct reference *references = sources->references.items;
	const size_t count = sources->references.count;
	const bool morphs =
		params->method == WARP_MORPH || (count == 2 && warp_maps_of(params)->count == 0 &&
	                                         references->picture.geometry.count == 0);

	if (!sources->is_stale)
		return true;
	if (params->method != WARP_3D && (count < 2 || (morphs && count > 2)))
		return error_misuse(err, "--method %s needs two pictures, not %zu",
		                    warp_method_names[params->method], count);
	for (size_t i = 0; i < count; i++)
		if (!place_camera(sources, i, err) ||
		    !check_kinship(&references[i], references, err))
			return error_locate(err, ((struct location){.file = references[i].name}));
	if (morphs && !morph_find_depths(references, &sources->matches, params, err))
		return false;
	for (size_t i = 0; i < count; i++)
		if (!(morphs || take_depth(sources, i, err)) ||
		    !reference_prepare(&references[i], params->cut, params->threads, err))
			return false;
	if (!sources->has_prepared && count > 1)
		warn_of_discord(sources, morphs, err);
	sources->is_stale = false;
	sources->has_prepared = true;
	return true;
}

void
sources_close(struct sources *sources)
{
	for (size_t i = 0; i < sources->feed_count; i++)
		image_reader_close(&sources->feeds[i].reader);
	for (size_t i = 0; i < sources->references.count; i++)
		reference_free(&sources->references.items[i]);
	for (size_t i = 0; i < sources->maps.count; i++)
		image_free(&sources->maps.items[i]);
	free(sources->feeds);
	list_free(&sources->references);
	list_free(&sources->maps);
	list_free(&sources->poses);
	list_free(&sources->matches);
}
