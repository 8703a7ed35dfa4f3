#include "cli/cli.h"

#include <assert.h>
#include <getopt.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/limits.h"
#include "base/number.h"
#include "base/output.h"
#include "base/parallel.h"
#include "base/words.h"
#include "cli/version.h"

enum { MOST_OPTIONS = 96, FIRST_LONG_CODE = 256 };

/* The program's rows and the common ones, and the same in getopt_long's terms. */
struct table {
	struct cli_option rows[MOST_OPTIONS];
	struct option longs[MOST_OPTIONS + 1];
	char letters[2 * MOST_OPTIONS + 2];
	int count;
};

static void
table_add(struct table *table, const struct cli_option *rows)
{
	for (; rows->name; rows++, table->count++) {
		char *letters = strchr(table->letters, '\0');

		assert(table->count < MOST_OPTIONS);
		table->rows[table->count] = *rows;
		table->longs[table->count] = (struct option){rows->name,
		                                             rows->target.bare ? optional_argument
		                                             : rows->argument  ? required_argument
		                                                               : no_argument,
		                                             NULL, FIRST_LONG_CODE + table->count};
		letters[0] = rows->letter;
		if (rows->letter && rows->argument)
			letters[1] = ':';
	}
}

static const struct cli_option *
table_find(const struct table *table, int code)
{
	for (int i = 0; i < table->count && code; i++)
		if (code == FIRST_LONG_CODE + i || code == table->rows[i].letter)
			return &table->rows[i];
	return NULL;
}

static bool
refuse_long(const struct table *table, const char *typed, struct error *err)
{
	char name[64];
	struct suggestion near = {.word = name};

	snprintf(name, sizeof name, "%.*s", (int)strcspn(typed + 2, "="), typed + 2);
	for (int i = 0; i < table->count; i++)
		suggestion_offer(&near, table->rows[i].name);
	if (near.best)
		return error_misuse(err, "unknown option --%s; did you mean --%s?", name,
		                    near.best);
	return error_misuse(err, "unknown option --%s; --help lists the options", name);
}

/* An abbreviation that works today would break when a later release adds an option. */
static bool
is_spelled_out(const struct cli_option *row, const char *typed)
{
	return strcspn(typed + 2, "=") == strlen(row->name);
}

/* Acts on one answer from getopt_long, whose state says which words it came from. */
static bool
take_option(const struct table *table, int answer, char *const *argv, struct error *err)
{
	const int code = answer == ':' || answer == '?' ? optopt : answer;
	const struct cli_option *row = table_find(table, code);
	const char *typed = argv[optarg == argv[optind - 1] ? optind - 2 : optind - 1];

	if (!row && code)
		return error_misuse(err, "unknown option -%c; --help lists the options", code);
	if (!row || (code >= FIRST_LONG_CODE && !is_spelled_out(row, typed)))
		return refuse_long(table, typed, err);
	if (answer == ':')
		return error_misuse(err, "--%s needs a value: %s", row->name, row->argument);
	if (answer == '?')
		return error_misuse(err, "--%s takes no value", row->name);
	if (row->target.bare && !optarg)
		return option_store(row,
		                    argv[optind] && number_parse(argv[optind], &(double){0})
		                            ? argv[optind++]
		                            : row->target.bare,
		                    err);
	return option_store(row, optarg ? optarg : "", err);
}

static void
describe(const struct table *table, const struct cli_usage *usage, struct buffer *help)
{
	char verbs[WORDS_LENGTH];

	buffer_print(help, "usage: %s%s%s [OPTION]... [FILE]...\n%s\n", usage->program,
	             usage->verb ? " " : "", usage->verb ? usage->verb : "", usage->summary);
	if (usage->verb)
		buffer_print(help, "%s is %s.\n", usage->verb, words_join(verbs, usage->verbs));
	buffer_add_char(help, '\n');
	for (int i = 0; i < table->count; i++)
		option_describe(&table->rows[i], help);
	buffer_print(help,
	             "\nWith no FILE, or with -, read standard input. Manual: pegbar-%s(1).\n",
	             usage->program);
}

static void
tabulate(const struct table *table, const struct cli_usage *usage, struct buffer *text)
{
	for (size_t i = 0; usage->verb && usage->verbs[i]; i++)
		buffer_print(text, "%s\t\t\t\t\n", usage->verbs[i]);
	for (const struct cli_option *row = table->rows; row < table->rows + table->count; row++) {
		const char *const *words = row->target.words;

		buffer_print(text, "--%s\t%s%.1s\t%s\t", row->name, row->letter ? "-" : "",
		             &row->letter, row->argument ? row->argument : "");
		for (size_t i = 0; words && words[i]; i++)
			buffer_print(text, "%s%s", i > 0 ? " " : "", words[i]);
		buffer_print(text, "\t%s\n", row->help);
	}
}

