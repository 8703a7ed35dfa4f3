#include "facade/site.h"

#include <string.h>

#include "base/path.h"
#include "base/words.h"
#include "facade/survey.h"
#include "shot/view.h"

static bool
add_shapes(struct site *site, const struct location where, struct error *err)
{
	const struct placement *first = site->placed.items, *end = first + site->placed.count;
	struct bounds box = BOUNDS_EMPTY;
	struct shape shape;

	for (const struct placement *at = first; at < end; at++)
		if (placement_shape(at, &shape))
			box = bounds_join(box, shape_bounds(&shape, &at->world));
	site->anchor = bounds_centre(box);
	for (const struct placement *at = first; at < end && !error_failed(err); at++) {
		struct affine map = at->world;

		map.origin = vec3_sub(map.origin, site->anchor);
		if (!placement_shape(at, &shape))
			continue;
		if (shape.type == SHAPE_PLANE)
			error_warn(err, at->node->where,
			           "plane %.60s is endless, and is left out; "
			           "use a box, or solve --ground",
			           at->node->name);
		else
			site_add_shape(site, at->node->name, &shape, &map, err);
	}
	if (site->facets.count == 0)
		return error_at(err, where, "it has no shape for the photographs to fall on");
	const struct ray_item item = {.shape = {SHAPE_MESH, .mesh = mesh_buffer_view(&site->mesh)},
	                              .world = AFFINE_IDENTITY,
	                              .name = "site",
	                              .id = 1};

	return !error_failed(err) && (site->world = ray_world_create(err)) &&
	       ray_world_update(site->world, &item, 1, vec3(0, 0, 0), err);
}

static bool
add_photo(struct site *site, const struct placement *placement, int detail, struct error *err)
{
	const struct thing *camera = placement->node;
	const double *shift = thing_numbers(camera, KEY_SHIFT);
	struct eye eye = {.fov = thing_real(camera, KEY_FOV),
	                  .aspect = thing_real(camera, KEY_ASPECT),
	                  .shift = {shift[0], shift[1]}};

	if (thing_int(camera, KEY_PROJECTION) != PROJECTION_PERSPECTIVE)
		return error_at(err, camera->where,
		                "camera %.60s has a photograph, so it must be in perspective",
		                camera->name);
	if (!list_push(&site->photos, ((struct photo){.name = camera->name}), err))
		return false;
	struct photo *photo = &site->photos.items[site->photos.count - 1];

	eye_place(&eye, &placement->world);
	eye.position = vec3_sub(eye.position, site->anchor);
	return facade_photo_load(photo, thing_target(camera, KEY_TEXTURE), &eye, detail,
	                         site->threads, err) &&
	       SIMD_PICK(site_survey)(site, &photo->projector, &photo->nearness, NULL, err) &&
	       facade_photo_measure_margins(photo, err);
}

static bool
add_photos(struct site *site, int detail, struct location where, struct error *err)
{
	for (size_t i = 0; i < site->placed.count; i++) {
		const struct placement *at = &site->placed.items[i];

		if (at->node->kind == KIND_CAMERA && thing_target(at->node, KEY_TEXTURE) &&
		    !add_photo(site, at, detail, err))
			return false;
	}
	return site->photos.count > 0 ||
	       error_at(err, where,
	                "no camera in it has a photograph; give solve's photos a file=, "
	                "or a camera a texture=");
}

bool
site_open(struct site *site, const struct site_params *params, struct error *err)
{
	const struct location where = {.file = path_is_dash(*params->paths) ? "stdin"
	                                                                    : *params->paths};

	site->threads = params->threads;
	if (!scene_reader_open(&site->reader, &(struct scene_reader_params){.paths = params->paths},
	                       err))
		return words_equal(path_suffix(*params->paths), "blocks")
		               ? error_prefix(
					 err, NOWHERE,
					 "run photomodel solve on blocks first, to make a scene: ")
		               : false;
	if (site->reader.has_frames)
		return error_at(err, where,
		                "the model must be a still; cameras that move go in --path");
	site->up = scene_up(&site->reader.scene);
	return scene_reader_finish(&site->reader, err) &&
	       placements_collect(&site->placed, &site->reader.scene, err) &&
	       add_shapes(site, where, err) && add_photos(site, params->detail, where, err);
}

const struct photo *
site_require_photo(const struct site *site, const char *name, struct error *err)
{
	struct suggestion suggestion = {.word = name};

	for (size_t i = 0; i < site->photos.count; i++) {
		if (!name || strcmp(site->photos.items[i].name, name) == 0)
			return &site->photos.items[i];
		suggestion_offer(&suggestion, site->photos.items[i].name);
	}
	error_set(err, "--camera: no camera called \"%.60s\" has a photograph%s", name,
	          suggestion_text(&suggestion));
	return NULL;
}

struct camera
site_camera(const struct site *site, const struct photo *photo)
{
	struct camera camera = photo->projector.camera;

	camera.position = vec3_add(camera.position, site->anchor);
	return camera;
}

void
site_close(struct site *site)
{
	for (size_t i = 0; i < site->photos.count; i++)
		facade_photo_free(&site->photos.items[i]);
	ray_world_free(site->world);
	mesh_buffer_free(&site->mesh);
	list_free(&site->photos);
	list_free(&site->facet_numbers);
	list_free(&site->facets);
	list_free(&site->parts);
	list_free(&site->placed);
	scene_reader_close(&site->reader);
}
