#include "base/utf8.h"

#include <stdbool.h>

/* How many bytes follow the first. */
static size_t
tail_length(uint32_t code)
{
	return (size_t)(code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
}

size_t
utf8_decode(const char *text, uint32_t *code)
{
	const unsigned char *at = (const unsigned char *)text;
	const size_t more = (size_t)(*at >= 0xc0) + (*at >= 0xe0) + (*at >= 0xf0);

	*code = *at & 0x7fU >> more;
	for (size_t i = 1; i <= more; i++) {
		if ((at[i] & 0xc0) != 0x80)
			return 0;
		*code = *code << 6 | (at[i] & 0x3f);
	}
	const bool is_stray = more == 0 && *at >= 0x80;
	const bool is_character = *code < 0xd800 || (*code >= 0xe000 && *code <= 0x10ffff);
	return !is_stray && is_character && tail_length(*code) == more ? more + 1 : 0;
}

size_t
utf8_encode(char bytes[UTF8_LONGEST], uint32_t code)
{
	static const unsigned char leads[UTF8_LONGEST] = {0, 0xc0, 0xe0, 0xf0};
	const size_t more = tail_length(code);

	for (size_t i = more; i > 0; i--, code >>= 6)
		bytes[i] = (char)(0x80 | (code & 0x3f));
	bytes[0] = (char)(leads[more] | code);
	return more + 1;
}
