/* The keys of cloth, ropes and pins, and their checks. */
#include "scene/kinds.h"
#include "scene/sheet.h"

static const char *const fabrics[] = {"silk",  "nylon",  "cotton",  "jersey", "wool",
                                      "denim", "canvas", "leather", NULL};
static const char *const rope_types[] = {"cord", "laid", "chain", NULL};

/* clang-format off */
const struct key_spec cloth_keys[] = {
	{"size",      KEY_SIZE,      VALUE_PAIR,    LENGTH,   FROM(1e-9), {1, 1},          NULL},
	{"grid",      KEY_GRID,      VALUE_PAIR,    NULL,     2, 2048,    {32, 32},        NULL},
	{"from",      KEY_FROM,      VALUE_NODE,    NULL,     ANY,        {NONE},          NULL},
	{"pin",       KEY_PIN,       VALUE_INDICES, NULL,     ANY,        {NONE},          NULL},
	{"places",    KEY_PLACES,    VALUE_REALS,   LENGTH,   ANY,        {NONE},          NULL},
	{"drape",     KEY_DRAPE,     VALUE_FLAG,    NULL,     0, 1,       {0},             NULL},
	{"dynamic",   KEY_DYNAMIC,   VALUE_FLAG,    NULL,     0, 1,       {1},             NULL},
	{"fabric",    KEY_FABRIC,    VALUE_WORD,    NULL,     ANY,        {FABRIC_COTTON}, fabrics},
	{"density",   KEY_DENSITY,   VALUE_REAL,    "kg/m^2", 1e-6, 1e6,  {NONE},          NULL},
	{"stretch",   KEY_STRETCH,   VALUE_REAL,    "N/m",    FROM(0),    {NONE},          NULL},
	{"shear",     KEY_SHEAR,     VALUE_REAL,    "N/m",    FROM(0),    {NONE},          NULL},
	{"bend",      KEY_BEND,      VALUE_REAL,    "uN m",   FROM(0),    {NONE},          NULL},
	{"limit",     KEY_LIMIT,     VALUE_REAL,    NULL,     0, 100,     {NONE},          NULL},
	{"damping",   KEY_DAMPING,   VALUE_REAL,    NULL,     0, 1e6,     {NONE},          NULL},
	{"thickness", KEY_THICKNESS, VALUE_REAL,    LENGTH,   FROM(0),    {NONE},          NULL},
	{"friction",  KEY_FRICTION,  VALUE_REAL,    NULL,     0, 100,     {NONE},          NULL},
	{"drag",      KEY_DRAG,      VALUE_REAL,    NULL,     0, 100,     {1.2},           NULL},
	{"lift",      KEY_LIFT,      VALUE_REAL,    NULL,     0, 100,     {1},             NULL},
	{"flutter",   KEY_FLUTTER,   VALUE_REAL,    NULL,     0, 10,      {0.3},           NULL},
	{"self",      KEY_SELF,      VALUE_FLAG,    NULL,     0, 1,       {1},             NULL},
	{"knit",      KEY_KNIT,      VALUE_PAIR,    NULL,     0, 1024,    {0, 0},          NULL},
	{"vertices",  KEY_VERTICES,  VALUE_REALS,   LENGTH,   ANY,        {NONE},          NULL},
	{"simulated", KEY_SIMULATED, VALUE_FLAG,    NULL,     0, 1,       {0},             NULL},
	{0},
};

