#include "base/number.h"

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DIGITS = 9, LARGEST_EXACT_POWER = 22, KEPT_DIGITS = 19 };

static const double powers[LARGEST_EXACT_POWER + 1] = {
	1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
	1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
};

static bool
is_digit(char c)
{
	return c >= '0' && c <= '9';
}

/* number × 10^exponent, rounded once. The exponent must be within LARGEST_EXACT_POWER. */
static double
shifted(double number, int exponent)
{
	return exponent < 0 ? number / powers[-exponent] : number * powers[exponent];
}

static const char *
scan_sign(const char *text, bool *negative)
{
	if (text[0] == '\xe2' && text[1] == '\x88' && text[2] == '\x92') {
		*negative = true;
		return text + 3;
	}
	*negative = *text == '-';
	return text + (*text == '-' || *text == '+');
}

static const char *
scan_exponent(const char *text, long *exponent)
{
	long size = 0;

	if (*text != 'e' && *text != 'E')
		return text;
	const char *at = text + 1 + (text[1] == '-' || text[1] == '+');
	if (!is_digit(*at))
		return text;
	for (; is_digit(*at); at++)
		if (size < 100000)
			size = size * 10 + (*at - '0');
	*exponent += text[1] == '-' ? -size : size;
	return at;
}

const char *
number_scan(const char *text, double *number)
{
	bool negative;
	const char *const start = scan_sign(text, &negative);
	const char *at = start;
	uint64_t digits = 0;
	long count = 0, exponent = 0;

	for (; is_digit(*at); at++, count++)
		digits = digits * 10 + (uint64_t)(*at - '0');
	if (*at == '.')
		for (at++; is_digit(*at); at++, count++, exponent--)
			digits = digits * 10 + (uint64_t)(*at - '0');
	if (count == 0)
		return NULL;
	at = scan_exponent(at, &exponent);

	/* Clinger's fast path: both factors are exact, so their product is correctly rounded. */
	if (count <= KEPT_DIGITS && digits < 1ULL << 53 && labs(exponent) <= LARGEST_EXACT_POWER)
		*number = shifted((double)digits, (int)exponent);
	else
		*number = strtod(start, NULL); /* No program leaves the C locale. */
	if (negative)
		*number = -*number;
	return isfinite(*number) ? at : NULL;
}

bool
number_parse(const char *text, double *number)
{
	const char *end = number_scan(text, number);

	return end && !*end;
}

bool
number_parse_integer(const char *text, long *number)
{
	double real;

	if (!number_parse(text, &real) || real != floor(real) || fabs(real) > 0x1p53)
		return false;
	*number = (long)real;
	return true;
}

/* Writes nine digits with the point after digit `exponent` + 1, dropping zeros at the end. */
static size_t
write_fixed(char *text, uint32_t digits, int exponent)
{
	char figures[2 * DIGITS] = {0};
	int count = DIGITS;

	/* In threes, which do not wait for each other. */
#pragma GCC unroll 3
	for (int i = 0; i < 3; i++) {
		const uint32_t three = (i == 0   ? digits / 1000000
		                        : i == 1 ? digits / 1000
		                                 : digits) %
		                       1000;

		figures[3 * i] = (char)('0' + three / 100);
		figures[3 * i + 1] = (char)('0' + three / 10 % 10);
		figures[3 * i + 2] = (char)('0' + three % 10);
	}
	while (count > exponent + 1 && count > 1 && figures[count - 1] == '0')
		count--;
	const int whole = exponent < 0 ? 0 : exponent + 1,
		  point = exponent < 0 ? 1 - exponent : whole + 1;
	const int length = count > whole ? point + count - whole : whole;

	/* Copies of a fixed size are quickest, and what they spill is written over or cut off. */
	memcpy(text, exponent < 0 ? "0.0000000" : figures, DIGITS);
	text[exponent < 0 ? 1 : whole] = '.';
	memcpy(text + point, figures + whole, DIGITS);
	text[length] = '\0';
	return (size_t)length;
}

/* With an exponent from -99 to -1. */
static size_t
write_small(char *text, uint32_t digits, int exponent)
{
	const size_t length = write_fixed(text, digits, 0);
	const char tail[] = {'e', '-', (char)('0' - exponent / 10), (char)('0' - exponent % 10),
	                     '\0'};

	memcpy(text + length, tail, sizeof tail);
	return length + sizeof tail - 1;
}

size_t
number_format(char text[NUMBER_LENGTH], double number)
{
	const double size = fabs(number);

	if (size == 0)
		return write_fixed(text, 0, 0);
	if (size >= 1e-13 && size < 1e7) {
		int exponent = (int)((ilogb(size) + 1) * 0.30103 + 99) - 100; /* never too high */

		while (size * 1e14 >= powers[exponent + 15])
			exponent++;
		const double exact = shifted(size, DIGITS - 1 - exponent);
		const uint32_t digits = (uint32_t)(exact + 0.5);
		const size_t sign = number < 0;

		/* Near a tie or a carry, only printf's long arithmetic knows the answer. */
		text[0] = '-';
		if (fabs(exact - digits) < 0.4999 && exact >= 100000000 && digits < 1000000000)
			return sign + (exponent < -4 ? write_small : write_fixed)(text + sign,
			                                                          digits, exponent);
	}
	return (size_t)snprintf(text, NUMBER_LENGTH, "%.9g", number);
}

double
number_widen(float number)
{
	if (!(fabsf(number) > 1e-12f && fabsf(number) < 1e12f))
		return number;
	const int exponent = (int)floorf(log10f(fabsf(number)));
	for (int digits = 6; digits < DIGITS; digits++) {
		const int shift = digits - 1 - exponent;
		const double rounded = shifted(rint(shifted(number, shift)), -shift);
		if ((float)rounded == number)
			return rounded;
	}
	return number;
}

/* Returns what follows the last, or NULL. */
static const char *
scan_list(const char *text, double *numbers, int most, int *count)
{
	text = number_scan(text, numbers);
	for (*count = 1; text && *text == ',' && *count < most; ++*count)
		text = number_scan(text + 1 + strspn(text + 1, " "), &numbers[*count]);
	return text;
}

int
number_parse_list(const char *text, double *numbers, int most)
{
	int count;
	const char *rest = scan_list(text, numbers, most, &count);

	return rest && !*rest ? count : 0;
}

static const char *
scan_end(const char *text, double *numbers, int count, double low, double high)
{
	int found;

	text = scan_list(text, numbers, count, &found);
	for (int i = 0; text && i < count; i++)
		if (found < count || numbers[i] < low || numbers[i] > high)
			return NULL;
	return text;
}

bool
number_parse_sweep(const char *text, int count, double low, double high, double *from, double *to)
{
	const char *rest = scan_end(text, from, count, low, high);

	rest = scan_end(rest && *rest == ':' ? rest + 1 : text, to, count, low, high);
	return rest && !*rest;
}
