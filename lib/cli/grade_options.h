/* What the command lines of the colour programs share. */
#pragma once

#include "cli/modes.h"
#include "grade/recolor.h"

/* clang-format off */
#define CLI_OPTIONS_GRADE(job) \
	{"format", 0, "FORMAT", "write images in this format, whatever the suffix", \
	 CLI_CHOICE(&(job)->format, image_format_names)}, \
	{"partial", 0, NULL, "accept a clip that ends early", CLI_FLAG(&(job)->partial)}, \
	CLI_OPTION_RANGE(&(job)->range)

#define CLI_OPTIONS_SPACES(params) \
	{"from", 0, "SPACE", "the input's colour space, if not that of its tag or profile", \
	 CLI_TEXT(&(params)->from.name)}, \
	{"to", 0, "SPACE", "the output's colour space (default srgb, or linear for floats)", \
	 CLI_TEXT(&(params)->to.name)}, \
	{"from-curve", 0, "CURVE", "the input's transfer curve, if not its space's own", \
	 CLI_TEXT(&(params)->from.curve)}, \
	{"to-curve", 0, "CURVE", "the same for the output", CLI_TEXT(&(params)->to.curve)}, \
	{"white", 0, "WHITE", "the white of lab, lch and luv (default d65)", \
	 CLI_TEXT(&(params)->from.white)}

#define CLI_OPTION_SHEET(size) \
	{"size", 's', "WxH", "draw it this large", CLI_SIZE(&(size)->width, &(size)->height)}
/* clang-format on */

/* Those of the two sets of rows above, for a mode's list. */
#define CLI_MODE_STREAM " FILE format partial range "
#define CLI_MODE_SPACES " from to from-curve to-curve white "

/* Fills in what the common options say. */
static inline void
cli_complete_job(const struct cli *cli, struct grade_job *job)
{
	job->paths = cli->operands;
	job->output = cli->output;
	job->threads = cli->threads;
}

static inline void
cli_complete_recolor(const struct cli *cli, struct recolor_params *params)
{
	params->to.white = params->from.white;
	params->threads = cli->threads;
}
