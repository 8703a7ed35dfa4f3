/* Programs with several jobs, each of which takes only some of the options. */
#pragma once

#include "cli/cli.h"

/* One of a program's jobs. A table ends with the usual one, which has no name. */
struct cli_mode {
	const char *name;    /* of the option that asks for it, or the verb */
	const char *options; /* the others that it takes, and FILE if it reads; parted by blanks */
};

/* Follows cli_parse. Two modes at once, or something that the mode does not take, is misuse. */
bool cli_check_modes(struct cli *cli, int argc, char **argv, const struct cli_option *options,
                     const struct cli_mode *modes);

/*
 * In place of cli_parse. Takes the verb off the operands, and returns its place in the table, or
 * -1 on misuse. The last row has the options that every verb takes.
 */
int cli_parse_verb(struct cli *cli, int argc, char **argv, const struct cli_usage *usage,
                   const struct cli_option *options, const struct cli_mode *verbs);
