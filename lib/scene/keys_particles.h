/* The keys and words that only particles and their emitters have. */
#pragma once

#include "scene/schema.h"

#define KEY_INSIDE ((enum key)(KEY_USER + 10))
#define KEY_PREROLL ((enum key)(KEY_USER + 11))
#define KEY_TENSION ((enum key)(KEY_USER + 12))

enum particle_impact { PARTICLES_BOUNCE, PARTICLES_DIE, PARTICLES_PASS };
enum emitter_when { EMIT_ALIVE, EMIT_AT_DEATH, EMIT_AT_IMPACT };
