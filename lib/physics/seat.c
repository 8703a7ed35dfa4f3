#include "physics/seat.h"

#include "base/simd.h"

/* As shares of its radius: how far the gaps may be from a plane, and the least width of a seat. */
#define WARP 1e-5
#define NARROWEST 0.02

/* A speed that is not worth relaxing, in radii a second. */
#define QUIET 2e-4

/* The spots' places about their middle, and the plane through their gaps. False if they make no
 * face. */
static bool
lay_out(struct seat *seat, const struct touch *touch)
{
	const double share = 1.0 / touch->count;
	struct mat3 spread = {0};

	seat->arm_a = seat->arm_b = seat->tilt = vec3(0, 0, 0);
	seat->gap = 0;
	for (const struct spot *spot = touch->spots; spot < touch->spots + touch->count; spot++) {
		seat->arm_a = vec3_step(seat->arm_a, spot->arm_a, share);
		seat->arm_b = vec3_step(seat->arm_b, spot->arm_b, share);
		seat->gap += spot->gap * share;
	}
	for (int i = 0; i < touch->count; i++) {
		seat->levers[i] =
			vec3_cross(vec3_sub(touch->spots[i].arm_b, seat->arm_b), touch->normal);
		spread = mat3_step(spread, mat3_outer(seat->levers[i], seat->levers[i]), 1);
	}
	const double sum = mat3_trace(spread);

	seat->radius = sqrt(sum * share);
	spread = mat3_step(spread, mat3_outer(touch->normal, touch->normal), sum);
	if (!(mat3_determinant(spread) > NARROWEST * NARROWEST * sum * sum * sum))
		return false;
	spread = mat3_inverse(spread);
	seat->softness = (struct mat3){0};
	seat->furthest = seat->most_share = 0;
	for (int i = 0; i < touch->count; i++) {
		seat->shares[i] = mat3_apply(spread, seat->levers[i]);
		seat->tilt = vec3_step(seat->tilt, seat->shares[i], touch->spots[i].gap);
		seat->softness =
			mat3_step(seat->softness, mat3_outer(seat->shares[i], seat->shares[i]), 1);
		seat->furthest = fmax(seat->furthest, vec3_dot(seat->levers[i], seat->levers[i]));
		seat->most_share =
			fmax(seat->most_share, vec3_dot(seat->shares[i], seat->shares[i]));
	}
	for (int i = 0; i < touch->count; i++)
		if (fabs(seat->gap + vec3_dot(seat->tilt, seat->levers[i]) - touch->spots[i].gap) >
		    WARP * seat->radius)
			return false;
	return true;
}

/* Each is the area between the other three spots, with signs by turns. */
static void
find_rock(struct seat *seat, const struct touch *touch)
{
	const struct vec3 *levers = seat->levers;

	for (int i = 0; i < touch->count; i++) {
		const struct vec3 from = levers[(i + 1) % touch->count];
		const struct vec3 area = vec3_normal(from, levers[(i + 2) % touch->count],
		                                     levers[(i + 3) % touch->count]);

		seat->rock[i] =
			touch->count == 4 ? vec3_dot(area, touch->normal) * (i % 2 ? -1 : 1) : 0;
	}
}

/* Takes a spin to the velocity of a point on an arm. */
static struct mat3
swing_of(struct vec3 arm)
{
	return (struct mat3){{{0, arm.z, -arm.y}, {-arm.z, 0, arm.x}, {arm.y, -arm.x, 0}}};
}

/* The inverse of the 6x6 response to an impulse, in three blocks, by Schur's complement. */
static void
weigh(struct seat *seat, const struct motion_state *a, const struct motion_state *b)
{
	const struct mat3 swing_a = swing_of(seat->arm_a), swing_b = swing_of(seat->arm_b);
	const struct mat3 lead_a = mat3_mul(swing_a, a->agility),
			  lead_b = mat3_mul(swing_b, b->agility);
	const struct mat3 both = mat3_step(lead_a, lead_b, 1);
	const double lightness = a->lightness + b->lightness;
	struct mat3 give = mat3_diagonal(vec3(lightness, lightness, lightness));

	give = mat3_step(mat3_step(give, mat3_mul(lead_a, swing_a), -1), mat3_mul(lead_b, swing_b),
	                 -1);
	seat->inertia = mat3_inverse(mat3_step(a->agility, b->agility, 1));
	seat->lead = mat3_mul(both, seat->inertia);
	seat->mass = mat3_inverse(mat3_step(give, mat3_mul(seat->lead, mat3_transpose(both)), -1));
}

