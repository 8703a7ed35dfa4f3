/* The keys of a flock, and their checks. */
#include "scene/kinds.h"

/* clang-format off */
const struct key_spec flock_keys[] = {
	{"count", KEY_COUNT, VALUE_INTEGER, NULL, 0, 1e6, {100}, NULL},
	{0},
};
/* clang-format on */

bool
check_flock(const struct thing *thing, struct error *err)
{
	(void)thing;
	(void)err;
	return true;
}
