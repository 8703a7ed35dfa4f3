/* PNG input, from files put together here by the specification, without libpng or zlib. */
#include "test_image.h"

enum { GREY = 0, RGB = 2, PALETTE = 3, GREY_ALPHA = 4, RGB_ALPHA = 6 };
enum { WIDTH = 11, HEIGHT = 9 };

struct layout {
	int color, depth;
	bool interlaced;
	bool transparent; /* stored value 1 is clear */
	bool bad_adler;
};

static void
add_big(struct buffer *out, uint32_t number, int size)
{
	while (size-- > 0)
		buffer_add_char(out, (char)(number >> 8 * size));
}

static void
add_chunk(struct buffer *out, const char *type, struct bytes content)
{
	uint32_t crc = UINT32_MAX;

	add_big(out, (uint32_t)content.count, 4);
	buffer_add_text(out, type);
	buffer_add(out, content.data, content.count);
	for (size_t i = out->length - content.count - 4; i < out->length; i++) {
		crc ^= (uint8_t)out->bytes[i];
		for (int bit = 0; bit < 8; bit++)
			crc = crc >> 1 ^ (crc & 1 ? 0xedb88320 : 0);
	}
	add_big(out, ~crc, 4);
}

static int
stored_channels(struct layout layout)
{
	return layout.color == PALETTE ? 1 : 1 + (layout.color & 2) + layout.color / 4;
}

static unsigned
stored_value(struct layout layout, int x, int y, int channel)
{
	return (unsigned)(1 + x * 4099 + y * 773 + channel * 9001) & ((1U << layout.depth) - 1);
}

static uint8_t
palette_value(unsigned index, int channel)
{
	return (uint8_t)(index * 7 + (unsigned)channel * 90);
}

static void
add_row(struct buffer *rows, struct layout layout, int y, int first, int step)
{
	uint32_t bits = 0;
	int held = 0;

	buffer_add_char(rows, 0); /* no filter */
	for (int x = first; x < WIDTH; x += step)
		for (int c = 0; c < stored_channels(layout); c++) {
			bits = bits << layout.depth | stored_value(layout, x, y, c);
			held += layout.depth;
			add_big(rows, bits, held / 8);
			held %= 8;
		}
	add_big(rows, bits << (8 - held), held > 0);
}

/* One stored deflate block, with zlib's checksum in a chunk of its own. */
static void
add_pixels(struct buffer *out, struct layout layout)
{
	static const struct {
		int x, y, across, down;
	} passes[] = {{0, 0, 1, 1}, {0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8},
	              {2, 0, 4, 4}, {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}};
	struct buffer rows = {0}, data = {0};
	uint32_t low = 1, high = 0;

	for (int i = layout.interlaced; i < (layout.interlaced ? 8 : 1); i++)
		for (int y = passes[i].y; y < HEIGHT; y += passes[i].down)
			add_row(&rows, layout, y, passes[i].x, passes[i].across);
	for (size_t i = 0; i < rows.length; i++) {
		low = (low + (uint8_t)rows.bytes[i]) % 65521;
		high = (high + low) % 65521;
	}
	const uint16_t length = __builtin_bswap16((uint16_t)rows.length);
	buffer_add_text(&data, "\x78\x01\x01");
	add_big(&data, length, 2);
	add_big(&data, (uint16_t)~length, 2);
	buffer_add(&data, rows.bytes, rows.length);
	add_chunk(out, "IDAT", bytes_of(&data));
	buffer_truncate(&data, 0);
	add_big(&data, (high << 16 | low) ^ layout.bad_adler, 4);
	add_chunk(out, "IDAT", bytes_of(&data));
	buffer_free(&rows);
	buffer_free(&data);
}

static void
add_header(struct buffer *out, struct layout layout, uint32_t width, uint32_t height)
{
	struct buffer data = {0};

	buffer_add_text(out, "\x89PNG\r\n\x1a\n");
	add_big(&data, width, 4);
	add_big(&data, height, 4);
	add_big(&data, (uint32_t)(layout.depth << 8 | layout.color), 2);
	add_big(&data, layout.interlaced, 3);
	add_chunk(out, "IHDR", bytes_of(&data));
	buffer_truncate(&data, 0);
	for (int i = 0; i < 3 << layout.depth && layout.color == PALETTE; i++)
		add_big(&data, palette_value((unsigned)i / 3, i % 3), 1);
	if (data.length > 0)
		add_chunk(out, "PLTE", bytes_of(&data));
	buffer_free(&data);
}

