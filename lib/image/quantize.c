#include "image/quantize.h"

#include <string.h>

#include "color/srgb.h"

/* The bits of the least float that rounds to a code above this one. */
static int32_t
step_after(int code)
{
	const double exact = srgb_decode((code + 0.5) / UINT8_MAX);
	const float nearest = (float)exact;
	int32_t bits;

	memcpy(&bits, &nearest, sizeof bits);
	return bits + (nearest < exact);
}

void
quantize_prepare(struct quantize_table *table)
{
	int code = 0;
	int32_t step = step_after(code);

	for (int bucket = QUANTIZE_FIRST_BUCKET; bucket <= QUANTIZE_LAST_BUCKET; bucket++) {
		int32_t entry = code << QUANTIZE_SHIFT;

		if (step >> QUANTIZE_SHIFT == bucket) {
			entry = (++code << QUANTIZE_SHIFT) - (step & QUANTIZE_LOW_HALF);
			step = step_after(code);
		}
		table->entries[bucket - QUANTIZE_FIRST_BUCKET] = entry;
	}
}
