/* The keys of masses, links and matter, and their checks. */
#include "scene/kinds.h"

/* clang-format off */
const struct key_spec mass_keys[] = {
	{"radius",    KEY_RADIUS,    VALUE_REAL, LENGTH, FROM(0), {0.02}, NULL},
	{"simulated", KEY_SIMULATED, VALUE_FLAG, NULL,   0, 1,    {0},    NULL},
	{0},
};

const struct key_spec link_keys[] = {
	{"from", KEY_FROM, VALUE_NODE, NULL, ANY, {NONE}, NULL},
	{"to",   KEY_TO,   VALUE_NODE, NULL, ANY, {NONE}, NULL},
	{0},
};

const struct key_spec matter_keys[] = {
	{0},
};
/* clang-format on */

bool
check_network(const struct thing *thing, struct error *err)
{
	(void)thing;
	(void)err;
	return true;
}
