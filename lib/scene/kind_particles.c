/* The keys of particles, emitters and their fields, and their checks. */
#include "base/limits.h"
#include "scene/kinds.h"

static const char *const impacts[] = {"bounce", "die", "pass", NULL};
static const char *const whens[] = {"alive", "death", "impact", NULL};

/* clang-format off */
const struct key_spec particles_keys[] = {
	{"life",       KEY_LIFE,       VALUE_REAL,    "seconds",  FROM(1e-3), {NONE}, NULL},
	{"preroll",    KEY_PREROLL,    VALUE_REAL,    "seconds",  0, 600,     {0},    NULL},
	{"gravity",    KEY_GRAVITY,    VALUE_REAL,    NULL,       -1e3, 1e3,  {1},    NULL},
	{"drag",       KEY_DRAG,       VALUE_REAL,    "a second", 0, 1e6,     {NONE}, NULL},
	{"turbulence", KEY_TURBULENCE, VALUE_REAL,    SPEED,      FROM(0),    {0},    NULL},
	{"size",       KEY_SIZE,       VALUE_REAL,    LENGTH,     FROM(1e-6), {NONE}, NULL},
	{"cohesion",   KEY_COHESION,   VALUE_REAL,    "a second", 0, 1e6,     {0},    NULL},
	{"noise",      KEY_NOISE,      VALUE_REAL,    LENGTH,     FROM(0),    {0},    NULL},
	{"seed",       KEY_SEED,       VALUE_INTEGER, NULL,       0, 1e9,     {0},    NULL},
	{"impact",     KEY_IMPACT,     VALUE_WORD,    NULL,       ANY,        {PARTICLES_BOUNCE}, impacts},
	{"bounce",     KEY_BOUNCE,     VALUE_REAL,    NULL,       0, 1,       {NONE}, NULL},
	{"friction",   KEY_FRICTION,   VALUE_REAL,    NULL,       0, 100,     {NONE}, NULL},
	{"clear",      KEY_CLEAR,      VALUE_REAL,    LENGTH,     FROM(0),    {NONE}, NULL},
	{"mass",       KEY_MASS,       VALUE_REAL,    "kg",       FROM(0),    {NONE}, NULL},
	{"liquid",     KEY_LIQUID,     VALUE_FLAG,    NULL,       0, 1,       {0},    NULL},
	{"spacing",    KEY_SPACING,    VALUE_REAL,    LENGTH,     FROM(1e-6), {NONE}, NULL},
	{"viscosity",  KEY_VISCOSITY,  VALUE_REAL,    NULL,       0, 1,       {0.02}, NULL},
	{"tension",    KEY_TENSION,    VALUE_REAL,    NULL,       0, 1,       {0.2},  NULL},
	{0},
};

const struct key_spec emitter_keys[] = {
	{"to",           KEY_TO,           VALUE_NODE,      NULL,       ANY,        {NONE}, NULL},
	{"from",         KEY_FROM,         VALUE_NODE,      NULL,       ANY,        {NONE}, NULL},
	{"radius",       KEY_RADIUS,       VALUE_REAL,      LENGTH,     FROM(0),    {NONE}, NULL},
	{"inside",       KEY_INSIDE,       VALUE_FLAG,      NULL,       0, 1,       {0},    NULL},
	{"when",         KEY_WHEN,         VALUE_WORD,      NULL,       ANY,        {NONE}, whens},
	{"rate",         KEY_RATE,         VALUE_REAL,      "a second", FROM(0),    {NONE}, NULL},
	{"burst",        KEY_BURST,        VALUE_INTEGER,   NULL,       0, LIMIT_CLOUD_POINTS, {NONE}, NULL},
	{"period",       KEY_PERIOD,       VALUE_REAL,      "seconds",  FROM(1e-3), {NONE}, NULL},
	{"delay",        KEY_DELAY,        VALUE_REAL,      "seconds",  FROM(0),    {0},    NULL},
	{"lasts",        KEY_LASTS,        VALUE_REAL,      "seconds",  FROM(0),    {NONE}, NULL},
	{"dir",          KEY_DIR,          VALUE_DIRECTION, NULL,       ANY,        {NONE}, NULL},
	{"spread",       KEY_SPREAD,       VALUE_REAL,      "degrees",  0, 180,     {NONE}, NULL},
	{"speed",        KEY_SPEED,        VALUE_REAL,      SPEED,      ANY,        {NONE}, NULL},
	{"speed-spread", KEY_SPEED_SPREAD, VALUE_REAL,      NULL,       0, 1,       {0},    NULL},
	{"inherit",      KEY_INHERIT,      VALUE_REAL,      NULL,       -100, 100,  {0},    NULL},
	{"life",         KEY_LIFE,         VALUE_REAL,      "seconds",  FROM(1e-3), {NONE}, NULL},
	{"life-spread",  KEY_LIFE_SPREAD,  VALUE_REAL,      NULL,       0, 1,       {0},    NULL},
	{0},
};

