#include "image/quantize.h"
#include "math/lanes.h"

static inline ints
codes_of(const struct quantize_table *table, floats linear)
{
	const ints bits = (ints)lanes_clamp(linear, 0x1p-13f, 1);
	const ints bucket = (bits >> QUANTIZE_SHIFT) - QUANTIZE_FIRST_BUCKET;

	return (lanes_gather_int(table->entries, bucket) + (bits & QUANTIZE_LOW_HALF)) >>
	       QUANTIZE_SHIFT;
}

static inline ints
is_nan(floats x)
{
	return ~(lanes_abs(x) <= INFINITY);
}

bool
SIMD(quantize_srgb)(const struct quantize_table *table, const float *linear, uint8_t *codes,
                    size_t count)
{
	const size_t whole = count - count % LANES;
	ints nan = {0};

	for (size_t i = 0; i < whole; i += LANES) {
		const floats x = lanes_load(linear + i);

		nan |= is_nan(x);
		lanes_store_bytes(codes + i, codes_of(table, x));
	}
	for (size_t i = whole; i < count; i++) {
		nan |= is_nan(lanes_of(linear[i]));
		codes[i] = (uint8_t)codes_of(table, lanes_of(linear[i]))[0];
	}
	return lanes_any(nan);
}
