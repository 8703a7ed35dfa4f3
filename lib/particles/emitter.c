#include "particles/emitter.h"

#include "math/noise.h"
#include "particles/birth.h"

#define INSTANT 1e-9 /* seconds */

/* Water leaves a mouth at its own density, so any two of radius, speed and rate give the third. */
static void
fit_liquid(struct emitter *emitter)
{
	struct nozzle *nozzle = &emitter->nozzle;
	const double spacing = emitter->swarm->manner.spacing, volume = pow(spacing, 3);
	const double speed = fmax(fabs(nozzle->speed), 0.1);

	if (!thing_find(emitter->node, KEY_RADIUS) && emitter->burst > 0) {
		nozzle->radius = cbrt(emitter->burst * volume * 3 / (4 * M_PI));
		nozzle->is_inside = true;
	} else if (!thing_find(emitter->node, KEY_RADIUS)) {
		nozzle->radius = sqrt(emitter->rate * volume / (M_PI * speed));
	} else if (!thing_find(emitter->node, KEY_RATE) && !thing_find(emitter->node, KEY_BURST)) {
		emitter->rate = M_PI * nozzle->radius * nozzle->radius * speed / volume;
	}
}

static double
usual_spread(const struct emitter *emitter)
{
	if (emitter->parent)
		return emitter->when == EMIT_AT_IMPACT ? 75 : 180;
	return emitter->shape || emitter->swarm->manner.is_liquid ? 0 : 15;
}

static struct nozzle
read_nozzle(const struct emitter *emitter, const struct setting *setting)
{
	const struct thing *node = emitter->node;
	const double unit = setting->unit;
	const double life = thing_real_or(emitter->swarm->thing, KEY_LIFE,
	                                  emitter->swarm->manner.is_liquid ? SWARM_FOR_EVER : 2);
	const bool has_source = emitter->shape || emitter->parent;

	return (struct nozzle){
		.radius = thing_real_or(node, KEY_RADIUS, 0) * unit,
		.is_inside = thing_int(node, KEY_INSIDE),
		.has_dir = thing_find(node, KEY_DIR) || !has_source,
		.dir = vec3_unit(thing_vector_or(node, KEY_DIR, scene_up(setting->scene)),
	                         scene_up(setting->scene)),
		.cosine = cos(radians(thing_real_or(node, KEY_SPREAD, usual_spread(emitter)))),
		.speed = thing_real_or(node, KEY_SPEED, (has_source ? 1 : 4) / unit) * unit,
		.speed_spread = thing_real(node, KEY_SPEED_SPREAD),
		.inherit = thing_real(node, KEY_INHERIT),
		.life = thing_real_or(node, KEY_LIFE, life),
		.life_spread = thing_real(node, KEY_LIFE_SPREAD),
	};
}

static void
read_timing(struct emitter *emitter)
{
	const struct thing *node = emitter->node;
	const bool has_burst = thing_find(node, KEY_BURST), was_on = emitter->is_on;
	const double old_burst = emitter->burst;

	emitter->when = (enum emitter_when)thing_real_or(
		node, KEY_WHEN, emitter->parent && has_burst ? EMIT_AT_DEATH : EMIT_ALIVE);
	emitter->rate = thing_real_or(node, KEY_RATE, has_burst ? 0 : 100);
	emitter->burst = thing_real_or(node, KEY_BURST, emitter->when == EMIT_ALIVE ? 0 : 10);
	emitter->period = thing_real_or(node, KEY_PERIOD, INFINITY);
	emitter->delay = thing_real(node, KEY_DELAY);
	emitter->lasts = thing_real_or(node, KEY_LASTS, INFINITY);
	emitter->is_on = node->pose.visible;
	if (!was_on)
		emitter->clock = 0;
	if (!was_on || (emitter->burst != old_burst && isinf(emitter->period)))
		emitter->last_burst = -INFINITY;
}

bool
emitter_heed(struct emitter *emitter, struct thing *node, struct swarm *swarm, struct swarm *parent,
             struct setting *setting, struct error *err)
{
	struct thing *from = thing_target(node, KEY_FROM);

	emitter->node = node;
	emitter->swarm = swarm;
	emitter->parent = parent;
	emitter->shape = from && from->kind != KIND_PARTICLES ? from : NULL;
	if (from && !emitter->shape && !parent)
		return setting_refuse(setting, node, err,
		                      "\"%.60s\" has already been simulated, and so cannot emit",
		                      from->name);
	read_timing(emitter);
	emitter->nozzle = read_nozzle(emitter, setting);
	if (swarm->manner.is_liquid && !from)
		fit_liquid(emitter);
	emitter->anchor = setting_anchor(setting, node, err);
	if (emitter->anchor == NO_ANCHOR || !emitter->shape || !emitter->is_on)
		return !error_failed(err);
	emitter->shape_anchor = setting_anchor(setting, from, err);
	return emitter->shape_anchor != NO_ANCHOR &&
	       source_follow(&emitter->source, from, emitter->nozzle.is_inside, err);
}

