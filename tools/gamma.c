/* gamma - apply or undo a transfer curve */
#include "cli/grade_options.h"
#include "grade/chart.h"
#include "grade/tone.h"

static const struct cli_mode modes[] = {
	{"table", "gamma decode bits"},
	{"levels", "gamma decode bits"},
	{"chart", "size format"},
	{NULL, CLI_MODE_STREAM "gamma decode dither"},
};

int
main(int argc, char **argv)
{
	struct grade_job job = grade_job_defaults();
	struct tone tone = {0};
	const char *curve = "2.2";
	bool table = false, levels = false, chart = false;
	struct sheet_size size = {960, 540};
	int bits = 8;
	const struct cli_option options[] = {
		{"gamma", 'g', "G",
	         "raise to 1/G: one number (default 2.2), one a channel, or srgb, bt709, pq or hlg",
	         CLI_TEXT(&curve)},
		{"decode", 'd', NULL, "undo the curve instead", CLI_FLAG(&tone.decodes)},
		{"dither", 0, NULL, "break up the steps between codes", CLI_FLAG(&tone.dithers)},
		{"table", 0, NULL, "print the look-up table", CLI_FLAG(&table)},
		{"levels", 0, NULL, "print how many levels survive it", CLI_FLAG(&levels)},
		{"bits", 0, "N", "make that table for so many bits", CLI_INTEGER(&bits, 1, 16)},
		{"chart", 0, NULL, "draw the chart for reading a monitor's gamma by eye",
	         CLI_FLAG(&chart)},
		CLI_OPTION_SHEET(&size),
		CLI_OPTIONS_GRADE(&job),
		{0},
	};
	struct cli cli;
	struct buffer text = {0};

	cli_parse(&cli, argc, argv, "gamma", "Apply or undo a transfer curve.", options);
	cli_complete_job(&cli, &job);
	tone.threads = cli.threads;
	if (!cli_check_modes(&cli, argc, argv, options, modes) ||
	    !tone_parse(&tone, curve, &cli.err))
		return cli_finish(&cli);
	if (chart) {
		chart_write(&job, size, &cli.err);
	} else if (table || levels) {
		(table ? tone_add_table : tone_add_levels)(&tone, bits, &text);
		grade_write_text(&job, &text, &cli.err);
	} else {
		grade_run(&job, &(struct grade_handlers){&tone, tone_row, .image = tone_image},
		          &cli.err);
	}
	tone_free(&tone);
	return cli_finish(&cli);
}
