/* pegbar - run one of the programs, or list them */
#include <dirent.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/path.h"
#include "base/process.h"
#include "base/words.h"
#include "cli/cli.h"
#include "cli/version.h"

static const char usage[] =
	"usage: pegbar PROGRAM [ARGUMENT]...\n"
	"Run one of the programs.\n\n"
	"      --path                print the programs' folder, for PATH\n"
	"      --share               print the folder of the examples and make rules\n"
	"  -h, --help                print this help\n"
	"      --version             print the version\n\n"
	"With no argument, list the programs. Manual: pegbar(1).\n";

/* A folder is known by a file in it: where that is installed, and where it is among the sources. */
struct place {
	const char *marks[2], *absence;
};

static const struct place programs_place = {
	{"../libexec/pegbar/probe", "probe"},
	"the programs are neither beside pegbar nor in ../libexec/pegbar"};
static const struct place share_place = {
	{"../share/pegbar/examples", "../scripts/examples"},
	"the examples are neither in ../share/pegbar nor in ../scripts"};

static char *
find_folder(const struct place *place, struct error *err)
{
	char *folder = NULL;

	for (size_t i = 0; i < COUNT_OF(place->marks) && !folder; i++) {
		char *mark = path_beside_program(place->marks[i], err);
		char *parent = mark && access(mark, X_OK) == 0 ? path_beside(mark, ".", err) : NULL;

		folder = parent ? realpath(parent, NULL) : NULL;
		free(parent);
		free(mark);
	}
	if (!folder)
		error_set(err, "%s; install them again", place->absence);
	return folder;
}

static int
is_program(const struct dirent *entry)
{
	return !strchr(entry->d_name, '.') && strcmp(entry->d_name, "pegbar") != 0;
}

/* A program's summary is the second line of its help. */
static void
print_summary(const char *name, const char *path, struct error *err)
{
	struct process process;
	int ends[2];
	char summary[256] = "";

	if (!process_pipe(ends, err))
		return;
	process_start(&process, (const char *[]){path, "--help", NULL}, PROCESS_INHERIT, ends[1],
	              err);
	close(ends[1]);

	FILE *help = fdopen(ends[0], "r");
	if (help && fscanf(help, "%*[^\n] %255[^\n]", summary) == 1)
		printf("%-12s%s\n", name, summary);
	else
		error_set(err, "%s does not answer --help; install it again", path);
	process_stop(&process);
	if (help)
		fclose(help);
	else
		close(ends[0]);
}

/* Becomes the program that argv[0] names. With no name, lists them all. */
static void
dispatch(const char *folder, char **argv, struct error *err)
{
	struct suggestion near = {.word = argv[0]};
	struct buffer path = {0};
	struct dirent **programs;
	const int count = scandir(folder, &programs, is_program, alphasort);

	if (count < 0) {
		error_system(err, folder);
		return;
	}
	for (int i = 0; i < count; i++) {
		const char *name = programs[i]->d_name;

		buffer_truncate(&path, 0);
		buffer_print(&path, "%s/%s", folder, name);
		if (!buffer_check(&path, err))
			break;
		if (!argv[0])
			print_summary(name, path.bytes, err);
		else if (strcmp(argv[0], name) != 0)
			suggestion_offer(&near, name);
		else if (execv(path.bytes, argv) != 0)
			error_system(err, path.bytes);
	}
	if (argv[0])
		error_misuse(err, "unknown program \"%.80s\"%s", argv[0],
		             near.best ? suggestion_text(&near) : "; pegbar alone lists them");
	for (int i = 0; i < count; i++)
		free(programs[i]);
	free(programs);
	buffer_free(&path);
}

static void
refuse_option(const char *typed, struct error *err)
{
	struct suggestion near = {.word = typed + strspn(typed, "-")};

	suggestion_offer(&near, "path");
	suggestion_offer(&near, "share");
	suggestion_offer(&near, "help");
	suggestion_offer(&near, "version");
	if (near.best)
		error_misuse(err, "unknown option %.80s; did you mean --%s?", typed, near.best);
	else
		error_misuse(err, "unknown option %.80s; a program's options follow its name",
		             typed);
}

/* cli_parse would take the options that are meant for the program. */
int
main(int argc, char **argv)
{
	struct cli cli = {.program = "pegbar"};
	const char *first = argc > 1 ? argv[1] : "";
	char *folder = NULL;

	if (strcmp(first, "--help") == 0 || strcmp(first, "-h") == 0) {
		fputs(usage, stdout);
	} else if (strcmp(first, "--version") == 0) {
		puts("pegbar " PEGBAR_VERSION);
	} else if (first[0] != '-') {
		folder = find_folder(&programs_place, &cli.err);
		if (folder)
			dispatch(folder, argv + 1, &cli.err);
	} else if (strcmp(first, "--path") != 0 && strcmp(first, "--share") != 0) {
		refuse_option(first, &cli.err);
	} else if (argc > 2) {
		error_misuse(&cli.err, "%s takes no value", first);
	} else {
		folder = find_folder(strcmp(first, "--path") == 0 ? &programs_place : &share_place,
		                     &cli.err);
		if (folder)
			puts(folder);
	}
	free(folder);
	if (fflush(stdout) != 0 || ferror(stdout))
		error_system(&cli.err, "stdout");
	return cli_finish(&cli);
}