/* The part of a run in which an emitter works, in seconds from the run's start. */
struct window {
	double opens, closes;
};

/* A birth falls wherever the dose, with its phase, passes a whole number. */
static struct brood
steady_brood(const struct emitter *emitter, struct window whole, struct window part, double phase)
{
	const double first = emitter->dose + emitter->rate * (part.opens - whole.opens) + phase;
	const double last = emitter->dose + emitter->rate * (part.closes - whole.opens) + phase;

	if (!(last > first))
		return (struct brood){0};
	return (struct brood){.count = floor(last) - floor(first),
	                      .time = part.opens + (floor(first) + 1 - first) / emitter->rate,
	                      .interval = 1 / emitter->rate};
}

static struct brood
brood_of_leg(const struct emitter *emitter, struct window window, const struct leg *leg)
{
	struct brood brood = {0};

	if (emitter->when == EMIT_ALIVE && leg->has_lived) {
		const struct window part = {fmax(window.opens, leg->first.time),
		                            fmin(window.closes, leg->last.time)};

		brood = steady_brood(emitter, window, part, noise_random(emitter->id, leg->id));
	} else if (emitter->when == EMIT_AT_DEATH ? leg->has_died : leg->has_struck) {
		brood.time = emitter->when == EMIT_AT_DEATH ? leg->last.time : leg->blow.time;
		if (brood.time > window.opens - 1e-6 && brood.time < window.closes + 1e-6)
			brood.count = emitter->burst;
	}
	brood.leg = leg;
	return brood;
}

static bool
bear_from_parents(const struct birth *birth, struct window window, struct error *err)
{
	const struct emitter *emitter = birth->emitter;
	const struct swarm *parent = emitter->parent;
	size_t next = emitter->swarm->count;
	double total = 0;

	for (size_t i = 0; i < parent->legs.count; i++)
		total += brood_of_leg(emitter, window, &parent->legs.items[i]).count;
	if (!birth_make_room(birth, total, err))
		return false;
	for (size_t i = 0; i < parent->legs.count; i++) {
		const struct brood brood = brood_of_leg(emitter, window, &parent->legs.items[i]);

		birth_fill(birth, &brood, next);
		next += (size_t)brood.count;
	}
	return true;
}

static bool
bear(const struct birth *birth, struct brood brood, struct error *err)
{
	const size_t first = birth->emitter->swarm->count;

	if (!birth_make_room(birth, brood.count, err))
		return false;
	birth_fill(birth, &brood, first);
	return true;
}

static bool
fire_bursts(const struct birth *birth, struct window window, struct error *err)
{
	struct emitter *emitter = birth->emitter;

	while (emitter->burst > 0) {
		const double due = isinf(emitter->last_burst)
		                           ? window.opens
		                           : emitter->last_burst + emitter->period - emitter->clock;
		const double time = fmax(due, window.opens);

		if (time > window.closes + INSTANT)
			break;
		emitter->last_burst = emitter->clock + time;
		if (!bear(birth, (struct brood){.count = emitter->burst, .time = time}, err))
			return false;
	}
	return true;
}

static bool
bear_in(struct emitter *emitter, struct window window, double seconds, bool is_still,
        const struct setting *setting, struct error *err)
{
	const struct birth birth = birth_begin(emitter, seconds, is_still, setting);

	if (emitter->parent)
		return seconds == 0 || bear_from_parents(&birth, window, err);
	return fire_bursts(&birth, window, err) &&
	       bear(&birth, steady_brood(emitter, window, window, 0.5), err);
}

bool
emitter_run(struct emitter *emitter, double seconds, bool is_still, const struct setting *setting,
            struct error *err)
{
	const struct window window = {
		fmax(emitter->delay - emitter->clock, 0),
		fmin(emitter->delay + emitter->lasts - emitter->clock, seconds)};
	struct thing *shape = emitter->shape;

	if (!emitter->is_on)
		return true;
	if (shape && !shape->dropped && !is_still && setting->from == 0 && !setting->scene->cut &&
	    !source_follow(&emitter->source, shape, emitter->nozzle.is_inside, err))
		return false;
	if (window.opens <= window.closes + INSTANT &&
	    !bear_in(emitter, window, seconds, is_still, setting, err))
		return false;
	emitter->dose =
		fmod(emitter->dose + emitter->rate * fmax(window.closes - window.opens, 0), 1);
	emitter->clock += seconds;
	return true;
}

void
emitter_free(struct emitter *emitter)
{
	source_free(&emitter->source);
}
