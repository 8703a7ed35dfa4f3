#include "warp/sources.h"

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
		sources->feeds[i].reader = image_reader_start(
			&(struct image_reader_params){.paths = sources->feeds[i].paths,
		                                      .partial = params->partial,
		                                      .drops_profile = i < count});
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
