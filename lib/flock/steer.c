/* How each member decides to accelerate. Urges are in shares of its agility. */
#include "base/parallel.h"
#include "flock/flock.h"
#include "math/ease.h"
#include "math/noise.h"
#include "soft/breeze.h"

/* In seconds: how far ahead neighbours are judged, and how long a whim and a fright last. */
#define LEAD 0.25f
#define WHIM 0.8
#define FRIGHT 1.5

/* In spacings, the distance at which neighbours begin to push. */
#define ROOM 1.5

/* The greatest rate, each second, at which velocities are matched: any more would overshoot. */
#define QUICKEST 8.0

/* What is far off changes slowly, so a member looks at it in only one of so many decisions. */
enum { DECISIONS_AN_OUTLOOK = 3 };

enum { MOODS = 4 };

/*
 * A wave that runs through the flock and sways its parts differently, so that it is never a ball.
 */
struct mood {
	struct vec3 across, way;
	double phase;
	double level; /* most of its height at the middle, which would only sway the whole */
};

struct council {
	struct flock *flock;
	const struct setting *setting;
	uint64_t seed; /* of this decision */
	struct mood moods[MOODS];
	double whim_kept, alarm_kept;
	double vigour; /* the share of its agility that it spends on its neighbours */
	enum simd_level level;
};

/* One member's turn. */
struct mind {
	const struct council *council;
	const struct habits *habits;
	struct boid *boid;
	struct crowd_point self;
	struct vec3 nature; /* its own for life, from -1 to 1: for speed, room and rest */
	uint64_t chance;
	struct vec3 urge;
	double pace;   /* the speed that it would like */
	double unrest; /* from 1, it is too stirred to graze */
};

static struct vec3
capped(struct vec3 v, double most)
{
	const double square = vec3_dot(v, v);

	return square > most * most ? vec3_scale(v, most / sqrt(square)) : v;
}

static struct vec3
levelled(const struct habits *habits, struct vec3 v)
{
	return habits->walks ? vec3_reject(v, habits->up) : v;
}

/*
 * The turn toward a unit direction, which is full from a right angle on. It prefers to stay level.
 */
static struct vec3
turn_toward(const struct mind *mind, struct vec3 way)
{
	const struct vec3 heading = mind->boid->heading, turn = vec3_reject(way, heading);
	const double behind = -vec3_dot(way, heading);

	if (behind <= 0)
		return turn;
	const struct vec3 side = vec3_cross(mind->habits->up, heading);
	const double lean =
		vec3_dot(vec3_step(way, mind->boid->effort, 0.3 / mind->habits->agility), side);

	return vec3_unit(vec3_step(turn, side, copysign(behind, lean)), side);
}

static void
urge(struct mind *mind, struct vec3 way, double strength)
{
	mind->urge = vec3_step(mind->urge, way, strength);
}

static struct sensation
sense(const struct mind *mind, const struct crowd *crowd, double room)
{
	const struct glance glance = {mind->self, (float)room, LEAD, (uint32_t)mind->chance};

	return SIMD_AT(mind->council->level, crowd_sense)(crowd, &glance);
}

static void
mind_alignment(struct mind *mind, const struct sensation *near)
{
	const struct habits *habits = mind->habits;
	const struct outlook *far = &mind->boid->outlook;
	const double company = near->weight + far->weight;
	const struct vec3 mismatch = vec3_step(vec3_add(near->velocity, far->velocity),
	                                       vec3_load_floats(mind->self.velocity), -company);
	const double rate = fmin((habits->walks ? 1 : 2.5) * habits->alignment, QUICKEST);

	urge(mind, mismatch, rate / ((company + 0.3) * habits->agility));
}

/*
 * Walkers spread out when they are at ease, and huddle when they are frightened. A straggler turns
 * back outright.
 */
static void
mind_cohesion(struct mind *mind, const struct sensation *near)
{
	const struct habits *habits = mind->habits;
	const struct outlook *far = &mind->boid->outlook;
	const struct vec3 inward =
		vec3_scale(far->offset, 1 / ((far->weight + 0.1) * habits->sight));
	const double remoteness = vec3_length(inward);
	const double strength = mind->council->vigour * habits->cohesion;

	urge(mind, inward,
	     strength * (habits->walks ? ease(3 * remoteness - 0.6) + 3 * mind->boid->alarm : 1));
	if (near->weight < 1 && remoteness > 0)
		urge(mind, turn_toward(mind, vec3_scale(inward, 1 / remoteness)),
		     strength * remoteness * (1 - near->weight));
	if (remoteness > 0.5)
		mind->unrest += 5 * habits->cohesion * (remoteness - 0.5);
}

