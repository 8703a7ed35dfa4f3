/* Every kind of record and every key, with its type, unit, range and default. */
#pragma once

#include "base/buffer.h"

enum { SCENE_FORMAT_VERSION = 1 };

enum kind {
	/* Nodes */
	KIND_NODE,
	KIND_SPHERE,
	KIND_BOX,
	KIND_CAPSULE,
	KIND_CYLINDER,
	KIND_PLANE,
	KIND_MESH,
	KIND_PATCH,
	KIND_LATHE,
	KIND_PANE,
	/* Shapes that are no obstacles */
	KIND_CURVE,
	KIND_SURFACE,
	KIND_STRANDS,
	KIND_CLOTH,
	KIND_ROPE,
	KIND_MASS,
	/* Clouds of points */
	KIND_PARTICLES,
	KIND_FLOCK,
	KIND_MATTER,
	/* Other nodes */
	KIND_INSTANCE,
	KIND_CAMERA,
	KIND_LIGHT,
	KIND_JOINT,
	KIND_GOAL,
	KIND_TIE,
	KIND_PIN,
	KIND_EMITTER,
	KIND_VORTEX,
	KIND_ATTRACTOR,
	KIND_SCREEN,
	KIND_TEXELS,
	/* Nodes that deform the shapes at and under their parent */
	KIND_MORPH,
	KIND_TWIST,
	KIND_TAPER,
	KIND_BEND,
	KIND_LATTICE,
	KIND_SKIN,
	/* Other things */
	KIND_WIND,
	KIND_SPRING,
	KIND_LINK,
	KIND_TEXTURE,
	KIND_SPECTRUM,
	KIND_MATERIAL,
	KIND_JUMP,
	KIND_WORLD,
	KIND_CLIP,
	/* Motion, for animate to run */
	KIND_KEY,
	KIND_TRACK,
	KIND_PATH,
	KIND_DRIVE,
	KIND_PLAY,
	/* The stream's own structure */
	KIND_BODY,
	KIND_PEGBAR,
	KIND_DONE,
	KIND_FRAME,
	KIND_END,
	KIND_SET,
	KIND_DROP,
	KIND_SKIP,
	KIND_INCLUDE,
	KIND_MODEL,
	/* Any kind that starts with x- */
	KIND_USER,
};

