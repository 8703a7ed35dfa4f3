#include "video/ffmpeg.h"

#include <assert.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { MOST_ARGUMENTS = 128, PHRASE_LENGTH = 512 };

struct ffmpeg
ffmpeg_command(const char *program)
{
	struct ffmpeg ffmpeg = {.program = program};

	ffmpeg_add(&ffmpeg, "%s -v error", program);
	if (strcmp(program, "ffmpeg") == 0)
		ffmpeg_add(&ffmpeg, "-nostdin -y -filter_threads 1 -filter_complex_threads 1");
	return ffmpeg;
}

static void
end_word(struct ffmpeg *ffmpeg, const char *word)
{
	buffer_add(&ffmpeg->words, word, strlen(word) + 1);
}

void
ffmpeg_add(struct ffmpeg *ffmpeg, const char *format, ...)
{
	char phrase[PHRASE_LENGTH], *rest = NULL;
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(phrase, sizeof phrase, format, arguments);
	va_end(arguments);
	assert(strlen(phrase) + 1 < sizeof phrase);
	for (char *word = strtok_r(phrase, " ", &rest); word; word = strtok_r(NULL, " ", &rest))
		end_word(ffmpeg, word);
}

void
ffmpeg_add_input(struct ffmpeg *ffmpeg, const char *path)
{
	if (strchr(path, '%'))
		ffmpeg_add(ffmpeg, "-f image2 -pattern_type none");
	ffmpeg_add(ffmpeg, "-protocol_whitelist file -i");
	buffer_add_text(&ffmpeg->words, "file:");
	end_word(ffmpeg, path);
}

bool
ffmpeg_start(struct ffmpeg *ffmpeg, int input, int output, struct error *err)
{
	const struct buffer *words = &ffmpeg->words;
	const char *argv[MOST_ARGUMENTS + 1] = {0};
	struct error fault = {0};

	if (!buffer_check(words, err))
		return false;
	for (size_t at = 0, count = 0; at < words->length; at += strlen(words->bytes + at) + 1) {
		assert(count < MOST_ARGUMENTS);
		argv[count++] = words->bytes + at;
	}
	if (process_start(&ffmpeg->process, argv, input, output, &fault))
		return true;
	if (errno == ENOENT && strstr(fault.message, "cannot run"))
		return error_set(err, "cannot find %s on PATH; install the ffmpeg package",
		                 ffmpeg->program);
	return error_set(err, "%s", fault.message);
}

bool
ffmpeg_start_reading(struct ffmpeg *ffmpeg, int input, struct input *output, const char *name,
                     struct error *err)
{
	int ends[2];

	if (!process_pipe(ends, err))
		return false;
	const bool started = input_adopt(output, ends[0], name, err) &&
	                     ffmpeg_start(ffmpeg, input, ends[1], err);
	close(ends[1]);
	return started;
}

/* The first line is the cause and the rest its echoes. "[h264 @ 0x55d0c2] " helps no one. */
static void
find_complaint(const char *text, char line[FFMPEG_COMPLAINT_LENGTH])
{
	text += strspn(text, " \r\n");
	while (*text == '[' && text[strcspn(text, "]\n")] == ']') {
		text += strcspn(text, "]") + 1;
		text += strspn(text, " ");
	}
	if (strncmp(text, "file:", strlen("file:")) == 0 && strstr(text, ": "))
		text = strstr(text, ": ") + 2;
	snprintf(line, FFMPEG_COMPLAINT_LENGTH, "%.*s", (int)strcspn(text, "\r\n"), text);
}

bool
ffmpeg_wait(struct ffmpeg *ffmpeg, struct error *err)
{
	const struct process_result result = process_wait(&ffmpeg->process);

	ffmpeg->log = result.log;
	find_complaint(buffer_text(&ffmpeg->log), ffmpeg->complaint);
	if (result.signal)
		return error_set(err, "%s was killed (%s)", ffmpeg->program,
		                 strsignal(result.signal));
	if (result.status != 0 && *ffmpeg->complaint)
		return error_set(err, "%s failed: %s", ffmpeg->program, ffmpeg->complaint);
	return result.status == 0 ||
	       error_set(err, "%s failed with status %d", ffmpeg->program, result.status);
}

void
ffmpeg_free(struct ffmpeg *ffmpeg)
{
	process_stop(&ffmpeg->process);
	buffer_free(&ffmpeg->words);
	buffer_free(&ffmpeg->log);
	*ffmpeg = (struct ffmpeg){0};
}
