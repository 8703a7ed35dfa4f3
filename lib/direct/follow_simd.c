/* Lighting a packet of rays on its own, with no neighbours to learn from. */
#include "direct/fork.h"
#include "direct/lamp.h"

/* The rays of a rough lobe: where it is a faint gloss, and where it is all that is seen. */
enum { FAINT_LOBE_RAYS = 12, STRONG_LOBE_RAYS = 32 };

/* What is seen in a blur or along an edge can do with half the rays of the rest. */
static int
thrifty_quota(const struct sample *sample, int rays)
{
	return sample->total > 1 ? (rays - 1) / (2 * sample->total) + 1 : rays;
}

static void
add_beacon(struct lanes3 *color, const struct fork *fork, const struct beacon *beacon,
           const struct sample *sample)
{
	const struct surfaces *surfaces = fork->surfaces;
	const int wanted = fork->beam->bounces > 0 && beacon->rays > 64 ? 64 : beacon->rays;
	const int count = beacon_is_soft(beacon) ? thrifty_quota(sample, wanted) : 1;
	struct shadow_ray rays[PATTERN_MOST];
	struct arrival arrival;

	lamp_arrival(&arrival, beacon, &surfaces->spots);
	if (!lanes_any(arrival.strength > 0))
		return;
	for (int i = 0; i < count; i++)
		rays[i] = shadow_ray_to(beacon,
		                        sample_point(sample, sample->lamp, lanes_of_int(i), count));

	floats share =
		lamp_share(fork->direct->shot, beacon, &surfaces->spots, &arrival, rays, count);
	if (shot_is_hazy(fork->direct->shot) && lanes_any(share > 0))
		share *= lamp_clarity(fork->direct->shot, beacon, &surfaces->spots, &arrival);
	if (lanes_any(share > 0))
		shade_lamp(color, surfaces, beacon, &arrival, &share);
}

static void
blend_sights(struct sight *to, const struct sight *from, ints where)
{
	to->rays.origin = lanes3_select(where, from->rays.origin, to->rays.origin);
	to->rays.direction = lanes3_select(where, from->rays.direction, to->rays.direction);
	to->rays.active |= where;
	for (int i = 0; i < 2; i++)
		to->turn[i] = lanes3_select(where, from->turn[i], to->turn[i]);
}

/* Each lane goes on by one of two branches, which the samples divide as the weights are. */
static void
choose_branch(struct beam *kept, const struct beam *other, const struct sample *sample)
{
	const floats own = lanes_keep(kept->sight.rays.active, lanes3_largest(kept->weight));
	const floats rival = lanes_keep(other->sight.rays.active, lanes3_largest(other->weight));
	const floats turns = (lanes_to_float(sample->branch) + 0.5f) / (float)sample->total +
	                     0.382f * (float)kept->bounces;
	const ints yields = (turns - lanes_floor(turns)) * (own + rival) < rival;

	blend_sights(&kept->sight, &other->sight, yields);
	kept->weight = lanes3_scale(lanes3_select(yields, other->weight, kept->weight),
	                            (own + rival) / lanes_select(yields, rival, own));
	kept->blur = lanes_select(yields, other->blur, kept->blur);
	kept->gleam = lanes_select(yields, other->gleam, kept->gleam);
	kept->wavelength = lanes_select(yields, other->wavelength, kept->wavelength);
}

/* Among many samples, the tree need branch only at its root. */
static void
follow_branches(struct haul *haul, const struct fork *fork, const struct sample *sample)
{
	const ints *lanes = &fork->beam->sight.rays.active;
	struct beam child, other;
	enum branch branch = 0;

	if (sample->total >= FAINT_LOBE_RAYS && fork->beam->bounces > 0) {
		const bool reflects =
			fork_branch(fork, BRANCH_REFLECTED, lanes, sample, &child, &haul->color);
		const bool refracts =
			fork_branch(fork, BRANCH_REFRACTED, lanes, sample, &other, &haul->color);

		if (reflects && refracts)
			choose_branch(&child, &other, sample);
		if (reflects || refracts)
			haul_add(haul,
			         follow_beam(fork->direct, reflects ? &child : &other, sample));
		branch = BRANCH_SECOND_HUE;
	}
	for (; branch < BRANCH_COUNT; branch++)
		if (fork_branch(fork, branch, lanes, sample, &child, &haul->color))
			haul_add(haul, follow_beam(fork->direct, &child, sample));
}

struct haul
follow_on(const struct fork *fork, const struct sample *sample, const floats *openness)
{
	const struct direct *direct = fork->direct;
	const struct surfaces *surfaces = fork->surfaces;
	struct haul haul = fork->meeting->haul;

	if (!fork->meeting->any_hit)
		return haul;
	haul.color = lanes3_step(haul.color, surfaces->ambient, *openness);
	for (size_t i = 0; lanes_any(surfaces->spots.active) && i < direct->beacons.count; i++)
		add_beacon(&haul.color, fork, &direct->beacons.items[i], sample);
	if (fork->meeting->forks)
		follow_branches(&haul, fork, sample);
	return haul;
}

static floats
openness_of(const struct shot *shot, const struct surfaces *surfaces, const struct meeting *meeting,
            const struct sample *sample)
{
	if (shot->lighting.sky.reach == 0 || !lanes_any(surfaces->wants_sky))
		return lanes_of(1);

	const int count = thrifty_quota(sample, PATTERN_SKY);
	const struct spots spots = {.origin = surfaces->spots.origin,
	                            .normal = meeting->landing.normal,
	                            .active = surfaces->wants_sky};
	struct lanes3 points[PATTERN_SKY];
	for (int i = 0; i < count; i++)
		points[i] = lattice_on_sphere(
			sample_point(sample, sample->sky, lanes_of_int(i), count));
	return contact_openness(shot, &spots, points, count);
}

struct haul
follow_beam(const struct direct *direct, const struct beam *beam, const struct sample *sample)
{
	struct surfaces surfaces;
	struct meeting meeting;

	beam_meet(direct, beam, &surfaces, &meeting);
	const floats openness = openness_of(direct->shot, &surfaces, &meeting, sample);
	return follow_on(&(struct fork){direct, beam, &surfaces, &meeting, {0}}, sample, &openness);
}

static struct lanes3
follow_lobe(struct fork fork, ints lanes, const struct sample *sample, int count, bool fills_pixel)
{
	struct lanes3 sum = {0};

	for (int i = 0; i < count && lanes_any(lanes); i++) {
		const struct sample part = sample_part(sample, i, count);

		if (fills_pixel)
			pattern_in_pixel(i, count, fork.offset);
		for (enum branch branch = 0; branch < BRANCH_STRAIGHT; branch++) {
			struct beam child;

			if (fork_branch(&fork, branch, &lanes, &part, &child, &sum))
				sum = lanes3_add(sum,
				                 follow_beam(fork.direct, &child, &part).color);
		}
	}
	return lanes3_scale(sum, lanes_of(1 / (float)count));
}

struct lanes3
follow_lobes(const struct fork *fork, const ints *lanes, const struct sample *sample,
             bool fills_pixel)
{
	const struct look *look = &fork->meeting->look;
	const ints is_strong = (look->metallic + look->transmission > 0.3f) &
	                       (lanes3_largest(fork->beam->weight) > 0.2f);

	return lanes3_add(follow_lobe(*fork, *lanes & is_strong, sample,
	                              sample_quota(sample, STRONG_LOBE_RAYS), fills_pixel),
	                  follow_lobe(*fork, *lanes & ~is_strong, sample,
	                              sample_quota(sample, FAINT_LOBE_RAYS), fills_pixel));
}
