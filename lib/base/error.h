/*
 * Errors and warnings. A fallible function returns false (or NULL) and fills a struct error; the
 * first error recorded stays. The macros are false, so that `return error_set(...)` reads well.
 */
#pragma once

#include <stdbool.h>

#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))

enum { ERROR_LENGTH = 1024 };

enum error_kind {
	ERROR_NONE,
	ERROR_FAILURE, /* bad input, or the system refused */
	ERROR_MISUSE,  /* the command line asks for something impossible */
};

/* A place in the input. The file may be NULL and the line 0 when unknown. */
struct location {
	const char *file;
	long line;
};

#define NOWHERE ((struct location){0})

struct error {
	enum error_kind kind;
	char message[ERROR_LENGTH]; /* one line, without the program's name */

	/* Receives warnings, with the context; NULL discards them. */
	void (*warn)(const void *context, const char *message);
	const void *context;
};

#define error_set(err, ...) error_at(err, NOWHERE, __VA_ARGS__)
#define error_at(err, where, ...) \
	(error_record(err, ERROR_FAILURE, where, __VA_ARGS__), error_false())
#define error_misuse(err, ...) \
	(error_record(err, ERROR_MISUSE, NOWHERE, __VA_ARGS__), error_false())

/* Records "SUBJECT: " and the text of errno. */
#define error_system(err, subject) (error_record_errno(err, subject), error_false())

/* Puts words before the message already recorded, such as the place that a caller knows. */
#define error_prefix(err, where, ...) (error_record_prefix(err, where, __VA_ARGS__), error_false())
#define error_locate(err, where) error_prefix(err, where, "%s", "")

void error_warn(const struct error *err, struct location where, const char *format, ...)
	PRINTF_LIKE(3, 4);

static inline bool
error_failed(const struct error *err)
{
	return err->kind != ERROR_NONE;
}

/* The workings of the macros above. */
void error_record(struct error *err, enum error_kind kind, struct location where,
                  const char *format, ...) PRINTF_LIKE(4, 5);
void error_record_errno(struct error *err, const char *subject);
void error_record_prefix(struct error *err, struct location where, const char *format, ...)
	PRINTF_LIKE(3, 4);

static inline bool
error_false(void)
{
	return false;
}
