/* The keys of a pane, and their checks. */
#include "scene/kinds.h"

/* clang-format off */
const struct key_spec pane_keys[] = {
	{"size",      KEY_SIZE,      VALUE_PAIR, LENGTH, FROM(1e-6), {1, 1},  NULL},
	{"thickness", KEY_THICKNESS, VALUE_REAL, LENGTH, FROM(1e-9), {0.006}, NULL},
	{"simulated", KEY_SIMULATED, VALUE_FLAG, NULL,   0, 1,       {0},     NULL},
	{0},
};
/* clang-format on */

bool
check_pane(const struct thing *thing, struct error *err)
{
	(void)thing;
	(void)err;
	return true;
}
