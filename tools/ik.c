/* ik - turn goals into joint rotations */
#include "base/limits.h"
#include "cli/cli.h"
#include "feet/plant.h"
#include "fit/fit.h"
#include "ik/reach.h"

int
main(int argc, char **argv)
{
	struct timeline_params input = {.input.leave_packed = true, .edit = EDIT_NONE};
	struct reach_params reach = {.tolerance = 1e-5, .restarts = 200};
	struct plant_params plant = {.floor = NAN};
	struct fit_params fit = {0};
	cli_texts feet = {0};
	const char *report_path = NULL;
	bool plants = false, fits = false;
	const struct cli_option options[] = {
		{"method", 0, "METHOD", "solve goals this way",
	         CLI_CHOICE(&reach.method, method_names)},
		{"elbow", 0, "SIDE", "bend a hinge this way in the two-link method",
	         CLI_CHOICE(&reach.elbow, elbow_names)},
		{"tolerance", 0, "T", "meet goals within T metres and T radians",
	         CLI_REAL(&reach.tolerance, 1e-9, 1)},
		{"cold", 0, NULL,
	         "start each frame from the given pose, not from the last solution",
	         CLI_FLAG(&reach.is_cold)},
		{"restarts", 0, "N", "try at most N other starting poses in a frame",
	         CLI_INTEGER(&reach.restarts, 0, 1000000)},
		{"strict", 0, NULL, "fail if a goal is out of reach", CLI_FLAG(&reach.is_strict)},
		{"plant", 0, NULL, "stop feet sliding and sinking, in place of solving goals",
	         CLI_FLAG(&plants)},
		{"foot", 0, "NAME", "plant this ankle; repeatable (default: those found)",
	         CLI_TEXTS(&feet)},
		{"floor", 0, "HEIGHT", "plant feet at this height (default: as found)",
	         CLI_REAL(&plant.floor, -1e9, 1e9)},
		{"fit", 0, NULL, "fit a skeleton to moving points, in place of solving goals",
	         CLI_FLAG(&fits)},
		{"skeleton", 0, "FILE", "fit this skeleton (default: one that is found)",
	         CLI_TEXT(&fit.skeleton)},
		{"report", 0, "FILE", "write a table of the errors that are left",
	         CLI_TEXT(&report_path)},
		{"fps", 0, "RATE", "make frames at this rate, not the scene's own",
	         CLI_RATE(&input.fps)},
		{"frames", 0, "N", "make exactly N frames, holding the last pose",
	         CLI_INTEGER(&input.frames, 1, LIMIT_FRAMES)},
		CLI_OPTION_PLAIN(&input.input.plain),
		{0},
	};
	struct cli cli;

	cli_parse(&cli, argc, argv, "ik", "Turn goals into joint rotations.", options);
	input.input.paths = cli.operands;
	reach.seed = (uint64_t)cli.seed;
	plant.feet = feet.items;
	plant.foot_count = feet.count;
	plants |= feet.count > 0 || !isnan(plant.floor);
	fits |= fit.skeleton != NULL;

	struct scene_writer writer = {.series.path = cli.output, .plain = input.input.plain};
	struct spool table = {0}, *report = report_path ? &table : NULL;
	struct error *err = &cli.err;

	if (plants && fits)
		(void)error_misuse(err, "one job at a time: use ik --fit | ik --plant");
	else if (reach.elbow != ELBOW_NEAREST && reach.method != METHOD_TWO_LINK)
		(void)error_misuse(
			err,
			"--elbow needs --method two-link; other methods take a pole or limits");
	else if (plants)
		plant_stream(&plant, &input, &writer, report, err);
	else if (fits)
		fit_stream(&fit, &input, &writer, report, err);
	else
		reach_stream(&reach, &input, &writer, report, err);
	if (scene_writer_close(&writer, err) && report)
		spool_save(report, report_path, err);
	spool_free(&table);
	list_free(&feet);
	return cli_finish(&cli);
}
