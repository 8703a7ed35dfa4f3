/* npr - paint, draw and filter pictures and films */
#include "cli/grade_options.h"
#include "image/pass.h"

enum verb { VERB_BLUR, VERB_QUANTIZE, VERB_EDGES, VERB_TEXTURE, VERB_ANALOGY };

static const struct cli_mode verbs[] = {
	[VERB_BLUR] = {"blur", ""},       [VERB_QUANTIZE] = {"quantize", ""},
	[VERB_EDGES] = {"edges", ""},     [VERB_TEXTURE] = {"texture", ""},
	[VERB_ANALOGY] = {"analogy", ""}, {NULL, CLI_MODE_STREAM},
};

int
main(int argc, char **argv)
{
	struct grade_job job = grade_job_defaults();
	const struct cli_option options[] = {
		CLI_OPTIONS_GRADE(&job),
		{0},
	};
	struct cli cli;

	cli_parse_verb(&cli, argc, argv, "npr", "STYLE",
	               "Paint, draw and filter pictures and films.", options);
	const int verb = cli_take_verb(&cli, argc, argv, options, verbs);

	cli_complete_job(&cli, &job);
	(void)verb;
	return cli_finish(&cli);
}
