/* A walk among environment maps: each frame blends the views from the maps nearest to the eye. */
#include <string.h>

#include "base/parallel.h"
#include "panorama/album.h"
#include "panorama/gaze.h"
#include "panorama/panorama.h"
#include "panorama/relief.h"
#include "plane/plane.h"

enum { BLENDED = 4 };

struct map {
	struct vista vista;
	bool has_depths;
	size_t depths; /* where they are in the spool */
};

/* A map that is in memory. */
struct station {
	const struct map *map;
	float weight; /* in the present frame, or 0 */
	struct image image;
	LIST(float) depths, relief;
	struct atlas atlas;
	struct gaze gaze;
};

struct walker {
	const struct panorama_params *params;
	struct album album;
	LIST(struct map) maps;
	struct cruise cruise;
	struct station stations[BLENDED];
	struct vista vista; /* of the present frame */
	struct image picture;
	struct image_writer writer;
};

static struct vec3
position_of(const struct map *map)
{
	return map->vista.projector.camera.position;
}

static bool
keep_depths(struct walker *walker, struct map *map, const struct image *image, struct error *err)
{
	struct station *scratch = &walker->stations[0];
	const size_t count = image->geometry.count;

	map->has_depths = count > 0 && walker->params->depth == 0;
	map->depths = spool_size(&walker->album.spool);
	if (!map->has_depths)
		return true;
	if (!list_reserve(&scratch->depths, count, err))
		return false;
	relief_take_depths(scratch->depths.items, image);
	return spool_add(&walker->album.spool, scratch->depths.items, count * sizeof(float), err);
}

static bool
add_map(struct walker *walker, const struct image *image, struct error *err)
{
	const struct panorama_params *params = walker->params;
	struct map map;
	struct camera *camera = &map.vista.projector.camera;

	if (!vista_read(&map.vista, image, params->from, err))
		return false;
	if (!projection_is_panoramic(camera->projection))
		return error_set(err, "is not a panorama; trace makes one with --projection");
	if (params->columns > 0) {
		const int index = (int)walker->maps.count, row = index / params->columns;

		camera->position =
			vec3_scale(vec3(index % params->columns, 0, row), params->spacing);
	}
	for (size_t i = 0; i < walker->maps.count; i++)
		if (vec3_equal(camera->position, position_of(&walker->maps.items[i])))
			return error_set(
				err, "maps %zu and %zu are in the same place; --grid lays them out",
				i + 1, walker->maps.count + 1);
	return album_check_alike(&walker->album, image, err) &&
	       album_add(&walker->album, image, err) && keep_depths(walker, &map, image, err) &&
	       list_push(&walker->maps, map, err);
}

static bool
read_maps(struct walker *walker, struct error *err)
{
	const struct panorama_params *params = walker->params;
	struct image_reader reader = image_reader_start(&params->input);

	while (image_read(&reader, err))
		if (!add_map(walker, &reader.image, err))
			error_locate(err, ((struct location){.file = reader.name}));
	image_reader_close(&reader);
	if (error_failed(err))
		return false;
	return !params->columns ||
	       walker->maps.count == (size_t)params->columns * (size_t)params->rows ||
	       error_set(err, "a grid of %dx%d is not the %zu maps that were given",
	                 params->columns, params->rows, walker->maps.count);
}

struct neighbour {
	const struct map *map;
	double distance, weight;
};

/*
 * Franke and Little's weights: all of it at a map's own place, and none by the time that another
 * map is as near, so that nothing jumps as the eye moves.
 */
