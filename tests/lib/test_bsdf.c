/* The path tracer's random numbers, and how its surfaces scatter. */
#include "support.h"

#include "math/noise.h"
#include "path/bsdf.h"

/* Directions are counted in cells of equal solid angle. */
enum { RINGS = 12, SECTORS = 12, SAMPLES = 1 << 15 };

struct surface {
	float color, specular, roughness, metallic, transmission, eta;
};

static const struct surface surfaces[] = {
	{0.7f, 0, 0.5f, 0, 0, 1.5f},          /* matte */
	{0.2f, 1, 0.45f, 0, 0, 1.5f},         /* plastic */
	{0.9f, 0.5f, 0.45f, 1, 0, 1.5f},      /* metal, */
	{0.5f, 0.5f, 1, 1, 0, 1.5f},          /* and at its roughest */
	{1, 0.5f, 0.7f, 0, 1, 1.5f},          /* glass from outside, */
	{0.8f, 0.5f, 0.7f, 0, 1, 1 / 1.5f},   /* and from inside */
	{0.6f, 0.7f, 0.8f, 0.3f, 0.5f, 1.8f}, /* some of each */
};

static struct albedos albedos;

static int
measure_albedos(void **state)
{
	(void)state;
	SIMD_PICK(albedos_measure_mirror)(&albedos);
	SIMD_PICK(albedos_measure_glasses)(&albedos);
	return 0;
}

static struct bsdf
bsdf_of(struct surface surface, float cosine)
{
	const struct look look = {.color = lanes3_grey(lanes_of(surface.color)),
	                          .normal.z = lanes_of(1),
	                          .specular = lanes_of(surface.specular),
	                          .roughness = lanes_of(surface.roughness),
	                          .metallic = lanes_of(surface.metallic),
	                          .transmission = lanes_of(surface.transmission),
	                          .ior = lanes_of(fmaxf(surface.eta, 1 / surface.eta))};
	const struct lanes3 eye = lanes3_of((const float[]){sqrtf(1 - cosine * cosine), 0, cosine});
	const floats eta = lanes_of(surface.eta);
	const ints all = lanes_of_int(-1);
	struct bsdf bsdf;

	bsdf_make(&bsdf, &albedos, &look, &eye, &eta, &all);
	return bsdf;
}

static ints
pick(const struct bsdf *bsdf, int first, struct lanes3 *way)
{
	const uints key = sampler_key((ints){0}, (ints){0}, lanes_index() + first, 16);
	const struct pair at = sampler_pair(key, noise_seed(1, 1));
	const floats choice = sampler_single(key, noise_seed(1, 2));

	return bsdf_pick(bsdf, &at, &choice, way);
}

struct sums {
	double chance, light;
};

/* Integrates over one cell by the midpoint rule. */
static struct sums
integrate(const struct bsdf *bsdf, int ring, int sector)
{
	enum { STEPS = 32 };
	const double weight = 4 * M_PI / (RINGS * SECTORS * STEPS * STEPS);
	struct sums sums = {0};
	floats cosines[STEPS / LANES], sines[STEPS / LANES];

	for (int i = 0; i < STEPS; i++) {
		const double angle = 2 * M_PI * ((sector + (i + 0.5) / STEPS) / SECTORS - 0.5);

		cosines[i / LANES][i % LANES] = (float)cos(angle);
		sines[i / LANES][i % LANES] = (float)sin(angle);
	}
	for (int row = 0; row < STEPS; row++)
		for (int i = 0; i < STEPS / LANES; i++) {
			const float z = 2 * ((float)ring + ((float)row + 0.5f) / STEPS) / RINGS - 1,
				    radius = sqrtf(1 - z * z);
			const struct scattering scattering = bsdf_evaluate(
				bsdf, &(struct lanes3){radius * cosines[i], radius * sines[i],
			                               lanes_of(z)});

			sums.chance += weight * lanes_sum(scattering.density);
			sums.light += weight * lanes_sum(scattering.value.x);
		}
	return sums;
}

/* Counts the picks in each cell, and returns the mean of the light that they carry. */
static double
count_picks(const struct bsdf *bsdf, int count, double counts[RINGS][SECTORS])
{
	double light = 0;

	for (int first = 0; first < count; first += LANES) {
		struct lanes3 way;
		const ints picked = pick(bsdf, first, &way);
		const struct scattering scattering = bsdf_evaluate(bsdf, &way);

		light += lanes_sum(lanes_keep(picked & (scattering.density > 0),
		                              scattering.value.x / scattering.density));
		for (int lane = 0; counts && lane < LANES; lane++)
			counts[(int)(fminf(fmaxf(way.z[lane] + 1, 0), 1.9999f) / 2 * RINGS)]
			      [(int)((atan2f(way.y[lane], way.x[lane]) / (2 * M_PI) + 0.5) *
			             SECTORS) %
			       SECTORS] -= picked[lane];
	}
	return light / count;
}

