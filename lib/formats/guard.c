#include "formats/guard.h"

#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/limits.h"
#include "base/process.h"
#include "scene/reader.h"
#include "scene/settle.h"

/* The child's report is a run of terminated texts, each of which starts with one of these. */
enum { REPORT_WARNING = 'w', REPORT_ERROR = 'e', REPORT_LISTING = 'l', REPORT_DONE = 'd' };

struct files {
	int scene, report, log;
};

static bool
report(int fd, char kind, const char *text)
{
	return dprintf(fd, "%c%s%c", kind, text, '\0') >= 0;
}

static void
report_warning(const void *context, const char *message)
{
	report(*(const int *)context, REPORT_WARNING, message);
}

static void
lower_limit(int resource, rlim_t value)
{
	struct rlimit limit;

	if (getrlimit(resource, &limit) == 0 && value < limit.rlim_cur) {
		limit.rlim_cur = value;
		setrlimit(resource, &limit);
	}
}

/* Memory is limited only where the system tells how much is in use. */
static void
set_limits(const struct guard *guard)
{
	FILE *usage = fopen("/proc/self/statm", "r");
	char pages[32];

	signal(SIGXCPU, SIG_DFL);
	lower_limit(RLIMIT_CPU, (rlim_t)guard->seconds);
	lower_limit(RLIMIT_CORE, 0);
	if (usage && fgets(pages, sizeof pages, usage))
		lower_limit(RLIMIT_AS, strtoul(pages, NULL, 10) * (rlim_t)sysconf(_SC_PAGESIZE) +
		                               guard->bytes);
	if (usage)
		fclose(usage);
}

static _Noreturn void
be_child(const struct guard *guard, guard_task *task, const void *context, struct scene *scene,
         struct files files)
{
	struct error err = {.warn = report_warning, .context = &files.report};
	struct buffer *listing = guard->params->listing;
	struct scene_writer writer = {0};

	dup2(files.log, STDOUT_FILENO);
	dup2(files.log, STDERR_FILENO);
	set_limits(guard);
	if (listing)
		buffer_truncate(listing, 0);
	if (task(scene, context, &err) && scene_settle(scene, &err) &&
	    output_adopt(&writer.series.output, files.scene, "a temporary file", &err))
		scene_write(&writer, scene, &err);
	if (listing)
		report(files.report, REPORT_LISTING, buffer_text(listing));
	scene_writer_close(&writer, &err);
	_exit(!report(files.report, error_failed(&err) ? REPORT_ERROR : REPORT_DONE, err.message));
}

/* Reads a file from its start, leaving the descriptor open. */
static bool
reopen(struct input *input, int fd, struct error *err)
{
	const int copy = spool_rewind_copy(fd, err);

	return copy >= 0 && input_adopt(input, copy, "the imported scene", err);
}

/* Returns whether the child got to its end without an error. */
static bool
read_report(const struct guard *guard, int fd, struct error *err)
{
	struct buffer texts = {0};
	struct input input = {0};
	bool is_done = false;

	if (reopen(&input, fd, err))
		input_read_all(&input, &texts, LIMIT_LINE_BYTES, err);
	for (size_t at = 0; at < texts.length; at += strlen(texts.bytes + at) + 1) {
		const char kind = texts.bytes[at], *text = texts.bytes + at + 1;

		if (kind == REPORT_WARNING)
			error_warn(err, NOWHERE, "%s", text);
		else if (kind == REPORT_ERROR &&
		         strncmp(text, guard->file, strlen(guard->file)) == 0)
			error_set(err, "%s", text);
		else if (kind == REPORT_ERROR)
			error_set(err, "%s: %s", guard->file, text);
		else if (kind == REPORT_LISTING)
			buffer_add_text(guard->params->listing, text);
		is_done = kind == REPORT_DONE;
	}
	input_close(&input);
	buffer_free(&texts);
	return is_done;
}

static bool
await(const struct guard *guard, struct process *child, int report_file, struct error *err)
{
	struct process_result result = process_wait(child);

	buffer_free(&result.log);
	if (read_report(guard, report_file, err))
		return true;
	if (result.signal == SIGXCPU)
		return error_set(err,
		                 "%s: the importer was stopped after %ld s without finishing; is "
		                 "the file damaged?",
		                 guard->file, guard->seconds);
	if (result.signal)
		return error_set(err, "%s: the importer crashed (%s); is the file damaged?",
		                 guard->file, strsignal(result.signal));
	return error_set(err, "%s: the importer failed with status %d", guard->file, result.status);
}

static bool
read_scene(const struct guard *guard, int fd, struct scene *scene, struct error *err)
{
	struct input input = {0};
	struct scene_reader reader = {0};
	const struct scene_reader_params params = {.paths = (const char *const[]){"-", NULL},
	                                           .opened = &input,
	                                           .opened_is_scene = true,
	                                           .plain = guard->params->plain};

	if (reopen(&input, fd, err) && scene_reader_open(&reader, &params, err)) {
		*scene = reader.scene;
		scene_init(&reader.scene);
	}
	scene_reader_close(&reader);
	input_close(&input);
	return !error_failed(err) || error_locate(err, (struct location){.file = guard->file});
}

static void
close_file(int fd)
{
	if (fd >= 0)
		close(fd);
}

bool
guard_run(const struct guard *guard, guard_task *task, const void *context, struct scene *scene,
          struct error *err)
{
	const struct files files = {spool_create_file(err), spool_create_file(err),
	                            spool_create_file(err)};
	struct process child = {error_failed(err) ? -1 : fork(), files.log};

	if (child.pid == 0)
		be_child(guard, task, context, scene, files);
	if (child.pid < 0) {
		error_system(err, "cannot start the importer");
		close_file(files.log);
	} else if (await(guard, &child, files.report, err)) {
		read_scene(guard, files.scene, scene, err);
	}
	close_file(files.scene);
	close_file(files.report);
	return !error_failed(err);
}
