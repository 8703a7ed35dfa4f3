#include "shot/environment.h"

#include "image/convert.h"
#include "scene/texture.h"

void
environment_free(struct environment *environment)
{
	free(environment->texels);
	free(environment->rows);
	free(environment->columns);
	*environment = (struct environment){0};
}

static void
copy_texels(struct environment *environment, const float *pixels)
{
	for (size_t i = 0; i < (size_t)environment->width * (size_t)environment->height; i++)
		for (size_t channel = 0; channel < 3; channel++)
			environment->texels[i][channel] =
				fminf(fmaxf(pixels[3 * i + channel], 0), 1e12f);
}

/* Look-ups blend neighbours, so a texel's square holds some of their light too. */
static double
brightness_around(const struct environment *environment, int x, int y)
{
	static const double shares[] = {0.125, 0.75, 0.125};
	double sum = 0;

	for (int down = -1; down <= 1; down++)
		for (int across = -1; across <= 1; across++) {
			const int row =
				y + down < 0 || y + down == environment->height ? y : y + down;
			const int column = (x + across + environment->width) % environment->width;
			const float *texel =
				environment->texels[(size_t)row * (size_t)environment->width +
			                            (size_t)column];

			sum += shares[down + 1] * shares[across + 1] *
			       (texel[0] + texel[1] + texel[2]);
		}
	return sum;
}

/* Turns weights into running sums that end at 1, and returns their total. */
static double
accumulate(float *weights, int count)
{
	double total = 0, sum = 0;

	for (int i = 0; i < count; i++)
		total += weights[i];
	for (int i = 0; i < count; i++) {
		sum += weights[i];
		weights[i] = (float)(total > 0 ? sum / total : (i + 1.0) / count);
	}
	return total;
}

static void
find_chances(struct environment *environment)
{
	const int width = environment->width, height = environment->height;

	for (int y = 0; y < height; y++) {
		float *row = environment->columns + (size_t)y * (size_t)width;

		for (int x = 0; x < width; x++)
			row[x] = (float)brightness_around(environment, x, y);
		environment->rows[y] =
			(float)(accumulate(row, width) * sin(M_PI * (y + 0.5) / height));
	}
	accumulate(environment->rows, height);

	/* Taken from the rounded sums, the chances are exactly those with which a search picks. */
	for (int y = 0; y < height; y++) {
		const size_t start = (size_t)y * (size_t)width;
		const float *row = environment->columns + start;
		const float chance = environment->rows[y] - (y > 0 ? environment->rows[y - 1] : 0);

		for (int x = 0; x < width; x++)
			environment->texels[start + (size_t)x][3] =
				chance * (row[x] - (x > 0 ? row[x - 1] : 0));
	}
}

static void
find_overhead(struct environment *environment)
{
	struct vec3 sum = {0};
	double total = 0;

	for (int y = 0; 2 * y < environment->height; y++) {
		const double weight = fmax(sin(2 * M_PI * (y + 0.5) / environment->height), 1e-9);

		for (int x = 0; x < environment->width; x++)
			sum = vec3_step(
				sum,
				vec3_load_floats(
					environment->texels[(size_t)y * (size_t)environment->width +
			                                    (size_t)x]),
				weight);
		total += weight * environment->width;
	}
	vec3_store_floats(environment->overhead, vec3_scale(sum, 1 / total));
}

static void
take_picture(struct environment *environment, const struct image *linear, struct error *err)
{
	const size_t count = (size_t)linear->width * (size_t)linear->height;

	environment->texels = memory_new(count, sizeof *environment->texels, err);
	environment->rows = memory_new((size_t)linear->height, sizeof(float), err);
	environment->columns = memory_new(count, sizeof(float), err);
	if (error_failed(err))
		return;
	environment->width = linear->width;
	environment->height = linear->height;
	copy_texels(environment, linear->samples);
	find_chances(environment);
	find_overhead(environment);
}

bool
environment_load(struct environment *environment, const struct thing *texture, struct error *err)
{
	const struct value *data = texture ? thing_find(texture, KEY_DATA) : NULL;
	struct converter converter = {.threads = 1};
	struct image image = {0};

	if (data && environment->id == texture->id && environment->stamp == data->stamp)
		return true;
	environment_free(environment);
	if (!data)
		return true;
	environment->id = texture->id;
	environment->stamp = data->stamp;
	const struct image *linear =
		texture_decode(texture, &image, err)
			? image_convert(&converter, &image, (struct pixel_format){3, SAMPLE_FLOAT},
	                                err)
			: NULL;
	if (linear)
		take_picture(environment, linear, err);
	converter_free(&converter);
	image_free(&image);
	return !error_failed(err);
}
