#include "collide/mover.h"

enum { MOST_WARP = 2 };

/* As much of a plane as the other part can reach. */
static void
bound_plane(struct mover *mover, const struct part *other)
{
	const struct part *plane = mover->part;
	const double swing = glides_sway(plane->glides, plane->glide_count, (struct sway){0}).speed;
	const double far = vec3_distance(plane->world.origin, bounds_centre(other->box)) +
	                   vec3_length(bounds_size(other->box)) + swing;
	double shrink = 0;
	struct affine back;

	if (affine_invert(&plane->start, &back))
		shrink = obb_stretch(&back);
	if (affine_invert(&plane->world, &back))
		shrink = fmax(shrink, obb_stretch(&back));

	const double half = far * (shrink > 0 ? shrink : 1);

	mover->shape = (struct shape){SHAPE_BOX, .half_size = {half, half, half}};
	mover->reach = 3 * half;
	mover->acceleration =
		glides_sway(plane->glides, plane->glide_count, (struct sway){.reach = mover->reach})
			.acceleration;
}

void
mover_start(struct mover *mover, const struct part *part, const struct part *other)
{
	*mover = (struct mover){part, *part, .is_held = part == other || part->glide_count == 0,
	                        .shape = part->shape};
	if (part_is_plane(part)) {
		bound_plane(mover, other);
	} else {
		mover->reach = part_reach(part);
		mover->acceleration = mover->is_held ? 0 : part->acceleration;
	}
}

static struct affine
world_at(const struct mover *mover, double share)
{
	const struct part *part = mover->part;

	return mover->is_held || share >= 1 ? part->world
	                                    : glides_at(part->glides, part->glide_count, share);
}

/* A hull serves for a stretch that is much like its own, with the difference in its pose. */
static bool
warp_hull(struct part *now)
{
	struct affine back, unwarp;

	if (now->convex.type != CONVEX_HULL || !affine_invert(&now->stretch, &back))
		return false;

	const struct affine warp = affine_mul(&now->world, &back);

	if (!affine_invert(&warp, &unwarp) ||
	    fmax(obb_stretch(&warp), obb_stretch(&unwarp)) > MOST_WARP)
		return false;
	now->pose = warp;
	now->convex.reach = obb_stretch(&now->world) * part_reach(now);
	return true;
}

/* Any other solid whose stretch is changing needs a convex of its own. */
bool
mover_move(struct mover *mover, double share)
{
	struct part *now = &mover->now;
	struct affine stretch;

	if (mover->is_held)
		return true;
	now->world = world_at(mover, share);
	if (now->shell)
		return true;
	now->pose = glide_pose(&now->world, &stretch);

	const struct affine change = glide_change(&now->stretch, &stretch);
	struct convex made = {0};

	if (obb_stretch(&change) <= 1e-9 * obb_stretch(&stretch) || warp_hull(now))
		return true;

	struct error err = {0};

	if (!convex_make(&made, &now->shape, &stretch, &err))
		return false;
	if (mover->owns_convex)
		convex_free(&now->convex);
	now->convex = made;
	now->stretch = stretch;
	mover->owns_convex = true;
	return true;
}

double
mover_reach(const struct mover *mover, uint32_t face, double share, struct vec3 direction)
{
	struct affine world = world_at(mover, share);

	if (mover->part->shell) {
		const struct triangle triangle = part_face(mover->part, face, &world, share);

		return triangle_reach(&triangle, direction);
	}
	if (part_is_plane(mover->part))
		world.origin = vec3_step(world.origin, world.y, -mover->shape.half_size.y);
	return shape_reach(&mover->shape, &world, direction);
}

/*
 * A point's velocity is that along its chord, to within half its acceleration. That is
 * the closer bound for parts that travel together, and their own speeds for parts that turn far.
 */
double
movers_closing_speed(const struct mover movers[2])
{
	struct vec3 drift = {0};
	double speed = 0, own_speeds = 0;

	for (int i = 0; i < 2; i++) {
		const struct affine change =
			glide_change(&movers[i].part->start, &movers[i].part->world);

		if (movers[i].is_held)
			continue;
		drift = vec3_sub(change.origin, drift);
		speed += obb_stretch(&change) * movers[i].reach + movers[i].acceleration / 2;
		own_speeds += glides_sway(movers[i].part->glides, movers[i].part->glide_count,
		                          (struct sway){.reach = movers[i].reach})
		                      .speed;
	}
	return fmin(speed + vec3_length(drift), own_speeds);
}

void
mover_free(struct mover *mover)
{
	if (mover->owns_convex)
		convex_free(&mover->now.convex);
}