/* Pearson's test, which stratified samples pass by a wide margin, and a cell by cell one. */
static void
each_bsdf_picks_directions_as_its_density_says(void **state)
{
	(void)state;
	for (size_t i = 0; i < 3 * COUNT_OF(surfaces); i++) {
		const struct bsdf bsdf =
			bsdf_of(surfaces[i / 3], (const float[]){0.9f, 0.6f, 0.25f}[i % 3]);
		double counts[RINGS][SECTORS] = {0}, chi_square = 0, light = 0;
		const double carried = count_picks(&bsdf, SAMPLES, counts);

		for (int ring = 0; ring < RINGS; ring++)
			for (int sector = 0; sector < SECTORS; sector++) {
				const struct sums sums = integrate(&bsdf, ring, sector);
				const double expected = sums.chance * SAMPLES;

				assert_near(counts[ring][sector], expected, 3 + 4 * sqrt(expected));
				chi_square +=
					pow(counts[ring][sector] - expected, 2) / fmax(expected, 5);
				light += sums.light;
			}
		assert_near(chi_square, 0, RINGS * SECTORS);
		assert_near(carried, light, 0.01);
	}
}

static void
white_surfaces_lose_no_light_and_gain_none(void **state)
{
	static const struct surface kinds[] = {
		{1, 0.5f, 0, 0, 0, 1.5f},      {1, 1, 0, 0, 0, 2.4f},
		{1, 0.5f, 0, 1, 0, 1.5f},      {1, 0.5f, 0, 0, 1, 1.5f},
		{1, 0.5f, 0, 0, 1, 1 / 1.33f}, {1, 0.5f, 0, 0.4f, 0.5f, 1.7f}};

	(void)state;
	for (size_t i = 0; i < COUNT_OF(kinds); i++)
		for (int step = 0; step <= 5; step++)
			for (int slant = 0; slant < 4; slant++) {
				struct surface surface = kinds[i];

				surface.roughness = (float)step / 5;
				const struct bsdf bsdf = bsdf_of(surface, 1 - 0.3f * (float)slant);
				assert_near(count_picks(&bsdf, 2048, NULL), 1,
				            surface.transmission > 0 ? 0.02 : 0.006);
			}
}

/* At Brewster's angle, light of one polarisation is not reflected at all. */
static void
polished_glass_obeys_snell_and_fresnel(void **state)
{
	const double brewster = atan(1.5), inner = asin(sin(brewster) / 1.5);
	const struct bsdf bsdf =
		bsdf_of((struct surface){1, 0.5f, 0, 0, 1, 1.5f}, (float)cos(brewster));
	const struct bsdf trapped = bsdf_of((struct surface){1, 0.5f, 0, 0, 1, 1 / 1.5f}, 0.7f);
	double reflected = 0, refracted = 0, escaped = 0;

	(void)state;
	for (int first = 0; first < 4096; first += LANES) {
		struct lanes3 way;

		pick(&bsdf, first, &way);
		reflected += lanes_sum(
			lanes_keep(lanes_abs(way.z - (float)cos(brewster)) < 0.02f, lanes_of(1)));
		refracted += lanes_sum(
			lanes_keep(lanes_abs(way.z + (float)cos(inner)) < 0.005f, lanes_of(1)));
		pick(&trapped, first, &way);
		escaped += lanes_sum(lanes_keep(way.z < 0, lanes_of(1)));
	}
	assert_near(reflected / 4096, pow(sin(brewster - inner), 2) / 2, 0.002);
	assert_near((reflected + refracted) / 4096, 1, 0.002);
	assert_near(escaped / 4096, 0, 0.001);
}

/* Every box of a 256th of the square, whatever its shape, holds one of the 256 samples. */
static void
samples_are_stratified_within_a_pixel_and_among_neighbours(void **state)
{
	(void)state;
	for (int bits = 2; bits <= 8; bits += 2)
		for (int split = 0; split <= 8; split++) {
			const int side = 1 << (8 - bits) / 2;
			int counts[256] = {0};

			for (int first = 0; first < 256; first += LANES) {
				const ints index = lanes_index() + first, pixel = index >> bits;
				const struct pair at = sampler_pair(
					sampler_key(48 + pixel % side, 272 + pixel / side,
				                    index & ((1 << bits) - 1), bits),
					noise_seed(7, (uint64_t)bits));

				for (int lane = 0; lane < LANES; lane++)
					counts[(int)ldexpf(at.u[lane], split) << (8 - split) |
					       (int)ldexpf(at.v[lane], 8 - split)]++;
			}
			for (int i = 0; i < 256; i++)
				assert_int_equal(counts[i], 1);
		}
}

static void
pairs_of_different_seeds_are_independent(void **state)
{
	double sum = 0;

	(void)state;
	for (uint64_t seed = 0; seed < 4096; seed++) {
		const uints key = sampler_key(lanes_of_int(5), lanes_of_int(9), lanes_index(), 4);
		const struct pair a = sampler_pair(key, noise_seed(seed, 0)),
				  b = sampler_pair(key, noise_seed(seed, 1));

		sum += lanes_sum(a.u * a.v * b.u * b.v) / LANES;
	}
	assert_near(sum / 4096, 1.0 / 16, 0.002);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_bsdf_picks_directions_as_its_density_says),
		cmocka_unit_test(white_surfaces_lose_no_light_and_gain_none),
		cmocka_unit_test(polished_glass_obeys_snell_and_fresnel),
		cmocka_unit_test(samples_are_stratified_within_a_pixel_and_among_neighbours),
		cmocka_unit_test(pairs_of_different_seeds_are_independent),
	};

	return cmocka_run_group_tests(tests, measure_albedos, NULL);
}
