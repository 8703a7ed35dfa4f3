#include "image/quantize.h"
#include "math/lanes.h"

static inline ints
codes_of(const struct quantize_table *table, floats linear)
{
	const ints bits = (ints)lanes_clamp(linear, 0x1p-40f, 1);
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
SIMD(quantize_run)(const struct quantize_table *table, const float *linear, uint8_t *codes,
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

void
SIMD(quantize_rgb)(const struct quantize_table *table, const float *const linear[3],
                   uint8_t *pixels, size_t count)
{
	const float *red = linear[0], *green = linear[1], *blue = linear[2];

	for (size_t i = 0; i < count; i += LANES) {
		const ints packed = codes_of(table, lanes_load(red + i)) |
		                    codes_of(table, lanes_load(green + i)) << 8 |
		                    codes_of(table, lanes_load(blue + i)) << 16;
		uint8_t last[4 * LANES];

		if (i + LANES + 2 <= count) {
			lanes_store_triples(pixels + 3 * i, packed);
			continue;
		}
		lanes_store_triples(last, packed);
		memcpy(pixels + 3 * i, last, 3 * (count - i < LANES ? count - i : LANES));
	}
}

void
SIMD(curve_table_apply)(const struct curve_table *table, float *values, size_t count)
{
	const int32_t width = 1 << CURVE_TABLE_SHIFT;

	for (size_t i = 0; i < count; i += LANES) {
		const ints bits = (ints)lanes_clamp(lanes_load(values + i), 0x1p-64f, 1);
		const ints bucket = (bits >> CURVE_TABLE_SHIFT) - CURVE_TABLE_FIRST;
		const floats low = lanes_gather(table->codes, bucket),
			     high = lanes_gather(table->codes + 1, bucket);

		lanes_store(values + i,
		            low + (high - low) * lanes_to_float(bits & (width - 1)) / (float)width);
	}
}
