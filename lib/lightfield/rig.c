#include "lightfield/rig.h"

#include "geom/camera.h"
#include "geom/framing.h"
#include "lightfield/layout.h"
#include "lightfield/sweep.h"
#include "scene/reader.h"
#include "shot/view.h"

/* The width of one slab, as a share of its window's depth. */
#define USUAL_WIDTH 0.125

/* In radii of the object: how far each of six slabs stands from its centre, and half its width. */
#define STANDOFF 4.0
#define HALF_WIDTH 5.0

struct rig {
	struct eye eyes[LF_MOST_SLABS]; /* at the middle of each slab, and focused on its window */
	int slab_count;
	double spacing[2];
};

static bool
place_one(struct rig *rig, const struct lf_rig_params *params, struct scene *scene,
          placements *placed, struct error *err)
{
	/* Asking for a lens makes the finder choose a depth for it, if the camera has none. */
	struct viewfinder finder = {.params = {params->camera, PROJECTION_PERSPECTIVE, 1, -1, -1}};
	struct eye *eye = rig->eyes;
	struct lf_sweep window;

	if (!lf_sweep_parse(&window, params->focus, LF_SWEEP_DEPTH, "focus", err) ||
	    !viewfinder_follow(&finder, scene, placed, 1, eye, err))
		return false;
	if (window.moves)
		return error_misuse(err, "the --focus of cameras cannot sweep");
	const double depth = window.from[0] > 0 ? 1 / window.from[0] : eye->focus;
	const int gaps = greater_int(greater_int(params->columns, params->rows) - 1, 1);

	rig->slab_count = 1;
	rig->spacing[0] = rig->spacing[1] =
		params->spacing > 0 ? params->spacing : USUAL_WIDTH * depth / gaps;
	if (window.is_given)
		eye->focus = window.from[0] > 0 ? depth : INFINITY;
	return true;
}

static bool
measure_object(struct bounds *box, placements *placed, struct error *err)
{
	*box = BOUNDS_EMPTY;
	if (!placements_form(placed, err))
		return false;
	for (size_t i = 0; i < placed->count; i++) {
		struct shape shape;

		if (placed->items[i].node->kind == KIND_PLANE)
			error_warn(err, placed->items[i].node->where,
			           "this plane will hide the object from the cameras behind it");
		else if (placement_shape(&placed->items[i], &shape))
			*box = bounds_join(*box, shape_bounds(&shape, &placed->items[i].world));
	}
	return (!bounds_empty(*box) && vec3_length(bounds_size(*box)) > 0) ||
	       error_set(err, "the scene has no shape to go around");
}

/* Each window is just wide enough for the outermost camera to see all of the object's sphere. */
static bool
place_six(struct rig *rig, const struct lf_rig_params *params, const struct scene *scene,
          placements *placed, struct error *err)
{
	const struct vec3 up = scene_up(scene), front = framing_front(up),
			  right = vec3_cross(up, front);
	const struct vec3 backs[LF_MOST_SLABS] = {
		front, right, vec3_negate(front), vec3_negate(right), up, vec3_negate(up)};
	const double outermost =
		atan(HALF_WIDTH / STANDOFF) + asin(1 / hypot(HALF_WIDTH, STANDOFF));
	struct bounds box;

	if (params->camera || params->focus || params->spacing > 0)
		return error_misuse(
			err,
			"--around places its own cameras, without --camera, --focus or --spacing");
	if (params->columns < 2 || params->rows < 2)
		return error_misuse(err, "--around needs a grid of at least 2x2");
	if (!measure_object(&box, placed, err))
		return false;
	const double radius = vec3_length(bounds_size(box)) / 2;

	rig->slab_count = LF_MOST_SLABS;
	rig->spacing[0] = 2 * HALF_WIDTH * radius / (params->columns - 1);
	rig->spacing[1] = 2 * HALF_WIDTH * radius / (params->rows - 1);
	for (int i = 0; i < LF_MOST_SLABS; i++)
		rig->eyes[i] = (struct eye){
			.position = vec3_step(bounds_centre(box), backs[i], STANDOFF * radius),
			.back = backs[i],
			.up = i < 4    ? up
		              : i == 4 ? vec3_negate(front)
		                       : front,
			.fov = fov_from_tangent(tan(outermost) - HALF_WIDTH / STANDOFF),
			.aspect = 1,
			.focus = STANDOFF * radius};
	return true;
}

