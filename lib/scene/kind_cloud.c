/* The keys that every cloud has, and their checks. */
#include "scene/kinds.h"

static const char *const drawings[] = {"points",    "billboards", "spheres",
                                       "metaballs", "instances",  NULL};

/* clang-format off */
const struct key_spec schema_cloud_keys[] = {
	{"points",     KEY_POINTS,     VALUE_REALS,   LENGTH,            ANY,     {NONE}, NULL},
	{"ids",        KEY_IDS,        VALUE_INDICES, NULL,              ANY,     {NONE}, NULL},
	{"ages",       KEY_AGES,       VALUE_REALS,   NULL,              ANY,     {NONE}, NULL},
	{"velocities", KEY_VELOCITIES, VALUE_REALS,   "length a second", ANY,     {NONE}, NULL},
	{"turns",      KEY_TURNS,      VALUE_REALS,   NULL,              ANY,     {NONE}, NULL},
	{"draw",       KEY_DRAW,       VALUE_WORD,    NULL,              ANY,     {NONE}, drawings},
	{"of",         KEY_OF,         VALUE_NODE,    NULL,              ANY,     {NONE}, NULL},
	{"radius",     KEY_RADIUS,     VALUE_REAL,    LENGTH,            FROM(0), {NONE}, NULL},
	{"vary",       KEY_VARY,       VALUE_REAL,    NULL,              0, 1,    {0},    NULL},
	{"sizes",      KEY_SIZES,      VALUE_REALS,   NULL,              ANY,     {NONE}, NULL},
	{"colors",     KEY_COLORS,     VALUE_REALS,   NULL,              ANY,     {NONE}, NULL},
	{"opacities",  KEY_OPACITIES,  VALUE_REALS,   NULL,              ANY,     {NONE}, NULL},
	{"glows",      KEY_GLOWS,      VALUE_REALS,   NULL,              ANY,     {NONE}, NULL},
	{"streak",     KEY_STREAK,     VALUE_REAL,    "seconds",         0, 100,  {0},    NULL},
	{"simulated",  KEY_SIMULATED,  VALUE_FLAG,    NULL,              0, 1,    {0},    NULL},
	{0},
};
/* clang-format on */

bool
check_cloud(const struct thing *thing, struct error *err)
{
	(void)thing;
	(void)err;
	return true;
}
