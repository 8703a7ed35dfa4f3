#include "particles/birth.h"

#include "base/parallel.h"
#include "math/noise.h"

enum { BATCH = 4096, MOST_TRIES = 256 };

/* What a particle comes from, at the moment of its birth. */
struct cradle {
	struct vec3 place, velocity;
	struct vec3 heading; /* of unit length */
	struct vec3 normal;  /* of the surface that it lies on, or zero */
};

struct litter {
	const struct birth *birth;
	const struct brood *brood;
	size_t first;
	uint64_t serial; /* how many the emitter had borne before */
};

static struct affine
pose_at(const struct setting *setting, const struct thing *node, size_t anchor, bool is_still,
        double share)
{
	return is_still ? setting_pose(setting, node) : setting_anchor_pose(setting, anchor, share);
}

/* A keyed direction turns through the frame, as a pose does, or its jet would come in slats. */
static struct vec3
dir_at(const struct emitter *emitter, const struct setting *setting, double share)
{
	const struct vec3 dir = emitter->nozzle.dir;

	if (emitter->node->dropped || setting->scene->cut)
		return dir;
	return vec3_mix(dir, vec3_unit(thing_vector_or(emitter->node, KEY_DIR, dir), dir), share);
}

struct birth
birth_begin(struct emitter *emitter, double seconds, bool is_still, const struct setting *setting)
{
	struct birth birth = {.emitter = emitter, .setting = setting, .seconds = seconds};

	for (int i = 0; i < 3; i++) {
		const double share = i / 2.0;
		const struct affine own =
			pose_at(setting, emitter->node, emitter->anchor, is_still, share);

		birth.shares[i] =
			is_still ? 1 : setting->from + share * (setting->to - setting->from);
		birth.dirs[i] = affine_vector(&own, dir_at(emitter, setting, birth.shares[i]));
		birth.poses[i] = emitter->shape ? pose_at(setting, emitter->shape,
		                                          emitter->shape_anchor, is_still, share)
		                                : own;
	}
	return birth;
}

/* The parabola through the start, middle and end of a run, at a share of it. */
static struct vec3
along_arc(const struct vec3 points[3], double share)
{
	return vec3_mix(vec3_mix(points[0], points[1], 2 * share),
	                vec3_mix(points[1], points[2], 2 * share - 1), share);
}

/* Where the emitter or its shape carries a point of its own space, and how fast. */
static struct cradle
carry(const struct birth *birth, struct vec3 point, double share)
{
	const struct vec3 points[3] = {affine_point(&birth->poses[0], point),
	                               affine_point(&birth->poses[1], point),
	                               affine_point(&birth->poses[2], point)};
	const struct vec3 half_way = vec3_mix(vec3_sub(points[1], points[0]),
	                                      vec3_sub(points[2], points[1]), 2 * share - 0.5);

	return (struct cradle){
		.place = along_arc(points, share),
		.velocity = vec3_scale(half_way, birth->seconds > 0 ? 2 / birth->seconds : 0)};
}

bool
birth_make_room(const struct birth *birth, double count, struct error *err)
{
	struct swarm *swarm = birth->emitter->swarm;

	return count == 0 ||
	       (swarm_extend(swarm, count, birth->setting, err) &&
	        list_reserve(&swarm->carried, 3 * (swarm->count - swarm->first_newborn), err));
}

/* Three numbers from 0 up to 1. */
static struct vec3
throw_dice(uint64_t seed, uint64_t throw)
{
	const uint64_t bits = noise_seed(seed, throw), mask = (1 << 21) - 1;

	return vec3_scale(vec3((double)(bits & mask) + 0.5, (double)(bits >> 21 & mask) + 0.5,
	                       (double)(bits >> 42 & mask) + 0.5),
	                  0x1p-21);
}

/* The same from Roberts's sequence, whose terms keep apart, as the drops of a liquid must. */
static struct vec3
even_dice(uint64_t term)
{
	return vec3_scale(vec3((double)((term + 1) * 0xd1b54a32d192ed03U),
	                       (double)((term + 1) * 0xabc98388fb8fac03U),
	                       (double)((term + 1) * 0x8cb92ba72f3d8dd7U)),
	                  0x1.fffffp-65);
}

/* So far from the middle, at so many turns about a unit axis. */
static struct vec3
around(struct vec3 axis, double distance, double turns)
{
	const struct vec3 side = vec3_across(axis, vec3(1, 0, 0));

	return vec3_step(vec3_scale(side, distance * cos(2 * M_PI * turns)), vec3_cross(axis, side),
	                 distance * sin(2 * M_PI * turns));
}

static struct vec3
normal_in(const struct affine *pose, struct vec3 normal)
{
	const struct affine cofactors = affine_cofactors(pose);

	return vec3_unit(vec3_scale(affine_vector(&cofactors, normal),
	                            affine_determinant(pose) < 0 ? -1 : 1),
	                 vec3(0, 1, 0));
}

static struct cradle
cradle_on_shape(const struct birth *birth, double share, struct vec3 dice, uint64_t seed)
{
	const struct source *source = &birth->emitter->source;
	const double span = birth->shares[2] - birth->shares[0],
		     when = birth->shares[0] + share * span;
	struct site site;

	for (uint64_t i = 0; !source_site(source, dice, when, &site) && i < MOST_TRIES; i++)
		dice = throw_dice(seed, 2 + i);
	struct cradle cradle = carry(birth, site.place, share);

	if (span > 0)
		cradle.velocity =
			vec3_step(cradle.velocity, affine_vector(&birth->poses[1], site.change),
		                  span / birth->seconds);
	cradle.heading = vec3_unit(vec3_mix(normal_in(&birth->poses[0], site.normal),
	                                    normal_in(&birth->poses[2], site.normal), share),
	                           vec3(0, 1, 0));
	if (!source->is_inside)
		cradle.normal = cradle.heading;
	return cradle;
}

