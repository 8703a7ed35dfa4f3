#include "lightfield/layout.h"

#include <string.h>

#include "base/limits.h"
#include "base/memory.h"

enum { SPACE_BYTES = 112, CURVE_BYTES = 32, SLAB_BYTES = 128, ENTRY_BYTES = 18, SUM_BYTES = 4 };
enum { LOSSLESS = 1, GREY = 2, PLACED = 4 };
enum { SLAB_REALS = 12, LONGEST_SHIFT = 1 << 18 };

_Static_assert((int)TAG_SPACE_LENGTH >= SPACE_BYTES && (int)TAG_CURVE_LENGTH >= CURVE_BYTES,
               "a tag must hold what a pack does");

static const uint8_t signature[8] = {0x89, 'P', 'E', 'G', 'L', 'F', '\r', '\n'};

bool
lf_check_grid(int columns, int rows, struct error *err)
{
	return (columns <= LF_MOST_SIDE && rows <= LF_MOST_SIDE) ||
	       error_misuse(err, "--grid may have up to %d views a side", LF_MOST_SIDE);
}

static int32_t
combine(int32_t across, int32_t down, int columns, int rows)
{
	const int64_t sum = ((int64_t)across * columns + (int64_t)down * rows + 512) >> 10;

	return clamp_int((int32_t)sum, -LONGEST_SHIFT, LONGEST_SHIFT);
}

struct lf_shift
lf_shift_between(const struct lf_layout *layout, int from, int to)
{
	const struct lf_spot a = lf_spot_of(layout, from), b = lf_spot_of(layout, to);
	const struct lf_slab *slab = &layout->slabs[a.slab];
	const int columns = b.column - a.column, rows = b.row - a.row;
	struct lf_shift shift;

	for (int i = 0; i < 2; i++) {
		shift.base[i] = combine(slab->across.base[i], slab->down.base[i], columns, rows);
		shift.span[i] = combine(slab->across.span[i], slab->down.span[i], columns, rows);
	}
	return shift;
}

double
lf_slab_span(const struct lf_slab *slab)
{
	return fmax(hypot(slab->across.span[0], slab->across.span[1]),
	            hypot(slab->down.span[0], slab->down.span[1])) /
	       LF_PIXEL;
}

int
lf_lineage(const struct lf_layout *layout, int view, int lineage[LF_MOST_LINEAGE])
{
	int count = 1;

	lineage[0] = view;
	for (int i = 0; i < count; i++) {
		const struct lf_entry *entry = &layout->entries[lineage[i]];

		for (int j = 0; j < entry->reference_count; j++) {
			int place = 0;

			while (place < count && lineage[place] != entry->references[j])
				place++;
			if (place == LF_MOST_LINEAGE)
				return 0;
			lineage[place] = entry->references[j];
			count += place == count;
		}
	}
	return count;
}

int
lf_longest_lineage(const struct lf_layout *layout)
{
	int lineage[LF_MOST_LINEAGE], longest = 0;

	for (int i = 0; i < lf_view_count(layout); i++)
		longest = greater_int(longest, lf_lineage(layout, i, lineage));
	return longest;
}

uint32_t
lf_checksum(const void *bytes, size_t count)
{
	uint32_t table[256], sum = UINT32_MAX;

	for (uint32_t i = 0; i < 256; i++) {
		table[i] = i;
		for (int bit = 0; bit < 8; bit++)
			table[i] = table[i] >> 1 ^ (table[i] & 1 ? 0xedb88320 : 0);
	}
	for (size_t i = 0; i < count; i++)
		sum = sum >> 8 ^ table[(sum ^ ((const uint8_t *)bytes)[i]) & 255];
	return ~sum;
}

size_t
lf_head_size(const struct lf_layout *layout)
{
	return LF_PREAMBLE + SPACE_BYTES + CURVE_BYTES + (size_t)layout->slab_count * SLAB_BYTES +
	       (size_t)lf_view_count(layout) * ENTRY_BYTES + SUM_BYTES;
}

static void
put(struct buffer *bytes, uint64_t number, int size)
{
	for (int i = 0; i < size; i++)
		buffer_add_char(bytes, (char)(number >> 8 * i));
}

