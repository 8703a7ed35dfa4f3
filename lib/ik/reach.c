#include "ik/reach.h"
#include "ik/reacher.h"
const char *const method_names[] = {"damped", "two-link", "jacobian", "gradient", NULL};
bool
reach_stream(const struct reach_params *params, const struct timeline_params *input,
             struct scene_writer *writer, struct spool *report, struct error *err)
{
	struct reacher reacher = {
		.seed = params->seed,
		.solver = {.restarts = params->restarts, .roams = params->is_cold}};
	struct timeline timeline;
	(void)report;
	if (timeline_open(&timeline, input, err) && reacher_adopt(&reacher, timeline.scene, err) &&
	    ((!timeline.reader.has_frames && timeline.end == 0) ||
	     scene_write(writer, timeline.scene, err)))
		while (timeline_next(&timeline, err) &&
		       reacher_apply(&reacher, timeline.scene, err) &&
		       scene_write(writer, timeline.scene, err))
			continue;
	if (timeline_finish(&timeline, err) && reacher_report(&reacher, params->is_strict, err))
		scene_write_trailer(writer, timeline.scene, err);
	reacher_free(&reacher);
	timeline_close(&timeline);
	return !error_failed(err);
}
