#include "direct/dome.h"

#include "base/memory.h"
#include "base/parallel.h"

/* Of the first level, which is not blurred. */
enum { SHARP_WIDTH = 4 * DOME_HIGHEST_BLURRED };

/* A peak is what lies within this many degrees, and is this many times as bright as the mean. */
#define PEAK_RADIUS 14
#define PEAK_CONTRAST 5

/* The share of all the light that a peak must give to be worth its shadows. */
#define PEAK_SHARE 0.04

static size_t
texel_count(const struct dome_map *map)
{
	return 2 * (size_t)map->height * (size_t)map->height;
}

static bool
make_map(struct dome_map *map, int height, float alpha, struct error *err)
{
	*map = (struct dome_map){.height = height, .alpha = alpha};
	map->texels = memory_new(texel_count(map), sizeof *map->texels, err);
	return map->texels != NULL;
}

/* Of the texel at this place in a row of `count`, the part that lies between two shares of it. */
static double
overlap(int place, int count, double from, double to, bool by_solid_angle)
{
	const double low = fmax(from, (double)place / count),
		     high = fmin(to, (place + 1.0) / count);

	return by_solid_angle ? cos(M_PI * low) - cos(M_PI * high) : high - low;
}

/* Each texel gets the mean of what it covers. */
static void
resample(struct dome_map *to, float (*texels)[4], int width, int height)
{
	for (size_t i = 0; i < texel_count(to); i++) {
		const size_t columns = 2 * (size_t)to->height, row = i / columns;
		const double left = (double)(i % columns) / (double)columns,
			     right = left + 1 / (double)columns;
		const double top = (double)row / to->height, bottom = top + 1.0 / to->height;
		struct vec3 sum = {0};
		double total = 0;

		for (int y = (int)(top * height); y < height && y < bottom * height; y++) {
			const double band = overlap(y, height, top, bottom, true);

			for (int x = (int)(left * width); x < width && x < right * width; x++) {
				const double weight = band * overlap(x, width, left, right, false);
				const float *texel = texels[(size_t)y * (size_t)width + (size_t)x];

				sum = vec3_step(sum, vec3_load_floats(texel), weight);
				total += weight;
			}
		}
		vec3_store_floats(to->texels[i], vec3_scale(sum, 1 / total));
	}
}

/* A texel, while peaks are looked for. */
struct spark {
	float *texel;
	struct vec3 direction;
	double solid_angle;
	double excess; /* of its light over the ceiling, times the solid angle */
};

typedef LIST(struct spark) sparks;

static double
brightness(const float *texel)
{
	return (double)texel[0] + texel[1] + texel[2];
}

static struct spark
spark_at(const struct dome_map *map, size_t column, size_t row)
{
	const double step = M_PI / map->height, fall = ((double)row + 0.5) * step;
	const double around = ((double)column + 0.5) * step - M_PI;

	return (struct spark){map->texels[row * 2 * (size_t)map->height + column],
	                      vec3(sin(fall) * sin(around), cos(fall), -sin(fall) * cos(around)),
	                      2 * sin(fall) * sin(step / 2) * step, 0};
}

static double
total_light(const struct dome_map *map)
{
	const size_t columns = 2 * (size_t)map->height;
	double total = 0;

	for (size_t row = 0; row < (size_t)map->height; row++) {
		const double solid_angle = spark_at(map, 0, row).solid_angle;

		for (size_t column = 0; column < columns; column++)
			total += solid_angle * brightness(map->texels[row * columns + column]);
	}
	return total;
}

static bool
is_near(const struct spark *spark, struct vec3 middle)
{
	return vec3_dot(spark->direction, middle) > cos(radians(PEAK_RADIUS));
}

/* The sum of the directions round about, each as long as its excess. */
static struct vec3
pull_around(const sparks *all, struct vec3 middle)
{
	struct vec3 sum = {0};

	for (size_t i = 0; i < all->count; i++)
		if (is_near(&all->items[i], middle))
			sum = vec3_step(sum, all->items[i].direction, all->items[i].excess);
	return sum;
}

static struct vec3
strongest_pull(const sparks *all)
{
	struct vec3 best = {0};

	for (size_t i = 0; i < all->count; i += 1 + all->count / 256) {
		const struct vec3 pull = pull_around(all, all->items[i].direction);

		if (vec3_length(pull) > vec3_length(best))
			best = pull;
	}
	return best;
}