static void
put_text(struct buffer *bytes, const char *text, size_t size)
{
	const size_t length = strnlen(text, size - 1);

	for (size_t i = 0; i < size; i++)
		put(bytes, i < length ? (uint8_t)text[i] : 0, 1);
}

static void
put_slab(struct buffer *bytes, const struct lf_slab *slab)
{
	const struct camera *camera = &slab->camera;
	double reals[SLAB_REALS] = {
		camera->position.x, camera->position.y, camera->position.z, [7] = camera->fov,
		camera->shift[0],   camera->shift[1],   slab->far,          slab->near};

	quat_store(reals + 3, camera->rotation);
	for (int i = 0; i < 8; i++) {
		const struct lf_parallax *way = i < 4 ? &slab->across : &slab->down;

		put(bytes, (uint32_t)(i & 2 ? way->span : way->base)[i & 1], 4);
	}
	for (int i = 0; i < SLAB_REALS; i++) {
		uint64_t bits;

		memcpy(&bits, &reals[i], sizeof bits);
		put(bytes, bits, 8);
	}
}

static void
put_entry(struct buffer *bytes, const struct lf_entry *entry, int grid_size)
{
	put(bytes, entry->size, 4);
	put(bytes, entry->checksum, 4);
	put(bytes, (uint64_t)entry->tier, 1);
	put(bytes, (uint64_t)entry->reference_count, 1);
	for (int i = 0; i < LF_MOST_REFERENCES; i++)
		put(bytes, i < entry->reference_count ? entry->references[i] % grid_size : 0, 2);
}

void
lf_head_write(const struct lf_layout *layout, struct buffer *bytes)
{
	const int flags = layout->is_lossless * LOSSLESS | layout->is_grey * GREY |
	                  layout->is_placed * PLACED;
	const int numbers[] = {LF_VERSION,   layout->width,      layout->height, layout->columns,
	                       layout->rows, layout->slab_count, flags};

	buffer_add(bytes, signature, sizeof signature);
	for (size_t i = 0; i < COUNT_OF(numbers); i++)
		put(bytes, (uint64_t)numbers[i], 4);
	buffer_add(bytes, layout->background, sizeof layout->background);
	put(bytes, 0, 1);
	put_text(bytes, layout->space, SPACE_BYTES);
	put_text(bytes, layout->curve, CURVE_BYTES);
	for (int i = 0; i < layout->slab_count; i++)
		put_slab(bytes, &layout->slabs[i]);
	for (int i = 0; i < lf_view_count(layout); i++)
		put_entry(bytes, &layout->entries[i], lf_grid_size(layout));
	put(bytes, lf_checksum(bytes->bytes, bytes->length), SUM_BYTES);
}

static uint64_t
take(const uint8_t **at, int size)
{
	uint64_t number = 0;

	for (int i = 0; i < size; i++)
		number |= (uint64_t)(*at)[i] << 8 * i;
	*at += size;
	return number;
}

/* A number from 1 to `most`, or else 0. */
static int
take_count(const uint8_t **at, int most)
{
	const uint64_t number = take(at, 4);

	return number <= (uint64_t)most ? (int)number : 0;
}

bool
lf_preamble_read(struct lf_layout *layout, const uint8_t *bytes, size_t count, struct error *err)
{
	if (count == 0)
		return error_set(err, "the input is empty");
	if (memcmp(bytes, signature, count < sizeof signature ? count : sizeof signature) != 0)
		return error_set(err, "is not a light field; make one with lightfield pack");
	const uint8_t *at = bytes + sizeof signature;
	const uint64_t version = count >= sizeof signature + 4 ? take(&at, 4) : 0;

	if (version > LF_VERSION)
		return error_set(err,
		                 "is a light field of version %lu, and this release reads up to "
		                 "version %d; get a newer pegbar",
		                 (unsigned long)version, LF_VERSION);
	if (count < LF_PREAMBLE)
		return error_set(err, "the light field is cut off");
	layout->width = take_count(&at, LIMIT_IMAGE_SIDE);
	layout->height = take_count(&at, LIMIT_IMAGE_SIDE);
	layout->columns = take_count(&at, LF_MOST_SIDE);
	layout->rows = take_count(&at, LF_MOST_SIDE);
	layout->slab_count = take_count(&at, LF_MOST_SLABS);

	const uint64_t flags = take(&at, 4);
	const int pixels = layout->width * layout->height;

	layout->is_lossless = flags & LOSSLESS;
	layout->is_grey = flags & GREY;
	layout->is_placed = flags & PLACED;
	memcpy(layout->background, at, sizeof layout->background);
	return (version > 0 && pixels > 0 && pixels <= LF_MOST_PIXELS &&
	        lf_view_count(layout) > 0 && flags <= (LOSSLESS | GREY | PLACED)) ||
	       error_set(err, "the light field is damaged: its sizes are impossible");
}

