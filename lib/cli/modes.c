#include "cli/modes.h"

#include <assert.h>
#include <getopt.h>
#include <string.h>

#include "base/words.h"

enum { MOST_ROWS = 64 };

static bool
takes(const struct cli_mode *mode, const char *name)
{
	const size_t length = strlen(name);

	for (const char *at = mode->options; (at = strstr(at, name)); at += length)
		if ((at == mode->options || at[-1] == ' ') && (at[length] == ' ' || !at[length]))
			return true;
	return false;
}

static const struct cli_mode *
mode_named(const struct cli_mode *modes, const char *name)
{
	for (; modes->name; modes++)
		if (strcmp(modes->name, name) == 0)
			return modes;
	return NULL;
}

static bool
refuse_option(const struct cli_mode *modes, const struct cli_mode *chosen, const char *name,
              struct error *err)
{
	struct buffer owners = {0};

	if (chosen->name)
		return error_misuse(err, "--%s does not go with --%s", name, chosen->name);
	for (; modes->name; modes++)
		if (takes(modes, name))
			buffer_print(&owners, "%s--%s", owners.length > 0 ? " or " : "",
			             modes->name);
	error_misuse(err, "--%s needs %s", name, buffer_text(&owners));
	buffer_free(&owners);
	return false;
}

/* `given` holds the names of the options that were, and ends with NULL. */
static bool
check_mode(const struct cli_mode *modes, const char *const *given, bool has_operands,
           struct error *err)
{
	const struct cli_mode *chosen = modes;

	while (chosen->name)
		chosen++;
	for (const char *const *name = given; *name; name++) {
		const struct cli_mode *mode = mode_named(modes, *name);

		if (mode && chosen->name)
			return error_misuse(err, "give only one of --%s and --%s", chosen->name,
			                    *name);
		chosen = mode ? mode : chosen;
	}
	for (const char *const *name = given; *name; name++)
		if (!mode_named(modes, *name) && !takes(chosen, *name))
			return refuse_option(modes, chosen, *name, err);
	return !has_operands || takes(chosen, "FILE") ||
	       error_misuse(err, "--%s reads no input, so it takes no file", chosen->name);
}

/*
 * A value does not show whether it was typed or is the default. So the line is read a second time,
 * with a table whose every row only raises a flag.
 */
static void
list_given(const char *given[MOST_ROWS + 1], const struct cli *cli, int argc, char **argv,
           const struct cli_option *options)
{
	struct cli_option marks[MOST_ROWS + 1] = {0};
	bool is_given[MOST_ROWS] = {0};
	struct cli again;

	for (size_t i = 0; options[i].name; i++) {
		assert(i < MOST_ROWS);
		marks[i] = options[i];
		marks[i].target = (struct cli_target)CLI_FLAG(&is_given[i]);
		marks[i].target.bare = options[i].target.bare;
	}
	optind = 1;
	cli_parse(&again, argc, argv, cli->program, "", marks);
	for (size_t i = 0, count = 0; options[i].name; i++)
		if (is_given[i])
			given[count++] = options[i].name;
}

bool
cli_check_modes(struct cli *cli, int argc, char **argv, const struct cli_option *options,
                const struct cli_mode *modes)
{
	const char *given[MOST_ROWS + 1] = {0};

	list_given(given, cli, argc, argv, options);
	return check_mode(modes, given, optind < argc, &cli->err);
}

static int
find_verb(const char *const *names, const char *word, struct error *err)
{
	char list[WORDS_LENGTH];
	const int place = word ? words_find(names, word) : -1;

	if (!word)
		error_misuse(err, "say what to do: %s", words_join(list, names));
	else if (place < 0)
		error_misuse(err, "the first word must be %s, not \"%.60s\"",
		             words_join(list, names), word);
	return place;
}

int
cli_parse_verb(struct cli *cli, int argc, char **argv, const struct cli_usage *usage,
               const struct cli_option *options, const struct cli_mode *verbs)
{
	static const char *const standard_input[] = {"-", NULL};
	const char *given[MOST_ROWS + 1] = {0};
	const char *names[MOST_ROWS + 1] = {0};
	const struct cli_mode *common = verbs;

	for (; common->name; common++)
		names[common - verbs] = common->name;
	cli_parse_usage(cli, argc, argv,
	                &(struct cli_usage){usage->program, usage->summary, usage->verb, names},
	                options);
	list_given(given, cli, argc, argv, options);
	const int place = find_verb(names, argv[optind], &cli->err);

	if (place < 0)
		return -1;
	for (const char *const *name = given; *name; name++)
		if (!takes(&verbs[place], *name) && !takes(common, *name))
			error_misuse(&cli->err, "--%s does not go with %s", *name,
			             verbs[place].name);
	cli->operands = cli->operands[1] ? cli->operands + 1 : standard_input;
	return error_failed(&cli->err) ? -1 : place;
}
