/* The keys of a flock that enum key lacks. */
#pragma once

#include "scene/schema.h"

#define KEY_DRIFT ((enum key)(KEY_USER + 60))
#define KEY_FEAR ((enum key)(KEY_USER + 61))
#define KEY_GRAZE ((enum key)(KEY_USER + 62))
#define KEY_KIN ((enum key)(KEY_USER + 63))
