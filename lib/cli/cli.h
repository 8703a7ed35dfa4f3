/* The frame of every program: the command line in, one message and a status out. */
#pragma once

#include "cli/option.h"

/* What every program is given. */
struct cli {
	const char *program;
	const char *const *operands; /* ends with NULL; holds "-" when none were given */
	const char *output;          /* -o, or NULL */
	int threads;                 /* -j */
	int seed;                    /* --seed */
	bool quiet;                  /* -q */
	struct error err;            /* prints warnings as they come, unless quiet */
};

/*
 * Reads the program's own options and the common ones. Exits after --help, --options and --version,
 * and with status 2 on misuse. From here on a fatal signal removes any half-written output file.
 */
void cli_parse(struct cli *cli, int argc, char **argv, const char *program, const char *summary,
               const struct cli_option *options);

/* What --help says around the options. */
struct cli_usage {
	const char *program, *summary;
	const char *verb;         /* the name of a first operand that says what to do, or NULL */
	const char *const *verbs; /* what that may be; ends with NULL */
};

void cli_parse_usage(struct cli *cli, int argc, char **argv, const struct cli_usage *usage,
                     const struct cli_option *options);

/* Prints the error, if there is one, and returns the exit status. */
int cli_finish(const struct cli *cli);
