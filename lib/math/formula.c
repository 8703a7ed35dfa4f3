/* Precedence climbing turns the text into postfix operations on a small stack. */
#include "math/formula.h"

#include <string.h>

#include "base/number.h"
#include "base/words.h"
#include "math/ease.h"
#include "math/noise.h"

enum { DEEPEST = 64, STACK_SIZE = 4 * DEEPEST, WORD_LENGTH = 40 };

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"
#define DIGITS "0123456789"

/* clang-format off */
enum action {
	DO_NUMBER, DO_TIME, DO_FRAME, DO_PI, DO_PLAIN, DO_NEGATE,
	DO_ADD, DO_SUBTRACT, DO_MULTIPLY, DO_DIVIDE, DO_MODULO, DO_POWER,
	DO_BELOW, DO_AT_MOST, DO_ABOVE, DO_AT_LEAST, DO_EQUAL,
	DO_ATAN2, DO_MIN, DO_MAX, DO_CLAMP, DO_MIX, DO_EASE, DO_IF, DO_NOISE, DO_RANDOM,
};

/* Higher binds more tightly. */
enum rank { RANK_COMPARISON, RANK_SUM, RANK_PRODUCT, RANK_POWER };

/* Longer signs come before those that start them. The last two are as typeset. */
static const struct sign {
	const char *text;
	enum action action;
	enum rank rank;
} signs[] = {
	{"<=", DO_AT_MOST,  RANK_COMPARISON}, {"<", DO_BELOW,    RANK_COMPARISON},
	{">=", DO_AT_LEAST, RANK_COMPARISON}, {">", DO_ABOVE,    RANK_COMPARISON},
	{"==", DO_EQUAL,    RANK_COMPARISON},
	{"**", DO_POWER,    RANK_POWER},      {"^", DO_POWER,    RANK_POWER},
	{"+",  DO_ADD,      RANK_SUM},        {"-", DO_SUBTRACT, RANK_SUM},
	{"*",  DO_MULTIPLY, RANK_PRODUCT},    {"/", DO_DIVIDE,   RANK_PRODUCT},
	{"%",  DO_MODULO,   RANK_PRODUCT},
	{"\u2212", DO_SUBTRACT, RANK_SUM},    {"\u00d7", DO_MULTIPLY, RANK_PRODUCT},
};

static const struct word {
	const char *name;
	enum action action;
	size_t fewest, most; /* arguments */
	double (*plain)(double);
} words[] = {
	{"t",     DO_TIME,  0, 0, NULL},  {"time",   DO_TIME,   0, 0, NULL},
	{"frame", DO_FRAME, 0, 0, NULL},  {"pi",     DO_PI,     0, 0, NULL},
	{"sin",   DO_PLAIN, 1, 1, sin},   {"asin",   DO_PLAIN,  1, 1, asin},
	{"cos",   DO_PLAIN, 1, 1, cos},   {"acos",   DO_PLAIN,  1, 1, acos},
	{"tan",   DO_PLAIN, 1, 1, tan},   {"atan",   DO_PLAIN,  1, 1, atan},
	{"exp",   DO_PLAIN, 1, 1, exp},   {"log",    DO_PLAIN,  1, 1, log},
	{"sqrt",  DO_PLAIN, 1, 1, sqrt},  {"abs",    DO_PLAIN,  1, 1, fabs},
	{"floor", DO_PLAIN, 1, 1, floor}, {"ceil",   DO_PLAIN,  1, 1, ceil},
	{"round", DO_PLAIN, 1, 1, round}, {"atan2",  DO_ATAN2,  2, 2, NULL},
	{"pow",   DO_POWER, 2, 2, NULL},  {"mod",    DO_MODULO, 2, 2, NULL},
	{"min",   DO_MIN,   2, 2, NULL},  {"max",    DO_MAX,    2, 2, NULL},
	{"clamp", DO_CLAMP, 3, 3, NULL},  {"mix",    DO_MIX,    3, 3, NULL},
	{"ease",  DO_EASE,  1, 1, NULL},  {"if",     DO_IF,     3, 3, NULL},
	{"noise", DO_NOISE, 1, 2, NULL},  {"random", DO_RANDOM, 1, 2, NULL},
};
/* clang-format on */

