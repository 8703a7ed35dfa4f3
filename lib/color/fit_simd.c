#include "color/fit.h"
#include "math/lanes3.h"

static inline floats
least_of(struct lanes3 v)
{
	return lanes_min(v.x, lanes_min(v.y, v.z));
}

static inline floats
most_of(struct lanes3 v)
{
	return lanes_max(v.x, lanes_max(v.y, v.z));
}

static inline struct lanes3
clamped(struct lanes3 v, float low, float high)
{
	return (struct lanes3){lanes_clamp(v.x, low, high), lanes_clamp(v.y, low, high),
	                       lanes_clamp(v.z, low, high)};
}

/* A third of the float's bits is a guess within 4%, and each step of Halley's cubes the error. */
static inline floats
cube_root(floats x)
{
	const floats size = lanes_abs(x) + 1e-20f;
	floats root = (floats)(lanes_to_int(lanes_to_float((ints)size) * (1.0f / 3)) + 0x2a511200);

	for (int i = 0; i < 2; i++) {
		const floats cube = root * root * root;

		root *= (cube + 2 * size) / (2 * cube + size);
	}
	return lanes_flip(root, x);
}

static inline struct lanes3
cone_roots(const struct fit *fit, struct lanes3 rgb)
{
	const struct lanes3 cones = lanes3_transform(fit->to_cones, rgb);

	return (struct lanes3){cube_root(cones.x), cube_root(cones.y), cube_root(cones.z)};
}

/* A line in Oklab from a grey to a colour. It keeps the hue, and is also straight in cone roots. */
struct ray {
	floats start;
	struct lanes3 way;
};

/*
 * The grey is about as light as the colour, but nearer the middle the more chroma there is, or a
 * very light or dark colour would lose it all (Ottosson 2021).
 */
static inline struct ray
ray_to(const struct fit *fit, struct lanes3 roots)
{
	const struct lanes3 lab = lanes3_transform(fit->mix, roots);
	const floats offset = lanes_abs(lab.x - 0.5f),
		     pull = 0.05f * lanes_sqrt(lab.y * lab.y + lab.z * lab.z);
	const floats sum = 0.5f + offset + pull;
	const floats shift =
		offset / (sum + lanes_sqrt(lanes_max(sum * sum - 2 * offset, lanes_of(0))));
	const floats start = 0.5f + lanes_flip(shift, lab.x - 0.5f);

	return (struct ray){start, lanes3_sub(roots, lanes3_grey(start))};
}

static inline struct lanes3
color_at(const struct fit *fit, const struct ray *ray, floats t)
{
	const struct lanes3 roots = lanes3_step(lanes3_grey(ray->start), ray->way, t);

	return lanes3_transform(fit->from_cones, lanes3_mul(lanes3_mul(roots, roots), roots));
}

/*
 * Newton's step, as a share of t, that takes a channel to the face that it is heading for. A slope
 * far flatter than the chord from the grey is not trusted.
 */
static inline floats
step_to_face(floats value, floats slope, floats level)
{
	const floats rise = value - level;
	const floats beyond = lanes_select(rise > 0, value - 1, -value);

	return beyond / (lanes_max(lanes_flip(slope, rise), 0.3f * lanes_abs(rise)) + 1e-20f);
}

/* From t, a step nearer to where the ray leaves the gamut. */
static inline floats
step_to_surface(const struct fit *fit, const struct ray *ray, floats t)
{
	const floats level = ray->start * ray->start * ray->start;
	const struct lanes3 along = lanes3_scale(ray->way, t);
	const struct lanes3 roots = lanes3_add(lanes3_grey(ray->start), along);
	const struct lanes3 squares = lanes3_mul(roots, roots);
	const struct lanes3 rgb = lanes3_transform(fit->from_cones, lanes3_mul(squares, roots));
	const struct lanes3 slope = lanes3_transform(
		fit->from_cones, lanes3_mul(squares, lanes3_scale(along, lanes_of(3))));
	const floats step = most_of((struct lanes3){step_to_face(rgb.x, slope.x, level),
	                                            step_to_face(rgb.y, slope.y, level),
	                                            step_to_face(rgb.z, slope.z, level)});

	return t * lanes_max(1 - step, lanes_of(0.02f));
}

/* No cone root in the gamut is much over white's, nor over 1 from a grey's: start no farther out.
 */
static inline floats
first_guess(const struct ray *ray, float limit)
{
	const floats room = 1.1f - ray->start;

	return lanes_min(room / lanes_max(most_of(ray->way), room * lanes3_largest(ray->way)),
	                 lanes_of(limit));
}

/*
 * A line of one hue grazes the gamut near blue, so a colour that only rounding has put outside
 * would travel far. Negative channels shrink where they are tiny beside the largest, which costs
 * half a degree of hue at most.
 */
static inline struct lanes3
forgive(struct lanes3 rgb)
{
	const floats below = least_of(rgb), tiny = 0.004f * most_of(rgb);
	const floats kept = below * below / (below * below + tiny * tiny + 1e-36f);

	return (struct lanes3){lanes_max(rgb.x, rgb.x * kept), lanes_max(rgb.y, rgb.y * kept),
	                       lanes_max(rgb.z, rgb.z * kept)};
}

/* Squeezes all that lies beyond the knee into what is left of the gamut, with no corner. */
static inline struct lanes3
soften(const struct fit *fit, const struct ray *ray, floats surface, struct lanes3 rgb)
{
	const floats over = (1 / surface - fit->knee) / (1 - fit->knee);
	const floats share =
		fit->knee + (1 - fit->knee) * over * lanes_inverse_sqrt(1 + over * over);

	return lanes3_select(surface < 1 / fit->knee, color_at(fit, ray, surface * share), rgb);
}

