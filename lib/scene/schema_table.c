/* The table itself. The manuals in section 5 say what each key means; a test holds them to it. */
#include <stdint.h>

#include "base/limits.h"
#include "geom/camera.h"
#include "scene/kinds.h"

const char *const up_axis_names[] = {"y", "z", NULL};
const char *const euler_order_names[] = {"xyz", "xzy", "yxz", "yzx", "zxy", "zyx", "xyx",
                                         "xzx", "yxy", "yzy", "zxz", "zyz", NULL};
static const char *const light_types[] = {"sun", "point", "spot", "area", "sky", NULL};
static const char *const joint_types[] = {"ball", "saddle", "hinge", "slider", "fixed", NULL};
static const char *const tie_types[] = {"ball",  "saddle",   "hinge", "slider",
                                        "fixed", "distance", NULL};
static const char *const skin_methods[] = {"linear", "dual", NULL};
static const char *const wraps[] = {"repeat", "clamp", "mirror", NULL};
static const char *const texture_types[] = {"image", "noise", "turbulence", "marble",
                                            "wood",  "flame", NULL};
static const char *const mappings[] = {"uv", "planar", "cylindrical", "spherical", NULL};
static const char *const interps[] = {"step",    "linear",   "smooth", "ease",
                                      "ease-in", "ease-out", "steady", NULL};
static const char *const track_interps[] = {"step",     "linear", "smooth",  "ease", "ease-in",
                                            "ease-out", "steady", "hermite", NULL};

/* clang-format off */
const struct key_spec schema_node_keys[] = {
	{"parent",   KEY_PARENT,   VALUE_NODE,     NULL,      ANY,  {NONE},       NULL},
	{"pos",      KEY_POS,      VALUE_VECTOR,   LENGTH,    ANY,  {0, 0, 0},    NULL},
	{"quat",     KEY_QUAT,     VALUE_QUAT,     NULL,      ANY,  {1, 0, 0, 0}, NULL},
	{"rot",      KEY_ROT,      VALUE_VECTOR,   "degrees", ANY,  {0, 0, 0},    NULL},
	{"order",    KEY_ORDER,    VALUE_WORD,     NULL,      ANY,  {0},          euler_order_names},
	{"scale",    KEY_SCALE,    VALUE_SIZE,     NULL,      ANY,  {1, 1, 1},    NULL},
	{"material", KEY_MATERIAL, VALUE_MATERIAL, NULL,      ANY,  {NONE},       NULL},
	{"visible",  KEY_VISIBLE,  VALUE_FLAG,     NULL,      0, 1, {1},          NULL},
	{"follow",   KEY_FOLLOW,   VALUE_NODE,     NULL,      ANY,  {NONE},       NULL},
	{"orbit",    KEY_ORBIT,    VALUE_REAL,     "degrees", ANY,  {0},          NULL},
	{"watch",    KEY_WATCH,    VALUE_NODE,     NULL,      ANY,  {NONE},       NULL},
	{"upright",  KEY_UPRIGHT,  VALUE_FLAG,     NULL,      0, 1, {0},          NULL},
	{0},
};

static const struct key_spec no_keys[] = {{0}};

static const struct key_spec sphere_keys[] = {
	{"radius", KEY_RADIUS, VALUE_REAL, LENGTH, FROM(0), {1}, NULL},
	{0},
};

static const struct key_spec box_keys[] = {
	{"size", KEY_SIZE, VALUE_SIZE, LENGTH, FROM(0), {1, 1, 1}, NULL},
	{0},
};

static const struct key_spec rod_keys[] = {
	{"radius", KEY_RADIUS, VALUE_REAL, LENGTH, FROM(0), {0.5}, NULL},
	{"length", KEY_LENGTH, VALUE_REAL, LENGTH, FROM(0), {1},   NULL},
	{"taper",  KEY_TAPER,  VALUE_REAL, NULL,   FROM(0), {1},   NULL},
	{0},
};

static const struct key_spec plane_keys[] = {
	{"fade", KEY_FADE, VALUE_REAL, LENGTH, FROM(0), {0}, NULL},
	{0},
};

static const struct key_spec mesh_keys[] = {
	{"vertices", KEY_VERTICES, VALUE_REALS,   LENGTH, ANY,  {NONE}, NULL},
	{"faces",    KEY_FACES,    VALUE_INDICES, NULL,   ANY,  {NONE}, NULL},
	{"normals",  KEY_NORMALS,  VALUE_REALS,   NULL,   ANY,  {NONE}, NULL},
	{"smooth",   KEY_SMOOTH,   VALUE_FLAG,    NULL,   0, 1, {0},    NULL},
	{"uvs",      KEY_UVS,      VALUE_REALS,   NULL,   ANY,  {NONE}, NULL},
	{"colors",   KEY_COLORS,   VALUE_REALS,   NULL,   ANY,  {NONE}, NULL},
	{"bones",    KEY_BONES,    VALUE_INDICES, NULL,   ANY,  {NONE}, NULL},
	{"weights",  KEY_WEIGHTS,  VALUE_REALS,   NULL,   ANY,  {NONE}, NULL},
	{0},
};

