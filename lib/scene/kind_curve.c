/* The keys of curves, surfaces and strands, and their checks. */
#include "scene/kinds.h"

/* clang-format off */
const struct key_spec curve_keys[] = {
	{"through",     KEY_THROUGH,     VALUE_NODES,   NULL,   ANY,     {NONE}, NULL},
	{"points",      KEY_POINTS,      VALUE_REALS,   LENGTH, ANY,     {NONE}, NULL},
	{"radius",      KEY_RADIUS,      VALUE_REALS,   LENGTH, ANY,     {NONE}, NULL},
	{"closed",      KEY_CLOSED,      VALUE_FLAG,    NULL,   0, 1,    {0},    NULL},
	{"degree",      KEY_DEGREE,      VALUE_INTEGER, NULL,   1, 3,    {3},    NULL},
	{"interpolate", KEY_INTERPOLATE, VALUE_FLAG,    NULL,   0, 1,    {1},    NULL},
	{"steps",       KEY_STEPS,       VALUE_INTEGER, NULL,   1, 1024, {12},   NULL},
	{0},
};

const struct key_spec surface_keys[] = {
	{"through",     KEY_THROUGH,     VALUE_NODES,   NULL,   ANY,     {NONE}, NULL},
	{"points",      KEY_POINTS,      VALUE_REALS,   LENGTH, ANY,     {NONE}, NULL},
	{"columns",     KEY_COLUMNS,     VALUE_INTEGER, NULL,   2, 1e6,  {2},    NULL},
	{"closed",      KEY_CLOSED,      VALUE_FLAG,    NULL,   0, 1,    {0},    NULL},
	{"degree",      KEY_DEGREE,      VALUE_INTEGER, NULL,   1, 3,    {3},    NULL},
	{"interpolate", KEY_INTERPOLATE, VALUE_FLAG,    NULL,   0, 1,    {1},    NULL},
	{"steps",       KEY_STEPS,       VALUE_INTEGER, NULL,   1, 1024, {8},    NULL},
	{0},
};

const struct key_spec strands_keys[] = {
	{"count",   KEY_COUNT,   VALUE_INTEGER,   NULL,      0, 1e6,     {20000},   NULL},
	{"length",  KEY_LENGTH,  VALUE_REAL,      LENGTH,    FROM(0),    {NONE},    NULL},
	{"vary",    KEY_VARY,    VALUE_REAL,      NULL,      0, 1,       {0.4},     NULL},
	{"radius",  KEY_RADIUS,  VALUE_REAL,      LENGTH,    FROM(0),    {NONE},    NULL},
	{"taper",   KEY_TAPER,   VALUE_REAL,      NULL,      0, 100,     {0.1},     NULL},
	{"spread",  KEY_SPREAD,  VALUE_REAL,      "degrees", 0, 90,      {20},      NULL},
	{"comb",    KEY_COMB,    VALUE_VECTOR,    NULL,      -100, 100,  {0, 0, 0}, NULL},
	{"droop",   KEY_DROOP,   VALUE_REAL,      NULL,      0, 100,     {0.4},     NULL},
	{"down",    KEY_DOWN,    VALUE_DIRECTION, NULL,      ANY,        {NONE},    NULL},
	{"curl",    KEY_CURL,    VALUE_REAL,      NULL,      0, 40,      {0},       NULL},
	{"clump",   KEY_CLUMP,   VALUE_REAL,      NULL,      0, 1,       {0.3},     NULL},
	{"spacing", KEY_SPACING, VALUE_REAL,      LENGTH,    FROM(1e-9), {NONE},    NULL},
	{"min",     KEY_MIN,     VALUE_VECTOR,    LENGTH,    ANY,        {NONE},    NULL},
	{"max",     KEY_MAX,     VALUE_VECTOR,    LENGTH,    ANY,        {NONE},    NULL},
	{"steps",   KEY_STEPS,   VALUE_INTEGER,   NULL,      1, 256,     {NONE},    NULL},
	{"seed",    KEY_SEED,    VALUE_INTEGER,   NULL,      0, 1e9,     {0},       NULL},
	{0},
};
/* clang-format on */

static bool
check_radii(const struct thing *curve, struct error *err)
{
	const struct array *radii = thing_array(curve, KEY_RADIUS);

	for (size_t i = 0; radii->reals && i < radii->count; i++)
		if (radii->reals[i] < 0)
			return error_set(err, "radius cannot be negative");
	return true;
}

static bool
check_rows(const struct thing *surface, size_t count, struct error *err)
{
	const size_t columns = (size_t)thing_int(surface, KEY_COLUMNS);

	return (count % columns == 0 && count >= 2 * columns) ||
	       error_set(err, "its %zu points do not make two or more whole rows of columns=%zu",
	                 count, columns);
}

static bool
check_spline(const struct thing *shape, struct error *err)
{
	const size_t count = thing_array(shape, KEY_POINTS)->count / 3;
	size_t nodes;

	thing_targets(shape, KEY_THROUGH, &nodes);
	if (!check_groups(shape, KEY_POINTS, 3, "three for each point", err))
		return false;
	if (nodes > 0 && nodes != count)
		return error_set(err, "points holds %zu numbers, not 3 for each of %zu nodes",
		                 3 * count, nodes);
	if (count < 2)
		return error_set(err,
		                 "it needs at least two of through=NAME,... or points=X,Y,Z,...");
	return shape->kind == KIND_CURVE ? check_radii(shape, err) : check_rows(shape, count, err);
}

static bool
check_strands(const struct thing *strands, struct error *err)
{
	if (!strands->parent || !schema_is_shape(strands->parent->kind))
		return error_set(err, "it needs parent=NAME, the bounded shape that it grows on");
	return check_corners(strands, err);
}

bool
check_curve(const struct thing *thing, struct error *err)
{
	if (thing->kind == KIND_CURVE || thing->kind == KIND_SURFACE)
		return check_spline(thing, err);
	return thing->kind != KIND_STRANDS || check_strands(thing, err);
}
