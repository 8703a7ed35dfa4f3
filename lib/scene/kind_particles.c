/* The keys of particles, emitters and their fields, and their checks. */
#include "scene/kinds.h"

/* clang-format off */
const struct key_spec particles_keys[] = {
	{0},
};

const struct key_spec emitter_keys[] = {
	{"to", KEY_TO, VALUE_NODE, NULL, ANY, {NONE}, NULL},
	{0},
};

const struct key_spec vortex_keys[] = {
	{0},
};

const struct key_spec attractor_keys[] = {
	{0},
};
/* clang-format on */

bool
check_particles(const struct thing *thing, struct error *err)
{
	(void)thing;
	(void)err;
	return true;
}
