/* Decimal numbers to and from text, the same in any locale. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { NUMBER_LENGTH = 32 };

/*
 * Reads a finite decimal number at the start of the text, and returns what follows it; NULL if
 * there is none. "nan", "inf" and hexadecimal are not numbers. A typeset minus sign is a minus.
 */
const char *number_scan(const char *text, double *number);

/*
 * The whole text must be from 1 to `most` numbers, joined by commas that blanks may follow. Returns
 * how many there are, or 0.
 */
int number_parse_list(const char *text, double *numbers, int most);

/*
 * The whole text must be FROM or FROM:TO, each of `count` numbers joined by commas, from `low` to
 * `high`. Without TO, that is the same as FROM.
 */
bool number_parse_sweep(const char *text, int count, double low, double high, double *from,
                        double *to);

/* The whole text must be the number. */
bool number_parse(const char *text, double *number);
bool number_parse_integer(const char *text, long *number);

/* Writes like "%.9g", but minus zero as 0. Returns the length. */
size_t number_format(char text[NUMBER_LENGTH], double number);

/* The shortest decimal that rounds to this float: 0.1 rather than 0.100000001. */
double number_widen(float number);