/* Walkers cannot dodge up or down, so those that touch also shoulder each other aside. */
static void
mind_jostling(struct mind *mind, const struct sensation *near)
{
	const struct habits *habits = mind->habits;
	const double room = fmin(2.2 * habits->girth, 0.8 * habits->spacing);
	const double pressure = vec3_length(near->push);

	mind->unrest += 5 * habits->separation * fmax(pressure - 0.08, 0);
	mind->boid->flow = vec3(0, 0, 0);
	if (pressure < 0.02)
		return;
	const struct glance glance = {mind->self, (float)room, .chance = (uint32_t)mind->chance};
	const struct vec3 push =
		SIMD_AT(mind->council->level, crowd_sense)(&mind->council->flock->near, &glance)
			.push;

	mind->boid->flow = capped(
		vec3_scale(levelled(habits, push), QUICKEST * room * fmin(habits->separation, 1)),
		habits->most_speed / 2);
}

/* Returns the push of the nearest, which outranks most other urges. */
static struct vec3
mind_neighbours(struct mind *mind, bool looks_far)
{
	const struct flock *flock = mind->council->flock;
	const struct habits *habits = mind->habits;
	const struct sensation near =
		sense(mind, &flock->near, ROOM * habits->spacing * (1 + 0.2 * mind->nature.y));

	if (looks_far) {
		const struct sensation far = sense(mind, &flock->far, 0);

		mind->boid->outlook = (struct outlook){far.weight, far.offset, far.velocity};
	}
	mind_alignment(mind, &near);
	mind_cohesion(mind, &near);
	if (habits->walks)
		mind_jostling(mind, &near);
	return capped(vec3_scale(near.push, 7 * mind->council->vigour * habits->separation), 2);
}

static void
mind_whims(struct mind *mind)
{
	const struct council *council = mind->council;
	const double kept = council->whim_kept;
	struct boid *boid = mind->boid;

	boid->whim = vec3_step(vec3_scale(boid->whim, kept), flock_dice(mind->chance),
	                       sqrt(1 - kept * kept));
	const struct vec3 within = vec3_sub(boid->place, council->flock->middle);
	struct vec3 way = vec3_scale(boid->whim, 0.45);

	for (int i = 0; i < MOODS; i++) {
		const struct mood *mood = &council->moods[i];

		way = vec3_step(way, mood->way,
		                sinf((float)(vec3_dot(mood->across, within) + mood->phase)) -
		                        mood->level);
	}
	urge(mind, way, council->vigour * mind->habits->wander);
}

/* Home is flatter than it is wide. */
static void
mind_home(struct mind *mind)
{
	const struct habits *habits = mind->habits;
	const struct vec3 way =
		levelled(habits, vec3_sub(mind->council->flock->home_place, mind->boid->place));
	const struct vec3 stretched = vec3_step(way, habits->up, vec3_dot(way, habits->up));
	const double distance = vec3_length(stretched);

	if (habits->range == 0 || distance < 0.5 * habits->range)
		return;
	const double longing = ease(2 * distance / habits->range - 1);

	urge(mind, turn_toward(mind, vec3_scale(stretched, 1 / distance)), 0.7 * longing);
	mind->unrest += longing * longing;
}

/* The pull fades within the flock's own size, so that they do not pile up on the spot. */
static void
mind_goal(struct mind *mind)
{
	const struct habits *habits = mind->habits;
	const struct flock *flock = mind->council->flock;

	if (habits->pull == 0)
		return;
	const struct vec3 way = levelled(habits, vec3_sub(flock->goal_place, mind->boid->place));
	const double keenness = ease(vec3_length(way) / habits->bulk - 0.5);

	urge(mind, turn_toward(mind, vec3_unit(way, mind->boid->heading)),
	     0.45 * habits->pull * keenness);
	mind->pace += keenness * fmax(1.1 * flock->goal_speed - mind->pace, 0);
	mind->unrest += 1.5 * habits->pull * keenness;
}

/* It cannot outrun a predator, so it makes for the side of its path. */
static void
mind_predators(struct mind *mind)
{
	const struct council *council = mind->council;
	const struct habits *habits = mind->habits;
	struct boid *boid = mind->boid;

	if (boid->alarm == 0 && council->flock->threats.points.count == 0)
		return;
	const struct sensation threat = sense(mind, &council->flock->threats, 0);
	const double fright = fmin(2 * threat.weight, 1);

	boid->alarm = fmax(boid->alarm * council->alarm_kept, fright);
	mind->pace += boid->alarm * (habits->most_speed - mind->pace);
	mind->unrest += 8 * boid->alarm;
	if (fright == 0)
		return;
	const struct vec3 course = vec3_scale(threat.velocity, 1 / threat.weight);
	const struct vec3 along = capped(vec3_scale(course, 1 / habits->most_speed), 0.9);
	const struct vec3 away =
		vec3_unit(levelled(habits, vec3_negate(threat.offset)), boid->heading);
	const struct vec3 escape =
		vec3_unit(vec3_step(away, along, -fmax(vec3_dot(away, along), 0)), away);

	urge(mind, vec3_step(turn_toward(mind, escape), escape, 0.5), 1.5 * fright);
}

/* Each has its own round of walking and grazing, some ten seconds long. */
static bool
is_grazing(const struct mind *mind)
{
	const double rounds =
		mind->council->setting->time / (10 + 4 * mind->nature.z) + 100 * mind->nature.x;

	return rounds - floor(rounds) < mind->habits->graze * (1 - mind->unrest);
}

