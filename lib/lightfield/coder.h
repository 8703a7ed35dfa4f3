/*
 * A binary arithmetic coder that runs either way, so that each piece of syntax is written once.
 * Every call is given the value to write, which a reader ignores, and returns the value coded.
 */
#pragma once

#include <stdint.h>
#include <stdlib.h>

#include "base/buffer.h"

struct lf_coder {
	uint32_t low, high, code;
	const uint8_t *at, *end; /* a reader's bytes, which endless zeros follow */
	struct buffer *written;  /* NULL for a reader */
};

/* What has been learnt of one decision. Even when zeroed. */
struct lf_odds {
	int16_t lean; /* the chance of a 1, in 65536ths, less a half */
	uint16_t seen;
};

enum { LF_COUNT_BITS = 16, LF_MOST_COUNT = (2 << LF_COUNT_BITS) - 2 };

/* The same of a number. */
struct lf_count_odds {
	struct lf_odds longer[LF_COUNT_BITS], upper[LF_COUNT_BITS];
};

static inline uint32_t
lf_coder_next(struct lf_coder *coder)
{
	return coder->at < coder->end ? *coder->at++ : 0;
}

static inline struct lf_coder
lf_coder_reading(const uint8_t *bytes, size_t count)
{
	struct lf_coder coder = {.high = UINT32_MAX, .at = bytes, .end = bytes + count};

	for (int i = 0; i < 4; i++)
		coder.code = coder.code << 8 | lf_coder_next(&coder);
	return coder;
}

static inline struct lf_coder
lf_coder_writing(struct buffer *bytes)
{
	return (struct lf_coder){.high = UINT32_MAX, .written = bytes};
}

/* Ends what is written. */
static inline void
lf_coder_finish(struct lf_coder *coder)
{
	buffer_add_char(coder->written, (char)(coder->high >> 24));
}

static inline bool
lf_code_chance(struct lf_coder *coder, uint32_t chance, bool bit)
{
	const uint32_t middle =
		coder->low + (uint32_t)((uint64_t)(coder->high - coder->low) * chance >> 16);

	bit = coder->written ? bit : coder->code <= middle;
	coder->high = bit ? middle : coder->high;
	coder->low = bit ? coder->low : middle + 1;
	while ((coder->low ^ coder->high) >> 24 == 0) {
		if (coder->written)
			buffer_add_char(coder->written, (char)(coder->low >> 24));
		else
			coder->code = coder->code << 8 | lf_coder_next(coder);
		coder->low <<= 8;
		coder->high = coder->high << 8 | 255;
	}
	return bit;
}

static inline bool
lf_code_bit(struct lf_coder *coder, struct lf_odds *odds, bool bit)
{
	const int pace = 31 - __builtin_clz(odds->seen + 2U);

	bit = lf_code_chance(coder, (uint32_t)(odds->lean + 32768), bit);
	odds->lean = (int16_t)(odds->lean + (((bit ? 32767 : -32736) - odds->lean) >> pace));
	odds->seen += odds->seen < 126;
	return bit;
}

/* So many bits at even odds, the highest first. */
static inline int
lf_code_plain(struct lf_coder *coder, int bits, int value)
{
	int coded = 0;

	while (bits-- > 0)
		coded = coded << 1 | lf_code_chance(coder, 32768, value >> bits & 1);
	return coded;
}

/* From 0 to LF_MOST_COUNT: the length of one more than it in unary, and then its bits. */
static inline int
lf_code_count(struct lf_coder *coder, struct lf_count_odds *odds, int value)
{
	int bits = 0;

	while (bits < LF_COUNT_BITS &&
	       lf_code_bit(coder, &odds->longer[bits], (value + 1) >> (bits + 1) != 0))
		bits++;
	if (bits-- == 0)
		return 0;
	const int upper = 2 | lf_code_bit(coder, &odds->upper[bits], (value + 1) >> bits & 1);

	return (upper << bits | lf_code_plain(coder, bits, value + 1)) - 1;
}

static inline int
lf_code_sign(struct lf_coder *coder, int size, int value)
{
	return size > 0 && lf_code_plain(coder, 1, value < 0) ? -size : size;
}

static inline int
lf_code_signed(struct lf_coder *coder, struct lf_count_odds *odds, int value)
{
	return lf_code_sign(coder, lf_code_count(coder, odds, abs(value)), value);
}