/* Takes so many numbers off the stack, and puts one back. */
struct operation {
	enum action action;
	size_t arguments;
	double number; /* or which mention of noise this is */
	double (*plain)(double);
};

struct parser {
	struct formula *formula;
	const char *at;
	size_t depth, height; /* of the brackets, and of the stack */
	size_t noises;
	struct error *err;
};

static bool parse_expression(struct parser *parser, enum rank loosest);

static char
peek(struct parser *parser)
{
	parser->at += strspn(parser->at, " \t");
	return *parser->at;
}

static bool
skip(struct parser *parser, const char *text)
{
	const bool found = peek(parser) && strncmp(parser->at, text, strlen(text)) == 0;

	parser->at += found ? strlen(text) : 0;
	return found;
}

static bool
expected(struct parser *parser, const char *what)
{
	return peek(parser) ? error_set(parser->err, "expected %s at \"%.20s\"", what, parser->at)
	                    : error_set(parser->err, "expected %s at the end", what);
}

static bool
too_deep(const struct parser *parser)
{
	return error_set(parser->err, "it is nested over %d deep, which is the limit", DEEPEST);
}

static bool
emit(struct parser *parser, struct operation operation)
{
	parser->height = parser->height + 1 - operation.arguments;
	return parser->height <= STACK_SIZE
	               ? list_push(&parser->formula->operations, operation, parser->err)
	               : too_deep(parser);
}

static bool
parse_list(struct parser *parser, size_t *count)
{
	do {
		++*count;
		if (!parse_expression(parser, RANK_COMPARISON))
			return false;
	} while (skip(parser, ","));
	return true;
}

static const struct word *
read_word(struct parser *parser)
{
	const size_t length = strspn(parser->at, LETTERS DIGITS);
	char name[WORD_LENGTH] = {0};
	struct suggestion near = {.word = name};

	memcpy(name, parser->at, length < WORD_LENGTH ? length : WORD_LENGTH - 1);
	parser->at += length;
	for (size_t i = 0; i < COUNT_OF(words); i++) {
		if (words_equal(name, words[i].name))
			return &words[i];
		suggestion_offer(&near, words[i].name);
	}
	error_set(parser->err, "unknown word \"%s\"%s", name, suggestion_text(&near));
	return NULL;
}

static bool
parse_word(struct parser *parser)
{
	const struct word *word = read_word(parser);

	if (!word)
		return false;
	struct operation operation = {.action = word->action, .plain = word->plain};
	if (word->most > 0 && !((skip(parser, "(") || expected(parser, "\"(\"")) &&
	                        parse_list(parser, &operation.arguments) &&
	                        (skip(parser, ")") || expected(parser, "an operator or \")\""))))
		return false;
	if (operation.arguments < word->fewest || operation.arguments > word->most)
		return error_set(parser->err, "%s takes %s%zu number%s, not %zu", word->name,
		                 word->fewest < word->most ? "up to " : "", word->most,
		                 word->most > 1 ? "s" : "", operation.arguments);
	if (word->action == DO_NOISE || word->action == DO_RANDOM)
		operation.number = (double)parser->noises++;
	return emit(parser, operation);
}

static bool
parse_operand(struct parser *parser)
{
	struct operation operation = {.action = DO_NUMBER};

	if (skip(parser, "-") || skip(parser, "\u2212"))
		return parse_expression(parser, RANK_POWER) &&
		       emit(parser, (struct operation){.action = DO_NEGATE, .arguments = 1});
	if (skip(parser, "+"))
		return parse_expression(parser, RANK_POWER);
	if (skip(parser, "("))
		return parse_expression(parser, RANK_COMPARISON) &&
		       (skip(parser, ")") || expected(parser, "an operator or \")\""));
	if (skip(parser, "\u03c0"))
		return emit(parser, (struct operation){.action = DO_PI});
	if (strspn(parser->at, LETTERS) > 0)
		return parse_word(parser);
	const char *rest = number_scan(parser->at, &operation.number);
	if (!rest)
		return expected(parser, "a number, a word or \"(\"");
	parser->at = rest;
	return emit(parser, operation);
}

