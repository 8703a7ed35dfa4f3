/* The keys of masses, links and matter, and their checks. */
#include "base/limits.h"
#include "scene/kinds.h"

static const char *const link_types[] = {"elastic",  "viscous", "plastic", "buffer",
                                         "cohesive", "thread",  NULL};
static const char *const matter_types[] = {"clay", "jelly", "agglomerate", NULL};

#define POINTS 1, LIMIT_MATTER_POINTS

/* clang-format off */
const struct key_spec mass_keys[] = {
	{"radius",    KEY_RADIUS,    VALUE_REAL,   LENGTH,  FROM(0),     {0.02},    NULL},
	{"mass",      KEY_MASS,      VALUE_REAL,   "kg",    FROM(1e-12), {0.1},     NULL},
	{"dynamic",   KEY_DYNAMIC,   VALUE_FLAG,   NULL,    0, 1,        {1},       NULL},
	{"velocity",  KEY_VELOCITY,  VALUE_VECTOR, SPEED,   ANY,         {0, 0, 0}, NULL},
	{"friction",  KEY_FRICTION,  VALUE_REAL,   NULL,    0, 100,      {0.5},     NULL},
	{"bounce",    KEY_BOUNCE,    VALUE_REAL,   NULL,    0, 1,        {0},       NULL},
	{"drag",      KEY_DRAG,      VALUE_REAL,   NULL,    FROM(0),     {0},       NULL},
	{"damping",   KEY_DAMPING,   VALUE_REAL,   "N s/m", FROM(0),     {0},       NULL},
	{"solid",     KEY_SOLID,     VALUE_FLAG,   NULL,    0, 1,        {1},       NULL},
	{"simulated", KEY_SIMULATED, VALUE_FLAG,   NULL,    0, 1,        {0},       NULL},
	{0},
};

const struct key_spec link_keys[] = {
	{"from",       KEY_FROM,       VALUE_NODE,    NULL,    ANY,     {NONE}, NULL},
	{"to",         KEY_TO,         VALUE_NODE,    NULL,    ANY,     {NONE}, NULL},
	{"from-point", KEY_FROM_POINT, VALUE_INTEGER, NULL,    FROM(0), {NONE}, NULL},
	{"to-point",   KEY_TO_POINT,   VALUE_INTEGER, NULL,    FROM(0), {NONE}, NULL},
	{"type",       KEY_TYPE,       VALUE_WORD,    NULL,    ANY,     {0},    link_types},
	{"length",     KEY_LENGTH,     VALUE_REAL,    LENGTH,  FROM(0), {NONE}, NULL},
	{"stiffness",  KEY_STIFFNESS,  VALUE_REAL,    "N/m",   FROM(0), {NONE}, NULL},
	{"damping",    KEY_DAMPING,    VALUE_REAL,    "N s/m", FROM(0), {NONE}, NULL},
	{"yield",      KEY_YIELD,      VALUE_REAL,    "N",     FROM(0), {2},    NULL},
	{"reach",      KEY_REACH,      VALUE_REAL,    LENGTH,  FROM(0), {NONE}, NULL},
	{"oneway",     KEY_ONEWAY,     VALUE_FLAG,    NULL,    0, 1,    {0},    NULL},
	{0},
};