static const struct key_spec patch_keys[] = {
	{"points",  KEY_POINTS,  VALUE_REALS,   LENGTH, ANY,     {NONE}, NULL},
	{"indices", KEY_INDICES, VALUE_INDICES, NULL,   ANY,     {NONE}, NULL},
	{"steps",   KEY_STEPS,   VALUE_INTEGER, NULL,   1, 1024, {16},   NULL},
	{0},
};

static const struct key_spec lathe_keys[] = {
	{"points", KEY_POINTS, VALUE_REALS,   LENGTH,    ANY,     {NONE}, NULL},
	{"angle",  KEY_ANGLE,  VALUE_REAL,    "degrees", 0, 360,  {360},  NULL},
	{"smooth", KEY_SMOOTH, VALUE_FLAG,    NULL,      0, 1,    {0},    NULL},
	{"steps",  KEY_STEPS,  VALUE_INTEGER, NULL,      3, 4096, {64},   NULL},
	{0},
};

static const struct key_spec instance_keys[] = {
	{"of", KEY_OF, VALUE_NODE, NULL, ANY, {NONE}, NULL},
	{0},
};

static const struct key_spec camera_keys[] = {
	{"look",       KEY_LOOK,       VALUE_VECTOR, LENGTH,    ANY,         {NONE}, NULL},
	{"fov",        KEY_FOV,        VALUE_REAL,   "degrees", 0.001, 179,  {40},   NULL},
	{"aspect",     KEY_ASPECT,     VALUE_REAL,   NULL,      0, 1000,     {0},    NULL},
	{"projection", KEY_PROJECTION, VALUE_WORD,   NULL,      ANY,         {0},    projection_names},
	{"height",     KEY_HEIGHT,     VALUE_REAL,   LENGTH,    FROM(1e-9),  {NONE}, NULL},
	{"span",       KEY_SPAN,       VALUE_REAL,   "degrees", 0.001, 360,  {360},  NULL},
	{"shift",      KEY_SHIFT,      VALUE_PAIR,   NULL,      -1000, 1000, {0, 0}, NULL},
	{"aperture",   KEY_APERTURE,   VALUE_REAL,   LENGTH,    FROM(0),     {0},    NULL},
	{"focus",      KEY_FOCUS,      VALUE_REAL,   LENGTH,    FROM(1e-9),  {NONE}, NULL},
	{"shutter",    KEY_SHUTTER,    VALUE_REAL,   NULL,      0, 1,        {0},    NULL},
	{"texture",    KEY_TEXTURE,    VALUE_TEXTURE, NULL,     ANY,         {NONE}, NULL},
	{0},
};

static const struct key_spec screen_keys[] = {
	{"size",   KEY_SIZE,   VALUE_PAIR, LENGTH, FROM(1e-9), {1.6, 0.9}, NULL},
	{"length", KEY_LENGTH, VALUE_REAL, LENGTH, FROM(1e-9), {0.2},      NULL},
	{0},
};

static const struct key_spec light_keys[] = {
	{"type",     KEY_TYPE,     VALUE_WORD,      NULL,      ANY,        {NONE},    light_types},
	{"color",    KEY_COLOR,    VALUE_COLOR,     NULL,      FROM(0),    {1, 1, 1}, NULL},
	{"power",    KEY_POWER,    VALUE_REAL,      NULL,      FROM(0),    {1},       NULL},
	{"dir",      KEY_DIR,      VALUE_DIRECTION, NULL,      ANY,        {NONE},    NULL},
	{"look",     KEY_LOOK,     VALUE_VECTOR,    LENGTH,    ANY,        {NONE},    NULL},
	{"softness", KEY_SOFTNESS, VALUE_REAL,      "degrees", 0, 60,      {2},       NULL},
	{"cone",     KEY_CONE,     VALUE_REAL,      "degrees", 0, 180,     {60},      NULL},
	{"blend",    KEY_BLEND,    VALUE_REAL,      NULL,      0, 1,       {0.25},    NULL},
	{"horizon",  KEY_HORIZON,  VALUE_COLOR,     NULL,      FROM(0),    {NONE},    NULL},
	{"ground",   KEY_GROUND,   VALUE_COLOR,     NULL,      FROM(0),    {NONE},    NULL},
	{"reach",    KEY_REACH,    VALUE_REAL,      LENGTH,    FROM(0),    {NONE},    NULL},
	{"size",     KEY_SIZE,     VALUE_PAIR,      LENGTH,    FROM(1e-6), {NONE},    NULL},
	{"texture",  KEY_TEXTURE,  VALUE_TEXTURE,   NULL,      ANY,        {NONE},    NULL},
	{"turn",     KEY_TURN,     VALUE_REAL,      "degrees", ANY,        {0},       NULL},
	{"spectrum", KEY_SPECTRUM, VALUE_SPECTRUM,  NULL,      ANY,        {NONE},    NULL},
	{0},
};

