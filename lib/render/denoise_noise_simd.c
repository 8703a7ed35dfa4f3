/* Readies the light for fitting: cuts its fireflies down, and finds how noisy each pixel is. */
#include "render/denoise_lanes.h"

/* As multiples of the light around: where a firefly is cut, and where it begins to be a glint. */
#define FIREFLY 8.0f
#define GLINT 200.0f

/* How much the light right beside a pixel counts toward its being a glint. */
#define COMPANY 80.0f

/* What is not well above white does no harm when it is spread. */
#define DIMMEST_GLINT 10.0f

/* The shares in a pixel's variance of its own, and of that of the 5x5 around it; 3x3 has the rest.
 */
#define OWN_SHARE 0.2f
#define WIDE_SHARE 0.3f

/* With few samples, so much of the squared difference from the neighbours is put down to noise. */
#define CONTRAST_SHARE 0.1f
#define LONE_CONTRAST_SHARE 1.0f

void
SIMD(denoise_divide)(void *context, size_t row, int worker)
{
	const struct denoise_job *job = context;
	const int y = (int)row;

	(void)worker;
	for (int i = 0; i < 3; i++)
		for (int x = 0; x < job->width; x += LANES)
			lanes_store(layer_row(&job->light, LIGHT_COLOR + i, y) + x,
			            layer_load(&job->guide, GUIDE_OWED + i, x, y) /
			                    (layer_load(&job->guide, GUIDE_ALBEDO + i, x, y) +
			                     ALBEDO_FLOOR));
}

static inline floats
size_of(struct lanes3 color)
{
	return lanes_abs(color.x) + lanes_abs(color.y) + lanes_abs(color.z);
}

/* The light at the 24 nearest pixels, and at the outer 16 with little heed to the brightest. */
struct surroundings {
	floats near, far;
};

static struct surroundings
light_around(const struct denoise_job *job, int x, int y)
{
	static const float binomial[] = {1, 4, 6, 4, 1};
	struct surroundings sums = {0}, totals = {lanes_of(DENOISE_TINY), lanes_of(DENOISE_TINY)};

	for (int j = -2; j <= 2; j++)
		for (int i = -2; i <= 2 && denoise_has_row(job, y + j); i++) {
			const float weight = i || j ? binomial[i + 2] * binomial[j + 2] : 0;
			const floats size =
				size_of(layer_load3(&job->light, LIGHT_COLOR, x + i, y + j));
			const floats counts = lanes_keep(denoise_inside(job, x + i), lanes_of(1));

			sums.near += weight * size;
			totals.near += weight * counts;
			if (i * i + j * j > 2) {
				sums.far += lanes_sqrt(size);
				totals.far += counts;
			}
		}
	return (struct surroundings){sums.near / totals.near,
	                             (sums.far / totals.far) * (sums.far / totals.far)};
}

/* The share of a pixel that is a glint. Bright neighbours make it the likelier. */
static floats
glint_share(floats size, struct surroundings around)
{
	const floats evidence =
		(size + COMPANY * around.near) / (GLINT * around.far + DIMMEST_GLINT);

	return lanes_clamp(evidence - 1, 0, 1) *
	       lanes_max(size - FIREFLY * around.far, lanes_of(0)) / (size + DENOISE_TINY);
}

/* The share that is a firefly. What both halves vouch for is none. */
static floats
firefly_share(const struct denoise_job *job, floats size, floats variance, floats around)
{
	const floats doubted = job->samples > 1 ? lanes_min(lanes_sqrt(3 * variance), size) : size;

	return lanes_max(doubted - FIREFLY * around, lanes_of(0)) / (size + DENOISE_TINY);
}

static void
move_to_glow(const struct denoise_job *job, int x, int y, struct lanes3 light)
{
	const struct lanes3 albedo = layer_load3(&job->guide, GUIDE_ALBEDO, x, y);
	const struct lanes3 color =
		lanes3_step(lanes3_mul(light, albedo), light, lanes_of(ALBEDO_FLOOR));

	layer_store3(&job->guide, GUIDE_GLOW, x, y,
	             lanes3_add(layer_load3(&job->guide, GUIDE_GLOW, x, y), color));
	layer_store3(&job->guide, GUIDE_OWED, x, y,
	             lanes3_sub(layer_load3(&job->guide, GUIDE_OWED, x, y), color));
}

