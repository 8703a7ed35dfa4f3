/* The keys of curves, surfaces and strands, and their checks. */
#include "scene/kinds.h"

/* clang-format off */
const struct key_spec curve_keys[] = {
	{"through", KEY_THROUGH, VALUE_NODES,   NULL,   ANY,     {NONE}, NULL},
	{"radius",  KEY_RADIUS,  VALUE_REAL,    LENGTH, FROM(0), {0.01}, NULL},
	{"closed",  KEY_CLOSED,  VALUE_FLAG,    NULL,   0, 1,    {0},    NULL},
	{"degree",  KEY_DEGREE,  VALUE_INTEGER, NULL,   1, 3,    {3},    NULL},
	{0},
};

const struct key_spec surface_keys[] = {
	{"through", KEY_THROUGH, VALUE_NODES,   NULL, ANY,    {NONE}, NULL},
	{"columns", KEY_COLUMNS, VALUE_INTEGER, NULL, 2, 1e6, {2},    NULL},
	{"closed",  KEY_CLOSED,  VALUE_FLAG,    NULL, 0, 1,   {0},    NULL},
	{"degree",  KEY_DEGREE,  VALUE_INTEGER, NULL, 1, 3,   {3},    NULL},
	{0},
};

const struct key_spec strands_keys[] = {
	{"count", KEY_COUNT, VALUE_INTEGER, NULL, 0, 1e6, {1000}, NULL},
	{0},
};
/* clang-format on */

bool
check_curve(const struct thing *thing, struct error *err)
{
	(void)thing;
	(void)err;
	return true;
}