static const struct key_spec joint_keys[] = {
	{"type",      KEY_TYPE,      VALUE_WORD,      NULL,      ANY,    {JOINT_BALL}, joint_types},
	{"axis",      KEY_AXIS,      VALUE_DIRECTION, NULL,      ANY,    {1, 0, 0},    NULL},
	{"angle",     KEY_ANGLE,     VALUE_REAL,      "degrees", ANY,    {0},          NULL},
	{"slide",     KEY_SLIDE,     VALUE_REAL,      LENGTH,    ANY,    {0},          NULL},
	{"min",       KEY_MIN,       VALUE_REAL,      NULL,      ANY,    {NONE},       NULL},
	{"max",       KEY_MAX,       VALUE_REAL,      NULL,      ANY,    {NONE},       NULL},
	{"cone",      KEY_CONE,      VALUE_PAIR,      "degrees", 0, 180, {180, 180},   NULL},
	{"neutral",   KEY_NEUTRAL,   VALUE_QUAT,      NULL,      ANY,    {NONE},       NULL},
	{"mimic",     KEY_MIMIC,     VALUE_NODE,      NULL,      ANY,    {NONE},       NULL},
	{"ratio",     KEY_RATIO,     VALUE_REAL,      NULL,      ANY,    {1},          NULL},
	{"offset",    KEY_OFFSET,    VALUE_REAL,      NULL,      ANY,    {0},          NULL},
	{"stiffness", KEY_STIFFNESS, VALUE_REAL,      NULL,      0, 1,   {0},          NULL},
	{"prefer",    KEY_PREFER,    VALUE_REAL,      NULL,      0, 1,   {NONE},       NULL},
	{"motor",     KEY_MOTOR,     VALUE_REAL,      NULL,      ANY,    {NONE},       NULL},
	{"torque",    KEY_TORQUE,    VALUE_REAL,      NULL,      FROM(0), {NONE},      NULL},
	{0},
};

static const struct key_spec goal_keys[] = {
	{"end",      KEY_END,      VALUE_NODE,      NULL, ANY,         {NONE}, NULL},
	{"base",     KEY_BASE,     VALUE_NODE,      NULL, ANY,         {NONE}, NULL},
	{"free",     KEY_FREE,     VALUE_FLAG,      NULL, 0, 1,        {0},    NULL},
	{"reroot",   KEY_REROOT,   VALUE_FLAG,      NULL, 0, 1,        {0},    NULL},
	{"aim",      KEY_AIM,      VALUE_DIRECTION, NULL, ANY,         {NONE}, NULL},
	{"pole",     KEY_POLE,     VALUE_NODE,      NULL, ANY,         {NONE}, NULL},
	{"elbow",    KEY_ELBOW,    VALUE_NODE,      NULL, ANY,         {NONE}, NULL},
	{"weight",   KEY_WEIGHT,   VALUE_REAL,      NULL, 0, 1,        {1},    NULL},
	{"priority", KEY_PRIORITY, VALUE_REAL,      NULL, 1e-4, 10000, {1},    NULL},
	{"solved",   KEY_SOLVED,   VALUE_FLAG,      NULL, 0, 1,        {0},    NULL},
	{0},
};

static const struct key_spec morph_keys[] = {
	{"weight",  KEY_WEIGHT,  VALUE_REAL,    NULL,   ANY, {0},    NULL},
	{"offsets", KEY_OFFSETS, VALUE_REALS,   LENGTH, ANY, {NONE}, NULL},
	{"normals", KEY_NORMALS, VALUE_REALS,   NULL,   ANY, {NONE}, NULL},
	{"indices", KEY_INDICES, VALUE_INDICES, NULL,   ANY, {NONE}, NULL},
	{0},
};

static const struct key_spec turn_keys[] = {
	{"angle", KEY_ANGLE, VALUE_REAL, "degrees", ANY, {0},    NULL},
	{"min",   KEY_MIN,   VALUE_REAL, LENGTH,    ANY, {NONE}, NULL},
	{"max",   KEY_MAX,   VALUE_REAL, LENGTH,    ANY, {NONE}, NULL},
	{0},
};

static const struct key_spec taper_keys[] = {
	{"factor", KEY_FACTOR, VALUE_REAL, NULL,   FROM(0), {1},    NULL},
	{"min",    KEY_MIN,    VALUE_REAL, LENGTH, ANY,     {NONE}, NULL},
	{"max",    KEY_MAX,    VALUE_REAL, LENGTH, ANY,     {NONE}, NULL},
	{0},
};

static const struct key_spec lattice_keys[] = {
	{"grid",    KEY_GRID,    VALUE_SIZE,  NULL,   2, 16,   {2, 2, 2}, NULL},
	{"offsets", KEY_OFFSETS, VALUE_REALS, LENGTH, ANY,     {NONE},    NULL},
	{"min",     KEY_MIN,     VALUE_SIZE,  LENGTH, ANY,     {NONE},    NULL},
	{"max",     KEY_MAX,     VALUE_SIZE,  LENGTH, ANY,     {NONE},    NULL},
	{0},
};

