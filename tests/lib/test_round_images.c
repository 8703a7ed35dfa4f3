/* Random clips through each format of pictures, whole and cut at every byte. */
#include "test_image.h"

#include <math.h>

#include "image/writer.h"
#include "lightfield/cache.h"
#include "lightfield/pack.h"

enum { MOST_FRAMES = 12, TRIALS = 40, CUT_TRIALS = 3 };

struct clip {
	struct image frames[MOST_FRAMES];
	int count;
};

/* A format, and pixels that it holds exactly. */
struct form {
	enum image_format format;
	enum sample_type type;
	int fewest_channels, most_channels;
};

static const struct form forms[] = {
	{IMAGE_FORMAT_PPM, SAMPLE_U8, 3, 3},      {IMAGE_FORMAT_PPM16, SAMPLE_U16, 3, 3},
	{IMAGE_FORMAT_PGM, SAMPLE_U8, 1, 1},      {IMAGE_FORMAT_PAM, SAMPLE_U8, 4, 4},
	{IMAGE_FORMAT_PNG, SAMPLE_U8, 1, 4},      {IMAGE_FORMAT_PNG, SAMPLE_U16, 1, 4},
	{IMAGE_FORMAT_PFM, SAMPLE_FLOAT, 3, 3},   {IMAGE_FORMAT_FLOAT, SAMPLE_FLOAT, 3, 3},
	{IMAGE_FORMAT_GBUFFER, SAMPLE_U16, 4, 4}, {IMAGE_FORMAT_AUTO, SAMPLE_U16, 1, 1},
};

static double
random_magnitude(uint64_t *seed)
{
	const double mantissa = random_between(seed, -1, 1);

	return ldexp(mantissa, random_whole(seed, -40, 40));
}

static void
fill_geometry(struct image *image, uint64_t *seed)
{
	for (int i = 0; i < image->width * image->height; i++) {
		struct gbuffer_pixel pixel = {.depth = INFINITY};

		if (random_whole(seed, 0, 3) > 0)
			pixel.depth = (float)fabs(random_magnitude(seed));
		pixel.id = (uint32_t)random_between(seed, 0, UINT32_MAX);
		pixel.normal[random_whole(seed, 0, 2)] = -1;
		for (int axis = 0; axis < 2; axis++)
			pixel.motion[axis] = (float)random_whole(seed, -400, 400) / 4;
		assert_true(list_push(&image->geometry, pixel, &(struct error){0}));
	}
}

static struct clip
random_clip(struct form form, int count, int longest_side, uint64_t *seed)
{
	static const struct rate rates[] = {{24, 1}, {30000, 1001}, {1, 3}};
	const int width = random_whole(seed, 1, longest_side),
		  height = random_whole(seed, 1, longest_side);
	const int channels = random_whole(seed, form.fewest_channels, form.most_channels);
	const int first = random_whole(seed, 0, 100000);
	const struct rate fps = rates[random_whole(seed, 0, COUNT_OF(rates) - 1)];
	struct clip clip = {.count = count};

	for (int n = 0; n < count; n++) {
		struct image *image = &clip.frames[n];

		assert_true(image_resize(image, width, height, channels, form.type,
		                         &(struct error){0}));
		image->tag = (struct image_tag){first + n, count - 1 - n, .fps = fps};
		for (size_t i = 0; i < image_sample_count(image); i++)
			image_set_sample(image, i,
			                 form.type == SAMPLE_FLOAT ? random_magnitude(seed)
			                                           : random_between(seed, 0, 1));
		if (form.format == IMAGE_FORMAT_GBUFFER)
			fill_geometry(image, seed);
	}
	return clip;
}

static void
clip_free(struct clip *clip)
{
	for (int n = 0; n < clip->count; n++)
		image_free(&clip->frames[n]);
}