static void
find_neighbours(const struct walker *walker, struct vec3 eye, struct neighbour near[BLENDED + 1])
{
	double sum = 0;

	for (int i = 0; i <= BLENDED; i++)
		near[i] = (struct neighbour){.distance = INFINITY};
	for (size_t i = 0; i < walker->maps.count; i++) {
		const struct map *map = &walker->maps.items[i];
		struct neighbour next = {map, vec3_distance(eye, position_of(map)) + 1e-12, 0};

		for (int j = 0; j <= BLENDED; j++)
			if (next.distance < near[j].distance) {
				const struct neighbour passed = near[j];

				near[j] = next;
				next = passed;
			}
	}
	for (int i = 0; i < BLENDED && near[i].map; i++)
		sum += near[i].weight = 1 / near[i].distance - (1 - 1e-9) / near[BLENDED].distance;
	for (int i = 0; i < BLENDED; i++)
		near[i].weight = near[i].weight > 1e-4 * sum ? near[i].weight / sum : 0;
}

static bool
load_station(struct walker *walker, struct station *station, const struct map *map,
             struct error *err)
{
	const size_t count =
		(size_t)map->vista.projector.width * (size_t)map->vista.projector.height;

	station->map = map;
	if (map->has_depths) {
		if (!list_reserve(&station->depths, count + RELIEF_SPARE, err))
			return false;
		memset(station->depths.items + count, 0, RELIEF_SPARE * sizeof(float));
	}
	return album_fetch(&walker->album, (size_t)(map - walker->maps.items), &station->image,
	                   err) &&
	       atlas_set(&station->atlas, &station->image, &map->vista, err) &&
	       (!map->has_depths || spool_read(&walker->album.spool, map->depths,
	                                       station->depths.items, count * sizeof(float), err));
}

static void
swap_stations(struct station *a, struct station *b)
{
	const struct station kept = *a;

	*a = *b;
	*b = kept;
	a->atlas.image = &a->image;
	b->atlas.image = &b->image;
}

/* The stations go in order of distance, so that a frame's sums do not depend on those before it. */
static bool
choose_stations(struct walker *walker, struct error *err)
{
	struct neighbour near[BLENDED + 1];

	find_neighbours(walker, walker->vista.projector.camera.position, near);
	for (int i = 0; i < BLENDED; i++)
		for (int j = 0; j < BLENDED; j++)
			if (j != i && near[i].map && walker->stations[j].map == near[i].map)
				swap_stations(&walker->stations[i], &walker->stations[j]);
	for (int i = 0; i < BLENDED; i++) {
		struct station *station = &walker->stations[i];
		const struct map *map = near[i].map;

		station->weight = (float)near[i].weight;
		if (map && station->weight > 0 && station->map != map &&
		    !load_station(walker, station, map, err))
			return false;
	}
	return true;
}

static bool
casts_relief(const struct station *station)
{
	return station->weight > 0 && station->map->has_depths;
}

static void
cast_relief(void *context, size_t index, int worker)
{
	const struct walker *walker = context;
	const struct station *station = &walker->stations[index];

	(void)worker;
	if (casts_relief(station))
		SIMD_PICK(relief_cast)
	(station->relief.items, &walker->vista, &station->map->vista, station->depths.items);
}

/* One for all the maps, so that they agree on what each pixel shows. It is NULL without depths. */
static bool
find_relief(struct walker *walker, float **relief, struct error *err)
{
	const struct projector *eye = &walker->vista.projector;
	const size_t count = (size_t)eye->width * (size_t)eye->height;

	for (int i = 0; i < BLENDED; i++)
		if (casts_relief(&walker->stations[i]) &&
		    !list_reserve(&walker->stations[i].relief, count + RELIEF_SPARE, err))
			return false;
	parallel_for(walker->params->output.threads, BLENDED, cast_relief, walker);
	*relief = NULL;
	for (int i = 0; i < BLENDED; i++) {
		if (!casts_relief(&walker->stations[i]))
			continue;
		if (*relief)
			relief_merge(*relief, walker->stations[i].relief.items, count);
		else
			*relief = walker->stations[i].relief.items;
	}
	for (int y = 0; *relief && y < eye->height; y++)
		relief_fill_row(*relief + (ptrdiff_t)y * eye->width, eye->width);
	return true;
}

