/* Giving each picture that has been read its camera and its depth. */

#include "geom/camera.h"
#include "image/tag_camera.h"
#include "image/tag_layers.h"
#include "warp/accord.h"
#include "warp/map.h"
#include "warp/morph.h"
#include "warp/sources.h"

/* In degrees, along a picture's longer side. */
#define USUAL_FOV 55.0

/* Two pictures of one thing have more accord than this, however badly they are matched. */
#define STRANGERS 0.5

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
		camera = (struct camera){
			.position = {(double)index * params->baseline, 0, 0},
			.rotation = QUAT_IDENTITY,
			.fov = params->fov > 0 ? params->fov
		                               : fov_from_tangent(fov_tangent(USUAL_FOV) * height /
		                                                  fmax(width, height))};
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
	if (reference->has_camera != first->has_camera)
		return error_set(err, "it has %s camera in its tag, unlike %s; give --poses",
		                 reference->has_camera ? "a" : "no", first->name);
	return image_same_space(&reference->picture, &first->picture) ||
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