/* The name of a new file that holds the clip. */
static char *
save(const struct clip *clip, enum image_format format)
{
	char *path = make_file(BYTES(""));
	struct image_writer writer;
	struct error err = {0};

	image_writer_open(&writer, &(struct image_writer_params){path, format, format, 1}, &err);
	for (int n = 0; n < clip->count && !error_failed(&err); n++)
		image_write(&writer, &clip->frames[n], &err);
	image_writer_close(&writer, &err);
	assert_string_equal(err.message, "");
	return path;
}

static void
check_frame(const struct image *image, const struct image *truth, bool is_tagged)
{
	assert_int_equal(image->width, truth->width);
	assert_int_equal(image->type, truth->type);
	assert_int_equal(image->channels, truth->channels);
	assert_int_equal(image_size(image), image_size(truth));
	assert_memory_equal(image->samples, truth->samples, image_size(truth));
	assert_int_equal(image->geometry.count, truth->geometry.count);
	assert_memory_equal(image->geometry.items, truth->geometry.items,
	                    truth->geometry.count * sizeof *truth->geometry.items);
	if (is_tagged) {
		assert_int_equal(image->tag.frame, truth->tag.frame);
		assert_true(rate_equal(image->tag.fps, truth->tag.fps));
	}
}

/* Every frame that comes must be the clip's. Returns how many came, or -1 after an error. */
static int
read_clip(struct bytes stream, const struct clip *clip, bool is_tagged)
{
	struct input input = input_of(stream.data, stream.count);
	struct image_reader reader = image_reader_start(
		&(struct image_reader_params){(const char *[]){"", NULL}, .opened = &input});
	struct error err = {0};
	int count = 0;

	for (; image_read(&reader, &err); count++) {
		assert_true(count < clip->count);
		check_frame(&reader.image, &clip->frames[count], is_tagged);
	}
	image_reader_close(&reader);
	if (error_failed(&err))
		assert_error(&err, "sample: ");
	return error_failed(&err) ? -1 : count;
}

/* A stream without tags may end between two frames, and nowhere else. */
static void
check_stream(const struct buffer *stream, const struct clip *clip, bool is_tagged, bool cuts)
{
	int shorter = 0;

	assert_int_equal(read_clip(bytes_of(stream), clip, is_tagged), clip->count);
	for (size_t length = 0; cuts && length < stream->length; length++) {
		const int count = read_clip((struct bytes){stream->bytes, length}, clip, is_tagged);

		if (count >= 0)
			assert_int_equal(count, ++shorter);
	}
	assert_int_equal(shorter, cuts && !is_tagged ? clip->count - 1 : 0);
}

static void
each_format_gives_a_clip_back_and_notices_every_cut(void **state)
{
	uint64_t seed = 1;

	(void)state;
	for (size_t i = 0; i < COUNT_OF(forms) * TRIALS; i++) {
		const struct form form = forms[i / TRIALS];
		const bool cuts = i % TRIALS < CUT_TRIALS;
		const int count = form.format == IMAGE_FORMAT_PNG ? 1 : 1 + (int)(i % TRIALS % 3);
		struct clip clip = random_clip(form, count, cuts ? 4 : 70, &seed);
		char *path = save(&clip, form.format);
		struct buffer stream = contents_of(path);

		check_stream(&stream, &clip, form.format != IMAGE_FORMAT_PFM, cuts);
		buffer_free(&stream);
		remove_file(path);
		clip_free(&clip);
	}
}

/* One byte of each pixel, as runs and stretches of random lengths. */
static void
add_radiance_plane(struct buffer *file, uint8_t *plane, int width, uint64_t *seed)
{
	for (int x = 0; x < width;) {
		const int length = random_whole(seed, 1, width - x < 127 ? width - x : 127);
		const bool repeats = random_whole(seed, 0, 1);

		buffer_add_char(file, (char)(repeats * 128 + length));
		for (int i = 0; i < length; i++, x++) {
			plane[x] = repeats && i > 0 ? plane[x - 1]
			                            : (uint8_t)random_whole(seed, 60, 200);
			if (!repeats || i == 0)
				buffer_add_char(file, (char)plane[x]);
		}
	}
}

