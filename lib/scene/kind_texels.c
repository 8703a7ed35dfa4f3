/* The keys of texels, and their checks. */
#include "scene/kinds.h"

static const char *const samples[] = {"grass", "wheat", "fur", "foliage", "scaffolding", NULL};

/* clang-format off */
const struct key_spec texels_keys[] = {
	{"sample",      KEY_SAMPLE,      VALUE_WORD,    NULL,      ANY,        {SAMPLE_GRASS}, samples},
	{"of",          KEY_OF,          VALUE_NODES,   NULL,      ANY,        {NONE},         NULL},
	{"min",         KEY_MIN,         VALUE_SIZE,    LENGTH,    ANY,        {NONE},         NULL},
	{"max",         KEY_MAX,         VALUE_SIZE,    LENGTH,    ANY,        {NONE},         NULL},
	{"resolution",  KEY_RESOLUTION,  VALUE_INTEGER, NULL,      4, 256,     {64},           NULL},
	{"size",        KEY_SIZE,        VALUE_REAL,    LENGTH,    FROM(1e-9), {NONE},         NULL},
	{"height",      KEY_HEIGHT,      VALUE_REAL,    LENGTH,    FROM(1e-9), {NONE},         NULL},
	{"heights",     KEY_HEIGHTS,     VALUE_REALS,   NULL,      ANY,        {NONE},         NULL},
	{"vary-height", KEY_VARY_HEIGHT, VALUE_REAL,    NULL,      0, 1,       {0},            NULL},
	{"comb",        KEY_COMB,        VALUE_VECTOR,  NULL,      -100, 100,  {0, 0, 0},      NULL},
	{"turn",        KEY_TURN,        VALUE_FLAG,    NULL,      0, 1,       {1},            NULL},
	{"vary-color",  KEY_VARY_COLOR,  VALUE_REAL,    NULL,      0, 1,       {0.15},         NULL},
	{"seed",        KEY_SEED,        VALUE_INTEGER, NULL,      0, 1e9,     {0},            NULL},
	{"alone",       KEY_ALONE,       VALUE_FLAG,    NULL,      0, 1,       {0},            NULL},
	{"phases",      KEY_PHASES,      VALUE_INTEGER, NULL,      1, 32,      {1},            NULL},
	{"period",      KEY_PERIOD,      VALUE_REAL,    "seconds", FROM(0),    {1},            NULL},
	{"dynamic",     KEY_DYNAMIC,     VALUE_FLAG,    NULL,      0, 1,       {1},            NULL},
	{"drag",        KEY_DRAG,        VALUE_REAL,    "s/m",     0, 100,     {0.12},         NULL},
	{"inertia",     KEY_INERTIA,     VALUE_REAL,    NULL,      0, 100,     {0.3},          NULL},
	{"frequency",   KEY_FREQUENCY,   VALUE_REAL,    "Hz",      0.01, 1000, {2.5},          NULL},
	{"damping",     KEY_DAMPING,     VALUE_REAL,    NULL,      0, 100,     {0.35},         NULL},
	{"offsets",     KEY_OFFSETS,     VALUE_REALS,   NULL,      ANY,        {NONE},         NULL},
	{"simulated",   KEY_SIMULATED,   VALUE_FLAG,    NULL,      0, 1,       {0},            NULL},
	{0},
};
/* clang-format on */

bool
check_texels(const struct thing *thing, struct error *err)
{
	if (thing->kind != KIND_TEXELS)
		return true;
	const struct thing *parent = thing_target(thing, KEY_PARENT);
	const struct array *heights = thing_array(thing, KEY_HEIGHTS);

	if (!parent || parent->kind == KIND_PLANE)
		return error_set(err, "it needs parent=NAME, a bounded shape or a node above some");
	if (thing_find(thing, KEY_OF) && thing_find(thing, KEY_SAMPLE))
		return error_set(err, "give sample= or of=, not both");
	for (size_t i = 0; heights->reals && i < heights->count; i++)
		if (heights->reals[i] < 0)
			return error_set(err, "heights cannot be negative");
	return check_groups(thing, KEY_OFFSETS, 3, "three for each vertex", err);
}