/* Each has a gamma of 1, which must not change the numbers, and a tag after its pixels. */
static struct buffer
make_png(struct layout layout)
{
	struct buffer out = {0};

	add_header(&out, layout, WIDTH, HEIGHT);
	add_chunk(&out, "gAMA", BYTES("\0\1\x86\xa0"));
	if (layout.transparent)
		add_chunk(&out, "tRNS", layout.color == PALETTE ? BYTES("\xff\0") : BYTES("\0\1"));
	add_pixels(&out, layout);
	add_chunk(&out, "tEXt", BYTES("comment\0 pegbar frame=7 fps=25\n"));
	add_chunk(&out, "IEND", BYTES(""));
	return out;
}

static double
expected_value(struct layout layout, int x, int y, int channel, int channels)
{
	const unsigned first = stored_value(layout, x, y, 0);

	if (layout.transparent && channel == channels - 1)
		return first != 1;
	if (layout.color == PALETTE)
		return palette_value(first, channel) / 255.0;
	return stored_value(layout, x, y, channel) / ((1 << layout.depth) - 1.0);
}

static void
check_layout(struct layout layout)
{
	const int channels =
		(layout.color == PALETTE ? 3 : stored_channels(layout)) + layout.transparent;
	struct buffer file = make_png(layout);
	struct image image = decoded(bytes_of(&file));

	assert_int_equal(image.width, WIDTH);
	assert_int_equal(image.height, HEIGHT);
	assert_int_equal(image.channels, channels);
	assert_int_equal(image.tag.frame, 7);
	for (int i = 0; i < WIDTH * HEIGHT * channels; i++)
		assert_near(sample_at(&image, (size_t)i) / image.maxval,
		            expected_value(layout, i / channels % WIDTH, i / channels / WIDTH,
		                           i % channels, channels),
		            1e-12);
	image_free(&image);
	buffer_free(&file);
}

static void
every_color_type_and_depth(void **state)
{
	static const struct {
		int color, least, most;
	} types[] = {{GREY, 1, 16},
	             {RGB, 8, 16},
	             {PALETTE, 1, 8},
	             {GREY_ALPHA, 8, 16},
	             {RGB_ALPHA, 8, 16}};

	(void)state;
	for (size_t i = 0; i < COUNT_OF(types); i++)
		for (int depth = types[i].least; depth <= types[i].most; depth *= 2) {
			struct layout layout = {.color = types[i].color, .depth = depth};

			check_layout(layout);
			layout.interlaced = true;
			check_layout(layout);
			layout.transparent = layout.color == GREY || layout.color == PALETTE;
			check_layout(layout);
		}
}

static void
every_cut_and_every_flip_is_refused(void **state)
{
	struct buffer file = make_png((struct layout){
		.color = PALETTE, .depth = 2, .interlaced = true, .transparent = true});

	(void)state;
	assert_every_cut_refused(bytes_of(&file));
	assert_int_equal(count_refused_flips(bytes_of(&file)), file.length);
	buffer_free(&file);
}

static void
the_checksum_of_the_pixels_counts(void **state)
{
	struct buffer file = make_png((struct layout){.color = RGB, .depth = 8, .bad_adler = true});

	(void)state;
	assert_refused(bytes_of(&file), "damaged PNG");
	buffer_free(&file);
}

static void
a_huge_picture_is_refused(void **state)
{
	const struct layout layout = {.color = RGB, .depth = 8};
	struct buffer file = {0};

	(void)state;
	add_header(&file, layout, INT32_MAX, 1);
	add_pixels(&file, layout);
	assert_refused(bytes_of(&file), "2147483647x1 is over the limit");
	buffer_free(&file);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_color_type_and_depth),
		cmocka_unit_test(every_cut_and_every_flip_is_refused),
		cmocka_unit_test(the_checksum_of_the_pixels_counts),
		cmocka_unit_test(a_huge_picture_is_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
