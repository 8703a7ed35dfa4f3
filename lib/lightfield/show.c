#include "lightfield/show.h"

#include <string.h>

#include "base/path.h"
#include "geom/camera.h"
#include "image/tag_camera.h"
#include "lightfield/sweep.h"
#include "lightfield/viewer.h"
#include "shot/tour.h"

/* The length of a sweep, unless it is given. */
enum { USUAL_FRAMES = 48 };

struct show {
	const struct lf_show_params *params;
	struct lf_sweep at, aperture, focus, focus_at;
	bool sweeps;
	int width, height;
	struct lf_file file;
	struct lf_viewer viewer;
	struct tour tour;
	struct image_writer writer;
	struct converter to_grey;
};

static bool
read_options(struct show *show, const char *pack, struct error *err)
{
	const struct lf_show_params *params = show->params;

	if (!lf_sweep_parse(&show->at, params->at, LF_SWEEP_PAIR, "at", err) ||
	    !lf_sweep_parse(&show->aperture, params->aperture, LF_SWEEP_LENGTH, "aperture", err) ||
	    !lf_sweep_parse(&show->focus, params->focus, LF_SWEEP_DEPTH, "focus", err) ||
	    !lf_sweep_parse(&show->focus_at, params->focus_at, LF_SWEEP_PAIR, "focus-at", err))
		return false;
	show->sweeps =
		show->at.moves || show->aperture.moves || show->focus.moves || show->focus_at.moves;
	if (params->at && params->path)
		return error_misuse(err, "give only one of --at and --path");
	if (params->focus && params->focus_at)
		return error_misuse(err, "give only one of --focus and --focus-at");
	if (params->camera && !params->path)
		return error_misuse(err, "--camera needs --path");
	if ((params->focus || params->focus_at) && !params->aperture && !params->path)
		return error_misuse(err, "without --aperture everything is in focus; lightfield "
		                         "info tells the widest");
	return !path_is_dash(pack) || !path_is_dash(params->path) ||
	       error_misuse(err, "the light field and --path cannot both be standard input");
}

static bool
check_pair(const struct lf_sweep *sweep, const char *option, double margin, int across, int down,
           const char *name, struct error *err)
{
	for (int i = 0; i < 4; i++) {
		const double *pair = i < 2 ? sweep->from : sweep->to;

		if (fabs(pair[i % 2] - ((i % 2 ? down : across) - 1) / 2.0) >
		    ((i % 2 ? down : across) - 1) / 2.0 + margin)
			return error_misuse(err, "%s: --%s %g,%g is outside 0,0 to %d,%d", name,
			                    option, pair[0], pair[1], across - 1, down - 1);
	}
	return true;
}

static bool
fit_to_pack(struct show *show, struct error *err)
{
	const struct lf_layout *layout = &show->file.layout;

	show->width = show->params->width ? show->params->width : layout->width;
	show->height = show->params->height ? show->params->height : layout->height;
	return check_pair(&show->at, "at", 0, layout->columns, layout->rows, show->file.name,
	                  err) &&
	       check_pair(&show->focus_at, "focus-at", 1, show->width, show->height,
	                  show->file.name, err);
}

/* A picture that is wider than the views is cut from their middle, rather than padded. */
static struct projector
grid_eye(const struct show *show, double progress)
{
	const struct lf_chart *chart = show->viewer.sight.charts;
	struct camera camera = show->at.is_given
	                               ? lf_chart_camera(chart, lf_sweep_at(&show->at, 0, progress),
	                                                 lf_sweep_at(&show->at, 1, progress))
	                               : chart->middle.camera;
	const double wider =
		(double)show->width * chart->middle.height / show->height / chart->middle.width;

	if (wider > 1)
		camera.fov = fov_from_tangent(fov_tangent(camera.fov) / wider);
	return projector_make(&camera, show->width, show->height);
}

/* Options outrank the scene's camera. With neither, the middle of the picture is sharp. */
static bool
find_lens(struct lf_lens *lens, struct show *show, const struct projector *eye, double progress,
          struct error *err)
{
	const struct lf_sweep *spot = &show->focus_at;
	const struct lf_sweep middle = {.from = {(eye->width - 1) / 2.0, (eye->height - 1) / 2.0}};
	struct lf_sweep focus = show->focus;

