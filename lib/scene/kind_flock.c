/* The keys of a flock, and their checks. */
#include "scene/kinds.h"

enum { MOST_MEMBERS = 1000000 };

/* clang-format off */
const struct key_spec flock_keys[] = {
	{"count",      KEY_COUNT,      VALUE_INTEGER, NULL,   0, MOST_MEMBERS, {NONE}, NULL},
	{"size",       KEY_SIZE,       VALUE_SIZE,    LENGTH, FROM(0),         {NONE}, NULL},
	{"seed",       KEY_SEED,       VALUE_INTEGER, NULL,   0, 1e9,          {0},    NULL},
	{"spacing",    KEY_SPACING,    VALUE_REAL,    LENGTH, FROM(1e-9),      {NONE}, NULL},
	{"sight",      KEY_SIGHT,      VALUE_REAL,    LENGTH, FROM(1e-9),      {NONE}, NULL},
	{"separation", KEY_SEPARATION, VALUE_REAL,    NULL,   0, 10,           {1},    NULL},
	{"alignment",  KEY_ALIGNMENT,  VALUE_REAL,    NULL,   0, 10,           {1},    NULL},
	{"cohesion",   KEY_COHESION,   VALUE_REAL,    NULL,   0, 10,           {1},    NULL},
	{"wander",     KEY_WANDER,     VALUE_REAL,    NULL,   0, 10,           {1},    NULL},
	{"kin",        KEY_KIN,        VALUE_NODE,    NULL,   ANY,             {NONE}, NULL},
	{"speed",      KEY_SPEED,      VALUE_REAL,    SPEED,  FROM(1e-9),      {NONE}, NULL},
	{"speeds",     KEY_SPEEDS,     VALUE_PAIR,    SPEED,  FROM(0),         {NONE}, NULL},
	{"agility",    KEY_AGILITY,    VALUE_REAL,    "length a second squared", FROM(1e-9), {NONE}, NULL},
	{"bank",       KEY_BANK,       VALUE_REAL,    NULL,   -100, 100,       {NONE}, NULL},
	{"range",      KEY_RANGE,      VALUE_REAL,    LENGTH, FROM(0),         {NONE}, NULL},
	{"goal",       KEY_GOAL,       VALUE_NODE,    NULL,   ANY,             {NONE}, NULL},
	{"pull",       KEY_PULL,       VALUE_REAL,    NULL,   0, 10,           {1},    NULL},
	{"predators",  KEY_PREDATORS,  VALUE_NODES,   NULL,   ANY,             {NONE}, NULL},
	{"fear",       KEY_FEAR,       VALUE_REAL,    LENGTH, FROM(0),         {NONE}, NULL},
	{"drift",      KEY_DRIFT,      VALUE_REAL,    NULL,   0, 1,            {1},    NULL},
	{"ground",     KEY_GROUND,     VALUE_FLAG,    NULL,   0, 1,            {0},    NULL},
	{"graze",      KEY_GRAZE,      VALUE_REAL,    NULL,   0, 1,            {0.5},  NULL},
	{0},
};
/* clang-format on */

static bool
check_speeds(const struct thing *flock, struct error *err)
{
	if (!thing_find(flock, KEY_SPEEDS))
		return true;
	const double *speeds = thing_numbers(flock, KEY_SPEEDS);

	if (speeds[0] > speeds[1] || speeds[1] == 0)
		return error_set(err, "speeds=%g,%g must be the least, and then a greatest above 0",
		                 speeds[0], speeds[1]);
	return true;
}

bool
check_flock(const struct thing *thing, struct error *err)
{
	if (thing->kind != KIND_FLOCK)
		return true;
	const struct thing *kin = thing_target(thing, KEY_KIN);
	const size_t points = thing_array(thing, KEY_POINTS)->count / 3;

	if (points > MOST_MEMBERS)
		return error_set(err, "it has %zu points, and the limit for a flock is %d", points,
		                 MOST_MEMBERS);
	if (kin && kin->kind != KIND_FLOCK)
		return error_set(err, "its kin \"%.60s\" is not a flock", kin->name);
	if (kin && thing_target(kin, KEY_KIN) && thing_target(kin, KEY_KIN) != kin)
		return error_set(err,
		                 "its kin \"%.60s\" has kin itself; let them all name one flock",
		                 kin->name);
	return check_speeds(thing, err);
}
