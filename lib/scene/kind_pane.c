/* The keys of a pane, and their checks. */
#include "scene/kinds.h"

/* clang-format off */
const struct key_spec pane_keys[] = {
	{"size",      KEY_SIZE,      VALUE_PAIR,    LENGTH,    FROM(1e-6), {1, 1}, NULL},
	{"thickness", KEY_THICKNESS, VALUE_REAL,    LENGTH,    FROM(1e-9), {NONE}, NULL},
	{"density",   KEY_DENSITY,   VALUE_REAL,    "kg/m^3",  FROM(1e-3), {2500}, NULL},
	{"strength",  KEY_STRENGTH,  VALUE_REAL,    "J",       FROM(0),    {NONE}, NULL},
	{"when",      KEY_WHEN,      VALUE_REAL,    "seconds", ANY,        {NONE}, NULL},
	{"impact",    KEY_IMPACT,    VALUE_PAIR,    LENGTH,    ANY,        {0, 0}, NULL},
	{"burst",     KEY_BURST,     VALUE_REAL,    SPEED,     ANY,        {NONE}, NULL},
	{"spokes",    KEY_SPOKES,    VALUE_INTEGER, NULL,      4, 64,      {16},   NULL},
	{"rings",     KEY_RINGS,     VALUE_INTEGER, NULL,      1, 24,      {7},    NULL},
	{"seed",      KEY_SEED,      VALUE_INTEGER, NULL,      0, 1e9,     {0},    NULL},
	{"speed",     KEY_SPEED,     VALUE_REAL,    SPEED,     FROM(0),    {NONE}, NULL},
	{"shatter",   KEY_SHATTER,   VALUE_FLAG,    NULL,      0, 1,       {1},    NULL},
	{"delay",     KEY_DELAY,     VALUE_REAL,    "seconds", FROM(0),    {0.2},  NULL},
	{"teeth",     KEY_TEETH,     VALUE_REAL,    NULL,      0, 1,       {0},    NULL},
	{"friction",  KEY_FRICTION,  VALUE_REAL,    NULL,      0, 100,     {0.4},  NULL},
	{"bounce",    KEY_BOUNCE,    VALUE_REAL,    NULL,      0, 1,       {0.2},  NULL},
	{"cracks",    KEY_CRACKS,    VALUE_REALS,   LENGTH,    ANY,        {NONE}, NULL},
	{"holed",     KEY_HOLED,     VALUE_FLAG,    NULL,      0, 1,       {0},    NULL},
	{"remains",   KEY_REMAINS,   VALUE_REALS,   LENGTH,    ANY,        {NONE}, NULL},
	{"rim",       KEY_RIM,       VALUE_REALS,   LENGTH,    ANY,        {NONE}, NULL},
	{"simulated", KEY_SIMULATED, VALUE_FLAG,    NULL,      0, 1,       {0},    NULL},
	{0},
};
/* clang-format on */

static bool
check_impact(const struct thing *pane, struct error *err)
{
	const double *size = thing_numbers(pane, KEY_SIZE), *at = thing_numbers(pane, KEY_IMPACT);

	return (fabs(at[0]) <= size[0] / 2 && fabs(at[1]) <= size[1] / 2) ||
	       error_set(err,
	                 "impact=%g,%g is off it; measure from its centre, up to %g,%g either way",
	                 at[0], at[1], size[0] / 2, size[1] / 2);
}

bool
check_pane(const struct thing *thing, struct error *err)
{
	if (thing->kind != KIND_PANE)
		return true;
	if (thing_is_body(thing))
		return error_set(err, "it cannot be a body; put it under a node that is one");
	return check_impact(thing, err) &&
	       check_groups(thing, KEY_CRACKS, 4, "x,y,x,y for each crack", err) &&
	       check_groups(thing, KEY_REMAINS, 6, "x,y,x,y,x,y for each triangle", err) &&
	       check_groups(thing, KEY_RIM, 4, "x,y,x,y for each edge", err);
}
