/* The keys that every cloud has, and their checks. */
#include "base/limits.h"
#include "scene/cloud.h"
#include "scene/kinds.h"

static const char *const drawings[] = {"points",    "billboards", "spheres",
                                       "metaballs", "instances",  NULL};

/* clang-format off */
const struct key_spec schema_cloud_keys[] = {
	{"points",     KEY_POINTS,     VALUE_REALS,   LENGTH,    ANY,     {NONE}, NULL},
	{"ids",        KEY_IDS,        VALUE_INDICES, NULL,      ANY,     {NONE}, NULL},
	{"ages",       KEY_AGES,       VALUE_REALS,   NULL,      ANY,     {NONE}, NULL},
	{"velocities", KEY_VELOCITIES, VALUE_REALS,   SPEED,     ANY,     {NONE}, NULL},
	{"turns",      KEY_TURNS,      VALUE_REALS,   NULL,      ANY,     {NONE}, NULL},
	{"draw",       KEY_DRAW,       VALUE_WORD,    NULL,      ANY,     {NONE}, drawings},
	{"of",         KEY_OF,         VALUE_NODE,    NULL,      ANY,     {NONE}, NULL},
	{"radius",     KEY_RADIUS,     VALUE_REAL,    LENGTH,    FROM(0), {NONE}, NULL},
	{"vary",       KEY_VARY,       VALUE_REAL,    NULL,      0, 1,    {0},    NULL},
	{"vary-color", KEY_VARY_COLOR, VALUE_REAL,    NULL,      0, 1,    {0},    NULL},
	{"vary-roll",  KEY_VARY_ROLL,  VALUE_REAL,    NULL,      0, 1,    {0},    NULL},
	{"sizes",      KEY_SIZES,      VALUE_REALS,   NULL,      ANY,     {NONE}, NULL},
	{"colors",     KEY_COLORS,     VALUE_REALS,   NULL,      ANY,     {NONE}, NULL},
	{"opacities",  KEY_OPACITIES,  VALUE_REALS,   NULL,      ANY,     {NONE}, NULL},
	{"glows",      KEY_GLOWS,      VALUE_REALS,   NULL,      ANY,     {NONE}, NULL},
	{"streak",     KEY_STREAK,     VALUE_REAL,    "seconds", 0, 100,  {0},    NULL},
	{"ragged",     KEY_RAGGED,     VALUE_REAL,    NULL,      0, 1,    {NONE}, NULL},
	{"simulated",  KEY_SIMULATED,  VALUE_FLAG,    NULL,      0, 1,    {0},    NULL},
	{0},
};
/* clang-format on */

static bool
check_points(const struct thing *cloud, struct error *err)
{
	const size_t count = thing_array(cloud, KEY_POINTS)->count / 3;

	if (count > LIMIT_CLOUD_POINTS)
		return error_set(err, "it has %zu points, and the limit is %d", count,
		                 LIMIT_CLOUD_POINTS);
	return check_groups(cloud, KEY_POINTS, 3, "three for each point", err) &&
	       check_matches(cloud, KEY_IDS, 1, count, "points", err) &&
	       check_matches(cloud, KEY_AGES, 1, count, "points", err) &&
	       check_matches(cloud, KEY_VELOCITIES, 3, count, "points", err) &&
	       check_matches(cloud, KEY_TURNS, 4, count, "points", err);
}

static bool
check_ramp(const struct thing *cloud, enum key key, double most, struct error *err)
{
	const struct array *ramp = thing_array(cloud, key);

	for (size_t i = 0; ramp->reals && i < ramp->count; i++)
		if (ramp->reals[i] < 0 || ramp->reals[i] > most)
			return error_set(err, "%s holds %g, which is not from 0 to %g",
			                 schema_key(cloud->kind, key)->name, ramp->reals[i], most);
	return true;
}

bool
check_cloud(const struct thing *thing, struct error *err)
{
	const double most = 1e6;

	if (!schema_is_cloud(thing->kind))
		return true;
	if (cloud_drawing(thing) == DRAW_INSTANCES && !thing_target(thing, KEY_OF))
		return error_set(err, "draw=instances needs of=NAME");
	return check_points(thing, err) &&
	       check_groups(thing, KEY_COLORS, 3, "three for each colour", err) &&
	       check_ramp(thing, KEY_SIZES, most, err) &&
	       check_ramp(thing, KEY_COLORS, most, err) &&
	       check_ramp(thing, KEY_OPACITIES, 1, err) && check_ramp(thing, KEY_GLOWS, most, err);
}
