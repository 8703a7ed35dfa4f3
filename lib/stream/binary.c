#include "stream/binary.h"

#include <math.h>
#include <string.h>

static uint64_t
read_bits(const unsigned char *bytes, size_t size, bool is_big_endian)
{
	uint64_t bits = 0;

	for (size_t i = 0; i < size; i++)
		bits = bits << 8 | bytes[is_big_endian ? i : size - 1 - i];
	return bits;
}

/* IEEE 754 binary16: a sign, five bits of exponent and ten of fraction. */
static double
half_value(uint64_t bits)
{
	const int exponent = (int)(bits >> 10 & 31), fraction = (int)(bits & 1023);
	const double sign = bits >> 15 ? -1 : 1;

	if (exponent == 31)
		return fraction ? NAN : sign * INFINITY;
	return sign * (exponent ? ldexp(1024 + fraction, exponent - 25) : ldexp(fraction, -24));
}

static double
float_value(uint64_t bits, size_t size)
{
	const uint32_t low = (uint32_t)bits;
	float narrow;
	double wide;

	memcpy(&narrow, &low, sizeof narrow);
	memcpy(&wide, &bits, sizeof wide);
	return size == 2 ? half_value(bits) : size == 4 ? narrow : wide;
}

double
binary_read(const void *bytes, struct binary_type type)
{
	const uint64_t bits = read_bits(bytes, type.size, type.is_big_endian);
	const uint64_t sign = (uint64_t)1 << ((8 * type.size - 1) % 64);

	if (type.kind == 'f')
		return float_value(bits, type.size);
	if (type.kind == 'i' && bits & sign)
		return -(double)(~bits & (sign - 1)) - 1;
	return (double)bits;
}

uint32_t
binary_unsigned(const void *bytes, size_t size)
{
	return (uint32_t)read_bits(bytes, size, false);
}

void
binary_add_unsigned(struct buffer *bytes, uint32_t word, size_t size)
{
	char *room = buffer_extend(bytes, size);

	for (size_t i = 0; room && i < size; i++)
		room[i] = (char)(word >> 8 * i & 0xff);
}

void
binary_add_float(struct buffer *bytes, float number)
{
	uint32_t word;

	memcpy(&word, &number, sizeof word);
	binary_add_unsigned(bytes, word, sizeof word);
}
