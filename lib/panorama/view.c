/* Looking into a panorama, or into each frame of a film of them. */
#include "panorama/gaze.h"
#include "panorama/panorama.h"
#include "plane/plane.h"

struct viewer {
	const struct panorama_params *params;
	struct image_reader reader;
	struct image_writer writer;
	struct cruise cruise;
	bool is_fresh; /* the atlas has not had the reader's picture */
	bool is_held;  /* the input has ended, and its last picture stays */
	struct atlas atlas;
	struct gaze gaze;
	struct image picture;
};

static void
draw_row(const void *context, int y)
{
	const struct viewer *viewer = context;
	struct image picture = viewer->picture;
	rgba run[GAZE_RUN];

	for (int x = 0; x < picture.width; x += GAZE_RUN) {
		const int count = gaze_run(x, picture.width);

		SIMD_PICK(gaze_draw)(run, &viewer->gaze, &viewer->atlas, x, y, count);
		SIMD_PICK(rgba_store)(&picture, x, y, run, count);
	}
}

static bool
draw(struct viewer *viewer, struct error *err)
{
	const struct image *frame = &viewer->reader.image;
	const int threads = viewer->params->output.threads;
	struct gaze_aim aim = {0};
	struct vista source;

	if (!vista_read(&source, frame, viewer->params->from, err))
		return error_locate(err, ((struct location){.file = viewer->reader.name}));
	if (!cruise_vista(&viewer->cruise, &source, &aim.vista, err))
		return false;
	aim.vista.projector.camera.position = source.projector.camera.position;
	aim.width = aim.vista.projector.width;
	aim.height = aim.vista.projector.height;
	const bool is_planned = vista_equal(&source, &viewer->atlas.vista) &&
	                        vista_equal(&aim.vista, &viewer->gaze.aim.vista);

	if (!image_resize(&viewer->picture, aim.width, aim.height,
	                  frame->channels - (image_has_alpha(frame) && frame->has_backdrop),
	                  frame->type, err) ||
	    (viewer->is_fresh && !atlas_set(&viewer->atlas, frame, &source, err)) ||
	    (!is_planned && !gaze_plan(&viewer->gaze, &aim, &viewer->atlas, threads, err)) ||
	    !atlas_fill(&viewer->atlas, viewer->gaze.tiles.items, threads, err))
		return false;
	viewer->is_fresh = false;
	each_row(threads, aim.height, draw_row, viewer);
	viewer->picture.tag = frame->tag;
	viewer->picture.profile = frame->profile; /* borrowed, for the writer to see */
	cruise_label(&viewer->cruise, &aim.vista, &viewer->picture.tag);
	image_write(&viewer->writer, &viewer->picture, err);
	viewer->picture.profile = (struct buffer){0};
	return !error_failed(err);
}

/* False when the clip is over, or on error. */
static bool
advance(struct viewer *viewer, struct error *err)
{
	if (!viewer->is_held) {
		viewer->is_held = !image_read(&viewer->reader, err);
		viewer->is_fresh |= !viewer->is_held;
	}
	return !error_failed(err) && (!viewer->is_held || cruise_leads(&viewer->cruise)) &&
	       cruise_next(&viewer->cruise, &viewer->reader.image.tag, err);
}

/* A pipe is read to its end, so that its writer can end well. */
static bool
drain(struct viewer *viewer, struct error *err)
{
	while (!viewer->is_held && !viewer->reader.input.is_file &&
	       image_read(&viewer->reader, err))
		continue;
	return !error_failed(err);
}

bool
panorama_view(const struct panorama_params *params, struct error *err)
{
	struct viewer viewer = {.params = params, .reader = image_reader_start(&params->input)};
	struct selection *selection = &viewer.cruise.selection;

	if (cruise_open(&viewer.cruise, &params->cruise, err) &&
	    image_writer_open(&viewer.writer, &params->output, err)) {
		while (advance(&viewer, err) && (!selection->wanted || draw(&viewer, err)) &&
		       !cruise_is_over(&viewer.cruise))
			continue;
		if (!error_failed(err) && drain(&viewer, err))
			cruise_finish(&viewer.cruise, err);
	}
	image_reader_close(&viewer.reader);
	cruise_close(&viewer.cruise);
	atlas_free(&viewer.atlas);
	gaze_free(&viewer.gaze);
	image_free(&viewer.picture);
	return image_writer_close(&viewer.writer, err);
}
