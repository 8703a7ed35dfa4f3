/*
 * Lighting texels. Each glimpse has its own shadow within its coat; all that is further off is
 * taken once for a ray, at the middle of its glimpses.
 */
#include "direct/lamp.h"
#include "texel/cast.h"

#define OPAQUE 0.01f

struct viewing {
	const struct direct *direct;
	const struct rays *rays;
	struct passing passings[LANES];
	struct glimpse glimpses[LANES][GLIMPSES_MOST];
	struct spots spots;
};

static struct lanes3
in_palette(const struct viewing *job, struct lanes3 color)
{
	return lanes3_transform(job->direct->shot->paintwork.from_rgb, color);
}

/* Also moves the spot to where the light comes into the coat. */
static struct vec3
answer_of(const struct viewing *job, int lane, const struct arrival *arrival, struct spots *spots)
{
	const struct vec3 to_eye = vec3_negate(lanes3_vector(&job->rays->direction, lane)),
			  to_lamp = lanes3_vector(&arrival->toward_lamp, lane);
	struct vec3 sum = {0}, exit;
	double most = 0;

	for (const struct glimpse *glimpse = job->glimpses[lane];
	     glimpse < job->glimpses[lane] + job->passings[lane].count; glimpse++) {
		double share = glimpse_answer(glimpse, to_eye, to_lamp);

		if (share * glimpse->weight < 1e-3)
			continue;
		share *= glimpse_clarity(&job->direct->shot->pile, glimpse, to_lamp,
		                         arrival->distance[lane], &exit);
		sum = vec3_step(sum, vec3_load_floats(glimpse->color), share);
		if (share * glimpse->weight > most) {
			most = share * glimpse->weight;
			lanes3_set_vector(&spots->origin, lane, exit);
		}
	}
	return sum;
}

static struct lanes3
light_from(const struct viewing *job, const struct beacon *beacon)
{
	const struct shot *shot = job->direct->shot;
	struct spots spots = job->spots;
	struct arrival arrival;
	struct lanes3 answer = {0};

	spots.normal =
		beacon->lamp.type == LIGHT_SUN
			? lanes3_of(beacon->lamp.back)
			: lanes3_unit(lanes3_sub(lanes3_of(beacon->lamp.position), spots.origin));
	lamp_arrival(&arrival, beacon, &spots);
	if (!lanes_any(arrival.strength > 0))
		return answer;
	const floats strength =
		arrival.strength * lamp_scout(OBSTACLE_SHAPES, shot, beacon, &spots, &arrival);

	for (unsigned bits = lanes_bits(strength > 0); bits; bits &= bits - 1)
		lanes3_set_vector(&answer, __builtin_ctz(bits),
		                  answer_of(job, __builtin_ctz(bits), &arrival, &spots));
	arrival.strength = lanes_keep(lanes3_largest(answer) > 0, strength);
	arrival.distance =
		lanes_max(arrival.distance - lanes3_dot(lanes3_sub(spots.origin, job->spots.origin),
	                                                arrival.toward_lamp),
	                  lanes_of(0));
	return lanes3_scale(lanes3_mul(in_palette(job, answer), lanes3_of(beacon->lamp.color)),
	                    arrival.strength * lamp_clarity(shot, beacon, &spots, &arrival));
}

/* Sets the spots too. The sky's light is taken as linear in the normal. */
static struct lanes3
light_from_sky(struct viewing *job)
{
	struct lanes3 color = {0}, normal = {0};
	floats distance = {0};

	for (unsigned bits = lanes_bits(job->spots.active); bits; bits &= bits - 1) {
		const int lane = __builtin_ctz(bits);
		struct vec3 sum = {0}, mean = {0};
		double weight = 0, open = 1e-30;

		for (const struct glimpse *glimpse = job->glimpses[lane];
		     glimpse < job->glimpses[lane] + job->passings[lane].count; glimpse++) {
			const struct vec3 own = glimpse_normal(
				glimpse, vec3_negate(lanes3_vector(&job->rays->direction, lane)));
			const double openness = glimpse_openness(glimpse, own);

			sum = vec3_step(sum, vec3_load_floats(glimpse->color), openness);
			mean = vec3_step(mean, own,
			                 openness * glimpse->weight *
			                         (1 - 2 * glimpse->coat->translucency));
			open += openness * glimpse->weight;
			weight += glimpse->weight;
			distance[lane] += (float)(glimpse->weight * glimpse->distance);
		}
		distance[lane] /= (float)weight;
		lanes3_set_vector(&color, lane, sum);
		lanes3_set_vector(&normal, lane, vec3_scale(mean, 1 / open));
	}
	const floats lean = lanes_min(lanes3_length(normal), lanes_of(1));
	const struct lanes3 front = lanes3_unit(
				    lanes3_step(normal, job->rays->direction, lanes_of(-1e-6f))),
			    back = lanes3_negate(front);

	job->spots.origin = lanes3_step(job->rays->origin, job->rays->direction, distance);
	return lanes3_mul(in_palette(job, color),
	                  lanes3_mix(dome_irradiance(job->direct, &back),
	                             dome_irradiance(job->direct, &front), (1 + lean) / 2));
}

void
beam_cross_texels(struct texels_seen *seen, const struct direct *direct, const struct beam *beam,
                  const floats *distance)
{
	const struct shot *shot = direct->shot;
	struct rays rays = beam->sight.rays;
	struct viewing job;

	job.direct = direct;
	job.rays = &rays;
	job.spots = (struct spots){0};
	rays.reach = *distance;
	for (int lane = 0; lane < LANES; lane++)
		job.passings[lane] = (struct passing){.clarity = 1,
		                                      .enough = OPAQUE,
		                                      .glimpses = job.glimpses[lane],
		                                      .openness = 1};
	pile_cast(&shot->pile, &rays, job.passings);
	*seen = (struct texels_seen){0};
	for (int lane = 0; lane < LANES; lane++) {
		const struct passing *passing = &job.passings[lane];

		seen->clarity[lane] = passing->clarity > OPAQUE ? passing->clarity : 0;
		seen->openness[lane] = passing->openness;
		job.spots.item[lane] = passing->count > 0 ? passing->glimpses->coat->item : 0;
		job.spots.active[lane] =
			-(passing->count > 0 &&
		          (beam->bounces > 0 ||
		           shot->paintwork.finishes.items[job.spots.item[lane]].numbers.presence >
		                   0));
	}
	if (!lanes_any(job.spots.active))
		return;
	seen->light = light_from_sky(&job);
	for (size_t i = 0; i < direct->beacons.count; i++)
		seen->light = lanes3_add(seen->light, light_from(&job, &direct->beacons.items[i]));
	seen->light = lanes3_keep(job.spots.active, seen->light);
	seen->cover =
		beam->bounces == 0 ? lanes_keep(job.spots.active, 1 - seen->clarity) : lanes_of(0);
}
