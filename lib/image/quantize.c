#include "image/quantize.h"

#include <string.h>

#include "base/memory.h"

/* The bits of the least float that rounds to a code above this one. */
static int32_t
step_after(int code, struct transfer transfer)
{
	const double exact = transfer_decode(transfer, (code + 0.5) / UINT8_MAX);
	const float nearest = (float)exact;
	int32_t bits;

	memcpy(&bits, &nearest, sizeof bits);
	return bits + (nearest < exact);
}

bool
quantize_prepare(struct quantize_table *table, struct transfer transfer)
{
	int code = 0;
	int32_t step = step_after(code, transfer);

	for (int bucket = QUANTIZE_FIRST_BUCKET; bucket <= QUANTIZE_LAST_BUCKET; bucket++) {
		int32_t entry = code << QUANTIZE_SHIFT;

		if (step >> QUANTIZE_SHIFT < bucket)
			return false;
		if (step >> QUANTIZE_SHIFT == bucket) {
			entry = (++code << QUANTIZE_SHIFT) - (step & QUANTIZE_LOW_HALF);
			step = step_after(code, transfer);
		}
		table->entries[bucket - QUANTIZE_FIRST_BUCKET] = entry;
	}
	return true;
}

struct quantize_table *
quantize_table_new(struct transfer transfer, struct error *err)
{
	struct quantize_table *table = memory_new(1, sizeof *table, err);

	if (table && quantize_prepare(table, transfer))
		return table;
	free(table);
	return NULL;
}

bool
curve_table_prepare(struct curve_table *table, struct transfer transfer)
{
	for (int32_t bucket = CURVE_TABLE_FIRST; bucket <= CURVE_TABLE_LAST + 1; bucket++) {
		const int32_t bits = bucket << CURVE_TABLE_SHIFT;
		float light;

		memcpy(&light, &bits, sizeof light);
		table->codes[bucket - CURVE_TABLE_FIRST] =
			(float)(UINT16_MAX * transfer_encode(transfer, light) + 0.5);
	}
	return table->codes[0] < 1 && (transfer.type != TRANSFER_POWER || transfer.gamma >= 1);
}

struct curve_table *
curve_table_new(struct transfer transfer, struct error *err)
{
	struct curve_table *table = memory_new(1, sizeof *table, err);

	if (table && curve_table_prepare(table, transfer))
		return table;
	free(table);
	return NULL;
}