enum key {
	KEY_ADD,
	KEY_AGES,
	KEY_AGILITY,
	KEY_AIM,
	KEY_AIR,
	KEY_ALIGNMENT,
	KEY_ALONE,
	KEY_ANGLE,
	KEY_APERTURE,
	KEY_ASPECT,
	KEY_AXIS,
	KEY_BANK,
	KEY_BASE,
	KEY_BEND,
	KEY_BIND,
	KEY_BLEND,
	KEY_BONES,
	KEY_BOUNCE,
	KEY_BUMP,
	KEY_BUMP_TEXTURE,
	KEY_BURN,
	KEY_BURST,
	KEY_CATCHER,
	KEY_CHECKER,
	KEY_CHECKER_COLOR,
	KEY_CLEAR,
	KEY_CLIP,
	KEY_CLOSED,
	KEY_CLUMP,
	KEY_COHESION,
	KEY_COLOR,
	KEY_COLORS,
	KEY_COLUMN,
	KEY_COLUMNS,
	KEY_COMB,
	KEY_CONE,
	KEY_COUNT,
	KEY_CRACKS,
	KEY_CURL,
	KEY_CUT,
	KEY_CUTOFF,
	KEY_DAMPING,
	KEY_DATA,
	KEY_DEGREE,
	KEY_DELAY,
	KEY_DENSITY,
	KEY_DIR,
	KEY_DISPERSION,
	KEY_DOWN,
	KEY_DRAG,
	KEY_DRAPE,
	KEY_DRAW,
	KEY_DRIFT,
	KEY_DROOP,
	KEY_DURATION,
	KEY_DYNAMIC,
	KEY_EASE,
	KEY_ELBOW,
	KEY_EMIT,
	KEY_EMIT_SPECTRUM,
	KEY_EMIT_TEXTURE,
	KEY_END,
	KEY_FABRIC,
	KEY_FACE,
	KEY_FACES,
	KEY_FACTOR,
	KEY_FADE,
	KEY_FEAR,
	KEY_FIGURE,
	KEY_FILE,
	KEY_FILL,
	KEY_FLIGHT,
	KEY_FLUTTER,
	KEY_FOCUS,
	KEY_FOLLOW,
	KEY_FOV,
	KEY_FPS,
	KEY_FRAMES,
	KEY_FREE,
	KEY_FREQUENCY,
	KEY_FRICTION,
	KEY_FROM,
	KEY_FROM_POINT,
	KEY_FUEL,
	KEY_GLOWS,
	KEY_GOAL,
	KEY_GRAVITY,
	KEY_GRAZE,
	KEY_GRID,
	KEY_GROUND,
	KEY_GUST,
	KEY_HEIGHT,
	KEY_HEIGHTS,
	KEY_HIGH,
	KEY_HOLED,
	KEY_HORIZON,
	KEY_IDS,
	KEY_ILLUMINANT,
	KEY_IMPACT,
	KEY_INDICES,
	KEY_INERTIA,
	KEY_INHERIT,
	KEY_INPLACE,
	KEY_INSIDE,
	KEY_INTERP,
	KEY_INTERPOLATE,
	KEY_IOR,
	KEY_JOINTS,
	KEY_KIN,
	KEY_KNIT,
	KEY_LASTS,
	KEY_LENGTH,
	KEY_LIFE,
	KEY_LIFE_SPREAD,
	KEY_LIFT,
	KEY_LIMIT,
	KEY_LINKS,
	KEY_LIQUID,
	KEY_LOOK,
	KEY_LOOPS,
	KEY_LOOSE,
	KEY_LOW,
	KEY_MAPPING,
	KEY_MASS,
	KEY_MATERIAL,
	KEY_MAX,
	KEY_METALLIC,
	KEY_METALLIC_TEXTURE,
	KEY_METHOD,
	KEY_MIMIC,
	KEY_MIN,
	KEY_MOTOR,
	KEY_NEUTRAL,
	KEY_NOISE,
	KEY_NORMALS,
	KEY_NORMAL_SCALE,
	KEY_NORMAL_TEXTURE,
	KEY_OCTAVES,
	KEY_OF,
	KEY_OFFSET,
	KEY_OFFSETS,
	KEY_ONEWAY,
	KEY_OPACITIES,
	KEY_OPACITY,
	KEY_OPACITY_TEXTURE,
	KEY_ORBIT,
	KEY_ORDER,
	KEY_PAIRS,
	KEY_PARENT,
	KEY_PARENTS,
	KEY_PERIOD,
	KEY_PHASES,
	KEY_PIN,
	KEY_PLACES,
	KEY_POINTS,
	KEY_POLE,
	KEY_POS,
	KEY_POWER,
	KEY_PREDATORS,
	KEY_PREFER,
	KEY_PREROLL,
	KEY_PRIORITY,
	KEY_PROJECTION,
	KEY_PULL,
	KEY_QUAT,
	KEY_RADIUS,
	KEY_RAGDOLL,
	KEY_RAGGED,
	KEY_RANGE,
	KEY_RATE,
	KEY_RATIO,
	KEY_REACH,
	KEY_REMAINS,
	KEY_REPEAT,
	KEY_REROOT,
	KEY_RESOLUTION,
	KEY_REVERSE,
	KEY_RIM,
	KEY_RINGS,
	KEY_ROLLING,
	KEY_ROOT,
	KEY_ROT,
	KEY_ROUGHNESS,
	KEY_ROUGHNESS_TEXTURE,
	KEY_SAMPLE,
	KEY_SCALE,
	KEY_SEALED,
	KEY_SEAM,
	KEY_SEED,
	KEY_SELF,
	KEY_SEPARATION,
	KEY_SHATTER,
	KEY_SHEAR,
	KEY_SHEEN,
	KEY_SHEEN_ROUGHNESS,
	KEY_SHIFT,
	KEY_SHININESS,
	KEY_SHUTTER,
	KEY_SIGHT,
	KEY_SIMULATED,
	KEY_SIZE,
	KEY_SIZES,
	KEY_SLIDE,
	KEY_SLOPES,
	KEY_SMOOTH,
	KEY_SOFTNESS,
	KEY_SOLID,
	KEY_SOLVED,
	KEY_SPACING,
	KEY_SPAN,
	KEY_SPECTRUM,
	KEY_SPECULAR,
	KEY_SPEED,
	KEY_SPEEDS,
	KEY_SPEED_SPREAD,
	KEY_SPIN,
	KEY_SPOKES,
	KEY_SPREAD,
	KEY_START,
	KEY_STEPS,
	KEY_STIFFNESS,
	KEY_STREAK,
	KEY_STRENGTH,
	KEY_STRETCH,
	KEY_TAPER,
	KEY_TARGET,
	KEY_TEETH,
	KEY_TENSION,
	KEY_TEXTURE,
	KEY_THICKNESS,
	KEY_THROUGH,
	KEY_THRUST,
	KEY_TIME,
	KEY_TIMES,
	KEY_TO,
	KEY_TORQUE,
	KEY_TO_POINT,
	KEY_TRANSLUCENCY,
	KEY_TRANSMISSION,
	KEY_TRAVEL,
	KEY_TRIM,
	KEY_TURBULENCE,
	KEY_TURN,
	KEY_TURNS,
	KEY_TYPE,
	KEY_UNIT,
	KEY_UP,
	KEY_UPRIGHT,
	KEY_UVS,
	KEY_VALUES,
	KEY_VARY,
	KEY_VARY_COLOR,
	KEY_VARY_HEIGHT,
	KEY_VARY_ROLL,
	KEY_VELOCITIES,
	KEY_VELOCITY,
	KEY_VERTICES,
	KEY_VISCOSITY,
	KEY_VISIBLE,
	KEY_WANDER,
	KEY_WATCH,
	KEY_WAVELENGTHS,
	KEY_WEIGHT,
	KEY_WEIGHTS,
	KEY_WHEN,
	KEY_WRAP,
	KEY_YIELD,
	KEY_USER, /* any key that starts with x- */
};

