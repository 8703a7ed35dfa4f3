#include "base/input.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/path.h"

bool
input_open(struct input *input, const char *path, struct error *err)
{
	const bool standard = !path || path_is_dash(path);
	const char *name = standard ? "stdin" : path;
	const int fd = standard ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3)
	                        : open(path, O_RDONLY | O_CLOEXEC);

	*input = (struct input){0};
	if (fd < 0)
		return error_system(err, name);
	if (!input_adopt(input, fd, name, err))
		return false;
	input->is_standard = standard;
	return true;
}

bool
input_adopt(struct input *input, int fd, const char *name, struct error *err)
{
	struct stat status;

	*input = (struct input){.name = name, .fd = fd};
	if (fstat(fd, &status) != 0)
		error_system(err, name);
	else if (S_ISDIR(status.st_mode))
		error_set(err, "%s: is a directory, not a file", name);
	else
		input->buffer = memory_new(INPUT_BUFFER, 1, err);
	if (!input->buffer) {
		close(fd);
		return false;
	}
	input->is_file = S_ISREG(status.st_mode);
	input->at = input->end = input->buffer;
	return true;
}

static size_t
read_some(struct input *input, unsigned char *bytes, size_t room, struct error *err)
{
	ssize_t count;

	do
		count = read(input->fd, bytes, room);
	while (count < 0 && errno == EINTR);
	if (count < 0)
		error_system(err, input->name);
	input->ended = count <= 0;
	return input->ended ? 0 : (size_t)count;
}

struct input
input_borrow(void *bytes, size_t count, const char *name)
{
	unsigned char *start = bytes;

	return (struct input){
		.name = name, .fd = -1, .ended = true, .at = start, .end = start + count};
}

size_t
input_peek(struct input *input, size_t count, struct error *err)
{
	size_t ready = (size_t)(input->end - input->at);

	if (ready >= count || input->ended)
		return ready;
	input->at = memmove(input->buffer, input->at, ready);
	while (ready < count && !input->ended)
		ready += read_some(input, input->buffer + ready, INPUT_BUFFER - ready, err);
	input->end = input->at + ready;
	return ready;
}

bool
input_may_hold(struct input *input, size_t count, struct error *err)
{
	const size_t ready = input_peek(input, count < INPUT_BUFFER ? count : INPUT_BUFFER, err);
	struct stat status;

	if (ready >= count || input->ended)
		return ready >= count;
	const off_t place = input->is_file ? lseek(input->fd, 0, SEEK_CUR) : -1;
	return place < 0 || fstat(input->fd, &status) != 0 ||
	       status.st_size - place >= (off_t)(count - ready);
}

size_t
input_read(struct input *input, void *bytes, size_t count, struct error *err)
{
	unsigned char *to = bytes;
	size_t done = 0;

	while (done < count) {
		const size_t wanted = count - done;

		/* A raster skips the buffer; a few bytes refill it. */
		if (input->at == input->end && wanted >= INPUT_BUFFER / 4 && !input->ended) {
			done += read_some(input, to + done, wanted, err);
			continue;
		}
		const size_t ready = input_peek(input, 1, err);
		const size_t taken = ready < wanted ? ready : wanted;
		if (taken == 0)
			break;
		memcpy(to + done, input->at, taken);
		input->at += taken;
		done += taken;
	}
	return done;
}

bool
input_read_all(struct input *input, struct buffer *bytes, size_t limit, struct error *err)
{
	for (size_t count; (count = input_peek(input, 1, err)) > 0; input->at += count) {
		if (count > limit - bytes->length)
			return error_set(err, "%s: is over %zu MiB, which is the limit",
			                 input->name, limit >> 20);
		buffer_add(bytes, input->at, count);
	}
	return !error_failed(err) && buffer_check(bytes, err);
}

bool
input_read_file(const char *path, struct buffer *bytes, size_t limit, struct error *err)
{
	struct input input;
	const bool is_read =
		input_open(&input, path, err) && input_read_all(&input, bytes, limit, err);

	input_close(&input);
	return is_read;
}

void
input_close(struct input *input)
{
	if (input->buffer)
		close(input->fd);
	free(input->buffer);
	*input = (struct input){0};
}