static void
decide(const struct council *council, size_t index)
{
	struct flock *flock = council->flock;
	const struct habits *habits = &flock->habits;
	struct boid *boid = &flock->boids.items[index];
	struct mind mind = {council,
	                    habits,
	                    boid,
	                    flock->near.points.items[index],
	                    flock_dice(noise_seed(habits->seed, index)),
	                    .chance = noise_seed(council->seed, index)};

	mind.pace = habits->speed * (1 + 0.06 * mind.nature.x);
	const struct vec3 push =
		mind_neighbours(&mind, (index + flock->decisions) % DECISIONS_AN_OUTLOOK == 0);

	mind_whims(&mind);
	mind_home(&mind);
	mind_goal(&mind);
	mind_predators(&mind);
	urge(&mind, habits->up, -0.35 * vec3_dot(boid->heading, habits->up) * (1 - boid->alarm));
	urge(&mind, boid->heading,
	     (habits->walks ? 2.5 : 1.8) * (mind.pace - boid->speed) / habits->agility);
	if (habits->graze > 0 && is_grazing(&mind)) {
		boid->wish = vec3_scale(boid->heading, -2 * boid->speed - 0.2 * habits->speed);
		boid->wish = capped(boid->wish, habits->agility);
		return;
	}
	const struct swerve swerve = flock_avoid(boid, habits, &council->setting->surroundings);
	const struct vec3 calm = vec3_step(push, capped(mind.urge, 1), 1 - swerve.urgency);

	boid->wish = vec3_scale(capped(levelled(habits, vec3_step(calm, swerve.way, 1.5)), 1),
	                        habits->agility);
}

static void
feel_wind(const struct council *council, size_t first, size_t end)
{
	const struct flock *flock = council->flock;
	const struct point_grid *grid = &flock->near.grid;
	float u[FLOCK_BATCH], v[FLOCK_BATCH], w[FLOCK_BATCH];
	const struct breeze breeze = {grid->x.items + first,
	                              grid->y.items + first,
	                              grid->z.items + first,
	                              u,
	                              v,
	                              w,
	                              end - first};

	SIMD_AT(council->level, breeze_sample)
	(council->setting->air, council->setting->time, &breeze);
	for (size_t i = 0; i < breeze.count; i++)
		if (grid->order.items[first + i] < flock->boids.count)
			flock->boids.items[grid->order.items[first + i]].flow =
				vec3_scale(vec3(u[i], v[i], w[i]), flock->habits.drift);
}

/* In the grid's order, so that one member's neighbours are still in the cache for the next. */
static void
decide_batch(void *context, size_t batch, int worker)
{
	const struct council *council = context;
	const struct flock *flock = council->flock;
	const size_t first = batch * FLOCK_BATCH, count = flock->near.points.count;
	const size_t end = first + FLOCK_BATCH < count ? first + FLOCK_BATCH : count;

	(void)worker;
	if (!flock->habits.walks)
		feel_wind(council, first, end);
	for (size_t i = first; i < end; i++)
		if (flock->near.grid.order.items[i] < flock->boids.count)
			decide(council, flock->near.grid.order.items[i]);
}

/*
 * The waves are about as long as the flock is wide, and wax and wane over some seconds. They are
 * shears, which fold the flock without crowding it.
 */
static struct mood
mood_of(const struct habits *habits, uint64_t number, double time)
{
	const uint64_t seed = noise_seed(habits->shared_seed, number);
	const double slowly = time / 4 + (double)number / MOODS;
	const double phase = 4 * noise_smooth(seed, slowly / 2);
	const struct vec3 across = vec3_unit(levelled(habits, flock_dice(seed)), habits->up);
	const struct vec3 way = {noise_smooth(seed + 1, slowly), noise_smooth(seed + 2, slowly),
	                         noise_smooth(seed + 3, slowly)};

	return (struct mood){vec3_scale(across, (1 + 0.4 * (double)number) / habits->bulk),
	                     vec3_scale(vec3_reject(way, across), habits->walks ? 0.3 : 0.65),
	                     phase, 0.6 * sin(phase)};
}

void
flock_steer(struct flock *flock, const struct setting *setting, double seconds)
{
	const struct habits *habits = &flock->habits;
	struct council council = {
		flock,
		setting,
		noise_seed(habits->seed + 1, flock->decisions),
		.whim_kept = exp(-seconds / WHIM),
		.alarm_kept = exp(-seconds / FRIGHT),
		.vigour = fmin(habits->walks ? 0.15 : 0.35, 8 * habits->spacing / habits->agility),
		.level = simd_level()};

	for (uint64_t i = 0; i < MOODS; i++)
		council.moods[i] = mood_of(habits, i, setting->time);
	parallel_for(setting->threads, (flock->near.points.count + FLOCK_BATCH - 1) / FLOCK_BATCH,
	             decide_batch, &council);
	flock->decisions++;
}
