/* What happens only on a terminal, tried on a pseudo-terminal. */
#include "support.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/output.h"
#include "cli/progress.h"

/* Returns the end that a program writes to; `screen` reads what it shows. */
static int
open_terminal(int *screen)
{
	*screen = posix_openpt(O_RDWR | O_NOCTTY);
	if (*screen < 0 || grantpt(*screen) != 0 || unlockpt(*screen) != 0)
		skip();
	return open(ptsname(*screen), O_WRONLY | O_NOCTTY);
}

static void
binary_output_to_a_terminal_is_misuse(void **state)
{
	struct error err = {0};
	struct output output;
	int screen;

	(void)state;
	assert_true(output_open(&output, "/dev/null", &err) && output_allow_binary(&output, &err));
	output_close(&output, &err);
	assert_true(output_adopt(&output, open_terminal(&screen), "terminal", &err));
	assert_false(output_allow_binary(&output, &err));
	assert_int_equal(err.kind, ERROR_MISUSE);
	output_close(&output, &err);
	close(screen);
}

/* Reports two frames of 62, two seconds apart, to `sink`, and looks for the words at `source`. */
static void
check_progress(int sink, int source, bool quiet, const char *words)
{
	const int saved = dup(STDERR_FILENO);
	char shown[200] = {0};

	dup2(sink, STDERR_FILENO);
	struct progress progress =
		progress_start(&(struct cli){.program = "trace", .quiet = quiet});
	progress_step(&progress, 61);
	progress.started = progress.shown -= 2;
	progress_step(&progress, 60);
	progress_end(&progress);
	dup2(saved, STDERR_FILENO);
	close(saved);

	assert_int_equal(write(sink, "$", 1), 1);
	for (size_t i = 0; i + 1 < sizeof shown && !strchr(shown, '$'); i++)
		assert_int_equal(read(source, shown + i, 1), 1);
	assert_true(words ? strstr(shown, words) && strstr(shown, "\033[K$") : shown[0] == '$');
}

static void
progress_shows_only_on_a_terminal_and_is_erased(void **state)
{
	int screen, ends[2];
	const int terminal = open_terminal(&screen);

	(void)state;
	assert_int_equal(pipe(ends), 0);
	check_progress(terminal, screen, false, "trace: frame 2 of 62, 2:");
	check_progress(terminal, screen, true, NULL);
	check_progress(ends[1], ends[0], false, NULL);
	close(terminal);
	close(screen);
	close(ends[0]);
	close(ends[1]);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(binary_output_to_a_terminal_is_misuse),
		cmocka_unit_test(progress_shows_only_on_a_terminal_and_is_erased),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