static bool
aim_stations(struct walker *walker, struct error *err)
{
	const struct projector *eye = &walker->vista.projector;
	const int threads = walker->params->output.threads;
	float *relief;

	if (!choose_stations(walker, err) || !find_relief(walker, &relief, err))
		return false;
	for (int i = 0; i < BLENDED && walker->stations[i].weight > 0; i++) {
		struct station *station = &walker->stations[i];
		const struct gaze_aim aim = {
			.vista = walker->vista,
			.width = eye->width,
			.height = eye->height,
			.parallax = {vec3_sub(eye->camera.position, position_of(station->map)),
		                     station->map->has_depths ? station->depths.items : NULL,
		                     walker->params->depth, relief}};

		if (!gaze_plan(&station->gaze, &aim, &station->atlas, threads, err) ||
		    !atlas_fill(&station->atlas, station->gaze.tiles.items, threads, err))
			return false;
	}
	return true;
}

/* A map has no say where it shows nothing, as above a cylinder, unless no other shows more. */
static void
add_station(const struct station *station, int x, int y, int count, rgba *sums, float *weights)
{
	const size_t first = (size_t)y * station->gaze.stride + (size_t)x;
	const float *trust = station->map->has_depths ? station->gaze.trust.items + first : NULL;
	const int32_t *codes = station->gaze.codes.items + first;
	rgba run[GAZE_RUN];

	SIMD_PICK(gaze_draw)(run, &station->gaze, &station->atlas, x, y, count);
	for (int i = 0; i < count; i++) {
		const float cover = (float)((uint32_t)codes[i] >> GAZE_COVER) + 1e-3f;
		const float weight = station->weight * cover * (trust ? trust[i] : 1);

		sums[i] += run[i] * weight;
		weights[i] += weight;
	}
}

static void
blend_row(const void *context, int y)
{
	const struct walker *walker = context;
	struct image picture = walker->picture;

	for (int x = 0; x < picture.width; x += GAZE_RUN) {
		const int count = gaze_run(x, picture.width);
		rgba sums[GAZE_RUN] = {0};
		float weights[GAZE_RUN] = {0};

		for (int i = 0; i < BLENDED; i++)
			if (walker->stations[i].weight > 0)
				add_station(&walker->stations[i], x, y, count, sums, weights);
		for (int i = 0; i < count; i++)
			sums[i] /= weights[i];
		SIMD_PICK(rgba_store)(&picture, x, y, sums, count);
	}
}

static bool
draw(struct walker *walker, struct error *err)
{
	struct image *picture = &walker->picture;
	struct vista *vista = &walker->vista;

	if (!cruise_vista(&walker->cruise, &walker->maps.items[0].vista, vista, err) ||
	    !album_shape(&walker->album, picture, vista->projector.width, vista->projector.height,
	                 false, err) ||
	    !aim_stations(walker, err))
		return false;
	each_row(walker->params->output.threads, picture->height, blend_row, walker);
	cruise_label(&walker->cruise, vista, &picture->tag);
	return image_write(&walker->writer, picture, err);
}

bool
panorama_walk(const struct panorama_params *params, struct error *err)
{
	const struct image_tag still = image_tag_unknown();
	struct walker walker = {.params = params};
	struct cruise *cruise = &walker.cruise;

	if (cruise_open(cruise, &params->cruise, err) &&
	    image_writer_open(&walker.writer, &params->output, err) && read_maps(&walker, err)) {
		while (cruise_next(cruise, &still, err) &&
		       (!cruise->selection.wanted || draw(&walker, err)) && cruise_leads(cruise) &&
		       !cruise_is_over(cruise))
			continue;
		if (!error_failed(err))
			cruise_finish(cruise, err);
	}
	for (int i = 0; i < BLENDED; i++) {
		image_free(&walker.stations[i].image);
		list_free(&walker.stations[i].depths);
		list_free(&walker.stations[i].relief);
		atlas_free(&walker.stations[i].atlas);
		gaze_free(&walker.stations[i].gaze);
	}
	cruise_close(cruise);
	album_free(&walker.album);
	list_free(&walker.maps);
	image_free(&walker.picture);
	return image_writer_close(&walker.writer, err);
}