enum value_type {
	VALUE_REAL,
	VALUE_INTEGER,
	VALUE_FLAG,
	VALUE_PAIR, /* two numbers, or one for both */
	VALUE_VECTOR,
	VALUE_DIRECTION, /* a vector that is not zero */
	VALUE_SIZE,      /* a vector, or one number for all three */
	VALUE_COLOR,
	VALUE_QUAT,
	VALUE_WORD,
	VALUE_RATE,
	VALUE_NODE,     /* the name of a node */
	VALUE_MATERIAL, /* the name of a material */
	VALUE_TEXTURE,  /* the name of a texture */
	VALUE_SPECTRUM, /* the name of a spectrum */
	VALUE_NODES,    /* names joined by commas: see scene/name_list.h */
	VALUE_TEXT,
	VALUE_REALS,
	VALUE_INDICES,
};

/* The words of VALUE_WORD keys, in the order of their lists. */
enum up_axis { UP_UNKNOWN = -1, UP_Y, UP_Z };
enum light_type { LIGHT_SUN, LIGHT_POINT, LIGHT_SPOT, LIGHT_AREA, LIGHT_SKY };
enum joint_type { JOINT_BALL, JOINT_SADDLE, JOINT_HINGE, JOINT_SLIDER, JOINT_FIXED };
enum { TIE_DISTANCE = JOINT_FIXED + 1 }; /* a tie has this type, or that of a joint */
enum link_type {
	LINK_ELASTIC,
	LINK_VISCOUS,
	LINK_PLASTIC,
	LINK_BUFFER,
	LINK_COHESIVE,
	LINK_THREAD
};
enum matter_type { MATTER_CLAY, MATTER_JELLY, MATTER_AGGLOMERATE };
enum particle_impact { PARTICLES_BOUNCE, PARTICLES_DIE, PARTICLES_PASS };
enum emitter_when { EMIT_ALIVE, EMIT_AT_DEATH, EMIT_AT_IMPACT };
enum texel_sample { SAMPLE_GRASS, SAMPLE_WHEAT, SAMPLE_FUR, SAMPLE_FOLIAGE, SAMPLE_SCAFFOLDING };
enum skin_method { SKIN_LINEAR, SKIN_DUAL };
enum texture_wrap { WRAP_REPEAT, WRAP_CLAMP, WRAP_MIRROR };
enum texture_type {
	TEXTURE_IMAGE,
	TEXTURE_NOISE,
	TEXTURE_TURBULENCE,
	TEXTURE_MARBLE,
	TEXTURE_WOOD,
	TEXTURE_FLAME
};
enum texture_mapping { MAPPING_UV, MAPPING_PLANAR, MAPPING_CYLINDRICAL, MAPPING_SPHERICAL };
enum interp {
	INTERP_STEP,
	INTERP_LINEAR,
	INTERP_SMOOTH,
	INTERP_EASE,
	INTERP_EASE_IN,
	INTERP_EASE_OUT,
	INTERP_STEADY,
	INTERP_HERMITE
};

