/* ik - turn goals into joint rotations */
#include "anim/timeline.h"
#include "base/limits.h"
#include "cli/cli.h"
#include "ik/reacher.h"
#include "scene/writer.h"

int
main(int argc, char **argv)
{
	struct timeline_params params = {.input.leave_packed = true, .edit = EDIT_NONE};
	struct reacher reacher = {.solver.restarts = 200};
	bool is_strict = false;
	const struct cli_option options[] = {
		{"cold", 0, NULL,
	         "start each frame from the given pose, not from the last solution",
	         CLI_FLAG(&reacher.solver.roams)},
		{"restarts", 0, "N", "try at most N other starting poses in a frame",
	         CLI_INTEGER(&reacher.solver.restarts, 0, 1000000)},
		{"strict", 0, NULL, "fail if a goal is out of reach", CLI_FLAG(&is_strict)},
		{"fps", 0, "RATE", "make frames at this rate, not the scene's own",
	         CLI_RATE(&params.fps)},
		{"frames", 0, "N", "make exactly N frames, holding the last pose",
	         CLI_INTEGER(&params.frames, 1, LIMIT_FRAMES)},
		CLI_OPTION_PLAIN(&params.input.plain),
		{0},
	};
	struct cli cli;

	cli_parse(&cli, argc, argv, "ik", "Turn goals into joint rotations.", options);
	params.input.paths = cli.operands;
	reacher.seed = (uint64_t)cli.seed;

	struct scene_writer writer = {.series.path = cli.output, .plain = params.input.plain};
	struct timeline timeline;
	struct error *err = &cli.err;

	/* A still's one frame is its declarations, so they wait to be solved. */
	if (timeline_open(&timeline, &params, err) &&
	    reacher_adopt(&reacher, timeline.scene, err) &&
	    ((!timeline.reader.has_frames && timeline.end == 0) ||
	     scene_write(&writer, timeline.scene, err)))
		while (timeline_next(&timeline, err) &&
		       reacher_apply(&reacher, timeline.scene, err) &&
		       scene_write(&writer, timeline.scene, err))
			continue;
	if (timeline_finish(&timeline, err) && reacher_report(&reacher, is_strict, err))
		scene_write_trailer(&writer, timeline.scene, err);
	scene_writer_close(&writer, err);
	reacher_free(&reacher);
	timeline_close(&timeline);
	return cli_finish(&cli);
}