static const struct key_spec skin_keys[] = {
	{"joints", KEY_JOINTS, VALUE_NODES, NULL, ANY, {NONE},        NULL},
	{"root",   KEY_ROOT,   VALUE_NODE,  NULL, ANY, {NONE},        NULL},
	{"bind",   KEY_BIND,   VALUE_REALS, NULL, ANY, {NONE},        NULL},
	{"method", KEY_METHOD, VALUE_WORD,  NULL, ANY, {SKIN_LINEAR}, skin_methods},
	{0},
};

static const struct key_spec texture_keys[] = {
	{"file",       KEY_FILE,       VALUE_TEXT,    NULL,      ANY,        {NONE},        NULL},
	{"data",       KEY_DATA,       VALUE_INDICES, NULL,      ANY,        {NONE},        NULL},
	{"wrap",       KEY_WRAP,       VALUE_WORD,    NULL,      ANY,        {WRAP_REPEAT}, wraps},
	{"smooth",     KEY_SMOOTH,     VALUE_FLAG,    NULL,      0, 1,       {1},           NULL},
	{"type",       KEY_TYPE,       VALUE_WORD,    NULL,      ANY,        {0},           texture_types},
	{"mapping",    KEY_MAPPING,    VALUE_WORD,    NULL,      ANY,        {0},           mappings},
	{"repeat",     KEY_REPEAT,     VALUE_PAIR,    NULL,      ANY,        {1, 1},        NULL},
	{"offset",     KEY_OFFSET,     VALUE_PAIR,    NULL,      ANY,        {0, 0},        NULL},
	{"pos",        KEY_POS,        VALUE_VECTOR,  LENGTH,    ANY,        {0, 0, 0},     NULL},
	{"rot",        KEY_ROT,        VALUE_VECTOR,  "degrees", ANY,        {0, 0, 0},     NULL},
	{"size",       KEY_SIZE,       VALUE_SIZE,    LENGTH,    FROM(1e-9), {1, 1, 1},     NULL},
	{"low",        KEY_LOW,        VALUE_COLOR,   NULL,      FROM(0),    {NONE},        NULL},
	{"high",       KEY_HIGH,       VALUE_COLOR,   NULL,      FROM(0),    {NONE},        NULL},
	{"octaves",    KEY_OCTAVES,    VALUE_INTEGER, NULL,      1, 12,      {6},           NULL},
	{"turbulence", KEY_TURBULENCE, VALUE_REAL,    NULL,      0, 100,     {1},           NULL},
	{"seed",       KEY_SEED,       VALUE_INTEGER, NULL,      0, 1e9,     {0},           NULL},
	{0},
};

static const struct key_spec spectrum_keys[] = {
	{"file",        KEY_FILE,        VALUE_TEXT,  NULL,         ANY, {NONE}, NULL},
	{"column",      KEY_COLUMN,      VALUE_TEXT,  NULL,         ANY, {NONE}, NULL},
	{"wavelengths", KEY_WAVELENGTHS, VALUE_REALS, "nanometres", ANY, {NONE}, NULL},
	{"values",      KEY_VALUES,      VALUE_REALS, NULL,         ANY, {NONE}, NULL},
	{"illuminant",  KEY_ILLUMINANT,  VALUE_TEXT,  NULL,         ANY, {NONE}, NULL},
	{0},
};