const struct key_spec matter_keys[] = {
	{"type",      KEY_TYPE,      VALUE_WORD,    NULL,       ANY,        {0},       matter_types},
	{"size",      KEY_SIZE,      VALUE_SIZE,    LENGTH,     FROM(1e-9), {NONE},    NULL},
	{"fill",      KEY_FILL,      VALUE_NODE,    NULL,       ANY,        {NONE},    NULL},
	{"count",     KEY_COUNT,     VALUE_INTEGER, NULL,       POINTS,     {2000},    NULL},
	{"spacing",   KEY_SPACING,   VALUE_REAL,    LENGTH,     FROM(1e-9), {NONE},    NULL},
	{"density",   KEY_DENSITY,   VALUE_REAL,    "kg/m^3",   FROM(1e-6), {1500},    NULL},
	{"stiffness", KEY_STIFFNESS, VALUE_REAL,    "Pa",       FROM(1e-6), {NONE},    NULL},
	{"yield",     KEY_YIELD,     VALUE_REAL,    "Pa",       FROM(0),    {NONE},    NULL},
	{"cohesion",  KEY_COHESION,  VALUE_REAL,    "Pa",       FROM(0),    {0},       NULL},
	{"roughness", KEY_ROUGHNESS, VALUE_REAL,    NULL,       0, 100,     {0.35},    NULL},
	{"viscosity", KEY_VISCOSITY, VALUE_REAL,    "Pa s",     FROM(0),    {NONE},    NULL},
	{"damping",   KEY_DAMPING,   VALUE_REAL,    "a second", FROM(0),    {NONE},    NULL},
	{"dynamic",   KEY_DYNAMIC,   VALUE_FLAG,    NULL,       0, 1,       {1},       NULL},
	{"velocity",  KEY_VELOCITY,  VALUE_VECTOR,  SPEED,      ANY,        {0, 0, 0}, NULL},
	{"friction",  KEY_FRICTION,  VALUE_REAL,    NULL,       0, 100,     {0.5},     NULL},
	{"solid",     KEY_SOLID,     VALUE_FLAG,    NULL,       0, 1,       {1},       NULL},
	{"drag",      KEY_DRAG,      VALUE_REAL,    NULL,       FROM(0),    {0},       NULL},
	{0},
};
/* clang-format on */

static bool
check_mass(const struct thing *mass, struct error *err)
{
	return !thing_int(mass, KEY_DYNAMIC) ||
	       (!thing_target(mass, KEY_FOLLOW) && thing_real(mass, KEY_ORBIT) == 0) ||
	       error_set(err, "it cannot follow or orbit while it is dynamic");
}

static bool
check_point(const struct thing *link, enum key end, enum key point, struct error *err)
{
	return !thing_find(link, point) || thing_target(link, end)->kind == KIND_MATTER ||
	       error_set(err, "%s= needs matter at that end", schema_key(KIND_LINK, point)->name);
}

static bool
is_lump(const struct thing *node)
{
	return node->kind == KIND_MASS || node->kind == KIND_MATTER;
}

static bool
check_link(const struct thing *link, struct error *err)
{
	const struct thing *from = thing_target(link, KEY_FROM), *to = thing_target(link, KEY_TO);

	if (!from || !to)
		return error_set(err, "it needs from=NAME and to=NAME");
	if (!is_lump(from) && !is_lump(to))
		return error_set(err,
		                 "one end must be a mass or matter; a spring joins other nodes");
	if (from == to && !(thing_find(link, KEY_FROM_POINT) && thing_find(link, KEY_TO_POINT)))
		return error_set(err, "its two ends are the same");
	if (thing_real_or(link, KEY_REACH, INFINITY) < thing_real_or(link, KEY_LENGTH, 0))
		return error_set(err, "its reach is less than its length");
	return check_point(link, KEY_FROM, KEY_FROM_POINT, err) &&
	       check_point(link, KEY_TO, KEY_TO_POINT, err);
}

static bool
check_matter(const struct thing *matter, struct error *err)
{
	const struct thing *shape = thing_target(matter, KEY_FILL);

	if (shape && !schema_is_shape(shape->kind))
		return error_set(err, "it cannot fill \"%.60s\", which is no closed shape",
		                 shape->name);
	if (shape && thing_find(matter, KEY_SIZE))
		return error_set(err, "give fill= or size=, not both");
	return thing_array(matter, KEY_POINTS)->count <= 3 * (size_t)LIMIT_MATTER_POINTS ||
	       error_set(err, "it has over %d points", LIMIT_MATTER_POINTS);
}

bool
check_network(const struct thing *thing, struct error *err)
{
	if (thing->kind == KIND_MASS)
		return check_mass(thing, err);
	if (thing->kind == KIND_LINK)
		return check_link(thing, err);
	return thing->kind != KIND_MATTER || check_matter(thing, err);
}
