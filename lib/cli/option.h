/* The option table: one row gives an option's parsing, range, default and help. */
#pragma once

#include "base/buffer.h"
#include "base/memory.h"
#include "base/range.h"
#include "base/rate.h"

enum cli_type {
	CLI_TYPE_FLAG,
	CLI_TYPE_INTEGER,
	CLI_TYPE_REAL,
	CLI_TYPE_TEXT,
	CLI_TYPE_TEXTS,
	CLI_TYPE_CHOICE,
	CLI_TYPE_CHOICES,
	CLI_TYPE_RATE,
	CLI_TYPE_RANGE,
	CLI_TYPE_SIZE,
};

/* The values of a repeatable option. The program frees the list. */
typedef LIST(const char *) cli_texts;

/* Where a value goes. What is there beforehand is the default, shown by --help if it is legal. */
struct cli_target {
	enum cli_type type;
	union {
		bool *flag;
		int *integer;
		unsigned *bits;
		double *real;
		const char **text;
		cli_texts *texts;
		struct rate *rate;
		struct range *range;
	};
	int *height; /* of a size, whose width is `integer` */
	double min, max;
	const char *const *words;
	const char
		*bare; /* the value of a long option that is followed by no number; usually NULL */
};

/* clang-format off */
#define CLI_FLAG(to) {.type = CLI_TYPE_FLAG, .flag = (to)}
#define CLI_INTEGER(to, low, high) \
	{.type = CLI_TYPE_INTEGER, .integer = (to), .min = (low), .max = (high)}
#define CLI_INTEGER_OR(to, low, high, usual) \
	{.type = CLI_TYPE_INTEGER, .integer = (to), .min = (low), .max = (high), .bare = (usual)}
#define CLI_REAL(to, low, high) \
	{.type = CLI_TYPE_REAL, .real = (to), .min = (low), .max = (high)}
#define CLI_REAL_OR(to, low, high, usual) \
	{.type = CLI_TYPE_REAL, .real = (to), .min = (low), .max = (high), .bare = (usual)}
#define CLI_TEXT(to) {.type = CLI_TYPE_TEXT, .text = (to)}
#define CLI_TEXTS(to) {.type = CLI_TYPE_TEXTS, .texts = (to)}
#define CLI_RATE(to) {.type = CLI_TYPE_RATE, .rate = (to)}
#define CLI_RANGE(to) {.type = CLI_TYPE_RANGE, .range = (to)}
#define CLI_SIZE(wide, high) {.type = CLI_TYPE_SIZE, .integer = (wide), .height = (high)}

/*
 * Sets an enum to the place of the word in a list that ends with NULL. An enum is an int or an
 * unsigned, and either may be written through an int pointer; any other target does not compile.
 */
#define CLI_CHOICE(to, list) \
	{.type = CLI_TYPE_CHOICE, .words = (list), \
	 .integer = _Generic((to), int *: (int *)(to), unsigned *: (int *)(to))}

/* Words joined by commas. Each adds the bit of its place in the list. */
#define CLI_CHOICES(to, list) {.type = CLI_TYPE_CHOICES, .bits = (to), .words = (list)}
/* clang-format on */

/* A table ends with a zeroed row. */
struct cli_option {
	const char *name;
	char letter;          /* or 0 */
	const char *argument; /* its name in the help; NULL for a flag */
	const char *help;
	struct cli_target target;
};

/* Rows that mean the same in every program that has them. */
/* clang-format off */
#define CLI_OPTION_RANGE(to) \
	{"range", 'r', "FIRST:LAST[:STEP]", "write only these frames", CLI_RANGE(to)}
#define CLI_OPTION_PLAIN(to) \
	{"plain", 0, NULL, "write long arrays as decimals, not packed", CLI_FLAG(to)}
/* clang-format on */

/* Parses the text into the option's target. A bad value is misuse. */
bool option_store(const struct cli_option *option, const char *text, struct error *err);

/* Adds the option's lines of --help. */
void option_describe(const struct cli_option *option, struct buffer *help);