	*lens = (struct lf_lens){.aperture = show->aperture.is_given
	                                             ? lf_sweep_at(&show->aperture, 0, progress)
	                                             : show->tour.eye.aperture,
	                         .samples = show->params->samples};
	if (lens->aperture == 0)
		return true;
	if (!focus.is_given && !spot->is_given && show->tour.eye.focus > 0) {
		lens->focus = 1 / show->tour.eye.focus;
		return true;
	}
	if (!focus.is_given) {
		spot = spot->is_given ? spot : &middle;

		const double *last = spot->moves ? spot->to : spot->from;

		if (!lf_viewer_probe(&show->viewer, eye, spot->from[0], spot->from[1], focus.from,
		                     err) ||
		    !lf_viewer_probe(&show->viewer, eye, last[0], last[1], focus.to, err))
			return false;
	}
	lens->focus = lf_sweep_at(&focus, 0, progress);
	return true;
}

/* `last` is the number of the frame at which sweeps end. */
static bool
write_frame(struct show *show, struct image_tag tag, long last, struct error *err)
{
	const struct lf_layout *layout = &show->file.layout;
	const double progress = last > 0 ? fmin((double)tag.frame / (double)last, 1) : 0;
	const struct projector eye =
		show->params->path ? eye_projector(&show->tour.eye, show->width, show->height)
				   : grid_eye(show, progress);
	const struct image *picture = &show->viewer.picture;
	struct lf_lens lens;

	if (eye.camera.projection == PROJECTION_CUBE &&
	    (eye.width % CUBE_COLUMNS || eye.height % CUBE_ROWS))
		return error_misuse(err,
		                    "%dx%d does not divide into a cube's faces; try -s 768x512",
		                    eye.width, eye.height);
	if (!find_lens(&lens, show, &eye, progress, err) ||
	    !lf_viewer_draw(&show->viewer, &eye, &lens, err))
		return false;
	if (rate_known(show->params->fps))
		tag.fps = show->params->fps;
	memcpy(tag.space, layout->space, sizeof tag.space);
	memcpy(tag.curve, layout->curve, sizeof tag.curve);
	image_tag_set_camera(&tag, &eye.camera);
	show->viewer.picture.tag = tag;
	if (layout->is_grey)
		picture = image_convert(&show->to_grey, picture,
		                        (struct pixel_format){1, SAMPLE_U8}, err);
	return picture && image_write(&show->writer, picture, err);
}

/* From the grid, or from a scene's one camera that stands still. */
static bool
write_counted(struct show *show, struct rate fps, struct error *err)
{
	const struct range range = show->params->range;
	const long last = (show->params->frames ? show->params->frames
	                   : show->sweeps       ? USUAL_FRAMES
	                                        : 1) -
	                  1;
	struct image_tag tag = image_tag_unknown();

	if (range.first > last)
		return error_set(err, "--range selects no frame; the clip ends with frame %ld",
		                 last);
	tag.fps = fps;
	for (tag.frame = range.first; tag.frame <= last && tag.frame <= range.last; tag.frame++) {
		tag.left = range_count_after(range, tag.frame, last);
		if (range_has(range, tag.frame) && !write_frame(show, tag, last, err))
			return false;
	}
	return true;
}

static bool
write_tour(struct show *show, struct error *err)
{
	const struct lf_show_params *params = show->params;
	const double aspect = (double)show->width / show->height;
	struct tour *tour = &show->tour;

	if (!tour_open(tour, params->path, params->camera, params->range, err))
		return false;
	if (!tour->reader.has_frames) {
		tour->range = RANGE_ALL;
		return tour_next(tour, aspect, err) && write_counted(show, tour->tag.fps, err);
	}
	if (params->frames > 0)
		tour->range.last =
			tour->range.last < params->frames ? tour->range.last : params->frames - 1;
	while (tour_next(tour, aspect, err)) {
		const long last = params->frames > 0 ? params->frames - 1
		                                     : scene_last_frame(&tour->reader.scene);

		if (last < 0 && show->sweeps)
			return error_misuse(
				err, "%s does not say how long it is, so a sweep needs --frames",
				params->path);
		if (!write_frame(show, tour->tag, last, err))
			return false;
	}
	return !error_failed(err);
}

bool
lf_show(const struct lf_show_params *params, const char *pack, struct error *err)
{
	struct show show = {.params = params, .to_grey.threads = params->writer.threads};

	if (read_options(&show, pack, err) && lf_file_open(&show.file, pack, err) &&
	    fit_to_pack(&show, err) &&
	    lf_viewer_open(&show.viewer, &show.file, ldexp(params->memory, 20),
	                   params->writer.threads, err) &&
	    image_writer_open(&show.writer, &params->writer, err)) {
		if (params->path)
			write_tour(&show, err);
		else
			write_counted(&show, RATE_DEFAULT, err);
	}
	image_writer_close(&show.writer, err);
	converter_free(&show.to_grey);
	tour_close(&show.tour);
	lf_viewer_close(&show.viewer);
	lf_file_close(&show.file);
	return !error_failed(err);
}
