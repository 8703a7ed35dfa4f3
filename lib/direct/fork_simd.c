#include "direct/fork.h"

/* The weights below which a ray is not sent: one that is sharp, and one of many in a blur. */
#define FAINTEST_SHARP 0.004f
#define FAINTEST_BLURRED 0.03f

void
fork_measure_bend(const struct shot *shot, const struct beam *beam, struct meeting *meeting)
{
	const floats step = lanes_of(0.125f);

	for (int i = 0; i < 2; i++) {
		struct rays rays = beam->sight.rays;
		struct hits hits;
		struct landing landing;

		rays.origin = lanes3_step(rays.origin, beam->sight.shift[i], step);
		rays.direction =
			lanes3_unit(lanes3_step(rays.direction, beam->sight.turn[i], step));
		ray_nearest(shot->world, &rays, &hits);
		if (!lanes_any(hits.item != RAY_NOTHING))
			continue;
		ray_land(shot->world, &rays, &hits, &landing);

		/* A large change is a crease, not a curve. */
		const struct lanes3 change = lanes3_sub(landing.normal, meeting->landing.normal);
		meeting->bend[i] = lanes3_keep((hits.item == meeting->hits.item) &
		                                       (lanes3_largest(change) < 0.04f),
		                               lanes3_scale(change, 1 / step));
	}
}

/*
 * A normal of the GGX facets that the eye sees (Dupuy and Benyoub 2023). The steepest are left out,
 * since their few rays would each make a ghost.
 */
static struct lanes3
pick_facet(struct lanes3 normal, struct lanes3 toward_eye, floats alpha, struct lattice_point point)
{
	const struct basis axes = basis_combed(normal);
	const struct lanes3 eye = basis_into(&axes, toward_eye);
	const struct lanes3 stretched =
		lanes3_unit((struct lanes3){eye.x * alpha, eye.y * alpha, eye.z});
	const floats height = 1 - 0.9f * point.even * (1 + stretched.z),
		     ring = lanes_sqrt(lanes_abs(1 - height * height));

	return lanes3_unit(basis_out(
		&axes, (struct lanes3){(ring * lanes_cos(point.golden) + stretched.x) * alpha,
	                               (ring * lanes_sin(point.golden) + stretched.y) * alpha,
	                               height + stretched.z}));
}

static struct lanes3
facet_of(const struct fork *fork, const struct sample *sample)
{
	const struct surfaces *surfaces = fork->surfaces;
	const ints is_rough = fork->meeting->alpha > SMOOTH_ALPHA;
	struct lanes3 normal = surfaces->spots.normal;

	for (int i = 0; i < 2; i++)
		normal = lanes3_step(normal, fork->meeting->bend[i], lanes_of(fork->offset[i]));

	/* A smoothed or bumpy normal may face away from the eye. */
	normal = lanes3_unit(lanes3_step(
		normal, surfaces->toward_eye,
		lanes_max(1e-3f - lanes3_dot(normal, surfaces->toward_eye), lanes_of(0))));
	if (!lanes_any(is_rough) || sample->total == 1)
		return normal;

	/* Each bounce turns the pattern, or a ray would lean the same way at all of them. */
	struct lattice_point point = sample_point(sample, sample->lobe, (ints){0}, 1);
	point.golden += (float)fork->beam->bounces * (0.37f + 7 * point.even);
	return lanes3_select(is_rough,
	                     pick_facet(normal, surfaces->toward_eye, fork->meeting->alpha, point),
	                     normal);
}

/* How a ray goes through a boundary. */
struct crossing {
	floats ratio;          /* of the index before to that beyond */
	floats before, beyond; /* the cosines; the second is 0 if all is reflected */
	floats reflectance;
};

/* Snell's law, and Fresnel's equations for light that is not polarised. */
static struct crossing
cross(const struct meeting *meeting, floats cosine, floats wavelength)
{
	const floats ior = lanes_select(wavelength > 0, look_ior_at(&meeting->look, wavelength),
	                                meeting->look.ior);
	const floats ratio = lanes_select(meeting->landing.from_outside, 1 / ior, ior);
	const floats beyond =
		lanes_sqrt(lanes_max(1 - ratio * ratio * (1 - cosine * cosine), lanes_of(0)));
	const floats across = (ratio * cosine - beyond) / (ratio * cosine + beyond),
		     along = (cosine - ratio * beyond) / (cosine + ratio * beyond);

	return (struct crossing){ratio, cosine, beyond, (across * across + along * along) / 2};
}

