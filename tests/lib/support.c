#include "support.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

#include "base/spool.h"

void
check_near(double actual, double expected, double tolerance, const char *file, int line)
{
	if (fabs(actual - expected) <= tolerance)
		return;
	print_error("%.12g is not within %g of %.12g\n", actual, tolerance, expected);
	_fail(file, line);
}

void
check_error(const struct error *err, const char *words, const char *file, int line)
{
	if (error_failed(err) && strstr(err->message, words))
		return;
	print_error("expected an error with \"%s\", got \"%s\"\n", words, err->message);
	_fail(file, line);
}

struct input
input_of(const void *bytes, size_t count)
{
	struct error err = {0};
	struct input input;
	const int fd = spool_create_file(&err);

	assert_int_equal(pwrite(fd, bytes, count, 0), count);
	assert_true(input_adopt(&input, fd, "sample", &err));
	return input;
}

struct buffer
contents_of(const char *path)
{
	struct buffer bytes = {0};
	struct error err = {0};
	struct input input;

	assert_true(input_open(&input, path, &err));
	for (size_t count; (count = input_peek(&input, 1, &err)); input.at += count)
		buffer_add(&bytes, input.at, count);
	input_close(&input);
	return bytes;
}

double
random_between(uint64_t *state, double low, double high)
{
	*state = *state * 6364136223846793005ULL + 1442695040888963407ULL;
	return low + (high - low) * (double)(*state >> 11) * 0x1p-53;
}

struct vec3
random_vector(uint64_t *state, double low, double high)
{
	const double x = random_between(state, low, high), y = random_between(state, low, high);

	return vec3(x, y, random_between(state, low, high));
}

int
random_whole(uint64_t *state, int low, int high)
{
	return low + (int)random_between(state, 0, high - low + 1);
}

void
count_warning(const void *context, const char *message)
{
	int *const *count = context;

	(void)message;
	++**count;
}