static _Noreturn void
print_and_exit(struct cli *cli, struct buffer *text)
{
	if (buffer_check(text, &cli->err) &&
	    (fputs(text->bytes, stdout) < 0 || fflush(stdout) != 0))
		error_system(&cli->err, "stdout");
	buffer_free(text);
	exit(cli_finish(cli));
}

static void
print_warning(const void *context, const char *message)
{
	const struct cli *cli = context;

	if (!cli->quiet)
		fprintf(stderr, "%s: warning: %s\n", cli->program, message);
}

static void
die_cleanly(int number)
{
	output_abandon();
	raise(number);
}

static void
catch_signals(void)
{
	static const int fatal[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE};
	const struct sigaction action = {.sa_handler = die_cleanly, .sa_flags = (int)SA_RESETHAND};
	struct sigaction before;

	/* Respect nohup; but a closed pipe ends us quietly, whatever the parent chose. */
	for (size_t i = 0; i < COUNT_OF(fatal); i++)
		if (sigaction(fatal[i], NULL, &before) == 0 &&
		    (before.sa_handler != SIG_IGN || fatal[i] == SIGPIPE))
			sigaction(fatal[i], &action, NULL);
	signal(SIGXFSZ, SIG_IGN); /* so that a file size limit is an ordinary write error */
	signal(SIGCHLD, SIG_DFL); /* if it came ignored, a child's failure would go unseen */
}

void
cli_parse_usage(struct cli *cli, int argc, char **argv, const struct cli_usage *usage,
                const struct cli_option *options)
{
	static const char *const standard_input[] = {"-", NULL};
	bool wants_help = false, wants_options = false, wants_version = false;
	const struct cli_option common[] = {
		{"output", 'o', "FILE", "write FILE, or a file per frame if it holds %04d",
	         CLI_TEXT(&cli->output)},
		{"threads", 'j', "N", "use at most N threads (default: every processor)",
	         CLI_INTEGER(&cli->threads, 1, LIMIT_THREADS)},
		{"seed", 0, "N", "seed whatever is random", CLI_INTEGER(&cli->seed, 0, INT_MAX)},
		{"quiet", 'q', NULL, "print no warnings or progress", CLI_FLAG(&cli->quiet)},
		{"help", 'h', NULL, "print this help", CLI_FLAG(&wants_help)},
		{"options", 0, NULL, "print the options as a table, for scripts",
	         CLI_FLAG(&wants_options)},
		{"version", 0, NULL, "print the version", CLI_FLAG(&wants_version)},
		{0},
	};
	struct table table = {.letters = ":"};
	struct buffer text = {0};
	int code;

	*cli = (struct cli){.program = usage->program,
	                    .err = {.warn = print_warning, .context = cli}};
	catch_signals();
	table_add(&table, options);
	table_add(&table, common);
	describe(&table, usage, &text); /* while the targets hold defaults */

	while ((code = getopt_long(argc, argv, table.letters, table.longs, NULL)) != -1)
		if (!take_option(&table, code, argv, &cli->err))
			break;
	if (wants_version || wants_options)
		buffer_truncate(&text, 0);
	if (wants_version)
		buffer_print(&text, "%s (pegbar) %s\n", usage->program, PEGBAR_VERSION);
	else if (wants_options)
		tabulate(&table, usage, &text);
	if ((wants_help || wants_options || wants_version) && !error_failed(&cli->err))
		print_and_exit(cli, &text);
	buffer_free(&text);
	if (error_failed(&cli->err))
		exit(cli_finish(cli));

	cli->operands = optind < argc ? (const char *const *)argv + optind : standard_input;
	if (cli->threads == 0)
		cli->threads = parallel_processors();
}

void
cli_parse(struct cli *cli, int argc, char **argv, const char *program, const char *summary,
          const struct cli_option *options)
{
	cli_parse_usage(cli, argc, argv,
	                &(struct cli_usage){.program = program, .summary = summary}, options);
}

int
cli_finish(const struct cli *cli)
{
	if (!error_failed(&cli->err))
		return 0;
	fprintf(stderr, "%s: %s\n", cli->program, cli->err.message);
	return cli->err.kind == ERROR_MISUSE ? 2 : 1;
}