const struct key_spec rope_keys[] = {
	{"points",    KEY_POINTS,    VALUE_REALS,   LENGTH,   ANY,        {NONE},      NULL},
	{"length",    KEY_LENGTH,    VALUE_REAL,    LENGTH,   FROM(1e-9), {NONE},      NULL},
	{"links",     KEY_LINKS,     VALUE_INTEGER, NULL,     1, 1e6,     {32},        NULL},
	{"type",      KEY_TYPE,      VALUE_WORD,    NULL,     ANY,        {ROPE_CORD}, rope_types},
	{"radius",    KEY_RADIUS,    VALUE_REAL,    LENGTH,   FROM(0),    {NONE},      NULL},
	{"pin",       KEY_PIN,       VALUE_INDICES, NULL,     ANY,        {NONE},      NULL},
	{"places",    KEY_PLACES,    VALUE_REALS,   LENGTH,   ANY,        {NONE},      NULL},
	{"drape",     KEY_DRAPE,     VALUE_FLAG,    NULL,     0, 1,       {NONE},      NULL},
	{"dynamic",   KEY_DYNAMIC,   VALUE_FLAG,    NULL,     0, 1,       {1},         NULL},
	{"density",   KEY_DENSITY,   VALUE_REAL,    "kg/m^3", 1e-6, 1e6,  {NONE},      NULL},
	{"stretch",   KEY_STRETCH,   VALUE_REAL,    "N",      FROM(0),    {NONE},      NULL},
	{"bend",      KEY_BEND,      VALUE_REAL,    "N m^2",  FROM(0),    {NONE},      NULL},
	{"limit",     KEY_LIMIT,     VALUE_REAL,    NULL,     0, 100,     {NONE},      NULL},
	{"damping",   KEY_DAMPING,   VALUE_REAL,    NULL,     0, 1e6,     {NONE},      NULL},
	{"friction",  KEY_FRICTION,  VALUE_REAL,    NULL,     0, 100,     {0.5},       NULL},
	{"drag",      KEY_DRAG,      VALUE_REAL,    NULL,     0, 100,     {1.2},       NULL},
	{"self",      KEY_SELF,      VALUE_FLAG,    NULL,     0, 1,       {1},         NULL},
	{"vertices",  KEY_VERTICES,  VALUE_REALS,   LENGTH,   ANY,        {NONE},      NULL},
	{"simulated", KEY_SIMULATED, VALUE_FLAG,    NULL,     0, 1,       {0},         NULL},
	{0},
};

const struct key_spec pin_keys[] = {
	{"to",      KEY_TO,      VALUE_NODE,    NULL,   ANY,     {NONE}, NULL},
	{"indices", KEY_INDICES, VALUE_INDICES, NULL,   ANY,     {NONE}, NULL},
	{"radius",  KEY_RADIUS,  VALUE_REAL,    LENGTH, FROM(0), {NONE}, NULL},
	{"places",  KEY_PLACES,  VALUE_REALS,   LENGTH, ANY,     {NONE}, NULL},
	{0},
};
/* clang-format on */

static bool
check_places(const struct thing *thing, enum key pins, struct error *err)
{
	return check_matches(thing, KEY_PLACES, 3, thing_array(thing, pins)->count,
	                     "pinned vertices", err);
}

/* Its vertices are checked when they are used, since a change of its cut leaves them stale. */
static bool
check_sheet(const struct thing *cloth, struct error *err)
{
	const double *grid = thing_numbers(cloth, KEY_GRID), *knit = thing_numbers(cloth, KEY_KNIT);
	const struct thing *pattern = thing_target(cloth, KEY_FROM);

	if (grid[0] != floor(grid[0]) || grid[1] != floor(grid[1]) || knit[0] != floor(knit[0]) ||
	    knit[1] != floor(knit[1]))
		return error_set(err, "grid and knit want whole numbers");
	if (!pattern)
		return check_below(cloth, KEY_PIN, (size_t)(grid[0] * grid[1]), "vertex", err) &&
		       check_places(cloth, KEY_PIN, err);
	if (!schema_is_shape(pattern->kind) || schema_is_soft(pattern->kind))
		return error_set(err,
		                 "it can only be cut from a mesh, a patch, a lathe or a solid, and "
		                 "\"%.60s\" is a %s",
		                 pattern->name, schema_kinds[pattern->kind].name);
	if (thing_int(cloth, KEY_DRAPE) || knit[0] + knit[1] > 0)
		return error_set(err, "drape and knit need a grid, so they cannot go with from");
	return check_places(cloth, KEY_PIN, err);
}

static bool
check_rope(const struct thing *rope, struct error *err)
{
	if (thing_array(rope, KEY_POINTS)->count == 3)
		return error_set(err, "points needs at least two, for its ends");
	return check_groups(rope, KEY_POINTS, 3, "three for each point", err) &&
	       check_below(rope, KEY_PIN, (size_t)thing_int(rope, KEY_LINKS) + 1, "vertex", err) &&
	       check_places(rope, KEY_PIN, err);
}

static bool
check_pin(const struct thing *pin, struct error *err)
{
	const struct thing *held = thing_target(pin, KEY_TO);

	if (!held || (held->kind != KIND_CLOTH && held->kind != KIND_ROPE))
		return error_set(err, "it needs to=NAME, a cloth or a rope");
	if (thing_find(pin, KEY_INDICES) && thing_find(pin, KEY_RADIUS))
		return error_set(err, "it takes indices or a radius, not both");
	return check_places(pin, KEY_INDICES, err);
}

bool
check_cloth(const struct thing *thing, struct error *err)
{
	switch (thing->kind) {
	case KIND_CLOTH:
		return check_sheet(thing, err);
	case KIND_ROPE:
		return check_rope(thing, err);
	case KIND_PIN:
		return check_pin(thing, err);
	default:
		return true;
	}
}
