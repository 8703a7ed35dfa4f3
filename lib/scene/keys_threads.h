#pragma once

#include "scene/schema.h"

#define KEY_DOWN ((enum key)(KEY_USER + 120))
