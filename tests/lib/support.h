/* What the library's tests share. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/buffer.h"
#include "base/input.h"
#include "math/vec3.h"

/* cmocka's own comparison rounds to float. NaN is near nothing. */
#define assert_near(actual, expected, tolerance) \
	check_near(actual, expected, tolerance, __FILE__, __LINE__)
void check_near(double actual, double expected, double tolerance, const char *file, int line);

/* The error must be recorded, and its message must hold these words. */
#define assert_error(err, words) check_error(err, words, __FILE__, __LINE__)
void check_error(const struct error *err, const char *words, const char *file, int line);

/* An input named "sample" that yields these bytes. The caller closes it. */
struct input input_of(const void *bytes, size_t count);

/* All the bytes of a file. The caller frees them. */
struct buffer contents_of(const char *path);

/* The next number in [low, high) of a sequence that is the same on every machine. */
double random_between(uint64_t *state, double low, double high);

/* The same for x, y and z in turn. */
struct vec3 random_vector(uint64_t *state, double low, double high);

/* The same for whole numbers, among which `high` is. */
int random_whole(uint64_t *state, int low, int high);

/* For the `warn` of a struct error, whose context is the address of a pointer to the count. */
void count_warning(const void *context, const char *message);
