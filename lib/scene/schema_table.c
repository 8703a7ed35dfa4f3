/* The table itself. pegbar-scene(5) says what each key means, and a test holds it to this. */
#include <math.h>

#include "base/limits.h"
#include "scene/schema.h"

#define ANY -SCHEMA_LARGEST, SCHEMA_LARGEST
#define FROM(low) low, SCHEMA_LARGEST
#define NONE NAN

/* Lengths are in the scene's unit. */
#define LENGTH "length"

const char *const up_axis_names[] = {"y", "z", NULL};
const char *const euler_order_names[] = {"xyz", "xzy", "yxz", "yzx", "zxy", "zyx", "xyx",
                                         "xzx", "yxy", "yzy", "zxz", "zyz", NULL};
static const char *const light_types[] = {"sun", "point", "spot", "sky", NULL};
static const char *const joint_types[] = {"ball", "saddle", "hinge", "slider", "fixed", NULL};
static const char *const interps[] = {"step", "linear", "smooth", NULL};

/* clang-format off */
const struct key_spec schema_node_keys[] = {
	{KEY_PARENT,   "parent",   VALUE_NODE,     NULL,      ANY,  {NONE},       NULL},
	{KEY_POS,      "pos",      VALUE_VECTOR,   LENGTH,    ANY,  {0, 0, 0},    NULL},
	{KEY_QUAT,     "quat",     VALUE_QUAT,     NULL,      ANY,  {1, 0, 0, 0}, NULL},
	{KEY_ROT,      "rot",      VALUE_VECTOR,   "degrees", ANY,  {0, 0, 0},    NULL},
	{KEY_ORDER,    "order",    VALUE_WORD,     NULL,      ANY,  {0},          euler_order_names},
	{KEY_SCALE,    "scale",    VALUE_SIZE,     NULL,      ANY,  {1, 1, 1},    NULL},
	{KEY_MATERIAL, "material", VALUE_MATERIAL, NULL,      ANY,  {NONE},       NULL},
	{KEY_VISIBLE,  "visible",  VALUE_FLAG,     NULL,      0, 1, {1},          NULL},
	{0},
};

static const struct key_spec no_keys[] = {{0}};

static const struct key_spec sphere_keys[] = {
	{KEY_RADIUS, "radius", VALUE_REAL, LENGTH, FROM(0), {1}, NULL},
	{0},
};

static const struct key_spec box_keys[] = {
	{KEY_SIZE, "size", VALUE_SIZE, LENGTH, FROM(0), {1, 1, 1}, NULL},
	{0},
};

static const struct key_spec rod_keys[] = {
	{KEY_RADIUS, "radius", VALUE_REAL, LENGTH, FROM(0), {0.5}, NULL},
	{KEY_LENGTH, "length", VALUE_REAL, LENGTH, FROM(0), {1},   NULL},
	{KEY_TAPER,  "taper",  VALUE_REAL, NULL,   FROM(0), {1},   NULL},
	{0},
};

static const struct key_spec plane_keys[] = {
	{KEY_FADE, "fade", VALUE_REAL, LENGTH, FROM(0), {0}, NULL},
	{0},
};

static const struct key_spec mesh_keys[] = {
	{KEY_VERTICES, "vertices", VALUE_REALS,   LENGTH, ANY,  {NONE}, NULL},
	{KEY_FACES,    "faces",    VALUE_INDICES, NULL,   ANY,  {NONE}, NULL},
	{KEY_NORMALS,  "normals",  VALUE_REALS,   NULL,   ANY,  {NONE}, NULL},
	{KEY_SMOOTH,   "smooth",   VALUE_FLAG,    NULL,   0, 1, {0},    NULL},
	{0},
};

static const struct key_spec instance_keys[] = {
	{KEY_OF, "of", VALUE_NODE, NULL, ANY, {NONE}, NULL},
	{0},
};

static const struct key_spec camera_keys[] = {
	{KEY_LOOK,   "look",   VALUE_VECTOR, LENGTH,    ANY,        {NONE}, NULL},
	{KEY_FOV,    "fov",    VALUE_REAL,   "degrees", 0.001, 179, {40},   NULL},
	{KEY_ASPECT, "aspect", VALUE_REAL,   NULL,      0, 1000,    {0},    NULL},
	{0},
};

static const struct key_spec light_keys[] = {
	{KEY_TYPE,     "type",     VALUE_WORD,      NULL,      ANY,     {NONE},    light_types},
	{KEY_COLOR,    "color",    VALUE_COLOR,     NULL,      FROM(0), {1, 1, 1}, NULL},
	{KEY_POWER,    "power",    VALUE_REAL,      NULL,      FROM(0), {1},       NULL},
	{KEY_DIR,      "dir",      VALUE_DIRECTION, NULL,      ANY,     {NONE},    NULL},
	{KEY_LOOK,     "look",     VALUE_VECTOR,    LENGTH,    ANY,     {NONE},    NULL},
	{KEY_SOFTNESS, "softness", VALUE_REAL,      "degrees", 0, 60,   {2},       NULL},
	{KEY_CONE,     "cone",     VALUE_REAL,      "degrees", 0, 180,  {60},      NULL},
	{KEY_BLEND,    "blend",    VALUE_REAL,      NULL,      0, 1,    {0.25},    NULL},
	{KEY_HORIZON,  "horizon",  VALUE_COLOR,     NULL,      FROM(0), {NONE},    NULL},
	{KEY_GROUND,   "ground",   VALUE_COLOR,     NULL,      FROM(0), {NONE},    NULL},
	{KEY_REACH,    "reach",    VALUE_REAL,      LENGTH,    FROM(0), {NONE},    NULL},
	{0},
};

