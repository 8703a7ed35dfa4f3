#include "stream/base64.h"

#include <stdint.h>
#include <string.h>

enum { NOT_BASE64 = 0x80, BLOCK = 256 };

static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

static void
encode_group(const unsigned char from[3], char to[4])
{
	const uint32_t group = (uint32_t)from[0] << 16 | (uint32_t)from[1] << 8 | from[2];

	to[0] = alphabet[group >> 18];
	to[1] = alphabet[group >> 12 & 63];
	to[2] = alphabet[group >> 6 & 63];
	to[3] = alphabet[group & 63];
}

void
base64_encode(struct buffer *text, const void *bytes, size_t count)
{
	const unsigned char *from = bytes;
	char *to = buffer_extend(text, (count + 2) / 3 * 4);
	unsigned char last[3] = {0};

	for (; to && count >= 3; count -= 3, from += 3, to += 4)
		encode_group(from, to);
	if (to && count > 0) {
		encode_group(memcpy(last, from, count), to);
		memset(to + count + 1, '=', 3 - count);
	}
}

static size_t
count_digits(const char *text, size_t length)
{
	for (int i = 0; i < 2 && length > 0 && text[length - 1] == '='; i++)
		length--;
	return length;
}

size_t
base64_size(const char *text, size_t length)
{
	const size_t digits = count_digits(text, length);

	return digits / 4 * 3 + digits % 4 * 3 / 4;
}

/* Of a block. With a fixed length and no branch, compilers make this vector code. */
static bool
all_digits(const unsigned char *bytes)
{
	unsigned char all = 1;

	for (int i = 0; i < BLOCK; i++) {
		const unsigned char letter = (unsigned char)((bytes[i] | 0x20) - 'a');
		const unsigned char figure =
			(unsigned char)(bytes[i] - '/'); /* which comes before 0 */

		all &= (letter < 26) | (figure < 11) | (bytes[i] == '+');
	}
	return all;
}

bool
base64_is_valid(const char *text, size_t length)
{
	const size_t digits = count_digits(text, length);
	size_t done = 0;

	while (digits - done >= BLOCK && all_digits((const unsigned char *)text + done))
		done += BLOCK;
	return digits % 4 != 1 && done + strspn(text + done, alphabet) == digits;
}

/* Returns all the digits' bits together, which shows whether any was NOT_BASE64. */
static unsigned
decode_group(const unsigned char digits[256], const unsigned char from[4], unsigned char to[3])
{
	const unsigned a = digits[from[0]], b = digits[from[1]], c = digits[from[2]],
		       d = digits[from[3]];

	to[0] = (unsigned char)(a << 2 | b >> 4);
	to[1] = (unsigned char)(b << 4 | c >> 2);
	to[2] = (unsigned char)(c << 6 | d);
	return a | b | c | d;
}

bool
base64_decode(const char *text, size_t length, void *bytes)
{
	const unsigned char *from = (const unsigned char *)text;
	unsigned char digits[256], *to = bytes;
	size_t count = base64_size(text, length);
	unsigned seen = 0;

	memset(digits, NOT_BASE64, sizeof digits);
	for (unsigned char i = 0; i < 64; i++)
		digits[(unsigned char)alphabet[i]] = i;
	for (; count >= 3; count -= 3, from += 4, to += 3)
		seen |= decode_group(digits, from, to);
	if (count > 0) {
		unsigned char last[4] = {'A', 'A', 'A', 'A'}, group[3];

		seen |= decode_group(digits, memcpy(last, from, count + 1), group);
		memcpy(to, group, count);
	}
	return !(seen & NOT_BASE64) && count_digits(text, length) % 4 != 1;
}