static const struct key_spec material_keys[] = {
	{"color",             KEY_COLOR,             VALUE_COLOR,    NULL,   FROM(0), {0.8, 0.8, 0.8}, NULL},
	{"specular",          KEY_SPECULAR,          VALUE_REAL,     NULL,   0, 1,    {0.5},           NULL},
	{"roughness",         KEY_ROUGHNESS,         VALUE_REAL,     NULL,   0, 1,    {0.5},           NULL},
	{"metallic",          KEY_METALLIC,          VALUE_REAL,     NULL,   0, 1,    {0},             NULL},
	{"emit",              KEY_EMIT,              VALUE_COLOR,    NULL,   FROM(0), {0, 0, 0},       NULL},
	{"checker",           KEY_CHECKER,           VALUE_REAL,     LENGTH, FROM(0), {0},             NULL},
	{"checker-color",     KEY_CHECKER_COLOR,     VALUE_COLOR,    NULL,   FROM(0), {0.2, 0.2, 0.2}, NULL},
	{"texture",           KEY_TEXTURE,           VALUE_TEXTURE,  NULL,   ANY,     {NONE},          NULL},
	{"opacity",           KEY_OPACITY,           VALUE_REAL,     NULL,   0, 1,    {1},             NULL},
	{"cutoff",            KEY_CUTOFF,            VALUE_REAL,     NULL,   0, 1,    {NONE},          NULL},
	{"transmission",      KEY_TRANSMISSION,      VALUE_REAL,     NULL,   0, 1,    {0},             NULL},
	{"ior",               KEY_IOR,               VALUE_REAL,     NULL,   1, 10,   {1.5},           NULL},
	{"dispersion",        KEY_DISPERSION,        VALUE_REAL,     NULL,   0, 10,   {0},             NULL},
	{"shininess",         KEY_SHININESS,         VALUE_REAL,     NULL,   0, 1e6,  {0},             NULL},
	{"sheen",             KEY_SHEEN,             VALUE_COLOR,    NULL,   0, 1,    {0, 0, 0},       NULL},
	{"sheen-roughness",   KEY_SHEEN_ROUGHNESS,   VALUE_REAL,     NULL,   0, 1,    {0.5},           NULL},
	{"translucency",      KEY_TRANSLUCENCY,      VALUE_REAL,     NULL,   0, 1,    {0},             NULL},
	{"catcher",           KEY_CATCHER,           VALUE_FLAG,     NULL,   0, 1,    {0},             NULL},
	{"spectrum",          KEY_SPECTRUM,          VALUE_SPECTRUM, NULL,   ANY,     {NONE},          NULL},
	{"emit-spectrum",     KEY_EMIT_SPECTRUM,     VALUE_SPECTRUM, NULL,   ANY,     {NONE},          NULL},
	{"emit-texture",      KEY_EMIT_TEXTURE,      VALUE_TEXTURE,  NULL,   ANY,     {NONE},          NULL},
	{"roughness-texture", KEY_ROUGHNESS_TEXTURE, VALUE_TEXTURE,  NULL,   ANY,     {NONE},          NULL},
	{"metallic-texture",  KEY_METALLIC_TEXTURE,  VALUE_TEXTURE,  NULL,   ANY,     {NONE},          NULL},
	{"opacity-texture",   KEY_OPACITY_TEXTURE,   VALUE_TEXTURE,  NULL,   ANY,     {NONE},          NULL},
	{"normal-texture",    KEY_NORMAL_TEXTURE,    VALUE_TEXTURE,  NULL,   ANY,     {NONE},          NULL},
	{"normal-scale",      KEY_NORMAL_SCALE,      VALUE_REAL,     NULL,   ANY,     {1},             NULL},
	{"bump-texture",      KEY_BUMP_TEXTURE,      VALUE_TEXTURE,  NULL,   ANY,     {NONE},          NULL},
	{"bump",              KEY_BUMP,              VALUE_REAL,     LENGTH, ANY,     {NONE},          NULL},
	{0},
};

static const struct key_spec body_keys[] = {
	{"dynamic",   KEY_DYNAMIC,   VALUE_FLAG,   NULL,               0, 1,       {1},       NULL},
	{"mass",      KEY_MASS,      VALUE_REAL,   "kg",               ANY,        {NONE},    NULL},
	{"density",   KEY_DENSITY,   VALUE_REAL,   "kg/m^3",           ANY,        {1000},    NULL},
	{"velocity",  KEY_VELOCITY,  VALUE_VECTOR, SPEED,              ANY,        {0, 0, 0}, NULL},
	{"spin",      KEY_SPIN,      VALUE_VECTOR, "degrees a second", ANY,        {0, 0, 0}, NULL},
	{"friction",  KEY_FRICTION,  VALUE_REAL,   NULL,               0, 100,     {0.5},     NULL},
	{"bounce",    KEY_BOUNCE,    VALUE_REAL,   NULL,               0, 1,       {0},       NULL},
	{"rolling",   KEY_ROLLING,   VALUE_REAL,   NULL,               0, 100,     {0},       NULL},
	{"solid",     KEY_SOLID,     VALUE_FLAG,   NULL,               0, 1,       {NONE},    NULL},
	{"drag",      KEY_DRAG,      VALUE_REAL,   NULL,               FROM(0),    {0},       NULL},
	{"damping",   KEY_DAMPING,   VALUE_REAL,   "N s/m",            FROM(0),    {0},       NULL},
	{"thrust",    KEY_THRUST,    VALUE_VECTOR, "N",                ANY,        {0, 0, 0}, NULL},
	{"fuel",      KEY_FUEL,      VALUE_REAL,   "kg",               FROM(0),    {0},       NULL},
	{"burn",      KEY_BURN,      VALUE_REAL,   "kg a second",      FROM(0),    {0},       NULL},
	{"target",    KEY_TARGET,    VALUE_VECTOR, LENGTH,             ANY,        {NONE},    NULL},
	{"flight",    KEY_FLIGHT,    VALUE_REAL,   "seconds",          1e-3, 1000, {1},       NULL},
	{"loose",     KEY_LOOSE,     VALUE_FLAG,   NULL,               0, 1,       {0},       NULL},
	{"ragdoll",   KEY_RAGDOLL,   VALUE_FLAG,   NULL,               0, 1,       {0},       NULL},
	{"simulated", KEY_SIMULATED, VALUE_FLAG,   NULL,               0, 1,       {0},       NULL},
	{0},
};

