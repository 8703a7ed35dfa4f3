#include "facade/refine.h"

#include "facade/survey.h"
#include "facade/sweep.h"
#include "image/tag_camera.h"
#include "plane/channels.h"
#include "stereo/match.h"

/* The usual relief, as a share of the width that a photograph shows at the shapes' distance. */
#define RELIEF 0.025

/* Offsets are about so many of the key's pixels apart, within these counts. */
#define STRIDE 0.8
enum { FEWEST_OFFSETS = 2 * STEREO_RUN, MOST_OFFSETS = 6 * STEREO_RUN };

/* Below this support a pixel keeps the shapes' depth. */
#define UNSUPPORTED 0.02f

static void
plan_offsets(struct sweep *sweep, double relief)
{
	const struct projector *projector = &sweep->key->projector;
	const double pixel = projector->pixel * vec3_length(projector->camera.position) + 1e-30;

	if (relief < 0)
		relief = RELIEF * pixel * fmax(projector->width, projector->height);
	sweep->count = (int)clamp(STEREO_RUN * round(2 * relief / (STRIDE * pixel) / STEREO_RUN),
	                          FEWEST_OFFSETS, MOST_OFFSETS);
	sweep->stride = 2 * relief / sweep->count;
}

static bool
match(struct plane *choices, struct sweep *sweep, struct error *err)
{
	const struct projector *projector = &sweep->key->projector;
	const struct site *site = sweep->site;

	/* The plane of choices is only lent to the survey, which finds the key's nearness again. */
	if (!SIMD_PICK(site_survey)(site, projector, choices, sweep->normals, err))
		return false;
	if (sweep->stride == 0)
		return true;
	if (!(sweep->costs = memory_new((size_t)projector->width * (size_t)projector->height,
	                                (size_t)sweep->count, err)) ||
	    !SIMD_PICK(sweep_run)(sweep, err) ||
	    !stereo_choose(choices, &sweep->brightness, sweep->costs, sweep->count, site->threads,
	                   err))
		return false;
	return sweep_tidy(sweep, choices, err);
}

/* Returns whether stereo had a say in it. */
static bool
find_surface(struct gbuffer_pixel *pixel, const struct sweep *sweep, const struct plane *choices,
             int x, int y)
{
	const float nearness = plane_row(&sweep->key->nearness, y)[x];

	*pixel = (struct gbuffer_pixel){.depth = INFINITY};
	if (nearness == 0)
		return false;
	pixel->depth = 1 / nearness;
	pixel->id = 1;
	for (int axis = 0; axis < 3; axis++)
		pixel->normal[axis] = plane_row(&sweep->normals[axis], y)[x];
	if (!sweep->costs || plane_row(&sweep->support, y)[x] < UNSUPPORTED)
		return false;
	const double offset = (plane_row(choices, y)[x] - sweep->count / 2.0) * sweep->stride,
		     facing = -vec3_dot(
			     projector_sightline(&sweep->key->projector, x + 0.5, y + 0.5).step,
			     vec3_load_floats(pixel->normal));

	pixel->depth = (float)fmax(pixel->depth + offset / fmax(facing, SWEEP_LEAST_FACING),
	                           0.1 * pixel->depth);
	return true;
}

static bool
develop(struct image *picture, const struct sweep *sweep, const struct plane *choices, bool is_map,
        struct error *err)
{
	const size_t count = (size_t)choices->width * (size_t)choices->height;
	size_t matched = 0;

	if (!image_resize(picture, choices->width, choices->height, is_map ? 1 : 4,
	                  is_map ? SAMPLE_FLOAT : SAMPLE_U16, err) ||
	    !list_reserve(&picture->geometry, count, err))
		return false;
	if (!is_map)
		planes_to_image(picture, sweep->key->colors[0], 3, sweep->site->threads);
	for (size_t i = 0; i < count; i++) {
		struct gbuffer_pixel *pixel = &picture->geometry.items[i];

		matched += find_surface(pixel, sweep, choices, (int)(i % (size_t)choices->width),
		                        (int)(i / (size_t)choices->width));
		if (is_map)
			image_set_sample(picture, i, pixel->id ? pixel->depth : 0);
		else
			image_set_sample(picture, 4 * i + 3, pixel->id != 0);
	}
	picture->geometry.count = is_map ? 0 : count;
	picture->has_backdrop = !is_map;
	if (matched == 0 && sweep->costs)
		error_warn(
			err, NOWHERE,
			"no other photograph shows what %.60s does, so it keeps the shapes' depth",
			sweep->key->name);
	return true;
}

bool
facade_refine(const struct site *site, const struct refine_params *params,
              struct image_writer *writer, struct error *err)
{
	const struct photo *first = site_require_photo(site, params->camera, err);
	const long count = params->camera ? 1 : (long)site->photos.count;
	struct image picture = {.tag = image_tag_unknown()};
	struct plane choices = {0};

	for (long i = 0; i < count && first && !error_failed(err); i++) {
		if (!range_has(params->range, i))
			continue;
		const struct camera camera = site_camera(site, first + i);
		struct sweep sweep = {.site = site, .key = first + i};

		picture.tag.frame = i;
		picture.tag.left = range_count_after(params->range, i, count - 1);
		image_tag_set_camera(&picture.tag, &camera);
		plan_offsets(&sweep, params->relief);
		if (match(&choices, &sweep, err) &&
		    develop(&picture, &sweep, &choices, params->writes_maps, err))
			image_write(writer, &picture, err);
		planes_free(sweep.normals, 3);
		planes_free(&sweep.brightness, 1);
		planes_free(&sweep.support, 1);
		free(sweep.costs);
	}
	planes_free(&choices, 1);
	image_free(&picture);
	return !error_failed(err) &&
	       (writer->count > 0 || error_set(err, "no frame is in the range"));
}
