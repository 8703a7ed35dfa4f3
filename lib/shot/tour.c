#include "shot/tour.h"

#include "scene/frame_tag.h"

bool
tour_open(struct tour *tour, const char *path, const char *camera, struct range range,
          struct error *err)
{
	*tour = (struct tour){.paths = {path}, .range = range, .finder.params = VIEW_PARAMS_NONE};
	tour->finder.params.camera = camera;
	return scene_reader_open(
		&tour->reader,
		&(struct scene_reader_params){.paths = tour->paths, .shows_poses = true}, err);
}

bool
tour_next(struct tour *tour, double aspect, struct error *err)
{
	struct scene *scene = &tour->reader.scene;

	do {
		if (!scene_reader_next_within(&tour->reader, tour->range, err))
			return false;
	} while (!range_has(tour->range, scene->frame));
	tour->tag = scene_frame_tag(scene, tour->range);
	if (!placements_list(&tour->placed, scene, err) ||
	    !viewfinder_follow(&tour->finder, scene, &tour->placed, aspect, &tour->eye, err))
		return false;
	return tour->eye.identity != 0 ||
	       error_at(err, ((struct location){.file = tour->paths[0]}), "it has no camera");
}

void
tour_close(struct tour *tour)
{
	list_free(&tour->placed);
	scene_reader_close(&tour->reader);
}
