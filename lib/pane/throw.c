/* How the pieces of a pane are thrown. */
#include "math/noise.h"
#include "pane/glass.h"

enum { STRIDES = 16, MOST_BRUSHES = 4 };

/* The width of what a blow throws, as a share of the cracks' reach, besides the striker's own. */
#define THROWN 0.16

/* The most that the pieces around its hole take from a striker, as a share of its mass. */
#define MOST_DRAGGED 0.2

/* Of a piece's speed through the pane: how much it may fly outward. */
#define SPRAY 0.45

/*
 * As speeds of a fall from the height of the cracks' reach: how a loose piece slips out, and tips.
 */
#define SLIP 0.2
#define TIP 0.08

enum chance { CHANCE_SPEED = 2, CHANCE_SPRAY, CHANCE_SLIP, CHANCE_X, CHANCE_Y, CHANCE_Z };

static double
chance(const struct glass *glass, size_t piece, enum chance which, double low, double high)
{
	return low + (high - low) * noise_random(noise_seed(glass->seed, which), (double)piece);
}

double
glass_mass(const struct glass *glass, size_t piece)
{
	return glass->cracks.pieces.items[piece].area * glass->size.z *
	       thing_real(glass->thing, KEY_DENSITY);
}

static bool
is_in_the_way(const struct glass *glass, size_t piece, const struct blow *blow)
{
	return blow->radius > 0 &&
	       crack_piece_distance(&glass->cracks, &glass->cracks.pieces.items[piece], blow->from,
	                            blow->to) < 1.02 * blow->radius;
}

static double
radius_of(const struct glass *glass, const struct crack_piece *piece)
{
	double radius = glass->size.z;

	for (size_t i = piece->first; i < piece->first + piece->count; i++)
		radius = fmax(radius, vec3_distance(glass->cracks.corners.items[i], piece->centre));
	return radius;
}

/* A piece's speed through the pane, over the striker's afterwards. */
static double
share_of(const struct glass *glass, size_t place, const struct blow *blow)
{
	const struct crack_piece *piece = &glass->cracks.pieces.items[place];
	const double apart = vec3_distance(piece->centre, blow->point) /
	                     (THROWN * glass->cracks.reach + blow->radius / 2);

	if (!is_in_the_way(glass, place, blow))
		return chance(glass, place, CHANCE_SPEED, 0.5, 1) / (1 + apart * apart * apart);
	const double haste = pow(chance(glass, place, CHANCE_SPEED, 0, 1), 3) / (1 + apart * apart);

	return 1 + haste / 2;
}

/* The speed is the striker's afterwards, and the grip weakens the throw of what it misses. */
static void
throw_piece(struct glass *glass, size_t piece, const struct blow *blow, double speed, double grip)
{
	struct fragment *fragment = &glass->fragments[piece];
	const bool is_punched = is_in_the_way(glass, piece, blow);
	const double own = speed * share_of(glass, piece, blow) * (is_punched ? 1 : grip);
	const struct vec3 arm = vec3_sub(glass->cracks.pieces.items[piece].centre, blow->point);
	const double spray = SPRAY * chance(glass, piece, CHANCE_SPRAY, 0.4, 1) * fabs(own) /
	                     (vec3_length(arm) + 0.05 * glass->cracks.reach);

	fragment->velocity = vec3(arm.x * spray, arm.y * spray, own);
	if (is_punched) {
		fragment->fate = FATE_PUNCHED;
		fragment->since = blow->time;
	}
}

/* The momentum through the pane is shared out, so that none is made or lost. */
double
glass_throw(struct glass *glass, const struct blow *blow)
{
	double punched = 0, dragged = 0;

	for (size_t i = 0; i < glass->cracks.pieces.count; i++)
		if (glass->fragments[i].fate == FATE_HELD)
			*(is_in_the_way(glass, i, blow) ? &punched : &dragged) +=
				glass_mass(glass, i) * share_of(glass, i, blow);
	if (blow->radius > 0 && punched == 0)
		return 1;
	const double grip = fmin(MOST_DRAGGED * blow->mass / dragged, 1);
	const double kept = 1 / (1 + (punched + grip * dragged) / blow->mass);

	glass->is_doomed = true;
	for (size_t i = 0; i < glass->cracks.pieces.count; i++)
		if (glass->fragments[i].fate == FATE_HELD)
			throw_piece(glass, i, blow, kept * blow->velocity.z, grip);
	return kept;
}

/*
 * Pieces that fell straight down would wedge each other in the frame, so each slips out and tips.
 */
static struct motion_state
motion_of(const struct glass *glass, size_t place, const struct setting *setting)
{
	const struct crack_piece *piece = &glass->cracks.pieces.items[place];
	const struct fragment *fragment = &glass->fragments[place];
	const double falling = sqrt(2 * vec3_length(setting->air->gravity) * glass->cracks.reach);
	const double slip = fragment->fate == FATE_PUNCHED
	                            ? 0
	                            : SLIP * falling * chance(glass, place, CHANCE_SLIP, 0.4, 1);
	const double tip =
		(TIP * falling + 0.15 * fabs(fragment->velocity.z)) / radius_of(glass, piece);
	const struct vec3 spin = vec3(chance(glass, place, CHANCE_X, -tip, tip),
	                              chance(glass, place, CHANCE_Y, -tip, tip), 0);
	const struct vec3 velocity =
		vec3_add(fragment->velocity, vec3(0, 0, copysign(slip, fragment->velocity.z)));
	const struct vec3 arm = affine_vector(&glass->frame, piece->centre);

	return (struct motion_state){
		.centre = vec3_add(glass->frame.origin, arm),
		.turn = affine_rotation(&glass->frame),
		.velocity = vec3_add(affine_vector(&glass->frame, velocity),
	                             vec3_add(glass->velocity, vec3_cross(glass->spin, arm))),
		.spin = vec3_add(affine_vector(&glass->frame, spin), glass->spin),
	};
}

/* Whether something immovable faces a point, within a stride. */
static bool
is_barred(const struct setting *setting, struct vec3 point, struct vec3 stride)
{
	struct brush brushes[MOST_BRUSHES];
	const int count = surroundings_near(&setting->surroundings, point,
	                                    1.5 * vec3_length(stride), brushes, MOST_BRUSHES);

	for (int i = 0; i < count; i++)
		if (brushes[i].body == NO_BODY &&
		    brushes[i].gap < -1.5 * vec3_dot(brushes[i].normal, stride))
			return true;
	return false;
}

/* A piece that was punched between frames keeps ahead of the striker, but enters no wall. */
static void
fly(struct motion_state *state, struct vec3 velocity, double seconds, const struct setting *setting)
{
	const struct vec3 stride = vec3_scale(velocity, seconds / STRIDES);

	for (int i = 0; i < STRIDES && !is_barred(setting, state->centre, stride); i++) {
		state->centre = vec3_add(state->centre, stride);
		state->turn = turned_by(state->turn, vec3_scale(state->spin, seconds / STRIDES));
	}
}

struct motion_state
glass_launch(const struct glass *glass, size_t piece, const struct setting *setting)
{
	const struct fragment *fragment = &glass->fragments[piece];
	struct motion_state state = motion_of(glass, piece, setting);

	if (fragment->fate != FATE_PUNCHED)
		return state;

	/* It starts clear of the hole, in which it would wedge and stop the striker. */
	const double clearing = 1.5 * glass->size.z / fabs(fragment->velocity.z);

	fly(&state, affine_vector(&glass->frame, fragment->velocity),
	    fmax(setting->time - fragment->since, clearing), setting);
	return state;
}
