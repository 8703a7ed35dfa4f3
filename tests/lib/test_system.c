/* Paths, child processes and threads. Output files are tested through probe. */
#include "support.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/parallel.h"
#include "base/path.h"
#include "base/process.h"
#include "base/series.h"

enum { THREADS = 5, TASKS = 20000 };

static void
check_new_text(char *text, const char *expected)
{
	assert_string_equal(text, expected);
	free(text);
}

static void
paths_split_and_join(void **state)
{
	struct error err = {0};

	(void)state;
	assert_string_equal(path_base("a/b/c.d"), "c.d");
	assert_string_equal(path_suffix("a.b/c.tar.gz"), "gz");
	assert_string_equal(path_suffix("a.b/c"), "");
	assert_string_equal(path_suffix(NULL), "");
	check_new_text(path_beside("a/b.scene", "../c", &err), "a/../c");
	check_new_text(path_beside("b.scene", "c", &err), "c");
	check_new_text(path_beside("a/b.scene", "/c", &err), "/c");
	assert_true(path_is_descriptor("/dev/fd/63"));
	assert_false(path_is_descriptor("/dev/shm/shot.scene"));
}

static void
only_a_number_mark_makes_a_series(void **state)
{
	struct error err = {0};

	(void)state;
	assert_true(series_is_numbered("%%%d"));
	assert_false(series_is_numbered("100%%d"));
	assert_false(series_is_numbered("%s%n%"));
	assert_false(series_is_numbered(NULL));
	check_new_text(series_name("%d/%04d.png", 12, &err), "12/0012.png");
	check_new_text(series_name("%02d", 12345, &err), "12345");
	check_new_text(series_name("%%d %s%", 1, &err), "%d %s%");
}

static void
arguments_reach_a_child_untouched(void **state)
{
	static const char *const argv[] = {"printf", "%s", "$HOME; `a` *", NULL};
	struct error err = {0};
	struct process child;
	struct input output;
	char text[64] = {0};
	int ends[2];

	(void)state;
	assert_true(process_pipe(ends, &err));
	assert_true(process_start(&child, argv, PROCESS_INHERIT, ends[1], &err));
	close(ends[1]);
	assert_true(input_adopt(&output, ends[0], "child", &err));
	input_read(&output, text, sizeof text - 1, &err);
	input_close(&output);
	assert_string_equal(text, argv[2]);
	assert_int_equal(process_wait(&child).status, 0);
}

static struct process_result
run_script(const char *script)
{
	struct error err = {0};
	struct process child;

	assert_true(process_start(&child, (const char *[]){"sh", "-c", script, NULL},
	                          PROCESS_INHERIT, PROCESS_INHERIT, &err));
	return process_wait(&child);
}

static void
a_child_tells_how_it_ended(void **state)
{
	struct process_result failed = run_script("seq 20000 >&2; echo why >&2; exit 3");
	struct process_result killed = run_script("kill -KILL $$");

	(void)state;
	assert_int_equal(failed.status, 3);
	assert_string_equal(failed.log.bytes + failed.log.length - 10, "20000\nwhy\n");
	assert_int_equal(killed.signal, SIGKILL);
	assert_int_equal(killed.status, 128 + SIGKILL);
	buffer_free(&failed.log);
	buffer_free(&killed.log);
}

static void
a_child_can_be_stopped(void **state)
{
	struct error err = {0};
	struct process child;

	(void)state;
	assert_true(process_start(&child, (const char *[]){"sleep", "600", NULL}, PROCESS_INHERIT,
	                          PROCESS_INHERIT, &err));
	const pid_t pid = child.pid;
	process_stop(&child);
	assert_true(kill(pid, 0) != 0 && errno == ESRCH);
}

struct tally {
	int runs[TASKS];
	atomic_int busy[THREADS];
	atomic_int clashes;
};

static void
count_run(void *context, size_t index, int worker)
{
	struct tally *tally = context;

	if (worker < 0 || worker >= THREADS || tally->busy[worker]++ != 0) {
		tally->clashes++;
		return;
	}
	tally->runs[index]++;
	tally->busy[worker]--;
}

static void
each_task_runs_once_on_a_worker_of_its_own(void **state)
{
	static struct tally tally;

	(void)state;
	for (int threads = 1; threads <= THREADS; threads++) {
		parallel_for(threads, 0, count_run, &tally);
		parallel_for(threads, TASKS, count_run, &tally);
	}
	assert_int_equal(tally.clashes, 0);
	for (int i = 0; i < TASKS; i++)
		assert_int_equal(tally.runs[i], THREADS);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(paths_split_and_join),
		cmocka_unit_test(only_a_number_mark_makes_a_series),
		cmocka_unit_test(arguments_reach_a_child_untouched),
		cmocka_unit_test(a_child_tells_how_it_ended),
		cmocka_unit_test(a_child_can_be_stopped),
		cmocka_unit_test(each_task_runs_once_on_a_worker_of_its_own),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