static const struct key_spec joint_keys[] = {
	{KEY_TYPE,  "type",  VALUE_WORD,      NULL,      ANY, {JOINT_BALL}, joint_types},
	{KEY_AXIS,  "axis",  VALUE_DIRECTION, NULL,      ANY, {1, 0, 0},    NULL},
	{KEY_ANGLE, "angle", VALUE_REAL,      "degrees", ANY, {0},          NULL},
	{KEY_SLIDE, "slide", VALUE_REAL,      LENGTH,    ANY, {0},          NULL},
	{KEY_MIN,   "min",   VALUE_REAL,      NULL,      ANY, {NONE},       NULL},
	{KEY_MAX,   "max",   VALUE_REAL,      NULL,      ANY, {NONE},       NULL},
	{0},
};

static const struct key_spec material_keys[] = {
	{KEY_COLOR,         "color",         VALUE_COLOR, NULL,   FROM(0), {0.8, 0.8, 0.8}, NULL},
	{KEY_SPECULAR,      "specular",      VALUE_REAL,  NULL,   0, 1,    {0.5},           NULL},
	{KEY_ROUGHNESS,     "roughness",     VALUE_REAL,  NULL,   0, 1,    {0.5},           NULL},
	{KEY_METALLIC,      "metallic",      VALUE_REAL,  NULL,   0, 1,    {0},             NULL},
	{KEY_EMIT,          "emit",          VALUE_COLOR, NULL,   FROM(0), {0, 0, 0},       NULL},
	{KEY_CHECKER,       "checker",       VALUE_REAL,  LENGTH, FROM(0), {0},             NULL},
	{KEY_CHECKER_COLOR, "checker-color", VALUE_COLOR, NULL,   FROM(0), {0.2, 0.2, 0.2}, NULL},
	{0},
};

static const struct key_spec world_keys[] = {
	{KEY_UNIT, "unit", VALUE_REAL, "metres", 1e-9, 1e9, {1},    NULL},
	{KEY_UP,   "up",   VALUE_WORD, NULL,     ANY,       {UP_Y}, up_axis_names},
	{0},
};

static const struct key_spec clip_keys[] = {
	{KEY_FPS,    "fps",    VALUE_RATE,    NULL, ANY,             {24, 1}, NULL},
	{KEY_FRAMES, "frames", VALUE_INTEGER, NULL, 1, LIMIT_FRAMES, {NONE},  NULL},
	{0},
};

static const struct key_spec key_keys[] = {
	{KEY_TIME,   "time",   VALUE_REAL, "seconds", ANY, {NONE},          NULL},
	{KEY_INTERP, "interp", VALUE_WORD, NULL,      ANY, {INTERP_SMOOTH}, interps},
	{0},
};

static const struct key_spec track_keys[] = {
	{KEY_FPS,    "fps",    VALUE_RATE,  NULL,      ANY, {NONE},          NULL},
	{KEY_START,  "start",  VALUE_REAL,  "seconds", ANY, {0},             NULL},
	{KEY_TIMES,  "times",  VALUE_REALS, "seconds", ANY, {NONE},          NULL},
	{KEY_INTERP, "interp", VALUE_WORD,  NULL,      ANY, {INTERP_LINEAR}, interps},
	{0},
};

static const struct key_spec pegbar_keys[] = {
	{KEY_SEALED, "sealed", VALUE_FLAG, NULL, 0, 1, {0}, NULL},
	{0},
};

static const struct key_spec frame_keys[] = {
	{KEY_CUT, "cut", VALUE_FLAG, NULL, 0, 1, {0}, NULL},
	{0},
};

static const struct key_spec file_keys[] = {
	{KEY_FILE, "file", VALUE_TEXT, NULL, ANY, {NONE}, NULL},
	{0},
};

const struct kind_spec schema_kinds[KIND_USER] = {
	/*                  name        named  node   keys */
	[KIND_NODE]     = {"node",     true,  true,  no_keys},
	[KIND_SPHERE]   = {"sphere",   true,  true,  sphere_keys},
	[KIND_BOX]      = {"box",      true,  true,  box_keys},
	[KIND_CAPSULE]  = {"capsule",  true,  true,  rod_keys},
	[KIND_CYLINDER] = {"cylinder", true,  true,  rod_keys},
	[KIND_PLANE]    = {"plane",    true,  true,  plane_keys},
	[KIND_MESH]     = {"mesh",     true,  true,  mesh_keys},
	[KIND_INSTANCE] = {"instance", true,  true,  instance_keys},
	[KIND_CAMERA]   = {"camera",   true,  true,  camera_keys},
	[KIND_LIGHT]    = {"light",    true,  true,  light_keys},
	[KIND_JOINT]    = {"joint",    true,  true,  joint_keys},
	[KIND_MATERIAL] = {"material", true,  false, material_keys},
	[KIND_WORLD]    = {"world",    false, false, world_keys},
	[KIND_CLIP]     = {"clip",     false, false, clip_keys},
	[KIND_KEY]      = {"key",      true,  false, key_keys},
	[KIND_TRACK]    = {"track",    true,  false, track_keys},
	[KIND_PEGBAR]   = {"pegbar",   true,  false, pegbar_keys},
	[KIND_DONE]     = {"done",     false, false, no_keys},
	[KIND_FRAME]    = {"frame",    true,  false, frame_keys},
	[KIND_END]      = {"end",      false, false, no_keys},
	[KIND_SET]      = {"set",      true,  false, no_keys},
	[KIND_DROP]     = {"drop",     true,  false, no_keys},
	[KIND_INCLUDE]  = {"include",  false, false, file_keys},
	[KIND_MODEL]    = {"model",    true,  true,  file_keys},
};
/* clang-format on */
