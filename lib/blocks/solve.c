#include "blocks/solve.h"

#include "blocks/erect.h"
#include "blocks/overlay.h"
#include "blocks/tables.h"
#include "scene/suffix.h"
#include "scene/writer.h"

static bool
write_scene(const struct scene *scene, const struct solve_params *params, struct error *err)
{
	struct scene_writer writer = {.series.path = params->output, .plain = params->plain};

	scene_write(&writer, scene, err);
	return scene_writer_close(&writer, err);
}

bool
blocks_solve(const struct solve_params *params, struct error *err)
{
	struct brief brief = {0};
	struct solution solution = {0};
	struct scene scene;

	scene_init(&scene);
	if (scene_check_suffix(params->output, err) && brief_read(&brief, params->paths, err) &&
	    solution_find(&solution, &brief, (uint64_t)params->seed, err) &&
	    solution_erect(&solution, &scene, params->ground, err) &&
	    (!params->errors || solution_write_errors(&solution, params->errors, err)) &&
	    (!params->dimensions ||
	     solution_write_dimensions(&solution, params->dimensions, err)) &&
	    (!params->overlays ||
	     solution_write_overlays(&solution, &scene, params->overlays, params->threads, err)))
		write_scene(&scene, params, err);
	scene_free(&scene);
	solution_free(&solution);
	brief_free(&brief);
	return !error_failed(err);
}
