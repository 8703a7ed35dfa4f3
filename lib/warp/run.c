#include "warp/run.h"

#include "image/tag_camera.h"
#include "image/tag_layers.h"
#include "warp/course.h"
#include "warp/sources.h"

struct warping {
	const struct warp_params *params;
	struct image_writer *writer;
	struct sources sources;
	struct course course;
	struct canvas canvas;
	struct image picture;
	long written;
};

/* It has the depth of the first picture, unless that would be lost, and any one's colour and alpha.
 */
static bool
shape_picture(struct warping *job, struct error *err)
{
	const struct warp_params *params = job->params;
	const struct image *first = &job->sources.references.items->picture;
	const bool is_gbuffer = job->writer->format == IMAGE_FORMAT_GBUFFER;
	const bool narrows =
		first->type == SAMPLE_U16 && image_writer_type(job->writer, first) == SAMPLE_U8;
	bool has_color = params->holes == HOLES_MARK || is_gbuffer,
	     is_transparent = params->holes == HOLES_CLEAR;

	for (size_t i = 0; i < job->sources.references.count; i++) {
		has_color |= image_has_color(&job->sources.references.items[i].picture);
		is_transparent |= image_is_transparent(&job->sources.references.items[i].picture);
	}
	if (!image_resize(&job->picture, job->course.width, job->course.height * params->layers,
	                  (has_color ? 3 : 1) + (is_transparent || is_gbuffer),
	                  narrows ? SAMPLE_U8 : first->type, err))
		return false;
	job->picture.maxval = narrows ? UINT8_MAX : first->maxval;
	job->picture.has_backdrop = is_gbuffer && !is_transparent;
	if (is_gbuffer &&
	    list_reserve(&job->picture.geometry,
	                 (size_t)job->picture.width * (size_t)job->picture.height, err))
		job->picture.geometry.count =
			(size_t)job->picture.width * (size_t)job->picture.height;
	return !error_failed(err);
}

static bool
draw(struct warping *job, long index, const struct image_tag *tag, struct error *err)
{
	const struct warp_params *params = job->params;
	struct sources *sources = &job->sources;
	struct outlook outlook;

	if (!sources_prepare(sources, err) || !shape_picture(job, err) ||
	    !course_outlook(&job->course, index, sources->references.items,
	                    sources->references.count, &outlook, err) ||
	    !canvas_paint(&job->canvas, sources->references.items, sources->references.count,
	                  &outlook, params, err) ||
	    (params->holes == HOLES_FILL && !SIMD_PICK(canvas_fill)(&job->canvas, err)))
		return false;
	for (int layer = 0; layer < params->layers; layer++) {
		if (layer > 0 && !canvas_peel(&job->canvas, err))
			return false;
		SIMD_PICK(canvas_develop)
		(&job->canvas, &job->picture, layer * job->course.height, params->holes);
	}
	job->picture.tag = *tag;
	image_tag_set_layers(&job->picture.tag, 1);
	if (sources->references.items->has_camera || job->picture.geometry.count > 0)
		image_tag_set_camera(&job->picture.tag, &outlook.projector.camera);
	else
		image_tag_drop_camera(&job->picture.tag);
	image_tag_set_layers(&job->picture.tag, params->layers);
	job->written++;
	return image_write(job->writer, &job->picture, err);
}

/* False once there are no more. */
static bool
take_frame(struct warping *job, long index, struct error *err)
{
	const struct warp_params *params = job->params;
	const bool is_fresh = index == 0 || sources_advance(&job->sources, err);
	struct image_tag tag = job->sources.references.items->picture.tag;

	if (error_failed(err) || (!is_fresh && !course_leads(&job->course)))
		return false;
	if (params->gathers || job->sources.feeds->has_ended)
		tag.frame = tag.left = TAG_UNKNOWN;
	if (!course_advance(&job->course, index, &tag, err)) {
		if (is_fresh && !error_failed(err))
			error_warn(err, NOWHERE,
			           "the views end after %ld frames, before the pictures do", index);
		return false;
	}
	const long frame = tag.frame != TAG_UNKNOWN ? tag.frame : index;

	tag.fps = rate_known(params->fps) ? params->fps : tag.fps;
	if (tag.left > 0)
		tag.left = range_count_after(params->range, frame, frame + tag.left);
	return !range_has(params->range, frame) || draw(job, index, &tag, err);
}

bool
warp_run(const struct warp_params *params, struct image_writer *writer, struct error *err)
{
	struct warping job = {.params = params,
	                      .writer = writer,
	                      .sources.params = params,
	                      .course.params = params};

	if (params->layers > 1 && writer->format != IMAGE_FORMAT_GBUFFER)
		return error_misuse(err, "--layers makes a G-buffer, and no other format");
	if (sources_open(&job.sources, err) && sources_prepare(&job.sources, err) &&
	    course_open(&job.course, job.sources.references.items, err))
		for (long index = 0; take_frame(&job, index, err);)
			index++;
	if (job.written == 0 && !error_failed(err))
		error_set(err, "no frame is in the range");
	image_free(&job.picture);
	canvas_free(&job.canvas);
	course_close(&job.course);
	sources_close(&job.sources);
	return !error_failed(err);
}