extern const char *const up_axis_names[];
extern const char *const euler_order_names[];

/* No number in a scene is larger, which keeps squares and products within a float. */
#define SCHEMA_LARGEST 1e12

struct key_spec {
	const char *name;
	enum key key;
	enum value_type type;
	const char *unit;   /* or NULL */
	double min, max;    /* of each number */
	double fallback[4]; /* the default; NaN first if the key has none */
	const char *const *words;
};

struct kind_spec {
	const char *name;
	bool named;
	bool is_node;                /* it also has schema_node_keys, and those of KIND_BODY */
	const struct key_spec *keys; /* ends with a row that has no name */
};

extern const struct kind_spec schema_kinds[KIND_USER];
extern const struct key_spec schema_node_keys[];
extern const struct key_spec schema_cloud_keys[];

/* Looks a kind up in any letter case. An unknown one is an error that suggests the nearest. */
bool schema_find_kind(const char *name, enum kind *kind, struct error *err);

/* The same for a key of a kind; NULL on error. */
const struct key_spec *schema_find_key(enum kind kind, const char *name, struct error *err);

/* The kind's key of this name, or NULL. */
const struct key_spec *schema_key_named(enum kind kind, const char *name);

/* The kind's row for this key, or NULL. */
const struct key_spec *schema_key(enum kind kind, enum key key);

/* How many numbers a value holds outside any array; 0 for names, text and arrays. */
size_t schema_width(enum value_type type);

/* Whether one number may stand for all of them. */
bool schema_spreads(enum value_type type);

/* quat, rot, look and dir all say which way a node points, so each replaces the others. */
bool schema_is_orientation(enum key key);

/* Whether a row is one of those that a body record gives to a node. */
bool schema_is_of_body(const struct key_spec *spec);

/* Whether values of this type name other things. */
bool schema_is_link(enum value_type type);

/* Whether this is a solid, a mesh or a surface: anything with a bounded geometry of its own. */
bool schema_is_shape(enum kind kind);

/* Whether this is a set of points, with schema_cloud_keys. */
bool schema_is_cloud(enum kind kind);

/* Whether this is a shape or a cloud that is neither a body nor an obstacle. */
bool schema_is_soft(enum kind kind);

/* Whether a solver of its own runs it. Such a kind has the key `simulated`. */
bool schema_has_solver(enum kind kind);

bool schema_is_deformer(enum kind kind);

/* Adds what the key accepts, such as "a number from 0 to 1". */
void schema_describe(const struct key_spec *spec, struct buffer *text);