static bool
aim(struct scene *scene, struct thing *camera, const struct rig *rig, const struct lf_layout *grid,
    int view, struct error *err)
{
	const struct lf_spot spot = lf_spot_of(grid, view);
	const struct eye *eye = &rig->eyes[spot.slab];
	const struct vec3 right = vec3_cross(eye->up, eye->back);
	const double x = (spot.column - (grid->columns - 1) / 2.0) * rig->spacing[0],
		     y = ((grid->rows - 1) / 2.0 - spot.row) * rig->spacing[1];

	scene_set_vector(scene, camera, KEY_POS,
	                 vec3_step(vec3_step(eye->position, right, x), eye->up, y), err);
	scene_set_quat(scene, camera, quat_from_axes(right, eye->up, eye->back), err);
	scene_set_real(scene, camera, KEY_FOV, eye->fov, err);
	scene_set_real(scene, camera, KEY_ASPECT, eye->aspect, err);
	return scene_set_numbers(
		scene, camera, KEY_SHIFT,
		(const double[]){eye->shift[0] - x / eye->focus, eye->shift[1] - y / eye->focus},
		err);
}

/* Makes the present frame the declarations of a new clip, with a camera of its own. */
static struct thing *
restart(struct scene *scene, int frames, struct error *err)
{
	for (size_t i = 0; i < scene->things.count; i++)
		if (scene->things.items[i]->kind == KIND_CAMERA)
			scene_set_real(scene, scene->things.items[i], KEY_VISIBLE, 0, err);
	scene_set_real(scene, &scene->clip, KEY_FRAMES, frames, err);
	return scene_declare_unique(scene, KIND_CAMERA, "lightfield/camera", err);
}

static bool
write_views(struct scene *scene, const struct rig *rig, const struct lf_rig_params *params,
            struct scene_writer *writer, struct error *err)
{
	const struct lf_layout grid = {
		.columns = params->columns, .rows = params->rows, .slab_count = rig->slab_count};
	struct thing *camera = restart(scene, lf_view_count(&grid), err);

	writer->restarts = !series_is_numbered(writer->series.path);
	if (!aim(scene, camera, rig, &grid, 0, err) || !scene_write(writer, scene, err))
		return false;
	for (int view = 0; view < lf_view_count(&grid); view++) {
		scene_begin_frame(scene, view, true);
		if (!aim(scene, camera, rig, &grid, view, err) || !scene_write(writer, scene, err))
			return false;
	}
	return true;
}

static bool
reach_frame(struct scene_reader *reader, int frame, struct error *err)
{
	const long wanted = frame < 0 ? scene_reader_first_frame(reader) : frame;

	while (scene_reader_next(reader, err))
		if (reader->scene.frame == wanted)
			return true;
	return error_set(err, "the scene has no frame %ld", wanted);
}

/* So that a pipe's writer ends well, and a failure there is seen. */
static void
drain(struct scene_reader *reader, struct error *err)
{
	for (size_t i = 0; i < reader->stream_count; i++)
		while (reader->streams[i].state != STREAM_ENDED &&
		       source_next(&reader->streams[i].source, err))
			continue;
}

bool
lf_rig_write(const struct lf_rig_params *params, const char *const *paths,
             struct scene_writer *writer, struct error *err)
{
	struct scene_reader reader = {0};
	struct scene *scene = &reader.scene;
	placements placed = {0};
	struct rig rig = {0};

	if (!lf_check_grid(params->columns, params->rows, err))
		return false;
	if (scene_reader_open(&reader,
	                      &(struct scene_reader_params){
				      .paths = paths, .plain = writer->plain, .shows_poses = true},
	                      err) &&
	    reach_frame(&reader, params->frame, err) && placements_list(&placed, scene, err) &&
	    (params->is_around ? place_six(&rig, params, scene, &placed, err)
	                       : place_one(&rig, params, scene, &placed, err)) &&
	    write_views(scene, &rig, params, writer, err))
		drain(&reader, err);
	list_free(&placed);
	scene_reader_close(&reader);
	return !error_failed(err);
}