/* Moves the excess round about out of the picture, and into a lamp. */
static struct dome_peak
take_peak(sparks *all, struct vec3 middle)
{
	const struct vec3 pull = pull_around(all, middle);
	struct vec3 color = {0};
	double total = 0;

	for (size_t i = 0; i < all->count; i++) {
		struct spark *spark = &all->items[i];
		const struct vec3 texel = vec3_load_floats(spark->texel);
		const double share = spark->excess / spark->solid_angle / brightness(spark->texel);

		if (!is_near(spark, middle))
			continue;
		color = vec3_step(color, texel, share * spark->solid_angle / M_PI);
		vec3_store_floats(spark->texel, vec3_scale(texel, 1 - share));
		total += spark->excess;
		spark->excess = 0;
	}

	/* Over an even cap, the mean cosine is halfway from 1 to that of its rim. */
	const double radius = acos(clamp(2 * vec3_length(pull) / total - 1, 0, 1));
	return (struct dome_peak){vec3_unit(pull, middle), color, fmax(in_degrees(radius), 0.3)};
}

static bool
take_peaks(struct dome *dome, struct error *err)
{
	const struct dome_map *map = &dome->levels[0];
	const double total = total_light(map), ceiling = PEAK_CONTRAST * total / (4 * M_PI);
	sparks all = {0};

	for (size_t i = 0; i < texel_count(map) && !error_failed(err); i++) {
		if (brightness(map->texels[i]) <= ceiling)
			continue;
		struct spark spark = spark_at(map, i % SHARP_WIDTH, i / SHARP_WIDTH);
		spark.excess = (brightness(spark.texel) - ceiling) * spark.solid_angle;
		(void)list_push(&all, spark, err);
	}
	while (dome->peak_count < DOME_MOST_PEAKS) {
		const struct vec3 pull = strongest_pull(&all);
		const struct vec3 middle = vec3_unit(pull, vec3(0, 1, 0));

		if (vec3_length(pull_around(&all, middle)) <= PEAK_SHARE * total)
			break;
		dome->peaks[dome->peak_count++] = take_peak(&all, middle);
	}
	list_free(&all);
	return !error_failed(err);
}

static void
blur_row(void *context, size_t row, int worker)
{
	struct dome_map *maps = context;

	(void)worker;
	SIMD_PICK(dome_blur_row)(&maps[0], &maps[1], (int)row);
}

static bool
make_level(struct dome *dome, int level, int threads, struct error *err)
{
	static const float alphas[DOME_LEVELS] = {0, 0.03f, 0.07f, 0.15f, 0.3f, 0.55f, 1};
	const int height = DOME_HIGHEST_BLURRED / (level > 1 ? 2 : 1);
	const struct dome_map *sharp = &dome->levels[0];
	struct dome_map small = {0};

	if (make_map(&small, height, 0, err) &&
	    make_map(&dome->levels[level], height, alphas[level], err)) {
		resample(&small, sharp->texels, 2 * sharp->height, sharp->height);
		parallel_for(threads, (size_t)height, blur_row,
		             (struct dome_map[]){dome->levels[level], small});
	}
	free(small.texels);
	return !error_failed(err);
}

bool
dome_update(struct dome *dome, const struct environment *panorama, int threads, struct error *err)
{
	if (panorama->width > 0 && dome->levels[0].texels && dome->id == panorama->id &&
	    dome->stamp == panorama->stamp)
		return true;
	dome_free(dome);
	if (panorama->width == 0)
		return true;
	dome->id = panorama->id;
	dome->stamp = panorama->stamp;
	if (!make_map(&dome->levels[0], SHARP_WIDTH / 2, 0.01f, err))
		return false;
	resample(&dome->levels[0], panorama->texels, panorama->width, panorama->height);
	take_peaks(dome, err);
	for (int level = 1; level < DOME_LEVELS && !error_failed(err); level++)
		make_level(dome, level, threads, err);
	return !error_failed(err);
}

void
dome_free(struct dome *dome)
{
	for (int i = 0; i < DOME_LEVELS; i++)
		free(dome->levels[i].texels);
	*dome = (struct dome){0};
}