void
seat_prepare(struct touch *touch)
{
	struct seat *seat = &touch->seat;

	seat->is_possible = touch->count > 2 && lay_out(seat, touch);
	if (!seat->is_possible)
		return;
	find_rock(seat, touch);
	weigh(seat, touch->a, touch->b);
}

ALWAYS_INLINE void
push(const struct touch *touch, struct vec3 force, struct vec3 moment)
{
	state_push(touch->a, force, vec3_add(moment, vec3_cross(touch->seat.arm_a, force)), -1);
	state_push(touch->b, force, vec3_add(moment, vec3_cross(touch->seat.arm_b, force)), 1);
}

void
seat_repeat(struct touch *touch, double factor)
{
	struct seat *seat = &touch->seat;

	seat->force = vec3_scale(seat->force, factor);
	seat->moment = vec3_scale(seat->moment, factor);
	push(touch, seat->force, seat->moment);
}

static void
gather(struct touch *touch)
{
	struct seat *seat = &touch->seat;

	seat->force = vec3(0, 0, 0);
	seat->moment = touch->roll;
	for (const struct spot *spot = touch->spots; spot < touch->spots + touch->count; spot++) {
		const struct vec3 impulse = vec3_step(spot->grip, touch->normal, spot->push);

		seat->force = vec3_add(seat->force, impulse);
		seat->moment = vec3_add(seat->moment,
		                        vec3_cross(vec3_sub(spot->arm_b, seat->arm_b), impulse));
	}
}

/* Shares a load and a tilting moment out as evenly as can be. False if some spot would have to
 * pull. */
static inline bool
share_load(const struct touch *touch, double load, struct vec3 moment, double *pushes)
{
	const struct seat *seat = &touch->seat;
	double least = -INFINITY, most = INFINITY;
	bool all_push = true;

	for (int i = 0; i < touch->count; i++) {
		pushes[i] = load / touch->count + vec3_dot(seat->shares[i], moment);
		all_push &= pushes[i] >= 0;
	}
	if (all_push)
		return true;
	for (int i = 0; i < touch->count; i++) {
		if (seat->rock[i] > 0)
			least = fmax(least, -pushes[i] / seat->rock[i]);
		else if (seat->rock[i] < 0)
			most = fmin(most, -pushes[i] / seat->rock[i]);
		else if (pushes[i] < 0)
			return false;
	}
	for (int i = 0; i < touch->count; i++)
		pushes[i] = fmax(pushes[i] + seat->rock[i] * clamp(0, least, most), 0);
	return least <= most;
}

/* Each spot grips in proportion to its push, so that none is left sliding. */
void
seat_release(struct touch *touch)
{
	struct seat *seat = &touch->seat;

	if (!seat->holds)
		return;
	const double load = vec3_dot(seat->force, touch->normal),
		     inverse = load > 1e-100 ? 1 / load : 0;
	const struct vec3 grip = vec3_scale(vec3_reject(seat->force, touch->normal), inverse);
	const struct vec3 centre = vec3_scale(vec3_reject(seat->moment, touch->normal), inverse);
	const double twist = vec3_dot(seat->moment, touch->normal) + load * vec3_dot(centre, grip);
	double pushes[PATCH_MOST_POINTS], spread = 1e-3 * load * seat->radius * seat->radius;

	share_load(touch, load, seat->moment, pushes);
	for (int i = 0; i < touch->count; i++)
		spread += pushes[i] * vec3_dot(vec3_sub(seat->levers[i], centre),
		                               vec3_sub(seat->levers[i], centre));
	for (int i = 0; i < touch->count; i++) {
		touch->spots[i].push = pushes[i];
		touch->spots[i].grip = vec3_scale(vec3_step(grip, vec3_sub(seat->levers[i], centre),
		                                            spread > 0 ? -twist / spread : 0),
		                                  pushes[i]);
	}
	seat->holds = false;
}

static inline double
middle_gap(const struct touch *touch)
{
	const struct motion_state *a = touch->a, *b = touch->b;

	return touch->seat.gap +
	       vec3_dot(touch->normal,
	                vec3_sub(vec3_add(b->shift, vec3_cross(b->twirl, touch->seat.arm_b)),
	                         vec3_add(a->shift, vec3_cross(a->twirl, touch->seat.arm_a))));
}

static inline struct vec3
tilt_of(const struct touch *touch)
{
	return vec3_add(touch->seat.tilt,
	                vec3_reject(vec3_sub(touch->b->twirl, touch->a->twirl), touch->normal));
}

void
seat_finish(struct touch *touch)
{
	touch->seat.gap = middle_gap(touch);
	touch->seat.tilt = tilt_of(touch);
}