static const struct key_spec tie_keys[] = {
	{"type",   KEY_TYPE,   VALUE_WORD,      NULL,      ANY,     {JOINT_BALL}, tie_types},
	{"from",   KEY_FROM,   VALUE_NODE,      NULL,      ANY,     {NONE},       NULL},
	{"to",     KEY_TO,     VALUE_NODE,      NULL,      ANY,     {NONE},       NULL},
	{"axis",   KEY_AXIS,   VALUE_DIRECTION, NULL,      ANY,     {1, 0, 0},    NULL},
	{"min",    KEY_MIN,    VALUE_REAL,      NULL,      ANY,     {NONE},       NULL},
	{"max",    KEY_MAX,    VALUE_REAL,      NULL,      ANY,     {NONE},       NULL},
	{"cone",   KEY_CONE,   VALUE_PAIR,      "degrees", 0, 180,  {180, 180},   NULL},
	{"motor",  KEY_MOTOR,  VALUE_REAL,      NULL,      ANY,     {NONE},       NULL},
	{"torque", KEY_TORQUE, VALUE_REAL,      NULL,      FROM(0), {NONE},       NULL},
	{0},
};

static const struct key_spec spring_keys[] = {
	{"from",      KEY_FROM,      VALUE_NODE, NULL,    ANY,     {NONE}, NULL},
	{"to",        KEY_TO,        VALUE_NODE, NULL,    ANY,     {NONE}, NULL},
	{"length",    KEY_LENGTH,    VALUE_REAL, LENGTH,  FROM(0), {NONE}, NULL},
	{"stiffness", KEY_STIFFNESS, VALUE_REAL, "N/m",   FROM(0), {100},  NULL},
	{"damping",   KEY_DAMPING,   VALUE_REAL, "N s/m", FROM(0), {0},    NULL},
	{0},
};

static const struct key_spec wind_keys[] = {
	{"velocity",   KEY_VELOCITY,   VALUE_VECTOR, "m/s",     ANY,        {0, 0, 0}, NULL},
	{"gust",       KEY_GUST,       VALUE_REAL,   NULL,      0, 10,      {0},       NULL},
	{"period",     KEY_PERIOD,     VALUE_REAL,   "seconds", FROM(1e-3), {4},       NULL},
	{"turbulence", KEY_TURBULENCE, VALUE_REAL,   NULL,      0, 10,      {0},       NULL},
	{"size",       KEY_SIZE,       VALUE_REAL,   "metres",  FROM(1e-6), {2},       NULL},
	{0},
};

static const struct key_spec jump_keys[] = {
	{"figure",    KEY_FIGURE,    VALUE_NODE,   NULL,      ANY,       {NONE}, NULL},
	{"to",        KEY_TO,        VALUE_VECTOR, LENGTH,    ANY,       {NONE}, NULL},
	{"start",     KEY_START,     VALUE_REAL,   "seconds", FROM(0),   {0},    NULL},
	{"duration",  KEY_DURATION,  VALUE_REAL,   "seconds", 0.01, 100, {NONE}, NULL},
	{"flight",    KEY_FLIGHT,    VALUE_REAL,   "seconds", 0.01, 100, {NONE}, NULL},
	{"clear",     KEY_CLEAR,     VALUE_REAL,   LENGTH,    FROM(0),   {0},    NULL},
	{"simulated", KEY_SIMULATED, VALUE_FLAG,   NULL,      0, 1,      {0},    NULL},
	{0},
};

static const struct key_spec world_keys[] = {
	{"unit",    KEY_UNIT,    VALUE_REAL, "metres", 1e-9, 1e9, {1},     NULL},
	{"up",      KEY_UP,      VALUE_WORD, NULL,     ANY,       {UP_Y},  up_axis_names},
	{"gravity", KEY_GRAVITY, VALUE_REAL, "m/s^2",  -1e6, 1e6, {9.81},  NULL},
	{"air",     KEY_AIR,     VALUE_REAL, "kg/m^3", 0, 1e6,    {1.225}, NULL},
	{0},
};

static const struct key_spec clip_keys[] = {
	{"fps",    KEY_FPS,    VALUE_RATE,    NULL, ANY,             {24, 1}, NULL},
	{"frames", KEY_FRAMES, VALUE_INTEGER, NULL, 1, LIMIT_FRAMES, {NONE},  NULL},
	{0},
};

static const struct key_spec key_keys[] = {
	{"time",   KEY_TIME,   VALUE_REAL, "seconds", ANY, {NONE},          NULL},
	{"interp", KEY_INTERP, VALUE_WORD, NULL,      ANY, {INTERP_SMOOTH}, interps},
	{0},
};

static const struct key_spec track_keys[] = {
	{"fps",    KEY_FPS,    VALUE_RATE,  NULL,      ANY, {NONE},          NULL},
	{"start",  KEY_START,  VALUE_REAL,  "seconds", ANY, {0},             NULL},
	{"times",  KEY_TIMES,  VALUE_REALS, "seconds", ANY, {NONE},          NULL},
	{"interp", KEY_INTERP, VALUE_WORD,  NULL,      ANY, {INTERP_LINEAR}, track_interps},
	{"slopes", KEY_SLOPES, VALUE_REALS, NULL,      ANY, {NONE},          NULL},
	{0},
};