/* A toe and a shoulder that leave mid grey at 0.18, on a norm that keeps the chromaticity. */
static inline struct lanes3
roll_off(const struct fit *fit, struct lanes3 rgb)
{
	const floats x = lanes_max((lanes3_dot(lanes3_of(fit->luminance), rgb) + most_of(rgb)) / 2,
	                           lanes_of(0));

	return lanes3_scale(rgb, (x + 0.06f) / (x * (x + 0.428f) + 0.13056f));
}

/* Mixes with the grey of the same luminance until no channel is negative (Hall 1989). */
static inline struct lanes3
add_white(const struct fit *fit, struct lanes3 rgb)
{
	const floats level = lanes_max(lanes3_dot(lanes3_of(fit->luminance), rgb), lanes_of(0)),
		     least = least_of(rgb);

	return lanes3_select(least < 0,
	                     lanes3_mix(lanes3_grey(level), rgb, level / (level - least)), rgb);
}

static inline struct lanes3
desaturate(const struct fit *fit, struct lanes3 rgb)
{
	const floats level = lanes_min(lanes3_dot(lanes3_of(fit->luminance), rgb), lanes_of(1)),
		     most = most_of(rgb);

	return lanes3_select(
		most > 1, lanes3_mix(lanes3_grey(level), rgb, (1 - level) / (most - level)), rgb);
}

/* The whole of the simple methods, and the first step of those that go on along rays. */
static inline struct lanes3
start_fit(const struct fit *fit, struct lanes3 rgb)
{
	rgb = clamped(rgb, -FIT_BRIGHTEST, FIT_BRIGHTEST);
	switch (fit->method) {
	case FIT_HUE:
		return forgive(rgb);
	case FIT_ADD_WHITE:
	case FIT_SCALE_IMAGE:
		return add_white(fit, rgb);
	case FIT_SCALE_PIXEL:
		rgb = add_white(fit, rgb);
		return lanes3_scale(rgb, 1 / lanes_max(most_of(rgb), lanes_of(1)));
	case FIT_DESATURATE:
		return desaturate(fit, add_white(fit, rgb));
	case FIT_FILMIC:
		return roll_off(fit, rgb);
	default:
		return rgb;
	}
}

/* A vector of colours, some of which are to move. */
struct packet {
	struct lanes3 rgb;
	struct ray ray;
	floats t, farthest;
	ints moves;
	size_t place; /* in the span */
};

/*
 * The gamut has a fold near blue, where the true way out of it jumps. A fixed number of damped
 * steps is continuous, and misses by very little. Each stage is a long chain of divisions, so it
 * gets a loop of its own, in which the processor can overlap one packet with the next.
 */
static void
follow_rays(const struct fit *fit, struct packet *packets, size_t count)
{
	const float limit = fit->method == FIT_HUE ? 1 : 1 / fit->knee;
	struct packet *const end = packets + count;

	for (struct packet *p = packets; p < end; p++)
		p->ray.way = cone_roots(fit, p->rgb);
	for (struct packet *p = packets; p < end; p++) {
		p->ray = ray_to(fit, p->ray.way);
		p->t = p->farthest = first_guess(&p->ray, limit);
	}
	for (int step = 0; step < 4; step++)
		for (struct packet *p = packets; p < end; p++)
			p->t = lanes_min(step_to_surface(fit, &p->ray, p->t), p->farthest);
	for (struct packet *p = packets; p < end; p++)
		p->rgb = fit->method == FIT_HUE ? color_at(fit, &p->ray, p->t)
		                                : soften(fit, &p->ray, p->t, p->rgb);
}

static inline ints
is_outside(const struct fit *fit, struct lanes3 rgb)
{
	const floats most = most_of(rgb);

	return (least_of(rgb) < fit->low - fit->slack * most) | (most > fit->high);
}

size_t
SIMD(fit_apply)(const struct fit *fit, struct fit_span *span)
{
	const bool moves_all = fit->method == FIT_KNEE || fit->method == FIT_FILMIC;
	const bool fits = fit->method != FIT_NONE;
	const float top = fit->method == FIT_SCALE_IMAGE ? FIT_BRIGHTEST : 1;
	struct packet packets[FIT_SPAN / LANES];
	size_t total = 0, count = 0;

	for (size_t i = 0; i < span->count; i += LANES) {
		const struct lanes3 rgb =
			lanes3_transform(fit->matrix, lanes3_load(span->channels, i));
		const ints outside =
			is_outside(fit, rgb) & (lanes_index() < (int32_t)(span->count - i));

		total += (size_t)__builtin_popcount(lanes_bits(outside));
		lanes_store_bytes(span->is_outside + i, outside & 1);
		lanes3_store(span->channels, i, fits ? clamped(rgb, 0, top) : rgb);
		if (fits && (moves_all || lanes_any(outside))) {
			packets[count].rgb = start_fit(fit, rgb);
			packets[count].moves = moves_all ? lanes_of_int(-1) : outside;
			packets[count++].place = i;
		}
	}
	if (moves_all || fit->method == FIT_HUE)
		follow_rays(fit, packets, count);
	for (const struct packet *p = packets; p < packets + count; p++)
		lanes3_store(span->channels, p->place,
		             lanes3_select(p->moves, clamped(p->rgb, 0, top),
		                           lanes3_load(span->channels, p->place)));
	return total;
}