/* Whether every spot pushes, and friction can give the rest. */
static inline bool
can_bear(const struct touch *touch, struct vec3 force, struct vec3 moment)
{
	const double load = vec3_dot(force, touch->normal), twist = vec3_dot(moment, touch->normal);
	const double spare = touch->surface.friction * load - fabs(twist) / touch->seat.radius;
	const bool is_central = (vec3_dot(moment, moment) - twist * twist) *
	                                touch->seat.most_share * touch->count * touch->count <=
	                        load * load;
	double pushes[PATCH_MOST_POINTS];

	return spare >= 0 && vec3_dot(force, force) - load * load <= spare * spare &&
	       (is_central || share_load(touch, load, moment, pushes));
}

/* Adds the motion that the spots wish for. False if some are apart and others not, as no plane fits
 * that. */
static inline bool
add_wishes(const struct touch *touch, const struct softness *softness, bool relaxes,
           struct vec3 *velocity, struct vec3 *spin)
{
	const struct seat *seat = &touch->seat;
	const double middle = middle_gap(touch), share = 1.0 / touch->count,
		     load = vec3_dot(seat->force, touch->normal) * share;
	const struct vec3 tilt = tilt_of(touch);
	double sum = 0;
	bool is_level = true;

	/* Nearly always every spot is just into the face, and the wishes are in a plane as they
	 * are. */
	if (middle < 0 && vec3_dot(tilt, tilt) * seat->furthest <= middle * middle &&
	    -2 * middle * softness->rate < touch->fastest_parting) {
		const double give = relaxes ? 0 : touch_give(touch, softness),
			     rate = relaxes ? 0 : softness->rate;

		*velocity = vec3_step(*velocity, touch->normal, -middle * rate - give * load);
		*spin = vec3_step(vec3_step(*spin, tilt, -rate),
		                  mat3_apply(seat->softness, seat->moment), -give);
		return true;
	}
	for (int i = 0; i < touch->count; i++) {
		const double gap = middle + vec3_dot(tilt, seat->levers[i]);
		const double wish = touch_wish(touch, softness, relaxes, gap,
		                               load + vec3_dot(seat->shares[i], seat->moment));

		is_level &= (middle > 0 ? -gap : gap) <= WARP * seat->radius;
		sum += wish;
		*spin = vec3_step(*spin, seat->shares[i], wish);
	}
	*velocity = vec3_step(*velocity, touch->normal, sum * share);
	return is_level;
}

/* Takes back all that it has given, evenly. */
static void
lift(struct touch *touch)
{
	push(touch, vec3_scale(touch->seat.force, -1), vec3_scale(touch->seat.moment, -1));
	touch->seat.force = touch->seat.moment = touch->roll = vec3(0, 0, 0);
	touch->seat.holds = true;
	seat_release(touch);
}

bool
seat_solve(struct touch *touch, const struct softness *softness, bool relaxes, double *jolt)
{
	struct seat *seat = &touch->seat;
	const struct vec3 *lead = seat->lead.rows;
	struct vec3 velocity = vec3_sub(state_velocity_at(touch->a, seat->arm_a),
	                                state_velocity_at(touch->b, seat->arm_b));
	struct vec3 spin = vec3_sub(touch->a->spin, touch->b->spin);

	if (!seat->holds)
		gather(touch);
	const double stir = vec3_dot(velocity, velocity) + vec3_dot(spin, spin) * seat->furthest;

	*jolt = 0;
	if (relaxes && stir < QUIET * QUIET * seat->furthest)
		return true;
	if (!add_wishes(touch, softness, relaxes, &velocity, &spin))
		return false;
	struct vec3 force =
		mat3_apply(seat->mass, vec3_sub(velocity, mat3_apply(seat->lead, spin)));
	struct vec3 moment =
		vec3_step(vec3_step(vec3_step(mat3_apply(seat->inertia, spin), lead[0], -force.x),
	                            lead[1], -force.y),
	                  lead[2], -force.z);

	if (vec3_dot(vec3_add(seat->force, force), touch->normal) < 0) {
		lift(touch);
		return false;
	}
	if (!can_bear(touch, vec3_add(seat->force, force), vec3_add(seat->moment, moment)))
		return false;
	seat->force = vec3_add(seat->force, force);
	seat->moment = vec3_add(seat->moment, moment);
	seat->holds = true;
	touch->roll = vec3(0, 0, 0);
	push(touch, force, moment);
	*jolt = fabs(vec3_dot(force, touch->normal)) * (touch->a->lightness + touch->b->lightness);
	return true;
}