static const struct key_spec path_keys[] = {
	{"points",   KEY_POINTS,   VALUE_REALS, LENGTH,    ANY,        {NONE}, NULL},
	{"closed",   KEY_CLOSED,   VALUE_FLAG,  NULL,      0, 1,       {0},    NULL},
	{"smooth",   KEY_SMOOTH,   VALUE_FLAG,  NULL,      0, 1,       {1},    NULL},
	{"loops",    KEY_LOOPS,    VALUE_REAL,  NULL,      0.001, 1e6, {1},    NULL},
	{"start",    KEY_START,    VALUE_REAL,  "seconds", ANY,        {0},    NULL},
	{"duration", KEY_DURATION, VALUE_REAL,  "seconds", FROM(1e-6), {NONE}, NULL},
	{"speed",    KEY_SPEED,    VALUE_REAL,  SPEED,     FROM(1e-9), {NONE}, NULL},
	{"ease",     KEY_EASE,     VALUE_REALS, "seconds", ANY,        {NONE}, NULL},
	{"speeds",   KEY_SPEEDS,   VALUE_REALS, NULL,      ANY,        {NONE}, NULL},
	{"face",     KEY_FACE,     VALUE_FLAG,  NULL,      0, 1,       {0},    NULL},
	{"bank",     KEY_BANK,     VALUE_REAL,  NULL,      ANY,        {0},    NULL},
	{0},
};

static const struct key_spec drive_keys[] = {
	{"start",    KEY_START,    VALUE_REAL, "seconds", ANY,     {0},    NULL},
	{"duration", KEY_DURATION, VALUE_REAL, "seconds", FROM(0), {NONE}, NULL},
	{"add",      KEY_ADD,      VALUE_FLAG, NULL,      0, 1,    {0},    NULL},
	{0},
};

static const struct key_spec play_keys[] = {
	{"from",     KEY_FROM,     VALUE_NODE,  NULL,      ANY,         {NONE}, NULL},
	{"file",     KEY_FILE,     VALUE_TEXT,  NULL,      ANY,         {NONE}, NULL},
	{"clip",     KEY_CLIP,     VALUE_TEXT,  NULL,      ANY,         {NONE}, NULL},
	{"trim",     KEY_TRIM,     VALUE_REALS, "seconds", ANY,         {NONE}, NULL},
	{"reverse",  KEY_REVERSE,  VALUE_FLAG,  NULL,      0, 1,        {0},    NULL},
	{"loops",    KEY_LOOPS,    VALUE_REAL,  NULL,      0.001, 1e6,  {1},    NULL},
	{"seam",     KEY_SEAM,     VALUE_REAL,  "seconds", FROM(0),     {0},    NULL},
	{"start",    KEY_START,    VALUE_REAL,  "seconds", ANY,         {NONE}, NULL},
	{"fade",     KEY_FADE,     VALUE_REAL,  "seconds", FROM(0),     {0},    NULL},
	{"duration", KEY_DURATION, VALUE_REAL,  "seconds", FROM(1e-6),  {NONE}, NULL},
	{"speed",    KEY_SPEED,    VALUE_REAL,  NULL,      0.001, 1000, {1},    NULL},
	{"ease",     KEY_EASE,     VALUE_REALS, "seconds", ANY,         {NONE}, NULL},
	{"speeds",   KEY_SPEEDS,   VALUE_REALS, NULL,      ANY,         {NONE}, NULL},
	{"travel",   KEY_TRAVEL,   VALUE_FLAG,  NULL,      0, 1,        {0},    NULL},
	{"turn",     KEY_TURN,     VALUE_FLAG,  NULL,      0, 1,        {0},    NULL},
	{"inplace",  KEY_INPLACE,  VALUE_FLAG,  NULL,      0, 1,        {0},    NULL},
	{"pairs",    KEY_PAIRS,    VALUE_TEXT,  NULL,      ANY,         {NONE}, NULL},
	{0},
};

static const struct key_spec pegbar_keys[] = {
	{"sealed", KEY_SEALED, VALUE_FLAG, NULL, 0, 1, {0}, NULL},
	{0},
};

static const struct key_spec frame_keys[] = {
	{"cut", KEY_CUT, VALUE_FLAG, NULL, 0, 1, {0}, NULL},
	{0},
};

static const struct key_spec skip_keys[] = {
	{"count", KEY_COUNT, VALUE_INTEGER, NULL, FROM(0), {1}, NULL},
	{0},
};

static const struct key_spec file_keys[] = {
	{"file", KEY_FILE, VALUE_TEXT, NULL, ANY, {NONE}, NULL},
	{0},
};

static const struct key_spec model_keys[] = {
	{"file",    KEY_FILE,    VALUE_TEXT, NULL, ANY, {NONE}, NULL},
	{"clip",    KEY_CLIP,    VALUE_TEXT, NULL, ANY, {NONE}, NULL},
	{"parents", KEY_PARENTS, VALUE_TEXT, NULL, ANY, {NONE}, NULL},
	{"fps",     KEY_FPS,     VALUE_RATE, NULL, ANY, {NONE}, NULL},
	{0},
};