static bool
take_text(const uint8_t **at, char *text, size_t size)
{
	memcpy(text, *at, size);
	*at += size;
	for (size_t i = 0; i < size; i++)
		if (text[i] && ((uint8_t)text[i] < ' ' || i == size - 1))
			return false;
	return true;
}

static bool
take_slab(const uint8_t **at, struct lf_slab *slab)
{
	double reals[SLAB_REALS];

	for (int i = 0; i < 8; i++) {
		struct lf_parallax *way = i < 4 ? &slab->across : &slab->down;

		(i & 2 ? way->span : way->base)[i & 1] = (int32_t)take(at, 4);
	}
	for (int i = 0; i < SLAB_REALS; i++) {
		const uint64_t bits = take(at, 8);

		memcpy(&reals[i], &bits, sizeof bits);
		if (!(fabs(reals[i]) <= 1e18))
			return false;
	}
	slab->camera = (struct camera){.position = vec3_load(reals),
	                               .rotation = quat_unit(quat_load(reals + 3)),
	                               .fov = reals[7],
	                               .shift = {reals[8], reals[9]}};
	slab->far = reals[10];
	slab->near = reals[11];
	return reals[7] >= 1e-6 && reals[7] < 180 && slab->far >= 0 &&
	       slab->near - slab->far >= 1e-18 &&
	       (int64_t)slab->across.span[0] * slab->down.span[1] !=
	               (int64_t)slab->across.span[1] * slab->down.span[0];
}

static bool
take_entry(const uint8_t **at, struct lf_entry *entry, int first, int grid_size)
{
	entry->size = (uint32_t)take(at, 4);
	entry->checksum = (uint32_t)take(at, 4);
	entry->tier = (int)take(at, 1);
	entry->reference_count = (int)take(at, 1);
	for (int i = 0; i < LF_MOST_REFERENCES; i++) {
		entry->references[i] = first + (int)take(at, 2);
		if (entry->references[i] >= first + grid_size)
			return false;
	}
	return entry->tier < LF_TIERS && entry->reference_count <= LF_MOST_REFERENCES;
}

static bool
is_decodable(const struct lf_layout *layout, int view)
{
	const struct lf_entry *entry = &layout->entries[view];
	int lineage[LF_MOST_LINEAGE];

	for (int i = 0; i < entry->reference_count; i++)
		if (layout->entries[entry->references[i]].tier >= entry->tier)
			return false;
	return lf_lineage(layout, view, lineage) > 0;
}

bool
lf_head_read(struct lf_layout *layout, const uint8_t *bytes, struct error *err)
{
	const size_t size = lf_head_size(layout);
	const int count = lf_view_count(layout), grid_size = lf_grid_size(layout);
	const uint8_t *at = bytes + LF_PREAMBLE, *sum = bytes + size - SUM_BYTES;
	uint64_t offset = size;

	if (take(&sum, SUM_BYTES) != lf_checksum(bytes, size - SUM_BYTES))
		return error_set(err, "the light field is damaged: its head fails its checksum");
	layout->entries = memory_new((size_t)count, sizeof *layout->entries, err);

	bool is_sound = layout->entries && take_text(&at, layout->space, SPACE_BYTES) &&
	                take_text(&at, layout->curve, CURVE_BYTES);
	for (int i = 0; is_sound && i < layout->slab_count; i++)
		is_sound = take_slab(&at, &layout->slabs[i]);
	for (int i = 0; is_sound && i < count; i++) {
		is_sound = take_entry(&at, &layout->entries[i], i - i % grid_size, grid_size);
		layout->entries[i].offset = offset;
		offset += layout->entries[i].size;
	}
	for (int i = 0; is_sound && i < count; i++)
		is_sound = is_decodable(layout, i);
	return is_sound || error_set(err, "the light field is damaged: its head makes no sense");
}
