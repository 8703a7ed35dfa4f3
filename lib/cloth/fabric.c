#include "cloth/fabric.h"

#include "scene/sheet.h"

/* Bending is given in micronewton metres. */
#define MICRO 1e-6

/* How much of the round space that it takes up is filled. */
#define CHAIN_FILL 0.3
#define CORD_FILL 0.8

/* clang-format off */
static const struct fabric_row {
	double density, stretch, shear, bend, limit, skew, damping, thickness, friction;
} fabrics[] = {
	/*                  density stretch shear bend  limit skew  damping thickness friction */
	[FABRIC_SILK]    = {0.04,   1000,   1,    1,    0.02, 0.4,  0.3,    0.0001,   0.3},
	[FABRIC_NYLON]   = {0.07,   3000,   10,   4,    0.02, 0.2,  0.3,    0.0002,   0.3},
	[FABRIC_COTTON]  = {0.15,   3000,   10,   12,   0.02, 0.3,  0.5,    0.0004,   0.6},
	[FABRIC_JERSEY]  = {0.2,    60,     10,   5,    0.3,  0.5,  1,      0.0008,   0.7},
	[FABRIC_WOOL]    = {0.3,    1500,   15,   40,   0.04, 0.3,  1.5,    0.0015,   0.8},
	[FABRIC_DENIM]   = {0.45,   10000,  120,  200,  0.02, 0.15, 1.5,    0.001,    0.7},
	[FABRIC_CANVAS]  = {0.55,   20000,  400,  600,  0.01, 0.1,  1.5,    0.0012,   0.7},
	[FABRIC_LEATHER] = {1,      30000,  8000, 4000, 0.02, 0.04, 3,      0.002,    0.8},
};
/* clang-format on */

static struct stuff
usual_cloth(const struct thing *cloth, double scale)
{
	const struct fabric_row *usual = &fabrics[thing_int(cloth, KEY_FABRIC)];

	return (struct stuff){
		.density = thing_real_or(cloth, KEY_DENSITY, usual->density),
		.stretch = usual->stretch,
		.shear = thing_real_or(cloth, KEY_SHEAR, usual->shear),
		.bend = MICRO * thing_real_or(cloth, KEY_BEND, usual->bend),
		.limit = usual->limit,
		.skew = usual->skew,
		.damping = usual->damping,
		.thickness = scale * thing_real_or(cloth, KEY_THICKNESS, usual->thickness / scale),
		.friction = usual->friction,
		.lift = thing_real(cloth, KEY_LIFT),
		.flutter = thing_real(cloth, KEY_FLUTTER),
	};
}

/* Its fibres slide over each other, so a cord bends far more easily than a rod would. */
static struct stuff
usual_rope(const struct thing *rope, double scale)
{
	const bool is_chain = thing_int(rope, KEY_TYPE) == ROPE_CHAIN;
	const double radius = fmax(scale * sheet_rope_radius(rope), 1e-6),
		     area = M_PI * radius * radius;

	return (struct stuff){
		.density = area * (is_chain ? CHAIN_FILL : CORD_FILL) *
	                   thing_real_or(rope, KEY_DENSITY, is_chain ? 7850 : 900),
		.stretch = area * (is_chain ? 1e10 : 1e9),
		.bend = thing_real_or(rope, KEY_BEND,
	                              is_chain ? 0 : 2e5 * area * radius * radius / 4),
		.limit = is_chain ? 0.001 : 0.01,
		.damping = 0.5,
		.thickness = 2 * radius,
		.friction = thing_real(rope, KEY_FRICTION)};
}

struct stuff
stuff_read(const struct thing *thing, double scale)
{
	struct stuff stuff =
		thing->kind == KIND_ROPE ? usual_rope(thing, scale) : usual_cloth(thing, scale);

	stuff.stretch = thing_real_or(thing, KEY_STRETCH, stuff.stretch);
	stuff.limit = thing_real_or(thing, KEY_LIMIT, stuff.limit);
	stuff.damping = thing_real_or(thing, KEY_DAMPING, stuff.damping);
	stuff.friction = thing_real_or(thing, KEY_FRICTION, stuff.friction);
	stuff.drag = thing_real(thing, KEY_DRAG);
	stuff.meets_itself = thing_int(thing, KEY_SELF);
	return stuff;
}