/* Moves past the next sign, unless it binds more loosely than this. */
static const struct sign *
read_sign(struct parser *parser, enum rank loosest)
{
	for (size_t i = 0; i < COUNT_OF(signs); i++)
		if (signs[i].rank >= loosest && skip(parser, signs[i].text))
			return &signs[i];
	return NULL;
}

/* Powers group from the right, and the rest from the left. */
static bool
parse_expression(struct parser *parser, enum rank loosest)
{
	if (++parser->depth > DEEPEST)
		return too_deep(parser);
	if (!parse_operand(parser))
		return false;
	for (const struct sign *sign; (sign = read_sign(parser, loosest));)
		if (!parse_expression(parser, sign->rank + (sign->rank < RANK_POWER)) ||
		    !emit(parser, (struct operation){.action = sign->action, .arguments = 2}))
			return false;
	parser->depth--;
	return true;
}

bool
formula_parse(struct formula *formula, const char *text, struct error *err)
{
	struct parser parser = {.formula = formula, .at = text, .err = err};

	*formula = (struct formula){0};
	if (!parse_list(&parser, &formula->width))
		return false;
	if (peek(&parser))
		return expected(&parser, "an operator, such as *,");
	return formula->width <= FORMULA_WIDTH ||
	       error_set(err, "it has %zu parts, and no key takes over %d", formula->width,
	                 FORMULA_WIDTH);
}

static uint64_t
seed_for(const struct operation *operation, const double *x, const struct formula_inputs *inputs)
{
	if (operation->arguments == 1)
		return noise_seed(inputs->own_seed, (uint64_t)operation->number);
	return (uint64_t)(noise_random(inputs->seed, x[1]) * 0x1p53);
}

static double
perform(const struct operation *operation, const double *x, const struct formula_inputs *inputs)
{
	/* clang-format off */
	switch (operation->action) {
	case DO_NUMBER:   return operation->number;
	case DO_TIME:     return inputs->time;
	case DO_FRAME:    return inputs->frame;
	case DO_PI:       return M_PI;
	case DO_PLAIN:    return operation->plain(x[0]);
	case DO_NEGATE:   return -x[0];
	case DO_ADD:      return x[0] + x[1];
	case DO_SUBTRACT: return x[0] - x[1];
	case DO_MULTIPLY: return x[0] * x[1];
	case DO_DIVIDE:   return x[0] / x[1];
	case DO_MODULO:   return x[0] - x[1] * floor(x[0] / x[1]);
	case DO_POWER:    return pow(x[0], x[1]);
	case DO_BELOW:    return x[0] < x[1];
	case DO_AT_MOST:  return x[0] <= x[1];
	case DO_ABOVE:    return x[0] > x[1];
	case DO_AT_LEAST: return x[0] >= x[1];
	case DO_EQUAL:    return x[0] == x[1];
	case DO_ATAN2:    return atan2(x[0], x[1]);
	case DO_MIN:      return fmin(x[0], x[1]);
	case DO_MAX:      return fmax(x[0], x[1]);
	case DO_CLAMP:    return clamp(x[0], x[1], x[2]);
	case DO_MIX:      return x[0] + (x[1] - x[0]) * x[2];
	case DO_EASE:     return ease(x[0]);
	case DO_IF:       return x[0] != 0 ? x[1] : x[2];
	case DO_NOISE:    return noise_smooth(seed_for(operation, x, inputs), x[0]);
	case DO_RANDOM:   return noise_random(seed_for(operation, x, inputs), x[0]);
	}
	/* clang-format on */
	return NAN;
}

void
formula_evaluate(const struct formula *formula, const struct formula_inputs *inputs,
                 double results[FORMULA_WIDTH])
{
	double stack[STACK_SIZE] = {0}, *top = stack;

	for (size_t i = 0; i < formula->operations.count; i++, top++) {
		const struct operation *operation = &formula->operations.items[i];

		top -= operation->arguments;
		*top = perform(operation, top, inputs);
	}
	memcpy(results, stack, formula->width * sizeof *results);
}

void
formula_free(struct formula *formula)
{
	list_free(&formula->operations);
}