/* Folds a direction that a leaning normal has sent to the wrong side of the face. */
static struct lanes3
keep_above(struct lanes3 direction, struct lanes3 normal)
{
	const floats sunk = lanes_min(lanes3_dot(direction, normal), lanes_of(0));

	return lanes3_unit(lanes3_step(direction, normal, -2 * sunk));
}

static struct lanes3
point_beyond(const struct fork *fork)
{
	return ray_beyond(&fork->beam->sight.rays, &fork->meeting->hits, &fork->meeting->landing);
}

static void
reflect(struct beam *child, const struct fork *fork, struct lanes3 facet, floats cosine)
{
	const struct meeting *meeting = fork->meeting;
	struct sight *sight = &child->sight;
	const struct lanes3 direction = sight->rays.direction;

	child->weight = meeting->mirror;
	if (fork->direct->shot->paintwork.any_glass)
		child->weight = lanes3_step(child->weight, meeting->glass,
		                            cross(meeting, cosine, child->wavelength).reflectance);
	child->gleam *= fork->surfaces->sharpness;
	sight->rays.origin = fork->surfaces->spots.origin;
	sight->rays.direction =
		keep_above(lanes3_step(direction, facet, 2 * cosine), meeting->landing.face_normal);
	for (int i = 0; i < 2; i++) {
		const floats tilt =
			lanes3_dot(sight->turn[i], facet) + lanes3_dot(direction, meeting->bend[i]);

		sight->turn[i] = lanes3_step(lanes3_step(sight->turn[i], facet, -2 * tilt),
		                             meeting->bend[i], 2 * cosine);
	}
}

/* Leaves to this branch its channel of what disperses, and to the first all that does not. */
static void
part_colors(struct beam *child, const struct fork *fork, int channel, const struct sample *sample)
{
	const float *band = fork->direct->shot->paintwork.palette.bands[channel];
	const ints parts = (fork->meeting->look.dispersion > 0) & (child->wavelength == 0);
	const floats within = (lanes_to_float(sample->hue) + 0.5f) / (float)sample->total;
	const ints whole = channel == 0 ? ~parts : (ints){0};

	child->weight =
		(struct lanes3){lanes_keep(channel == 0 ? parts | whole : whole, child->weight.x),
	                        lanes_keep(channel == 1 ? parts : whole, child->weight.y),
	                        lanes_keep(channel == 2 ? parts : whole, child->weight.z)};
	child->wavelength =
		lanes_select(parts, band[0] + within * (band[1] - band[0]), child->wavelength);
}

static void
refract(struct beam *child, const struct fork *fork, struct lanes3 facet, floats cosine)
{
	const struct meeting *meeting = fork->meeting;
	const struct crossing way = cross(meeting, cosine, child->wavelength);
	const floats sway = way.ratio * way.before - way.beyond;
	struct sight *sight = &child->sight;

	child->weight = lanes3_scale(lanes3_mul(child->weight, meeting->look.color),
	                             lanes_keep(way.beyond > 0, 1 - way.reflectance));
	sight->rays.origin = point_beyond(fork);
	sight->rays.direction =
		keep_above(lanes3_step(lanes3_scale(sight->rays.direction, way.ratio), facet, sway),
	                   lanes3_negate(meeting->landing.face_normal));
	for (int i = 0; i < 2; i++)
		sight->turn[i] = lanes3_step(lanes3_scale(sight->turn[i], way.ratio),
		                             meeting->bend[i], sway);
}