static struct cradle
cradle_on_parent(const struct leg *leg, enum emitter_when when, double time)
{
	if (when == EMIT_AT_IMPACT)
		return (struct cradle){
			vec3_load_floats(leg->blow.place), vec3_load_floats(leg->blow.velocity),
			vec3_load_floats(leg->normal), vec3_load_floats(leg->normal)};
	const struct waypoint *from = &leg->first, *to = &leg->last;

	if (leg->has_struck && time < leg->blow.time)
		to = &leg->blow;
	else if (leg->has_struck)
		from = &leg->blow;
	const double share =
		to->time > from->time ? (time - from->time) / (to->time - from->time) : 1;
	const struct vec3 velocity =
		vec3_mix(vec3_load_floats(from->velocity), vec3_load_floats(to->velocity), share);

	return (struct cradle){
		vec3_mix(vec3_load_floats(from->place), vec3_load_floats(to->place), share),
		velocity, vec3_unit(velocity, vec3(0, 1, 0)),
		leg->has_struck && when == EMIT_AT_DEATH ? vec3_load_floats(leg->normal)
							 : vec3(0, 0, 0)};
}

static struct cradle
find_cradle(const struct litter *litter, double time, struct vec3 dice, uint64_t seed)
{
	const struct birth *birth = litter->birth;
	const struct emitter *emitter = birth->emitter;
	const struct nozzle *nozzle = &emitter->nozzle;
	const double share = birth->seconds > 0 ? time / birth->seconds : 0;
	struct cradle cradle = emitter->shape ? cradle_on_shape(birth, share, dice, seed)
	                       : emitter->parent
	                               ? cradle_on_parent(litter->brood->leg, emitter->when, time)
	                               : carry(birth, vec3(0, 0, 0), share);

	if (nozzle->has_dir)
		cradle.heading = vec3_unit(along_arc(birth->dirs, share), nozzle->dir);
	if (nozzle->radius > 0 && !emitter->shape)
		cradle.place = vec3_add(
			cradle.place,
			nozzle->is_inside
				? source_ball_site(nozzle->radius, true, dice).place
				: around(cradle.heading, nozzle->radius * sqrt(dice.x), dice.y));
	return cradle;
}

/* Even over the cap of a sphere. */
static struct vec3
launch_velocity(const struct nozzle *nozzle, struct vec3 heading, struct vec3 dice)
{
	const double along = 1 - dice.x * (1 - nozzle->cosine);
	const struct vec3 way =
		vec3_step(around(heading, sqrt(1 - along * along), dice.y), heading, along);

	return vec3_scale(way, nozzle->speed * (1 + nozzle->speed_spread * (2 * dice.z - 1)));
}

/* One that starts on a surface starts just clear of it, on the side that it leaves by. */
static struct vec3
clear_place(const struct cradle *cradle, const struct manner *manner, bool leaves_behind)
{
	const double room = 1.01 * manner->clear + 1e-5 + 1e-6 * vec3_length(cradle->place);

	if (manner->impact == PARTICLES_PASS)
		return cradle->place;
	return vec3_step(cradle->place, cradle->normal, leaves_behind ? -room : room);
}

static void
bear_one(const struct litter *litter, size_t which)
{
	const struct emitter *emitter = litter->birth->emitter;
	const struct nozzle *nozzle = &emitter->nozzle;
	struct swarm *swarm = emitter->swarm;
	const size_t i = litter->first + which;
	const uint64_t seed = noise_seed(swarm->manner.seed, swarm->id[i]);
	const double time = clamp(litter->brood->time + (double)which * litter->brood->interval, 0,
	                          litter->birth->seconds);
	const struct cradle cradle = find_cradle(
		litter, time,
		swarm->manner.is_liquid ? even_dice(litter->serial + which) : throw_dice(seed, 0),
		seed);
	const struct vec3 velocity = launch_velocity(nozzle, cradle.heading, throw_dice(seed, 1));
	const bool leaves_behind = emitter->shape && nozzle->speed < 0;

	swarm_store(swarm->place, i, clear_place(&cradle, &swarm->manner, leaves_behind));
	swarm_store(swarm->velocity, i, vec3_step(velocity, cradle.velocity, nozzle->inherit));
	swarm->age[i] = (float)-time;
	swarm->life[i] = (float)(nozzle->life *
	                         (1 + nozzle->life_spread * (2 * noise_random(seed, -1) - 1)));
	vec3_store_floats(swarm->carried.items + 3 * (i - swarm->first_newborn),
	                  emitter->parent ? vec3(0, 0, 0) : cradle.velocity);
}

static void
bear_batch(void *context, size_t batch, int worker)
{
	const struct litter *litter = context;
	const size_t count = (size_t)litter->brood->count;

	(void)worker;
	for (size_t which = batch * BATCH; which < count && which < (batch + 1) * BATCH; which++)
		bear_one(litter, which);
}

void
birth_fill(const struct birth *birth, const struct brood *brood, size_t first)
{
	const size_t count = (size_t)brood->count;
	struct litter litter = {birth, brood, first, birth->emitter->births};

	if (count > 0)
		parallel_for(birth->setting->threads, (count + BATCH - 1) / BATCH, bear_batch,
		             &litter);
	birth->emitter->births += count;
}