/* We write no Radiance pictures, so this makes one, and the image that it stands for. */
static void
add_radiance(struct buffer *file, struct image *truth, int longest_side, uint64_t *seed)
{
	const int width = random_whole(seed, 8, longest_side), height = random_whole(seed, 1, 3);
	uint8_t planes[4][UINT8_MAX] = {0};

	assert_true(image_resize(truth, width, height, 3, SAMPLE_FLOAT, &(struct error){0}));
	buffer_print(file, "#?RADIANCE\n\n-Y %d +X %d\n", height, width);
	for (int y = 0; y < height; y++) {
		buffer_print(file, "\2\2%c%c", 0, width);
		for (int c = 0; c < 4; c++)
			add_radiance_plane(file, planes[c], width, seed);
		float *row = image_row(truth, y);
		for (int x = 0; x < width; x++)
			for (int c = 0; c < 3; c++)
				*row++ = ldexpf(planes[c][x] / 256.0f, planes[3][x] - 128);
	}
}

static void
so_do_radiance_pictures(void **state)
{
	uint64_t seed = 2;

	(void)state;
	for (int trial = 0; trial < TRIALS; trial++) {
		const bool cuts = trial < CUT_TRIALS;
		struct clip clip = {.count = 1 + trial % 3};
		struct buffer stream = {0};

		for (int n = 0; n < clip.count; n++)
			add_radiance(&stream, &clip.frames[n], cuts ? 12 : UINT8_MAX, &seed);
		check_stream(&stream, &clip, false, cuts);
		buffer_free(&stream);
		clip_free(&clip);
	}
}

static void
check_views(const char *path, const struct clip *clip)
{
	struct lf_file file = {0};
	struct lf_cache cache = {.file = &file, .threads = 1};
	struct error err = {0};

	assert_true(lf_file_open(&file, path, &err) && lf_cache_open(&cache, 0, &err));
	assert_int_equal(lf_view_count(&file.layout), clip->count);
	for (int n = 0; n < clip->count; n++) {
		const struct image *truth = &clip->frames[n];

		lf_cache_begin(&cache);
		assert_true(lf_cache_want(&cache, n) && lf_cache_fetch(&cache, &n, 1, false, &err));
		for (int y = 0; y < truth->height; y++)
			for (int x = 0; x < truth->width; x++)
				assert_memory_equal(
					lf_pixel_row(&cache.holdings[n].view, y)[x].color,
					(const uint8_t *)image_row(truth, y) + 3 * x, 3);
	}
	lf_cache_close(&cache);
	lf_file_close(&file);
}

/* Leaves the file empty. */
static void
check_cuts_of_pack(const char *path)
{
	struct buffer pack = contents_of(path);

	for (size_t length = pack.length; length-- > 0;) {
		struct lf_file file = {0};
		struct error err = {0};

		assert_int_equal(truncate(path, (off_t)length), 0);
		assert_false(lf_file_open(&file, path, &err));
		assert_error(&err, length > 0 ? "cut off" : "empty");
		lf_file_close(&file);
	}
	buffer_free(&pack);
}

static void
so_does_a_lossless_light_field(void **state)
{
	uint64_t seed = 3;

	(void)state;
	for (int trial = 0; trial < MOST_FRAMES; trial++) {
		const struct lf_pack_params params = {1 + trial % 4, 1 + trial / 4, true,
		                                      .threads = 1};
		struct clip clip = random_clip(forms[0], params.columns * params.rows,
		                               trial < CUT_TRIALS ? 12 : 40, &seed);
		char *views = save(&clip, IMAGE_FORMAT_PPM), *pack = make_file(BYTES(""));
		struct error err = {0};

		lf_pack(&params, (const char *[]){views, NULL}, pack, &err);
		assert_string_equal(err.message, "");
		check_views(pack, &clip);
		if (trial < CUT_TRIALS)
			check_cuts_of_pack(pack);
		remove_file(views);
		remove_file(pack);
		clip_free(&clip);
	}
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_format_gives_a_clip_back_and_notices_every_cut),
		cmocka_unit_test(so_do_radiance_pictures),
		cmocka_unit_test(so_does_a_lossless_light_field),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