/* Each ray of a lobe covers the gap to the next, so that patterns and the sky leave no ghosts. */
static void
spread_over_lobe(struct beam *child, const struct fork *fork, float width)
{
	const struct spots *spots = &fork->surfaces->spots;
	const ints is_rough = fork->meeting->alpha > SMOOTH_ALPHA;
	const floats blur = lanes_keep(is_rough, width * fork->meeting->alpha);

	child->blur = lanes_max(child->blur, blur);
	child->sight.rays.origin = lanes3_step(
		lanes3_step(child->sight.rays.origin, spots->across, lanes_of(fork->offset[0])),
		spots->down, lanes_of(fork->offset[1]));
	if (!lanes_any(is_rough))
		return;

	const struct basis axes = basis_around(child->sight.rays.direction);
	for (int i = 0; i < 2; i++) {
		const floats turn = lanes3_length(child->sight.turn[i]);

		child->sight.turn[i] =
			lanes3_select(blur > turn, lanes3_scale(i == 0 ? axes.x : axes.y, blur),
		                      child->sight.turn[i]);
	}
}

static void
prune(struct beam *child, const struct fork *fork, struct lanes3 *color)
{
	const floats faintest = fork->beam->bounces > 0
	                                ? lanes_select(child->blur > 0, lanes_of(FAINTEST_BLURRED),
	                                               lanes_of(FAINTEST_SHARP))
	                                : lanes_of(FAINTEST_SHARP);
	const ints ended =
		child->bounces > direct_depth(fork->direct)
			? child->sight.rays.active
			: child->sight.rays.active & (lanes3_largest(child->weight) < faintest);

	if (!lanes_any(ended))
		return;
	const struct lanes3 sky = dome_radiance(fork->direct, &child->sight.rays.direction,
	                                        &child->blur, &(floats){0});
	*color = lanes3_add(*color, lanes3_keep(ended, lanes3_mul(sky, child->weight)));
	child->sight.rays.active &= ~ended;
}

static ints
lanes_of_branch(const struct fork *fork, enum branch branch)
{
	const struct meeting *meeting = fork->meeting;
	const ints is_glass = lanes3_largest(meeting->glass) > 0;

	switch (branch) {
	case BRANCH_REFLECTED:
		return is_glass | (lanes3_largest(meeting->mirror) > 0);
	case BRANCH_REFRACTED:
		return is_glass;
	case BRANCH_STRAIGHT:
		return lanes3_largest(meeting->veil) > FAINTEST_SHARP / 4;
	default:
		return is_glass & (meeting->look.dispersion > 0) & (fork->beam->wavelength == 0);
	}
}

static void
bounce(struct beam *child, const struct fork *fork, enum branch branch, const struct sample *sample)
{
	const struct lanes3 facet = facet_of(fork, sample);
	const floats cosine = lanes_clamp(lanes3_dot(facet, fork->surfaces->toward_eye), 1e-4f, 1);

	child->bounces++;
	if (branch == BRANCH_REFLECTED) {
		reflect(child, fork, facet, cosine);
	} else {
		child->weight = fork->meeting->glass;
		part_colors(child, fork, (int)(branch - BRANCH_REFRACTED), sample);
		refract(child, fork, facet, cosine);
	}
	spread_over_lobe(child, fork, branch == BRANCH_REFLECTED ? 0.5f : 0.25f);

	/* Written so that a ray that is not finite is dropped. */
	child->sight.rays.active &=
		(lanes3_largest(child->weight) > 0) &
		(lanes3_dot(child->sight.rays.direction, child->sight.rays.direction) > 0.5f) &
		(lanes3_dot(child->sight.rays.origin, child->sight.rays.origin) < FAR * FAR);
}

bool
fork_branch(const struct fork *fork, enum branch branch, const ints *lanes,
            const struct sample *sample, struct beam *child, struct lanes3 *color)
{
	const ints active =
		*lanes & (fork->meeting->hits.item != RAY_NOTHING) & lanes_of_branch(fork, branch);

	if (!lanes_any(active))
		return false;
	*child = *fork->beam;
	child->travelled += fork->meeting->hits.distance;
	child->sight.rays.active = active;
	child->sight.rays.reach = lanes_of(FAR);
	child->sight.shift[0] = fork->surfaces->spots.across;
	child->sight.shift[1] = fork->surfaces->spots.down;
	if (branch == BRANCH_STRAIGHT) {
		child->veils++;
		child->weight = fork->meeting->veil;
		child->sight.rays.origin = point_beyond(fork);
	} else {
		bounce(child, fork, branch, sample);
		prune(child, fork, color);
	}
	return lanes_any(child->sight.rays.active);
}
