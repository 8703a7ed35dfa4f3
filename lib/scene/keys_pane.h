/* Keys that only a pane has. */
#pragma once

#include "scene/schema.h"

#define KEY_SHATTER ((enum key)(KEY_USER + 150))
#define KEY_TEETH ((enum key)(KEY_USER + 151))
#define KEY_HOLED ((enum key)(KEY_USER + 152))
#define KEY_REMAINS ((enum key)(KEY_USER + 153))
#define KEY_RIM ((enum key)(KEY_USER + 154))
