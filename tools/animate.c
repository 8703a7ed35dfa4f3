/* animate - turn keys, paths and clips into frames */
#include "anim/animator.h"
#include "anim/timeline.h"
#include "base/limits.h"
#include "cli/cli.h"
#include "scene/writer.h"

int
main(int argc, char **argv)
{
	struct timeline_params params = {.input.leave_packed = true, .edit = EDIT_NONE};
	const char *trim = NULL;
	const struct cli_option options[] = {
		{"fps", 0, "RATE", "make frames at this rate, not the scene's own",
	         CLI_RATE(&params.fps)},
		{"frames", 0, "N", "make exactly N frames, holding the last pose",
	         CLI_INTEGER(&params.frames, 1, LIMIT_FRAMES)},
		{"trim", 0, "FROM:TO", "keep only these seconds of the motion", CLI_TEXT(&trim)},
		{"speed", 0, "FACTOR", "play it this many times as fast",
	         CLI_REAL(&params.edit.speed, 0.001, 1000)},
		{"reverse", 0, NULL, "play it backward", CLI_FLAG(&params.edit.reverses)},
		{"loop", 0, "N", "play it N times", CLI_REAL(&params.edit.loops, 0.001, 1e6)},
		{"travel", 0, NULL, "start each loop where the last one ended",
	         CLI_FLAG(&params.edit.travels)},
		CLI_OPTION_PLAIN(&params.input.plain),
		{0},
	};
	struct cli cli;

	cli_parse(&cli, argc, argv, "animate", "Turn keys, paths and clips into frames.", options);
	params.input.paths = cli.operands;
	if (trim && !edit_parse_trim(&params.edit, trim, &cli.err))
		return cli_finish(&cli);

	struct scene_writer writer = {.series.path = cli.output, .plain = params.input.plain};
	struct animator animator = {.seed = (uint64_t)cli.seed};
	struct timeline timeline;
	struct error *err = &cli.err;

	if (timeline_open(&timeline, &params, err) && animator_open(&animator, &timeline, err) &&
	    scene_write(&writer, timeline.scene, err))
		while (timeline_next(&timeline, err) &&
		       animator_apply(&animator, timeline.scene, err) &&
		       scene_write(&writer, timeline.scene, err))
			continue;
	if (timeline_finish(&timeline, err))
		scene_write_trailer(&writer, timeline.scene, err);
	scene_writer_close(&writer, err);
	animator_free(&animator);
	timeline_close(&timeline);
	return cli_finish(&cli);
}
