#include "facade/views.h"

#include "facade/backing.h"
#include "image/tag_camera.h"
#include "plane/channels.h"
#include "shot/tour.h"

struct viewing {
	const struct site *site;
	const struct views_params *params;
	struct image_writer *writer;
	struct backing backing;
	struct plane colors[3];
	struct image picture;
};

/* The camera is in the world. */
static bool
draw(struct viewing *job, struct camera camera, struct image_tag tag, struct error *err)
{
	job->picture.tag = tag;
	image_tag_set_camera(&job->picture.tag, &camera);
	camera.position = vec3_sub(camera.position, job->site->anchor);
	const struct projector projector =
		projector_make(&camera, job->picture.width, job->picture.height);

	if (!SIMD_PICK(site_draw)(job->site, &job->backing, &projector, job->colors, err))
		return false;
	planes_to_image(&job->picture, job->colors, 3, job->site->threads);
	return image_write(job->writer, &job->picture, err);
}

static void
follow_path(struct viewing *job, struct error *err)
{
	const struct views_params *params = job->params;
	const int width = job->picture.width, height = job->picture.height;
	struct tour tour = {0};

	tour_open(&tour, params->path, params->camera, params->range, err);
	while (!error_failed(err) && tour_next(&tour, (double)width / height, err)) {
		const struct camera camera = eye_projector(&tour.eye, width, height).camera;

		if (camera.projection == PROJECTION_PERSPECTIVE)
			draw(job, camera, tour.tag, err);
		else
			error_at(err, (struct location){.file = params->path},
			         "its camera is %s, and view makes only pictures in perspective",
			         projection_names[camera.projection]);
	}
	tour_close(&tour);
}

static void
go_round(struct viewing *job, const struct photo *photo, struct error *err)
{
	const struct range range = job->params->range;
	const long count = job->params->orbit > 0 ? job->params->orbit : 1;

	for (long frame = 0; frame < count && !error_failed(err); frame++) {
		const struct quat turn =
			quat_about(job->site->up, 360.0 * (double)frame / (double)count);
		struct camera camera = photo->projector.camera;
		struct image_tag tag = image_tag_unknown();

		camera.position = vec3_add(quat_rotate(turn, camera.position), job->site->anchor);
		camera.rotation = quat_mul(turn, camera.rotation);
		tag.frame = frame;
		tag.left = range_count_after(range, frame, count - 1);
		tag.fps = RATE_DEFAULT;
		if (range_has(range, frame))
			draw(job, camera, tag, err);
	}
	if (job->writer->count == 0)
		error_set(err, "no frame is in the range");
}

bool
facade_view(const struct site *site, const struct views_params *params, struct image_writer *writer,
            struct error *err)
{
	const struct photo *photo =
		site_require_photo(site, params->path ? NULL : params->camera, err);
	struct viewing job = {site, params, writer, .backing.is_marked = params->marks_holes};

	if (!photo)
		return false;
	const int width = params->width > 0 ? params->width : photo->projector.width,
		  height = params->width > 0 ? params->height : photo->projector.height;

	if (image_resize(&job.picture, width, height, 3, SAMPLE_U8, err) &&
	    planes_resize(job.colors, 3, width, height, err) &&
	    backing_prepare(&job.backing, site, err)) {
		if (params->path)
			follow_path(&job, err);
		else
			go_round(&job, photo, err);
	}
	facade_atlas_free(&job.backing.atlas);
	planes_free(job.colors, 3);
	image_free(&job.picture);
	return !error_failed(err);
}
