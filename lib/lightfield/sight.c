#include "lightfield/sight.h"

#include "math/least.h"
#include "math/noise.h"

/* A ray within this many steps of a camera is taken to pass through it. */
#define NEAR_ENOUGH 2e-3

/* Beyond this many of a view's pixels to one of the picture's, a single ray would alias. */
#define MOST_SHRINKING 1.1

/* Of the square of rays in a pixel. */
enum { MOST_SIDE = 4 };

#define GOLDEN_ANGLE 2.399963229728653

static const struct lf_reach no_reach = {{LF_MOST_SIDE, LF_MOST_SIDE}, {-1, -1}};

struct sightline
lf_sight_line(const struct lf_sight *sight, const struct lf_sample *sample, double x, double y)
{
	const struct sightline line =
		projector_sightline(&sight->eye, x + sample->within[0], y + sample->within[1]);

	return (struct sightline){vec3_add(line.origin, sample->lens),
	                          vec3_step(line.step, sample->lens, -sight->focus)};
}

int
lf_sight_slab(const struct lf_sight *sight, struct vec3 step)
{
	int best = 0;

	for (int i = 1; i < sight->layout->slab_count; i++)
		if (vec3_dot(step, sight->charts[i].middle.back) <
		    vec3_dot(step, sight->charts[best].middle.back))
			best = i;
	return best;
}

/* How many of a view's pixels one of the eye's covers, halfway through the levels. */
static double
shrinking(const struct lf_sight *sight)
{
	const struct projector *eye = &sight->eye;
	const struct lf_chart *chart = &sight->charts[lf_sight_slab(sight, vec3_negate(eye->back))];
	const struct sightline axis = lf_chart_line(
		chart, (struct sightline){eye->camera.position, vec3_negate(eye->back)});
	const double middle = chart->far + chart->range / 2;
	const double size = eye->camera.projection == PROJECTION_ORTHOGRAPHIC
	                            ? middle
	                            : fabs(1 - axis.origin.z * middle);

	return size / fmax(axis.step.z, 0.5) * eye->pixel / chart->middle.pixel;
}

/* From -0.5 to 0.5, and even over any run of indices. */
static double
scatter(int index, double irrational)
{
	return fmod(0.5 + index * irrational, 1) - 0.5;
}

/* Samples lie on a sunflower's spiral, in opposite pairs so that the lens has no bias. */
static void
fill_lens(struct lf_sample *samples, const struct lf_sight *sight, const struct lf_lens *lens,
          double blur)
{
	for (int i = 0; i < lens->samples; i++) {
		const int pair = i / 2;
		const double side = i % 2 ? -1 : 1, angle = pair * GOLDEN_ANGLE / 2;
		const double radius =
			side * lens->aperture / 2 * sqrt((2.0 * pair + 1) / lens->samples);

		samples[i] = (struct lf_sample){
			{side * blur * scatter(pair, EVEN_STEP_X),
		         side * blur * scatter(pair, EVEN_STEP_Y)},
			vec3_step(vec3_scale(sight->eye.right, radius * cos(angle)), sight->eye.up,
		                  radius * sin(angle)),
			{(float)(0.99 * scatter(i, 0.8191725134)),
		         (float)(0.99 * scatter(i, 0.6710436067)),
		         (float)scatter(i, 0.5497004779)}};
	}
}

int
lf_sight_aim(struct lf_sight *sight, struct lf_sample *samples, const struct projector *eye,
             const struct lf_lens *lens)
{
	sight->eye = *eye;
	sight->focus = lens->focus;
	sight->is_dithered = lens->aperture > 0;
	sight->lens_gap = sight->is_dithered ? lens->aperture * sqrt(M_PI / 4 / lens->samples) : 0;

	/* The rays of a pixel spread gradually, so that a zoom has no jump. */
	const double shrunk = shrinking(sight), blur = clamp(2 * (shrunk - MOST_SHRINKING), 0, 1);

	if (sight->is_dithered) {
		sight->pixel_gap = blur / sqrt(lens->samples);
		fill_lens(samples, sight, lens, blur);
		return lens->samples;
	}
	/* Halvings mix the two sides of an outline, so more rays are taken before those are. */
	const int side = blur > 0 ? (int)clamp(ceil(shrunk / MOST_SHRINKING), 2, MOST_SIDE) : 1;

	sight->pixel_gap = shrunk > MOST_SIDE ? 1.0 / side : 0;
	for (int y = 0; y < side; y++)
		for (int x = 0; x < side; x++)
			samples[y * side + x] =
				(struct lf_sample){.within = {blur * ((x + 0.5) / side - 0.5),
			                                      blur * ((y + 0.5) / side - 0.5)}};
	return side * side;
}

/* Widens the reach for one ray. False, and it does not, unless that goes forward in the slab. */
static bool
extend(struct lf_reach *reach, const struct lf_sight *sight, const struct lf_sample *sample,
       const struct lf_chart *chart, struct sightline world)
{
	const struct sightline line = lf_chart_line(chart, world);

	if (!(line.step.z > 0))
		return false;
	const struct vec3 crossing =
		vec3_step(line.origin, line.step, -line.origin.z / line.step.z);
	const double slack = sight->is_dithered ? 0.5 : NEAR_ENOUGH;

	for (int i = 0; i < 2; i++) {
		const double place = chart->centre[i] + chart->to_grid[i][0] * crossing.x +
		                     chart->to_grid[i][1] * crossing.y + sample->dither[i];
		const double kept = lesser(greater(place, 0.0), 2 * chart->centre[i]);

		reach->low[i] = lesser_int(reach->low[i], (int)(kept + slack));
		reach->high[i] = greater_int(reach->high[i], (int)(kept + 1 - slack));
	}
	return true;
}

unsigned
lf_sight_reach(const struct lf_sight *sight, const struct lf_sample *sample, const int corner[2],
               struct lf_reach reaches[LF_MOST_SLABS])
{
	struct sightline lines[4];
	unsigned slabs = 0;

	for (int i = 0; i < 4; i++) {
		lines[i] = lf_sight_line(sight, sample, corner[0] + (i % 2 ? LF_TILE_WIDTH : 0),
		                         corner[1] + (i < 2 ? 0 : LF_TILE_HEIGHT));
		slabs |= 1U << lf_sight_slab(sight, lines[i].step);
	}
	for (int slab = 0; slab < sight->layout->slab_count; slab++) {
		reaches[slab] = no_reach;
		for (int i = 0; i < 4 && slabs >> slab & 1; i++)
			extend(&reaches[slab], sight, sample, &sight->charts[slab], lines[i]);
	}
	return slabs;
}

bool
lf_sight_shares_reach(const struct lf_sight *sight, const struct lf_sample *sample,
                      struct lf_reach *reach)
{
	const struct projector *eye = &sight->eye;

	if (sight->layout->slab_count > 1 || projection_is_panoramic(eye->camera.projection))
		return false;
	*reach = no_reach;
	for (int i = 0; i < 4; i++)
		if (!extend(reach, sight, sample, sight->charts,
		            lf_sight_line(sight, sample, i % 2 ? eye->width : 0,
		                          i < 2 ? 0 : eye->height)))
			return false;
	return reach->high[0] - reach->low[0] < 2 && reach->high[1] - reach->low[1] < 2;
}
