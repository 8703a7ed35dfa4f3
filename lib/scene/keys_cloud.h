/* The keys for drawing clouds and cloth that enum key lacks. */
#pragma once

#include "scene/schema.h"

#define KEY_VARY_COLOR ((enum key)(KEY_USER + 40))
#define KEY_VARY_ROLL ((enum key)(KEY_USER + 41))
#define KEY_RAGGED ((enum key)(KEY_USER + 42))
#define KEY_TRANSLUCENCY ((enum key)(KEY_USER + 43))
