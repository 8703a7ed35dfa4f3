/* When an emitter bears particles, and how many. In SI units and world space. */
#pragma once

#include "particles/source.h"
#include "particles/swarm.h"

/* How each particle sets out. */
struct nozzle {
	double radius;
	bool is_inside;
	bool has_dir;    /* otherwise they follow the source's normals, or their parents */
	struct vec3 dir; /* in the emitter's own space */
	double cosine;   /* of the spread */
	double speed, speed_spread, inherit;
	double life, life_spread;
};

/* Start with {.id = that of its node}. */
struct emitter {
	uint64_t id;
	struct thing *node, *shape;   /* the second may be NULL */
	struct swarm *swarm, *parent; /* likewise */
	size_t anchor, shape_anchor;
	struct source source;
	struct nozzle nozzle;

	enum emitter_when when;
	double rate, burst, period, delay, lasts;

	bool is_on;
	double clock;      /* the seconds since it was shown */
	double dose;       /* the share of a particle that its rate has called for so far */
	double last_burst; /* by the clock */
	uint64_t births;
};

/* `parent` is the swarm that its from= names, or NULL. */
bool emitter_heed(struct emitter *emitter, struct thing *node, struct swarm *swarm,
                  struct swarm *parent, struct setting *setting, struct error *err);

/*
 * Adds the particles that are born in the next so many seconds: those of the slice or, if
 * `is_still`, a time in which the scene stands as it is. With 0 it fires a burst that is due now.
 */
bool emitter_run(struct emitter *emitter, double seconds, bool is_still,
                 const struct setting *setting, struct error *err);

void emitter_free(struct emitter *emitter);