const struct key_spec vortex_keys[] = {
	{"to",       KEY_TO,       VALUE_NODES,     NULL,       ANY,        {NONE}, NULL},
	{"axis",     KEY_AXIS,     VALUE_DIRECTION, NULL,       ANY,        {NONE}, NULL},
	{"radius",   KEY_RADIUS,   VALUE_REAL,      LENGTH,     FROM(1e-6), {NONE}, NULL},
	{"speed",    KEY_SPEED,    VALUE_REAL,      SPEED,      ANY,        {NONE}, NULL},
	{"pull",     KEY_PULL,     VALUE_REAL,      SPEED,      ANY,        {0},    NULL},
	{"lift",     KEY_LIFT,     VALUE_REAL,      SPEED,      ANY,        {0},    NULL},
	{"strength", KEY_STRENGTH, VALUE_REAL,      "a second", 0, 1e6,     {4},    NULL},
	{"reach",    KEY_REACH,    VALUE_REAL,      LENGTH,     FROM(1e-6), {NONE}, NULL},
	{0},
};

const struct key_spec attractor_keys[] = {
	{"to",       KEY_TO,       VALUE_NODES, NULL,    ANY,        {NONE}, NULL},
	{"strength", KEY_STRENGTH, VALUE_REAL,  "m/s^2", ANY,        {10},   NULL},
	{"radius",   KEY_RADIUS,   VALUE_REAL,  LENGTH,  FROM(1e-6), {NONE}, NULL},
	{"reach",    KEY_REACH,    VALUE_REAL,  LENGTH,  FROM(1e-6), {NONE}, NULL},
	{0},
};
/* clang-format on */

static bool
check_receiver(const struct thing *receiver, struct error *err)
{
	return receiver->kind == KIND_PARTICLES ||
	       error_set(err, "to names \"%.60s\", which is a %s and not particles", receiver->name,
	                 schema_kinds[receiver->kind].name);
}

static bool
check_emitter(const struct thing *emitter, struct error *err)
{
	const struct thing *to = thing_target(emitter, KEY_TO),
			   *from = thing_target(emitter, KEY_FROM);

	if (!to)
		return error_set(err, "an emitter needs to=, the name of its particles");
	if (from && from->kind != KIND_PARTICLES && !schema_is_shape(from->kind))
		return error_set(err,
		                 "from names \"%.60s\", which is a %s: give a shape or particles",
		                 from->name, schema_kinds[from->kind].name);
	if (thing_find(emitter, KEY_WHEN) && !(from && from->kind == KIND_PARTICLES))
		return error_set(err, "when= needs from=, the name of the particles that emit");
	return check_receiver(to, err);
}

static bool
check_field(const struct thing *field, struct error *err)
{
	size_t count = 0;
	struct thing *const *receivers = thing_targets(field, KEY_TO, &count);

	for (size_t i = 0; i < count; i++)
		if (!check_receiver(receivers[i], err))
			return false;
	return true;
}

bool
check_particles(const struct thing *thing, struct error *err)
{
	if (thing->kind == KIND_EMITTER)
		return check_emitter(thing, err);
	if (thing->kind == KIND_VORTEX || thing->kind == KIND_ATTRACTOR)
		return check_field(thing, err);
	return true;
}