/*
 * A firefly is cut off but stays owed, and so is spread far and wide. A glint, such as the sun in a
 * mirror, would light up all that is near it, so it stays where it is.
 */
void
SIMD(denoise_tame)(void *context, size_t row, int worker)
{
	const struct denoise_job *job = context;
	const int y = (int)row;

	(void)worker;
	for (int x = 0; x < job->width; x += LANES) {
		const struct lanes3 color = layer_load3(&job->light, LIGHT_COLOR, x, y);
		const floats variance = layer_load(&job->light, LIGHT_VARIANCE, x, y);
		const struct surroundings around = light_around(job, x, y);
		const floats size = size_of(color), own = 1 - layer_load(&job->relayed, 0, x, y);
		const floats glint = own * glint_share(size * own, around);
		const floats kept =
			1 - lanes_max(glint, firefly_share(job, size, variance, around.near));

		move_to_glow(job, x, y, lanes3_scale(color, glint));
		denoise_put_light(job, x, y, lanes3_scale(color, kept), variance * kept * kept);
	}
}

/* Over pixels that face the same way. Averaging the roots keeps one wild pixel from ruling. */
static floats
variance_around(const struct denoise_job *job, int x, int y, int radius)
{
	const struct lanes3 normal = layer_load3(&job->guide, GUIDE_NORMAL, x, y);
	floats sum = {0}, total = lanes_of(DENOISE_TINY);

	for (int j = -radius; j <= radius; j++)
		for (int i = -radius; i <= radius && denoise_has_row(job, y + j); i++) {
			const struct lanes3 turn = lanes3_sub(
				layer_load3(&job->guide, GUIDE_NORMAL, x + i, y + j), normal);
			const floats weight = lanes_keep(denoise_inside(job, x + i),
			                                 denoise_weight(2 * denoise_squared(turn)));

			sum += weight *
			       lanes_sqrt(layer_load(&job->light, LIGHT_VARIANCE, x + i, y + j));
			total += weight;
		}
	return (sum / total) * (sum / total);
}

/* The mean squared difference from the eight neighbours. */
static floats
contrast_at(const struct denoise_job *job, int x, int y)
{
	const struct lanes3 color = layer_load3(&job->light, LIGHT_COLOR, x, y);
	floats sum = {0};

	for (int j = -1; j <= 1; j++)
		for (int i = -1; i <= 1 && denoise_has_row(job, y + j); i++) {
			const struct lanes3 other =
				layer_load3(&job->light, LIGHT_COLOR, x + i, y + j);

			sum += lanes_keep(denoise_inside(job, x + i),
			                  denoise_squared(lanes3_sub(other, color)));
		}
	return sum * 0.125f;
}

/* Two halves may agree by luck, and the more easily the fewer their samples. */
void
SIMD(denoise_pool_variance)(void *context, size_t row, int worker)
{
	const struct denoise_job *job = context;
	const int y = (int)row;
	const float doubt = 1 / (float)job->samples - 1.0f / TRUSTED_SAMPLES;
	const float blame = job->samples > 1 ? CONTRAST_SHARE * doubt : LONE_CONTRAST_SHARE;
	const float wide = fminf(WIDE_SHARE + doubt, 1 - OWN_SHARE);

	(void)worker;
	for (int x = 0; x < job->width; x += LANES) {
		floats variance = OWN_SHARE * layer_load(&job->light, LIGHT_VARIANCE, x, y) +
		                  wide * variance_around(job, x, y, 2) +
		                  (1 - OWN_SHARE - wide) * variance_around(job, x, y, 1);

		if (blame > 0)
			variance += blame * contrast_at(job, x, y);
		denoise_put_light(job, x, y, layer_load3(&job->light, LIGHT_COLOR, x, y), variance);
	}
}