const struct kind_spec schema_kinds[KIND_USER] = {
	/*                  name         named  node   keys */
	[KIND_NODE]      = {"node",      true,  true,  no_keys},
	[KIND_SPHERE]    = {"sphere",    true,  true,  sphere_keys},
	[KIND_BOX]       = {"box",       true,  true,  box_keys},
	[KIND_CAPSULE]   = {"capsule",   true,  true,  rod_keys},
	[KIND_CYLINDER]  = {"cylinder",  true,  true,  rod_keys},
	[KIND_PLANE]     = {"plane",     true,  true,  plane_keys},
	[KIND_MESH]      = {"mesh",      true,  true,  mesh_keys},
	[KIND_PATCH]     = {"patch",     true,  true,  patch_keys},
	[KIND_LATHE]     = {"lathe",     true,  true,  lathe_keys},
	[KIND_PANE]      = {"pane",      true,  true,  pane_keys},
	[KIND_CURVE]     = {"curve",     true,  true,  curve_keys},
	[KIND_SURFACE]   = {"surface",   true,  true,  surface_keys},
	[KIND_STRANDS]   = {"strands",   true,  true,  strands_keys},
	[KIND_CLOTH]     = {"cloth",     true,  true,  cloth_keys},
	[KIND_ROPE]      = {"rope",      true,  true,  rope_keys},
	[KIND_MASS]      = {"mass",      true,  true,  mass_keys},
	[KIND_PARTICLES] = {"particles", true,  true,  particles_keys},
	[KIND_FLOCK]     = {"flock",     true,  true,  flock_keys},
	[KIND_MATTER]    = {"matter",    true,  true,  matter_keys},
	[KIND_INSTANCE]  = {"instance",  true,  true,  instance_keys},
	[KIND_CAMERA]    = {"camera",    true,  true,  camera_keys},
	[KIND_LIGHT]     = {"light",     true,  true,  light_keys},
	[KIND_JOINT]     = {"joint",     true,  true,  joint_keys},
	[KIND_GOAL]      = {"goal",      true,  true,  goal_keys},
	[KIND_TIE]       = {"tie",       true,  true,  tie_keys},
	[KIND_PIN]       = {"pin",       true,  true,  pin_keys},
	[KIND_EMITTER]   = {"emitter",   true,  true,  emitter_keys},
	[KIND_VORTEX]    = {"vortex",    true,  true,  vortex_keys},
	[KIND_ATTRACTOR] = {"attractor", true,  true,  attractor_keys},
	[KIND_SCREEN]    = {"screen",    true,  true,  screen_keys},
	[KIND_TEXELS]    = {"texels",    true,  true,  texels_keys},
	[KIND_MORPH]     = {"morph",     true,  true,  morph_keys},
	[KIND_TWIST]     = {"twist",     true,  true,  turn_keys},
	[KIND_TAPER]     = {"taper",     true,  true,  taper_keys},
	[KIND_BEND]      = {"bend",      true,  true,  turn_keys},
	[KIND_LATTICE]   = {"lattice",   true,  true,  lattice_keys},
	[KIND_SKIN]      = {"skin",      true,  true,  skin_keys},
	[KIND_WIND]      = {"wind",      true,  false, wind_keys},
	[KIND_SPRING]    = {"spring",    true,  false, spring_keys},
	[KIND_LINK]      = {"link",      true,  false, link_keys},
	[KIND_TEXTURE]   = {"texture",   true,  false, texture_keys},
	[KIND_SPECTRUM]  = {"spectrum",  true,  false, spectrum_keys},
	[KIND_MATERIAL]  = {"material",  true,  false, material_keys},
	[KIND_JUMP]      = {"jump",      true,  false, jump_keys},
	[KIND_WORLD]     = {"world",     false, false, world_keys},
	[KIND_CLIP]      = {"clip",      false, false, clip_keys},
	[KIND_KEY]       = {"key",       true,  false, key_keys},
	[KIND_TRACK]     = {"track",     true,  false, track_keys},
	[KIND_PATH]      = {"path",      true,  false, path_keys},
	[KIND_DRIVE]     = {"drive",     true,  false, drive_keys},
	[KIND_PLAY]      = {"play",      true,  false, play_keys},
	[KIND_BODY]      = {"body",      true,  false, body_keys},
	[KIND_PEGBAR]    = {"pegbar",    true,  false, pegbar_keys},
	[KIND_DONE]      = {"done",      false, false, no_keys},
	[KIND_FRAME]     = {"frame",     true,  false, frame_keys},
	[KIND_END]       = {"end",       false, false, no_keys},
	[KIND_SET]       = {"set",       true,  false, no_keys},
	[KIND_DROP]      = {"drop",      true,  false, no_keys},
	[KIND_SKIP]      = {"skip",      false, false, skip_keys},
	[KIND_INCLUDE]   = {"include",   false, false, file_keys},
	[KIND_MODEL]     = {"model",     true,  true,  model_keys},
};
/* clang-format on */

bool
schema_is_of_body(const struct key_spec *spec)
{
	return (uintptr_t)spec - (uintptr_t)body_keys < sizeof body_keys;
}
