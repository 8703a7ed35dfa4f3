/* The keys of cloth, ropes and pins, and their checks. */
#include "scene/kinds.h"
#include "scene/sheet.h"

static const char *const fabrics[] = {"silk",  "nylon",  "cotton",  "wool",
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
	{"bend",      KEY_BEND,      VALUE_REAL,    NULL,     FROM(0),    {NONE},          NULL},
	{"limit",     KEY_LIMIT,     VALUE_REAL,    NULL,     0, 100,     {NONE},          NULL},
	{"damping",   KEY_DAMPING,   VALUE_REAL,    NULL,     0, 1e6,     {NONE},          NULL},
	{"thickness", KEY_THICKNESS, VALUE_REAL,    LENGTH,   FROM(0),    {NONE},          NULL},
	{"friction",  KEY_FRICTION,  VALUE_REAL,    NULL,     0, 100,     {NONE},          NULL},
	{"drag",      KEY_DRAG,      VALUE_REAL,    NULL,     0, 100,     {1.2},           NULL},
	{"lift",      KEY_LIFT,      VALUE_REAL,    NULL,     0, 100,     {1},             NULL},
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
	{"dynamic",   KEY_DYNAMIC,   VALUE_FLAG,    NULL,     0, 1,       {1},         NULL},
	{"density",   KEY_DENSITY,   VALUE_REAL,    "kg/m^3", 1e-6, 1e6,  {NONE},      NULL},
	{"stretch",   KEY_STRETCH,   VALUE_REAL,    "N",      FROM(0),    {NONE},      NULL},
	{"bend",      KEY_BEND,      VALUE_REAL,    NULL,     FROM(0),    {NONE},      NULL},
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

bool
check_cloth(const struct thing *thing, struct error *err)
{
	(void)thing;
	(void)err;
	return true;
}
